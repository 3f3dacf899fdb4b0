"""A PostgreSQL cluster that lives in a temporary folder and dies with this process."""

import os
import pwd
import re
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import psycopg
from psycopg.conninfo import make_conninfo
from psycopg.pq import PGconn, Ping

from harness.installation import Installation
from harness.queries import Connection

SUPERUSER = "postgres"
TIMEOUT_SECONDS = 120


def clear_libpq_environment() -> None:
    """Drops PGHOSTADDR, PGSERVICE and the like, which could send a client to another server."""
    for name in list(os.environ):
        if name.startswith("PG") and not name.startswith("PG_"):
            del os.environ[name]


class Server:
    """A new cluster, UTF8 with the C locale. `with` starts it, and then stops and deletes it.

    It listens on a Unix socket in a private folder and, if `tcp` is set, on a free loopback port.
    `settings` may be changed between one start and the next. With `standby_of`, it is a hot
    standby of that running server.
    """

    def __init__(
        self,
        installation: Installation,
        settings: Mapping[str, object] | None = None,
        *,
        tcp: bool = False,
        standby_of: Self | None = None,
        initdb_options: Sequence[str] = (),
    ) -> None:
        self.installation = installation
        self._folder = tempfile.TemporaryDirectory(prefix="roaringbitmap-")
        self._process: subprocess.Popen[bytes] | None = None
        self.directory = Path(self._folder.name)  # the server may read and write files here
        self.data_directory = self.directory / "data"
        self.log_path = self.directory / "server.log"
        self.port = _free_port() if tcp else 5432
        self.settings: dict[str, object] = {
            "listen_addresses": "127.0.0.1" if tcp else "",
            "port": self.port,
            "unix_socket_directories": f'"{self.directory}"',
            "fsync": "off",
            **(settings or {}),
        }

        # PostgreSQL refuses to run as root.
        self._identity: list[str] = []
        if os.geteuid() == 0:
            user = pwd.getpwnam("nobody")
            os.chown(self.directory, user.pw_uid, user.pw_gid)
            self._identity = [f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"]

        if standby_of:
            options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
            self.run("pg_basebackup", f"--dbname={standby_of.conninfo()}", "-Ddata", *options)
            return
        options = ["--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync", *initdb_options]
        if self._spawn("initdb", f"--username={SUPERUSER}", *options).wait() != 0:
            raise RuntimeError(f"initdb failed:\n{self.log()}")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._folder.cleanup()

    def start(self) -> None:
        options = (f"--{name}={value}" for name, value in self.settings.items())
        self._process = self._spawn("postgres", *options)
        self.wait_until_ready()

    def stop(self) -> None:
        """Shuts down cleanly."""
        self._shut_down(signal.SIGINT)

    def kill(self) -> None:
        """Stops with no checkpoint, so that the next start goes through crash recovery."""
        self._shut_down(signal.SIGQUIT)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while PGconn.ping(self.conninfo().encode()) != Ping.OK:
            exited = self._process is None or self._process.poll() is not None
            if exited or time.monotonic() > deadline:
                raise RuntimeError(f"the server does not accept connections:\n{self.log()}")
            time.sleep(0.02)

    def conninfo(self, dbname: str = "postgres", user: str = SUPERUSER) -> str:
        return make_conninfo(host=str(self.directory), port=self.port, dbname=dbname, user=user)

    def connect(self, dbname: str = "postgres", user: str = SUPERUSER) -> Connection:
        """Opens a connection in autocommit mode."""
        return psycopg.connect(self.conninfo(dbname, user), autocommit=True)

    def environment(self) -> dict[str, str]:
        """An environment in which psql, pg_dump and the like are this server's, and reach it."""
        return os.environ | {
            "PATH": f"{self.installation.bindir}:{os.environ['PATH']}",
            "PGHOST": str(self.directory),
            "PGPORT": str(self.port),
            "PGUSER": SUPERUSER,
        }

    def run(self, *command: str) -> str:
        """Runs a program such as pg_dump as the server's user, in its folder. Gives the output."""
        done = subprocess.run(
            ["setpriv", *self._identity, "--pdeathsig=KILL", *command],
            cwd=self.directory,
            env=self.environment() | {"LC_ALL": "C"},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def log(self) -> str:
        return self.log_path.read_text(errors="replace")

    def crashes(self) -> list[str]:
        """The log's account of each process that a signal has ended."""
        return re.findall(r"^.* was terminated by signal .*(?:\n.*DETAIL: .*)?", self.log(), re.M)

    def _spawn(self, program: str, *arguments: str) -> subprocess.Popen[bytes]:
        # The kernel signals the program when the calling thread ends, however it ends. A session
        # of its own keeps a Ctrl-C that is meant for psql away from it.
        launcher = ["setpriv", *self._identity, "--pdeathsig=QUIT"]
        with self.log_path.open("ab") as log:
            return subprocess.Popen(
                [*launcher, self.installation.bindir / program, *arguments],
                cwd=self.directory,
                env=os.environ | {"PGDATA": str(self.data_directory), "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _shut_down(self, mode: signal.Signals) -> None:
        if self._process is not None:
            self._process.send_signal(mode)
            self._process.wait(TIMEOUT_SECONDS)
            self._process = None


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
