"""Seeded properties: what must not matter to a source's skill or standing."""

import random

import pytest

from tests.support.records import generated_rows


def shuffled(generator, rows):
    return generator.sample(rows, len(rows))


def among_others(generator, rows):
    """On questions of their own, and on the same ones."""
    own = [
        (name, f"own {question}", *rest)
        for name, question, *rest in generated_rows(generator, "other")
    ]
    return (
        own + [(f"echo {name}", question, p / 2, *rest) for name, question, p, *rest in rows] + rows
    )


def yes_and_no_swapped(_, rows):
    return [(name, question, 1 - p, not yes, *rest) for name, question, p, yes, *rest in rows]


def results(server, rows):
    with server.database() as db:
        db.insert(rows)
        standing, board = db.check(), db.leaderboard("min_questions => 1")
    return {
        name: (v.standing, board[name].skill, v.skill_low, v.skill_high, v.window_high, v.evidence)
        for name, v in standing.items()
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("change", [shuffled, among_others, yes_and_no_swapped])
def test_no_skill_interval_or_standing_changes(server, change, seed):
    generator = random.Random(seed)
    rows = generated_rows(generator, "source")
    before, after = results(server, rows), results(server, change(generator, rows))

    assert len({standing for standing, *_ in before.values()}) > 1
    for name, figures in before.items():
        assert after[name] == pytest.approx(figures, abs=1e-9)
