-- Casts to and from arrays. They are explicit, so that they make no call ambiguous.

CREATE CAST (@member@[] AS @bitmap@) WITH FUNCTION @rb@_build(@member@[]);
COMMENT ON CAST (@member@[] AS @bitmap@) IS 'the set of the elements';

CREATE CAST (@bitmap@ AS @member@[]) WITH FUNCTION @rb@_to_array(@bitmap@);
COMMENT ON CAST (@bitmap@ AS @member@[]) IS 'the members, in unsigned order';

-- Arrays of the other width. Elements keep their signed values.

CREATE FUNCTION @rb@_from_@other@s(@other@[]) RETURNS @bitmap@
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN @rb@_build($1::@member@[]);
COMMENT ON FUNCTION @rb@_from_@other@s(@other@[]) IS 'cast from @other@[]';

CREATE CAST (@other@[] AS @bitmap@) WITH FUNCTION @rb@_from_@other@s(@other@[]);
COMMENT ON CAST (@other@[] AS @bitmap@) IS 'the set of the elements';

CREATE FUNCTION @rb@_to_@other@s(@bitmap@) RETURNS @other@[]
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN @rb@_to_array($1)::@other@[];
COMMENT ON FUNCTION @rb@_to_@other@s(@bitmap@) IS 'cast to @other@[]';

CREATE CAST (@bitmap@ AS @other@[]) WITH FUNCTION @rb@_to_@other@s(@bitmap@);
COMMENT ON CAST (@bitmap@ AS @other@[]) IS 'the members, in unsigned order';
