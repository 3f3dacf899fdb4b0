"""The planner's row counts are within a factor of 3, on small tables like the benchmark's."""

import pytest
from widths import NAMES, both_widths

from harness import value

# ANALYZE reads every row of these tables, so their statistics are the same in each run.
TABLES = """
CREATE FUNCTION draw(n bigint, stream int, below int) RETURNS {member} IMMUTABLE
  RETURN (hashint8extended(n, stream) & 9223372036854775807) % below;

CREATE TABLE users AS SELECT n::{member} AS id, n AS narrow, draw(n, 1, 30) AS city,
  hashint4(n)::{member} AS hashed FROM generate_series(-5000, 19999) n;

-- Eight of 2,000 tags each. Half of the rows have 5000 too, and some are null or empty.
CREATE TABLE profiles AS
SELECT n AS id, CASE n % 20 WHEN 1 THEN NULL WHEN 3 THEN '{{}}' ELSE {rb}_build(
  ARRAY(SELECT draw(n, k, 2000) FROM generate_series(1, 8) k)) | (5000 + n % 2 * n) END AS b
FROM generate_series(1, 10000) n;

CREATE TABLE products AS SELECT draw(n, 1, 10000) AS id, {rb}_build_agg(draw(n, 2, 20000)) AS b
FROM generate_series(1, 50000) n GROUP BY 1;

-- Ids 0-19 hold a third of a million users, 20-59 hold 2%, and 60-99 hold 400 users.
CREATE TABLE segments AS
WITH slices AS MATERIALIZED (
  SELECT k, {rb}_build_agg(draw(n, k, 1000000)) AS b
  FROM (VALUES (0, 400000), (1, 20000), (2, 400)) sizes (k, size), generate_series(1, size) n
  GROUP BY k)
SELECT id, b >> id * 7 AS b FROM generate_series(0, 99) id JOIN slices ON k = (id + 20) / 40;
INSERT INTO segments
SELECT 100, {rb}_build_agg(draw(n, 3, 30000000)) FROM generate_series(1, 200000) n;

-- Four shards of 100,000 ids, of which a row holds 1%.
CREATE TABLE days AS
SELECT n % 101 AS day, {rb}_build_agg((n % 4) << 28 | draw(n, 1, 100000)) AS b
FROM generate_series(1, 400000) n GROUP BY 1;

-- Each row holds all that came before: a member is in the last 30, 29, ... rows, or in none.
CREATE TABLE history AS SELECT day, {rb}_or_agg(b) OVER (ORDER BY day) AS b FROM (
  SELECT n % 31 AS day, {rb}_build_agg(n * 9) AS b FROM generate_series(0, 500000) n GROUP BY 1) d
WHERE day < 30;

CREATE FUNCTION segment(int) RETURNS {bitmap} STABLE STRICT LANGUAGE plpgsql
  AS 'BEGIN RETURN b FROM segments WHERE id = $1; END';
CREATE FUNCTION spaced(first int, last int, step int) RETURNS {bitmap} IMMUTABLE
  RETURN (SELECT {rb}_build_agg(n) FROM generate_series(first, last, step) n);
CREATE FUNCTION hashes(last int) RETURNS {bitmap} IMMUTABLE
  RETURN (SELECT {rb}_build_agg(hashint4(n)) FROM generate_series(1, last) n);
ANALYZE users, profiles, products, segments, days, history;
"""

