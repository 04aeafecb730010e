"""A downgrade stops where the older release would misjudge a source, or show too much."""

import pytest
from psycopg.errors import InsufficientPrivilege

from tests.support.office import spawn
from tests.support.processes import psql, schema_dump
from tests.support.readings import fill
from tests.support.server import install

pytestmark = pytest.mark.slow

REVISION = "TABLE skill.alembic_version"
WITHDRAW = "UPDATE forecast_resolution SET withdrawn_at = resolved_at WHERE id = 1"
CHOICE = """
    INSERT INTO forecast_resolution (forecaster, question_id, option, point_probability)
    VALUES ('a', 'c', 'red', 0.5), ('a', 'c', '{0}', 0.5), ('b', 'c', '{1}', 0.5),
        ('b', 'c', '{0}', 0.5)"""
RESTRICT = "ALTER TABLE forecast_resolution ENABLE ROW LEVEL SECURITY"


@pytest.fixture
def office(server):
    with server.after(install, fill) as db:
        yield db


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (WITHDRAW, "withdrawn_at=withdrawn_at, which your rows use"),
        ("UPDATE forecast_resolution SET event = 'e'", "event=event, which your rows use"),
        (CHOICE.format("Other", "blue"), "other=other, which your rows use"),
        ("ALTER TABLE forecast_resolution RENAME topic TO t", "which your rows may use"),
        (f"{WITHDRAW}; {RESTRICT}, FORCE ROW LEVEL SECURITY", "which your rows may use"),
    ],
    ids=["withdrawn_at", "event", "other", "broken binding", "hidden from the owner"],
)
def test_a_role_in_use_stops_it_until_that_is_accepted(server, office, use, words):
    office.execute(use)
    before = schema_dump(server, office)
    said = office.run("downgrade", "0004", "--discard-data", "--allow-exposure", expect=1).stderr
    assert words in said
    assert "pass --allow-misreading to forecast-skill" in said
    assert schema_dump(server, office) == before
    office.run("downgrade", "0004", "--allow-misreading")
    assert office.value(REVISION) == "0004"


@pytest.mark.parametrize(
    ("change", "target"),
    [
        (f"{CHOICE.format('Other', 'red')}; {RESTRICT}", "0004"),
        (CHOICE.format("green", "blue"), "0004"),
        (WITHDRAW, "0005"),
        (WITHDRAW, "base"),
    ],
    ids=["every option named", "no catch-all", "0005 reads it", "nothing reads it"],
)
def test_nothing_stops_it_where_nothing_is_misread(office, change, target):
    office.execute(change)
    office.run("downgrade", target, "--discard-data")
    assert office.rows(REVISION) == [(target,)] * (target != "base")


def test_a_restricted_reader_stops_it_until_that_is_accepted(server, office):
    group, member, trusted = server.role("BYPASSRLS"), server.role(), server.role("BYPASSRLS")
    server.as_superuser(f"GRANT {group} TO {member}")
    for role in (group, trusted):
        office.run("grant", role, "--as=analyst")
    office.execute(f"{RESTRICT}; {WITHDRAW}")

    office.run("downgrade", "0005")
    said = office.alembic("downgrade", "0004", expect=1).stderr
    assert f"; and would show stored results to {member}, from whom row security hides" in said
    assert "-x allow_misreading=true -x allow_exposure=true to alembic" in said
    script = spawn("alembic", "-xallow_misreading=true", "downgrade", "0005:0004", "--sql").stdout
    with pytest.raises(AssertionError, match="would show stored results"):
        psql(server, office, script)
    with server.session(office, member) as reader:
        for view in ("leaderboard", "source"):
            with pytest.raises(InsufficientPrivilege):
                reader.execute(f"TABLE skill.{view}")
        office.alembic("-xallow_misreading=true", "-xallow_exposure=true", "downgrade", "0004")
        assert reader.value("SELECT count(*) FROM skill.leaderboard") == 2


def test_so_does_a_grant_of_the_owners_on_a_view_that_would_become_a_table(server, office):
    office.run("grant", group := server.role(), "--as=analyst")
    role = server.role(f"IN ROLE {group}")
    office.execute(f"{RESTRICT}; GRANT SELECT ON skill.source TO {role}")
    assert f"show stored results to {role}," in office.run("downgrade", "0005", expect=1).stderr
