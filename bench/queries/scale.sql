-- A month of new and returning buyers at a large retailer. With --users 600000000, the history of
-- all buyers takes 75 MB a day, and there are a million purchases a day.

-- define purchases
CREATE TABLE purchases AS
SELECT ((n - 1) * 30 / (:users / 20))::int AS day, draw(n, 1, :users)::int AS user_id
FROM generate_series(1::bigint, :users / 20) n;

-- define buyers_of_day
CREATE TABLE buyers_of_day AS SELECT day, rb_build_agg(user_id) AS bm FROM purchases GROUP BY day;

-- Nine users in ten have bought before the month, in a pattern that repeats.
-- define earlier_buyers
CREATE TABLE earlier_buyers AS
WITH tile AS MATERIALIZED (
  SELECT rb_build_agg(n) AS bm FROM generate_series(0, 1048575) n WHERE draw(n, 2, 10) > 0)
SELECT rb_clear(rb_or_agg(bm >> start), :users, 4294967296) AS bm
FROM tile, generate_series(0, :users, 1048576) start;

-- define buyers_before_day
CREATE TABLE buyers_before_day AS
SELECT day + 1 AS day, rb_or_agg(bm) OVER (ORDER BY day) AS bm
FROM (SELECT -1 AS day, bm FROM earlier_buyers UNION ALL SELECT * FROM buyers_of_day WHERE day < 29) d;

-- define purchases_today
CREATE TABLE purchases_today AS SELECT user_id FROM purchases WHERE day = 29;

-- for how aggregate in  build_day rb_build_agg(user_id)  singletons_of_day rb_or_agg(rb_build(ARRAY[user_id]))
-- query scale_@how@
SELECT rb_cardinality(@aggregate@) FROM purchases_today;
-- floor
SELECT count(user_id) FROM purchases_today;
-- plain
SELECT count(DISTINCT user_id) FROM purchases_today;

-- query scale_store_history
INSERT INTO next_history SELECT h.bm | d.bm FROM buyers_before_day h JOIN buyers_of_day d USING (day) WHERE day = 29;
-- setup
CREATE TABLE next_history (bm roaringbitmap);
-- answer
SELECT rb_cardinality(bm) FROM next_history;
-- plain
SELECT (SELECT rb_cardinality(bm) FROM earlier_buyers) + count(DISTINCT user_id)
FROM purchases WHERE draw(user_id % 1048576, 2, 10) = 0;

-- query scale_new_and_returning
SELECT day, rb_andnot_cardinality(d.bm, h.bm), rb_and_cardinality(d.bm, h.bm)
FROM buyers_of_day d JOIN buyers_before_day h USING (day) ORDER BY day;
-- plain
SELECT day, count(*) FILTER (WHERE is_new), count(*) FILTER (WHERE NOT is_new)
FROM (SELECT day, draw(user_id % 1048576, 2, 10) = 0 AND day = min(day) OVER (PARTITION BY user_id) AS is_new
      FROM (SELECT DISTINCT day, user_id FROM purchases) p) b GROUP BY day ORDER BY day;

-- query scale_all_buyers_by_day
SELECT sum(n) FROM (SELECT rb_or_cardinality_agg(bm) OVER (ORDER BY day) AS n
                    FROM (SELECT -1 AS day, bm FROM earlier_buyers UNION ALL TABLE buyers_of_day) d) w;
-- plain
SELECT 31 * (SELECT rb_cardinality(bm) FROM earlier_buyers) + sum(30 - first)
FROM (SELECT min(day) AS first FROM purchases WHERE draw(user_id % 1048576, 2, 10) = 0 GROUP BY user_id) b;

-- query scale_buyers_of_month
SELECT rb_or_cardinality_agg(bm) FROM buyers_of_day;
-- plain
SELECT count(DISTINCT user_id) FROM purchases;

-- query scale_rolling_week
SELECT sum(n) FROM (SELECT rb_or_cardinality_agg(bm) OVER (ORDER BY day ROWS 6 PRECEDING) AS n FROM buyers_of_day) w;
-- plain
SELECT count(*) FROM (SELECT DISTINCT day + k, user_id FROM purchases, generate_series(0, 6) k WHERE day + k < 30) w;
