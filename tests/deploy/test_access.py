"""Least privilege, asked of the catalog so that it covers objects added later."""

import json
from contextlib import contextmanager

import psycopg
import pytest
from psycopg.errors import CheckViolation, InsufficientPrivilege, ObjectNotInPrerequisiteState

from tests.support import engine
from tests.support.quantiles import QUARTILES, predict
from tests.support.readings import fill, queries, readings
from tests.support.records import BAD, GOOD, record
from tests.support.server import install

WRITABLE = """
    SELECT DISTINCT relname FROM pg_class
    WHERE relnamespace IN ('skill'::regnamespace, 'public'::regnamespace) AND relkind IN ('r', 'v')
        AND (has_table_privilege(%s, oid, 'DELETE, TRUNCATE, TRIGGER, UPDATE')
            OR has_any_column_privilege(%s, oid, 'INSERT, UPDATE, REFERENCES'))"""
# PostgreSQL lets only a VOLATILE function write, and a trigger function cannot be called.
WRITERS = """
    SELECT proname FROM pg_proc
    WHERE pronamespace = 'skill'::regnamespace AND provolatile = 'v'
        AND prorettype <> 'trigger'::regtype AND has_function_privilege(%s, oid, 'EXECUTE')"""
PUBLISHING = {"publish", "_store_published", "_publishing"}
STORE = """
    SELECT skill._store_verdicts(json_agg(to_jsonb(s) || %s), 0, '{}')
    FROM skill._verdicts AS s WHERE forecaster = %s"""


def overrule(db):
    for name in ("pinned", "yardstick"):
        db.answer(name, *record(GOOD, 60))
    db.run("source", "retire", "bad", "--reason", "by hand")
    db.run("source", "pin", "pinned", "--reason", "trusted")
    db.run("source", "register", "yardstick", "--kind", "reference")
    db.check()


def powers(db, role):
    return {name for (name,) in db.rows(WRITABLE, role, role) + db.rows(WRITERS, role)}


def host_columns(db, role):
    rows = db.rows(
        "SELECT attname FROM pg_attribute WHERE attrelid = 'forecast_resolution'::regclass "
        "AND attnum > 0 AND has_column_privilege(%s, attrelid, attnum, 'SELECT')",
        role,
    )
    return {row.attname for row in rows}


@contextmanager
def granted(server, db, *access):
    role = server.role()
    db.run("grant", role, *(f"--as={kind}" for kind in access))
    with server.session(db, role) as session:
        session.role = role
        yield session


def test_no_function_that_writes_is_open_to_the_public(db):
    assert {"bind", "refresh", "retire_source", "policy"} <= powers(db, "owner")
    assert powers(db, "public") == set()


def test_a_stranger_reads_nothing(server, db):
    with server.session(db, server.role()) as stranger:
        for query in queries(db):
            with pytest.raises(InsufficientPrivilege):
                stranger.execute(f"SELECT * FROM {query}")
        assert "forecast-skill grant" in stranger.run("leaderboard", expect=1).stderr


@pytest.mark.slow
def test_an_analyst_reads_everything_and_changes_nothing(server, bare):
    # Some sites take from the public even the right to call functions.
    bare.execute("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM public")
    bare.run("upgrade")
    fill(bare)
    with granted(server, bare, "analyst") as analyst:
        assert readings(analyst) == readings(bare)
        assert powers(bare, analyst.role) == set()
        for command in (["status"], ["leaderboard", "--live"], ["check", "--dry-run"]):
            assert analyst.run(*command).stdout == bare.run(*command).stdout
        for command in (["check"], ["bind"], ["attribute", "a", "--where=true"], ["downgrade"]):
            assert "role that ran the upgrade" in analyst.run(*command, expect=1).stderr


def test_cron_checks_but_cannot_change_the_rules_or_override(server, db):
    fill(db)
    with granted(server, db, "cron") as cron:
        db.answer("good", *record(BAD, 100))
        cron.run("refresh")
        assert cron.check()["good"].standing == "retired"
        assert db.history("good")[-1].changed_by == cron.role
        storing = {"_store_leaderboard", "_store_verdicts", "_store_fit"}
        storing |= {"_store_answers", "_forget_all_but", "_fact_store", "_answer_store"}
        checking = {"refresh", "_lock", "_leaderboard", "_seen_resolved", *storing}
        assert powers(db, cron.role) == checking | PUBLISHING
        for statement in ("UPDATE skill._standing SET pinned = true", "DELETE FROM skill._history"):
            with pytest.raises(InsufficientPrivilege):
                cron.execute(statement)


