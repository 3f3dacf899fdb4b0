-- Text and bytes, in and out, and casts between the widths, in every shape. The rival in plain SQL
-- is an array.

-- for form setting in  list array  hex bytea
-- define @shape@@64@_@form@
SET LOCAL roaringbitmap.output_format = '@setting@';
CREATE TABLE @shape@@64@_@form@ (literal text);
ALTER TABLE @shape@@64@_@form@ ALTER literal SET STORAGE external;
INSERT INTO @shape@@64@_@form@ SELECT a::text FROM @shape@@64@_sample;

-- query parse_@form@_@shape@@64@
SELECT sum(@rb@_cardinality(literal::@bitmap@)) FROM @shape@@64@_@form@;
-- plain
SELECT sum(cardinality(literal::@member@[])) FROM @shape@@64@_list;

-- query print_list_@shape@@64@
SELECT sum(octet_length(a::text)) FROM @shape@@64@_sample;
-- setup
SET LOCAL roaringbitmap.output_format = 'array';
-- plain
SELECT sum(octet_length(members::text)) FROM @shape@@64@_sorted_arrays;

-- Two builds may encode a set differently, so this counts the values that give back their bytes.
-- query print_hex_@shape@@64@
SELECT count(*) FROM @shape@@64@ WHERE octet_length(a::text) = 2 + 2 * octet_length(a::bytea);
-- plain
SELECT count(*) FROM @shape@@64@_bytes WHERE octet_length(bytes::text) = 2 + 2 * octet_length(bytes);

-- define @shape@@64@_bytes
CREATE TABLE @shape@@64@_bytes (bytes bytea);
ALTER TABLE @shape@@64@_bytes ALTER bytes SET STORAGE external;
INSERT INTO @shape@@64@_bytes SELECT a::bytea FROM @shape@@64@;

-- query from_bytea_@shape@@64@
SELECT sum(@rb@_cardinality(bytes::@bitmap@)) FROM @shape@@64@_bytes;
-- plain
SELECT count(*) FROM @shape@@64@_a;

-- The cast to bytea calls no function; this is the function behind binary output.
-- query send_@shape@@64@
SELECT count(*) FROM @shape@@64@ WHERE octet_length(@bitmap@_send(a)) = octet_length(a::bytea);
-- plain
SELECT count(*) FROM @shape@@64@_bytes WHERE octet_length(byteasend(bytes)) = octet_length(bytes);

-- query runoptimize_@shape@@64@
SELECT sum(@rb@_cardinality(bm)) FROM (SELECT @rb@_runoptimize(a) AS bm FROM @shape@@64@ OFFSET 0) r;
-- plain
SELECT count(*) FROM @shape@@64@_a;

-- define @shape@_widened
CREATE TABLE @shape@_widened AS SELECT a::roaringbitmap64 FROM @shape@_sample;

-- query widen_@shape@
SELECT sum(rb64_cardinality(a::roaringbitmap64)) FROM @shape@_sample;
-- plain
SELECT sum(cardinality(members::bigint[])) FROM @shape@_sorted_arrays;

-- query narrow_@shape@
SELECT sum(rb_cardinality(a::roaringbitmap)) FROM @shape@_widened;
-- plain
SELECT sum(cardinality(members::bigint[])) FROM @shape@_sorted_arrays;
