"""Choice questions: writing them, generating them, and scoring them with whole vectors."""

import math
import random
from collections import Counter, defaultdict
from typing import NamedTuple

from tests.support.office import COLUMNS, day
from tests.support.updates import Update, tails

_COPY = f"""
    COPY forecast_resolution ({COLUMNS}, opened_at, closes_at, topic, option, option_order)
    FROM STDIN"""


class Pick(NamedTuple):
    """One forecast. Without a winner it is open, and a set of winners may have any size."""

    forecaster: str
    question: str
    said: dict
    winner: str | set | None = None
    made: float | None = 0
    resolved: float | None = 1
    opened: float | None = None
    closes: float | None = None
    topic: str | None = None


def write(db, *picks):
    """The options are in the order of their names."""
    with db.connection.cursor().copy(_COPY) as copy:
        for pick in picks:
            is_open = pick.winner is None
            winners = {pick.winner} if isinstance(pick.winner, str) else pick.winner
            days = pick.made, None if is_open else pick.resolved, pick.opened, pick.closes
            times = [None if number is None else day(number) for number in days]
            for option, probability in pick.said.items():
                state = (None, "open") if is_open else (option in winners, "resolved")
                rest = *times, pick.topic, option, ord(option[0])
                copy.write_row((pick.forecaster, pick.question, probability, *state, *rest))


def as_two_options(db):
    """Rewrites every yes/no row as a row for "yes" and one for "no"."""
    db.execute("""
        WITH rewritten AS (UPDATE forecast_resolution SET option = 'yes' RETURNING *)
        INSERT INTO forecast_resolution (
            forecaster, question_id, topic, point_probability, outcome, status,
            forecast_at, resolved_at, opened_at, closes_at, option)
        SELECT
            forecaster, question_id, topic, 1 - point_probability, NOT outcome, status,
            forecast_at, resolved_at, opened_at, closes_at, 'no'
        FROM rewritten ORDER BY id""")


def generated(seed, questions=90):
    """Two common families and a rare one. Sources skip questions, update, and leave options out."""
    generator, picks = random.Random(seed), []
    for k in range(questions):
        options = generator.choices(["ABC", "ABCDE", "WXYZ"], [5, 4, 1])[0]
        winner = generator.choices(options, range(1, len(options) + 1))[0]
        life = k + generator.randint(3, 8), k, k + 8, f"topic{k % 2}"
        for name, hint in {"sharp": 2, "fair": 0.5, "poor": -0.2}.items():
            for made in generator.sample(range(k, k + 3), generator.randint(name == "sharp", 2)):
                named = [each for each in options if name == "sharp" or generator.random() < 0.9]
                odds = {each: 0.21 + generator.random() + hint * (each == winner) for each in named}
                total = sum(odds.values()) * generator.uniform(1, 1.02)
                said = {option: value / total for option, value in odds.items()}
                picks.append(Pick(name, f"q{k}", said, winner, made, *life))
    return [pick for pick in picks if pick.said]


def loss(said, winner):
    total = sum(said.values())
    return sum((said.get(each, 0) / total - (each == winner)) ** 2 for each in {*said, winner}) / 2


def standing(picks, forecast):
    """For each source and question, the forecasts that count, with their shares."""
    answers = defaultdict(list)
    for pick in sorted(picks, key=lambda pick: pick.made):
        answers[pick.forecaster, pick.question].append(pick)
    as_updates = [
        Update(*pick[:2], loss(pick.said, pick.winner), True, *pick[4:8]) for pick in picks
    ]
    left = tails(as_updates) if forecast == "average" else {}
    for key, updates in answers.items():
        if forecast == "average":
            ends = [*(pick.made for pick in updates[1:]), updates[0].resolved + left[key]]
            life = updates[0].closes - updates[0].opened
            yield [
                (pick, (end - pick.made) / life) for pick, end in zip(updates, ends, strict=True)
            ]
        else:
            yield [(updates[-1], 1)]


def scores(picks, reference="own", forecast="latest", fewest=25, until=math.inf):
    """Each source's Brier, its reference's, and its skill."""
    families = defaultdict(set)
    for pick in picks:
        families[pick.question] |= pick.said.keys()
    answers = [each for each in standing(picks, forecast) if each[0][0].closes <= until]
    firsts = [answer[0][0] for answer in answers]
    totals = defaultdict(list)

    def silence(first):
        return (first.made - first.opened) / (first.closes - first.opened) * (forecast == "average")

    for answer, pick in zip(answers, firsts, strict=True):
        options = families[pick.question]
        basis = [
            (other, sum(share for _, share in its) + silence(other) * (reference == "known"))
            for other, its in zip(firsts, answers, strict=True)
            if families[other.question] == options
            and (reference == "pooled" or other.forecaster == pick.forecaster)
            and (reference != "known" or max(other.resolved, other.closes or 0) < pick.made)
        ]
        rates = Counter()
        for other, covered in basis:
            rates[other.winner] += covered
        if reference == "known":
            rates.update(options)
        elif len({other.question for other, _ in basis}) < fewest:
            rates = Counter(options)
        naive = loss(rates, pick.winner)
        time = sum(share for _, share in answer)
        lost = sum(share * loss(each.said, each.winner) for each, share in answer)
        totals[pick.forecaster].append((time, lost, time * naive, silence(pick) * naive))
    sums = {name: map(sum, zip(*rows, strict=True)) for name, rows in totals.items()}
    return {
        name: (lost / time, naive / time, (naive - lost) / (naive + in_silence))
        for name, (time, lost, naive, in_silence) in sums.items()
    }
