"""The laws of docs/scoring.md, on untidy offices under the default policy."""

import math
from statistics import fmean

import pytest
from pytest import approx

import forecast_skill
from tests.laws.offices import (
    SECOND,
    TIMES,
    Question,
    UntidyOffice,
    evenly_spread_deadlines,
    shaded,
)
from tests.support import choices
from tests.support.habits import HABITS

BOARD = "SELECT * FROM skill.leaderboard_for(min_questions => 1)"


def by_name(db, query):
    return {row.forecaster: row for row in db.rows(query)}


def verdicts(db):
    return {row.forecaster: row for row in forecast_skill.check(db.url, dry_run=True)}


def test_plain(db, seed):
    """Where sources answer once, as the question opens, every figure is the plain one."""
    office = UntidyOffice(seed).untidied()
    asked, losses = office.yes_or_no, {}
    for name in ("plain", "rival"):
        said = {question.name: office.random.random() for question in asked}
        office.source(name, lambda question, _, said=said: said[question.name], questions=asked)
        losses[name] = [(said[question.name] - question.answer) ** 2 for question in asked]
    office.source("chooser", office.noisy(0), questions=office.resolved)
    office.write(db)

    board, rate = by_name(db, BOARD), fmean(question.answer for question in asked)
    brier, reference, row = fmean(losses["plain"]), rate * (1 - rate), board["plain"]
    assert (row.n, row.time_covered, row.base_rate) == approx((len(asked), 1, rate))
    assert (row.brier, row.reference_brier) == approx((brier, reference))
    assert row.skill == (approx(1 - brier / reference) if reference else None)
    assert board["chooser"].brier == approx(fmean(map(loss_of_the_truth, office.resolved)))

    parts = by_name(db, "TABLE skill.decomposition")["plain"]
    assert (parts.brier, parts.uncertainty) == approx((brier, reference))
    logs = [-math.log(max(1 - math.sqrt(loss), 1e-6)) for loss in losses["plain"]]
    assert by_name(db, "TABLE skill.log_scores")["plain"].log_loss == approx(fmean(logs))
    pair = db.row("SELECT brier_a, brier_b FROM skill.compare('plain', 'rival')")
    assert pair == approx((brier, fmean(losses["rival"])))


def loss_of_the_truth(question):
    if question.is_choice:
        return choices.loss(question.chance, question.answer)
    return (question.chance - question.answer) ** 2


def test_perfect(db, seed):
    """Always right is Brier 0 and skill 1. No constant has positive skill, or any resolution."""
    office = UntidyOffice(seed).untidied()

    def right(question, _):
        if question.is_choice:
            return {option: float(option == question.answer) for option in question.chance}
        return float(question.answer)

    def constant(value):
        def say(question, _):
            if not question.is_choice:
                return value
            if "other" not in question.chance:
                return dict.fromkeys(question.chance, 1 / 3)
            return {**dict.fromkeys(question.chance, (1 - value) / 2), "other": value}

        return say

    habit = office.random.choice(list(HABITS))
    office.source("perfect", right, habit=habit, questions=office.resolved)
    office.source("half", constant(0.5), questions=office.yes_or_no, **office.any_manner())
    constants = {f"always {value}": value for value in (0, 0.2, 0.3, 0.4, 0.5)}
    for name, value in constants.items():
        office.source(name, constant(value), **office.any_manner())
    office.write(db)

    board, parts = by_name(db, BOARD), by_name(db, "TABLE skill.decomposition")
    assert (board["perfect"].brier, board["perfect"].skill) == (0, 1)
    assert board["half"].brier == approx(0.25)
    for name in constants:
        assert (board[name].skill or 0) <= 0
        assert parts[name].resolution == approx(0, abs=1e-9)


def test_honest(db, seed):
    """Shading the true chance gains next to nothing, however often the source updates."""
    office = UntidyOffice(seed).untidied()
    # Nothing tells how long a forecast stood without these.
    office.missing -= {"forecast_at", "resolved_at"}
    deadlines = list(evenly_spread_deadlines([0.15, 0.5], 100))
    habit, state = office.random.choice(list(HABITS)), office.random.getstate()
    for by in (0, -0.4, -0.2, 0.2, 0.4):
        office.random.setstate(state)
        office.source(
            f"shaded by {by}",
            lambda question, time, by=by: shaded(question.chance_at(time), by),
            habit=habit,
            questions=deadlines,
        )
    office.write(db)

    skills = {name: row.skill for name, row in by_name(db, BOARD).items() if "shaded" in name}
    # On ten times as many questions, tests/studies/deadlines.py finds under 0.01.
    assert max(skills.values()) <= skills["shaded by 0"] + 0.02


