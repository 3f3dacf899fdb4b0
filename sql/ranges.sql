-- Ranges, pages and shifts
\i sql/include/widths.psql

-- The end is excluded
SELECT try($$ rb_fill('{9}', 1, 4), rb_clear('{1,2,3,4}', 2, 4), rb_flip('{1,3,9}', 1, 5) $$);
SELECT try($$ rb_range('{1,2,3,4}', 2, 4), rb_range_cardinality('{1,2,3,4}', 2, 4) $$);
SELECT try($$ rb_fill('{}', 65534, 65538), rb_range('{65535,65536}', 65536, 65537) $$);
SELECT try($$ rb_range('{1,2,3}', range_end => 3, range_start => 2) $$);

-- A start at or past the end is an empty range
SELECT try($$ rb_fill('{1}', 5, 5), rb_clear('{1,4}', 5, 2), rb_flip('{1}', 5, 2) $$);
SELECT try($$ rb_range('{1,4}', 5, 2), rb_range_cardinality('{1,4}', 4, 4) $$);

-- An end of 0 is empty at 32 bits, and no bound at 64
SELECT try($$ rb_range('{1,5,-1}', 2, 0), rb_range_cardinality('{1,5,-1}', 0, 0), rb_clear('{1,5,-1}', 2, 0) $$);

-- A negative bound is 0 at 32 bits, and a high position at 64
SELECT try($$ rb_range('{0,1,-2,-1}', -2, 2) $$);
SELECT try($$ rb_range('{0,1,-2,-1}', 1, -1) $$);
SELECT try($$ rb_fill('{}', -3, -1), rb_flip('{-1}', -2, 0) $$);

-- At 32 bits member -1 sits at 4294967295, and no bound wraps
SELECT try($$ rb_fill('{}', 4294967294, 4294967298) $$);
SELECT try($$ rb_range('{1,-1}', 4294967295, 9223372036854775807) $$);
SELECT try($$ rb_range('{1,2,3}', 4294967296, 4294967297) $$);
SELECT try($$ rb_range_cardinality('{1,2,3}', 4294967298, 5000000000) $$);
SELECT try($$ rb_select('{1,2,3}', 10, 0, false, 4294967296) $$);
SELECT try($$ rb_fill('{}', 2147483647, 2147483649) $$);
SELECT rb64_fill('{}', 9223372036854775807, -9223372036854775807);

-- Long ranges cost containers and not members; vast ones are refused
SELECT try($$ rb_range_cardinality(rb_fill('{}', 0, 4294967296), 0, 1000000000) $$);
SELECT try($$ rb_select(rb_fill('{}', 0, 1000000000), 1, 0, true) $$);
SELECT try($$ rb_cardinality(rb_fill('{}', 0, 5000000000)) $$);
SELECT outcome($$ rb64_fill('{}', 0, 9223372036854775807) $$);
SELECT outcome($$ rb64_flip('{}', 0, 0) $$);

-- Pages
SELECT try($$ rb_select('{1,2,3,4,5}', 2), rb_select('{1,2,3,4,5}', 2, 2), rb_select('{1,2,3,4,5}', 2, 4) $$);
SELECT try($$ rb_select('{1,2,-1}', 9), rb_select('{1,2,-1}', 1, reverse => true) $$);
SELECT try($$ rb_select('{1,2,3,4,5}', 2, 1, false, 2, 5), rb_select('{1,2,3,4,5}', 2, 1, true, 2, 5) $$);
SELECT try($$ rb_select('{1,2}', 0), rb_select('{1,2}', -1), rb_select('{1,2}', 1, 2), rb_select('{}', 1) $$);
SELECT try($$ rb_select('{1,2}', bitset_offset => 1, bitset_limit => 9223372036854775807) $$);
SELECT try($$ rb_select('{1,2}', 9223372036854775807, 9223372036854775807, true) $$);

-- The last page from the top repeats nothing, and a negative offset is 0
SELECT try($$ rb_select('{1,2,3,4,5}', 3, 3, true), rb_select('{1,2,3,4,5}', 10, 1, true) $$);
SELECT try($$ rb_select('{1,2,3,4,5}', 3, -1), rb_select('{1,2,3,4,5}', 3, -1, true) $$);

-- Shifts add and subtract, and what passes either end vanishes
SELECT try($$ '{0,1,-1}'::roaringbitmap >> 1, '{0,1,-1}'::roaringbitmap << 1 $$);
SELECT try($$ rb_shiftright('{0,1,-1}', -1), rb_shiftleft('{0,1,-1}', -1), rb_shiftright('{0,-1}', 0) $$);
SELECT try($$ '{2147483647}'::roaringbitmap >> 1 $$);
SELECT try($$ '{0,1,-1}'::roaringbitmap << 4294967296 $$);
SELECT try($$ '{0,1,-1}'::roaringbitmap >> 4294967295 $$);
SELECT try($$ '{0,1,-1}'::roaringbitmap << '-9223372036854775808'::bigint $$);
SELECT try($$ '{0,1,-1}'::roaringbitmap >> '-9223372036854775808'::bigint $$);
