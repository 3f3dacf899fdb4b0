"""The SQL in the README and the manual gives the results that they show."""

import pytest

from harness import REPOSITORY
from harness.manual import check_page, check_sql, sql_blocks

# These need another engine or an old release, and the tests that have one run them.
RUN_ELSEWHERE = {"citus.md", "interop.md", "migration.md"}

PAGES = [
    page
    for page in [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
    if page.name not in RUN_ELSEWHERE and sql_blocks(page)
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(server, database, page):
    check_page(server, database, page)


@pytest.mark.parametrize(
    "script",
    [
        "SELECT 1 AS n;\n--  n\n-- ---\n--  2\n",
        "SELECT generate_series(1, 2) AS n;\n--  n\n-- ---\n--  2\n",
        "SELECT 1 / 0;\n",
        "SELECT 1 / 0; SELECT 1 AS n;\n--  n\n-- ---\n--  1\n",
        "SELECT 1;\n-- ERROR:  division by zero\n",
        "SELECT 1 / 0;\n-- ERROR:  division by zero\n-- HINT:  Do not.\n",
    ],
)
def test_a_wrong_result_is_noticed(server, script):
    with pytest.raises(AssertionError, match="but gives"):
        check_sql(server, "postgres", script)
