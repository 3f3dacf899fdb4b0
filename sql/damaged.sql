-- Values that old releases stored without validating: an error, or answers that agree
\i sql/include/widths.psql
CREATE FUNCTION pg_temp.unchecked(bytea) RETURNS roaringbitmap
  AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT;
CREATE FUNCTION pg_temp.unchecked64(bytea) RETURNS roaringbitmap64
  AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT;

CREATE TEMPORARY TABLE old_rows AS
SELECT flaw, pg_temp.unchecked(bytes) AS roaringbitmap,
       pg_temp.unchecked64('\x0100000000000000 00000000'::bytea || bytes) AS roaringbitmap64
FROM (VALUES ('none', '\x3a300000 01000000 0000 0000 10000000 0700'::bytea),
             ('tail', '\x3a300000 01000000 0000 0000 10000000 0100 ffff'),
             ('truncated', '\x3a300000 01000000'),
             ('offset', '\x3a300000 01000000 0000 0000 00000000 0100'),
             ('unsorted', '\x3a300000 01000000 0000 0100 10000000 0200 0100')) rows (flaw, bytes);

PREPARE questioned (text) AS
SELECT question, try(format(
  'SELECT %s FROM (SELECT roaringbitmap FROM old_rows WHERE flaw = %L) old (b)', question, $1))
FROM unnest(ARRAY['b', 'rb_min(b)', 'b @> 1', 'b # ''{1,3}''',
                  'roaringbitmap_send(b)::roaringbitmap']) question;
PREPARE after_a_good_row (text) AS
SELECT try(format(
  'SELECT rb_or_agg(roaringbitmap) FROM old_rows WHERE flaw IN (''none'', %L)', $1));

-- A tail is ignored, and left out of the output
EXECUTE questioned('tail');
EXECUTE after_a_good_row('tail');

EXECUTE questioned('truncated');
EXECUTE after_a_good_row('truncated');

-- A wrong offset is repaired by sending the value out and back in
EXECUTE questioned('offset');
EXECUTE after_a_good_row('offset');

EXECUTE questioned('unsorted');
EXECUTE after_a_good_row('unsorted');
