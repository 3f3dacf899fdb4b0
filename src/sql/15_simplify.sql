-- Planner support that replaces calls by cheaper ones, and the functions that it puts in place

CREATE FUNCTION @rb@_build_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_build_support(internal) IS 'planner support';

CREATE FUNCTION @rb@_cardinality_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_cardinality_support(internal) IS 'planner support';

CREATE FUNCTION @rb@_operation_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_operation_support(internal) IS 'planner support';

CREATE FUNCTION @rb@_singleton(@member@) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_singleton(@member@)
  IS 'what the planner makes of @rb@_build(ARRAY[member])';

CREATE FUNCTION @rb@_formula(program text, first @bitmap@, VARIADIC others "any") RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION @rb@_formula(text, @bitmap@, "any")
  IS 'what the planner makes of nested operators';

CREATE FUNCTION @rb@_formula_cardinality(
  program text,
  first @bitmap@,
  VARIADIC others "any"
) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION @rb@_formula_cardinality(text, @bitmap@, "any")
  IS 'what the planner makes of the size of nested operators';
