"""A private copy of PostgreSQL's programs, into which the extension can be installed."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Self

REPOSITORY = Path(__file__).resolve().parents[2]


class Installation:
    """Copies the PostgreSQL that `pg_config` names, with its extensions, to a temporary folder.

    Nothing is linked, because the server's user may be unable to read the original.
    """

    def __init__(self, pg_config: str | None = None) -> None:
        self.pg_config = pg_config or os.environ.get("PG_CONFIG", "pg_config")
        self._folder = tempfile.TemporaryDirectory(prefix="roaringbitmap-")
        self.root = Path(self._folder.name)
        self.root.chmod(0o755)
        self.bindir = self._copy("--bindir")
        self.pkglibdir = self._copy("--pkglibdir")
        self.sharedir = self._copy("--sharedir")
        self._repoint_conda_programs()
        self._make_readable()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def install_extension(self) -> None:
        """Builds this checkout and installs it into the copy."""
        settings = [f"PG_CONFIG={self.pg_config}", f"DESTDIR={self.root}"]
        subprocess.run(["make", "--silent", "install", *settings], cwd=REPOSITORY, check=True)
        self._make_readable()

    def has_extension(self, name: str) -> bool:
        return (self.sharedir / "extension" / f"{name}.control").exists()

    def _original(self, option: str) -> Path:
        return Path(subprocess.check_output([self.pg_config, option], text=True).strip())

    def _copy(self, option: str) -> Path:
        # PostgreSQL finds its files relative to its programs, so the copy keeps the layout.
        original = self._original(option)
        copy = self.root / original.relative_to("/")
        unneeded = shutil.ignore_patterns("bitcode", "man", "terminfo")
        shutil.copytree(original, copy, symlinks=True, ignore=unneeded, dirs_exist_ok=True)
        return copy

    def _repoint_conda_programs(self) -> None:
        """Conda's builds use only the paths that the installer wrote into them.

        It pads each path with zero bytes, which leaves room to put our folder in front.
        """
        prefix = self._original("--bindir").parent
        if not (prefix / "conda-meta").exists():
            return
        root = bytes(self.root)
        padded_path = re.compile(
            rb"(%b/[^\0]*)\0{%d}(?=\0)" % (re.escape(bytes(prefix)), len(root))
        )
        for name in ("initdb", "postgres"):
            program = self.bindir / name
            patched, count = padded_path.subn(lambda path: root + path[1], program.read_bytes())
            if count == 0:
                raise RuntimeError(f"cannot run a copy of {prefix}: its path is too long")
            program.write_bytes(patched)

    def _make_readable(self) -> None:
        subprocess.run(["chmod", "-R", "a+rX", self.root], check=True)
