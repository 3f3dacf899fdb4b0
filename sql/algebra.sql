-- Operations and predicates on two bitmaps
\i sql/include/widths.psql
CREATE TEMPORARY TABLE pairs (n serial, x text, y text);
INSERT INTO pairs (x, y) VALUES
  ('{1,2,3,-1}', '{3,4,70000,-1}'), ('{1,2}', '{1,2}'), ('{1}', '{1,2}'), ('{1,2}', '{2}'),
  ('{1}', '{-1}'), ('{1}', '{}'), ('{}', '{1}'), ('{}', '{}'), ('{1}', NULL), (NULL, '{1}');
CREATE FUNCTION pg_temp.on_pairs(expressions text) RETURNS TABLE (a text, b text, answers text)
BEGIN ATOMIC
  SELECT x, y, try(format(
    'SELECT ROW(%s) FROM (SELECT %L::roaringbitmap, %L::roaringbitmap) pair (a, b)',
    expressions, x, y))
  FROM pairs ORDER BY n;
END;
\pset format aligned
\pset tuples_only off

SELECT * FROM pg_temp.on_pairs('a & b, a | b, a # b, a - b');
SELECT * FROM pg_temp.on_pairs('rb_and(a, b), rb_or(a, b), rb_xor(a, b), rb_andnot(a, b)');
SELECT * FROM pg_temp.on_pairs('rb_and_cardinality(a, b), rb_or_cardinality(a, b),
                                rb_xor_cardinality(a, b), rb_andnot_cardinality(a, b)');
SELECT * FROM pg_temp.on_pairs('a @> b, a <@ b, a && b, a = b, a <> b');
SELECT * FROM pg_temp.on_pairs('rb_contains(a, b), rb_containedby(a, b), rb_intersect(a, b),
                                rb_equals(a, b), rb_not_equals(a, b)');

-- A similarity, despite its name
SELECT * FROM pg_temp.on_pairs('rb_jaccard_dist(a, b)');

-- Equality looks at members: one side is a run here, and the other an array
SELECT '\x3b300000 01 0000 0100 0100 0100 0100'::roaringbitmap = '{1,2}' AS equal;
