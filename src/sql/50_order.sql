-- Order and hash, for sorting, grouping, joins, partitions, and btree and hash indexes

CREATE FUNCTION @rb@_lt(@bitmap@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_lt(@bitmap@, @bitmap@) IS 'sorts before';

CREATE OPERATOR < (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_lt,
  COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (@bitmap@, @bitmap@) IS 'sorts before';

CREATE FUNCTION @rb@_le(@bitmap@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_le(@bitmap@, @bitmap@) IS 'sorts before or equals';

CREATE OPERATOR <= (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_le,
  COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (@bitmap@, @bitmap@) IS 'sorts before or equals';

CREATE FUNCTION @rb@_ge(@bitmap@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_ge(@bitmap@, @bitmap@) IS 'sorts after or equals';

CREATE OPERATOR >= (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_ge,
  COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (@bitmap@, @bitmap@) IS 'sorts after or equals';

CREATE FUNCTION @rb@_gt(@bitmap@, @bitmap@) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_gt(@bitmap@, @bitmap@) IS 'sorts after';

CREATE OPERATOR > (LEFTARG = @bitmap@, RIGHTARG = @bitmap@, FUNCTION = @rb@_gt,
  COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (@bitmap@, @bitmap@) IS 'sorts after';

CREATE FUNCTION @rb@_cmp(@bitmap@, @bitmap@) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_cmp(@bitmap@, @bitmap@) IS '-1, 0 or 1, by the lists of members';

CREATE FUNCTION @rb@_sortsupport(internal) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_sortsupport(internal) IS 'sort support';

-- Equal sets may differ in their bytes, so there is no function 4 to allow deduplication.
CREATE OPERATOR CLASS @bitmap@_ops DEFAULT FOR TYPE @bitmap@ USING btree AS
  OPERATOR 1 <,
  OPERATOR 2 <=,
  OPERATOR 3 =,
  OPERATOR 4 >=,
  OPERATOR 5 >,
  FUNCTION 1 @rb@_cmp(@bitmap@, @bitmap@),
  FUNCTION 2 @rb@_sortsupport(internal);
COMMENT ON OPERATOR CLASS @bitmap@_ops USING btree IS 'the order of the lists of members';
COMMENT ON OPERATOR FAMILY @bitmap@_ops USING btree IS 'the order of the lists of members';

CREATE FUNCTION @rb@_hash(@bitmap@) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_hash(@bitmap@) IS '32-bit hash of the members';

CREATE FUNCTION @rb@_hash_extended(@bitmap@, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @rb@_hash_extended(@bitmap@, bigint) IS '64-bit hash of the members, with a seed';

CREATE OPERATOR CLASS @bitmap@_ops DEFAULT FOR TYPE @bitmap@ USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 @rb@_hash(@bitmap@),
  FUNCTION 2 @rb@_hash_extended(@bitmap@, bigint);
COMMENT ON OPERATOR CLASS @bitmap@_ops USING hash IS 'the hash of the members';
COMMENT ON OPERATOR FAMILY @bitmap@_ops USING hash IS 'the hash of the members';
