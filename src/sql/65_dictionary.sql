-- Dictionaries, which give text keys dense ids

CREATE FUNCTION @rb@_dictionary_create(name text) RETURNS regclass
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION @rb@_dictionary_create(text) IS 'makes a table (key text, id @member@)';

CREATE FUNCTION @rb@_dictionary_add(dictionary regclass, keys text[]) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT COST 10000;
COMMENT ON FUNCTION @rb@_dictionary_add(regclass, text[])
  IS 'gives new keys the next ids, and counts them';

CREATE FUNCTION @rb@_dictionary_add(dictionary regclass, source regclass, key_column name)
  RETURNS bigint
  AS 'MODULE_PATHNAME', '@rb@_dictionary_add_column' LANGUAGE C VOLATILE STRICT COST 10000;
COMMENT ON FUNCTION @rb@_dictionary_add(regclass, regclass, name)
  IS 'gives the new keys in a column the next ids, and counts them';

CREATE FUNCTION @rb@_dictionary_encode(dictionary regclass, keys text[]) RETURNS @bitmap@
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT COST 10000;
COMMENT ON FUNCTION @rb@_dictionary_encode(regclass, text[])
  IS 'the ids of the keys, of which new ones are added';

-- A stable function would not see the keys that its own statement has just encoded.
CREATE FUNCTION @rb@_dictionary_decode(dictionary regclass, bitmap @bitmap@) RETURNS SETOF text
  AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT COST 10000;
COMMENT ON FUNCTION @rb@_dictionary_decode(regclass, @bitmap@)
  IS 'the keys of the members, in order of id';
