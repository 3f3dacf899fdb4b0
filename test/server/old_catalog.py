"""Install scripts that make the catalogs of pg_roaringbitmap 0.5 to 1.2, on our library."""

from collections.abc import Iterator

VERSIONS = ["0.5", "1.0", "1.1", "1.2"]

RANGE = "range_start bigint, range_end bigint"
OPERATIONS = ["and", "or", "xor", "andnot"]


def function(signature: str, symbol: str = "", *, strict: bool = True) -> str:
    symbol = symbol or signature.partition("(")[0]
    return (
        f"CREATE FUNCTION {signature} AS 'MODULE_PATHNAME', '{symbol}' "
        f"LANGUAGE C IMMUTABLE PARALLEL SAFE {'STRICT' * strict}"
    )


def sql_function(signature: str, body: str) -> str:
    return (
        f"CREATE FUNCTION {signature} AS 'SELECT {body};' "
        "LANGUAGE sql IMMUTABLE PARALLEL SAFE STRICT"
    )


def bitmap_type(rb: str, b: str) -> Iterator[str]:
    yield f"CREATE TYPE {b}"
    yield function(f"{b}_in(cstring) RETURNS {b}")
    yield function(f"{b}_out({b}) RETURNS cstring")
    yield function(f"{b}_recv(internal) RETURNS {b}")
    yield function(f"{b}_send({b}) RETURNS bytea")
    yield (
        f"CREATE TYPE {b} (INPUT = {b}_in, OUTPUT = {b}_out, RECEIVE = {b}_recv, SEND = {b}_send, "
        "STORAGE = external)"
    )
    yield function(f"{b}(bytea) RETURNS {b}", f"{rb}_from_bytea")
    yield f"CREATE CAST (bytea AS {b}) WITH FUNCTION {b}(bytea)"
    yield f"CREATE CAST ({b} AS bytea) WITHOUT FUNCTION"


def functions(version: str, rb: str, b: str, e: str) -> Iterator[str]:
    range_end = "4294967296" if rb == "rb" else "-1" if version == "1.0" else "0"
    page = (
        "bitset_limit bigint, bitset_offset bigint = 0, reverse boolean = false, "
        f"range_start bigint = 0, range_end bigint = {range_end}"
    )
    # "int8" keeps two signatures apart that would be spelt alike at 64 bits.
    names_by_signature = {
        f"({b}, {b}) RETURNS {b}": OPERATIONS,
        f"({b}, {b}) RETURNS bigint": [f"{operation}_cardinality" for operation in OPERATIONS],
        f"({b}, {b}) RETURNS boolean": [
            "contains",
            "containedby",
            "intersect",
            "equals",
            "not_equals",
        ],
        f"({b}, {b}) RETURNS float8": ["jaccard_dist"],
        f"({b}, {e}) RETURNS {b}": ["add", "remove"],
        f"({b}, int8) RETURNS {b}": ["shiftright"],
        f"({b}, {e}) RETURNS bigint": ["rank", "index"],
        f"({b}, {RANGE}) RETURNS {b}": ["fill", "clear", "flip", "range"],
        f"({b}, {RANGE}) RETURNS bigint": ["range_cardinality"],
        f"({b}, {page}) RETURNS {b}": ["select"],
        f"({b}) RETURNS {b}": ["runoptimize"] if version == "1.2" else [],
        f"({b}) RETURNS {e}": ["min", "max"],
        f"({b}) RETURNS {e}[]": ["to_array"],
        f"({b}) RETURNS SETOF {e}": ["iterate"],
        f"({b}) RETURNS int8": ["cardinality"],
        f"({b}) RETURNS boolean": ["is_empty"],
        f"({e}[]) RETURNS {b}": ["build"],
    }
    for signature, names in names_by_signature.items():
        yield from (function(f"{rb}_{name}{signature}") for name in names)
    exists = "rb_exsit" if version == "0.5" else f"{rb}_exists"
    yield function(f"{rb}_contains({b}, {e}) RETURNS boolean", exists)
    yield sql_function(f"{rb}_add({e}, {b}) RETURNS {b}", f"{rb}_add($2, $1)")
    yield sql_function(f"{rb}_containedby({e}, {b}) RETURNS boolean", f"{rb}_contains($2, $1)")
    yield sql_function(f"{rb}_shiftleft({b}, bigint) RETURNS {b}", f"{rb}_shiftright($1, -$2)")


