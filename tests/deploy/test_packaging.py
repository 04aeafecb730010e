"""An installed copy needs no checkout. pip fetches the build backend from the package index."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.office import ROOT
from tests.support.records import GOOD, record

pytestmark = pytest.mark.slow


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def pip(command, *arguments):
    call(sys.executable, "-m", "pip", command, "--no-deps", *arguments)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_upgrades_and_checks_from_anywhere(bare, tmp_path, origin):
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    pip("install", "--target", site, package)

    environment = {**os.environ, "PYTHONPATH": str(site), "DATABASE_URL": bare.url}
    elsewhere = {"cwd": tmp_path, "env": environment}
    where = "from forecast_skill.db.revisions import SQL; print(SQL)"
    assert call(sys.executable, "-c", where, **elsewhere).startswith(str(site))

    manual = call(site / "bin" / "forecast-skill", "--help", **elsewhere).split()[-1]
    assert Path(manual).is_relative_to(site)
    assert Path(manual, "recipes.md").is_file()

    call(site / "bin" / "forecast-skill", "upgrade", **elsewhere)
    bare.answer("good", *record(GOOD, 30))
    call(site / "bin" / "forecast-skill", "check", **elsewhere)
    assert bare.value("SELECT standing FROM skill.standing") == "promoted"
