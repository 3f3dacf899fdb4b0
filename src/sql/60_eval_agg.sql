-- An audience from rows of tags

CREATE TYPE @bitmap@_eval_state;

CREATE FUNCTION @bitmap@_eval_state_in(cstring) RETURNS @bitmap@_eval_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_eval_state_in(cstring) IS 'text input';

CREATE FUNCTION @bitmap@_eval_state_out(@bitmap@_eval_state) RETURNS cstring
  AS 'MODULE_PATHNAME', '@bitmap@_state_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_eval_state_out(@bitmap@_eval_state) IS 'text output';

CREATE TYPE @bitmap@_eval_state (
  INPUT = @bitmap@_eval_state_in,
  OUTPUT = @bitmap@_eval_state_out,
  STORAGE = external
);
COMMENT ON TYPE @bitmap@_eval_state IS 'partial result of @rb@_eval_agg';

CREATE FUNCTION @rb@_eval_step(
  state @bitmap@_eval_state,
  expression text,
  tag text,
  bitmap @bitmap@
) RETURNS @bitmap@_eval_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_eval_step(@bitmap@_eval_state, text, text, @bitmap@)
  IS 'aggregate transition';

CREATE FUNCTION @rb@_eval_merge(@bitmap@_eval_state, @bitmap@_eval_state)
  RETURNS @bitmap@_eval_state
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION @rb@_eval_merge(@bitmap@_eval_state, @bitmap@_eval_state)
  IS 'combines partial results';

CREATE FUNCTION @rb@_eval_result(@bitmap@_eval_state) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION @rb@_eval_result(@bitmap@_eval_state) IS 'aggregate result';

CREATE FUNCTION @rb@_eval_enter(
  frame internal,
  expression text,
  tag text,
  bitmap @bitmap@
) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_eval_enter(internal, text, text, @bitmap@) IS 'adds a row to a frame';

CREATE FUNCTION @rb@_eval_leave(
  frame internal,
  expression text,
  tag text,
  bitmap @bitmap@
) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_eval_leave(internal, text, text, @bitmap@)
  IS 'removes the oldest row of a frame';

CREATE FUNCTION @rb@_eval_window_result(internal) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_eval_window_result(internal) IS 'result for a frame';

CREATE AGGREGATE @rb@_eval_agg(expression text, tag text, bitmap @bitmap@) (
  STYPE = @bitmap@_eval_state, SSPACE = 2000, PARALLEL = SAFE,
  SFUNC = @rb@_eval_step, COMBINEFUNC = @rb@_eval_merge, FINALFUNC = @rb@_eval_result,
  MSTYPE = internal, MSFUNC = @rb@_eval_enter, MINVFUNC = @rb@_eval_leave,
  MFINALFUNC = @rb@_eval_window_result
);
COMMENT ON AGGREGATE @rb@_eval_agg(text, text, @bitmap@)
  IS 'the members that an expression over tags selects';
