-- One bitmap and its members, in every shape.

-- for order in sorted random
-- query build_@order@_@shape@@64@
SELECT sum(@rb@_cardinality(@rb@_build(members))) FROM @shape@@64@_@order@_arrays;
-- plain
SELECT sum((SELECT count(DISTINCT m) FROM unnest(members) m)) FROM @shape@@64@_@order@_arrays;

-- query to_array_@shape@@64@
SELECT sum(cardinality(@rb@_to_array(a))) FROM @shape@@64@_sample;
-- plain
SELECT sum(cardinality(members))
FROM (SELECT array_agg(member) AS members FROM @shape@@64@_sample_a GROUP BY id) r;

-- query iterate_@shape@@64@
SELECT bit_xor(member) FROM (SELECT @rb@_iterate(a) AS member FROM @shape@@64@_sample) r;
-- floor
SELECT bit_xor(n) FROM (SELECT generate_series(1, @rb@_cardinality(a)) AS n FROM @shape@@64@_sample) r;
-- plain
SELECT bit_xor(member) FROM @shape@@64@_sample_a;

-- for change call size in
--   add          "a | (pivot + 1)" "count(*) FILTER (WHERE member <> pivot + 1) + count(DISTINCT id)"
--   add_reversed "(pivot + 1) | a" "count(*) FILTER (WHERE member <> pivot + 1) + count(DISTINCT id)"
--   remove       "a - pivot"       "count(*) FILTER (WHERE member <> pivot)"
-- query @change@_@shape@@64@
SELECT sum(@rb@_cardinality(bm)) FROM (SELECT @call@ AS bm FROM @shape@@64@ OFFSET 0) r;
-- plain
SELECT @size@ FROM @shape@@64@_a;

-- for question call aggregate in
--   has_member  "(a @> (pivot + 1))::int"  "bool_or(member = pivot + 1)::int"
--   is_member   "(pivot <@ a)::int"        "bool_or(member = pivot)::int"
--   cardinality "@rb@_cardinality(a)"      "count(*)"
--   is_empty    "@rb@_is_empty(a)::int"    "(count(*) = 0)::int"
--   min         "@rb@_min(a)"              "min(member)"
--   max         "@rb@_max(a)"              "max(member)"
--   rank        "@rb@_rank(a, pivot)"      "count(*) FILTER (WHERE member <= pivot)"
--   index       "@rb@_index(a, pivot)"     "count(*) FILTER (WHERE member < pivot)"
-- query @question@_@shape@@64@
SELECT sum(@call@) FROM @shape@@64@;
-- floor
SELECT sum(pivot) FROM @shape@@64@;
-- plain
SELECT sum(n) FROM (SELECT @aggregate@ AS n FROM @shape@@64@_a GROUP BY id) r;

-- One set is asked about many members.
-- query probe_@shape@@64@
SELECT count(*) FROM @shape@@64@, generate_series(1, 200) step WHERE id = 1 AND a @> (pivot + step);
-- plain
SELECT count(*) FROM @shape@@64@_a WHERE id = 1 AND member - pivot BETWEEN 1 AND 200;
