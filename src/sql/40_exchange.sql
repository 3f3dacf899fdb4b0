-- The formats of other systems

CREATE FUNCTION to_clickhouse_groupbitmap(bitmap @bitmap@, element_type text DEFAULT 'UInt@bits@')
  RETURNS bytea
  AS 'MODULE_PATHNAME', '@rb@_to_clickhouse' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION to_clickhouse_groupbitmap(@bitmap@, text)
  IS 'the set as a state of ClickHouse''s AggregateFunction(groupBitmap, element_type)';
