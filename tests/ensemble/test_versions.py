"""source register NEW --replaces OLD."""

import pytest
from pytest import approx

import forecast_skill
from forecast_skill.demo import gold
from tests.support.office import day
from tests.support.records import BAD, GOOD, record
from tests.support.updates import Update, write


def replace(db, new="new", old="old", **options):
    return db.run("source", "register", new, "--replaces", old, **options)


def weights(db):
    return dict(db.rows("TABLE skill.ensemble_weights"))


def members(db):
    """As a check says, which must be as the views say."""
    checked = {row.forecaster for row in forecast_skill.check(db.url) if row.in_ensemble}
    stored = {
        name for (name,) in db.rows("SELECT forecaster FROM skill.standing WHERE in_ensemble")
    }
    assert checked == stored == set(weights(db))
    return checked


def published(db, question, **said):
    for name, probability in said.items():
        db.forecast(name, question, probability, None, status="open", made=70, resolved=None)
    query = "SELECT members, mean_probability FROM skill.ensemble_forecast WHERE question_id = %s"
    return db.row(query, question)


@pytest.fixture
def office(db):
    db.policy(resamples=200)
    db.answer("old", *record(GOOD, 60))
    db.answer("other", *record([0.4], 60))
    db.check()
    return db


@pytest.mark.classic
def test_the_successor_has_the_place_and_the_weight_until_it_has_a_verdict(office):
    before = weights(office)
    result = replace(office)
    assert "It replaces old, and is in the ensemble." in result.stdout
    assert "No forecast has that name yet" in result.stderr
    inherited = {"new": before["old"], "other": before["other"]}
    assert weights(office) == approx(inherited)

    office.answer("new", *record(GOOD, 24))
    assert members(office) == {"new", "other"}
    assert weights(office) == approx(inherited)
    standings = office.check()
    assert standings["old"].reason.endswith(". It has been replaced by new.")
    assert "has the place of the version before it" in standings["new"].reason
    assert "old" in office.leaderboard()
    silent = office.value("SELECT detail FROM skill.system_health WHERE probe = 'silent_members'")
    assert "other since" in silent
    assert "old" not in silent

    office.answer("new", *record(GOOD, 2))
    office.check()
    merits = 0.64 * 26 / 76, 0.36 * 60 / 110
    assert weights(office)["new"] == approx(merits[0] / sum(merits))


@pytest.mark.classic
def test_a_successor_that_fails_brings_back_nobody_even_when_reinstated(office):
    office.run("source", "pin", "old", "--reason", "incumbent")
    replace(office)
    office.answer("new", *record(BAD, 60))
    assert members(office) == {"other"}
    assert published(office, "open", old=0.9, other=0.5) == (1, 0.5)
    office.run("source", "reinstate", "new", "--reason", "repaired")
    assert members(office) == {"other"}


@pytest.mark.classic
def test_an_inherited_pin_is_watched_and_is_removed_from_the_successor(office):
    office.answer("bad", *record(BAD, 60))
    office.check()
    office.run("source", "pin", "bad", "--reason", "incumbent")
    replace(office, "new", "bad")
    probe = "SELECT status FROM skill.system_health WHERE probe = 'active_negative_skill'"
    assert (members(office), office.value(probe)) == ({"old", "other", "new"}, "fail")

    office.run("source", "unpin", "new")
    assert (members(office), office.value(probe)) == ({"old", "other"}, "ok")
    assert office.history("bad")[-1].reason == "unpinned"


def test_an_earlier_version_speaks_only_where_no_later_one_has_and_never_once_it_is_out(office):
    replace(office)
    replace(office, "newest", "new")
    assert members(office) == {"newest", "other"}
    assert published(office, "a", old=0.9, other=0.5) == (2, approx(0.7))
    assert published(office, "b", new=0.7, old=0.9, other=0.5) == (2, approx(0.6))
    assert published(office, "c", newest=0.1, new=0.7, old=0.9, other=0.5) == (2, approx(0.3))
    assert published(office, "d", newest=7.0, old=0.9) == (1, 0.9)

    office.answer("newest", *record(GOOD, 30))
    office.run("source", "retire", "old", "--reason", "broken")
    assert members(office) == {"newest", "other"}
    assert published(office, "a") == (1, 0.5)


