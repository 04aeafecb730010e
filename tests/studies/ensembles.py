"""The ensembles out of sample, by replay.

In a generated office, 8 sources update 300 questions that last 10 to 40 days. Their noise is 0.2 to
1.2 in log odds, their overconfidence a factor of 0.8 to 1.8, and their pace 1 to 14 days. A
dominant source has noise 0.1, no overconfidence and a daily pace. Rare events have a base rate of
4% in place of 40%.

python -m tests.studies.ensembles
"""

from datetime import date

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import norm

import forecast_skill
from forecast_skill.demo.cluster import Cluster
from tests.support.server import Server
from tests.support.shared_data import read_frame
from tests.support.updates import Update, write

OFFICES = 20
KINDS = {
    "sources differ": {},
    "one dominant source": {"dominant": True},
    "short records": {"questions": 40},
    "rare events": {"base_rate": 0.04},
}
SOURCES = 8


def office(seed, questions=300, base_rate=0.4, dominant=False):
    """A question opens each day, and is YES if a random walk ends above a line.

    Each source sees the true log odds with an error, of which half the variance lasts for the whole
    question. It multiplies them by its overconfidence, and updates at its own pace.
    """
    generator = np.random.default_rng(seed)
    noise = generator.uniform(0.2, 1.2, SOURCES)
    overconfidence = generator.uniform(0.8, 1.8, SOURCES)
    pace = generator.integers(1, 15, SOURCES)
    if dominant:
        noise[0], overconfidence[0], pace[0] = 0.1, 1, 1

    for k in range(questions):
        life = int(generator.integers(10, 41))
        # A third of the walk's variance is known when the question opens.
        steps = [generator.normal(0, np.sqrt(life / 2)), *generator.normal(size=life)]
        walk = np.cumsum(steps) + norm.ppf(base_rate) * np.sqrt(1.5 * life)
        truth = logit(norm.cdf(walk[:-1] / np.sqrt(life - np.arange(life))).clip(1e-4, 1 - 1e-4))
        outcome, times = bool(walk[-1] > 0), (k + life, k, k + life)
        for s in range(SOURCES):
            error = (generator.normal() + generator.normal(size=life)) * noise[s] / np.sqrt(2)
            said = expit(overconfidence[s] * (truth + error)).tolist()
            for today in range(0, life, pace[s]):
                yield Update(f"source {s}", f"q{k}", said[today], outcome, k + today, *times)


def briers(db, **keywords):
    db.execute("ANALYZE forecast_resolution")
    rows = forecast_skill.replay(db.url, ensembles=True, **keywords)
    return {row.ensemble: row.brier for row in rows}


def generated(server, **kind):
    for seed in range(OFFICES):
        with server.database() as db:
            write(db, office(seed, **kind))
            yield briers(db)


def baseball(server):
    with server.database() as db:
        db.load("mlb.csv.gz")
        yield briers(db, since=date(2015, 1, 1))


def home_wins(server):
    rows = read_frame("soccer_choice.csv.gz").query("option == 'home'")
    columns = "forecaster question_id point_probability outcome status forecast_at resolved_at"
    with server.database() as db:
        db.insert(rows[columns.split()].itertuples(index=False))
        yield briers(db)


def report(name, runs):
    frame = pd.DataFrame(runs)
    against = frame.rdiv(frame.learned, axis=0) - 1
    summary = {
        "Brier": frame.mean().round(5),
        "learned is above it by, %": (100 * against.mean()).round(2),
        f"learned wins, of {len(frame)}": (against < 0).sum(),
    }
    print(f"\n{name}\n{pd.DataFrame(summary).to_string()}", flush=True)


if __name__ == "__main__":
    with Cluster() as cluster:
        shared = Server(cluster)
        for title, settings in KINDS.items():
            report(title, generated(shared, **settings))
        report("baseball, 2015 to 2019", baseball(shared))
        report("soccer, home wins", home_wins(shared))
