-- The type, its input and output, and its casts to and from bytes

CREATE TYPE @bitmap@;

CREATE FUNCTION @bitmap@_in(cstring) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_in(cstring) IS 'text input: a list of members, or bytes';

CREATE FUNCTION @bitmap@_out(@bitmap@) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_out(@bitmap@) IS 'text output, as roaringbitmap.output_format says';

CREATE FUNCTION @bitmap@_recv(internal) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_recv(internal) IS 'binary input';

CREATE FUNCTION @bitmap@_send(@bitmap@) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @bitmap@_send(@bitmap@) IS 'binary output';

-- External storage is never compressed, so a part of a value can be read alone.
CREATE TYPE @bitmap@ (
  INPUT = @bitmap@_in,
  OUTPUT = @bitmap@_out,
  RECEIVE = @bitmap@_recv,
  SEND = @bitmap@_send,
  STORAGE = external
);
COMMENT ON TYPE @bitmap@ IS 'set of @bits@-bit integers in the portable Roaring format';

CREATE FUNCTION @bitmap@(bytea) RETURNS @bitmap@
  AS 'MODULE_PATHNAME', '@rb@_from_bytea' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION @bitmap@(bytea) IS 'the set in portable bytes, validated';

CREATE CAST (bytea AS @bitmap@) WITH FUNCTION @bitmap@(bytea);
COMMENT ON CAST (bytea AS @bitmap@) IS 'validates portable bytes';

CREATE CAST (@bitmap@ AS bytea) WITHOUT FUNCTION;
COMMENT ON CAST (@bitmap@ AS bytea) IS 'the stored bytes';

CREATE FUNCTION @rb@_runoptimize(@bitmap@) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_runoptimize(@bitmap@) IS 'the same set in its smallest form';
