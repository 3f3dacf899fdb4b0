-- Operations on two bitmaps, in every shape. OFFSET 0 makes the result be built, not just counted.

-- for op sign keep in
--   and    & "a.id = b.id"
--   or     | true
--   xor    # "a.id IS NULL OR b.id IS NULL"
--   andnot - "b.id IS NULL"
-- query @op@_@shape@@64@
SELECT sum(@rb@_cardinality(bm)) FROM (SELECT a @sign@ b AS bm FROM @shape@@64@ OFFSET 0) r;
-- plain
SELECT count(*) FROM @shape@@64@_a a FULL JOIN @shape@@64@_b b USING (id, member) WHERE @keep@;

-- query @op@_cardinality_@shape@@64@
SELECT sum(@rb@_@op@_cardinality(a, b)) FROM @shape@@64@;
-- plain
SELECT count(*) FROM @shape@@64@_a a FULL JOIN @shape@@64@_b b USING (id, member) WHERE @keep@;

-- Comparing a set with itself reads it to the end; the other comparison may stop at once.
-- for test sign holds in
--   contains    @> "bool_and(a.id IS NOT NULL)"
--   containedby <@ "bool_and(b.id IS NOT NULL)"
--   equals      =  "bool_and(a.id IS NOT NULL AND b.id IS NOT NULL)"
--   not_equals  <> "bool_or(a.id IS NULL OR b.id IS NULL)"
--   intersect   && "bool_or(a.id = b.id)"
-- query @test@_@shape@@64@
SELECT count(*) FILTER (WHERE x.a @sign@ x.b) + count(*) FILTER (WHERE x.a @sign@ y.a)
FROM @shape@@64@ x JOIN @shape@@64@_copy y USING (id);
-- plain
SELECT (SELECT count(*) FROM (SELECT FROM @shape@@64@_a a FULL JOIN @shape@@64@_b b USING (id, member)
                              GROUP BY id HAVING @holds@) r)
     + (SELECT count(*) FROM (SELECT FROM @shape@@64@_a a FULL JOIN @shape@@64@_a b USING (id, member)
                              GROUP BY id HAVING @holds@) r);

-- define @shape@@64@_copy
CREATE TABLE @shape@@64@_copy AS SELECT id, a FROM @shape@@64@;

-- query jaccard_@shape@@64@
SELECT sum(floor(1e6 * @rb@_jaccard_dist(a, b))) FROM @shape@@64@;
-- plain
SELECT sum(floor(1e6 * share))
FROM (SELECT count(a.id + b.id)::float8 / count(*) AS share
      FROM @shape@@64@_a a FULL JOIN @shape@@64@_b b USING (id, member) GROUP BY id) r;