def test_crons_function_keeps_final_retirements_pins_history_and_the_signature(server, db):
    fill(db)
    db.run("source", "retire", "bad", "--reason", "by hand")
    db.run("source", "pin", "good", "--reason", "trusted")
    history = db.rows("SELECT * FROM skill.standing_history ORDER BY id")
    with granted(server, db, "cron") as cron:
        with pytest.raises(InsufficientPrivilege, match="is final"):
            cron.execute(STORE, '{"standing": "promoted", "final": false}', "bad")
        with pytest.raises(CheckViolation):
            cron.execute(STORE, '{"standing": "promoted"}', "bad")
        cron.execute(
            STORE, '{"standing": "shadow", "pinned": false, "changed_by": "owner"}', "good"
        )
    assert db.value("SELECT pinned FROM skill.standing WHERE forecaster = 'good'")
    *old, new = db.rows("SELECT * FROM skill.standing_history ORDER BY id")
    assert (old, new.changed_by) == (history, cron.role)


@pytest.mark.parametrize(
    ("name", "verdict", "refusal"),
    [
        ("pinned", {"standing": "retired", "final": True, "final_n": 60}, "is pinned"),
        ("good", {"standing": "retired", "final": True}, "only an operator retires"),
        ("bad", {"final_n": 60}, "is final"),
        ("yardstick", {"standing": "promoted"}, "is a reference"),
        ("good", {"standing": "reference"}, "is a reference"),
        ("good", {"merit": -1}, "from 0 to 1"),
        ("good", {"merit": "NaN"}, "from 0 to 1"),
    ],
)
def test_cron_can_neither_undo_nor_take_an_operators_decision(server, name, verdict, refusal):
    with server.after(install, fill, overrule) as db, granted(server, db, "cron") as cron:
        with pytest.raises(psycopg.Error, match=refusal):
            cron.execute(STORE, json.dumps(verdict), name)
        cron.execute(STORE, "{}", name)


def test_whatever_cron_stores_of_a_pinned_source_lasts_only_until_a_true_check(server):
    figures = "SELECT * FROM skill.ensemble_weights JOIN skill.standing USING (forecaster)"
    with server.after(install, fill, overrule) as db, granted(server, db, "cron") as cron:
        before = {row.forecaster: (row.standing, row.weight) for row in db.rows(figures)}
        cron.execute(STORE, '{"standing": "retired", "merit": 0}', "pinned")
        cron.execute("""SELECT skill._store_fit(1, 0, 1, 60, '{"pinned": -100}')""")
        assert db.row(f"{figures} WHERE forecaster = 'pinned'").in_ensemble
        assert db.history("pinned")[-1].changed_by == cron.role

        cron.check()
        assert {row.forecaster: (row.standing, row.weight) for row in db.rows(figures)} == before


@pytest.mark.slow
def test_an_engine_adds_series_forecasts_and_actuals_but_cannot_revise_a_forecast(server, db):
    fill(db)
    with granted(server, db, "engine") as application:
        application.execute("""
            INSERT INTO skill.series_forecast
            VALUES ('a', 'oil', 1, '2020-01-01', '2020-01-02', 5, 6)""")
        predict(application, "a", QUARTILES, 11)
        assert application.value("SELECT skill.record_actual('oil', '2020-01-02', 7)") == 1
        assert readings(application) == readings(db)
        writes = {"series_forecast", "series_quantile", "record_actual"}
        assert powers(db, application.role) == writes | PUBLISHING
        with pytest.raises(InsufficientPrivilege):
            application.execute("UPDATE skill.series_forecast SET predicted = actual")


def test_cron_stores_a_fit(server, db):
    db.policy(ensemble="learned")
    with granted(server, db, "cron") as cron:
        fill(db, check=cron.check)
    assert db.value("SELECT questions FROM skill.ensemble_fit") == 60


@pytest.mark.classic
@pytest.mark.parametrize("access", ["cron", "engine"])
def test_who_publishes_cannot_rewrite_the_record(server, db, access):
    fill(db)
    with granted(server, db, access) as publisher:
        publisher.run("publish")
        for statement in (
            "UPDATE skill.{} SET probability = 1",
            "DELETE FROM skill.{}",
            "INSERT INTO skill.{} (question_id) VALUES ('dated back')",
        ):
            with pytest.raises(InsufficientPrivilege):
                publisher.execute(statement.format("_published"))
            with pytest.raises(ObjectNotInPrerequisiteState, match="view"):
                publisher.execute(statement.format("published"))
    assert db.rows("SELECT question_id, probability FROM skill.published") == [
        ("still open", pytest.approx(0.7))
    ]


