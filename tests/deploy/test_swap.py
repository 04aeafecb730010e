"""An upgrade replaces every view and function, beside what others have built on them."""

import psycopg
import pytest

from forecast_skill.db.revisions import known_revisions
from tests.support import engine
from tests.support.office import spawn
from tests.support.processes import finish, psql, schema_dump, started, waiting
from tests.support.readings import fill, queries
from tests.support.server import install

pytestmark = pytest.mark.slow

HEAD = known_revisions()[-1]
REVISION = "SELECT version_num FROM skill.alembic_version"


@pytest.fixture
def behind(server):
    with server.after(install, fill, ("downgrade", "0003", "--discard-data")) as db:
        yield db


@pytest.mark.parametrize(
    ("definition", "name"),
    [
        ("VIEW mine AS SELECT count(*) FROM skill._resolved", "view mine"),
        ("VIEW mine AS SELECT count(*) FROM skill._forecasts()", "view mine"),
        ("TABLE mine AS SELECT 1; CREATE INDEX ON mine (skill._rank_key(1))", "index mine_"),
    ],
    ids=["view on a view", "view on a function", "index"],
)
def test_what_depends_on_a_private_object_stops_the_upgrade(server, behind, definition, name):
    behind.execute(f"CREATE {definition}")
    before, rows = schema_dump(server, behind), behind.rows("TABLE mine")
    message = behind.run("upgrade", expect=1).stderr
    assert name in message
    assert "CASCADE" not in message
    assert (schema_dump(server, behind), behind.rows("TABLE mine")) == (before, rows)


def test_whatever_is_built_on_public_objects_goes_on_working(behind):
    behind.execute("""
        CREATE MATERIALIZED VIEW kept AS SELECT count(*) FROM skill.scored;
        CREATE VIEW skill.mine AS SELECT count(*) FROM skill.standing;
        CREATE FUNCTION best() RETURNS SETOF skill.leaderboard LANGUAGE sql
        BEGIN ATOMIC SELECT * FROM skill.leaderboard WHERE rank = 1; END;
        CREATE FUNCTION quoted() RETURNS SETOF skill.scored LANGUAGE sql AS 'TABLE skill.scored';
        CREATE TABLE mine (
            p float8, loss float8 GENERATED ALWAYS AS (skill.brier_loss(p, true)) STORED);
        CREATE INDEX ON mine (skill.brier_index(loss))""")
    behind.run("upgrade")
    behind.execute("REFRESH MATERIALIZED VIEW kept")
    assert (behind.value("TABLE kept"), behind.value("TABLE skill.mine")) == (120, 2)
    assert behind.value("SELECT forecaster FROM best()") == "good"
    assert behind.value("SELECT max(time_covered) FROM skill.leaderboard") == 1
    assert behind.value("SELECT sum(updates) FROM quoted()") == 120
    assert behind.value("INSERT INTO mine VALUES (0.5) RETURNING loss") == 0.25
    behind.run("downgrade", "0003")
    assert behind.value("SELECT forecaster FROM best()") == "good"


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("FUNCTION", "skill._scored()"),
        ("FUNCTION", "skill.skill_score(integer, integer)"),
        ("FUNCTION", "skill._rank_key(text)"),
        ("FUNCTION", "skill.leaderboard()"),
        ("VIEW", "skill.leaderboard_for"),
    ],
    ids=["new name", "public overload", "private overload", "a view's name", "a function's name"],
)
def test_someones_object_with_a_name_of_ours_stops_the_upgrade(server, behind, kind, name):
    body = "AS SELECT 7" if kind == "VIEW" else "RETURNS integer RETURN 7"
    behind.execute(f"CREATE {kind} {name} {body}")
    before = schema_dump(server, behind)
    assert f"{name} is not ours" in behind.run("upgrade", expect=1).stderr
    assert schema_dump(server, behind) == before


def test_a_grant_on_all_objects_covers_the_new_ones(server, behind):
    role = server.role()
    behind.execute(f"""
        REVOKE ALL ON ALL FUNCTIONS IN SCHEMA skill FROM public;
        ALTER DEFAULT PRIVILEGES REVOKE ALL ON FUNCTIONS FROM public;
        GRANT USAGE ON SCHEMA skill TO {role};
        GRANT SELECT ON ALL TABLES IN SCHEMA skill, public TO {role};
        GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA skill TO {role}""")
    behind.run("upgrade")
    with server.session(behind, role) as reader:
        for query in queries(behind):
            count = f"SELECT count(*) FROM {query}"
            assert reader.value(count) == behind.value(count)


