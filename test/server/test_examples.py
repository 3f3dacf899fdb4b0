"""The scripts in examples/ give the answers that they show."""

import pytest

from harness import REPOSITORY
from harness.manual import check_sql

# `make demo` runs the demo.
SCRIPTS = sorted(
    script for script in REPOSITORY.glob("examples/*.sql") if not script.name.startswith("demo")
)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_example(server, database, script):
    assert check_sql(server, database, script.read_text()) > 0
