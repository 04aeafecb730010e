"""Each probe is quiet in a healthy office, and is the only one to speak up for its own fault."""

import pytest

from tests.support.office import run
from tests.support.records import BAD, GOOD, record

TO_THE_PRESENT = """
    UPDATE forecast_resolution
    SET question_id = 'recent ' || question_id,
        forecast_at = forecast_at + (now() - '2020-02-01'),
        resolved_at = resolved_at + (now() - '2020-02-01')"""


@pytest.fixture
def db(db):
    db.answer("good", *record(GOOD, 30))
    db.forecast(None, "from before the install", made=-100, resolved=-99)
    db.execute(TO_THE_PRESENT)
    db.check()
    return db


def unwell(db):
    rows = db.rows("SELECT * FROM skill.system_health WHERE status <> 'ok'")
    return {row.probe: (row.value, row.status) for row in rows}


def detail(db, probe):
    return db.value("SELECT detail FROM skill.system_health WHERE probe = %s", probe)


def test_a_healthy_office_exits_0(db):
    assert db.run("health").stdout.startswith("OK: 0 of 22")
    assert db.json("health")[0] == {
        "probe": "active_negative_skill",
        "value": 0,
        "target": 0,
        "status": "ok",
        "detail": "",
    }


def test_a_member_that_turns_negative_fails_before_the_next_check(db):
    db.answer("good", *record(BAD, 60))
    assert unwell(db) == {"active_negative_skill": (1, "fail")}
    assert "good (-0.427)" in db.run("health", expect=2).stdout


@pytest.mark.parametrize("how", [["pin", "--reason", "incumbent"], ["register", "--in-use"]])
def test_a_negative_source_counts_only_while_it_is_used(db, how):
    db.answer("bad", *record(BAD, 30))
    db.check()
    assert unwell(db) == {}
    db.run("source", how[0], "bad", *how[1:])
    assert unwell(db)["active_negative_skill"] == (1, "fail")


def test_a_reinstated_source_is_held_to_its_fresh_record(db):
    db.answer("bad", *record(BAD, 100))
    db.check()
    db.run("source", "reinstate", "bad", "--reason", "fixed")
    db.answer("bad", *record(GOOD, 30))
    assert db.check()["bad"].in_ensemble
    assert "active_negative_skill" not in unwell(db)


def test_an_old_check(db):
    db.execute("UPDATE skill.check_run SET checked_at = now() - interval '48 hours'")
    assert unwell(db) == {"hours_since_check": (48, "warn")}
    db.run("health", expect=1)


def test_quiet_health_prints_only_the_probes_that_need_attention(db):
    assert db.run("health", "--quiet").output == ""
    assert db.json("health", "--quiet") == []
    assert "does not go" in db.run("health", "--quiet", "--format=prometheus", expect=2).stderr
    db.execute("UPDATE skill.check_run SET checked_at = now() - interval '48 hours'")
    mail = db.run("health", "--quiet", expect=1).stdout
    assert mail.startswith("WARN: hours_since_check\n")
    assert "empty_ensemble" not in mail


def test_no_check_yet(server):
    with server.database() as fresh:
        assert unwell(fresh) == {"hours_since_check": (None, "warn")}


def test_an_empty_ensemble(db):
    db.run("source", "retire", "good", "--reason", "gone")
    assert unwell(db) == {"empty_ensemble": (1, "fail")}


def test_new_unattributed_rows_warn_until_they_are_named(db):
    db.forecast(None, status="open", times=2)
    db.check()
    assert unwell(db) == {"new_unattributed": (2, "warn"), "questions_without_figure": (1, "warn")}
    db.execute("UPDATE forecast_resolution SET forecaster = 'good' WHERE status = 'open'")
    assert unwell(db) == {}


def test_an_unattributed_row_dated_after_the_install_is_new_even_before_a_check(server):
    with server.database() as fresh:
        fresh.execute(
            "INSERT INTO forecast_resolution (forecast_at) VALUES (now()), ('2020-01-01')"
        )
        assert unwell(fresh)["new_unattributed"] == (1, "warn")


def test_forecasts_made_after_resolution(db):
    db.forecast("cheat", made=2, resolved=1, times=3)
    assert unwell(db) == {"after_resolution": (3, "warn")}
    assert "cheat (3)" in detail(db, "after_resolution")


def test_rows_that_disagree_on_the_outcome(db):
    db.forecast("other", "recent q000000", outcome=False, resolved=None)
    assert unwell(db) == {"conflicting_outcomes": (1, "warn")}
    assert "q000000" in detail(db, "conflicting_outcomes")


def test_members_gone_silent_are_named_five_at_most(db):
    for k in range(7):
        db.answer(f"quiet{k}", *record(GOOD, 30))
    db.check()
    assert unwell(db) == {"silent_members": (7, "warn")}
    assert "quiet4 since 2020-01-30; 2 more" in detail(db, "silent_members")


def test_a_bad_source_that_no_rule_can_reach(db):
    for k in range(25):
        db.forecast("wrong", f"rare{k}", 0.6, False)
        db.forecast("right", f"rare{k}", 0.5, False)
    assert unwell(db) == {"unjudged_high_brier": (1, "warn")}


def test_a_correction_that_leaves_the_grounds_leaves_the_retirement(db):
    db.answer("wronged", *record(BAD, 100), apart=True)
    assert db.check()["wronged"].final
    db.execute("UPDATE forecast_resolution SET outcome = NOT outcome WHERE id = 40")
    assert db.check()["wronged"].final
    assert unwell(db) == {}


def test_improving_later_does_not_put_a_final_retirement_in_doubt(db):
    db.answer("reformed", *record(BAD, 100))
    db.check()
    db.answer("reformed", *record(GOOD, 400))
    assert db.check()["reformed"].final
    assert unwell(db) == {}


def test_a_broken_binding_is_reported_instead_of_raised(db):
    db.execute("ALTER TABLE forecast_resolution RENAME outcome TO result")
    assert unwell(db)["broken_binding"] == (1, "fail")
    assert unwell(db)["active_negative_skill"] == (None, "fail")
    assert "outcome" in detail(db, "broken_binding")
    db.run("health", expect=2)


def test_a_probe_that_lacks_its_column_says_so(db):
    db.execute("""SELECT skill.bind('{"forecast_at": ""}')""")
    assert unwell(db) == {}
    assert "bind forecast_at" in detail(db, "silent_members")


def test_prometheus_gets_three_gauges_for_each_probe(db):
    db.forecast("cheat", made=2, resolved=1)
    lines = db.run("health", "--format", "prometheus", expect=1).stdout.splitlines()
    samples = dict(line.split(" ") for line in lines if not line.startswith("#"))
    assert len(samples) == 1 + 3 * 22
    assert float(samples['forecast_skill_health_status{probe="after_resolution"}']) == 1


def test_health_that_cannot_be_measured_is_unknown(bare, tmp_path):
    assert "not been upgraded" in bare.run("health", expect=3).stderr
    nowhere = f"postgresql:///db?host={tmp_path}"
    assert "cannot connect" in run("health", "--database-url", nowhere, expect=3).stderr


@pytest.mark.parametrize("resolved", [None, 5])
def test_a_late_forecast_is_noticed_whatever_resolution_time_its_own_row_gives(db, resolved):
    db.forecast("honest", made=0, resolved=1)
    db.forecast("late", made=2, resolved=resolved)
    assert unwell(db) == {"after_resolution": (1, "warn")}
