"""Runs the SQL of the manual and the examples, and compares the results shown beside it.

A result follows its statement as comment lines, as psql prints it but for the count of rows:

    SELECT rb_cardinality('{1,2}') AS size;
    --  size
    -- ------
    --     2

An error begins with `-- ERROR:`, and may leave out lines after the first. A statement that shows
nothing has only to succeed.
"""

import re
import subprocess
from pathlib import Path

from harness.server import Server

SHOWN = re.compile(r"^(-- ERROR:.*\n(?:--.*\n)*|--.*\n-- -[-+]*\n(?:--.*\n)*)", re.M)
DIVIDER = "<<<next step>>>"


def sql_blocks(page: Path) -> list[str]:
    """The ```sql blocks of a Markdown page, without the indentation of a list item."""
    blocks = re.findall(r"^( *)```sql\n(.*?)^ *```", page.read_text(), re.M | re.S)
    return [re.sub(f"(?m)^{indent}", "", block) for indent, block in blocks]


def check_sql(server: Server, database: str, script: str) -> int:
    """Runs a script in one psql session. Returns how many results it compared."""
    *parts, rest = SHOWN.split(script)
    steps = [*zip(parts[::2], parts[1::2], strict=True), (rest, "")]
    printed = subprocess.run(
        ["psql", "--no-psqlrc", "--quiet", "--pset=footer=off", database],
        input="".join(f"{sql}\n\\echo {DIVIDER}\n" for sql, _ in steps),
        env=server.environment() | {"PGCLIENTENCODING": "UTF8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    ).stdout
    *outputs, after = printed.split(f"{DIVIDER}\n")
    assert (len(outputs), after) == (len(steps), ""), f"psql did not end cleanly:\n{printed}"
    for (sql, shown), output in zip(steps, outputs, strict=True):
        expected = _lines(re.sub(r"(?m)^--", "", shown))
        assert _agrees(expected, _lines(output)), f"{sql}\nshows\n{shown}\nbut gives\n{output}"
    return len(steps) - 1


def check_page(server: Server, database: str, page: Path) -> int:
    """Runs all the blocks of a page, in order."""
    return check_sql(server, database, "\n".join(sql_blocks(page)))


def _lines(text: str) -> list[str]:
    """Without what depends on the width of a column."""
    lines = (re.sub(r"^-[-+]*$", "-", " ".join(line.split())) for line in text.splitlines())
    return [line for line in lines if line]


def _agrees(shown: list[str], printed: list[str]) -> bool:
    errors = [line for line in printed if line.startswith("ERROR:")]
    if shown and shown[0].startswith("ERROR:"):
        return errors == shown[:1] and set(shown) <= set(printed)
    return not errors and printed[len(printed) - len(shown) :] == shown
