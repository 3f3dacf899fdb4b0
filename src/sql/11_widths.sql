-- Casts between the widths. Both keep the signed value.

CREATE FUNCTION rb64_from_roaringbitmap(roaringbitmap) RETURNS roaringbitmap64
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION rb64_from_roaringbitmap(roaringbitmap) IS 'the same signed values at 64 bits';

CREATE CAST (roaringbitmap AS roaringbitmap64)
  WITH FUNCTION rb64_from_roaringbitmap(roaringbitmap);
COMMENT ON CAST (roaringbitmap AS roaringbitmap64) IS 'keeps signed values';

CREATE FUNCTION rb64_to_roaringbitmap(roaringbitmap64) RETURNS roaringbitmap
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION rb64_to_roaringbitmap(roaringbitmap64)
  IS 'the same signed values at 32 bits, if they fit';

CREATE CAST (roaringbitmap64 AS roaringbitmap)
  WITH FUNCTION rb64_to_roaringbitmap(roaringbitmap64);
COMMENT ON CAST (roaringbitmap64 AS roaringbitmap) IS 'keeps signed values';
