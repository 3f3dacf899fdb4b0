-- Operations and predicates on two bitmaps

CREATE FUNCTION @rb@_and(@bitmap@, @bitmap@) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10
  SUPPORT @rb@_operation_support;
COMMENT ON FUNCTION @rb@_and(@bitmap@, @bitmap@) IS 'intersection';

CREATE OPERATOR & (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_and);
COMMENT ON OPERATOR & (@bitmap@, @bitmap@) IS 'intersection';

CREATE FUNCTION @rb@_and_cardinality(@bitmap@, @bitmap@) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10
  SUPPORT @rb@_operation_support;
COMMENT ON FUNCTION @rb@_and_cardinality(@bitmap@, @bitmap@) IS 'size of the intersection';

CREATE FUNCTION @rb@_or(@bitmap@, @bitmap@) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10
  SUPPORT @rb@_operation_support;
COMMENT ON FUNCTION @rb@_or(@bitmap@, @bitmap@) IS 'union';

CREATE OPERATOR | (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_or);
COMMENT ON OPERATOR | (@bitmap@, @bitmap@) IS 'union';

CREATE FUNCTION @rb@_or_cardinality(@bitmap@, @bitmap@) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10
  SUPPORT @rb@_operation_support;
COMMENT ON FUNCTION @rb@_or_cardinality(@bitmap@, @bitmap@) IS 'size of the union';

CREATE FUNCTION @rb@_xor(@bitmap@, @bitmap@) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10
  SUPPORT @rb@_operation_support;
COMMENT ON FUNCTION @rb@_xor(@bitmap@, @bitmap@) IS 'symmetric difference';

CREATE OPERATOR # (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_xor);
COMMENT ON OPERATOR # (@bitmap@, @bitmap@) IS 'symmetric difference';

CREATE FUNCTION @rb@_xor_cardinality(@bitmap@, @bitmap@) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10
  SUPPORT @rb@_operation_support;
COMMENT ON FUNCTION @rb@_xor_cardinality(@bitmap@, @bitmap@) IS 'size of the symmetric difference';

CREATE FUNCTION @rb@_andnot(@bitmap@, @bitmap@) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10
  SUPPORT @rb@_operation_support;
COMMENT ON FUNCTION @rb@_andnot(@bitmap@, @bitmap@) IS 'difference';

CREATE OPERATOR - (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_andnot);
COMMENT ON OPERATOR - (@bitmap@, @bitmap@) IS 'difference';

CREATE FUNCTION @rb@_andnot_cardinality(@bitmap@, @bitmap@) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10
  SUPPORT @rb@_operation_support;
COMMENT ON FUNCTION @rb@_andnot_cardinality(@bitmap@, @bitmap@) IS 'size of the difference';

CREATE FUNCTION @rb@_contains(@bitmap@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5
  SUPPORT @rb@_predicate_support;
COMMENT ON FUNCTION @rb@_contains(@bitmap@, @bitmap@) IS 'is a superset of';

CREATE OPERATOR @> (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_contains,
  COMMUTATOR = <@, RESTRICT = @rb@_predicate_sel, JOIN = @rb@_predicate_joinsel);
COMMENT ON OPERATOR @> (@bitmap@, @bitmap@) IS 'is a superset of';

CREATE FUNCTION @rb@_containedby(@bitmap@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5
  SUPPORT @rb@_predicate_support;
COMMENT ON FUNCTION @rb@_containedby(@bitmap@, @bitmap@) IS 'is a subset of';

CREATE OPERATOR <@ (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_containedby,
  COMMUTATOR = @>, RESTRICT = @rb@_predicate_sel, JOIN = @rb@_predicate_joinsel);
COMMENT ON OPERATOR <@ (@bitmap@, @bitmap@) IS 'is a subset of';

CREATE FUNCTION @rb@_intersect(@bitmap@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5
  SUPPORT @rb@_predicate_support;
COMMENT ON FUNCTION @rb@_intersect(@bitmap@, @bitmap@) IS 'has a member in common with';

CREATE OPERATOR && (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_intersect,
  COMMUTATOR = &&, RESTRICT = @rb@_predicate_sel, JOIN = @rb@_predicate_joinsel);
COMMENT ON OPERATOR && (@bitmap@, @bitmap@) IS 'has a member in common with';

CREATE FUNCTION @rb@_equals(@bitmap@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_equals(@bitmap@, @bitmap@) IS 'has the same members as';

CREATE OPERATOR = (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_equals,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (@bitmap@, @bitmap@) IS 'has the same members as';

CREATE FUNCTION @rb@_not_equals(@bitmap@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_not_equals(@bitmap@, @bitmap@) IS 'has other members than';

CREATE OPERATOR <> (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_not_equals,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (@bitmap@, @bitmap@) IS 'has other members than';

CREATE FUNCTION @rb@_jaccard_dist(@bitmap@, @bitmap@) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_jaccard_dist(@bitmap@, @bitmap@)
  IS 'similarity, despite the name: intersection size over union size';
