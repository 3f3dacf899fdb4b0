-- The tables that suites share. They use only names that pg_roaringbitmap 1.2 also has, so that
-- both sides can load them. Counts in comments are for 20 million users.

-- define draw
CREATE FUNCTION draw(n bigint, stream int, below bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (hashint8extended(n, stream + 1000 * :seed) & 9223372036854775807) % below;

-- Raw purchases. A user id is the smaller of two draws, so old accounts are more active.
-- define events
CREATE TABLE events AS
SELECT (n * 30 / (:users / 4 + 1))::int AS day, draw(n, 1, 2)::int AS channel,
       draw(n, 2, 20)::int AS category, draw(n, 3, 200000)::int AS product,
       least(draw(n, 4, :users), draw(n, 5, :users))::int AS user_id
FROM generate_series(1::bigint, :users / 4) n;

-- define users
CREATE TABLE users AS
SELECT n::int AS id, draw(n, 6, 300)::int AS city FROM generate_series(1, :users / 10) n;

-- Buyers by day, channel and category: 1,200 sparse bitmaps.
-- define cube
CREATE TABLE cube AS
SELECT day, channel, category, rb_build_agg(user_id) AS bm FROM events GROUP BY 1, 2, 3;

-- Buyers of each day, and of all earlier days.
-- define daily
CREATE TABLE daily AS
SELECT day, bm, coalesce(rb_or_agg(bm) OVER (ORDER BY day ROWS BETWEEN UNBOUNDED PRECEDING
                                             AND 1 PRECEDING), '{}') AS history
FROM (SELECT day, rb_or_agg(bm) AS bm FROM cube GROUP BY 1) d;

-- Buyers by product: 200,000 bitmaps of a few dozen members, stored in the row.
-- define products
CREATE TABLE products AS SELECT product, rb_build_agg(user_id) AS bm FROM events GROUP BY 1;

-- Tags by user: bitmaps of eight small members.
-- define profiles
CREATE TABLE profiles AS
SELECT n::int AS id, rb_build(ARRAY(SELECT draw(n, 10 + k, 2000)::int
                                    FROM generate_series(1, 8) k)) AS bm
FROM generate_series(1, :users / 40) n;

-- Segments: ids 0-19 hold 20 to 40% of users, 20-59 about 2%, 60-99 about 0.02%, and
-- 100-109 are sign-up cohorts of consecutive ids.
-- define segments
CREATE TEMP TABLE slices AS
SELECT k, rb_build_agg(draw(n, 30 + k, :users)::int) AS bm
FROM generate_series(0, 3) k, generate_series(1, :users / 8) n GROUP BY k;
CREATE TABLE segments AS
SELECT id, rb_range(rb_or_agg(rb_shiftright(bm, id * 7 + k)), 0, :users) AS bm
FROM generate_series(0, 19) id JOIN slices ON k <= 1 + id % 3 GROUP BY id
UNION ALL
SELECT id, rb_build_agg(draw(n, 100 + id, :users)::int)
FROM generate_series(20, 59) id, generate_series(1, :users / 50) n GROUP BY id
UNION ALL
SELECT id, rb_build_agg(draw(n, 100 + id, :users)::int)
FROM generate_series(60, 99) id, generate_series(1, :users / 5000) n GROUP BY id
UNION ALL
SELECT id, rb_build_agg(((id - 100) * (:users / 10) + n)::int)
FROM generate_series(100, 109) id, generate_series(1, :users / 20) n GROUP BY id;
ALTER TABLE segments ADD PRIMARY KEY (id);

-- 64-bit ids: a few dense shards, and time-ordered ids with a sparse low part.
-- define events64
CREATE TABLE events64 AS
SELECT day, category, ((user_id % 4)::bigint << 40) + user_id AS user_id,
       ((1700000000000 + day * 86400000::bigint + user_id % 86400000) << 22) + product % 4096 AS order_id
FROM events WHERE channel = 0;

-- define daily64
CREATE TABLE daily64 AS
SELECT day, rb64_build_agg(user_id) AS bm, rb64_build_agg(order_id) AS orders FROM events64 GROUP BY 1;

-- The same sets with a row for each member, for plain SQL.
-- for sets in segments profiles
-- define @sets@_rows
CREATE TABLE @sets@_rows AS SELECT id, rb_iterate(bm) AS member FROM @sets@;
CREATE INDEX ON @sets@_rows (id, member);

-- Shapes. Each is a table (id, a, b, pivot, size): two bitmaps, a member from the middle of `a`,
-- and the size of `a`.
-- In the first two the number of rows grows with the input, and in the others the values do.

-- for shape rows size value in
--   tiny    ":users / 200"  8               "draw(n, side, 2000)"
--   in_row  ":users / 4000" 200             "draw(n, side, 500000)"
--   sparse  8               ":users / 100"  "draw(n, side, :users)"
--   sharded 8               ":users / 100"  "(n % 4 << (@bits@ - 4)) + draw(n, side, :users / 20)"
--   timed   8               ":users / 2000" "(n << (@bits@ / 2 - 10)) + draw(n, side, 16)"
--   hashed  8               ":users / 2000" "draw(n + side * 99, 1, 1::bigint << (@bits@ - 2))"
-- define @shape@_pairs@64@
CREATE VIEW @shape@_pairs@64@ AS
SELECT id, side, (SELECT @rb@_build_agg((@value@)::@member@)
                  FROM generate_series(id * (@size@)::bigint, (id + 1) * (@size@) - 1) n) AS bm
FROM generate_series(1, @rows@) id, generate_series(1, 2) side;

-- These repeat a tile of four containers up to `span`. A huge value takes 50 MB.
-- for shape rows span condition in
--   dense 8 :users        "draw(n, side, 10) < 3"
--   runs  8 :users        "draw(n / 300, side, 2) = 0"
--   mixed 8 :users        "draw(n / (ARRAY[1, 300, 1, 1])[k], side, (ARRAY[3, 2, 50, 5000])[k]) = 0"
--   huge  1 ":users * 20" "draw(n, side, 10) = 0"
-- define @shape@_pairs@64@
CREATE VIEW @shape@_pairs@64@ AS
WITH tiles AS MATERIALIZED (
  SELECT side, @rb@_build_agg(n) AS tile
  FROM generate_series(1, 2) side, generate_series(0, 262143) n,
       LATERAL (SELECT 1 + (n / 65536 + side) % 4 AS k) kind
  WHERE @condition@ GROUP BY side)
SELECT id, side, @rb@_range(@rb@_or_agg(tile >> (start + id * 7)), 0, @span@) AS bm
FROM tiles, generate_series(1, @rows@) id, generate_series(0, @span@, 262144) start
GROUP BY id, side;

-- for shape in tiny in_row sparse dense runs mixed huge sharded timed hashed
-- define @shape@@64@
CREATE TABLE @shape@@64@ AS
WITH pairs AS MATERIALIZED (SELECT id, side, @rb@_runoptimize(bm) AS bm FROM @shape@_pairs@64@)
SELECT id, a.bm AS a, b.bm AS b,
       @rb@_max(@rb@_range(a.bm, 0, @rb@_min(a.bm) / 2 + @rb@_max(a.bm) / 2 + 2)) AS pivot,
       @rb@_cardinality(a.bm) AS size
FROM pairs a JOIN pairs b USING (id) WHERE a.side = 1 AND b.side = 2 ORDER BY id;

-- The members of `a` and of `b` as rows, for plain SQL.
-- for column in a b
-- define @shape@@64@_@column@
CREATE TABLE @shape@@64@_@column@ AS
SELECT id, pivot, @rb@_iterate(@column@) AS member FROM @shape@@64@;

-- For work that goes member by member: the first rows, each cut to a quarter as many members as
-- there are users, up to about that many in all.
-- define @shape@@64@_sample
CREATE TABLE @shape@@64@_sample AS
SELECT id, @rb@_runoptimize(@rb@_select(a, :users / 4)) AS a
FROM @shape@@64@ WHERE (id - 1) * size < :users / 4;

-- define @shape@@64@_sample_a
CREATE TABLE @shape@@64@_sample_a AS SELECT id, @rb@_iterate(a) AS member FROM @shape@@64@_sample;

-- for order key in
--   sorted member
--   random "draw(member, 1, 1000000007)"
-- define @shape@@64@_@order@_arrays
CREATE TABLE @shape@@64@_@order@_arrays (members @member@[]);
ALTER TABLE @shape@@64@_@order@_arrays ALTER members SET STORAGE external;
INSERT INTO @shape@@64@_@order@_arrays
SELECT ARRAY(SELECT member FROM @rb@_iterate(a) member ORDER BY @key@) FROM @shape@@64@_sample;
