"""Where PostgreSQL's server programs are: the machine's own, or conda-forge's in a cache."""

import asyncio
import fcntl
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from forecast_skill.errors import Failure

_OLDEST, _NEWEST = 14, 18
_USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def find_programs() -> Path:
    """The folder with initdb. FORECAST_SKILL_POSTGRES=14 asks for that version from conda-forge."""
    if version := os.environ.get("FORECAST_SKILL_POSTGRES"):
        if version not in map(str, range(_OLDEST, _NEWEST + 1)):
            raise Failure(f"FORECAST_SKILL_POSTGRES must be {_OLDEST} to {_NEWEST}, not {version}")
        return _from_conda_forge(int(version))

    folders = [Path(initdb).resolve().parent] if (initdb := shutil.which("initdb")) else []
    for pattern in _USUAL_PLACES:
        folders += sorted(Path("/").glob(pattern), reverse=True)
    return next(filter(_is_supported, folders), None) or _from_conda_forge(_NEWEST)


def _is_supported(folder: Path) -> bool:
    return major_version(folder) >= _OLDEST


def major_version(folder: Path) -> int:
    """Of the server in that folder, or 0 if there is none."""
    server = folder / "postgres"
    if not server.exists():
        return 0
    banner = subprocess.run([server, "--version"], capture_output=True, text=True).stdout
    major = re.search(r"\d+", banner)
    return int(major[0]) if major else 0


def _cache() -> Path:
    # Root's server runs as another user, who cannot enter root's home.
    if os.geteuid() == 0:
        return Path("/var/cache/forecast-skill")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "forecast-skill"


def _from_conda_forge(version: int) -> Path:
    prefix = _cache() / f"postgresql-{version}"
    prefix.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "complete").exists():
            print(f"Installing PostgreSQL {version} from conda-forge in {prefix}", file=sys.stderr)
            asyncio.run(_install(f"postgresql {version}.*", prefix))
            (prefix / "complete").touch()
    return prefix / "bin"


async def _install(specification: str, prefix: Path) -> None:
    try:
        import rattler
    except ImportError:
        raise Failure(
            "there is no PostgreSQL server to run, and no py-rattler to fetch one",
            'Install PostgreSQL 14 or later or, from the checkout: pip install ".[demo]"',
        ) from None
    try:
        packages = await rattler.solve(
            ["conda-forge"], [specification], virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(
            packages, prefix, cache_dir=_cache() / "packages", show_progress=False
        )
    except Exception as error:  # py-rattler's errors have no base class of their own.
        raise Failure(
            f"cannot install {specification} from conda-forge: {error}",
            "Check the network, or install PostgreSQL 14 or later yourself.",
        ) from error
