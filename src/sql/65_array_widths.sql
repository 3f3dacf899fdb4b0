-- Casts to and from arrays of the other width. All keep the signed value.

CREATE FUNCTION rb_from_bigints(bigint[]) RETURNS roaringbitmap
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN rb_build($1::integer[]);
COMMENT ON FUNCTION rb_from_bigints(bigint[]) IS 'cast from bigint[]';

CREATE CAST (bigint[] AS roaringbitmap) WITH FUNCTION rb_from_bigints(bigint[]);
COMMENT ON CAST (bigint[] AS roaringbitmap) IS 'the set of the elements';

CREATE FUNCTION rb_to_bigints(roaringbitmap) RETURNS bigint[]
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN rb_to_array($1)::bigint[];
COMMENT ON FUNCTION rb_to_bigints(roaringbitmap) IS 'cast to bigint[]';

CREATE CAST (roaringbitmap AS bigint[]) WITH FUNCTION rb_to_bigints(roaringbitmap);
COMMENT ON CAST (roaringbitmap AS bigint[]) IS 'the members, in unsigned order';

CREATE FUNCTION rb64_from_integers(integer[]) RETURNS roaringbitmap64
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN rb64_build($1::bigint[]);
COMMENT ON FUNCTION rb64_from_integers(integer[]) IS 'cast from integer[]';

CREATE CAST (integer[] AS roaringbitmap64) WITH FUNCTION rb64_from_integers(integer[]);
COMMENT ON CAST (integer[] AS roaringbitmap64) IS 'the set of the elements';

CREATE FUNCTION rb64_to_integers(roaringbitmap64) RETURNS integer[]
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN rb64_to_array($1)::integer[];
COMMENT ON FUNCTION rb64_to_integers(roaringbitmap64) IS 'cast to integer[]';

CREATE CAST (roaringbitmap64 AS integer[]) WITH FUNCTION rb64_to_integers(roaringbitmap64);
COMMENT ON CAST (roaringbitmap64 AS integer[]) IS 'the members, in unsigned order';
