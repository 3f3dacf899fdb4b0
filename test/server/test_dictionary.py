"""Dictionaries, alone and under concurrent loads."""

import random
from concurrent.futures import ThreadPoolExecutor

import psycopg.errors as errors
import pytest
from widths import names_of_both_widths

from harness import value, wait_until


def encode(db, keys, rb="rb", dictionary="d"):
    query = f"SELECT {rb}_dictionary_encode(%s, %s)::bigint[]"
    return db.execute(query, [dictionary, keys]).fetchone()[0]


def keys_by_id(db, table="d"):
    """Which also shows that the ids are dense from 0."""
    rows = db.execute(f"SELECT id, key FROM {table} ORDER BY id").fetchall()
    assert [number for number, _ in rows] == list(range(len(rows)))
    return [key for _, key in rows]


@pytest.fixture
def other(server, database, db):
    """A second session, beside a dictionary d with the key a."""
    db.execute("SELECT rb_dictionary_create('d')")
    encode(db, ["a"])
    with server.connect(database) as connection:
        yield connection


@names_of_both_widths
def test_ids_are_dense_and_none_is_wasted(db, w):
    db.execute(f"SELECT {w.rb}_dictionary_create('d')")
    assert encode(db, [], w.rb) == encode(db, [None], w.rb) == []
    assert encode(db, ["m", "c", None, "m", "x"], w.rb) == [0, 1, 2]
    with db.transaction(force_rollback=True):
        assert encode(db, ["lost"], w.rb) == [3]
    assert encode(db, ["x", "new", "m"], w.rb) == [0, 2, 3]
    assert value(db, f"SELECT {w.rb}_dictionary_add('d', '{{{{c,b}},{{a,b}}}}')") == 2
    db.execute("CREATE VIEW facts AS SELECT nullif(n % 4, 2) AS code FROM generate_series(1, 9) n")
    add = f"SELECT {w.rb}_dictionary_add('d', 'facts', 'code')"
    assert [value(db, add), value(db, add)] == [3, 0]
    assert keys_by_id(db) == ["m", "c", "x", "new", "b", "a", "0", "1", "3"]
    assert value(db, f"SELECT pg_typeof(id) = '{w.member}'::regtype FROM d LIMIT 1")


@pytest.mark.parametrize("collation", ["default", "POSIX"])
def test_keys_may_have_another_collation(db, collation):
    db.execute(f"""
        CREATE TABLE d (key text COLLATE "{collation}" PRIMARY KEY, id int UNIQUE);
        CREATE TABLE facts AS SELECT unnest('{{z,b,y}}'::text[]) COLLATE "C" AS code""")
    assert encode(db, ["b", "a", "b"]) == [0, 1]
    assert value(db, "SELECT rb_dictionary_add('d', 'facts', 'code')") == 2
    assert keys_by_id(db) == ["b", "a", "y", "z"]


@names_of_both_widths
def test_decode(db, w):
    def decoded(bitmap):
        return value(db, f"SELECT ARRAY(SELECT {w.rb}_dictionary_decode('d', {bitmap}))")

    db.execute(f"SELECT {w.rb}_dictionary_create('d')")
    assert decoded("'{0}'") == []
    assert decoded(f"{w.rb}_dictionary_encode('d', '{{z,y,x}}')") == ["z", "y", "x"]
    assert decoded("'{-1,0,2,3}'") == ["z", "x"]
    assert decoded(f"{w.rb}_fill('{{}}', 1, {2**32})") == ["y", "x"]
    assert decoded("'{}'") == decoded("NULL") == []


def test_names_and_keys_stay_data(db):
    name = value(db, """SELECT quote_ident('Odd "x"; SELECT 1/0; %s.y')""")
    keys = ["", " ", "a", "A", "NULL", "'); SELECT 1/0; --", '{"\\}', "%s$1", "é", "e\u0301", "金"]
    created = db.execute("SELECT rb_dictionary_create(%s)::text", [name]).fetchone()[0]
    assert created == name
    assert encode(db, keys, dictionary=name) == list(range(len(keys)))
    source = '"from; %"'
    db.execute(f"CREATE TEMP TABLE {source} AS SELECT 'last' AS {name}")
    add = "SELECT rb_dictionary_add(%s, %s, (parse_ident(%s))[1]::name)"
    assert db.execute(add, [name, source, name]).fetchone() == (1,)
    assert keys_by_id(db, name) == [*keys, "last"]


def test_works_under_any_search_path(db):
    db.execute("""
        CREATE SCHEMA "Ext"; ALTER EXTENSION roaringbitmap SET SCHEMA "Ext";
        CREATE SCHEMA app; CREATE TABLE app.facts AS SELECT 'c' AS key;
        CREATE DOMAIN text AS integer;
        CREATE FUNCTION unnest(pg_catalog.text[]) RETURNS integer RETURN 1 / 0;
        CREATE OPERATOR = (
          LEFTARG = pg_catalog.text, RIGHTARG = pg_catalog.text, FUNCTION = textne);
        CREATE OPERATOR + (LEFTARG = bigint, RIGHTARG = integer, FUNCTION = int84mi);
        SET search_path = public, pg_catalog""")
    assert value(db, """SELECT "Ext".rb_dictionary_create('App.D')::name""") == "app.d"
    assert encode(db, ["a", "b"], '"Ext".rb', "app.d") == [0, 1]
    db.execute("""SELECT "Ext".rb_dictionary_add('app.d', 'app.facts', 'key')""")
    decode = """SELECT ARRAY(SELECT "Ext".rb_dictionary_decode('app.d', '{0,2}'))"""
    assert value(db, decode) == ["a", "c"]