def operators(rb: str, b: str, e: str) -> Iterator[str]:
    estimated = ", RESTRICT = contsel, JOIN = contjoinsel, COMMUTATOR ="
    equality = ", RESTRICT = {0}sel, JOIN = {0}joinsel, COMMUTATOR = {1}, NEGATOR = {2}"
    for left, operator, right, name, options in [
        (b, "&", b, "and", ""),
        (b, "|", b, "or", ""),
        (b, "#", b, "xor", ""),
        (b, "-", b, "andnot", ""),
        (b, "|", e, "add", ""),
        (e, "|", b, "add", ""),
        (b, "-", e, "remove", ""),
        (b, "<<", "bigint", "shiftleft", ""),
        (b, ">>", "bigint", "shiftright", ""),
        (b, "@>", b, "contains", f"{estimated} <@"),
        (b, "@>", e, "contains", f"{estimated} <@"),
        (b, "<@", b, "containedby", f"{estimated} @>"),
        (e, "<@", b, "containedby", f"{estimated} @>"),
        (b, "&&", b, "intersect", f"{estimated} &&"),
        (b, "=", b, "equals", equality.format("eq", "=", "<>")),
        (b, "<>", b, "not_equals", equality.format("neq", "<>", "=")),
    ]:
        yield (
            f"CREATE OPERATOR {operator} "
            f"(LEFTARG = {left}, RIGHTARG = {right}, FUNCTION = {rb}_{name}{options})"
        )


def aggregates(rb: str, b: str, e: str) -> Iterator[str]:
    def aggregate(name: str, argument: str, transition: str, combine: str, final: str) -> str:
        return (
            f"CREATE AGGREGATE {rb}_{name}_agg({argument}) (STYPE = internal, PARALLEL = SAFE, "
            f"SFUNC = {rb}_{transition}_trans, COMBINEFUNC = {rb}_{combine}_combine, "
            f"SERIALFUNC = {rb}_serialize, DESERIALFUNC = {rb}_deserialize, "
            f"FINALFUNC = {rb}_{final})"
        )

    yield function(f"{rb}_serialize(internal) RETURNS bytea", strict=False)
    yield function(f"{rb}_deserialize(bytea, internal) RETURNS internal", strict=False)
    yield function(f"{rb}_final(internal) RETURNS {b}", f"{rb}_serialize", strict=False)
    yield function(f"{rb}_cardinality_final(internal) RETURNS bigint", strict=False)
    for op in ["or", "and", "xor"]:
        yield function(f"{rb}_{op}_trans(internal, {b}) RETURNS internal", strict=False)
        yield function(f"{rb}_{op}_combine(internal, internal) RETURNS internal", strict=False)
        yield aggregate(op, b, op, op, "final")
        yield aggregate(f"{op}_cardinality", b, op, op, "cardinality_final")
    yield function(f"{rb}_build_trans(internal, {e}) RETURNS internal", strict=False)
    yield aggregate("build", e, "build", "or", "final")


def statements(version: str) -> Iterator[str]:
    widths = [("rb", "roaringbitmap", "integer"), ("rb64", "roaringbitmap64", "bigint")]
    for rb, b, e in widths[:1] if version == "0.5" else widths:
        yield from bitmap_type(rb, b)
        yield from functions(version, rb, b, e)
        yield from operators(rb, b, e)
        yield from aggregates(rb, b, e)
    if version == "0.5":
        return
    for name, source, target in [
        ("rb64_from_roaringbitmap", "roaringbitmap", "roaringbitmap64"),
        ("rb64_to_roaringbitmap", "roaringbitmap64", "roaringbitmap"),
    ]:
        yield function(f"{name}({source}) RETURNS {target}")
        yield f"CREATE CAST ({source} AS {target}) WITH FUNCTION {name}({source})"


def install_script(version: str) -> str:
    return "".join(f"{statement};\n" for statement in statements(version))
