"""The planner's rewrites show in plans, and change nothing else that a user can see."""

import random
import re

import pytest
from psycopg import errors

from harness import plan_of


class Session:
    """Takes SQL that is written for 32 bits, and runs it at either width."""

    def __init__(self, db, wide):
        self.db = db
        self.wide = wide

    def widen(self, sql):
        return re.sub(r"\b(rb(?=_)|roaringbitmap\b)", r"\g<1>64", sql) if self.wide else sql

    def run(self, sql):
        return self.db.execute(self.widen(sql))

    def rows(self, sql):
        return self.run(sql).fetchall()

    def plan(self, sql):
        lines = plan_of(self.db, self.widen(sql))
        return lines.replace("rb64_", "rb_").replace("roaringbitmap64", "roaringbitmap")

    def rewritten(self, expression):
        output = re.search("Output: (.*)", self.plan(f"SELECT {expression} FROM t"))[1]
        return output.replace("::text", "")

    def unsimplified(self, sql):
        """The rows of the query when no function has planner support."""
        with self.db.transaction(force_rollback=True):
            self.run("UPDATE pg_proc SET prosupport = 0 WHERE prosupport::text ~ 'rb(64)?_'")
            assert "formula" not in self.plan(sql)
            return self.rows(sql)

    def assert_same_rows(self, sql):
        assert sorted(self.rows(sql), key=repr) == sorted(self.unsimplified(sql), key=repr), sql


@pytest.fixture(params=[32, 64])
def s(db, request):
    """Table t has every combination of four values in a, b and c."""
    session = Session(db, wide=request.param == 64)
    member = "bigint" if session.wide else "integer"
    db.execute("SET roaringbitmap.output_format = 'array'")
    db.prepare_threshold = None
    session.run(f"""
        CREATE TABLE t AS
        WITH v (v) AS (VALUES ('{{}}'::roaringbitmap), ('{{1,2,70000}}'), ('{{2,3,-1}}'), (NULL))
        SELECT (row_number() OVER ())::{member} AS x, a, b, c FROM v a (a), v b (b), v c (c)""")
    return session


def test_plans_show_each_rewrite(s):
    rewrites = {
        "rb_cardinality(a & b)": "rb_and_cardinality(a, b)",
        "rb_cardinality(a | b)": "rb_or_cardinality(a, b)",
        "rb_cardinality(rb_xor(a, b))": "rb_xor_cardinality(a, b)",
        "rb_cardinality(b - a)": "rb_andnot_cardinality(b, a)",
        "(a & b) | c": "rb_formula('ab&c|', a, b, c)",
        "rb_andnot(a, rb_xor(b, c))": "rb_formula('abc#-', a, b, c)",
        "(a | b) & (c - (a # c))": "rb_formula('ab|cde#-&', a, b, c, a, c)",
        "rb_cardinality((a & b) | c)": "rb_formula_cardinality('ab&c|', a, b, c)",
        "rb_and_cardinality(a, b | c)": "rb_formula_cardinality('abc|&', a, b, c)",
        "(a | x) & b & c": "rb_formula('ab&c&', (a | x), b, c)",
        "a | b | c | a | b | c | a | b | c": (
            "(rb_formula('ab|c|d|e|f|g|h|', a, b, c, a, b, c, a, b) | c)"
        ),
        "rb_build(ARRAY[x])": "rb_singleton(x)",
        "rb_cardinality(rb_or_agg(a))": "rb_or_cardinality_agg(a)",
        "rb_cardinality(rb_and_agg(a))": "rb_and_cardinality_agg(a)",
        "rb_cardinality(rb_xor_agg(a))": "rb_xor_cardinality_agg(a)",
    }
    assert {given: s.rewritten(given) for given in rewrites} == rewrites

    for kept in (
        "(a & b)",
        "rb_cardinality(a)",
        "rb_cardinality((a - x))",
        "rb_build(ARRAY[x, x])",
        "rb_build(ARRAY[ARRAY[x, x]])",
    ):
        assert s.rewritten(kept) == kept


def test_random_trees_give_the_same_answers_and_nulls(s):
    draw = random.Random(1)

    def tree(leaves):
        if leaves == 1:
            return draw.choice([*"aabbcc", "'{2,70000}'::roaringbitmap", "rb_build(ARRAY[x])"])
        split = draw.randint(1, leaves - 1)
        return f"({tree(split)} {draw.choice('&||##-')} {tree(leaves - split)})"

    trees = [tree(draw.randint(2, 20)) for _ in range(60)]
    s.assert_same_rows(f"SELECT x, {', '.join(f'{e}, rb_cardinality({e})' for e in trees)} FROM t")


