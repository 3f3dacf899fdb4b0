-- Casts to and from arrays. They are explicit, so that they make no call ambiguous.

CREATE CAST (@member@[] AS @bitmap@) WITH FUNCTION @rb@_build(@member@[]);
COMMENT ON CAST (@member@[] AS @bitmap@) IS 'the set of the elements';

CREATE CAST (@bitmap@ AS @member@[]) WITH FUNCTION @rb@_to_array(@bitmap@);
COMMENT ON CAST (@bitmap@ AS @member@[]) IS 'the members, in unsigned order';
