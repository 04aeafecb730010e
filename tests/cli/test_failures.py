"""One clear message with the way out, exit 1, no traceback and no password."""

import click
import pytest

from forecast_skill.cli import main
from tests.support.office import run, spawn

PASSWORD = "s3cretword"
READERS = [["status"], ["refresh"], ["check"], ["leaderboard"], ["policy", "show"]]


def both_programs(url):
    return [
        spawn("forecast-skill", "check", expect=1, DATABASE_URL=url).stderr,
        spawn("alembic", "upgrade", "head", expect=1, DATABASE_URL=url).stderr,
    ]


def assert_clear(message, *words):
    assert message.startswith("Error: ")
    assert len(message.splitlines()) == 2
    assert PASSWORD not in message
    for word in words:
        assert word in message


def test_no_server(tmp_path):
    for message in both_programs(f"postgresql://me:{PASSWORD}@/db?host={tmp_path}"):
        assert_clear(message, "cannot connect", str(tmp_path), "DATABASE_URL")


def test_a_wrong_password(server, db):
    user = server.role_with_password("the right one")
    for message in both_programs(server.cluster.url(db.name, f"{user}:{PASSWORD}")):
        assert_clear(message, "password authentication failed", "Check the user and password")


@pytest.mark.parametrize("password", [f"a@{PASSWORD}", f"{PASSWORD}%zz", f"{PASSWORD}/a"])
def test_a_password_that_is_not_percent_encoded(password, tmp_path):
    url = f"postgresql://me:{password}@{str(tmp_path).replace('/', '%2F')}/db"
    assert_clear(run("check", "--database-url", url, expect=1).stderr, "percent-encode")


@pytest.mark.parametrize(
    ("url", "named"),
    [
        (f"postgresql://me:{PASSWORD}@/db?pgbouncer=true", "the option pgbouncer"),
        (f"postgresql://me:{PASSWORD}@/db?sslmode=require&schema=public", "the option schema"),
        ("dbname=db pool=5", "the option pool"),
        (f"postgresql:///db?password=a&{PASSWORD}=b", "an option after the password"),
        (f"postgresql://me:a/b?{PASSWORD}=c@/db", "percent-encode"),
    ],
)
def test_an_unknown_option_is_named_unless_it_may_be_the_password(url, named):
    assert_clear(run("check", "--database-url", url, expect=1).stderr, named)


def test_a_url_in_the_wrong_place_is_not_echoed():
    assert PASSWORD not in run("check", f"postgresql://me:{PASSWORD}@host/db", expect=2).stderr


@pytest.mark.parametrize("command", READERS, ids=" ".join)
def test_a_database_not_yet_upgraded(bare, command):
    message = bare.run(*command, expect=1).stderr
    assert_clear(message, "has not been upgraded", "forecast-skill upgrade")
    assert bare.value("SELECT to_regnamespace('skill')") is None


@pytest.mark.parametrize("command", [*READERS, ["upgrade"], ["downgrade"]], ids=" ".join)
def test_a_database_newer_than_the_code(db, command):
    db.execute("UPDATE skill.alembic_version SET version_num = '9999'")
    assert_clear(db.run(*command, expect=1).stderr, "revision 9999, newer than", "Install")
    assert db.rows("SELECT * FROM skill.check_run") == []


def test_an_upgrade_to_base_points_to_the_downgrade(bare):
    assert_clear(bare.run("upgrade", "base", expect=1).stderr, "downgrade")
    assert bare.value("SELECT to_regnamespace('skill')") is None


def commands(group=main, path=()):
    for name, command in group.commands.items():
        yield (*path, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


@pytest.mark.parametrize("command", list(commands()), ids=" ".join)
def test_help_has_an_example(command):
    _, _, example = run(*command, "--help").stdout.partition("Example")
    assert f"forecast-skill {' '.join(command)}" in example
