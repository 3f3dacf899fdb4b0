-- The ways in and out: COPY, INSERT, UPDATE, PL/pgSQL, and prepared statements under pgbench.
-- The rival in plain SQL is a row for each member.

-- for format in text binary
-- query copy_out_@format@_@shape@@64@
COPY @shape@@64@ (id, a) TO STDOUT (FORMAT @format@);
-- answer
SELECT sum(size) FROM @shape@@64@;
-- plain
COPY @shape@@64@_a (id, member) TO STDOUT (FORMAT @format@);
-- answer
SELECT count(*) FROM @shape@@64@_a;

-- query copy_in_@format@_@shape@@64@
COPY target FROM STDIN (FORMAT @format@);
-- setup
CREATE TABLE target (id int, a @bitmap@);
COPY @shape@@64@ (id, a) TO STDOUT (FORMAT @format@);
-- answer
SELECT sum(@rb@_cardinality(a)) FROM target;
-- plain
COPY target FROM STDIN (FORMAT @format@);
-- setup
CREATE TABLE target (id int, member @member@);
COPY @shape@@64@_a (id, member) TO STDOUT (FORMAT @format@);
-- answer
SELECT count(*) FROM target;

-- query insert_@shape@@64@
INSERT INTO target SELECT id, a | b FROM @shape@@64@;
-- setup
CREATE TABLE target (id int, a @bitmap@);
-- answer
SELECT sum(@rb@_cardinality(a)) FROM target;
-- plain
INSERT INTO target SELECT id, member FROM @shape@@64@_a UNION SELECT id, member FROM @shape@@64@_b;
-- setup
CREATE TABLE target (id int, member @member@);
-- answer
SELECT count(*) FROM target;

-- query update_@shape@@64@
UPDATE target SET a = a - pivot;
-- setup
CREATE TABLE target AS SELECT id, a, pivot FROM @shape@@64@;
-- answer
SELECT sum(@rb@_cardinality(a)) FROM target;
-- plain
DELETE FROM target WHERE member = pivot;
-- setup
CREATE TABLE target AS TABLE @shape@@64@_a;
-- answer
SELECT count(*) FROM target;

-- query upsert_@shape@@64@
INSERT INTO target SELECT id, b FROM @shape@@64@ ON CONFLICT (id) DO UPDATE SET a = target.a | excluded.a;
-- setup
CREATE TABLE target AS SELECT id, a FROM @shape@@64@;
ALTER TABLE target ADD PRIMARY KEY (id);
-- answer
SELECT sum(@rb@_cardinality(a)) FROM target;
-- plain
INSERT INTO target SELECT id, member FROM @shape@@64@_b ON CONFLICT DO NOTHING;
-- setup
CREATE TABLE target AS SELECT id, member FROM @shape@@64@_a;
ALTER TABLE target ADD PRIMARY KEY (id, member);
-- answer
SELECT count(*) FROM target;

-- for loop statement result plain in
--   add    "bm := bm | (pivot + n)" "@rb@_cardinality(bm)"
--          "count(*) FILTER (WHERE member - pivot NOT BETWEEN 1 AND 100) + 100"
--   remove "bm := bm - (pivot + n)" "@rb@_cardinality(bm)"
--          "count(*) FILTER (WHERE member - pivot NOT BETWEEN 1 AND 100)"
--   probe  "IF bm @> (pivot + n) THEN hits := hits + 1; END IF" hits
--          "count(*) FILTER (WHERE member - pivot BETWEEN 1 AND 100)"
-- define @loop@_loop@64@
CREATE FUNCTION @loop@_loop@64@(bm @bitmap@, pivot @member@) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  hits int := 0;
BEGIN
  FOR n IN 1..100 LOOP @statement@; END LOOP;
  RETURN @result@;
END $$;

-- query plpgsql_@loop@_@shape@@64@
SELECT sum(@loop@_loop@64@(a, pivot)) FROM @shape@@64@ WHERE id % 100 = 1;
-- plain
SELECT sum(n) FROM (SELECT @plain@ AS n FROM @shape@@64@_a WHERE id % 100 = 1 GROUP BY id) r;

-- define union_loop@64@
CREATE FUNCTION union_loop@64@(sets @bitmap@[]) RETURNS @bitmap@ LANGUAGE plpgsql AS $$
DECLARE
  total @bitmap@ := '{}';
  bm @bitmap@;
BEGIN
  FOREACH bm IN ARRAY sets LOOP total := total | bm; END LOOP;
  RETURN total;
END $$;

-- query plpgsql_union_@shape@@64@
SELECT sum(@rb@_cardinality(union_loop@64@(sets)))
FROM (SELECT array_agg(a) AS sets FROM @shape@@64@ GROUP BY id / 10) g;
-- plain
SELECT count(*) FROM (SELECT DISTINCT id / 10, member FROM @shape@@64@_a) r;

-- Short transactions on eight rows found by key.
-- for served in tiny in_row sparse
-- define @served@@64@_keyed
CREATE TABLE @served@@64@_keyed AS SELECT * FROM @served@@64@ WHERE id <= 8;
ALTER TABLE @served@@64@_keyed ADD PRIMARY KEY (id);

-- for request output in
--   contains "(a @> pivot)::int"
--   size     "@rb@_cardinality(a)"
--   overlap  "@rb@_and_cardinality(a, b)"
--   page     "@rb@_max(@rb@_select(a, 3, size / 2))"
-- query prepared_@request@_@served@@64@
\set id random(1, 8)
SELECT @output@ FROM @served@@64@_keyed WHERE id = :id;
-- answer
SELECT sum(@output@) FROM @served@@64@_keyed;
-- floor
\set id random(1, 8)
SELECT pivot FROM @served@@64@_keyed WHERE id = :id;
-- answer
SELECT sum(pivot) FROM @served@@64@_keyed;

-- query prepared_update_@served@@64@
\set id random(1, 8)
\set member random(1, 100)
UPDATE served SET a = a | :member::@member@ WHERE id = :id;
-- setup
DROP TABLE IF EXISTS served;
CREATE UNLOGGED TABLE served AS SELECT id, a FROM @served@@64@_keyed;
ALTER TABLE served ADD PRIMARY KEY (id);
-- answer
SELECT sum(@rb@_cardinality(a)) FROM served;
