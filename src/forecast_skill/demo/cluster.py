"""A throwaway PostgreSQL cluster, reachable only through a socket in a private folder."""

import os
import pwd
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from forecast_skill.demo.programs import find_programs
from forecast_skill.errors import Failure


class Cluster:
    """As a context manager it is created and started, then stopped and deleted unless kept."""

    def __init__(self, *, keep: bool = False, within: Path | None = None, **settings: str) -> None:
        self.keep = keep
        self.programs = find_programs()
        self.folder = Path(tempfile.mkdtemp(prefix="forecast-skill-", dir=within))
        self.data = self.folder / "data"
        self._settings = {
            "listen_addresses": "",
            "unix_socket_directories": str(self.folder),
            "fsync": "off",
            **settings,
        }
        # PostgreSQL refuses to run as root.
        self._owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        if self._owner:
            os.chown(self.folder, self._owner.pw_uid, self._owner.pw_gid)

    def __enter__(self) -> Self:
        try:
            self.create()
            self.start()
        except BaseException:
            self.remove()
            raise
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error or not self.keep:
            self.remove()

    def url(self, database: str = "postgres", user: str = "postgres") -> str:
        return f"postgresql://{user}@/{database}?host={quote(str(self.folder))}"

    def create(self) -> None:
        self.run(
            *("initdb", "--pgdata", self.data, "--username=postgres", "--auth=trust"),
            *("--encoding=UTF8", "--locale=C", "--no-sync"),
        )

    def start(self) -> None:
        with (self.data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in self._settings.items())
        self.run("pg_ctl", "start", "--pgdata", self.data, "--log", self.folder / "server.log")

    def remove(self) -> None:
        if (self.data / "postmaster.pid").exists():
            self.run("pg_ctl", "stop", "--pgdata", self.data, "--mode=immediate")
        shutil.rmtree(self.folder)

    def removal_command(self) -> str:
        """For whoever keeps the cluster: a shell line that stops and deletes it."""
        as_owner = ["runuser", "-u", self._owner.pw_name, "--"] if self._owner else []
        stop = [*as_owner, str(self.programs / "pg_ctl"), "stop", "-D", str(self.data)]
        return f"{shlex.join(stop)} && rm -r {shlex.quote(str(self.folder))}"

    def run(self, program: str, *arguments: str | Path) -> None:
        """Run one of PostgreSQL's programs as the cluster's owner."""
        identity: dict[str, Any] = {}
        if self._owner:
            identity = {"user": self._owner.pw_uid, "group": self._owner.pw_gid, "extra_groups": []}
        try:
            subprocess.run(
                [self.programs / program, *arguments],
                cwd=self.folder,
                env={"PATH": os.environ.get("PATH", ""), "LC_ALL": "C"},
                capture_output=True,
                text=True,
                check=True,
                **identity,
            )
        except OSError as error:
            raise Failure(f"cannot run {self.programs / program}: {error.strerror}") from error
        except subprocess.CalledProcessError as error:
            log = self.folder / "server.log"
            details = error.stderr + (log.read_text()[-1000:] if log.exists() else "")
            raise Failure(f"{program} failed: {details.strip()}") from error


@contextmanager
def demo_server(*, keep: bool, **settings: str) -> Iterator[str]:
    """The URL of a throwaway server. A kept one ends by saying how to reach and remove it."""
    forget_libpq_variables()
    with Cluster(keep=keep, within=None, **settings) as cluster:
        yield cluster.url()
        if keep:
            print("\nThe server is still running. To look around, and then to remove it:\n")
            print(shlex.join([str(cluster.programs / "psql"), cluster.url()]))
            print(cluster.removal_command())


def forget_libpq_variables() -> None:
    """PGHOSTADDR, PGPORT and the like would steer even a full URL to some other server."""
    for name in list(os.environ):
        if name.startswith("PG") or name == "DATABASE_URL":
            del os.environ[name]
