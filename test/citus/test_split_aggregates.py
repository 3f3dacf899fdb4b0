"""Every aggregate runs on the workers, and gives what one server would."""

import pytest

from aggregation import by_team, draw_rows, find_aggregates, load_rows
from harness import plan_of

ROWS = draw_rows()


@pytest.fixture
def aggregates(db):
    load_rows(db, ROWS)
    db.execute("SELECT create_distributed_table('facts', 'number')")
    return find_aggregates(db)


def split(db, query):
    """The rows of a query whose aggregates the workers begin."""
    plan = plan_of(db, query)
    assert "worker_partial_agg" in plan, plan
    return db.execute(query).fetchall()


def check_teams(db, aggregates, table="facts", run=split):
    for aggregate in aggregates:
        query = f"SELECT team, {aggregate.shown(aggregate.call)} FROM {table} GROUP BY team"
        assert dict(run(db, query)) == by_team(aggregate, ROWS), aggregate.name


def plainly(db, query):
    return db.execute(query).fetchall()


@pytest.mark.parametrize(
    "setting",
    [
        "roaringbitmap.output_format = bytea",
        "roaringbitmap.output_format = 'array'",
        "bytea_output = escape",
        "citus.enable_binary_protocol = off",
        "enable_hashagg = off",
    ],
)
def test_groups(db, aggregates, setting):
    db.execute("SET citus.propagate_set_commands = local")
    with db.transaction():
        db.execute(f"SET LOCAL {setting}")
        check_teams(db, aggregates)


@pytest.mark.parametrize(
    ("condition", "keeps"),
    [
        ("true", lambda row: True),
        ("team = 1", lambda row: row.team == 1),  # seven shards have no row
        ("team = 0", lambda row: row.team == 0),  # only NULLs
        ("team < 0", lambda row: False),
    ],
)
def test_whole_table_and_filter(db, aggregates, condition, keeps):
    for aggregate in aggregates:
        expected = [(aggregate.expected(filter(keeps, ROWS)),)]
        where = f"SELECT {aggregate.shown(aggregate.call)} FROM facts WHERE {condition}"
        assert split(db, where) == expected, aggregate.name
        filtered = aggregate.shown(f"{aggregate.call} FILTER (WHERE {condition})")
        assert split(db, f"SELECT {filtered} FROM facts") == expected, aggregate.name


def test_having(db, aggregates):
    for aggregate in aggregates:
        teams = by_team(aggregate, ROWS)
        query = f"SELECT team FROM facts GROUP BY team HAVING {aggregate.shown(aggregate.call)}"
        found = split(db, f"{query} = '{str(teams[3]).replace('[', '{').replace(']', '}')}'")
        assert sorted(found) == [(team,) for team in sorted(teams) if teams[team] == teams[3]]


def test_all_in_one_query(db, aggregates):
    columns = ", ".join(aggregate.shown(aggregate.call) for aggregate in aggregates)
    [found] = split(db, f"SELECT {columns} FROM facts WHERE team = 3")
    assert list(found) == [by_team(aggregate, ROWS)[3] for aggregate in aggregates]


def test_groups_by_the_distribution_column_stay_on_the_workers(db, aggregates):
    for aggregate in aggregates:
        query = f"SELECT number, {aggregate.shown(aggregate.call)} FROM facts GROUP BY number"
        assert "coord_combine_agg" not in plan_of(db, query)
        assert dict(plainly(db, query)) == {row.number: aggregate.expected([row]) for row in ROWS}


def test_reference_table(db, aggregates):
    db.execute("CREATE TABLE copied AS TABLE facts; SELECT create_reference_table('copied')")
    check_teams(db, aggregates, "copied", run=plainly)


def test_join_with_a_reference_table(db, aggregates):
    db.execute("CREATE TABLE teams AS SELECT DISTINCT team FROM facts")
    db.execute("SELECT create_reference_table('teams')")
    check_teams(db, aggregates, "facts JOIN teams USING (team)")


def test_columnar_table(db, aggregates):
    db.execute("CREATE TABLE striped (LIKE facts) USING columnar")
    db.execute("SELECT create_distributed_table('striped', 'number')")
    db.execute("INSERT INTO striped TABLE facts")
    check_teams(db, aggregates, "striped")


def test_ordinary_user(cluster, db, aggregates):
    db.execute("CREATE ROLE analyst LOGIN")
    db.execute("GRANT USAGE ON SCHEMA scratch TO analyst; GRANT SELECT ON facts TO analyst")
    with cluster.coordinator.connect(user="analyst") as analyst:
        check_teams(analyst, aggregates, "scratch.facts")


def test_query_from_a_worker(cluster, aggregates):
    with cluster.workers[0].connect() as worker:
        check_teams(worker, aggregates, "scratch.facts")