def test_bystander(db, seed):
    """No figure depends on how others forecast, on a reference, or on rows that do not count."""
    office = UntidyOffice(seed)

    def figures():
        office.write(db)
        board, judged = by_name(db, BOARD), verdicts(db)
        return [(*board[name][2:], judged[name].evidence) for name in office.contenders]

    before = figures()
    for k in range(3):
        office.source(f"stranger {k}", office.noisy(2), **office.any_manner())
    office.add_references()
    office.add_rows_that_do_not_count()
    assert figures() == [approx(row) for row in before]


def test_late(db, seed):
    """Answering every question late shrinks skill, and leaves the Brier and the standing alone."""
    office = UntidyOffice(seed).untidied()
    office.missing -= {"forecast_at", "opened_at", "closes_at"}
    for name, noise in {"punctual": 0.3, "punctual but wild": 3}.items():
        office.source(name, office.noisy(noise))
    office.write(db)
    board, judged = by_name(db, BOARD), verdicts(db)

    # The same forecasts, on questions that opened so much sooner.
    times = office.random.choice([2, 10, 100])
    sooner = [
        row._replace(opened_at=row.closes_at - times * (row.closes_at - row.opened_at))
        for row in office.rows
    ]
    office.write(db, sooner)
    late, checked = by_name(db, BOARD), forecast_skill.check(db.url)
    for name in office.contenders:
        assert late[name].brier == approx(board[name].brier)
        assert 0 <= late[name].skill / board[name].skill < 1
    standings = {row.forecaster: row.standing for row in checked}
    for name in ("punctual", "punctual but wild"):
        assert late[name].skill == approx(board[name].skill / times)
        assert standings[name] == judged[name].standing
    assert "ensemble_fit" not in checked.warnings


def test_jitter(db, seed):
    """Moving timestamps by a few seconds moves no skill by 0.001, and changes no standing."""
    office = UntidyOffice(seed).untidied()
    office.add_last_rows("first")
    office.write(db)
    before = verdicts(db)

    def jittered(row):
        times = {name: getattr(row, name) for name in TIMES if getattr(row, name) is not None}
        moved = {name: at + office.random.uniform(-3, 3) * SECOND for name, at in times.items()}
        return row._replace(**moved)

    office.write(db, map(jittered, office.rows))
    after = verdicts(db)
    for name in office.contenders:
        assert after[name].skill == approx(before[name].skill, abs=0.001)
        assert after[name].standing == before[name].standing


def test_agreement(db, seed):
    """Every command gives a source the same figure and interval."""
    office = UntidyOffice(seed).untidied()
    office.write(db)
    db.policy(min_questions=10)
    checked = {row.forecaster: row for row in forecast_skill.check(db.url)}
    boards = [forecast_skill.leaderboard(db.url, live=live) for live in (False, True)]
    name = office.random.choice(boards[0]).forecaster
    rows = [row for board in boards for row in board if row.forecaster == name]
    rows += forecast_skill.explain(db.url, name)

    figures = [(row.n, row.skill, row.skill_low, row.skill_high) for row in [checked[name], *rows]]
    assert figures == [approx(figures[0])] * 4
    rows.append(by_name(db, "TABLE skill.adjusted_leaderboard")[name])
    assert [row.brier for row in rows] == approx([rows[0].brier] * 4)
    if "resolved_at" not in office.missing:
        *_, last = db.rows("SELECT * FROM skill.skill_over_time(%s)", name)
        assert last[-2:] == approx((rows[0].brier, rows[0].skill))


@pytest.mark.parametrize("unevenly", ["on busy days", "on a few questions"])
def test_agreement_of_evidence_with_skill(db, seed, unevenly):
    """A source that is steadily better than its reference is not retired, however it gains."""
    office = UntidyOffice(seed).untidied()
    office.missing = office.missing - {"forecast_at", "resolved_at"} | {"event"}
    # Each week it gains much on one day, and loses a little on each of the other six.
    for k in range(20 * 7):
        is_gain = k % 7 == 0
        for copy in range(12 if is_gain and unevenly == "on busy days" else 1):
            answer = (k + copy) % 2 == 0
            question = Question(f"u{k} {copy}", k, k + 0.5, k + 0.5, answer, 0.5)
            error = 0 if is_gain else 0.75 if unevenly == "on busy days" else 0.53
            office.rows += question.rows("uneven", abs(answer - error), k)
    office.write(db)
    uneven = verdicts(db)["uneven"]
    assert uneven.skill > 0
    assert (uneven.evidence < 4, uneven.standing != "retired") == (True, True)
