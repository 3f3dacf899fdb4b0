-- Bitmaps from a Hive or Spark job, rewritten for a ClickHouse column without going back to rows.

CREATE EXTENSION IF NOT EXISTS roaringbitmap;

-- The job writes what Java's RoaringBitmap.serialize gives. This one is {3, 4, 100}.
CREATE TABLE from_hive (tag text, users bytea);
INSERT INTO from_hive VALUES ('vip', '\x3a300000010000000000020010000000030004006400');

-- For a column of type AggregateFunction(groupBitmap, UInt32). encode breaks long lines.
CREATE VIEW for_clickhouse AS
SELECT tag, translate(encode(state, 'base64'), E'\n', '') AS base64
FROM from_hive, to_clickhouse_groupbitmap(rb_import(users, 'portable')) AS state;

TABLE for_clickhouse;
--  tag |        base64
-- -----+----------------------
--  vip | AAMDAAAABAAAAGQAAAA=

-- And back.
SELECT tag, rb_to_array(from_clickhouse_groupbitmap(decode(base64, 'base64'))) AS users
FROM for_clickhouse;
--  tag |   users
-- -----+-----------
--  vip | {3,4,100}
