-- Samples, and the ways to divide a set

CREATE FUNCTION @rb@_sample(bitmap @bitmap@, count bigint, seed bigint DEFAULT 0) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION @rb@_sample(@bitmap@, bigint, bigint)
  IS 'a uniform, repeatable sample of that many members';

CREATE FUNCTION @rb@_split(bitmap @bitmap@, parts integer, seed bigint DEFAULT 0)
  RETURNS TABLE (part integer, members @bitmap@)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 10;
COMMENT ON FUNCTION @rb@_split(@bitmap@, integer, bigint)
  IS 'random groups, in which a member''s place never changes';

CREATE FUNCTION @rb@_shards(bitmap @bitmap@, width bigint)
  RETURNS TABLE (shard bigint, members @bitmap@)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20 ROWS 100;
COMMENT ON FUNCTION @rb@_shards(@bitmap@, bigint)
  IS 'the members, grouped by their unsigned value divided by width';

CREATE FUNCTION @rb@_group_elements_by_source(bitmaps @bitmap@[])
  RETURNS TABLE (sources integer[], members @bitmap@)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 20;
COMMENT ON FUNCTION @rb@_group_elements_by_source(@bitmap@[])
  IS 'the members, grouped by which of the bitmaps hold them';

CREATE FUNCTION @rb@_jaccard_index(@bitmap@, @bitmap@) RETURNS float8
  AS 'MODULE_PATHNAME', '@rb@_jaccard_dist' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION @rb@_jaccard_index(@bitmap@, @bitmap@)
  IS 'similarity: intersection size over union size';
