"""`python -m harness COMMAND...` runs a command against a throwaway server with the extension."""

import signal
import subprocess
import sys

from harness import Installation, Server, clear_libpq_environment


def main(command: list[str]) -> int:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    clear_libpq_environment()
    with Installation() as installation:
        installation.install_extension()
        with Server(installation) as server:
            # Ctrl-C is for the command: in psql it only cancels a query.
            signal.signal(signal.SIGINT, lambda *_: None)
            status = subprocess.run(command, env=server.environment(), check=False).returncode
            for crash in server.crashes():
                print(crash, file=sys.stderr)
            return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
