-- Ranges, which leave out their end, and shifts

CREATE FUNCTION @rb@_range(bitmap @bitmap@, range_start bigint, range_end bigint) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_range(@bitmap@, bigint, bigint) IS 'the members inside a range';

CREATE FUNCTION @rb@_range_cardinality(
  bitmap @bitmap@,
  range_start bigint,
  range_end bigint
) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_range_cardinality(@bitmap@, bigint, bigint)
  IS 'number of members inside a range';

CREATE FUNCTION @rb@_fill(bitmap @bitmap@, range_start bigint, range_end bigint) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_fill(@bitmap@, bigint, bigint) IS 'adds a range';

CREATE FUNCTION @rb@_clear(bitmap @bitmap@, range_start bigint, range_end bigint) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_clear(@bitmap@, bigint, bigint) IS 'removes a range';

CREATE FUNCTION @rb@_flip(bitmap @bitmap@, range_start bigint, range_end bigint) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_flip(@bitmap@, bigint, bigint) IS 'toggles a range';

CREATE FUNCTION @rb@_select(
  bitmap @bitmap@,
  bitset_limit bigint,
  bitset_offset bigint DEFAULT 0,
  reverse boolean DEFAULT false,
  range_start bigint DEFAULT 0,
  range_end bigint DEFAULT @range_end@
) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_select(@bitmap@, bigint, bigint, boolean, bigint, bigint)
  IS 'one page of the members inside a range';

CREATE FUNCTION @rb@_shiftright(@bitmap@, bigint) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_shiftright(@bitmap@, bigint) IS 'adds a distance to each member';

CREATE OPERATOR >> (LEFTARG = @bitmap@, RIGHTARG = bigint, FUNCTION = @rb@_shiftright);
COMMENT ON OPERATOR >> (@bitmap@, bigint) IS 'adds a distance to each member';

CREATE FUNCTION @rb@_shiftleft(@bitmap@, bigint) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_shiftleft(@bitmap@, bigint) IS 'subtracts a distance from each member';

CREATE OPERATOR << (LEFTARG = @bitmap@, RIGHTARG = bigint, FUNCTION = @rb@_shiftleft);
COMMENT ON OPERATOR << (@bitmap@, bigint) IS 'subtracts a distance from each member';