QUERIES = [
    "profiles WHERE b @> 42",
    "profiles WHERE 5000 <@ b",
    "profiles WHERE b @> -1",
    "profiles WHERE {rb}_contains(b, 5000)",
    "profiles WHERE NOT b @> 5000",
    "profiles WHERE b @> '{{42,5000}}'::{bitmap}",
    "profiles WHERE b @> '{{1,2,3}}'::{bitmap}",
    "profiles WHERE b @> '{{}}'::{bitmap}",
    "profiles WHERE b && '{{7,42,1999}}'",
    "profiles WHERE b && spaced(0, 1999, 10)",
    "profiles WHERE b && spaced(-9000, -1, 2)",
    "profiles WHERE b <@ '{{}}'::{bitmap}",
    "profiles WHERE b <@ spaced(0, 20000, 1)",
    "profiles WHERE b = '{{}}'",
    "products WHERE b && spaced(0, 19999, 200)",
    "products WHERE b && segment(20)",
    "products WHERE b <@ segment(0)",
    "products WHERE segment(61) && b",
    "segments WHERE b @> 123456",
    "segments WHERE b && spaced(0, 999999, 100000)",
    "segments WHERE b && segment(61)",
    "days WHERE b && spaced(0, 19, 1)",
    "days WHERE b && spaced((2 << 28) + 5000, (2 << 28) + 5019, 1)",
    *(f"history WHERE b @> 9 * (31 * 9001 + {day})" for day in [0, 15, 25, 28, 29, 30]),
    "users WHERE id <@ segment(0)",
    "users WHERE id <@ segment(20)",
    "users WHERE narrow <@ segment(20)",
    "users WHERE id <@ spaced(-3000, 3000, 50)",
    "users WHERE id <@ spaced(-100, 700, 1)",
    "users WHERE id <@ spaced(50000, 90000, 1)",
    "users WHERE city <@ '{{1,2,77}}'::{bitmap}",
    "users WHERE hashed <@ hashes(300)",
    "users WHERE hashed <@ hashes(15000)",
    "users WHERE hashed <@ spaced(0, 999, 1)",
    "users u JOIN segments s ON s.b @> u.id WHERE u.city = 7",
    *(
        query.replace("$id", chosen)
        for chosen in ["0", "20", "61"]
        for query in [
            "users u JOIN segments s ON s.b @> u.id WHERE s.id = $id",
            "users WHERE id <@ (SELECT b FROM segments WHERE id = $id)",
            "products p JOIN segments s ON s.b && p.b WHERE s.id = $id",
        ]
    ),
    # Too large to be read whole.
    "users u JOIN segments s ON s.b @> u.id WHERE s.id = 100",
    "products WHERE b && (SELECT b FROM segments WHERE id = 100)",
    "segments, {rb}_iterate(b) WHERE id = 100",
    "users u JOIN products p ON p.b @> u.id WHERE u.city = 7 AND p.id < 300",
    "users u WHERE city = 7 AND EXISTS (SELECT FROM products p WHERE p.id < 300 AND b @> u.id)",
    "profiles x JOIN profiles y ON x.b && y.b WHERE x.id < 300 AND y.id < 300",
    "products p JOIN segments s ON p.b && s.b WHERE p.id < 100",
    "{rb}_iterate(segment(61))",
    "products, {rb}_iterate(b)",
    "(SELECT {rb}_iterate(b) FROM profiles) members",
]


def estimate(db, query):
    return value(db, f"EXPLAIN (FORMAT JSON) SELECT FROM {query}")[0]["Plan"]["Plan Rows"]


@both_widths
def test_within_a_factor_of_three(db, bits):
    names = NAMES[bits]._asdict()
    db.execute(TABLES.format(**names))
    db.execute("SET max_parallel_workers_per_gather = 0; SET jit = off")
    misses = {}
    for template in QUERIES:
        query = template.format(**names)
        guess, actual = estimate(db, query), max(value(db, f"SELECT count(*) FROM {query}"), 1)
        if not actual / 3 <= guess <= actual * 3:
            misses[query] = (guess, actual)
    assert misses == {}


@pytest.fixture
def tagged(db):
    """Every row has member 1, a quarter have member 2, and all have 50 of their own."""
    db.execute("""
        CREATE TABLE t AS SELECT n AS id, rb_fill('{1}', n * 100, n * 100 + 50) | (2 + n % 4) AS b
        FROM generate_series(1, 2000) n;
        ANALYZE t;
    """)


@pytest.mark.usefixtures("tagged")
def test_statistics_are_shown_as_those_of_arrays_are(db):
    members, frequencies, sizes = db.execute("""
        SELECT most_common_elems::text, most_common_elem_freqs, elem_count_histogram
        FROM pg_stats WHERE tablename = 't' AND attname = 'b'""").fetchone()
    assert members == "{1,2,3,4,5}"
    assert frequencies[:5] == [1, 0.25, 0.25, 0.25, 0.25]
    assert sizes == [52] * 101


@pytest.mark.usefixtures("tagged")
def test_estimates_tell_nothing_of_rows_that_a_policy_hides(db):
    role = f"reader_of_{db.info.dbname}"
    db.execute(f"CREATE ROLE {role}; GRANT SELECT ON t TO {role}; SET ROLE {role}")
    pairs = [
        ("t WHERE b @> 1", "t WHERE b @> 9"),
        ("t WHERE b && '{2}'", "t WHERE b && '{9}'"),
        ("t WHERE id <@ rb_fill('{}', 0, 500)", "t WHERE id <@ rb_fill('{}', 5000, 5500)"),
    ]
    assert all(estimate(db, hit) > 100 * estimate(db, miss) for hit, miss in pairs)
    assert estimate(db, "t, rb_iterate(b)") == 2000 * 52

    db.execute(f"""RESET ROLE; ALTER TABLE t ENABLE ROW LEVEL SECURITY;
                   CREATE POLICY few ON t USING (id < 1000); SET ROLE {role}""")
    assert all(estimate(db, hit) == estimate(db, miss) for hit, miss in pairs)
    assert estimate(db, "t, rb_iterate(b)") == estimate(db, "t") * 1000


