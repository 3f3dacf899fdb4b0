"""The scripts in examples/ give the answers that they show."""

from pathlib import Path

import pytest

from harness.manual import check_sql

# `make demo` runs the demo.
SCRIPTS = sorted(
    script
    for script in Path(__file__).parents[2].glob("examples/*.sql")
    if not script.name.startswith("demo")
)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_example(server, database, script):
    assert check_sql(server, database, script.read_text()) > 0
