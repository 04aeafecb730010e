"""On untidy offices, the report never says two opposite things of one source."""

import pytest

import forecast_skill
from tests.laws.offices import UntidyOffice, shaded
from tests.support.pages import numbers, report

DROPS = {"Switch it off", "Drop it if it costs", "Stop using it"}
KEEPS = {"Pin it", "Leave it running"}


def write(db, seed):
    office = UntidyOffice(seed, questions=130)
    office.source("picky", office.noisy(0.7), skips=0.5)
    office.source("loud", lambda q, time: shaded(q.chance_at(time), office.random.choice([-3, 3])))
    office.rows += [r._replace(forecaster="copy") for r in office.rows if r.forecaster == "sharp"]
    office.untidied().write(db)
    db.policy(resamples=200)
    return db.check()


@pytest.mark.slow
def test_each_source_has_one_piece_of_advice_that_fits_the_rest_of_the_page(db, seed):
    verdicts, page = write(db, seed), report(db)
    actions = {name: action for name, action, _ in page.advice}
    assert len(actions) == len(page.advice) > 0
    assert not {"keep", "can go"} & {cell for row in page.rows for cell in row}

    keep = {row.forecaster: row.keep for row in forecast_skill.contribution(db.url)}
    fair = dict(db.rows("SELECT forecaster, adjusted_rank FROM skill.leaderboard"))
    for name, verdict in verdicts.items():
        action, is_out = actions.get(name), verdict.cause is not None
        assert action or not is_out, name
        assert not (action in DROPS and keep.get(name)), name
        assert not (action in KEEPS and keep.get(name) is False), name
        assert action == "Recalibrate it" or "a correction" not in verdict.reason, name
        assert not (action in DROPS and not is_out and fair[name] == 1), name
        assert action not in ("Switch it off", "Pin it", "Leave it running") or is_out, name
    heard = {name for name, verdict in verdicts.items() if verdict.in_ensemble}
    assert not heard or heard - {name for name, action in actions.items() if action in DROPS}


@pytest.mark.slow
def test_explain_has_every_number_of_a_verdict_and_the_leaderboards_interval(db, seed):
    verdicts = write(db, seed)
    db.execute("DELETE FROM forecast_resolution WHERE question_id = 'q3'")
    for row in db.rows("SELECT * FROM skill.leaderboard WHERE standing <> 'reference'"):
        _, figures = db.run("explain", row.forecaster).stdout.split("\n\n", 1)
        assert numbers(verdicts[row.forecaster].reason) <= numbers(figures)
        assert row.skill_low is None or f"{row.skill_low:+.3f} to {row.skill_high:+.3f}" in figures
