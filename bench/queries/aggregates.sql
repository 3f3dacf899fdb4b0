-- Every aggregate in every shape: over all rows, in groups, and in growing and sliding windows.

-- for order in sorted random
-- define @shape@@64@_@order@_rows
CREATE TABLE @shape@@64@_@order@_rows AS SELECT unnest(members) AS member FROM @shape@@64@_@order@_arrays;

-- query build_agg_@order@_@shape@@64@
SELECT @rb@_cardinality(@rb@_build_agg(member)) FROM @shape@@64@_@order@_rows;
-- floor
SELECT count(member) FROM @shape@@64@_@order@_rows;
-- plain
SELECT count(DISTINCT member) FROM @shape@@64@_@order@_rows;

-- Both columns in one, so that a group of one id has two sets that overlap.
-- define @shape@@64@_stacked
CREATE TABLE @shape@@64@_stacked AS
SELECT id, a AS bm FROM @shape@@64@ UNION ALL SELECT id, b FROM @shape@@64@;

-- define @shape@@64@_stacked_rows
CREATE VIEW @shape@@64@_stacked_rows AS TABLE @shape@@64@_a UNION ALL TABLE @shape@@64@_b;

-- for op keep in
--   or  true
--   and "count(*) = inputs"
--   xor "count(*) % 2 = 1"
-- query @op@_agg_@shape@@64@
SELECT @rb@_cardinality(@rb@_@op@_agg(bm)) FROM @shape@@64@_stacked;
-- floor
SELECT count(bm) FROM @shape@@64@_stacked;
-- plain
SELECT count(*) FROM (SELECT FROM @shape@@64@_stacked_rows, (SELECT 2 * count(*) AS inputs FROM @shape@@64@) n
                      GROUP BY member, inputs HAVING @keep@) r;

-- query @op@_cardinality_agg_@shape@@64@
SELECT sum(n) FROM (SELECT @rb@_@op@_cardinality_agg(bm) AS n FROM @shape@@64@_stacked GROUP BY id) g;
-- floor
SELECT sum(n) FROM (SELECT count(bm) AS n FROM @shape@@64@_stacked GROUP BY id) g;
-- plain
SELECT count(*) FROM (SELECT FROM @shape@@64@_stacked_rows, (SELECT 2 AS inputs) n
                      GROUP BY id, member, inputs HAVING @keep@) r;

-- Partitions of eight rows. A member counts in the frames that start within `span` of its row.
-- for frame start span in  growing "UNBOUNDED PRECEDING" 7  sliding "3 PRECEDING" 3
-- query or_agg_@frame@_@shape@@64@
SELECT sum(@rb@_cardinality(bm))
FROM (SELECT @rb@_or_agg(a) OVER (PARTITION BY (id - 1) / 8 ORDER BY id ROWS @start@) AS bm
      FROM @shape@@64@) w;
-- plain
SELECT count(*)
FROM (SELECT DISTINCT id + k, member FROM @shape@@64@_a, generate_series(0, @span@) k
      WHERE (id - 1) % 8 + k < 8 AND id + k <= (SELECT max(id) FROM @shape@@64@)) w;