def test_the_hosts_own_function_can_publish_for_a_role_without_a_grant(server, db):
    fill(db)
    db.execute("CREATE FUNCTION submit() RETURNS bigint SECURITY DEFINER RETURN skill.publish()")
    with server.session(db, server.role()) as application:
        assert application.value("SELECT submit()") == 1


def test_a_blanket_grant_of_functions_lets_no_analyst_publish_or_fit(server, db):
    fill(db)
    with granted(server, db, "analyst") as analyst:
        db.execute(f"GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA skill TO {analyst.role}")
        for call in (
            "publish()",
            "_store_published('{q}', '{1}', '{1}', '{NULL}')",
            "_store_fit(1, 0, 1, 0, '{}')",
        ):
            with pytest.raises(InsufficientPrivilege):
                analyst.execute(f"SELECT skill.{call}")


def test_only_bound_host_columns_are_readable_and_they_follow_the_binding(server, db):
    db.execute("ALTER TABLE forecast_resolution ADD secret text, ADD category text")
    with granted(server, db, "analyst") as analyst:
        everything = host_columns(db, "owner")
        assert host_columns(db, analyst.role) == everything - {"secret", "category"}
        db.run("bind", "topic=category")
        assert host_columns(db, analyst.role) == everything - {"secret", "topic"}


@pytest.mark.slow
def test_access_follows_a_renamed_role_through_an_upgrade_and_to_another_schema(server, db):
    role = server.role()
    db.run("grant", role, "--as", "analyst")
    server.as_superuser(f"ALTER ROLE {role} RENAME TO {role}_renamed")
    db.run("downgrade", "0001", "--discard-data")
    db.execute("CREATE SCHEMA app; ALTER TABLE forecast_resolution SET SCHEMA app")
    db.run("upgrade", "--bind", "table=app.forecast_resolution")
    db.execute("SET search_path = app")
    fill(db)
    with server.session(db, f"{role}_renamed") as analyst:
        assert readings(analyst) == readings(db)


def test_a_new_grant_replaces_the_old_and_none_spares_the_hosts_own(server, db):
    role = server.role()
    db.execute(f"GRANT SELECT (status), INSERT ON forecast_resolution TO {role}")
    db.run("grant", role, "--as", "cron", "--as", "engine")
    assert {"refresh", "record_actual"} <= powers(db, role)
    db.run("grant", role, "--as", "analyst")
    assert powers(db, role) == {"forecast_resolution"}
    assert db.rows("SELECT * FROM skill.grantees") == [(role, "analyst")]

    db.run("grant", role, "--as", "none")
    db.run("bind")
    assert host_columns(db, role) == {"status"}
    assert not db.value("SELECT has_schema_privilege(%s, 'skill', 'USAGE')", role)


@pytest.mark.parametrize(
    ("role", "cause"),
    [("no one", 'CREATE ROLE "no one"'), ("public", "no role"), ("owner", "the owner's rights")],
)
def test_a_grant_that_cannot_work_is_refused(db, role, cause):
    assert cause in db.run("grant", role, "--as", "analyst", expect=1).stderr
    assert db.rows("SELECT * FROM skill.grantees") == []


def test_the_tables_owner_needs_no_more_than_a_schema_made_for_it(server, bare):
    role, analyst = server.role(), server.role()
    server.as_superuser(
        f"""CREATE SCHEMA skill AUTHORIZATION {role};
        CREATE SCHEMA app; GRANT USAGE, CREATE ON SCHEMA app TO {role};
        ALTER ROLE {role} SET search_path = app""",
        bare.name,
    )
    with server.session(bare, role) as guest:
        guest.execute(engine.TABLE)
        assert "Warning" not in guest.run("upgrade").stderr
        guest.forecast("a")
        assert guest.check()["a"].n == 1
        message = guest.run("grant", analyst, "--as", "analyst", expect=1).stderr
        assert f"GRANT USAGE ON SCHEMA app TO {analyst}" in message


@pytest.mark.parametrize("table", ["forecast_resolution", "skill.series_forecast"])
def test_a_check_fails_rather_than_judge_what_row_security_lets_through(server, db, table):
    fill(db)
    db.execute(f"""
        ALTER TABLE {table} ENABLE ROW LEVEL SECURITY;
        CREATE POLICY part ON {table} USING (forecast_at < '2020-02-01')""")
    with granted(server, db, "cron") as cron:
        message = cron.run("check", expect=1).stderr
    assert "row-level security" in message
    assert "BYPASSRLS" in message
    db.execute(f"ALTER TABLE {table} FORCE ROW LEVEL SECURITY")
    assert "row-level security" in db.run("check", expect=1).stderr
    assert db.value("SELECT count(*) FROM skill.check_run") == 1
