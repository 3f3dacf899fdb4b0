-- Order and hash: sorting, grouping, joins, constraints and partitions
\pset format unaligned
\pset tuples_only on
SET roaringbitmap.output_format = 'array';

-- Lists of unsigned members: a beginning comes before the whole, and -1 is the largest member.
CREATE TABLE sets AS
SELECT b, b::roaringbitmap64 AS wide
FROM unnest('{"{-1}", "{2}", "{1,65536}", "{1,2,3}", "{}", "{1,3}", NULL, "{1,2}", "{0,-1}"}'::roaringbitmap[]) b;
SELECT array_agg(b ORDER BY b) FROM sets;
SELECT array_agg(wide ORDER BY wide DESC) FROM sets;
SELECT b, rb_cmp(b, '{1,3}'), b < '{1,3}', b <= '{1,3}', b >= '{1,3}', b > '{1,3}',
       rb64_cmp(wide, '{1,3}'), wide < '{1,3}', wide <= '{1,3}', wide >= '{1,3}', wide > '{1,3}'
FROM sets WHERE b IN ('{1,2,3}', '{1,3}', '{2}') ORDER BY b;

-- One set, as an array and as a run.
CREATE TABLE twins (form text, b roaringbitmap);
INSERT INTO twins VALUES
  ('array', '\x3a30000001000000000004001000000001000200030004000500'),
  ('run', '\x3b3000000100000400010001000400');
SELECT count(DISTINCT b::bytea), count(DISTINCT b), count(DISTINCT rb_hash(b)),
       count(DISTINCT rb_hash_extended(b, 7))
FROM twins;
SELECT b FROM twins UNION SELECT '{1,2,3,4,5}';
CREATE UNIQUE INDEX ON twins (b);
ALTER TABLE twins ADD EXCLUDE USING hash (b WITH =);

-- Long runs are not listed: these have 4 billion members each.
SELECT rb_cmp(a, a - -2), rb_cmp(a, a - -1), rb_hash(a) = rb_hash(a - 7 | 7), rb_hash(a) = rb_hash(a - -2)
FROM rb_fill('{}', 0, 4294967296) a;

-- The server requires this of a seed of zero.
SELECT bool_and(rb_hash(b)::bit(32) = rb_hash_extended(b, 0)::bit(32)),
       bool_and(rb64_hash(wide)::bit(32) = rb64_hash_extended(wide, 0)::bit(32))
FROM sets;

SET enable_sort = off;
EXPLAIN (COSTS OFF) SELECT b, count(*) FROM twins GROUP BY b;
SELECT b, count(*) FROM twins GROUP BY b;
RESET enable_sort;

SET enable_nestloop = off;
PREPARE pairs AS SELECT count(*) FROM twins x JOIN twins y USING (b);
SET enable_mergejoin = off;
EXPLAIN (COSTS OFF) EXECUTE pairs;
EXECUTE pairs;
DISCARD PLANS;
RESET enable_mergejoin;
SET enable_hashjoin = off;
EXPLAIN (COSTS OFF) EXECUTE pairs;
EXECUTE pairs;
RESET enable_hashjoin;
RESET enable_nestloop;

SET enable_seqscan = off;
SET enable_bitmapscan = off;
CREATE INDEX sets_in_order ON sets (wide);
EXPLAIN (COSTS OFF) SELECT b FROM sets WHERE wide > '{1,3}' ORDER BY wide;
SELECT b FROM sets WHERE wide > '{1,3}' ORDER BY wide;
CREATE INDEX twins_by_hash ON twins USING hash (b);
EXPLAIN (COSTS OFF) SELECT form FROM twins WHERE b = '{1,2,3,4,5}';
SELECT form FROM twins WHERE b = '{1,2,3,4,5}' ORDER BY form;
RESET enable_seqscan;
RESET enable_bitmapscan;

-- Both forms land in the one partition that a search looks in.
CREATE TABLE parted (LIKE twins) PARTITION BY HASH (b);
SELECT format('CREATE TABLE parted_%s PARTITION OF parted FOR VALUES WITH (MODULUS 5, REMAINDER %1$s)', n)
FROM generate_series(0, 4) n \gexec
INSERT INTO parted TABLE twins;
SELECT count(*), count(DISTINCT tableoid) FROM parted WHERE b = '{1,2,3,4,5}';

SELECT opcname, amname, amvalidate(c.oid)
FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod
WHERE opcname LIKE 'roaringbitmap%' AND amname <> 'gin' AND opcdefault ORDER BY 1, 2;

DROP TABLE sets, twins, parted;
