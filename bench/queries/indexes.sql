-- Indexes, sorts and joins. Run it without --peer, to compare with arrays and their own indexes.

-- Each table has a twin with the same sets as sorted arrays. `few` suits the table's members.
-- for sets id few in
--   profiles id      "7,42,1999"
--   products product "1000,20000,30000"
-- define @sets@_sets@64@
CREATE TABLE @sets@_sets@64@ AS SELECT @id@ AS id, bm::@bitmap@ AS s FROM @sets@;

-- define @sets@_arrays@64@
CREATE TABLE @sets@_arrays@64@ AS SELECT @id@ AS id, rb_to_array(bm)::@member@[] AS s FROM @sets@;

-- for kind in sets arrays
-- define @sets@_@kind@@64@_gin
CREATE TABLE @sets@_@kind@@64@_gin AS TABLE @sets@_@kind@@64@;
CREATE INDEX ON @sets@_@kind@@64@_gin USING gin (s);

-- query gin_build_@sets@@64@
CREATE INDEX built ON @sets@_sets@64@ USING gin (s);
-- answer
SELECT pg_relation_size('built') || ' bytes';
-- plain
CREATE INDEX built ON @sets@_arrays@64@ USING gin (s);
-- answer
SELECT pg_relation_size('built') || ' bytes';

-- query gin_insert_@sets@@64@
INSERT INTO target SELECT * FROM @sets@_sets@64@ WHERE id % 10 = 0;
-- setup
CREATE TABLE target (LIKE @sets@_sets@64@);
CREATE INDEX ON target USING gin (s);
-- answer
SELECT count(*) FROM target;
-- plain
INSERT INTO target SELECT * FROM @sets@_arrays@64@ WHERE id % 10 = 0;
-- setup
CREATE TABLE target (LIKE @sets@_arrays@64@);
CREATE INDEX ON target USING gin (s);
-- answer
SELECT count(*) FROM target;

-- query gin_member_@sets@@64@
SELECT sum((SELECT count(*) FROM @sets@_sets@64@_gin WHERE s @> n)) FROM generate_series(1, 50) n;
-- plain
SELECT sum((SELECT count(*) FROM @sets@_arrays@64@_gin WHERE s @> ARRAY[n::@member@]))
FROM generate_series(1, 50) n;

-- Each of 20 rows is looked for in the whole table.
-- for test sign in  contains @>  containedby <@  equals =  intersect &&
-- query gin_@test@_@sets@@64@
SELECT sum((SELECT count(*) FROM @sets@_sets@64@_gin WHERE s @sign@ q.s))
FROM (SELECT s FROM @sets@_sets@64@ LIMIT 20) q;
-- plain
SELECT sum((SELECT count(*) FROM @sets@_arrays@64@_gin WHERE s @sign@ q.s))
FROM (SELECT s FROM @sets@_arrays@64@ LIMIT 20) q;

-- One short statement, of which planning is a good part.
-- query gin_statement_@sets@@64@
SELECT count(*) FROM @sets@_sets@64@_gin WHERE s && '{@few@}';
-- plain
SELECT count(*) FROM @sets@_arrays@64@_gin WHERE s && '{@few@}';

-- query analyze_@sets@@64@
ANALYZE @sets@_sets@64@;
-- plain
ANALYZE @sets@_arrays@64@;

-- query distinct_@sets@@64@
SELECT count(*) FROM (SELECT DISTINCT s FROM @sets@_sets@64@) d;
-- plain
SELECT count(*) FROM (SELECT DISTINCT s FROM @sets@_arrays@64@) d;

-- query order_by_@sets@@64@
SELECT hashtext(array_agg(id ORDER BY s, id)::text) FROM @sets@_sets@64@;
-- plain
SELECT hashtext(array_agg(id ORDER BY s, id)::text) FROM @sets@_arrays@64@;

-- query hash_join_@sets@@64@
SELECT count(*) FROM @sets@_sets@64@ a JOIN @sets@_sets@64@ b USING (s);
-- setup
SET LOCAL enable_mergejoin = off;
-- plain
SELECT count(*) FROM @sets@_arrays@64@ a JOIN @sets@_arrays@64@ b USING (s);
-- setup
SET LOCAL enable_mergejoin = off;

-- Large values.
-- define segment_arrays
CREATE TABLE segment_arrays AS SELECT id, rb_to_array(bm) AS s FROM segments WHERE id % 5 = 0;

-- query hash_segments
SELECT count(DISTINCT rb_hash(bm)) FROM segments WHERE id % 5 = 0;
-- plain
SELECT count(DISTINCT hash_array(s)) FROM segment_arrays;

-- query order_by_segments
SELECT array_agg(id ORDER BY bm, id) FROM segments WHERE id % 5 = 0;
-- plain
SELECT array_agg(id ORDER BY s, id) FROM segment_arrays;

-- The users of a segment, by the primary key. The functions are immutable so that the planner
-- sees their results, as it would a parameter's.
-- define keyed_users@64@
CREATE TABLE keyed_users@64@ AS SELECT id::@member@, city FROM users;
ALTER TABLE keyed_users@64@ ADD PRIMARY KEY (id);

-- define lists@64@
CREATE TABLE lists@64@ AS
SELECT size, @rb@_build(members) AS bm, members
FROM unnest(ARRAY[100, 4000, 40000]) size,
     LATERAL (SELECT array_agg(DISTINCT draw(n, 7, :users / 10)::@member@) AS members
              FROM generate_series(1, size) n) m;

-- define list_bitmap@64@
CREATE FUNCTION list_bitmap@64@(int) RETURNS @bitmap@ IMMUTABLE
  RETURN (SELECT bm FROM lists@64@ WHERE size = $1);

-- define list_array@64@
CREATE FUNCTION list_array@64@(int) RETURNS @member@[] IMMUTABLE
  RETURN (SELECT members FROM lists@64@ WHERE size = $1);

-- for size in 100 4000 40000
-- query users@64@_in_@size@
SELECT sum(city) FROM keyed_users@64@ WHERE id <@ list_bitmap@64@(@size@);
-- plain
SELECT sum(city) FROM keyed_users@64@ WHERE id = ANY(list_array@64@(@size@));

-- query users_joined@64@
SELECT sum(city) FROM keyed_users@64@
JOIN @rb@_iterate((SELECT bm FROM lists@64@ WHERE size = 4000)) member ON id = member;
-- plain
SELECT sum(city) FROM keyed_users@64@
JOIN unnest((SELECT members FROM lists@64@ WHERE size = 4000)) member ON id = member;