def test_narrow_grants_stay_as_narrow_and_revoked_ones_stay_revoked(server, behind):
    role = server.role()
    behind.execute(f"""
        GRANT USAGE ON SCHEMA skill TO {role};
        GRANT SELECT (forecaster) ON skill.standing, skill._weights TO {role};
        REVOKE ALL ON FUNCTION skill.brier_index, skill._rank_key FROM public""")
    behind.run("upgrade")
    with server.session(behind, role) as reader:
        assert reader.value("SELECT count(forecaster) FROM skill.standing") == 2
        assert reader.value("SELECT count(forecaster) FROM skill._weights") == 2
        for refused in (
            "SELECT reason FROM skill.standing",
            "TABLE skill.scored",
            "SELECT skill.brier_index(0)",
            "SELECT skill._rank_key(0)",
            "SELECT skill.refresh()",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                reader.execute(refused)


@pytest.mark.parametrize("way", ["as a superuser", "offline"])
def test_every_way_of_upgrading_gives_the_same_schema_and_owner(server, behind, way):
    if way == "offline":
        script = spawn("alembic", "upgrade", "0003:head", "--sql").stdout
        psql(server, behind, script)
    else:
        spawn("alembic", "upgrade", "head", DATABASE_URL=server.cluster.url(behind.name))
    with server.database() as fresh:
        fresh.run("bind", "opened_at=", "closes_at=", "option=", "option_order=")
        assert schema_dump(server, behind) == schema_dump(server, fresh)
    assert list(behind.leaderboard()) == ["good", "bad"]


@pytest.mark.parametrize(
    ("rename", "role", "name"),
    [
        ("point_probability TO new", "probability", "point_probability"),
        ("outcome TO new", "outcome", "outcome"),
        ("TO new", "table", "forecast_resolution"),
    ],
)
def test_a_binding_that_no_longer_fits_can_be_mended_after_the_upgrade(behind, rename, role, name):
    behind.execute(f"ALTER TABLE forecast_resolution RENAME {rename}")
    assert "the binding no longer fits" in behind.run("upgrade").stderr
    assert name in behind.run("check", expect=1).stderr.partition("no longer fits")[2]
    behind.run("bind", f"{role}=new")
    assert list(behind.leaderboard()) == ["good", "bad"]


def test_it_waits_for_a_reader_and_holds_up_neither_others_nor_the_host(behind):
    with (
        engine.long_transaction(behind, "TABLE skill.standing") as reader,
        engine.traffic(behind),
        started(behind, "upgrade") as upgrade,
    ):
        with engine.traffic(behind, "TABLE skill.leaderboard"):
            assert "skill.standing is busy" in upgrade.stdout.readline()
        reader.execute("TABLE skill.scored")
        reader.rollback()
        finish(upgrade)
    assert behind.value(REVISION) == HEAD


def test_it_waits_for_a_running_check(behind):
    with (
        engine.long_transaction(behind, "SELECT skill.refresh()") as check,
        started(behind, "upgrade") as upgrade,
    ):
        waiting(behind, "_swap_out")
        check.execute("TABLE skill.standing")
        check.commit()
        finish(upgrade)
    assert behind.value(REVISION) == HEAD


def test_what_the_owner_altered_on_our_views_and_functions_stays(behind):
    behind.execute("""
        CREATE VIEW mine AS SELECT * FROM skill.leaderboard_for();
        ALTER VIEW skill.leaderboard SET (security_barrier = true);
        ALTER VIEW skill._weights SET (security_barrier = true);
        ALTER FUNCTION skill.leaderboard_for
        SECURITY DEFINER SET search_path = pg_catalog, pg_temp""")
    for step in (["upgrade"], ["downgrade", "0003"]):
        behind.run(*step)
        options = "SELECT reloptions FROM pg_class WHERE relname IN ('leaderboard', '_weights')"
        assert behind.rows(options) == [(["security_barrier=true"],)] * 2
        for definer, settings in behind.rows(
            "SELECT prosecdef, proconfig FROM pg_proc WHERE proname ~ '(^|1_)leaderboard_for'"
        ):
            assert definer
            assert "search_path=pg_catalog, pg_temp" in settings


def test_the_owners_row_security_on_our_table_holds_through_an_upgrade(server, behind):
    has_invoker = behind.connection.info.server_version >= 150000
    role, option = server.role(), "security_invoker" if has_invoker else "security_barrier"
    behind.execute(f"""
        SELECT count(*) FROM skill.retire_source('bad', 'confidential');
        SELECT skill.grant_access('{role}', '{{analyst}}');
        ALTER TABLE skill._history ENABLE ROW LEVEL SECURITY;
        CREATE POLICY no_secrets ON skill._history USING (forecaster <> 'bad');
        ALTER VIEW skill.standing_history SET ({option})""")
    with server.session(behind, role) as analyst:
        query = "SELECT DISTINCT forecaster FROM skill.standing_history ORDER BY 1"
        before = analyst.rows(query)
        assert (("bad",) not in before) == has_invoker
        behind.run("upgrade")
        assert analyst.rows(query) == before
