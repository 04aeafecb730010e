"""With no end or no forecast time, a source's forecasts on a question count equally."""

import pytest
from pytest import approx

import forecast_skill
from tests.support.updates import Update, write


def rounds(question, said, outcome, name="owl", *, timed=True):
    return [
        Update(name, question, p, outcome, k * k if timed else None, None if timed else 9)
        for k, p in enumerate(said)
    ]


@pytest.mark.parametrize("timed", [True, False], ids=["no end", "no forecast time"])
def test_they_count_equally_in_scores_and_comparisons(db, timed):
    write(db, rounds("q", [0.2, 0.5, 0.9], True, timed=timed))
    write(db, rounds("q", [0.6, 0.8], True, "fox", timed=timed))
    losses = (0.64 + 0.25 + 0.01) / 3, (0.16 + 0.04) / 2
    assert db.rows("SELECT loss, time_covered, updates FROM skill.scored ORDER BY 1 DESC") == [
        approx((losses[0], 1, 3)),
        approx((losses[1], 1, 2)),
    ]
    assert db.row("SELECT brier_a, brier_b FROM skill.compare('owl', 'fox')") == approx(losses)
    assert db.leaderboard("min_questions => 1, forecast => 'latest'")["owl"].brier == approx(0.01)


@pytest.mark.parametrize(
    ("yes", "no", "others", "excluded"),
    [(4, 5, 1, 9), (4, 4, 1, 0), (0, 19, 1, 0), (19, 0, 1, 0)],
    ids=["nine in ten", "eight in nine", "only zeros", "only ones"],
)
def test_last_rows_are_excluded_only_from_a_feed_that_ends_with_its_answers(
    db, yes, no, others, excluded
):
    said = [([0.5, 1], True)] * yes + [([0.5, 0], False)] * no + [([0.5, 0.9], True)] * others
    # Questions that it did not update say nothing of that, and neither does another source.
    said += [([0.5], True)] * 5
    write(db, (row for k, each in enumerate(said) for row in rounds(f"q{k}", *each)))
    write(db, rounds("z", [0.5, 0], False, "economist"))
    counts = dict(db.rows("SELECT forecaster, states_outcome FROM skill.coverage"))
    assert counts == {"owl": excluded, "economist": 0}


def test_a_reference_that_has_times_gives_none_to_a_source_that_has_not(db):
    write(db, [Update("owl", "q", 0.9, True, None, 9), Update("market", "q", 0.5, True, 0, 9)])
    assert db.rows("SELECT forecaster, reason FROM skill.excluded") == [("owl", "no_time")]
    db.run("source", "register", "market", "--kind", "reference")
    assert db.value("SELECT count(*) FROM skill.scored") == 2


def test_replay_counts_them_equally_too(db):
    for name, said in {"owl": [0.2, 0.9], "fox": [0.7]}.items():
        write(db, rounds("q", said, True, name, timed=False))
    scores = {row.ensemble: row for row in forecast_skill.replay(db.url, ensembles=True)}
    assert scores["everyone_equally"].brier == approx((0.55**2 + 0.2**2) / 2)
    best = scores["best_in_hindsight"]
    assert (best.forecaster, best.brier) == ("fox", approx(0.09))