def test_a_counted_aggregate_keeps_its_clauses(s):
    count = "rb_cardinality(rb_xor_agg(DISTINCT a) FILTER (WHERE x > 9))"
    s.assert_same_rows(f"""
        SELECT x % 5, {count}, rb_xor_agg(a), rb_cardinality(rb_xor_agg(a)),
               (SELECT rb_cardinality(rb_or_agg(b))), sum(rb_cardinality(rb_and_agg(c))) OVER ()
        FROM t GROUP BY ROLLUP (x % 5) HAVING {count} > 0 ORDER BY {count}""")


def test_a_long_chain_plans_and_runs(s):
    chain = " # ".join(["a", "b"] * 250)
    assert s.rows(f"SELECT count(*) FROM t WHERE {chain} # c = c") == [(27,)]


def test_errors_are_the_same(s):
    with pytest.raises(errors.NullValueNotAllowed, match="array must not contain nulls"):
        s.run("SELECT rb_build(ARRAY[nullif(x, 7)]) FROM t")
    with pytest.raises(errors.DivisionByZero):
        s.run("SELECT (a & '{}') & (c | 1 / (x - 7)) FROM t")


def test_volatile_operands_run_once_and_in_order(s):
    s.run("CREATE SEQUENCE n")
    drawn = "rb_fill('{}', 0, nextval('n'))"
    assert s.rows(f"SELECT ({drawn} | {drawn}) # ({drawn} - {drawn}), nextval('n')") == [
        ("{0,1}", 5)
    ]


def test_parameters_in_a_generic_plan(s):
    s.run("SET plan_cache_mode = force_generic_plan")
    s.run("PREPARE q (roaringbitmap, roaringbitmap, roaringbitmap) AS SELECT $1 & $2 | $3")
    assert "rb_formula('ab&c|'::text, $1, $2, $3)" in s.plan("EXECUTE q('{}', '{}', '{}')")
    assert s.rows("EXECUTE q('{1,2}', '{2,3}', '{9}')") == [("{2,9}",)]
    assert s.rows("EXECUTE q('{4}', '{4}', '{}')") == [("{4}",)]
    assert s.rows("EXECUTE q('{4}', NULL, '{}')") == [(None,)]


def test_grouping_distinct_and_windows(s):
    s.run("CREATE DOMAIN audience AS roaringbitmap")
    for query in (
        "SELECT rb_cardinality(a & b), count(*) FROM t GROUP BY a & b",
        "SELECT (a & b) | c, count(*) FROM t GROUP BY a & b, c",
        "SELECT (a & b) | c, count(*) FROM t GROUP BY 1 HAVING rb_cardinality((a & b) | c) > 2",
        "SELECT rb_cardinality((a & b) | c), count(*) FROM t GROUP BY ROLLUP (1)",
        "SELECT rb_cardinality(a & b), (a & b) | c, count(*) FROM t GROUP BY CUBE (a & b, c)",
        "SELECT count(*) FROM t GROUP BY ROLLUP (a | b) HAVING rb_cardinality(a | b) IS NULL",
        "SELECT (a & b) | c, count(*) FROM t GROUP BY GROUPING SETS ((a, b, c), (a, b), ())",
        "SELECT rb_cardinality(a & b) FROM t"
        " GROUP BY GROUPING SETS ((a, b), rb_and_cardinality(a, b))",
        "SELECT rb_build(ARRAY[x]) FROM t GROUP BY GROUPING SETS ((ARRAY[x]), (ARRAY[x], x))",
        "SELECT rb_cardinality(g), count(*) FROM (SELECT a & b FROM t) u (g) GROUP BY ROLLUP (g)",
        "SELECT * FROM (SELECT a | b FROM t GROUP BY ROLLUP (1)) u (g) WHERE rb_cardinality(g) > 0",
        "SELECT rb_cardinality((a & b)::audience) FROM t GROUP BY ROLLUP ((a & b)::audience)",
        "SELECT rb_cardinality(rb_or_agg(a) & rb_or_agg(b & c & a)) FROM t GROUP BY x % 3",
        "SELECT DISTINCT (a & b) | c FROM t",
        "SELECT DISTINCT ON (a & b) rb_cardinality(a & b) FROM t ORDER BY a & b",
        "SELECT (a & b) | c, count(*) OVER (PARTITION BY a & b ORDER BY (a & b) | c) FROM t",
        "SELECT rb_cardinality(a - lag(a) OVER w - lead(b) OVER w) FROM t WINDOW w AS (ORDER BY x)",
        "SELECT rb_cardinality(a & b), rank() OVER (ORDER BY a & b) FROM t GROUP BY ROLLUP (a & b)",
        "SELECT unnest(ARRAY[a, b]) & b | c FROM t",
        "SELECT x, (g & a) | b FROM t LEFT JOIN (SELECT x + 40, a | c FROM t) u (x, g) USING (x)",
    ):
        s.assert_same_rows(query)


