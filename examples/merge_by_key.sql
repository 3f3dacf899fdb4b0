-- Rows with the same key merged by union, as Apache Paimon merges them, and exported for it.

CREATE EXTENSION IF NOT EXISTS roaringbitmap;

CREATE TABLE visitors (page int PRIMARY KEY, bm roaringbitmap NOT NULL);

PREPARE record_event (int, roaringbitmap) AS
INSERT INTO visitors AS t VALUES ($1, $2)
ON CONFLICT (page) DO UPDATE SET bm = t.bm | excluded.bm;

EXECUTE record_event(1, '{100,101,102}');
EXECUTE record_event(1, '{102,103,105}');
EXECUTE record_event(1, '{100,101,102}');  -- a replay changes nothing

SELECT page, rb_to_array(bm) AS users FROM visitors;
--  page |         users
-- ------+-----------------------
--     1 | {100,101,102,103,105}

-- One statement may change a row only once, so unite a batch's own repeats first.
INSERT INTO visitors AS t
SELECT page, rb_build_agg(visitor) FROM (VALUES (1, 105), (2, 7), (2, 8)) AS batch (page, visitor)
GROUP BY page
ON CONFLICT (page) DO UPDATE SET bm = t.bm | excluded.bm;

-- The bytes for a field with the aggregate function rbm32.
SELECT page, rb_export(bm, 'paimon') AS rbm32 FROM visitors ORDER BY page;
--  page |                         rbm32
-- ------+--------------------------------------------------------
--     1 | \x3a30000001000000000004001000000064006500660067006900
--     2 | \x3a30000001000000000001001000000007000800

-- A field with rbm64 takes another format than the 64-bit bitmap's own bytes.
SELECT rbm64 = bm::roaringbitmap64::bytea AS same_as_stored,
       rb64_to_array(rb64_import(rbm64, 'paimon')) AS users
FROM visitors, rb64_export(bm::roaringbitmap64, 'paimon') AS rbm64 WHERE page = 2;
--  same_as_stored | users
-- ----------------+-------
--  f              | {7,8}
