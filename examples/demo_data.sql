-- Two weeks of generated purchases, and a bitmap of each day's buyers.

CREATE EXTENSION roaringbitmap;

\echo Generating 4,000,000 purchases...
SET seed = 0;
CREATE TABLE purchases AS
SELECT date '2025-03-01' + n * 14 / 4000000 AS day,
       (random() ^ 2 * 2000000)::integer AS buyer  -- buyers with low numbers come more often
FROM generate_series(0, 4000000 - 1) AS n;
VACUUM ANALYZE purchases;

SELECT clock_timestamp() AS started \gset
CREATE TABLE daily_buyers AS
SELECT day, rb_build_agg(buyer) AS buyers FROM purchases GROUP BY day;
SELECT clock_timestamp() - :'started' AS time_to_build \gset
