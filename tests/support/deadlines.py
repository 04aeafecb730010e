"""Questions that ask "within 90 days?": YES on the day that it happens, and NO at the close."""

from datetime import UTC, datetime

import numpy as np
from scipy.special import expit, logit

from tests.support.office import day
from tests.support.updates import Update, write

LIFE = 90
TODAY = (datetime.now(UTC) - day(0)).days


def generated(seed, sources, *, questions, a_day, updates, lives=(LIFE,)):
    """`sources` gives each one's answer to the true chance. With `updates`, every ten days."""
    generator = np.random.default_rng(seed)
    for k in range(questions):
        opened, deadline = k // a_day, lives[k % len(lives)]
        hazard = -np.log1p(-expit(generator.normal(-1, 1.2))) / deadline
        wait = generator.exponential(1 / hazard)
        outcome, life = bool(wait < deadline), min(wait, deadline)
        for age in np.arange(0, life, 10 if updates else deadline).tolist():
            chance = -np.expm1(-hazard * (deadline - age))
            for name, say in sources.items():
                times = opened + age, opened + life, opened, opened + deadline
                yield Update(name, f"q{k}", float(say(chance)), outcome, *times)


def as_of(night, rows):
    """The table at the end of that night, dated so that it is last night."""
    for row in rows:
        if row.made <= night:
            times = (None if time is None else time + TODAY - night for time in row[4:])
            yield Update(*row[:4], *times)


def write_as_of(db, night, rows, *, with_open_rows=True):
    db.execute("TRUNCATE forecast_resolution")
    write(db, (row for row in as_of(night, rows) if with_open_rows or row.resolved <= TODAY))
    db.execute(
        "UPDATE forecast_resolution SET status = 'open', outcome = NULL, resolved_at = NULL"
        " WHERE resolved_at > %s",
        day(TODAY),
    )


def without_closes(rows):
    return [row._replace(closes=None) for row in rows]


def shifted(by):
    return lambda chance: expit(logit(chance) + by)


def constant(value):
    return lambda _: value


SOUND = {"true": shifted(0), "bold": shifted(0.2), "timid": shifted(-0.2)}