def test_expression_indexes(s):
    s.run("""
        CREATE INDEX by_count ON t (rb_cardinality(a & b));
        CREATE INDEX by_formula ON t (((a & b) | c));
        CREATE INDEX by_part ON t ((a # c));
        CREATE INDEX by_member ON t (rb_build(ARRAY[x]));
        CREATE INDEX partial ON t (x) WHERE rb_cardinality(a - b - c) > 1;
        INSERT INTO t VALUES (100, '{1,2,3}', '{2,3}', '{}');
        SET enable_seqscan = off""")
    for index, query in [
        ("by_count", "SELECT x FROM t WHERE rb_cardinality(a & b) = 2"),
        ("by_count", "SELECT c, count(*) FROM t WHERE rb_cardinality(a & b) = 1 GROUP BY c"),
        ("by_count", "SELECT count(*) FROM t WHERE rb_cardinality(a & b) = 1 GROUP BY x % 2"),
        ("by_count", "SELECT count(*) FROM t WHERE rb_cardinality(a & b) = 1 GROUP BY ROLLUP (x)"),
        ("by_formula", "SELECT x FROM t WHERE (a & b) | c = '{2,3}'"),
        ("by_part", "SELECT rb_cardinality(a # c), (a # c) & b FROM t WHERE a # c = '{1,2,3}'"),
        ("by_member", "SELECT x FROM t WHERE rb_build(ARRAY[x]) = '{7}'"),
        ("partial", "SELECT x FROM t WHERE rb_cardinality(a - b - c) > 2 AND x > 0"),
    ]:
        assert re.search(f"Index .*(using|on) {index}", s.plan(query)), query
        indexed = s.rows(query)
        assert indexed, query
        with s.db.transaction(force_rollback=True):
            s.run(f"DROP INDEX {index}")
            assert sorted(indexed, key=repr) == sorted(s.rows(query), key=repr), query


def test_on_conflict_finds_its_index(s):
    target = "(rb_cardinality((a & b) | c)) WHERE rb_cardinality(a - b) = 0"
    s.run(f"CREATE TABLE u (LIKE t); CREATE UNIQUE INDEX ON u {target}")
    s.run(
        f"INSERT INTO u SELECT min(x), a, a, a FROM t WHERE a @> 2 GROUP BY a"
        f" ON CONFLICT {target} DO NOTHING"
    )
    s.run(
        f"INSERT INTO u VALUES (0, '{{}}', '{{}}', '{{7,8,9}}') ON CONFLICT {target}"
        " DO UPDATE SET x = rb_cardinality(u.c | excluded.c | excluded.a)"
    )
    assert s.rows("SELECT x FROM u") == [(6,)]


def test_extended_statistics(s):
    s.run("CREATE STATISTICS counts ON rb_cardinality(a & b) FROM t; ANALYZE t")
    query = "SELECT * FROM t WHERE rb_cardinality(a & b) = 0"
    estimate = s.rows(f"EXPLAIN (FORMAT JSON) {query}")[0][0][0]["Plan"]["Plan Rows"]
    assert estimate == len(s.rows(query)) == 20


def test_partitions(s):
    s.run("""
        CREATE TABLE p (LIKE t) PARTITION BY LIST (rb_cardinality(a & b));
        CREATE TABLE disjoint PARTITION OF p FOR VALUES IN (0);
        CREATE TABLE others PARTITION OF p DEFAULT;
        CREATE INDEX ON disjoint (((a & b) | c));
        CREATE INDEX ON p (((a & b) | c));
        INSERT INTO p TABLE t""")
    query = "SELECT count(*) FROM p WHERE rb_cardinality(a & b) = 0"
    assert s.rows(query) == [(20,)]
    assert "others" not in s.plan(query)
    assert s.rows("SELECT count(*) FROM pg_indexes WHERE tablename = 'disjoint'") == [(1,)]


def test_domains(s):
    s.run("""
        CREATE DOMAIN audience AS roaringbitmap;
        CREATE DOMAIN small AS audience CHECK (rb_cardinality(VALUE - '{1}' - '{2}') < 3);
        CREATE DOMAIN id AS integer CHECK (VALUE > 0);
        CREATE TABLE d AS SELECT x::id, a::small, b::audience, c::small FROM t""")
    query = "SELECT (a & b) | c, rb_cardinality(a # c), rb_build(ARRAY[x]) FROM "
    assert "rb_formula" in s.plan(query + "d")
    assert s.rows(query + "d") == s.rows(query + "t")
    with pytest.raises(errors.CheckViolation):
        s.run("SELECT rb_cardinality((a | b)::small & c) FROM d")


