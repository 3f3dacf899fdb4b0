-- Statistics, and what the planner is told about the predicates and @rb@_iterate

CREATE FUNCTION @bitmap@_typanalyze(internal) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_typanalyze(internal) IS 'gathers common members and cardinalities';

ALTER TYPE @bitmap@ SET (ANALYZE = @bitmap@_typanalyze);

CREATE FUNCTION @rb@_predicate_sel(
  planner internal,
  operator oid,
  arguments internal,
  relation integer
) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_predicate_sel(internal, oid, internal, integer)
  IS 'restriction selectivity of @>, <@ and &&';

CREATE FUNCTION @rb@_predicate_joinsel(
  planner internal,
  operator oid,
  arguments internal,
  join_type smallint,
  join_info internal
) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_predicate_joinsel(internal, oid, internal, smallint, internal)
  IS 'join selectivity of @>, <@ and &&';

CREATE FUNCTION @rb@_predicate_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_predicate_support(internal) IS 'planner support';

CREATE FUNCTION @rb@_iterate_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_iterate_support(internal) IS 'planner support';
