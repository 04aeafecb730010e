"""Scoring once, and storing it, gives what scoring everything at each reading gave."""

import re
from itertools import product

import pytest

from tests.laws.comparing import assert_alike, everything
from tests.laws.offices import UntidyOffice
from tests.support.checkouts import Checkout

#: The last commit that stored no answers.
BEFORE = "9b9157a"
POLICIES = list(product(["average", "latest", "first", "lead"], ["own", "pooled", "known"]))
FIGURE = re.compile("ensemble|weight_history|published_score|system_health|check_run")
PUBLISHED = """(SELECT n, brier, reference_brier, skill, time_covered FROM skill.published_score
    WHERE forecaster IS NULL) AS scores"""
PROBES = "skill.system_health WHERE probe NOT IN ('questions_without_figure', 'late_answers')"
PUBLISH = """
    INSERT INTO skill._published (question_id, probability, members, published_at)
    SELECT question_id, point_probability, 1, forecast_at + interval '1 hour'
    FROM forecast_resolution
    WHERE forecaster = 'fair' AND option IS NULL AND forecast_at IS NOT NULL AND mod(id, 3) > 0
    ORDER BY id"""


def scores(db):
    """All but the figure, which that commit made in another way, and the words of verdicts."""
    found = {query: rows for query, rows in everything(db).items() if not FIGURE.search(query)}
    for query in ("skill.standing", "skill.standing_history"):
        found[query] = [{**row, "reason": None} for row in found[query]]
    return found | everything(db, [PUBLISHED, PROBES])


@pytest.mark.slow
@pytest.mark.parametrize("number", range(4))
def test_every_reading_is_the_same_under_each_forecast_and_reference(server, db, number):
    before = Checkout.of_commit(BEFORE)
    office = UntidyOffice(number).untidied()
    office.add_last_rows("wild")
    with server.after(before.install) as old:
        for each in (old, db):
            office.write(each)
            each.execute(PUBLISH)
            if number % 2:
                each.execute("SELECT skill.register_source('sharp', replaces => 'first')")
                each.execute("SELECT skill.register_source('wild', 'model', '2020-01-20')")
        # Two offices share the twelve policies.
        for forecast, reference in POLICIES[number // 2 % 2 :: 2]:
            for each in (old, db):
                each.policy(forecast=forecast, reference=reference, lead_days=1, min_questions=10)
            assert_alike(scores(old), scores(db))
        before.run(old, "check")
        db.run("check")
        assert_alike(scores(old), scores(db))
