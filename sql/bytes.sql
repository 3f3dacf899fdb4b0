-- Portable bytes, and casts between the widths
\i sql/include/widths.psql

-- The cast to bytea and binary output give the stored bytes
SELECT try($$ '{}'::roaringbitmap::bytea $$);
SELECT try($$ '{1,65538}'::roaringbitmap::bytea $$);
SELECT try($$ roaringbitmap_send('{1,65538}') = '{1,65538}'::roaringbitmap::bytea $$);
SELECT try($$ '{1,65538,-1}'::roaringbitmap::bytea::roaringbitmap $$);

-- Input keeps the kinds of containers: 1 to 4 as an array, and 1 alone as a run
SELECT '\x3a3000000100000000000300100000000100020003000400'::bytea::roaringbitmap::bytea;
SELECT '\x3b3000000100000000010001000000'::bytea::roaringbitmap::bytea;

-- It repairs a wrong offset and a wrong count on a run container, and drops an empty bucket
SELECT '\x3a300000 01000000 0000 0000 00000000 0100'::bytea::roaringbitmap::bytea;
SELECT '\x3b300000 01 0000 0900 0100 0100 0400'::bytea::roaringbitmap::bytea;
SELECT '\x0100000000000000 07000000 3a300000 00000000'::bytea::roaringbitmap64::bytea;

-- Bad bytes
SELECT try($$ ''::bytea::roaringbitmap $$);
SELECT try($$ '\x11'::bytea::roaringbitmap $$);
SELECT try($$ substr('{1,2}'::roaringbitmap::bytea, 1, 19)::roaringbitmap $$);
SELECT outcome($$ '\x3a300000 01000000 0000 0100 10000000 0200 0100'::roaringbitmap $$);
SELECT outcome($$ '\x3a300000 01000000 0000 0100 10000000 0200 0200'::roaringbitmap $$);
SELECT outcome($$
  '\x3a300000 02000000 0100 0000 0000 0000 18000000 1a000000 0100 0100'::roaringbitmap $$);
SELECT outcome($$
  '\x0200000000000000 02000000 3a30000000000000 01000000 3a30000000000000'::roaringbitmap64 $$);

-- Nothing may follow the bitmap
SELECT try($$ ('{1}'::roaringbitmap::bytea || '{2}'::roaringbitmap::bytea)::roaringbitmap $$);
SELECT try($$ ('{1}'::roaringbitmap::bytea || '\x00'::bytea)::text::roaringbitmap $$);

-- Bytes of the other width or of ClickHouse get a hint
SELECT '{1}'::roaringbitmap64::bytea::roaringbitmap;
SELECT '{1}'::roaringbitmap::bytea::roaringbitmap64;
SELECT '\x0003030000000400000064000000'::bytea::roaringbitmap;

-- Casts between the widths keep the signed value
SELECT '{0,2147483647,-2147483648,-1}'::roaringbitmap::roaringbitmap64;
SELECT '{0,2147483647,-2147483648,-1}'::roaringbitmap64::roaringbitmap;
SELECT rb64_from_roaringbitmap('{}'), rb64_to_roaringbitmap('{}');
SELECT outcome($$ '{1,2147483648}'::roaringbitmap64::roaringbitmap $$);
SELECT outcome($$ '{-2147483649,-1}'::roaringbitmap64::roaringbitmap $$);

-- Equal sets have equal bytes after rb_runoptimize, and a tie goes to the array
SELECT try($$ rb_runoptimize('{1,2,3}')::bytea = rb_runoptimize(rb_fill('{}', 1, 4))::bytea $$);
SELECT rb_runoptimize('\x3b300000 01 0000 0200 0100 0100 0200')::bytea;
SELECT rb_runoptimize('\x3a300000 01000000 0000 0300 10000000 0100 0200 0300 0400')::bytea;
SELECT try($$ rb_runoptimize('{5,-1}') $$);

-- Runs stay runs: 0 to 99999 take 25 bytes, and 12 more for a 64-bit bucket
SELECT try($$ length(rb_fill('{}', 0, 100000)::bytea) $$);
SELECT try($$ length(rb_flip('{}', 0, 100000)::bytea) $$);
SELECT try($$ length(rb_build(ARRAY(SELECT generate_series(0, 99999)))::bytea) $$);
SELECT try($$ SELECT length(rb_build_agg(i)::bytea) FROM generate_series(0, 99999) i $$);
SELECT try($$ length((rb_fill('{}', 0, 100000) >> 1)::bytea) $$);
SELECT try($$ length(rb_range(rb_fill('{}', 0, 200000), 0, 100000)::bytea) $$);
SELECT try($$ length(rb_select(rb_fill('{}', 0, 200000), 100000)::bytea) $$);
SELECT try($$ length((rb_fill('{}', 0, 100000) - '{0}')::bytea) $$);
SELECT length(rb_fill('{}', 0, 100000)::roaringbitmap64::bytea),
       length(rb64_fill('{}', 0, 100000)::roaringbitmap::bytea);
