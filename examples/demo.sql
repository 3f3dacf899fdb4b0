-- New and returning buyers by day, from bitmaps and from rows. `make demo` runs this.

\ir demo_data.sql

SET work_mem = '256MB';  -- so that count(DISTINCT) need not spill to disk

SELECT clock_timestamp() AS started \gset
CREATE TABLE from_bitmaps AS
SELECT day,
       rb_andnot_cardinality(buyers, earlier) AS new_buyers,
       rb_and_cardinality(buyers, earlier) AS returning_buyers
FROM (SELECT day, buyers, coalesce(rb_or_agg(buyers) OVER earlier_days, '{}') AS earlier
      FROM daily_buyers
      WINDOW earlier_days AS (ORDER BY day ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)) AS days;
SELECT clock_timestamp() - :'started' AS time_from_bitmaps \gset

\echo
\pset footer off
\pset title 'New and returning buyers'
TABLE from_bitmaps ORDER BY day;

SELECT clock_timestamp() AS started \gset
CREATE TABLE from_rows AS
SELECT day, new_buyers, all_buyers - new_buyers AS returning_buyers
FROM (SELECT day, count(DISTINCT buyer) AS all_buyers FROM purchases GROUP BY day) AS everyone
JOIN (SELECT day, count(*) AS new_buyers
      FROM (SELECT min(day) AS day FROM purchases GROUP BY buyer) AS first_days
      GROUP BY day) AS newcomers USING (day);
SELECT clock_timestamp() - :'started' AS time_from_rows \gset

DO $$ BEGIN
  ASSERT ARRAY(SELECT r FROM from_bitmaps r ORDER BY day)::text
       = ARRAY(SELECT r FROM from_rows r ORDER BY day)::text, 'the two answers differ';
END $$;

\pset title 'Both ways give that answer'
SELECT step, round(extract(epoch FROM took) * 1000, 1) AS milliseconds, pg_size_pretty(bytes) AS reads
FROM (VALUES ('count(DISTINCT) over the rows', :'time_from_rows'::interval, pg_table_size('purchases')),
             ('the same from daily bitmaps', :'time_from_bitmaps', pg_table_size('daily_buyers')),
             ('building those bitmaps, once', :'time_to_build', pg_table_size('purchases'))
     ) AS steps (step, took, bytes);

\pset title 'For a ClickHouse column of type AggregateFunction(groupBitmap, UInt32)'
SELECT rb_to_array(sample) AS "five of the first day's buyers",
       encode(to_clickhouse_groupbitmap(sample), 'base64') AS base64
FROM daily_buyers, rb_select(buyers, 5, 100000) AS sample
WHERE day = '2025-03-01';
