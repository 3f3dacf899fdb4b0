-- The catalog entries that pg_roaringbitmap 1.2 has too
\i sql/include/widths.psql
CREATE TEMPORARY VIEW functions AS
SELECT p.* FROM pg_proc p, unnest(ARRAY['rb_', 'rb64_']) prefix, unnest(string_to_array(
  'add and and_agg and_cardinality and_cardinality_agg andnot andnot_cardinality build build_agg '
  'cardinality clear containedby contains equals fill flip index intersect is_empty iterate '
  'jaccard_dist max min not_equals or or_agg or_cardinality or_cardinality_agg range '
  'range_cardinality rank remove runoptimize select shiftleft shiftright to_array xor xor_agg '
  'xor_cardinality xor_cardinality_agg', ' ')) name
WHERE proname = prefix || name;

-- Arguments and results at 32 bits
CREATE TEMPORARY VIEW signatures AS
SELECT format('%s(%s) %s', proname, pg_get_function_arguments(oid), pg_get_function_result(oid))
FROM functions;
SELECT replace(format, 'roaringbitmap', 'B') FROM signatures WHERE format ^@ 'rb_' ORDER BY 1;

-- At 64 bits, only a default differs
SELECT format FROM signatures WHERE format ^@ 'rb64_'
EXCEPT SELECT replace(widen(format), 'integer', 'bigint') FROM signatures WHERE format ^@ 'rb_';

-- All are immutable and parallel safe, and all but the aggregates are strict
SELECT prokind, provolatile, proparallel, proisstrict, count(*) FROM functions
GROUP BY 1, 2, 3, 4 ORDER BY 1;

-- Operators, with their commutators and negators
SELECT o.oid::regoperator, proname, commutator.oprname, negator.oprname
FROM pg_operator o JOIN functions ON functions.oid = o.oprcode
LEFT JOIN pg_operator commutator ON commutator.oid = o.oprcom
LEFT JOIN pg_operator negator ON negator.oid = o.oprnegate
ORDER BY o.oid::regoperator::text;

-- Casts are explicit only
SELECT castsource::regtype::text, casttarget::regtype::text, castcontext, castmethod FROM pg_cast
WHERE ARRAY[castsource, casttarget]::regtype[] <@ '{bytea,roaringbitmap,roaringbitmap64}'
ORDER BY 1, 2;

SELECT typname, typlen, typalign, typstorage, typcategory, typarray::regtype FROM pg_type
WHERE typname IN ('roaringbitmap', 'roaringbitmap64') ORDER BY 1;
