import psycopg
import pytest

from tests.support.records import BAD, GOOD, record


def standing(db, name="a"):
    return db.row("SELECT * FROM skill.standing WHERE forecaster = %s", name)


def test_a_reference_is_scored_and_never_judged(db):
    db.answer("a", *record(BAD, 100))
    db.run("source", "pin", "a", "--reason", "incumbent")
    db.run("source", "register", "a", "--kind", "reference")
    assert standing(db).standing == "reference"
    verdict = db.check()["a"]
    assert (verdict.standing, verdict.in_ensemble) == ("reference", False)
    assert verdict.skill == pytest.approx(-0.96)
    assert "never judged" in db.run("source", "retire", "a", "--reason", "x", expect=1).stderr

    db.run("source", "register", "a", "--kind", "model")
    assert db.check()["a"].standing == "retired"


def test_retiring_by_hand_acts_at_once_and_outlasts_checks(db):
    db.answer("a", *record(GOOD, 30))
    db.run("source", "pin", "a", "--reason", "incumbent")
    db.check()
    db.run("source", "retire", "a", "--reason", "licence ran out")
    assert db.rows("SELECT * FROM skill.ensemble_weights") == []

    verdict = db.check()["a"]
    assert (verdict.standing, verdict.final, verdict.in_ensemble) == ("retired", True, False)
    assert "licence ran out" in verdict.reason
    entry = db.history("a")[-1]
    assert (entry.action, entry.from_standing, entry.reason, entry.changed_by) == (
        ("retire", "promoted", "licence ran out", "owner")
    )


@pytest.mark.parametrize("dated", [True, False])
def test_reinstating_starts_a_fresh_record_and_keeps_the_leaderboard_whole(db, dated):
    def check():
        if not dated:
            db.execute("UPDATE forecast_resolution SET forecast_at = NULL, resolved_at = NULL")
        return db.check()["a"]

    db.policy(final="always")
    db.answer("a", *record(BAD, 100))
    assert check().final
    db.run("source", "reinstate", "a", "--reason", "bug fixed")
    assert (check().standing, check().n) == ("unranked", 0)

    db.answer("a", *record(GOOD, 30))
    assert (check().standing, check().n, check().skill) == ("promoted", 30, pytest.approx(0.64))
    assert db.row("SELECT n, skill_low FROM skill.leaderboard") == (130, None)


def test_without_a_key_undated_rows_stay_in_the_old_record(db):
    db.answer("a", *record(BAD, 100))
    db.execute("UPDATE forecast_resolution SET forecast_at = NULL, resolved_at = NULL")
    db.run("bind", "row_key=")
    db.check()
    db.run("source", "reinstate", "a", "--reason", "bug fixed")
    db.answer("a", *record(GOOD, 30))
    assert db.check()["a"].n == 30


def test_where_nothing_tells_new_rows_from_old_reinstating_says_so(db):
    db.answer("a", *record(BAD, 100))
    db.run("bind", "row_key=", "forecast_at=", "resolved_at=")
    db.check()
    result = db.run("source", "reinstate", "a", "--reason", "bug fixed")
    assert "old questions still count" in result.stderr


def test_a_row_dated_far_ahead_does_not_hold_up_a_fresh_record(db):
    db.answer("a", *record(BAD, 100))
    db.forecast("a", resolved=100_000)
    db.check()
    db.run("source", "reinstate", "a", "--reason", "bug fixed")
    db.answer("a", *record(GOOD, 30))
    assert db.check()["a"].standing == "promoted"


@pytest.mark.classic
def test_only_a_retired_source_can_be_reinstated(db):
    db.answer("a", *record(BAD, 30))
    db.check()
    assert "not retired" in db.run("source", "reinstate", "a", "--reason", "x", expect=1).stderr
    assert db.check()["a"].n == 30


def test_a_pin_keeps_a_source_in_the_ensemble_and_hides_nothing(db):
    db.answer("a", *record(BAD, 100))
    db.execute("SELECT skill.pin_source('a', 'incumbent')")
    assert standing(db).in_ensemble
    verdict = db.check()["a"]
    assert (verdict.standing, verdict.final, verdict.in_ensemble) == ("retired", False, True)

    db.run("source", "unpin", "a")
    assert not standing(db).in_ensemble
    assert [entry.action for entry in db.history("a")] == ["pin", "check", "unpin"]
    assert db.check()["a"].final


def test_a_source_can_be_registered_and_pinned_before_its_first_forecast(db):
    db.run("source", "register", "a", "--kind", "human", "--new")
    db.run("source", "pin", "a", "--reason", "incumbent")
    db.forecast("a")
    assert db.check()["a"].in_ensemble


def test_registering_again_keeps_what_is_left_out(db):
    db.forecast("a")
    db.run("source", "register", "a", "--kind", "agent", "--knowledge-cutoff", "2021-01-01")
    db.run("source", "register", "a", "--in-use")
    stored = "SELECT kind, knowledge_cutoff::text, in_use FROM skill.source"
    assert db.row(stored) == ("agent", "2021-01-01", True)
    db.run("source", "register", "a", "--no-knowledge-cutoff")
    assert db.row(stored) == ("agent", None, True)


@pytest.mark.parametrize("command", ["register", "retire", "reinstate", "pin", "unpin"])
def test_a_misspelt_name_is_refused_with_the_nearest(db, command):
    for name in ("ai_agent", "climatology", "monte_carlo", "monte_cristo", "zeta"):
        db.forecast(name)
    reason = [] if command == "register" else ["--reason", "x"]
    message = db.run("source", command, "Monte-Carlo", *reason, expect=1).stderr
    assert "The nearest names are: monte_carlo, monte_cristo" in message
    assert db.rows("SELECT * FROM skill.source") == db.history("Monte-Carlo") == []


@pytest.mark.parametrize("command", ["retire", "reinstate", "pin"])
def test_an_override_needs_a_reason(db, command):
    db.forecast("a")
    db.run("source", command, "a", expect=2)
    with pytest.raises(psycopg.Error, match="needs a reason"):
        db.execute(f"SELECT skill.{command}_source('a', ' ')")
