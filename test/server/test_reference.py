"""The reference is true at both widths and complete, and the catalog explains itself."""

import re

from widths import names_of_both_widths

from harness import REPOSITORY, value
from harness.manual import check_sql, sql_blocks

PAGE = REPOSITORY / "docs/reference.md"
TEXT = PAGE.read_text().replace("\\|", "|")

MEMBERS = """
    SELECT classid, objid FROM pg_depend JOIN pg_extension AS e ON e.oid = refobjid
    WHERE deptype = 'e' AND extname = 'roaringbitmap'
"""


def at_width(sql, w):
    sql = re.sub(r"\brb_", f"{w.rb}_", sql)
    if w.bits == 32:
        return sql
    return re.sub(r"\b(roaringbitmap|from_clickhouse_groupbitmap)\b(?!\.)", r"\g<1>64", sql)


def examples():
    """The last two cells of each row, in the tables that have examples."""
    for table in re.findall(r"\| Example \| Result \|\n.*\n((?:\|.*\n)+)", PAGE.read_text()):
        for row in table.splitlines():
            *_, example, results, _ = re.split(r"(?<!\\)\|", row)
            yield example.strip(" `").replace("\\|", "|"), re.findall("`(.*?)`", results)


def printed(db, query):
    result = db.execute(query).pgresult
    return "; ".join(
        " ".join(result.get_value(row, column).decode() for column in range(result.nfields))
        for row in range(result.ntuples)
    )


@names_of_both_widths
def test_examples(server, database, db, w):
    check_sql(server, database, at_width("\n".join(sql_blocks(PAGE)), w))
    db.execute("SET roaringbitmap.output_format = 'array'")
    shown = {sql: results[-1 if w.bits == 64 else 0] for sql, results in examples()}
    assert len(shown) > 60
    assert {sql: printed(db, f"SELECT {at_width(sql, w)}") for sql in shown} == shown


def rows_of(db, catalog, columns, condition="true"):
    rows = db.execute(f"""
        SELECT {columns} FROM {catalog}
        WHERE ('{catalog}'::regclass, oid) IN ({MEMBERS}) AND {condition}""").fetchall()
    assert rows
    return rows


def in_notation(type_name):
    return "B" if type_name.startswith("roaringbitmap") else type_name


def test_every_public_function_is_there(db):
    public = """NOT EXISTS (SELECT FROM unnest(proargtypes::oid[] || prorettype) AS type
                            WHERE type::regtype::text ~ '^(internal|cstring)$|_state$')"""
    quoted = set(re.findall(r"`(\w+)[`(]", TEXT))
    names = {name for (name,) in rows_of(db, "pg_proc", "proname", public)}
    assert {name for name in names if not {name, name.replace("64", "")} & quoted} == set()
    assert {name for name in quoted if re.match("rb(64)?_", name)} - names == {"rb_x", "rb64_x"}


def test_every_operator_cast_and_setting_is_there(db):
    missing = []
    operators = rows_of(
        db, "pg_operator", "oprleft::regtype::text, oprname, oprright::regtype::text"
    )
    for left, name, right in operators:
        form = f"`{in_notation(left)} {name} {in_notation(right)}`"
        if form not in TEXT and re.sub("integer|bigint", "E", form) not in TEXT:
            missing.append(form)
    casts = rows_of(db, "pg_cast", "castsource::regtype::text, casttarget::regtype::text")
    forms = [f"| `{in_notation(source)}` to `{in_notation(target)}` |" for source, target in casts]
    db.execute("LOAD 'roaringbitmap'")
    settings = value(db, "SELECT array_agg(name) FROM pg_settings WHERE name ^@ 'roaringbitmap.'")
    forms += [f"| `{name}` |" for name in settings]
    assert missing + [form for form in forms if form not in TEXT] == []


def test_every_object_has_a_comment(db):
    """But for array types, which the server makes."""
    uncommented = db.execute(f"""
        SELECT pg_describe_object(classid, objid, 0) FROM ({MEMBERS}) AS members
        WHERE NOT EXISTS (SELECT FROM pg_description WHERE (classoid, objoid) = (classid, objid))
          AND pg_describe_object(classid, objid, 0) !~ '^type .*\\[\\]$'""")
    assert uncommented.fetchall() == []


def test_more_than_two_arguments_have_names(db):
    functions = rows_of(db, "pg_proc", "oid::regprocedure::text, proargnames", "pronargs > 2")
    assert [function for function, names in functions if not names or "" in names] == []
