-- The plans that GIN indexes on bitmaps, and btree indexes on their members, give
\pset format unaligned
\pset tuples_only on
SET roaringbitmap.output_format = 'array';

SELECT opcname, amvalidate(c.oid)
FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod
WHERE opcname LIKE 'roaringbitmap%' AND amname = 'gin' AND opcdefault ORDER BY 1;

CREATE TABLE people AS
SELECT n AS id, n::bigint << 33 AS wide_id, rb_build(ARRAY[n % 1000, n % 7 - 7]) AS tags,
       rb64_build(ARRAY[n]) AS wide_tags
FROM generate_series(-5000, 20000) n;
CREATE UNIQUE INDEX by_id ON people (id);
CREATE UNIQUE INDEX by_wide_id ON people (wide_id);
CREATE INDEX by_tag ON people USING gin (tags);
CREATE INDEX by_wide_tag ON people USING gin (wide_tags);
ANALYZE people;

EXPLAIN (COSTS OFF) SELECT * FROM people WHERE tags @> 42;
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE 42 <@ wide_tags;
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE tags @> '{42,-1}'::roaringbitmap;
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE wide_tags <@ '{42,43}'::roaringbitmap64;
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE tags && '{42,43}';
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE tags = '{42,-7}';
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE rb_contains(tags, 42);

-- Few members are listed, and nothing is left to check.
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE id <@ '{1,3,-2}'::roaringbitmap;
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE '{0,8589934592}'::roaringbitmap64 @> wide_id;
PREPARE chosen (roaringbitmap) AS SELECT * FROM people WHERE rb_contains($1, id);
EXPLAIN (COSTS OFF) EXECUTE chosen('{5,7}');

-- Members without a gap are a range, across zero too.
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE id <@ '{-2,-1,0,1}'::roaringbitmap;

-- Many members give their signed bounds, and a filter.
SET roaringbitmap.output_format = 'bytea';
EXPLAIN (COSTS OFF) SELECT * FROM people WHERE id <@ (rb_fill('{}', 0, 2000) | -10);
SELECT count(*) FROM people WHERE id <@ (rb_fill('{}', 0, 2000) | -10);

-- A bitmap from another table is joined by its members.
CREATE TABLE lists AS SELECT n AS list, rb_build(ARRAY[n, 2 * n, -n]) AS ids FROM generate_series(1, 50) n;
ANALYZE lists;
EXPLAIN (COSTS OFF)
SELECT people.* FROM lists, rb_iterate(ids) AS member JOIN people ON id = member WHERE list = 7;

DROP TABLE people, lists;
