"""Forecasts that are updated on whole days, and what stood on each day, found by looking."""

import math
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
    withdrawn: float | None = None


def write(db, updates):
    """As resolved rows, in the order given."""
    # The table of an earlier release has no column for withdrawals.
    updates = list(updates)
    more = ["opened_at", "closes_at"] + ["withdrawn_at"] * any(row.withdrawn for row in updates)
    statement = f"COPY forecast_resolution ({COLUMNS}, {', '.join(more)}) FROM STDIN"
    with db.connection.cursor().copy(statement) as copy:
        for row in updates:
            times = [None if number is None else day(number) for number in row[4 : 6 + len(more)]]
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


def withdrawing(updates, seed=0):
    """The same, of which half are withdrawn within four days."""
    generator = random.Random(seed)
    return [
        row._replace(withdrawn=row.made + generator.randint(1, 4))
        if generator.random() < 0.5 and row.made >= 0
        else row
        for row in updates
    ]


def day_by_day(updates):
    """A row for each day on which a source had a forecast standing, with that day's share."""
    days = []
    for _, rows in pd.DataFrame(updates).sort_values("made").groupby(["forecaster", "question"]):
        rows = list(rows.itertuples(index=False))
        opened, closes, resolved = rows[0].opened, rows[0].closes, rows[0].resolved
        for today in range(opened, min(closes, resolved)):
            said = [row for row in rows if row.made <= today]
            if said and not today >= (said[-1].withdrawn or math.inf):
                days.append({**said[-1]._asdict(), "day": today, "share": 1 / (closes - opened)})
    frame = pd.DataFrame(days)
    due = frame[["resolved", "closes"]].max(axis=1)
    return frame.assign(loss=(frame.probability - frame.outcome) ** 2, due=due)


def by_question(days, reference="own", meant=None):
    """A row for each source and question, with the reference's loss and the ranked one.

    `meant` are the days as they would be without withdrawals, by which a base rate goes.
    """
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
    stood = days[["forecaster", "question", "made"]].drop_duplicates()
    weights = (days if meant is None else meant).merge(stood).groupby(["forecaster", "question"])
    frame["weight"] = weights.share.sum().to_numpy()

    def rate(row):
        own = frame[frame.forecaster == row.forecaster]
        basis = {"own": own, "pooled": frame, "known": own[own.due < row.made]}[reference]
        prior = reference == "known"
        return (basis.weight @ basis.outcome + prior) / (basis.weight.sum() + 2 * prior)

    frame["rate"] = [rate(row) for row in frame.itertuples()]
    frame["reference"] = (frame.rate - frame.outcome) ** 2
    return frame.assign(loss=frame.covered_loss + (1 - frame.covered) * frame.reference)
