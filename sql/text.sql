-- Text input and output
\i sql/include/widths.psql

-- Lists: any order, repeats, signs and white space
SELECT try($$ '{}'::roaringbitmap $$);
SELECT try($$ ' { } '::roaringbitmap $$);
SELECT try($$ '{3,1,2,1}'::roaringbitmap $$);
SELECT try($$ E'\t{ +1 ,\n007, -0 }\r\n'::roaringbitmap $$);

-- Members order as unsigned and print as signed
SELECT try($$ '{-1,0,-2147483648,2147483647}'::roaringbitmap $$);
SELECT try($$ '{2147483648}'::roaringbitmap $$);
SELECT try($$ '{-2147483649}'::roaringbitmap $$);
SELECT try($$ '{4294967295}'::roaringbitmap $$);
SELECT '{-1,-9223372036854775808,9223372036854775807,0}'::roaringbitmap64;
SELECT outcome($$ '{9223372036854775808}'::roaringbitmap64 $$);
SELECT outcome($$ '{-9223372036854775809}'::roaringbitmap64 $$);

-- Bad lists
SELECT try($$ ''::roaringbitmap $$);
SELECT try($$ '1}'::roaringbitmap $$);
SELECT try($$ '{1'::roaringbitmap $$);
SELECT try($$ '{1,'::roaringbitmap $$);
SELECT try($$ '{1,}'::roaringbitmap $$);
SELECT try($$ '{1} 2'::roaringbitmap $$);
SELECT try($$ '{1 2}'::roaringbitmap $$);
SELECT try($$ '{1.0}'::roaringbitmap $$);
SELECT try($$ '{0x10}'::roaringbitmap $$);
SELECT try($$ '{NULL}'::roaringbitmap $$);
SELECT try($$ '{"1"}'::roaringbitmap $$);
SELECT try($$ '{{1}}'::roaringbitmap $$);
SELECT try($$ '[1:2]={1,2}'::roaringbitmap $$);

-- Hex: either case, and spaces between bytes
SELECT '\x3a30000000000000'::roaringbitmap, '\x0000000000000000'::roaringbitmap64;
SELECT '\x3A300000 01000000 0000 0000 10000000 fF00'::roaringbitmap;
SELECT '\x0100000000000000 02000000 3a300000 01000000 0000 0000 10000000 0100'::roaringbitmap64;
SELECT try($$ '\X3a30000000000000'::roaringbitmap $$);
SELECT try($$ ' \x3a30000000000000'::roaringbitmap $$);
SELECT try($$ '\x3a3'::roaringbitmap $$);
SELECT try($$ '\x3g'::roaringbitmap $$);

-- Output is hex by default, for any user
RESET roaringbitmap.output_format;
SHOW roaringbitmap.output_format;
SELECT try($$ '{}'::roaringbitmap $$);
SELECT try($$ '{1,-1}'::roaringbitmap $$);
SELECT context, enumvals FROM pg_settings WHERE name = 'roaringbitmap.output_format';
\set VERBOSITY sqlstate
SET roaringbitmap.output_format = 'list';

-- It stays hex under bytea_output = escape, and the escape form of old dumps is read
SET bytea_output = escape;
SELECT try($$ '{1}'::roaringbitmap $$);
SET roaringbitmap.output_format = 'array';
SELECT '{1}'::roaringbitmap::bytea;
SELECT try($$ '{1,92,123}'::roaringbitmap::bytea::text::roaringbitmap $$);

-- Output is immutable, as that of bytea is, so that an index on it restores
CREATE TEMPORARY TABLE printed (narrow roaringbitmap, wide roaringbitmap64);
CREATE INDEX ON printed ((narrow::text), (wide::text));
