"""A backend's memory stays flat over a million calls, and over many errors and transactions."""

import pytest

from harness import value

# Counted by the server for its contexts, and by the kernel for whatever bypasses them.
SETUP = r"""
    SET jit = off;
    CREATE FUNCTION memory() RETURNS bigint[] RETURN ARRAY[
      (SELECT sum(used_bytes) FROM pg_backend_memory_contexts),
      substring(pg_read_file('/proc/self/status') FROM 'VmData:\s*(\d+)')::bigint * 1024];
    CREATE TABLE toasted AS
    SELECT id, {rb}_build_agg(i * 17 + id) AS b
    FROM generate_series(0, 39) id, generate_series(1, 2000) i GROUP BY id;
    CREATE INDEX ON toasted (id);
    CREATE TABLE indexed AS SELECT {rb}_fill('{{}}', i, i + 9) AS b FROM generate_series(1, 99) i;
    CREATE INDEX ON indexed (b);
    CREATE INDEX ON indexed USING gin (b);
    SELECT {rb}_dictionary_create('words');
    SET enable_seqscan = off"""

CALLS = [
    *(f"a {operator} b" for operator in ["&", "|", "#", "-", "&&", "=", "@>"]),
    "a < b",
    "{rb}_hash(a)",
    "a | i",
    "a @> i",
    "a >> i",
    "a & b | a",
    "a::text::{bitmap}",
    "a::bytea::{bitmap}",
    "'{{3,2,1}}'::text::{bitmap} | a",
    "{rb}_build({rb}_to_array(a))",
    "{rb}_cardinality(a # b)",
    "{rb}_flip(a, 5, i)",
    "{rb}_select(a, 2, 1)",
    "{rb}_runoptimize(a)",
    "{rb}_sample(b, 3, i)",
    "{rb}_describe(a)",
    "{rb}_import({rb}_export(a, 'java_roaring64bitmap'), 'java_roaring64bitmap')",
]

STATEMENTS = [
    "PERFORM {rb}_iterate(t.b) FROM toasted t WHERE id = i % 40 LIMIT 2",
    "PERFORM t.b & a, t.b @> i FROM toasted t, generate_series(1, 3) WHERE id = i / 20 % 40",
    """PERFORM {rb}_or_agg(x), {rb}_and_agg(x), {rb}_at_least_agg(x, 2), {rb}_build_agg(i),
               {rb}_eval_agg('t', 't', x) FROM unnest(ARRAY[a, b]) AS x""",
    "PERFORM FROM indexed x WHERE x.b = a | i % 40 OR x.b @> i OR x.b < '{{}}'",
    "PERFORM DISTINCT t.b FROM toasted t WHERE id IN (i % 40, 0) ORDER BY 1",
    "PERFORM {rb}_split(b, 2), {rb}_shards(b, 50), {rb}_iterate_decrement(a) LIMIT 2",
    "PERFORM {rb}_group_elements_by_source(ARRAY[a, b])",
    "PERFORM {rb}_dictionary_decode('words', {rb}_dictionary_encode('words', '{{a,b}}'))",
    "PERFORM {rb}_or_agg(x) OVER (ROWS 1 PRECEDING) FROM unnest(ARRAY[a, b, a]) AS x",
]

ERRORS = [
    "PERFORM ('{{1,2,' || i)::{bitmap}",
    "PERFORM substr(t.b::bytea, 1, 3000)::{bitmap} FROM toasted t WHERE id = i % 40",
    "PERFORM {rb}_or_agg(t.b | 1 / (1 - id)) FROM toasted t WHERE id < 2",
]


def attempt(statement):
    return f"BEGIN {statement}; ASSERT false; EXCEPTION WHEN data_exception THEN NULL; END"


def growth(db, rb, statements, turns):
    """The bytes gained within one call of a procedure, after a tenth as many turns to warm up."""
    names = {"rb": rb, "bitmap": rb.replace("rb", "roaringbitmap")}
    db.execute(SETUP.format(**names))
    db.execute(
        f"""
        CREATE PROCEDURE run(INOUT gained bigint[] = NULL) AS $$
        DECLARE
          a {{bitmap}} := '{{{{1,2,3,70000,-5}}}}';
          b {{bitmap}} := {{rb}}_fill(a, 2, 100);
          before bigint[];
          latest bigint[];
          result boolean;
        BEGIN
          FOR i IN 1..{turns + turns // 10} LOOP
            {"; ".join(statements)};
            IF i IN (1, 2, {turns // 10}, {turns + turns // 10}) THEN
              before := latest;
              latest := memory();
            END IF;
          END LOOP;
          gained := ARRAY(SELECT now - earlier FROM unnest(latest, before) AS m (now, earlier));
        END $$ LANGUAGE plpgsql""".format(**names)
    )
    return value(db, "CALL run()")


WORKLOADS = {
    "calls": ([f"result := ({call}) IS NULL" for call in CALLS], 1_000_000 // len(CALLS) + 1),
    "statements": (STATEMENTS, 2500),
    "errors": ([attempt(statement) for statement in ERRORS], 3000),
    "transactions": ([STATEMENTS[1], STATEMENTS[1], "COMMIT"], 2000),
}


@pytest.mark.parametrize("rb", ["rb", "rb64"])
@pytest.mark.parametrize("workload", WORKLOADS)
def test_memory_stays_flat(db, rb, workload):
    in_contexts, in_all = growth(db, rb, *WORKLOADS[workload])
    assert in_contexts < 30_000  # the least leak, 16 bytes a turn, would be more
    assert in_all < 1_000_000
