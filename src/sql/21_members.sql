-- One bitmap and its members

CREATE FUNCTION @rb@_build(@member@[]) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5
  SUPPORT @rb@_build_support;
COMMENT ON FUNCTION @rb@_build(@member@[]) IS 'the set of the elements';

CREATE FUNCTION @rb@_to_array(@bitmap@) RETURNS @member@[]
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_to_array(@bitmap@) IS 'the members, in unsigned order';

CREATE FUNCTION @rb@_iterate(@bitmap@) RETURNS SETOF @member@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
  SUPPORT @rb@_iterate_support;
COMMENT ON FUNCTION @rb@_iterate(@bitmap@) IS 'the members as rows, in unsigned order';

CREATE FUNCTION @rb@_add(@bitmap@, @member@) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_add(@bitmap@, @member@) IS 'adds a member';

CREATE OPERATOR | (LEFTARG = @bitmap@, RIGHTARG = @member@, FUNCTION = @rb@_add);
COMMENT ON OPERATOR | (@bitmap@, @member@) IS 'adds a member';

CREATE FUNCTION @rb@_add(@member@, @bitmap@) RETURNS @bitmap@
  AS 'MODULE_PATHNAME', '@rb@_add_reversed' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_add(@member@, @bitmap@) IS 'adds a member';

CREATE OPERATOR | (LEFTARG = @member@, RIGHTARG = @bitmap@, FUNCTION = @rb@_add);
COMMENT ON OPERATOR | (@member@, @bitmap@) IS 'adds a member';

CREATE FUNCTION @rb@_remove(@bitmap@, @member@) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_remove(@bitmap@, @member@) IS 'removes a member';

CREATE OPERATOR - (LEFTARG = @bitmap@, RIGHTARG = @member@, FUNCTION = @rb@_remove);
COMMENT ON OPERATOR - (@bitmap@, @member@) IS 'removes a member';

CREATE FUNCTION @rb@_contains(@bitmap@, @member@) RETURNS boolean
  AS 'MODULE_PATHNAME', '@rb@_exists' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2
  SUPPORT @rb@_predicate_support;
COMMENT ON FUNCTION @rb@_contains(@bitmap@, @member@) IS 'has the member';

CREATE OPERATOR @> (LEFTARG = @bitmap@, RIGHTARG = @member@, FUNCTION = @rb@_contains,
  COMMUTATOR = <@, RESTRICT = @rb@_predicate_sel, JOIN = @rb@_predicate_joinsel);
COMMENT ON OPERATOR @> (@bitmap@, @member@) IS 'has the member';

CREATE FUNCTION @rb@_containedby(@member@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME', '@rb@_exists_reversed' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2
  SUPPORT @rb@_predicate_support;
COMMENT ON FUNCTION @rb@_containedby(@member@, @bitmap@) IS 'is a member of';

CREATE OPERATOR <@ (LEFTARG = @member@, RIGHTARG = @bitmap@, FUNCTION = @rb@_containedby,
  COMMUTATOR = @>, RESTRICT = @rb@_predicate_sel, JOIN = @rb@_predicate_joinsel);
COMMENT ON OPERATOR <@ (@member@, @bitmap@) IS 'is a member of';

CREATE FUNCTION @rb@_cardinality(@bitmap@) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2
  SUPPORT @rb@_cardinality_support;
COMMENT ON FUNCTION @rb@_cardinality(@bitmap@) IS 'number of members';

CREATE FUNCTION @rb@_is_empty(@bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION @rb@_is_empty(@bitmap@) IS 'has no members';

CREATE FUNCTION @rb@_min(@bitmap@) RETURNS @member@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION @rb@_min(@bitmap@) IS 'first member in unsigned order';

CREATE FUNCTION @rb@_max(@bitmap@) RETURNS @member@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION @rb@_max(@bitmap@) IS 'last member in unsigned order';

CREATE FUNCTION @rb@_rank(@bitmap@, @member@) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION @rb@_rank(@bitmap@, @member@) IS 'number of members at or below a value';

CREATE FUNCTION @rb@_index(@bitmap@, @member@) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION @rb@_index(@bitmap@, @member@) IS 'place of a member from 0, or -1';
