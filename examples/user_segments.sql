-- Segments of users in a table partitioned by day, with a bitmap for every 2^20 ids.

CREATE EXTENSION IF NOT EXISTS roaringbitmap;

-- A user's id is group_index * 2^20 plus a member of bit_index.
CREATE TABLE user_group_bitmap (
  id int, group_index int, shard_index int, bit_index roaringbitmap, ymd text
) PARTITION BY RANGE (ymd);
CREATE TABLE user_group_bitmap_202503 PARTITION OF user_group_bitmap
  FOR VALUES FROM ('20250301') TO ('20250401');
CREATE INDEX ON user_group_bitmap (id, ymd, group_index);

INSERT INTO user_group_bitmap VALUES (1, 3, 0, RB_BUILD(ARRAY[1000,2000,3000,4000]), '20250301');

UPDATE user_group_bitmap SET bit_index = RB_OR(bit_index, RB_BUILD(ARRAY[40,5466,4545]))
WHERE id = 1 AND ymd = '20250301' AND group_index = 3;

SELECT RB_ITERATE(RB_AND(bit_index, RB_BUILD(ARRAY[2000]))) + group_index * 1024 * 1024 AS user_id
FROM user_group_bitmap WHERE id = 1 AND ymd = '20250301';
--  user_id
-- ---------
--  3147728

SELECT sum(RB_CARDINALITY(bit_index)) FROM user_group_bitmap WHERE id = 1 AND ymd = '20250301';
--  sum
-- -----
--    7

-- The same segment of 200,000 users, as a row for each and as bitmaps.
CREATE TABLE user_group_rows AS
SELECT 2 AS id, 10 * n::bigint AS user_id, '20250301' AS ymd FROM generate_series(1, 200000) AS n;

INSERT INTO user_group_bitmap
SELECT id, user_id / 1048576, 0, rb_build_agg((user_id % 1048576)::int), ymd
FROM user_group_rows GROUP BY id, user_id / 1048576, ymd;

SELECT round(pg_relation_size('user_group_rows') / 1e6) AS megabytes_as_rows,
       round(sum(pg_column_size(bit_index)) / 1e6, 2) AS megabytes_as_bitmaps
FROM user_group_bitmap WHERE id = 2;
--  megabytes_as_rows | megabytes_as_bitmaps
-- -------------------+----------------------
--                 12 |                 0.25

-- From id 2^31 on, the arithmetic above overflows. Do it in bigint.
INSERT INTO user_group_bitmap VALUES (3, 2048, 0, RB_BUILD(ARRAY[2000]), '20250301');

SELECT RB_ITERATE(RB_AND(bit_index, RB_BUILD(ARRAY[2000]))) + group_index * 1024 * 1024 AS user_id
FROM user_group_bitmap WHERE id = 3;
-- ERROR:  integer out of range

SELECT rb_iterate(bit_index) + group_index::bigint * 1024 * 1024 AS user_id
FROM user_group_bitmap WHERE id = 3;
--   user_id
-- ------------
--  2147485648

-- Or keep whole ids in 64-bit bitmaps, and let rb64_shards cut them into the same small rows.
SELECT shard, members::bigint[]
FROM rb64_shards(rb64_build(ARRAY[3147728, 2147485648, 2147485649]), 1048576);
--  shard |         members
-- -------+-------------------------
--      3 | {3147728}
--   2048 | {2147485648,2147485649}
