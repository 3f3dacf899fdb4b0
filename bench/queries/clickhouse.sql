-- The same data and questions in ClickHouse, on one thread.

-- define events_in_clickhouse
CREATE TABLE events_in_clickhouse ENGINE = MergeTree ORDER BY tuple() AS
SELECT * FROM file('events.csv', CSV, 'day UInt32, channel UInt32, category UInt32, product UInt32, user_id UInt32');

-- define events64_in_clickhouse
CREATE TABLE events64_in_clickhouse ENGINE = MergeTree ORDER BY tuple() AS
SELECT * FROM file('events64.csv', CSV, 'day UInt32, category UInt32, user_id UInt64, order_id UInt64');

-- define cube_in_clickhouse
CREATE TABLE cube_in_clickhouse ENGINE = MergeTree ORDER BY day AS
SELECT day, channel, category, groupBitmapState(user_id) AS bm FROM events_in_clickhouse GROUP BY 1, 2, 3;

-- define daily_in_clickhouse
CREATE TABLE daily_in_clickhouse ENGINE = MergeTree ORDER BY day AS
SELECT day, groupBitmapState(user_id) AS bm FROM events_in_clickhouse GROUP BY day;

-- query engine_build@64@
SELECT @rb@_cardinality(@rb@_build_agg(user_id)) FROM events@64@;
-- floor
SELECT count(user_id) FROM events@64@;
-- clickhouse
SELECT groupBitmap(user_id) FROM events@64@_in_clickhouse;

-- query engine_build_many_groups
SELECT sum(rb_cardinality(bm)) FROM (SELECT rb_build_agg(user_id) AS bm FROM events GROUP BY product) g;
-- floor
SELECT sum(n) FROM (SELECT count(user_id) AS n FROM events GROUP BY product) g;
-- clickhouse
SELECT sum(n) FROM (SELECT groupBitmap(user_id) AS n FROM events_in_clickhouse GROUP BY product);

-- query engine_or_agg_cube
SELECT rb_or_cardinality_agg(bm) FROM cube;
-- clickhouse
SELECT groupBitmapOr(bm) FROM cube_in_clickhouse;

-- query engine_retention
SELECT sum(rb_and_cardinality(a.bm, b.bm)) FROM daily a JOIN daily b ON b.day BETWEEN a.day + 1 AND a.day + 7;
-- clickhouse
SELECT sum(bitmapAndCardinality(a.bm, b.bm)) FROM daily_in_clickhouse a, daily_in_clickhouse b
WHERE b.day BETWEEN a.day + 1 AND a.day + 7;
