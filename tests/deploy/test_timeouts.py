"""A limit that the DBA has set for a role is never lifted."""

import pytest

from forecast_skill.db.database import Database

SHOW = "SELECT current_setting('statement_timeout') AS a, current_setting('lock_timeout')"


@pytest.mark.parametrize(
    ("own", "timeout", "expected"),
    [("5s", 900, ("5s", "5s")), ("5s", 0, ("5s", "5s")), ("1h", 10, ("10s", "9s"))],
)
def test_the_shorter_limit_holds(db, own, timeout, expected):
    db.execute(f"SET statement_timeout = '{own}'; SET lock_timeout = '{own}'")
    with Database.open(db.connection, timeout) as database, database.transaction():
        assert db.row(SHOW) == expected


def test_a_load_obeys_the_roles_statement_timeout(db):
    db.execute(f"""
        CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_sleep(20); RETURN NEW; END';
        CREATE TRIGGER slow BEFORE INSERT ON forecast_resolution EXECUTE FUNCTION slow();
        ALTER ROLE owner IN DATABASE {db.name} SET statement_timeout = '1s'""")
    result = db.run("load", "-", input="forecaster,probability,outcome\na,0.5,1\n", expect=1)
    assert "the role's statement_timeout" in result.stderr
    assert db.value("SELECT count(*) FROM forecast_resolution") == 0


def test_a_lock_on_the_host_is_not_blamed_on_the_binding(db):
    db.execute(f"ALTER ROLE owner IN DATABASE {db.name} SET lock_timeout = '50ms'")
    with db.connection.transaction():
        db.execute("LOCK forecast_resolution")
        assert "Another session holds a lock" in db.run("check", expect=1).stderr
