-- The GIN operator class, which finds bitmaps by their members

CREATE FUNCTION @rb@_gin_extract_value(@bitmap@, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_gin_extract_value(@bitmap@, internal) IS 'GIN support';

CREATE FUNCTION @rb@_gin_extract_query(
  query @bitmap@,
  key_count internal,
  strategy smallint,
  partial_matches internal,
  extra_data internal,
  null_flags internal,
  search_mode internal
) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_gin_extract_query(
  @bitmap@, internal, smallint, internal, internal, internal, internal
) IS 'GIN support';

CREATE FUNCTION @rb@_gin_triconsistent(
  found internal,
  strategy smallint,
  query @bitmap@,
  key_count integer,
  extra_data internal,
  keys internal,
  null_flags internal
) RETURNS "char"
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @rb@_gin_triconsistent(
  internal, smallint, @bitmap@, integer, internal, internal, internal
) IS 'GIN support';

-- Keys are compared by the default btree class of their type.
CREATE OPERATOR CLASS @bitmap@_ops DEFAULT FOR TYPE @bitmap@ USING gin AS
  OPERATOR 1 &&,
  OPERATOR 2 @>,
  OPERATOR 3 <@,
  OPERATOR 4 =,
  OPERATOR 5 @> (@bitmap@, @member@),
  FUNCTION 2 @rb@_gin_extract_value(@bitmap@, internal),
  FUNCTION 3 @rb@_gin_extract_query(
    @bitmap@, internal, smallint, internal, internal, internal, internal),
  FUNCTION 6 @rb@_gin_triconsistent(
    internal, smallint, @bitmap@, integer, internal, internal, internal),
  STORAGE @member@;
COMMENT ON OPERATOR CLASS @bitmap@_ops USING gin IS 'a key for each member';
COMMENT ON OPERATOR FAMILY @bitmap@_ops USING gin IS 'a key for each member';
