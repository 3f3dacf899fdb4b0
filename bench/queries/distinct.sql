-- Distinct buyers from daily bitmaps. Run it without --peer, to compare with count(DISTINCT).

-- for period days in  day 1  week 7  month 30
-- query buyers_of_@period@
SELECT rb_or_cardinality_agg(bm) FROM daily WHERE day >= 30 - @days@;
-- plain
SELECT count(DISTINCT user_id) FROM events WHERE day >= 30 - @days@;

-- query buyers_by_day
SELECT day, rb_cardinality(bm) FROM daily ORDER BY day;
-- plain
SELECT day, count(DISTINCT user_id) FROM events GROUP BY day ORDER BY day;

-- query buyers_of_month64
SELECT rb64_or_cardinality_agg(bm) FROM daily64;
-- plain
SELECT count(DISTINCT user_id) FROM events64;