def test_has_the_callers_rights(db, other):
    db.execute("CREATE ROLE dictionary_clerk; CREATE TABLE secret AS SELECT 's' AS key")
    other.execute("SET ROLE dictionary_clerk")
    for grant, call in [
        ("SELECT ON d", "rb_dictionary_encode('d', '{a}')"),
        ("INSERT ON d", "rb_dictionary_encode('d', '{b}')"),
        ("SELECT ON secret", "rb_dictionary_add('d', 'secret', 'key')"),
    ]:
        with pytest.raises(errors.InsufficientPrivilege):
            other.execute(f"SELECT {call}")
        db.execute(f"GRANT {grant} TO dictionary_clerk")
        other.execute(f"SELECT {call}")
    with pytest.raises(errors.InsufficientPrivilege):
        other.execute("SELECT rb_dictionary_create('pg_catalog.mine')")
    assert keys_by_id(db) == ["a", "b", "s"]


def test_mistakes_are_named(db, other):
    db.execute("CREATE TABLE loose (key text, id integer)")
    for call, error, words in [
        ("rb_dictionary_create('d')", errors.DuplicateTable, "already exists"),
        ("rb_dictionary_create('my keys')", errors.InvalidName, "quote_ident"),
        ("rb_dictionary_create('')", errors.InvalidName, "quote_ident"),
        ("rb_dictionary_create('nowhere.d')", errors.InvalidSchemaName, "nowhere"),
        ("rb_dictionary_encode('loose', '{a}')", errors.WrongObjectType, "unique columns"),
        ("rb_dictionary_encode('d_pkey', '{a}')", errors.WrongObjectType, "not a dictionary"),
        ("rb64_dictionary_decode('d', '{0}')", errors.WrongObjectType, "type bigint"),
        ("rb_dictionary_encode(1::regclass, '{a}')", errors.UndefinedTable, "OID 1"),
        ("rb_dictionary_add('d', 'loose', 'count')", errors.UndefinedColumn, '"count"'),
    ]:
        with pytest.raises(error, match=words):
            db.execute(f"SELECT {call}")
    db.execute(f"INSERT INTO d VALUES ('last', {2**31 - 1})")
    with pytest.raises(errors.NumericValueOutOfRange):
        encode(db, ["one too many"])


def test_survives_a_dump(server, db, other):
    encode(db, ["b"])
    server.run("pg_dump", "--format=custom", "--file=dictionary.dump", db.info.dbname)
    db.execute("DROP TABLE d; DROP EXTENSION roaringbitmap")
    server.run("pg_restore", "--exit-on-error", f"--dbname={db.info.dbname}", "dictionary.dump")
    assert encode(db, ["b", "c"]) == [1, 2]


@pytest.mark.parametrize(("ending", "keys"), [("COMMIT", "abcd"), ("ROLLBACK", "acd")])
def test_loaders_queue_until_commit(db, other, ending, keys):
    db.execute("BEGIN")
    encode(db, ["b", "c"])
    with ThreadPoolExecutor() as pool:
        second = pool.submit(encode, other, ["c", "d"])
        wait_until(db, "SELECT bool_or(NOT granted) FROM pg_locks")
        db.execute(ending)
        assert second.result() == [keys.index("c"), keys.index("d")]
    assert keys_by_id(db) == list(keys)


def test_only_loaders_of_new_keys_are_waited_for_and_only_by_loaders(db, other):
    other.execute("SET lock_timeout = '1ms'")
    with db.transaction():
        assert value(db, "SELECT rb_dictionary_add('d', '{a}')") == 0
        assert encode(other, ["b"]) == [1]
        encode(db, ["c"])
        assert value(db, "SELECT rb_dictionary_add('d', '{a}')") == 0
        with pytest.raises(errors.LockNotAvailable):
            encode(other, ["d"])
        other.execute("ANALYZE d; SET default_transaction_read_only = on")
        assert encode(other, ["a", "b"]) == [0, 1]
        assert value(other, "SELECT rb_dictionary_decode('d', '{1,2}')") == "b"


@pytest.mark.parametrize("level", ["REPEATABLE READ", "SERIALIZABLE"])
@pytest.mark.parametrize("key", ["b", "c"])
def test_a_stale_snapshot_must_retry(db, other, level, key):
    db.execute(f"BEGIN ISOLATION LEVEL {level}")
    assert encode(db, ["a"]) == [0]
    encode(other, ["b"])
    with pytest.raises(errors.SerializationFailure):
        encode(db, [key])
    db.execute("ROLLBACK AND CHAIN")
    assert encode(db, [key]) == ["abc".index(key)]
    db.execute("COMMIT")


def test_racing_loaders_agree(server, database, db, other):
    def load(seed):
        draw, seen = random.Random(seed), []
        with server.connect(database) as session:
            for _ in range(40):
                keys = [str(draw.randrange(600)) for _ in range(5)]
                level = draw.choice(["READ COMMITTED", "REPEATABLE READ"])
                session.execute(f"BEGIN ISOLATION LEVEL {level}")
                try:
                    ids = encode(session, keys)
                except errors.SerializationFailure:
                    assert level == "REPEATABLE READ"
                    ids = None
                keep = ids and draw.random() < 0.8
                session.execute("COMMIT" if keep else "ROLLBACK")
                seen += [(keys, ids)] if keep else []
        return seen

    with ThreadPoolExecutor(4) as pool:
        loads = [each for seen in pool.map(load, range(4)) for each in seen]
    stored = keys_by_id(db)
    assert len(loads) > 40
    assert all({stored[number] for number in ids} == set(keys) for keys, ids in loads)
    assert set(stored) == {"a"}.union(*(keys for keys, _ in loads))
