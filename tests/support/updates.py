"""Forecasts that are updated on whole days, and what stood on each day, found by looking."""

import random
from typing import NamedTuple

import pandas as pd

from tests.support.office import COLUMNS, day


class Update(NamedTuple):
    forecaster: str
    question: str
    probability: float
    outcome: bool
    made: float | None
    resolved: float | None
    opened: float | None = None
    closes: float | None = None


def write(db, updates):
    """As resolved rows, in the order given."""
    statement = f"COPY forecast_resolution ({COLUMNS}, opened_at, closes_at) FROM STDIN"
    with db.connection.cursor().copy(statement) as copy:
        for row in updates:
            times = [None if number is None else day(number) for number in row[4:]]
            copy.write_row((*row[:4], "resolved", *times))


def generated(seed, questions=40):
    """Three sources, which come early, late or not at all. Some questions resolve early."""
    generator, rows = random.Random(seed), []
    for k in range(questions):
        closes, outcome = k + generator.randint(4, 15), generator.random() < 0.4
        times = (generator.randint(k + 1, closes + 2), k, closes)
        for name, noise in {"sharp": 0.2, "fair": 0.4, "poor": 0.7}.items():
            for made in generator.sample(range(k - 2, closes + 2), generator.randint(0, 5)):
                off = min(1, max(0, generator.gauss(noise, 0.2)))
                rows.append(Update(name, f"q{k}", abs(outcome - off), outcome, made, *times))
    return rows


def day_by_day(updates):
    """A row for each day on which a source had a forecast standing, with that day's share."""
    days = []
    for _, rows in pd.DataFrame(updates).sort_values("made").groupby(["forecaster", "question"]):
        rows = list(rows.itertuples(index=False))
        opened, closes, resolved = rows[0].opened, rows[0].closes, rows[0].resolved
        for today in range(opened, min(closes, resolved)):
            if said := [row for row in rows if row.made <= today]:
                days.append({**said[-1]._asdict(), "day": today, "share": 1 / (closes - opened)})
    frame = pd.DataFrame(days)
    due = frame[["resolved", "closes"]].max(axis=1)
    return frame.assign(loss=(frame.probability - frame.outcome) ** 2, due=due)


def by_question(days, reference="own"):
    """A row for each source and question, with the reference's loss and the ranked one."""
    frame = (
        days.assign(covered_loss=days.share * days.loss)
        .groupby(["forecaster", "question"], as_index=False)
        .agg(
            covered=("share", "sum"),
            covered_loss=("covered_loss", "sum"),
            outcome=("outcome", "first"),
            made=("made", "min"),
            due=("due", "first"),
        )
    )

    def rate(row):
        own = frame[frame.forecaster == row.forecaster]
        basis = {"own": own, "pooled": frame, "known": own[own.due < row.made]}[reference]
        prior = reference == "known"
        return (basis.covered @ basis.outcome + prior) / (basis.covered.sum() + 2 * prior)

    frame["rate"] = [rate(row) for row in frame.itertuples()]
    frame["reference"] = (frame.rate - frame.outcome) ** 2
    return frame.assign(loss=frame.covered_loss + (1 - frame.covered) * frame.reference)
