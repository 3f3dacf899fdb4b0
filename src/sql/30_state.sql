-- The aggregates' state and support functions. Citus splits an aggregate across its workers only
-- if the state has a real type.

CREATE TYPE @bitmap@_state;

CREATE FUNCTION @bitmap@_state_in(cstring) RETURNS @bitmap@_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_state_in(cstring) IS 'text input';

CREATE FUNCTION @bitmap@_state_out(@bitmap@_state) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_state_out(@bitmap@_state) IS 'text output';

CREATE TYPE @bitmap@_state (
  INPUT = @bitmap@_state_in,
  OUTPUT = @bitmap@_state_out,
  STORAGE = external
);
COMMENT ON TYPE @bitmap@_state IS 'partial result of an aggregate';

CREATE FUNCTION @rb@_aggregate_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_aggregate_support(internal) IS 'planner support';

CREATE FUNCTION @rb@_build_step(@bitmap@_state, @member@) RETURNS @bitmap@_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_build_step(@bitmap@_state, @member@) IS 'aggregate transition';

CREATE FUNCTION @rb@_or_step(@bitmap@_state, @bitmap@) RETURNS @bitmap@_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10
  SUPPORT @rb@_aggregate_support;
COMMENT ON FUNCTION @rb@_or_step(@bitmap@_state, @bitmap@) IS 'aggregate transition';

CREATE FUNCTION @rb@_or_merge(@bitmap@_state, @bitmap@_state) RETURNS @bitmap@_state
  AS 'MODULE_PATHNAME', '@rb@_or_step' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20
  SUPPORT @rb@_aggregate_support;
COMMENT ON FUNCTION @rb@_or_merge(@bitmap@_state, @bitmap@_state) IS 'combines partial results';

CREATE FUNCTION @rb@_and_step(@bitmap@_state, @bitmap@) RETURNS @bitmap@_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10
  SUPPORT @rb@_aggregate_support;
COMMENT ON FUNCTION @rb@_and_step(@bitmap@_state, @bitmap@) IS 'aggregate transition';

CREATE FUNCTION @rb@_and_merge(@bitmap@_state, @bitmap@_state) RETURNS @bitmap@_state
  AS 'MODULE_PATHNAME', '@rb@_and_step' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20
  SUPPORT @rb@_aggregate_support;
COMMENT ON FUNCTION @rb@_and_merge(@bitmap@_state, @bitmap@_state) IS 'combines partial results';

CREATE FUNCTION @rb@_xor_step(@bitmap@_state, @bitmap@) RETURNS @bitmap@_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10
  SUPPORT @rb@_aggregate_support;
COMMENT ON FUNCTION @rb@_xor_step(@bitmap@_state, @bitmap@) IS 'aggregate transition';

CREATE FUNCTION @rb@_xor_merge(@bitmap@_state, @bitmap@_state) RETURNS @bitmap@_state
  AS 'MODULE_PATHNAME', '@rb@_xor_step' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20
  SUPPORT @rb@_aggregate_support;
COMMENT ON FUNCTION @rb@_xor_merge(@bitmap@_state, @bitmap@_state) IS 'combines partial results';

CREATE FUNCTION @rb@_state_bitmap(@bitmap@_state) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_state_bitmap(@bitmap@_state) IS 'aggregate result';

CREATE FUNCTION @rb@_state_cardinality(@bitmap@_state) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_state_cardinality(@bitmap@_state) IS 'aggregate result';

-- For window frames whose start moves

CREATE FUNCTION @rb@_build_enter(internal, @member@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_build_enter(internal, @member@) IS 'adds a row to a frame';

CREATE FUNCTION @rb@_or_enter(internal, @bitmap@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_or_enter(internal, @bitmap@) IS 'adds a row to a frame';

CREATE FUNCTION @rb@_and_enter(internal, @bitmap@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_and_enter(internal, @bitmap@) IS 'adds a row to a frame';

CREATE FUNCTION @rb@_xor_enter(internal, @bitmap@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_xor_enter(internal, @bitmap@) IS 'adds a row to a frame';

CREATE FUNCTION @rb@_window_leave(internal, @bitmap@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_window_leave(internal, @bitmap@) IS 'removes the oldest row of a frame';

CREATE FUNCTION @rb@_window_leave(internal, @member@) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_window_leave(internal, @member@) IS 'removes the oldest row of a frame';

CREATE FUNCTION @rb@_window_bitmap(internal) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_window_bitmap(internal) IS 'result for a frame';

CREATE FUNCTION @rb@_window_cardinality(internal) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_window_cardinality(internal) IS 'result for a frame';