@pytest.fixture
def keyed(db):
    """Row (tenant, 'sN') has 100 * tenant + N members, in a table too long to scan."""
    db.execute("""
        CREATE TABLE t (tenant int, name varchar, b roaringbitmap, PRIMARY KEY (name, tenant));
        INSERT INTO t SELECT tenant, 's' || n, rb_fill('{}', 0, 100 * tenant + n)
        FROM generate_series(1, 100) tenant, generate_series(0, 99) n;
        INSERT INTO t VALUES (0, 'null', NULL);
        ANALYZE t;
    """)
    return estimate(db, "t, rb_iterate(b) WHERE tenant = 1 AND name = 'absent'")


def test_a_row_chosen_by_its_key_is_looked_at(db, keyed):
    assert 5000 < keyed < 5200
    sizes = {
        "tenant = 3 AND name = 's7'": 307,
        "'s7' = name AND 4::bigint = tenant": 407,
        "tenant = 2 + 3 AND name = 's' || current_setting('extra_float_digits')": 501,
        "tenant = 0 AND name = 'null'": 1,
        "tenant = 3 AND lower(name) = 's7'": keyed,
        "tenant = 3 AND name COLLATE \"POSIX\" = 's7'": keyed,
    }
    assert {key: estimate(db, f"t, rb_iterate(b) WHERE {key}") for key in sizes} == sizes

    db.execute("CREATE TABLE few AS SELECT * FROM t WHERE tenant < 3 AND name < 's1'; ANALYZE few")
    assert estimate(db, "few, rb_iterate(b) WHERE tenant = 2") == 200
    assert estimate(db, "few, rb_iterate(b) WHERE name = 's0'") == 2 * 100


@pytest.mark.usefixtures("keyed")
def test_a_row_in_the_only_partition_left_is_looked_at(db):
    db.execute("""
        CREATE TABLE p (LIKE t, PRIMARY KEY (tenant, name)) PARTITION BY RANGE (tenant);
        CREATE TABLE low (b roaringbitmap, name varchar NOT NULL, tenant int NOT NULL);
        ALTER TABLE p ATTACH PARTITION low FOR VALUES FROM (0) TO (50);
        CREATE TABLE high PARTITION OF p DEFAULT;
        INSERT INTO p TABLE t; ANALYZE p""")
    for tenant in [3, 70]:
        query = f"p, rb_iterate(b) WHERE tenant = {tenant} AND name = 's7'"
        assert estimate(db, query) == 100 * tenant + 7


def test_an_index_that_names_a_column_twice_is_passed_over(db, keyed):
    db.execute(
        "ALTER TABLE t DROP CONSTRAINT t_pkey; CREATE UNIQUE INDEX ON t (name, tenant, name)"
    )
    assert estimate(db, "t, rb_iterate(b) WHERE tenant = 3 AND name = 's7'") == keyed


@pytest.mark.usefixtures("keyed")
def test_planning_takes_no_predicate_locks(db):
    with db.transaction():
        db.execute("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE")
        estimate(db, "t, rb_iterate(b) WHERE tenant = 3 AND name = 's7'")
        locks = "SELECT count(*) FROM pg_locks WHERE mode = 'SIReadLock' AND pid = pg_backend_pid()"
        assert value(db, locks) == 0


def test_a_damaged_row_that_the_query_leaves_out_is_no_error(db):
    db.execute(r"""
        CREATE FUNCTION unchecked(bytea) RETURNS roaringbitmap LANGUAGE internal AS 'byteasend';
        CREATE TABLE t AS SELECT 1 AS id, false AS sound, unchecked('\x3a30000009000000') AS b""")
    assert value(db, "SELECT count(*) FROM t, rb_iterate(b) WHERE id = 1 AND sound") == 0


@pytest.mark.parametrize(
    ("query", "scans"),
    [
        ("t WHERE b @> 1001", 1),
        ("t WHERE NOT rb_contains(b, 1001)", 1),
        ("t WHERE b @> 1001 AND id = 2", 0),
        ("t WHERE b @> 1001 OR b @> 2001", 0),
        ("t WHERE b @> ANY ('{1001,2001}'::int[])", 0),
        ("t LEFT JOIN (VALUES (1), (2)) v ON b @> 1001 WHERE id > 1", 0),
        ("parent WHERE b @> 1001", 0),
    ],
)
def test_a_member_is_tried_on_rows_once_at_most(db, query, scans):
    db.execute("""
        CREATE TABLE parent (id int, b roaringbitmap) PARTITION BY LIST (id);
        CREATE TABLE t PARTITION OF parent DEFAULT WITH (autovacuum_enabled = off);
        INSERT INTO t SELECT id, rb_build(ARRAY[id * 1000, 0, 9999]) FROM generate_series(1, 3) id;
        ANALYZE parent""")
    scanned = "SELECT pg_stat_get_xact_numscans('t'::regclass)"
    with db.transaction():
        before = value(db, scanned)
        estimate(db, query)
        assert value(db, scanned) - before == scans


