-- Ranges, pages and shifts, in every shape. OFFSET 0 makes the result be built, not just counted.

-- define reach
CREATE FUNCTION reach(pivot bigint) RETURNS bigint LANGUAGE sql IMMUTABLE
  RETURN least(pivot / 4 + 1, :users / 10);

-- query range_@shape@@64@
SELECT sum(@rb@_cardinality(bm))
FROM (SELECT @rb@_range(a, pivot / 2, pivot + 1) AS bm FROM @shape@@64@ OFFSET 0) r;
-- plain
SELECT count(*) FROM @shape@@64@_a WHERE member BETWEEN pivot / 2 AND pivot;

-- query range_cardinality_@shape@@64@
SELECT sum(@rb@_range_cardinality(a, pivot / 2, pivot + 1)) FROM @shape@@64@;
-- plain
SELECT count(*) FROM @shape@@64@_a WHERE member BETWEEN pivot / 2 AND pivot;

-- for change size in
--   fill  "outside + reach(pivot)"
--   clear outside
--   flip  "outside + reach(pivot) - (total - outside)"
-- query @change@_@shape@@64@
SELECT sum(@rb@_cardinality(bm))
FROM (SELECT @rb@_@change@(a, pivot, pivot + reach(pivot)) AS bm FROM @shape@@64@ OFFSET 0) r;
-- plain
SELECT sum(@size@)
FROM (SELECT pivot, count(*) AS total,
             count(*) FILTER (WHERE member < pivot OR member >= pivot + reach(pivot)) AS outside
      FROM @shape@@64@_a GROUP BY id, pivot) r;

-- A page of a tenth of the set, from its middle.
-- for page reverse direction in  select false ASC  select_reverse true DESC
-- query @page@_@shape@@64@
SELECT sum(@rb@_max(@rb@_select(a, size / 10 + 1, size / 2, @reverse@))) FROM @shape@@64@;
-- plain
SELECT sum(last)
FROM (SELECT max(member) AS last
      FROM (SELECT id, member, count(*) OVER (PARTITION BY id) AS size,
                   row_number() OVER (PARTITION BY id ORDER BY member @direction@) AS place
            FROM @shape@@64@_a) m
      WHERE place - size / 2 BETWEEN 1 AND size / 10 + 1 GROUP BY id) r;

-- A shift by a multiple of 65,536 leaves the containers as they are.
-- for shift call moved in
--   shiftright       "a >> 1001"  "member + 1001"
--   shiftleft        "a << 1001"  "member - 1001"
--   shift_containers "a >> 65536" "member + 65536"
-- query @shift@_@shape@@64@
SELECT sum(@rb@_cardinality(bm)), max(@rb@_max(bm))
FROM (SELECT @call@ AS bm FROM @shape@@64@ OFFSET 0) r;
-- plain
SELECT count(*), max(@moved@) FROM @shape@@64@_a WHERE @moved@ >= 0;
