-- The members that several rows share

CREATE TYPE @bitmap@_at_least_state;

CREATE FUNCTION @bitmap@_at_least_state_in(cstring) RETURNS @bitmap@_at_least_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_at_least_state_in(cstring) IS 'text input';

CREATE FUNCTION @bitmap@_at_least_state_out(@bitmap@_at_least_state) RETURNS cstring
  AS 'MODULE_PATHNAME', '@bitmap@_state_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_at_least_state_out(@bitmap@_at_least_state) IS 'text output';

CREATE TYPE @bitmap@_at_least_state (
  INPUT = @bitmap@_at_least_state_in,
  OUTPUT = @bitmap@_at_least_state_out,
  STORAGE = external
);
COMMENT ON TYPE @bitmap@_at_least_state IS 'partial result of @rb@_at_least_agg';

CREATE FUNCTION @rb@_at_least_step(
  state @bitmap@_at_least_state,
  bitmap @bitmap@,
  k integer
) RETURNS @bitmap@_at_least_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10
  SUPPORT @rb@_aggregate_support;
COMMENT ON FUNCTION @rb@_at_least_step(@bitmap@_at_least_state, @bitmap@, integer)
  IS 'aggregate transition';

CREATE FUNCTION @rb@_at_least_merge(@bitmap@_at_least_state, @bitmap@_at_least_state)
  RETURNS @bitmap@_at_least_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20
  SUPPORT @rb@_aggregate_support;
COMMENT ON FUNCTION @rb@_at_least_merge(@bitmap@_at_least_state, @bitmap@_at_least_state)
  IS 'combines partial results';

CREATE FUNCTION @rb@_at_least_result(@bitmap@_at_least_state) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION @rb@_at_least_result(@bitmap@_at_least_state) IS 'aggregate result';

CREATE FUNCTION @rb@_at_least_enter(
  frame internal,
  bitmap @bitmap@,
  k integer
) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_at_least_enter(internal, @bitmap@, integer) IS 'adds a row to a frame';

CREATE FUNCTION @rb@_at_least_leave(
  frame internal,
  bitmap @bitmap@,
  k integer
) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_at_least_leave(internal, @bitmap@, integer)
  IS 'removes the oldest row of a frame';

CREATE FUNCTION @rb@_at_least_window_result(internal) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_at_least_window_result(internal) IS 'result for a frame';

CREATE AGGREGATE @rb@_at_least_agg(bitmap @bitmap@, k integer) (
  STYPE = @bitmap@_at_least_state, SSPACE = 1000, PARALLEL = SAFE,
  SFUNC = @rb@_at_least_step, COMBINEFUNC = @rb@_at_least_merge, FINALFUNC = @rb@_at_least_result,
  MSTYPE = internal, MSFUNC = @rb@_at_least_enter, MINVFUNC = @rb@_at_least_leave,
  MFINALFUNC = @rb@_at_least_window_result
);
COMMENT ON AGGREGATE @rb@_at_least_agg(@bitmap@, integer)
  IS 'the members found in at least k rows';