def test_parallel_plans_on_the_workers(db, aggregates):
    db.execute("SET citus.propagate_set_commands = local")
    with db.transaction():
        for setting in ("parallel_setup_cost", "min_parallel_table_scan_size"):
            db.execute(f"SET LOCAL {setting} = 0")
        db.execute("SET LOCAL parallel_tuple_cost = 0")
        check_teams(db, [aggregate for aggregate in aggregates if "_xor_agg" in aggregate.name])


def test_ordered_and_distinct_inputs_are_gathered(db, aggregates):
    members = {row.member for row in ROWS} - {None}
    for arguments in ("member ORDER BY tag", "DISTINCT member"):
        query = f"SELECT rb_cardinality(rb_build_agg({arguments})) FROM facts"
        assert "worker_partial_agg" not in plan_of(db, query)
        assert plainly(db, query) == [(len(members),)]


def test_window_over_split_groups(db, aggregates):
    query = """SELECT team, rb_or_cardinality_agg(rb_or_agg(bitmap))
                            OVER (ORDER BY team ROWS 1 PRECEDING) FROM facts GROUP BY team"""
    [union] = [aggregate for aggregate in aggregates if aggregate.name == "rb_or_cardinality_agg"]
    assert dict(split(db, query)) == {
        team: union.expected(row for row in ROWS if team - 1 <= row.team <= team)
        for team in range(5)
    }


def test_arguments_that_are_cast_implicitly(db, aggregates):
    db.execute("ALTER TABLE facts ALTER tag TYPE varchar(5), ALTER member64 TYPE integer")
    check_teams(db, aggregates)


@pytest.mark.parametrize(("rb", "bits"), [("rb", ""), ("rb64", "64")])
class TestEachWidth:
    def test_union_of_singletons(self, db, aggregates, rb, bits):
        union = f"{rb}_or_agg({rb}_build(ARRAY[member{bits}]))"
        [(found,)] = split(db, f"SELECT {rb}_to_array({union}) FROM facts WHERE member IS NOT NULL")
        assert set(found) == {row.member for row in ROWS} - {None}

    def test_aggregates_inside_expressions(self, db, aggregates, rb, bits):
        sql = [f"{rb}_or_agg(bitmap{bits}) FILTER (WHERE tag = '{tag}')" for tag in "abc"]
        a, b, c = ({m for r in ROWS if r.tag == tag for m in r.bitmap or ()} for tag in "abc")
        query = "SELECT {rb}_cardinality({0} - {1}), {rb}_cardinality(({0} & {1}) # {2}) + 1"
        found = split(db, f"{query.format(*sql, rb=rb)} FROM facts")
        assert found == [(len(a - b), len((a & b) ^ c) + 1)]

    def test_upsert(self, db, aggregates, rb, bits):
        db.execute(f"CREATE TABLE totals (team int PRIMARY KEY, bitmap roaringbitmap{bits})")
        db.execute("SELECT create_distributed_table('totals', 'team')")
        for half in (0, 1, 1):
            upsert = f"""
                INSERT INTO totals SELECT team, {rb}_or_agg(bitmap{bits}) FROM facts
                WHERE number % 2 = {half} AND bitmap IS NOT NULL GROUP BY team
                ON CONFLICT (team) DO UPDATE SET bitmap = totals.bitmap | excluded.bitmap"""
            assert "worker_partial_agg" in plan_of(db, upsert)
            db.execute(upsert)
        [union] = [aggregate for aggregate in aggregates if aggregate.name == f"{rb}_or_agg"]
        found = plainly(db, f"SELECT team, {rb}_to_array(bitmap) FROM totals")
        assert dict(found) | {0: None} == by_team(union, ROWS)


@pytest.mark.parametrize("mode", ["block_writes", "force_logical"])
def test_moving_a_shard_keeps_the_bytes(db, aggregates, mode):
    # Not the smallest form of {1,2}, so that writing it anew would show.
    db.execute(r"""UPDATE facts SET bitmap = '\x3b3000000100000100010001000100' WHERE number = 5""")
    stored = "SELECT number, bitmap::bytea, bitmap64::bytea FROM facts ORDER BY number"
    before = plainly(db, stored)
    place = """SELECT shardid, nodeport FROM pg_dist_shard_placement
               WHERE shardid = get_shard_id_for_distribution_column('facts', 5)"""
    [(shard, source)] = plainly(db, place)
    [(target,)] = plainly(
        db, f"SELECT nodeport FROM pg_dist_node WHERE groupid > 0 AND nodeport <> {source}"
    )
    db.execute(
        "SELECT citus_move_shard_placement(%s, '127.0.0.1', %s, '127.0.0.1', %s, %s)",
        [shard, source, target, mode],
    )
    assert plainly(db, place) == [(shard, target)]
    assert plainly(db, stored) == before
