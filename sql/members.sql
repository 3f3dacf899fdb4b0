-- One bitmap and its members
\i sql/include/widths.psql

-- Adding and removing
SELECT try($$ rb_add('{1,3}', 2), rb_add(2, '{1,3}'), rb_add('{1}', 1), rb_add('{}', -1) $$);
SELECT try($$ '{1}'::roaringbitmap | 2, 2 | '{1}'::roaringbitmap, '{1,2}'::roaringbitmap - 2 $$);
SELECT try($$ rb_remove('{1,-1}', -1), rb_remove('{1}', 2), rb_remove('{1}', 1), rb_remove('{}', 1) $$);

-- Membership
SELECT try($$ rb_contains('{5,-1}', 5), rb_contains('{5,-1}', -1), rb_contains('{5,-1}', 65541) $$);
SELECT try($$ rb_containedby(5, '{5}'), rb_containedby(5, '{}') $$);
SELECT try($$ '{5}'::roaringbitmap @> 5, 5 <@ '{5}'::roaringbitmap, 6 <@ '{5}'::roaringbitmap $$);

-- Counts and ends, in unsigned order
SELECT try($$ rb_cardinality('{}'), rb_cardinality('{5,70000,-1}'), rb_is_empty('{}'), rb_is_empty('{0}') $$);
SELECT try($$ rb_cardinality(rb_fill('{}', 0, 4294967296)) $$);
SELECT try($$ rb_min('{5,-1}'), rb_max('{5,-1}'), rb_min('{-2,-1}') $$);
SELECT try($$ rb_min('{}') IS NULL, rb_max('{}') IS NULL $$);

-- Rank counts the members at or below a value; index places a member from 0
SELECT try($$ rb_rank('{5,-1}', 4), rb_rank('{5,-1}', 5), rb_rank('{5,-1}', -2), rb_rank('{5,-1}', -1) $$);
SELECT try($$ rb_index('{5,-1}', 5), rb_index('{5,-1}', -1), rb_index('{5,-1}', 6), rb_index('{}', 0) $$);

-- From arrays of any shape
SELECT try($$ rb_build('{3,-1,1,3}'), rb_build('{}'), rb_build('{{1,2},{3,1}}'), rb_build('[-5:-4]={7,8}') $$);
SELECT try($$ rb_build('{1,NULL}') $$);
SELECT try($$ rb_build(('{1,NULL}'::int[])[1:1]) $$);

-- To an array
SELECT try($$ rb_to_array('{-1,70000,0}'), array_dims(rb_to_array('{7,8}')), rb_to_array('{}') = '{}' $$);
SELECT try($$ pg_typeof(rb_to_array('{}')) $$);
SELECT try($$ rb_to_array(rb_fill('{}', 0, 4294967296)) $$);
SELECT try($$ rb_to_array(rb_fill('{}', 0, 134217728)) $$);

-- To rows, lazily
SELECT try($$ ARRAY(SELECT rb_iterate('{-1,70000,0}')), ARRAY(SELECT * FROM rb_iterate('{-1,70000,0}')) $$);
SELECT try($$ ARRAY(SELECT rb_iterate('{}')), ARRAY(SELECT rb_iterate(NULL)) $$);
SELECT try($$ ARRAY(SELECT rb_iterate(rb_fill('{}', 0, 4294967296)) LIMIT 2) $$);
SELECT try($$ ARRAY(SELECT (SELECT rb_iterate(rb_fill('{}', i, 9)) LIMIT 1) FROM generate_series(1, 3) i) $$);
SELECT try($$ ARRAY(SELECT m FROM generate_series(1, 3) i, rb_iterate(rb_fill('{}', i, 4)) m) $$);
BEGIN;
DECLARE both_widths SCROLL CURSOR FOR SELECT rb_iterate('{1,2,-1}'), rb64_iterate('{4,5,-1}');
FETCH 2 FROM both_widths;
FETCH PRIOR FROM both_widths;
FETCH LAST FROM both_widths;
FETCH FIRST FROM both_widths;
COMMIT;

-- Literals that new overloads must not make ambiguous
SELECT try($$ roaringbitmap('{1}'), rb_cardinality('{1}'), rb_add(2, '{1}'), rb_contains('{1}', 1) $$);
SELECT try($$ SELECT (b @> '{1}', b | '{3}', b - '{1}') FROM (SELECT '{1,2}'::roaringbitmap) t (b) $$);

-- Nothing depends on the search path
CREATE TEMPORARY TABLE stored (narrow roaringbitmap, wide roaringbitmap64);
INSERT INTO stored VALUES ('{1}', '{1}');
SET search_path = '';
SELECT public.rb_shiftleft(narrow, 1), public.rb_add(2, narrow), public.rb_containedby(1, narrow),
       public.rb64_shiftleft(wide, 1), public.rb64_add(2, wide), public.rb64_containedby(1, wide)
FROM stored;
