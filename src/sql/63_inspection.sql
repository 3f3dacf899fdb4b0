-- Looking into a bitmap

CREATE FUNCTION @rb@_iterate_decrement(@bitmap@) RETURNS SETOF @member@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_iterate_decrement(@bitmap@)
  IS 'the members as rows, in descending unsigned order';

CREATE FUNCTION @rb@_describe(
  bitmap @bitmap@,
  OUT members bigint,
  OUT bytes bigint,
  OUT array_containers bigint,
  OUT bitset_containers bigint,
  OUT run_containers bigint
) AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_describe(@bitmap@) IS 'members, bytes, and containers by kind';
