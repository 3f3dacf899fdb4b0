-- Aggregates over distributed tables. Both databases are coordinators of Citus clusters.

-- for shards in 8 32
-- for table key in  events user_id  events64 user_id  cube day
-- define @table@_in_@shards@
CREATE TABLE @table@_in_@shards@ (LIKE @table@);
SELECT create_distributed_table('@table@_in_@shards@', '@key@', shard_count => @shards@);
INSERT INTO @table@_in_@shards@ TABLE @table@;

-- query build_agg_@shards@_shards
SELECT rb_cardinality(rb_build_agg(user_id)) FROM events_in_@shards@;
-- floor
SELECT count(user_id) FROM events_in_@shards@;
-- plain
SELECT count(DISTINCT user_id) FROM events_in_@shards@;

-- query build_agg64_@shards@_shards
SELECT rb64_cardinality(rb64_build_agg(user_id)) FROM events64_in_@shards@;
-- floor
SELECT count(user_id) FROM events64_in_@shards@;
-- plain
SELECT count(DISTINCT user_id) FROM events64_in_@shards@;

-- query singletons_by_day_@shards@_shards
SELECT day, rb_cardinality(rb_or_agg(rb_build(ARRAY[user_id]))) FROM events_in_@shards@ GROUP BY 1 ORDER BY 1;
-- plain
SELECT day, count(DISTINCT user_id) FROM events_in_@shards@ GROUP BY 1 ORDER BY 1;

-- A group has about one row in each shard, so splitting saves nothing.
-- query small_groups_@shards@_shards
SELECT rb_cardinality(rb_build_agg(user_id)) FROM events_in_@shards@ WHERE day < 10
GROUP BY product ORDER BY 1 DESC LIMIT 3;
-- plain
SELECT count(DISTINCT user_id) FROM events_in_@shards@ WHERE day < 10
GROUP BY product ORDER BY 1 DESC LIMIT 3;

-- query or_agg_cube_@shards@_shards
SELECT rb_cardinality(rb_or_agg(bm)) FROM cube_in_@shards@;
-- plain
SELECT count(DISTINCT user_id) FROM events_in_@shards@;

-- query or_agg_grouped_@shards@_shards
SELECT category, rb_or_cardinality_agg(bm) FROM cube_in_@shards@ GROUP BY 1 ORDER BY 1;
-- plain
SELECT category, count(DISTINCT user_id) FROM events_in_@shards@ GROUP BY 1 ORDER BY 1;