@pytest.mark.classic
def test_replay_gives_the_versions_one_seat(office):
    office.answer("new", *record([0.2], 60))
    office.execute(
        "DELETE FROM forecast_resolution WHERE forecaster = 'new' AND question_id < 'q000050'"
    )
    replace(office)
    (_, equally, *_) = forecast_skill.replay(office.url, ensembles=True)
    assert (equally.n, equally.brier) == (35, approx((25 * 0.35**2 + 10 * 0.3**2) / 35))


def test_a_model_of_a_series_hands_on_its_place_too(db):
    gold.write(db.connection, gold.forecasts(weeks=3))
    db.run("source", "pin", "prophet", "--reason", "incumbent")
    replace(db, "new", "prophet")
    seats = "SELECT forecaster, weight FROM skill.series_weights WHERE weight > 0"
    assert db.rows(seats) == [("new", 1)]
    assert [row.forecaster for row in forecast_skill.check(db.url) if row.in_ensemble] == ["new"]

    mixed = "SELECT members, weighted_predicted FROM skill.series_ensemble_forecast"
    for name, predicted in {"prophet": 110, "new": 120}.items():
        gold.write(db.connection, [(name, "gold", 1, day(2000), day(2001), 100, predicted, None)])
        assert db.row(mixed) == (1, predicted)


def handover(db, last_of_old):
    """Both say what is known, which grows by the day. The new one starts on day 40."""
    write(
        db,
        (
            Update(name, f"q{k}", abs(k % 2 - 0.5 + (made - k) / 25), bool(k % 2), made, k + 10)
            for k in range(90)
            for made in range(k, k + 10)
            for name, runs in {"old": made <= last_of_old, "new": made >= 40}.items()
            if runs
        ),
    )


@pytest.mark.parametrize("forecast", ["latest", "first", "average", "lead"])
def test_two_versions_that_say_the_same_while_both_run_compare_as_equal(db, forecast):
    db.policy(forecast=forecast, min_questions=5, lead_days=3)
    handover(db, last_of_old=50)
    query = "SELECT difference, verdict FROM skill.compare('old', 'new')"
    assert abs(db.row(query).difference) > 0.005
    replace(db)
    assert db.row(query) == (approx(0), "no clear difference")


@pytest.mark.parametrize(("last_of_old", "covered"), [(37, 0.5), (43, 0.8)])
def test_forecasts_stand_until_the_successors_first_or_their_own_last(db, last_of_old, covered):
    db.policy(forecast="average")
    handover(db, last_of_old)
    query = "SELECT time_covered FROM skill.scored WHERE forecaster = 'old' AND question_id = 'q35'"
    assert db.value(query) == 1
    replace(db)
    assert db.value(query) == approx(covered)
    lapsed = db.value("SELECT replaced FROM skill.coverage WHERE forecaster = 'old'")
    assert lapsed == (10 if last_of_old > 40 else 0)
    verdict = db.value("SELECT verdict FROM skill.compare('old', 'new')")
    assert verdict.endswith("at the same time") == (last_of_old < 40)


@pytest.mark.parametrize(("probability", "status"), [(0.5, "draft"), (None, "open")])
def test_a_row_that_is_no_forecast_neither_begins_nor_ends_a_version(db, probability, status):
    db.policy(forecast="average")
    handover(db, last_of_old=37)
    replace(db)
    for name, made in {"new": 38, "old": 300}.items():
        db.forecast(name, "other", probability, None, status=status, made=made, resolved=None)
    query = "SELECT time_covered FROM skill.scored WHERE forecaster = 'old' AND question_id = 'q35'"
    assert db.value(query) == approx(0.5)


@pytest.mark.slow
def test_what_cannot_be_a_line_of_versions_is_refused_and_a_mistake_can_be_undone(office):
    office.run("source", "register", "yardstick", "--kind", "reference", "--new")
    before = weights(office)
    replace(office)
    for new, old, cause in [
        ("third", "olf", "The nearest names are: old"),
        ("third", "old", 'is replaced by "new" already'),
        ("other", "other", "cannot replace itself"),
        ("old", "new", "a version that came after it"),
        ("third", "yardstick", "a reference"),
        ("yardstick", "other", "a reference"),
    ]:
        assert cause in replace(office, new, old, expect=1).stderr
    assert "replaced by" in office.run("source", "pin", "old", "--reason", "r", expect=1).stderr
    assert '"new" replaces' in office.run("downgrade", "0003", "--discard-data", expect=1).stderr
    assert office.history("old")[-1].reason == "replaced by new"

    replace(office, "new", "")
    assert weights(office) == before | {"new": 0}
