"""The commands of the README and the pages on deploying, run by a real shell as printed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from forecast_skill.demo import engine
from tests.docs.examples import fill, psql, readers_variables
from tests.support.office import ROOT

pytestmark = pytest.mark.slow

_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_VENV = Path(sys.executable).parents[1]


def sections():
    """The blocks under each heading that has commands."""
    for page in ("README.md", "docs/deploy.md", "docs/binding.md", "docs/operations.md"):
        for section in re.split(r"(?m)^#+ ", (ROOT / page).read_text("utf-8"))[1:]:
            blocks = _BLOCK.findall(section)
            if any(kind in ("sh", "console", "crontab") for kind, _ in blocks):
                yield section.partition("\n")[0], blocks


SECTIONS = dict(sections())


@pytest.fixture
def follow(server, tmp_path):
    """Runs a section's blocks in order, and gives what its commands printed."""
    server.as_superuser(
        "DO $$ BEGIN CREATE ROLE cron LOGIN; CREATE ROLE ana; "
        "EXCEPTION WHEN duplicate_object THEN END $$"
    )

    def shell(script, variables, options, expect):
        settings = (f"{name}={value}" for name, value in variables.items())
        command = ["env", "-i", *settings, "/bin/sh", options, script]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode in expect, f"{script}\n{result.stderr}"
        return result.stdout

    def as_a_person(db, script, expect=(0,)):
        # The packaging tests install.
        script = re.sub(r"(?m)^pip install.*", "", script)
        script = script.replace("make demo", "forecast-skill demo")
        script = script.replace("postgresql://engine@db/forecasts", f"'{db.url}'")
        return shell(script, readers_variables(server, db), "-ec", expect)

    def as_cron(db, crontab):
        crontab = (
            crontab.replace("/opt/forecast-skill", str(_VENV))
            .replace("postgresql://cron@db/forecasts", server.cluster.url(db.name, "cron"))
            .replace("/var/lib/node_exporter", ".")
        )
        variables = {"PATH": "/usr/bin:/bin", **dict(re.findall(r"(?m)^(\w+)=(.*)", crontab))}
        for job in re.findall(r"(?m)^(?:[\d*/]+ +){5}(.*)", crontab):
            assert "%" not in job, "cron ends the command there"
            shell(job, variables, "-c", (0, 1) if " health " in job else (0,))

    def follow(db, heading, blocks=slice(None), **options):
        for kind, text in SECTIONS[heading][blocks]:
            if kind == "sql":
                psql(server, db, text)
            elif kind == "sh":
                as_a_person(db, text, **options)
            elif kind == "crontab":
                as_cron(db, text)
            elif kind == "console":
                for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", text):
                    assert shown in as_a_person(db, command)

    return follow


def test_every_section_with_commands_has_a_test():
    source = Path(__file__).read_text()
    assert [heading for heading in SECTIONS if f'"{heading}"' not in source] == []


def checks(db):
    return db.value("SELECT count(*) FROM skill.check_run")


def test_the_readme(db, follow):
    db.run("downgrade")
    follow(db, "forecast-skill", slice(2))
    db.run("grant", "cron", "--as=cron")
    follow(db, "forecast-skill", slice(2, None))
    assert checks(db) == 1


@pytest.mark.parametrize("heading", ["Install", "A reviewed script"])
def test_installing(bare, follow, heading):
    follow(bare, heading)
    assert "up to date" in bare.run("status").stdout


def test_binding(unbound, follow):
    unbound.execute("CREATE SCHEMA engine")
    unbound.execute(
        "CREATE TABLE engine.forecasts (p real, outcome bool, qid int, created_at date)"
    )
    follow(unbound, "Bind")
    assert unbound.value("SELECT skill._bound('forecast_at')") == "created_at"


def test_attributing_and_granting(db, follow):
    db.execute("ALTER TABLE forecast_resolution ADD method text DEFAULT 'mc'")
    db.forecast(None, times=9900)
    follow(db, "Attribute old rows")
    follow(db, "Grant access")
    assert db.rows("SELECT role, access FROM skill.grantees") == [("ana", "analyst")]


def test_the_crontab(db, follow, tmp_path):
    engine.write_worked_example(db.connection)
    db.run("grant", "cron", "--as=cron")
    follow(db, "Schedule the check")
    assert db.history("ai_agent")[0].changed_by == "cron"
    assert "\nforecast_skill_health_up 1\n" in (tmp_path / "skill.prom").read_text()


def test_a_probability_inside_jsonb(unbound, follow):
    follow(unbound, "A probability inside jsonb")
    unbound.execute("""
        INSERT INTO predictions (model, question_id, payload, outcome) VALUES
        ('m', 'a', '{"p": 0.8}', true), ('m', 'b', '{"p": 0.4}', false),
        ('m', 'c', '{"p": "high"}', true), ('m', 'd', '{"p": 0.5}', NULL)""")
    assert unbound.leaderboard("min_questions => 1")["m"].brier == pytest.approx((0.04 + 0.16) / 2)
    assert unbound.row("SELECT scored, no_probability, open FROM skill.coverage") == (2, 1, 1)


def test_users_questions_and_forecasts(unbound, follow):
    follow(unbound, "Users, questions and forecasts")
    unbound.execute("""
        INSERT INTO users VALUES (gen_random_uuid(), 'ana');
        INSERT INTO questions VALUES
            (1, 'right', '2020-02-01'), (2, 'Wrong', '2020-02-01'),
            (3, 'ambiguous', '2020-02-01'), (4, NULL, NULL);
        INSERT INTO forecasts (user_id, question_id, percent, created_at)
        SELECT u.id, q.id, 80, '2020-01-01' FROM users AS u, questions AS q""")
    assert unbound.leaderboard("min_questions => 1")["ana"].brier == pytest.approx(
        (0.04 + 0.64) / 2
    )
    assert unbound.row("SELECT scored, void, open FROM skill.coverage") == (2, 1, 1)


def test_rolling_back_and_restoring(server, db, follow, tmp_path):
    fill(db)
    db.run("grant", "cron", "--as=cron")
    tables = ["standing_history", "series_forecast", "binding", "policy", "grantees"]
    before = [db.rows(f"SELECT * FROM skill.{table} AS t ORDER BY t") for table in tables]

    # The dump fails, as it does for want of a right or of disk.
    server.as_superuser("CREATE TABLE skill.unreadable ()", db.name)
    follow(db, "Roll back", slice(1), expect=(1,))
    assert checks(db) == 1
    server.as_superuser("DROP TABLE skill.unreadable", db.name)
    (tmp_path / "skill.dump").unlink()

    follow(db, "Roll back", slice(1))
    assert db.value("SELECT to_regclass('skill.check_run')") is None
    follow(db, "Roll back", slice(1), expect=(1, 2))
    follow(db, "Roll back", slice(1, None))
    assert [db.rows(f"SELECT * FROM skill.{table} AS t ORDER BY t") for table in tables] == before
    with server.session(db, "cron") as cron:
        assert cron.run("check", "--quiet").output == ""
