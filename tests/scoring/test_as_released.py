"""Where rows agree, have times and do not resolve early, one forecast scores as in 0004."""

import random
from itertools import product

import pytest
from pytest import approx

from tests.support import choices
from tests.support.office import COLUMNS, day

pytestmark = pytest.mark.slow

FORECASTS, REFERENCES = ["latest", "first", "lead"], ["own", "pooled", "known"]
SCORED = """
    SELECT forecaster, question_id, outcome, option, options, forecast_at, resolved_at, topic,
        row_key, updates, probability, loss, time_covered
    FROM skill.scored ORDER BY row_key::integer"""


def untidy(seed):
    """With repeats, ties, late and faulty rows, missing times, and rows of no question."""
    generator, rows = random.Random(seed), []
    pick = generator.choice
    for k in range(70):
        question = None if k % 9 == 0 else f"q{k}"
        status = pick(["resolved"] * 8 + ["open", "annulled"])
        outcome = generator.random() < 0.4 if status == "resolved" else None
        # Some close before they open.
        days = [
            pick([None, *[k + pick([2, 6, 9])] * 7]),
            pick([None, k, k + 3]),
            pick([None, k + 3, k + 8]),
        ]
        days[2] = days[2] and min(days[2], days[0] or days[2])
        if not days[2] and (outcome or not days[0]):
            days[0] = k + 14
        resolved, opened, closes = (None if number is None else day(number) for number in days)
        for name in ("owl", "lark", "wren", "wren 2", "llm", " ", None):
            for _ in range(pick([0, 1, 1, 2, 4])):
                made = day(k + pick([-1, 0, 0, 1, 2, 2.5, 4, 6, 10]))
                said = pick([None, 1.5, 0, 1, *(generator.random() for _ in range(12))])
                rest = status, made, resolved, opened, closes, f"topic {k % 2}"
                rows.append((name, question, said, outcome, *rest))
    return rows


def scores(db):
    found = {}
    for forecast in FORECASTS:
        db.policy(forecast=forecast, lead_days=2, min_questions=8)
        found[forecast] = db.rows(SCORED)
        for reference, part in product(REFERENCES, ["", f", '{day(20)}', topic => 'topic 1'"]):
            board = db.leaderboard(f"'{reference}'{part}, min_questions => 1")
            found[forecast, reference, part] = [row[:10] for row in board.values()]
    return found


@pytest.fixture
def of_0004(server):
    with server.after(("upgrade", "0004")) as db:
        yield db


@pytest.mark.parametrize("seed", range(3))
def test_untidy_tables_score_the_same_under_each_forecast_and_reference(of_0004, seed):
    statement = f"COPY forecast_resolution ({COLUMNS}, opened_at, closes_at, topic) FROM STDIN"
    with of_0004.connection.cursor().copy(statement) as copy:
        for row in untidy(seed):
            copy.write_row(row)
    picks = [pick._replace(closes=pick.resolved) for pick in choices.generated(seed, questions=30)]
    picks += [pick._replace(said={"A": 0.4, "Q": 0.2}, made=pick.made + 0.5) for pick in picks[::9]]
    choices.write(of_0004, *(pick._replace(question=f"choice {pick.question}") for pick in picks))
    of_0004.execute("""
        SELECT skill.register_source('llm', knowledge_cutoff => '2020-01-30');
        SELECT skill.register_source('wren 2', replaces => 'wren');
        DELETE FROM forecast_resolution
        WHERE forecaster = 'wren 2' AND forecast_at < '2020-02-20Z'
            OR forecaster = 'wren' AND forecast_at > '2020-02-22Z'""")
    released = scores(of_0004)

    of_0004.run("upgrade")
    of_0004.policy(deadline_days=0)
    for key, rows in scores(of_0004).items():
        assert len(rows) >= 3
        assert rows == [tuple(map(to_nine_places, row)) for row in released[key]], key


def to_nine_places(value):
    return approx(value, abs=1e-9, rel=0) if isinstance(value, float) else value
