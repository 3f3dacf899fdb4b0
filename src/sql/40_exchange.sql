-- The formats of other systems

CREATE FUNCTION to_clickhouse_groupbitmap(bitmap @bitmap@, element_type text DEFAULT 'UInt@bits@')
  RETURNS bytea
  AS 'MODULE_PATHNAME', '@rb@_to_clickhouse' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION to_clickhouse_groupbitmap(@bitmap@, text)
  IS 'the set as a state of ClickHouse''s AggregateFunction(groupBitmap, element_type)';

CREATE FUNCTION from_clickhouse_groupbitmap@64@(state bytea, element_type text DEFAULT 'UInt@bits@')
  RETURNS @bitmap@
  AS 'MODULE_PATHNAME', '@rb@_from_clickhouse' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION from_clickhouse_groupbitmap@64@(bytea, text)
  IS 'the set in a state of ClickHouse''s AggregateFunction(groupBitmap, element_type)';

CREATE FUNCTION @rb@_export(bitmap @bitmap@, format text) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_export(@bitmap@, text) IS 'the set in the named format of another system';

CREATE FUNCTION @rb@_import(bytes bytea, format text) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_import(bytea, text)
  IS 'the set in bytes of the named format of another system, validated';
