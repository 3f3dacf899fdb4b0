"""Samples, splits, shards, regions and the smaller tools, against plain SQL and plain Python."""

import collections
import itertools
import re

import psycopg.errors as errors
import pytest
from seeded_sets import assert_same_rows, load_sets, unsigned_sql
from widths import names_of_both_widths

from harness import REPOSITORY, value
from members import signed

pytestmark = names_of_both_widths

SEEDS = [0, 7, -1, -(2**63)]


def definitions():
    """The Python in which the manual promises what samples and splits are."""
    page = (REPOSITORY / "docs/reference.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], names)
    return names["random"], names["part"], names["sample"]


splitmix64, part_of, sample_of = definitions()


def test_sample_and_split_are_what_the_manual_defines(db, w):
    # The generator's usual test vector.
    assert [splitmix64(1234567, index) for index in (1, 2)] == [
        6457827717110365317,
        3203168211198807973,
    ]
    load_sets(db, w, 5)
    for (number, listed), seed in zip(db.execute("TABLE lists").fetchall(), itertools.cycle(SEEDS)):
        members = sorted(listed, key=lambda member: member % 2**w.bits)
        size = len(members)
        bitmap = f"(SELECT bitmap FROM sets WHERE id = {number})"
        for count in [0, 1, 100, size // 2, size // 2 + 1, size, 2**63 - 1]:
            ours = value(db, f"SELECT {w.rb}_sample({bitmap}, {count}, '{seed}')::bigint[]")
            assert ours == sample_of(members, count, seed)
            assert len(ours) == min(count, size)
        for parts in [1, 2, 7, 1000]:
            groups = [[] for _ in range(parts)]
            for member in members:
                groups[part_of(member, parts, seed)].append(member)
            ours = f"SELECT part, members::bigint[] FROM {w.rb}_split({bitmap}, {parts}, '{seed}')"
            assert db.execute(ours).fetchall() == list(enumerate(groups))


def chi_square(counts, cells):
    expected = sum(counts) / cells
    assert len(counts) == cells
    return sum((count - expected) ** 2 / expected for count in counts)


@pytest.mark.parametrize("count", [3, 4])
def test_every_sample_is_equally_likely(db, w, count):
    samples = db.execute(f"""
        SELECT {w.rb}_sample('{{1,2,3,70000,-1,-5,9}}', {count}, seed)::integer[]::text
        FROM generate_series(1, 7000) AS seed""")
    # There are 35 samples, and chance passes 66 once in a thousand times.
    assert chi_square(collections.Counter(samples).values(), 35) < 66


@pytest.mark.parametrize("step", [1, 65536])
def test_splits_are_even_and_independent_between_seeds(db, w, step):
    cells = db.execute(f"""
        SELECT {w.rb}_and_cardinality(a.members, b.members)
        FROM (SELECT {w.rb}_build_agg(n * {step}) AS ids FROM generate_series(0, 29999) AS n) AS s,
             {w.rb}_split(ids, 6, 1) AS a, {w.rb}_split(ids, 6, 2) AS b""")
    assert chi_square([count for (count,) in cells], 36) < 67


def test_shards(db, w):
    load_sets(db, w, 5)
    widths = f"(VALUES (1), (1000), (65536), (100000), ({2**32}), ({2**63 - 1})) AS w (width)"
    assert_same_rows(
        db,
        f"""SELECT id, width, mod(shard + {2**64}, {2**64}), {w.rb}_iterate(members)
            FROM sets, {widths}, {w.rb}_shards(bitmap, width)""",
        f"SELECT id, width, div({unsigned_sql('member', w)}, width), member FROM members, {widths}",
    )


@pytest.mark.parametrize("count", [3, 16])
def test_regions(db, w, count):
    load_sets(db, w, count)
    assert_same_rows(
        db,
        f"""SELECT sources, {w.rb}_iterate(members)
            FROM {w.rb}_group_elements_by_source(ARRAY(SELECT bitmap FROM sets ORDER BY id))""",
        "SELECT array_agg(id ORDER BY id), member FROM members GROUP BY member",
    )


def test_regions_number_the_elements_as_unnest_does(db, w):
    def regions(array):
        query = f"SELECT sources, members::integer[] FROM {w.rb}_group_elements_by_source(%s)"
        return db.execute(query, [array]).fetchall()

    expected = [([1], [1]), ([1, 4], [2]), ([4], [3])]
    assert regions('[5:8]={"{1,2}",NULL,"{}","{2,3}"}') == expected
    assert regions('{{"{1,2}",NULL},{"{}","{2,3}"}}') == expected
    assert regions("{}") == regions("{NULL}") == regions(None) == []


def test_jaccard_index_descent_and_casts(db, w):
    load_sets(db, w, 5)
    assert_same_rows(
        db,
        f"""SELECT b.id, {w.rb}_jaccard_index(a.bitmap, b.bitmap)
            FROM sets AS a, sets AS b WHERE a.id = 1""",
        """SELECT id, (SELECT avg((n = 2)::int::float8) FROM (
             SELECT count(*) AS n FROM (SELECT member FROM members WHERE id = 1 UNION ALL
                                        SELECT member FROM members WHERE id = sets.id) AS both_sets
             GROUP BY member) AS counted) FROM sets""",
    )
    order = f"PARTITION BY id ORDER BY {unsigned_sql('member', w)}"
    for rows, direction in [
        (f"{w.rb}_iterate_decrement(bitmap)", "DESC"),
        ("unnest(bitmap::bigint[])", "ASC"),
    ]:
        assert_same_rows(
            db,
            f"SELECT id, r.* FROM sets, {rows} WITH ORDINALITY AS r",
            f"SELECT id, member, row_number() OVER ({order} {direction}) FROM members",
        )


def test_casts_keep_signed_values_under_any_search_path(db, w):
    db.execute("CREATE SCHEMA x; ALTER EXTENSION roaringbitmap SET SCHEMA x; SET search_path = ''")
    for source, target in itertools.product(["integer", "bigint"], repeat=2):
        query = f"SELECT ARRAY[-1, 5, 5, 0]::{source}[]::x.{w.bitmap}::{target}[]"
        assert value(db, query) == [0, 5, -1]
        with pytest.raises(errors.NullValueNotAllowed):
            db.execute(f"SELECT ARRAY[1, NULL]::{source}[]::x.{w.bitmap}")
    with pytest.raises(errors.NumericValueOutOfRange):
        db.execute(f"SELECT ARRAY[{2**31}]::x.{w.bitmap}::integer[]")


def test_casts_leave_untyped_literals_alone(db, w):
    assert db.execute(f"""
        SELECT {w.bitmap}('{{1}}') = b, {w.rb}_cardinality('{{1}}'), {w.rb}_contains('{{1}}', 1),
               {w.rb}_add(2, '{{1}}')::integer[], b @> '{{1}}', (b | '{{3}}')::integer[],
               (b - '{{1}}')::integer[]
        FROM {w.rb}_build('{{1}}') AS b""").fetchone() == (True, 1, True, [1, 2], True, [1, 3], [])


def test_describe(db, w):
    described = db.execute(f"""
        SELECT d.*, length(b::bytea)
        FROM (SELECT {w.rb}_fill({w.rb}_build_agg(2 * n), 65536, 4 * 65536) | -1 | -70000 AS b
              FROM generate_series(0, 4999) AS n) AS s, {w.rb}_describe(b) AS d""").fetchone()
    assert described[:5] == (5000 + 3 * 65536 + 2, described[5], 2, 1, 3)


def test_work_goes_with_the_result_not_the_set(db, w):
    """Each of these would take minutes, member by member."""
    db.execute(f"CREATE TABLE t AS SELECT {w.rb}_fill('{{}}', 0, {2**32}) AS b")
    size = f"{w.rb}_cardinality"
    assert value(db, f"SELECT {size}({w.rb}_sample(b, 10)) FROM t") == 10
    assert value(db, f"SELECT {size}({w.rb}_sample(b, {2**32 - 10})) FROM t") == 2**32 - 10
    assert value(db, f"SELECT sum({size}(members)) FROM t, {w.rb}_shards(b, 1000000)") == 2**32
    assert value(db, f"SELECT ({w.rb}_shards(b, 1)).shard FROM t OFFSET 5 LIMIT 1") == 5
    top = value(db, f"SELECT {w.rb}_iterate_decrement(b) FROM t OFFSET 1 LIMIT 1")
    assert top == signed(2**32 - 2, w.bits)
    for copies in [2, 8]:
        regions = f"{w.rb}_group_elements_by_source(array_fill(b, ARRAY[{copies}]) || (b - 7))"
        sizes = value(db, f"SELECT array_agg({size}(members)) FROM t, {regions}")
        assert sizes == [1, 2**32 - 1]


def test_bad_arguments_and_limits(db, w):
    everyone = f"{w.rb}_fill('{{}}', 0, {2**32})"
    for call, error, words in [
        ("sample('{1}', -1)", errors.InvalidParameterValue, "count must be at least 0, not -1"),
        ("split('{1}', 0)", errors.InvalidParameterValue, "parts must be at least 1, not 0"),
        ("shards('{1}', -3)", errors.InvalidParameterValue, "width must be at least 1, not -3"),
        ("split('{1}', 65537)", errors.ProgramLimitExceeded, "65536"),
        (f"split({everyone}, 3)", errors.ProgramLimitExceeded, "1 GB"),
    ]:
        with pytest.raises(error, match=words):
            db.execute(f"SELECT {w.rb}_{call}")
