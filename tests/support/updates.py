"""Forecasts that are updated on whole days, and what stood on each day, found by looking."""

import math
import random
from collections import Counter
from typing import NamedTuple

import numpy as np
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


def tails(updates):
    """For each source and question, the days for which its last forecast stands on."""
    stood, changes, rests = Counter(), Counter(), {}
    for (name, question), rows in pd.DataFrame(updates).groupby(["forecaster", "question"]):
        ends = min(rows.closes.iloc[0], rows.resolved.iloc[0])
        rows = list(rows[rows.made < ends].sort_values("made").itertuples())
        for row, then in zip(rows, [*rows[1:], None], strict=False):
            until = then.made if then else ends
            is_withdrawn = (row.withdrawn or math.inf) < until
            stood[name] += (row.withdrawn if is_withdrawn else until) - row.made
            changes[name] += bool(is_withdrawn or (then and then.probability != row.probability))
            if not (then or is_withdrawn):
                rests[name, question] = row.closes - ends
    gaps = {name: stood[name] / changes[name] for name in +changes}
    return {
        (name, question): gaps[name] * -math.expm1(-rest / gaps[name]) if name in gaps else rest
        for (name, question), rest in rests.items()
    }


def day_by_day(updates):
    """A row for each day on which a source had a forecast standing, with that day's share."""
    days, left = [], tails(updates)
    for key, rows in pd.DataFrame(updates).sort_values("made").groupby(["forecaster", "question"]):
        rows = list(rows.itertuples(index=False))
        opened, closes, ends = rows[0].opened, rows[0].closes, min(rows[0].closes, rows[0].resolved)
        for today in range(opened, closes):
            then = min(today, ends - 1)
            said = [row for row in rows if row.made <= then]
            part = 1 if today < ends else min(ends + left.get(key, 0) - today, 1)
            if said and part > 0 and not then >= (said[-1].withdrawn or math.inf):
                days.append({**said[-1]._asdict(), "day": today, "share": part / (closes - opened)})
    frame = pd.DataFrame(days)
    due, ends = (frame[["resolved", "closes"]].agg(which, axis=1) for which in ("max", "min"))
    open_share = (ends - frame.opened) / (frame.closes - frame.opened)
    loss = (frame.probability - frame.outcome) ** 2
    return frame.assign(loss=loss, due=due, is_tail=frame.day >= ends, open_share=open_share)


def together(days, a, b):
    """The days on which both had a forecast standing. The other's loss is `loss_b`."""
    other = days[days.forecaster == b][["question", "day", "loss", "share"]]
    both = days[days.forecaster == a].merge(other, on=["question", "day"], suffixes=("", "_b"))
    return both.assign(share=np.minimum(both.share, both.share_b))


def by_question(days, reference="own"):
    """A row for each source and question. Skill is 1 - the sum of `loss` / that of `reference`."""
    frame = (
        days.assign(covered_loss=days.share * days.loss, in_time=days.share * ~days.is_tail)
        .groupby(["forecaster", "question"], as_index=False)
        .agg(
            covered=("share", "sum"),
            in_time=("in_time", "sum"),
            open_share=("open_share", "first"),
            covered_loss=("covered_loss", "sum"),
            outcome=("outcome", "first"),
            made=("made", "min"),
            due=("due", "first"),
        )
    )
    frame["time"] = frame.covered + (frame.open_share - frame.in_time).clip(0)

    def rate(row):
        own = frame[frame.forecaster == row.forecaster]
        if reference == "known":
            earlier = own[own.due < row.made]
            return (earlier.time @ earlier.outcome + 1) / (earlier.time.sum() + 2)
        basis = own if reference == "own" else frame
        return basis.covered @ basis.outcome / basis.covered.sum()

    frame["rate"] = [rate(row) for row in frame.itertuples()]
    naive = (frame.rate - frame.outcome) ** 2
    loss = frame.covered_loss + (frame.time - frame.covered) * naive
    return frame.assign(loss=loss, reference=frame.time * naive)


def brier(questions):
    return questions.covered_loss.sum() / questions.covered.sum()


def time_covered(questions):
    return questions.covered.sum() / questions.time.sum()
