-- Other systems' formats, out and in. The floor is a copy of the same bytes, and the rival is to
-- ship arrays of members.

-- for table in tiny sparse dense runs hashed
-- for format export import in
--   clickhouse "to_clickhouse_groupbitmap(a)" "from_clickhouse_groupbitmap@64@(bytes)"
--   portable   "@rb@_export(a, 'portable')"   "@rb@_import(bytes, 'portable')"
--   doris      "@rb@_export(a, 'doris')"      "@rb@_import(bytes, 'doris')"
--   java_tree  "@rb@_export(a, 'java_roaring64bitmap')" "@rb@_import(bytes, 'java_roaring64bitmap')"
--   java_map   "@rb@_export(a, 'java_roaring64navigablemap')"
--              "@rb@_import(bytes, 'java_roaring64navigablemap')"
-- query export_@format@_@table@@64@
SELECT count(*) FROM @table@@64@_sample WHERE octet_length(@export@) > 0;
-- plain
SELECT count(*) FROM @table@@64@_sample WHERE octet_length(array_send(@rb@_to_array(a))) > 0;
-- floor
SELECT count(*) FROM @table@@64@_sample WHERE octet_length(byteasend(a::bytea)) > 0;

-- define @table@@64@_as_@format@
CREATE TABLE @table@@64@_as_@format@ (bytes bytea);
ALTER TABLE @table@@64@_as_@format@ ALTER bytes SET STORAGE external;
INSERT INTO @table@@64@_as_@format@ SELECT @export@ FROM @table@@64@_sample;

-- query import_@format@_@table@@64@
SELECT sum(@rb@_cardinality(@import@)) FROM @table@@64@_as_@format@;
-- plain
SELECT sum(@rb@_cardinality(bm))
FROM (SELECT @rb@_build(members) AS bm FROM @table@@64@_sorted_arrays OFFSET 0) r;
-- floor
SELECT sum(octet_length(byteasend(bytes))) FROM @table@@64@_as_@format@;
