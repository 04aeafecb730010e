"""References where nobody else has answered, the policy's `heard`, and questions with no figure."""

import pytest
from pytest import approx

import forecast_skill
from tests.support.choices import Pick, write
from tests.support.records import BAD, GOOD, SLIGHTLY_BAD, record

BARE = "SELECT value FROM skill.system_health WHERE probe = 'questions_without_figure'"


@pytest.fixture
def db(db):
    db.policy(resamples=100)
    db.answer("good", *record(GOOD, 60))
    return db


def figures(db):
    return dict(db.rows("SELECT question_id, probability FROM skill.ensemble_forecast"))


def test_references_are_heard_by_their_merit_until_a_newcomer_or_member_answers(db):
    for name, errors, said in [("market", [0.2], 0.9), ("climate", [0.5], 0.5)]:
        db.answer(name, *record(errors, 60))
        db.run("source", "register", name, "--kind", "reference")
        db.say(name, said)
    assert figures(db) == approx({"next": 0.7})
    db.check()
    assert (figures(db), db.value(BARE)) == (approx({"next": 0.9}), 0)
    assert db.value("SELECT skill.publish()") == 1
    for name, said in [("new", 0.3), ("good", 0.6)]:
        db.say(name, said)
        assert figures(db) == approx({"next": said})


@pytest.mark.slow
def test_everyone_is_every_ranked_source_that_is_sound_and_that_no_operator_retired(db):
    records = {"shadow": (SLIGHTLY_BAD, 40), "final": (BAD, 200), "banned": (GOOD, 60)}
    for name, (errors, n) in {**records, "stuck": (SLIGHTLY_BAD, 40)}.items():
        db.answer(name, *record(errors, n))
        db.say(name, 0.8, name)
    for k in range(20):
        db.say("stuck", 0.55, f"repeat {k}", made=501 + k)
    db.run("source", "retire", "banned", "--reason", "by hand")

    def heard():
        judged = db.check()
        assert (judged["shadow"].standing, judged["final"].final) == ("shadow", True)
        names = {name for name, figure in figures(db).items() if figure is not None}
        assert names | {"good"} == {name for name, row in judged.items() if row.in_ensemble}
        return names

    assert heard() == set()
    tried = forecast_skill.check(db.url, policy={"heard": "everyone"})
    assert {row.forecaster for row in tried if row.in_ensemble} == {"good", "shadow", "final"}
    db.policy(heard="everyone")
    assert heard() == {"shadow", "final"}
    assert db.check()["shadow"].reason.count("It is heard all the same") == 1
    unwell = {row.probe for row in forecast_skill.health(db.url) if row.status == "fail"}
    assert unwell == set()

    # One that is out for good is still watched, now that it is heard.
    for k in range(20):
        db.say("final", 0.95, f"repeat {k}", made=501 + k)
    assert heard() == {"shadow"}


def test_replay_shows_what_hearing_only_the_members_costs(db):
    db.execute("TRUNCATE forecast_resolution")
    db.load_case("overconfident_agent")

    def briers(**keywords):
        rows = forecast_skill.replay(db.url, ensembles=True, **keywords)
        return {row.ensemble: row for row in rows}

    db.execute("DELETE FROM forecast_resolution WHERE mod(question_id::integer, 4) = 0")
    db.policy(min_questions=10)
    members, everyone = briers(), briers(policy={"heard": "everyone"})
    assert members["learned_from_everyone"].brier == approx(everyone["learned"].brier)
    assert everyone["learned_from_everyone"].brier == everyone["learned"].brier
    assert members["learned"].brier > everyone["learned"].brier


def test_the_probe_counts_what_has_no_figure_and_could_still_get_one(db):
    db.answer("bad", *record(BAD, 60))
    db.say("good", 0.5, "answered")
    db.say("good", 70, "in percent")
    for question in ("bare", "closed"):
        db.say("bad", 0.5, question)
    write(
        db,
        Pick("bad", "choice", {"A": 0.5, "B": 0.5}),
        Pick("good", "choice", {"A": 0.2, "B": 0.2}),
    )
    write(db, Pick("good", "sound choice", {"A": 0.5, "B": 0.5}))
    db.execute("UPDATE forecast_resolution SET closes_at = now() WHERE question_id = 'closed'")
    # Until its first verdict, bad is heard as a newcomer.
    assert db.value(BARE) == 1
    for options in (["--dry-run"], []):
        told = db.run("check", *options).stderr
        assert "questions_without_figure: bare, choice, in percent;" in told
    assert db.value(BARE) == 3
    assert "questions_without_figure" not in db.run("check").stderr
    db.run("source", "pin", "bad", "--reason", "Better than nothing.")
    assert db.value(BARE) == 1


def test_only_two_words_are_allowed(db):
    with pytest.raises(forecast_skill.Failure, match='heard must be "members" or "everyone"'):
        forecast_skill.check(db.url, policy={"heard": "all"})


@pytest.mark.slow
def test_a_downgrade_does_not_discard_that_choice_unasked(db):
    db.policy(heard="everyone")
    assert "the policy heard=everyone" in db.run("downgrade", "0005", expect=1).stderr
