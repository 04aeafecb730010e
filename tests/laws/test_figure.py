"""The laws of the published figure, on untidy offices under the default policy."""

import pytest
from pytest import approx

from tests.laws.offices import Question, UntidyOffice

FIGURES = """
    SELECT question_id, '', probability FROM skill.ensemble_forecast
    UNION ALL
    SELECT question_id, option, probability FROM skill.choice_ensemble_forecast"""
COPIES = [f"copy {k}" for k in range(5)]


@pytest.fixture
def office(db, seed):
    """One source is timid, so that the fit has a reason to sharpen."""
    office = UntidyOffice(seed, questions=80).untidied()
    office.source("timid", timid(office), **office.any_manner())
    db.policy(resamples=100)
    return office


def timid(office):
    def say(question, _):
        if question.is_choice or question.answer is None:
            return question.chance
        return 0.5 + office.random.uniform(-0.05, 0.15) * (1 if question.answer else -1)

    return say


def figures(db, office):
    office.write(db)
    db.check()
    return {(question, option): said for question, option, said in db.rows(FIGURES)}


def add_copies(office, of):
    own = [row for row in office.rows if row.forecaster == of]
    office.rows += [row._replace(forecaster=copy) for copy in COPIES for row in own]


def test_copies(db, office):
    """Adding copies of a member leaves the published figure about as good as it was."""
    chances = [0.002, 0.1, 0.4, 0.8, {"home": 0.5, "draw": 0.3, "away": 0.2}]
    asked = [Question(f"open {k}", 200, 230, None, None, p) for k, p in enumerate(chances * 3)]
    for name in [*office.contenders, "timid"]:
        office.source(name, office.noisy(1), skips=0.3, questions=asked)
    before = figures(db, office)
    members = db.rows("SELECT forecaster FROM skill.ensemble_weights WHERE weight > 0 ORDER BY 1")
    add_copies(office, office.random.choice(members).forecaster)
    assert figures(db, office) == approx(before, abs=0.02)


def test_alone(db, office):
    """A member that answers alone is published at about its own figure, or as less sure."""
    add_copies(office, "sharp")
    said = {}
    for names in [*([name] for name in [*office.contenders, "timid"]), COPIES]:
        for chance in (0.0001, 0.2, 0.5, 0.7, 0.99, {"a": 0.8, "b": 0.2}):
            question = Question(f"{names[0]} {chance}", 200, 230, None, None, chance)
            said[question.name, "a" * question.is_choice] = 0.8 if question.is_choice else chance
            office.source(names[0], lambda question, _: question.chance, questions=[question])
            office.rows += [row for name in names[1:] for row in question.rows(name, chance, 200)]
    published = figures(db, office)
    assert any(published[key] is not None for key in said)
    for key, own in said.items():
        if published[key] is not None:
            assert min(own, 0.5) - 0.02 <= published[key] <= max(own, 0.5) + 0.02
