"""A table of bitmaps of every shape, each beside an array of its members to check it against."""

from itertools import product

from harness import Connection, plan_of

# Each gives members in unsigned order, from i = 1 to the count.
SHAPES = {
    "empty": (0, "i"),
    "tiny": (3, "id + i"),
    "signed": (6, "(ARRAY[0, 92, 2147483647, -2147483648, -92, -1])[i]"),
    "sparse": (2000, "id + i * 1000003"),
    "dense": (20000, "id + i * 3"),
    "runs": (5000, "id + i + i / 100 * 30000"),
}


def create_samples(db: Connection) -> None:
    db.execute("""
        CREATE TABLE samples (
          id int PRIMARY KEY, members int[], narrow roaringbitmap, wide roaringbitmap64)""")


def add_samples(db: Connection, first_id: int = 0) -> None:
    for number, (count, member) in enumerate(SHAPES.values(), first_id):
        db.execute(f"""
            INSERT INTO samples
            SELECT id, members, rb_build(members), rb64_build(members::bigint[])
            FROM (VALUES ({number})) AS ids (id), LATERAL (
              SELECT ARRAY(SELECT {member} FROM generate_series(1, {count}) i) AS members) AS m""")


def sound_samples(db: Connection, table: str = "samples") -> list[int]:
    """The ids of the rows whose bitmaps have exactly their members."""
    rows = db.execute(f"""
        SELECT id FROM {table}
        WHERE rb_to_array(narrow) = members AND rb64_to_array(wide) = members::bigint[]
        ORDER BY id""")
    return [number for (number,) in rows]


def all_samples(*first_ids: int) -> list[int]:
    """The ids that add_samples() makes from these."""
    return [first + number for first in first_ids for number in range(len(SHAPES))]


# The predicate of each index leaves the planner no other. A btree holds only small values.
INDEXES = {
    "btree": ("cardinality(members) < 100", "="),
    "hash": ("id::text <> 'hash'", "="),
    "gin": ("id::text <> 'gin'", "@>"),
}
COLUMNS = ["narrow", "wide"]


def index_samples(db: Connection) -> None:
    for method, (predicate, _) in INDEXES.items():
        for column in COLUMNS:
            db.execute(f"""
                CREATE INDEX {column}_{method} ON samples USING {method} ({column})
                WHERE {predicate}""")


def check_indexes(db: Connection) -> None:
    """Each index finds the rows that a plain scan does, given each row's first members or all."""
    for (method, (predicate, operator)), column in product(INDEXES.items(), COLUMNS):
        rb = "rb" if column == "narrow" else "rb64"
        probe = f"{rb}_select(probe.{column}, 2)" if method == "gin" else f"probe.{column}"
        query = f"""
            SELECT ARRAY(SELECT id FROM samples WHERE {column} {operator} {probe} AND {predicate}
                         ORDER BY id + 0)
            FROM samples AS probe ORDER BY id + 0"""
        db.execute("SET jit = off; SET enable_indexscan = off; SET enable_bitmapscan = off")
        scanned = db.execute(query, prepare=False).fetchall()
        db.execute("SET enable_seqscan = off; RESET enable_indexscan; RESET enable_bitmapscan")
        plan = plan_of(db, query)
        assert f"{column}_{method}" in plan, plan
        assert db.execute(query, prepare=False).fetchall() == scanned
        db.execute("RESET enable_seqscan")
