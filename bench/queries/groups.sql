-- How the time and memory of aggregates grow with groups. Counts are for 20 million users.

-- The planner assumes 8 kB for an `internal` state and spills early, which would hide its size.
-- define hash_in_memory
CREATE PROCEDURE hash_in_memory() LANGUAGE sql AS $$
  SET LOCAL enable_sort = off;
  SET LOCAL work_mem = '64GB';
$$;

-- Three rows in each of 10,000 to 2,000,000 groups.
-- for label divisor in  10k 2000  100k 200  1m 20  2m 10
-- define groups_@label@
CREATE TABLE groups_@label@ AS
SELECT n % (:users / @divisor@) AS key, draw(n, 1, :users)::int AS id
FROM generate_series(1, 3 * (:users / @divisor@)) n;

-- for how aggregate in
--   build "@rb@_build_agg(id)"
--   or    "@rb@_or_agg(@rb@_build(ARRAY[id::@member@]))"
-- query @how@_in_@label@_groups@64@
SELECT sum(@rb@_cardinality(bm)) FROM (SELECT @aggregate@ AS bm FROM groups_@label@ GROUP BY key) g;
-- setup
CALL hash_in_memory();
-- floor
SELECT sum(n) FROM (SELECT count(id) AS n FROM groups_@label@ GROUP BY key) g;
-- setup
CALL hash_in_memory();
-- plain
SELECT count(*) FROM (SELECT DISTINCT key, id FROM groups_@label@) g;

-- Ids that are close together, that come in order, and that are scattered over the whole range.
-- for ids rows id in
--   near      ":users / 4"  "draw(n, 1, :users)"
--   ordered   ":users / 4"  "n"
--   repeated  ":users / 4"  "draw(n, 1, 50000)"
--   scattered ":users / 40" "hashint8extended(n, :seed) >> (64 - @bits@)"
-- define @ids@_ids@64@
CREATE TABLE @ids@_ids@64@ AS
SELECT 0 AS one, n % 30 AS few, n % (:users / 200) AS many, (@id@)::@member@ AS id
FROM generate_series(1, @rows@) n;

-- for key in one few many
-- query @how@_@ids@_in_@key@@64@
SELECT sum(@rb@_cardinality(bm)) FROM (SELECT @aggregate@ AS bm FROM @ids@_ids@64@ GROUP BY @key@) g;
-- setup
CALL hash_in_memory();
-- plain
SELECT count(*) FROM (SELECT DISTINCT @key@, id FROM @ids@_ids@64@) g;

-- Few large groups of stored bitmaps.
-- for op keep in  or true  xor "count(*) % 2 = 1"
-- query @op@_cube_by_category
SELECT sum(n) FROM (SELECT rb_@op@_cardinality_agg(bm) AS n FROM cube GROUP BY category) g;
-- plain
SELECT count(*) FROM (SELECT FROM (SELECT DISTINCT day, channel, category, user_id FROM events) e
                      GROUP BY category, user_id HAVING @keep@) g;

-- A few sets with very many containers: of 30 members each, and full ones.
-- for kind value in
--   short "(SELECT rb64_build_agg((n / 30 << 16) + n % 30 * 7) FROM generate_series(1::bigint, :users / 4) n)"
--   full  "rb64_fill('{}', 0, :users * 1000::bigint)"
-- define many_@kind@_containers
CREATE TABLE many_@kind@_containers AS
SELECT rb64_runoptimize(rb64_flip(bm, 0, step * 1000000)) AS bm
FROM (SELECT @value@ AS bm OFFSET 0) one, generate_series(1, 5) step;

-- query @op@_many_@kind@_containers
SELECT rb64_cardinality(rb64_@op@_agg(bm)) FROM many_@kind@_containers;

-- Frames that many rows enter and leave at once.
-- for input aggregate_of_rows in  events rb_build_agg(user_id)  cube rb_or_agg(bm)
-- query week_of_@input@
SELECT sum(rb_cardinality(bm))
FROM (SELECT @aggregate_of_rows@ OVER week AS bm, day <> lag(day, 1, -1) OVER week AS is_first
      FROM @input@ WHERE category = 0 WINDOW week AS (ORDER BY day RANGE 6 PRECEDING)) w
WHERE is_first;
-- plain
SELECT count(*) FROM (SELECT DISTINCT day + k, user_id FROM events, generate_series(0, 6) k
                      WHERE category = 0 AND day + k < 30) w;