@pytest.mark.parametrize(
    "hiding",
    [
        "REVOKE SELECT ON t FROM PUBLIC",
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY even ON t USING (tenant % 2 = 0)",
    ],
)
@pytest.mark.usefixtures("keyed")
def test_a_hidden_row_is_not_looked_at(db, hiding):
    role = f"reader_of_{db.info.dbname}"
    db.execute(f"""CREATE ROLE {role}; CREATE VIEW v AS TABLE t; GRANT SELECT ON t, v TO PUBLIC;
                   SET ROLE {role}""")
    queries = [f"v, rb_iterate(b) WHERE name = 's0' AND tenant = {n}" for n in (3, 5)]
    assert [estimate(db, query) for query in queries] == [300, 500]
    db.execute(f"RESET ROLE; {hiding}; SET ROLE {role}")
    assert estimate(db, queries[0]) == estimate(db, queries[1])


@pytest.mark.parametrize(
    "subquery",
    [
        "SELECT b FROM t WHERE false",
        "SELECT b FROM t WHERE id = 1 UNION SELECT b FROM t WHERE id = 1",
        "SELECT b FROM t WHERE id = 1 GROUP BY b",
        "SELECT b FROM (SELECT * FROM t OFFSET 0) s WHERE id = 1",
        "SELECT y.b FROM t x LEFT JOIN t y USING (id) WHERE x.id = 1",
        "SELECT b FROM t FULL JOIN t y USING (id, b) WHERE id = 1",
        "SELECT rb_or_agg(b) FROM t WHERE id = 1",
        "SELECT (SELECT b FROM t WHERE id = 1)",
        "SELECT b FROM t WHERE id = (SELECT min(id) FROM t)",
        "WITH one AS MATERIALIZED (SELECT b FROM t WHERE id = 1) SELECT b FROM one",
        "VALUES (rb_fill('{1,3}', 100, 150))",
    ],
)
@pytest.mark.usefixtures("tagged")
def test_subqueries_of_any_shape_are_planned(db, subquery):
    expected = 0 if "false" in subquery else 52
    assert value(db, f"SELECT count(*) FROM t WHERE id <@ ({subquery})") == expected
    assert value(db, f"SELECT count(*) FROM rb_iterate(({subquery}))") == expected


@pytest.mark.usefixtures("tagged")
def test_estimators_pass_over_an_operator_on_other_types(db):
    db.execute("""
        CREATE FUNCTION rb_contains(int, int) RETURNS boolean LANGUAGE internal AS 'int4ge';
        CREATE OPERATOR @> (LEFTARG = int, RIGHTARG = int, FUNCTION = rb_contains,
                            RESTRICT = rb_predicate_sel, JOIN = rb_predicate_joinsel);
    """)
    assert estimate(db, "t WHERE 5 @> id") == 2000 * 0.005


@pytest.mark.parametrize(
    ("rows", "members"),
    [("NULL", 0), ("'{}'", 0), ("'{-1}'", 1), ("rb64_fill('{}', -70000, 0)", 70000)],
)
@pytest.mark.parametrize("count", [1, 50])
def test_columns_of_one_value(db, rows, members, count):
    db.execute(f"""
        CREATE DOMAIN audience AS roaringbitmap64;
        CREATE TABLE t AS SELECT {rows}::audience AS b FROM generate_series(1, {count}); ANALYZE t;
    """)
    assert estimate(db, "t WHERE b <@ rb64_fill('{}', -70000, 0)") == (
        1 if rows == "NULL" else count
    )
    assert estimate(db, "t WHERE b @> -1") == (count if members else 1)
    if rows != "NULL":
        assert estimate(db, "t, rb64_iterate(b)") == count * max(members, 1)


def test_analyze_reads_little_of_large_values(db):
    db.execute("""
        CREATE TABLE t AS
        WITH tile AS (SELECT rb_build_agg(n * 3) AS b FROM generate_series(0, 21000) n),
             whole AS MATERIALIZED (
               SELECT rb_or_agg(b >> k * 65536) AS b FROM tile, generate_series(0, 499) k)
        SELECT b | (n * 3 + 1) AS b FROM whole, generate_series(1, 5) n;
    """)
    table = value(db, "SELECT reltoastrelid FROM pg_class WHERE relname = 't'")
    fetched = f"SELECT pg_stat_get_xact_blocks_fetched({table})"
    with db.transaction():
        before = value(db, fetched)
        db.execute("ANALYZE t")
        pages = value(db, fetched) - before
    assert 0 < pages * 8192 < value(db, f"SELECT pg_relation_size({table})") / 5
    assert estimate(db, "t WHERE b @> 3000003") == 5
    assert estimate(db, "t, rb_iterate(b)") == 5 * (500 * 21001 + 1)
