-- The seven aggregates
\i sql/include/widths.psql
CREATE TEMPORARY TABLE inputs (n serial, member integer, set text);
INSERT INTO inputs (member, set) VALUES
  (3, '{1,2,3}'), (NULL, NULL), (-1, '{2,3,-1}'), (3, '{3,70000}'), (0, '{}');
PREPARE aggregated (text, text) AS SELECT try(format($$
  SELECT string_agg(answers::text, E'\n') FROM (
    SELECT (rb_build_agg(member) %1$s,
            rb_or_agg(b) %1$s, rb_and_agg(b) %1$s, rb_xor_agg(b) %1$s,
            rb_or_cardinality_agg(b) %1$s, rb_and_cardinality_agg(b) %1$s,
            rb_xor_cardinality_agg(b) %1$s) AS answers
    FROM inputs, CAST(set AS roaringbitmap) b %2$s) rows $$, $1, $2));

-- NULL inputs are skipped
EXECUTE aggregated('', 'WHERE n <= 4');
EXECUTE aggregated('', '');
EXECUTE aggregated('', 'GROUP BY n % 2 ORDER BY n % 2');

-- No rows, or only NULLs, give NULL, for the counts too; an empty set does not
EXECUTE aggregated('', 'WHERE false');
EXECUTE aggregated('', 'WHERE n = 2');
EXECUTE aggregated('', 'WHERE n = 5');

-- Growing and sliding windows
EXECUTE aggregated('OVER (ORDER BY n)', '');
EXECUTE aggregated('OVER (ORDER BY n ROWS 1 PRECEDING)', '');
