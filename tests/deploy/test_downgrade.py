"""Down and up again gives everything back, or is refused."""

import pytest

from forecast_skill.db.revisions import known_revisions
from tests.support import engine
from tests.support.checkouts import LAST_RELEASED
from tests.support.quantiles import QUARTILES, predict
from tests.support.readings import fill
from tests.support.server import install

pytestmark = pytest.mark.slow

TABLES = """
    SELECT tablename FROM pg_tables WHERE schemaname = 'skill'
        AND tablename NOT IN ('_binding', '_installation', '_publishing')"""
SPARE_COLUMNS = "ALTER TABLE forecast_resolution ADD a timestamptz, ADD b text, ADD c integer"


def run(*arguments):
    return lambda db: db.run(*arguments)


def refresh(db):
    db.answer("a", 0.5, [True, False] * 15)
    db.run("refresh")


def fit(db):
    db.policy(ensemble="learned")
    fill(db)
    db.policy(ensemble="weighted")


# What is done to a new install; the newest revision that lacks it; and its name in the refusal.
CASES = {
    "nothing": (lambda db: None, None, None),
    "opened_at": (run("bind", "opened_at=a"), "0003", "the binding opened_at=a"),
    "closes_at": (run("bind", "closes_at=a"), "0003", "the binding closes_at=a"),
    "options": (run("bind", "option=b", "option_order=c"), "0003", "option=b option_order=c"),
    "lead_days": (lambda db: db.policy(lead_days=3), "0003", "the policy lead_days=3"),
    "weights": (fill, "0003", "the history of weights"),
    "fits": (fit, "0003", "the fits"),
    "leaderboard": (refresh, "0003", "leaderboard"),
    "quantiles": (lambda db: predict(db, "a", QUARTILES, 11), "0003", "the quantile forecasts"),
    "topic": (run("bind", "topic=b"), "base", "the binding topic=b"),
    "a gap": (run("bind", "question="), "base", "the binding question="),
    "confidence": (lambda db: db.policy(confidence=0.9), "base", "the policy confidence=0.9"),
    "a source": (run("source", "register", "a", "--new"), "base", "registered of sources"),
}


def everything(db):
    names = [name for (name,) in db.rows(TABLES)]
    return {
        name: sorted(db.rows(f"SELECT to_jsonb(t)::text FROM skill.{name} AS t"))
        for name in [*names, "binding"]
    }


@pytest.fixture
def office(server):
    with server.after(f"{engine.TABLE}; {SPARE_COLUMNS}", install) as db:
        yield db


@pytest.mark.parametrize("case", CASES)
def test_a_downgrade_gives_back_everything_or_names_what_it_would_lose(office, case):
    change, lacking, words = CASES[case]
    change(office)
    before = everything(office)
    for revision in ("0003", "base"):
        if lacking in ("0003", revision):
            said = office.run("downgrade", revision, expect=1).stderr
            assert words in said.partition("would discard")[2]
        else:
            office.run("downgrade", revision)
            office.run("upgrade")
        assert everything(office) == before


def test_the_last_release_holds_all_that_is_stored(office):
    for name in ("fits", "quantiles", "opened_at", "lead_days", "topic", "a source"):
        CASES[name][0](office)
    office.policy(retire_after=0, series_error="mape")
    office.run("publish")
    # It has no place for these, which the next check works out again.
    office.execute("""
        UPDATE skill._leaderboard SET adjusted_rank = NULL, linked_to = NULL, answered = NULL;
        UPDATE skill._standing SET grounds = NULL, mendable = NULL;
        UPDATE skill._standing SET cause = NULL WHERE cause <> 'operator';
        UPDATE skill._fits SET fitted_on = NULL;
        TRUNCATE skill._fact_store, skill._answer_store, skill._seen_resolved""")
    before = everything(office)
    office.run("downgrade", LAST_RELEASED)
    office.run("upgrade")
    assert everything(office) == before


def test_roles_that_were_bound_by_default_are_a_loss_unless_all_goes(db):
    assert "closes_at=closes_at" in db.run("downgrade", "0003", expect=1).stderr
    before = everything(db)
    db.run("downgrade")
    db.run("upgrade")
    assert everything(db) == before


@pytest.mark.parametrize("installed", known_revisions()[3:])
def test_a_broken_binding_does_not_slip_past_the_guard_for_choice_questions(db, installed):
    db.execute("""
        INSERT INTO forecast_resolution (forecaster, question_id, option, point_probability)
        VALUES ('a', 'q', 'red', 0.5), ('a', 'q', 'blue', 0.5)""")
    db.run("downgrade", installed)
    assert "choice questions" in db.run("downgrade", "0003", "--discard-data", expect=1).stderr
    db.execute("ALTER TABLE forecast_resolution RENAME topic TO subject")
    said = db.run("downgrade", "0003", "--discard-data", expect=1).stderr
    assert "choice questions" in said
    assert "h.topic" in said
    db.run("downgrade")
