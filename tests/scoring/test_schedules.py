"""Questions whose schedule is not known: when it is guessed, and what the guess does."""

import pytest
from pytest import approx

import forecast_skill
from tests.support import deadlines
from tests.support.deadlines import TODAY, shifted, without_closes
from tests.support.office import day
from tests.support.updates import Update, write

MINUTE = 1 / (24 * 60)
DAYS_UNTIL_DUE = """
    SELECT DISTINCT round(extract(epoch FROM due_at - forecast_at) / 86400, 3)::float8
    FROM skill.scored ORDER BY 1"""


def asked(yes=(), no=()):
    """Questions with those lives, and no close."""
    lives = [*((True, life) for life in yes), *((False, life) for life in no)]
    return [Update("owl", f"q{k}", 0.3, y, 0, life) for k, (y, life) in enumerate(lives)]


def waits(db, rows=None):
    if rows is not None:
        db.execute("TRUNCATE forecast_resolution")
        write(db, rows)
    return [days for (days,) in db.rows(DAYS_UNTIL_DUE)]


def mirrored(rows):
    return [row._replace(probability=1 - row.probability, outcome=not row.outcome) for row in rows]


def overwritten(rows):
    """As Manifold has them."""
    return [row._replace(closes=min(row.closes, row.resolved)) for row in rows]


def test_both_outcomes_wait_for_the_90th_percentile_of_the_later_one(db):
    rows = asked(yes=[1, 2, 3, 4, 5] * 4, no=[10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110])
    assert waits(db, rows) == waits(db, mirrored(rows)) == [100, 110]


@pytest.mark.parametrize(
    ("yes", "no", "is_guessed"),
    [
        # With n questions and no overlap, z is the square root of n.
        ([1], [9], False),
        ([1, 1], [9], True),
        # The median YES is just under, and just over, three quarters of the NOs' lives.
        ([74] * 9, [100] * 9, True),
        ([76] * 9, [100] * 9, False),
        # Where NOs are as short as any YES, it takes a z of 3. These have 2.9 and 3.1.
        ([1] * 13 + [9] * 4, [1] * 4 + [9] * 11, False),
        ([1] * 13 + [9] * 4, [1] * 4 + [9] * 14, True),
    ],
)
def test_a_guess_needs_one_outcome_to_come_clearly_sooner(db, yes, no, is_guessed):
    assert waits(db, asked(yes, no)) == ([max(no)] if is_guessed else sorted({*yes, *no}))


def test_the_policy_can_give_the_days_or_forbid_a_guess(db):
    write(db, [*asked(yes=[1, 2, 3], no=[9, 9]), Update("owl", "closes", 0.3, True, 0, 4, 0, 5)])
    for days, expected in {"auto": [5, 9], 0: [1, 2, 3, 5, 9], 2.5: [2.5, 3, 5, 9]}.items():
        db.policy(deadline_days=days)
        assert waits(db) == expected
    assert "deadline_days = 2.5" in db.run("policy", "show").stdout
    db.execute("UPDATE skill.policy SET deadline_days = 30")
    assert waits(db) == [5, 30]


@pytest.mark.parametrize("days", [-1, 36501, "soon", "NaN", True, [1], None])
def test_any_other_value_is_refused(db, days):
    with pytest.raises(forecast_skill.Failure, match='deadline_days must be "auto" or a number'):
        forecast_skill.check(db.url, policy={"deadline_days": days})


def test_a_check_says_once_that_a_guess_starts_and_can_try_another(db):
    write(db, [row._replace(made=TODAY - 5, resolved=TODAY - 4) for row in asked(yes=[1, 1, 1])])
    assert forecast_skill.check(db.url).warnings == {}
    write(db, [Update("owl", "the first NO", 0.3, False, TODAY - 91, TODAY - 1)])
    told = forecast_skill.check(db.url)
    assert (
        "4 questions with no known schedule are taken to run for 90 days"
        in (told.warnings["guessed_deadline"])
    )
    assert (told[0].n, forecast_skill.check(db.url).warnings) == (1, {})
    assert forecast_skill.check(db.url, policy={"deadline_days": 0})[0].n == 4


def test_a_downgrade_does_not_discard_the_days_unasked(db):
    db.policy(deadline_days=30)
    assert "the policy deadline_days=30" in db.run("downgrade", "0005", expect=1).stderr


@pytest.mark.parametrize("updates", [True, False])
def test_where_a_resolution_overwrites_the_close_the_true_chance_beats_overstating(db, updates):
    sources = {"true": shifted(0), "over": shifted(0.8)}
    rows = list(deadlines.generated(1, sources, questions=400, a_day=5, updates=updates))
    skills = []
    for table in (rows, overwritten(rows), without_closes(rows)):
        db.execute("TRUNCATE forecast_resolution")
        write(db, table)
        skills.append({name: row.skill for name, row in db.leaderboard().items()})
    assert skills[0]["true"] > skills[0]["over"] + 0.02
    assert skills == [approx(skills[0])] * 3


@pytest.mark.parametrize(
    ("closes_after", "is_guessed"),
    [
        ([59 / 60 * MINUTE] * 22, True),
        ([61 / 60 * MINUTE] * 22, False),
        # More than half close as they resolve. The others resolve after their close.
        ([0] * 12 + [-0.5] * 10, True),
        ([0] * 11 + [-0.5] * 11, False),
        # Ten times as many do so as resolve before their close.
        ([0] * 21 + [0.5] * 2, True),
        ([0] * 20 + [0.5] * 2, False),
    ],
)
def test_a_close_is_a_schedule_unless_early_answers_overwrite_it(db, closes_after, is_guessed):
    rows = asked(yes=[2] * len(closes_after), no=[90] * 10)
    closes = [*(2 + days for days in closes_after), *[90] * 10]
    found = waits(db, [row._replace(closes=at) for row, at in zip(rows, closes, strict=True)])
    assert (found == [90]) == is_guessed


def test_closes_that_both_outcomes_share_are_a_schedule(db):
    rows = asked(yes=[1] * 20 + [90] * 2, no=[1] * 10 + [90] * 30)
    assert waits(db, rows) == [90]
    assert waits(db, [row._replace(closes=row.resolved) for row in rows]) == [1, 90]


@pytest.mark.parametrize(
    ("yes", "no", "still_open", "wait"),
    [
        (10, 10, 19, False),
        (10, 10, 20, True),
        (10, 9, 0, True),
        (18, 2, 0, False),
        (19, 2, 0, True),
        (1, 40, 0, False),
        (0, 40, 0, True),
    ],
)
def test_questions_wait_for_a_close_unless_most_have_resolved_both_ways(
    db, yes, no, still_open, wait
):
    write(db, asked([1] * yes, [1] * no))
    for k in range(still_open):
        db.say("owl", 0.5, f"open {k}", made=0)
    db.execute("UPDATE forecast_resolution SET closes_at = %s", day(TODAY + 300))
    assert db.value("SELECT not_yet_due FROM skill.coverage") == (yes + no) * wait


@pytest.mark.parametrize(("longest", "standing"), [(2.1, "unranked"), (1.9, "retired")])
def test_the_early_answers_of_a_new_office_are_no_evidence(db, longest, standing):
    lives = [1, longest] * 20
    write(db, [Update("owl", f"q{k}", 0.3, True, k, k + life) for k, life in enumerate(lives)])
    assert db.check()["owl"].standing == standing