def test_dumps_hold_what_the_user_wrote(s, server, database):
    s.run("""
        ALTER TABLE t
          ADD g roaringbitmap GENERATED ALWAYS AS ((a & b) | c) STORED,
          ADD n bigint GENERATED ALWAYS AS (rb_cardinality((a << 1) - b)) STORED,
          ADD CHECK (rb_cardinality(a | b | rb_build(ARRAY[x])) > 0 AND 3 <@ (3 | a));
        CREATE INDEX ON t (rb_cardinality(a & b & c)) WHERE rb_cardinality(a | b) > 0;
        CREATE VIEW v AS SELECT x, g, n, rb_cardinality(g # a # b) FROM t""")
    assert "rb_formula_cardinality" in s.plan("TABLE v")
    s.assert_same_rows("TABLE v")
    assert s.rows("SELECT count(*) FROM t WHERE g IS DISTINCT FROM (a & b) | c") == [(0,)]
    before = s.rows("TABLE v")

    dump = server.run("pg_dump", database)
    assert not re.search("formula|singleton|(and|or|andnot)_cardinality", dump)
    (server.directory / "simplify.sql").write_text(dump)
    s.db.execute("DROP TABLE t CASCADE; DROP EXTENSION roaringbitmap")
    server.run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file=simplify.sql", database)
    assert s.rows("TABLE v") == before


def test_extension_in_a_schema_off_the_path(s):
    expected = s.rows("SELECT rb_cardinality((a & b) | rb_build(ARRAY[x])) FROM t")
    s.db.execute("CREATE SCHEMA elsewhere; ALTER EXTENSION roaringbitmap SET SCHEMA elsewhere")
    s.run("""
        CREATE FUNCTION rb_singleton(integer) RETURNS elsewhere.roaringbitmap
        RETURN NULL::elsewhere.roaringbitmap""")
    query = """
        SELECT elsewhere.rb_cardinality(
          elsewhere.rb_or(a OPERATOR(elsewhere.&) b, elsewhere.rb_build(ARRAY[x]))) FROM t"""
    assert re.search(r"elsewhere.rb_formula_cardinality\(.*elsewhere.rb_singleton", s.plan(query))
    assert s.rows(query) == expected


def test_a_namesake_is_not_rewritten(s):
    s.run("""
        CREATE SCHEMA mine;
        CREATE FUNCTION mine.rb_and(roaringbitmap, roaringbitmap) RETURNS roaringbitmap
        LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1; END'""")
    assert s.rows("SELECT mine.rb_and(a, b) | c FROM t") == s.rows("SELECT a | c FROM t")


@pytest.fixture
def reader(s):
    """Runs a query as a role that has no privileges on functions but PUBLIC's."""

    def rows(sql):
        with s.db.transaction():
            s.run("SET LOCAL ROLE pg_read_all_data")
            return s.rows(sql)

    return rows


@pytest.mark.parametrize("revoked", ["rb_and", "rb_or", "rb_cardinality", "rb_build"])
def test_a_rewrite_does_not_get_around_a_revoked_function(s, reader, revoked):
    s.run("PREPARE q AS SELECT rb_cardinality((a & b) | rb_build(ARRAY[x])) FROM t")
    assert reader("EXECUTE q")
    s.run(f"REVOKE EXECUTE ON FUNCTION {revoked} FROM PUBLIC")
    with pytest.raises(errors.InsufficientPrivilege, match=f"function {s.widen(revoked)}$"):
        reader("EXECUTE q")


def test_a_rewrite_needs_no_privilege_of_its_own(s, reader):
    query = (
        "SELECT rb_cardinality(a & b), a & b & rb_build(ARRAY[x]), rb_cardinality(a & b & c) FROM t"
    )
    expected = reader(query)
    s.run("""
        REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA public FROM PUBLIC;
        GRANT EXECUTE ON FUNCTION rb_and, rb_cardinality, rb_build TO PUBLIC""")
    assert reader(query) == expected


def test_formulas_called_by_hand(s):
    assert s.rows("SELECT rb_formula('abc|&', a, b, c) # a FROM t") == s.rows(
        "SELECT a - b - c FROM t"
    )
    for error, arguments in [
        (errors.InvalidParameterValue, "'ab&', a, b, c"),
        (errors.InvalidParameterValue, "'a.&c|', a, b, c"),
        (errors.InvalidParameterValue, "'', a, b"),
        (errors.DatatypeMismatch, "'ab&c|', a, b, x"),
        (errors.DatatypeMismatch, "'ab&c|', a, b, c::bytea"),
        (errors.DatatypeMismatch, "'ab&', a, '{1}'"),
        (errors.DatatypeMismatch, "'ab&c|', a, VARIADIC ARRAY[b, c]"),
        (errors.TooManyArguments, "'abcdefghi&&&&&&&&', a, a, a, a, a, a, a, a, a"),
    ]:
        for call in ("rb_formula({})", "rb_formula({}) | a", "rb_formula_cardinality({})"):
            with pytest.raises(error):
                s.run(f"SELECT {call.format(arguments)} FROM t")
