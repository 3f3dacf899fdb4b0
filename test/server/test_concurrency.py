"""Clients that write to the same rows at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

CLIENTS = 8
ROWS = 3
TURNS = 45
BATCH = 40


@pytest.mark.parametrize(("rb", "bitmap"), [("rb", "roaringbitmap"), ("rb64", "roaringbitmap64")])
def test_upserts_lose_no_member(server, db, rb, bitmap):
    # The rows start empty, and are TOASTed after a quarter of the turns.
    db.execute(f"CREATE TABLE t (id int PRIMARY KEY, b {bitmap})")

    def members(client, turn):
        return [((i * TURNS + turn) * CLIENTS + client) * 11 for i in range(BATCH)]

    def upsert(client):
        with server.connect(db.info.dbname) as connection:
            for turn in range(TURNS):
                connection.execute(
                    f"""INSERT INTO t SELECT %s, {rb}_build_agg(m) FROM unnest(%s::int[]) m
                        ON CONFLICT (id) DO UPDATE SET b = t.b | excluded.b""",
                    [turn % ROWS, members(client, turn)],
                )

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(upsert, range(CLIENTS)))

    stored = db.execute(f"SELECT {rb}_to_array(b), pg_column_size(b) FROM t ORDER BY id").fetchall()
    assert [found for found, _ in stored] == [
        sorted(
            member
            for client in range(CLIENTS)
            for turn in range(row, TURNS, ROWS)
            for member in members(client, turn)
        )
        for row in range(ROWS)
    ]
    assert all(size > 8192 for _, size in stored)
