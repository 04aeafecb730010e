"""Whatever ranks, analyses or judges starts from the relation behind skill.scored."""

import pytest
from pytest import approx

import forecast_skill
from forecast_skill.db.revisions import SQL
from tests.support.records import GOOD, record

# Of "good", which is off by 0.3 on 60 questions. Its reference loses 0.25 on each.
FIGURES = """
    SELECT n, brier FROM skill.leaderboard WHERE forecaster = 'good'
    UNION ALL SELECT count(*), avg(loss) FROM skill.scored WHERE forecaster = 'good'
    UNION ALL SELECT n, brier FROM skill.leaderboard_for('known') WHERE forecaster = 'good'
    UNION ALL SELECT n, brier FROM skill.skill_by_topic WHERE forecaster = 'good'
    UNION ALL SELECT n, brier FROM skill.decomposition WHERE forecaster = 'good'
    UNION ALL SELECT n, brier FROM skill.adjusted_leaderboard WHERE forecaster = 'good'
    UNION ALL SELECT n, brier FROM skill.skill_over_time('good', 'year')
    UNION ALL SELECT n, brier_a FROM skill.compare('good', 'other')
    UNION ALL SELECT count(*), avg(loss) FROM skill.best_and_worst('good', 100)
    UNION ALL SELECT n, (1 - skill) / 4 FROM skill.standing WHERE forecaster = 'good'"""


@pytest.mark.parametrize(
    ("old", "new", "n", "brier"),
    [
        ("WHEN q.fault IS", "WHEN f.question_id >= 'q000040' THEN 'no' WHEN q.fault IS", 40, 0.09),
        ("skill.brier_loss(probability, outcome)", "abs(probability - outcome::int) / 2", 60, 0.15),
    ],
    ids=["which forecast counts", "its loss"],
)
@pytest.mark.parametrize("forecast", ["latest", "average"])
def test_a_change_to_that_relation_reaches_every_figure(db, forecast, old, new, n, brier):
    db.policy(forecast=forecast)
    for name in ("good", "other"):
        db.answer(name, *record(GOOD, 60))
    text = (SQL / "scoring" / "3_spans" / "_spans.sql").read_text("utf-8")
    assert text.count(old) == 1
    db.execute(text.replace(old, new))

    db.check()
    assert db.rows(FIGURES) == [(n, approx(brier))] * FIGURES.count("SELECT")
    # Replay gives a first verdict at this many questions.
    first, _ = forecast_skill.replay(db.url, policy={"min_questions": n})
    assert (first.n, first.skill) == (n, approx(1 - brier / 0.25))
    assert forecast_skill.replay(db.url, policy={"min_questions": n + 1}) == []
