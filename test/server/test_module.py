"""What the installed library shares with the process that loads it."""

import subprocess


def symbols(installation, which):
    module = installation.pkglibdir / "roaringbitmap.so"
    listing = subprocess.check_output(["nm", "--dynamic", which, module], text=True)
    return {line.split()[-1].partition("@")[0] for line in listing.splitlines()}


def test_exports_only_entry_points(installation):
    # The server loads every module into one namespace.
    exported = symbols(installation, "--defined-only")
    records = {name for name in exported if name.startswith("pg_finfo_")}
    functions = {name.removeprefix("pg_finfo_") for name in records}
    assert "rb_build" in functions
    assert exported == records | functions | {"Pg_magic_func", "_PG_init"}


def test_needs_no_cxx_runtime(installation):
    # A server that has loaded libstdc++ for ICU or its JIT would hide the need.
    needed = symbols(installation, "--undefined-only")
    assert "palloc" in needed
    from_runtime = {name for name in needed if name.startswith(("_Z", "__gxx_", "__cxa_"))}
    assert from_runtime <= {"__cxa_finalize"}
