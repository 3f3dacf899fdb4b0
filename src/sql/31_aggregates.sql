-- Aggregates. All skip NULLs, and give NULL where nothing else came.

CREATE AGGREGATE @rb@_build_agg(@member@) (
  STYPE = @bitmap@_state, SSPACE = 400, PARALLEL = SAFE,
  SFUNC = @rb@_build_step, COMBINEFUNC = @rb@_or_merge, FINALFUNC = @rb@_state_bitmap,
  MSTYPE = internal, MSFUNC = @rb@_build_enter, MINVFUNC = @rb@_window_leave,
  MFINALFUNC = @rb@_window_bitmap
);
COMMENT ON AGGREGATE @rb@_build_agg(@member@) IS 'the set of the inputs';

CREATE AGGREGATE @rb@_or_agg(@bitmap@) (
  STYPE = @bitmap@_state, SSPACE = 400, PARALLEL = SAFE,
  SFUNC = @rb@_or_step, COMBINEFUNC = @rb@_or_merge, FINALFUNC = @rb@_state_bitmap,
  MSTYPE = internal, MSFUNC = @rb@_or_enter, MINVFUNC = @rb@_window_leave,
  MFINALFUNC = @rb@_window_bitmap
);
COMMENT ON AGGREGATE @rb@_or_agg(@bitmap@) IS 'union of the inputs';

CREATE AGGREGATE @rb@_or_cardinality_agg(@bitmap@) (
  STYPE = @bitmap@_state, SSPACE = 400, PARALLEL = SAFE,
  SFUNC = @rb@_or_step, COMBINEFUNC = @rb@_or_merge, FINALFUNC = @rb@_state_cardinality,
  MSTYPE = internal, MSFUNC = @rb@_or_enter, MINVFUNC = @rb@_window_leave,
  MFINALFUNC = @rb@_window_cardinality
);
COMMENT ON AGGREGATE @rb@_or_cardinality_agg(@bitmap@) IS 'size of the union';

CREATE AGGREGATE @rb@_and_agg(@bitmap@) (
  STYPE = @bitmap@_state, SSPACE = 400, PARALLEL = SAFE,
  SFUNC = @rb@_and_step, COMBINEFUNC = @rb@_and_merge, FINALFUNC = @rb@_state_bitmap,
  MSTYPE = internal, MSFUNC = @rb@_and_enter, MINVFUNC = @rb@_window_leave,
  MFINALFUNC = @rb@_window_bitmap
);
COMMENT ON AGGREGATE @rb@_and_agg(@bitmap@) IS 'intersection of the inputs';

CREATE AGGREGATE @rb@_and_cardinality_agg(@bitmap@) (
  STYPE = @bitmap@_state, SSPACE = 400, PARALLEL = SAFE,
  SFUNC = @rb@_and_step, COMBINEFUNC = @rb@_and_merge, FINALFUNC = @rb@_state_cardinality,
  MSTYPE = internal, MSFUNC = @rb@_and_enter, MINVFUNC = @rb@_window_leave,
  MFINALFUNC = @rb@_window_cardinality
);
COMMENT ON AGGREGATE @rb@_and_cardinality_agg(@bitmap@) IS 'size of the intersection';

CREATE AGGREGATE @rb@_xor_agg(@bitmap@) (
  STYPE = @bitmap@_state, SSPACE = 400, PARALLEL = SAFE,
  SFUNC = @rb@_xor_step, COMBINEFUNC = @rb@_xor_merge, FINALFUNC = @rb@_state_bitmap,
  MSTYPE = internal, MSFUNC = @rb@_xor_enter, MINVFUNC = @rb@_window_leave,
  MFINALFUNC = @rb@_window_bitmap
);
COMMENT ON AGGREGATE @rb@_xor_agg(@bitmap@) IS 'symmetric difference of the inputs';

CREATE AGGREGATE @rb@_xor_cardinality_agg(@bitmap@) (
  STYPE = @bitmap@_state, SSPACE = 400, PARALLEL = SAFE,
  SFUNC = @rb@_xor_step, COMBINEFUNC = @rb@_xor_merge, FINALFUNC = @rb@_state_cardinality,
  MSTYPE = internal, MSFUNC = @rb@_xor_enter, MINVFUNC = @rb@_window_leave,
  MFINALFUNC = @rb@_window_cardinality
);
COMMENT ON AGGREGATE @rb@_xor_cardinality_agg(@bitmap@) IS 'size of the symmetric difference';
