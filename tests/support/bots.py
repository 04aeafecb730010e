"""An office of 30 bots with a known truth. As a CSV file: python -m tests.support.bots

A market sees most of what decides each event. The bots copy it, with noise and overconfidence of
their own, but for bot_30, which sees only a small part that the market does not.
"""

import csv
import sys

import numpy as np
from scipy.special import expit

from tests.support.office import COLUMNS, day

INSIDER = "bot_30"


def forecasts(seed, events, bots=30, thresholds=1):
    """Each source's probabilities, and the outcomes, with an axis for events and for thresholds."""
    generator = np.random.default_rng(seed)
    public, private = (generator.normal(0, sd, (events, 1)) for sd in (1.5, 0.8))
    bars = np.linspace(-1, 1, thresholds + 2)[1:-1]
    outcomes = public + private + generator.logistic(size=(events, 1)) > bars
    said = {"market": expit(0.9 * (public - bars))}
    for bot in range(1, bots):
        noise = generator.normal(0, 0.1 + 0.02 * bot, (events, 1))
        said[f"bot_{bot:02}"] = expit(generator.uniform(0.8, 1.2) * (public + noise - bars))
    said[INSIDER] = expit(private - bars)
    return {name: own.round(3) for name, own in said.items()}, outcomes


def equals(seed, events, bots=20):
    """Each sees the true log odds, with as much noise of its own as any other."""
    generator = np.random.default_rng(seed)
    truth = generator.normal(0, 1.2, (events, 1))
    said = {
        f"bot_{bot:02}": expit(truth + generator.normal(0, 0.6, truth.shape)).round(3)
        for bot in range(bots)
    }
    return said, generator.random(truth.shape) < expit(truth)


def rows(said, outcomes):
    """Tuples of COLUMNS, and the event. Three events are asked each day. NaN is no forecast."""
    for (event, bar), outcome in np.ndenumerate(outcomes):
        asked, question = event // 3, f"e{event:05}-{bar}"
        for name, own in said.items():
            facts = bool(outcome), "resolved", day(asked), day(asked + 7), f"e{event:05}"
            if not np.isnan(own[event, bar]):
                yield name, question, float(own[event, bar]), *facts


def fill(db, said, outcomes):
    with db.connection.cursor().copy(
        f"COPY forecast_resolution ({COLUMNS}, event) FROM STDIN"
    ) as copy:
        for row in rows(said, outcomes):
            copy.write_row(row)
    db.execute("ANALYZE forecast_resolution")


if __name__ == "__main__":
    writer = csv.writer(sys.stdout)
    writer.writerows([[*COLUMNS.split(", "), "event"], *rows(*forecasts(1, 1000))])
