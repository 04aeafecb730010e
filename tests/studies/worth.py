"""The figures of docs/measured.md on comparing sources.

Give names to run only those: settled, waits, events, keep, diagnoses.
"""

import os
import sys
from collections import Counter
from itertools import product

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from scipy.special import expit

import forecast_skill
from forecast_skill.demo.cluster import Cluster
from tests.studies.figure import fresh_briers
from tests.support import bots
from tests.support.office import day
from tests.support.server import Server

# The boundary is never under 3 standard errors, so the server is spared the other looks.
_SETTLED = """
    SELECT k - 1 FROM unnest(%s::float8[], %s::float8[]) WITH ORDINALITY AS look (t, df, k)
    WHERE skill._settles(t, df, 0.95)"""
_TO_GO = "SELECT skill._questions_to_go(%s, t, %s, 0.95) FROM unnest(%s::float8[]) AS t"
_DIAGNOSES = "SELECT diagnosis FROM skill._recalibrations(skill._amended_policy('{}'), NULL)"
SIZES = 100, 240, 1000


def rivals(seed, runs, nights, size, noises=(0.6, 0.6), centre=0.0):
    """Two sources' probabilities, and the outcomes. Half of an error is shared by a night's."""
    generator, shape = np.random.default_rng(seed), (runs, nights, size)
    truth = generator.normal(centre, 1.2, shape)
    said = [
        expit(
            truth
            + noise
            * (generator.normal(size=shape) + generator.normal(size=shape)[..., :1])
            / 2**0.5
        )
        for noise in noises
    ]
    return *said, generator.random(shape) < expit(truth)


def nightly_t(a, b, outcomes):
    """Each night's difference / std_error of skill.compare, or 0 before it has a test."""
    sums = ((a - outcomes) ** 2 - (b - outcomes) ** 2).sum(axis=-1)
    nights = np.arange(1, sums.shape[1] + 1)
    mean = sums.cumsum(axis=1) / nights
    variance = ((sums**2).cumsum(axis=1) - nights * mean**2) / np.maximum(nights - 1, 1)
    has_test = (nights > 1) & (nights * outcomes.shape[-1] >= 25)
    return np.where(has_test, mean / np.sqrt(variance.clip(min=1e-30) / nights), 0)


def first_settled(db, t):
    """For each run, the number of nights until it is settled; infinite if it never is."""
    first = np.full(len(t), np.inf)
    for run, own in enumerate(t):
        (nights,) = np.nonzero(abs(own) > 3)
        if len(nights):
            looks = db.rows(f"{_SETTLED} LIMIT 1", own[nights].tolist(), nights.tolist())
            first[run] = nights[looks[0][0]] + 1 if looks else np.inf
    return first


def settled(server, runs=4000):
    offices = {"1 a night": (1, 0), "10 a night": (10, 0), "3 a night, 8% YES": (3, -3)}
    with server.database() as db:
        for name, (size, centre) in offices.items():
            t = nightly_t(*rivals(1, runs, 365, size, centre=centre))
            ever, plain = np.isfinite(first_settled(db, t)), (abs(t) > 1.96).any(axis=1)
            print(f"{name}: ever settled {ever.mean():.1%}; by a plain test {plain.mean():.1%}")


def waits(server, runs=400, size=3):
    with server.database() as db:
        for noise in (1.2, 0.9, 0.75):
            a, b, outcomes = rivals(2, runs, 10_000, size, (0.6, noise))
            gap, t = ((b - outcomes) ** 2 - (a - outcomes) ** 2).mean(), nightly_t(a, b, outcomes)
            first, true_t = first_settled(db, t), t[:, -1].mean() / 100
            for night in (10, 33, 100, 333, 1000):
                if (unsettled := first > night).mean() < 0.5:
                    break
                rows = db.rows(_TO_GO, night * size, night - 1, t[unsettled, night - 1].tolist())
                told = np.array([np.inf if to_go is None else to_go for (to_go,) in rows])
                wait = np.median((first[unsettled] - night) * size)
                at_the_gap = db.value(_TO_GO, night * size, night - 1, [true_t * night**0.5])
                near = ((told > wait / 2) & (told < wait * 2)).mean()
                print(
                    f"gap {gap:.4f}, after {night * size}: the median wait is {wait:.0f}; told "
                    f"{at_the_gap} at the true gap, and a median of {np.median(told):.0f} at the "
                    f"gap seen, of which {near:.0%} are within a factor of two"
                )


def thresholds(db, runs, events):
    """A source for each run, whose ten questions on an event each have days of their own."""
    for run in range(runs):
        said, outcomes = bots.forecasts([run, events], events, bots=2, thresholds=10)
        with db.connection.cursor().copy(
            "COPY forecast_resolution (forecaster, question_id, event, point_probability, outcome,"
            " status, forecast_at, resolved_at) FROM STDIN"
        ) as copy:
            for (event, bar), outcome in np.ndenumerate(outcomes):
                keys, asked = (f"{run} {event} {bar}", f"{run} {event}"), event + bar * events
                facts = said["bot_01"][event, bar], outcome, "resolved", day(asked), day(asked + 1)
                copy.write_row((run, *keys, *facts))
    db.execute("ANALYZE forecast_resolution")


def coverage(db):
    """The shares of the check's intervals, and of the live ones, that hold the true skill."""
    truths = []
    for seed in range(20):
        said, outcomes = bots.forecasts(seed, 20_000, bots=2, thresholds=10)
        truths.append(1 - ((said["bot_01"] - outcomes) ** 2).mean() / outcomes.var())
    boards = db.check(), db.leaderboard()
    truth = np.mean(truths)
    return [np.mean([r.skill_low <= truth <= r.skill_high for r in b.values()]) for b in boards]


def events(server, runs=500):
    for count in (10, 30, 100):
        with server.database() as db:
            thresholds(db, runs, count)
            check, live = coverage(db)
            db.run("bind", "event=")
            print(
                f"{count} events: check {check:.1%}, live {live:.1%}; unbound {coverage(db)[0]:.1%}"
            )


def kept_in(db, said, outcomes, known):
    """How many are not marked to go, and by how much their Brier is above that of all."""
    db.execute("TRUNCATE forecast_resolution")
    bots.fill(db, {name: own[:known] for name, own in said.items()}, outcomes[:known])
    kept = [row.forecaster for row in forecast_skill.contribution(db.url) if row.keep is not False]
    ours, of_all = (
        fresh_briers(db, {name: said[name] for name in names}, outcomes, known)[0]
        for names in (kept, said)
    )
    return len(kept), ours / of_all - 1, bots.INSIDER in kept


def keep(server, offices=20, fresh=2000):
    def thirty(seed, events):
        said, outcomes = bots.forecasts(seed, events)
        return {name: own for name, own in said.items() if name != "market"}, outcomes

    with server.database() as db:
        for (name, office), known in product(
            {"20 equals": bots.equals, "30 bots": thirty}.items(), SIZES
        ):
            made = (office([seed, known, 1], known + fresh) for seed in range(offices))
            sizes, losses, insider = np.transpose([kept_in(db, *each, known) for each in made])
            print(
                f"{name}, {known} questions: within 1% in {sum(losses <= 0.01)} of {offices}, "
                f"median {np.median(losses):+.1%}, worst {losses.max():+.1%}; not marked to go: "
                f"median {np.median(sizes):.0f}, most {sizes.max():.0f}, "
                f"the insider {insider.sum():.0f} times",
                flush=True,
            )


def diagnoses(server, sources=2000):
    """The true log odds are normal. Each source has questions of its own, three on a day."""
    cells = [(1, 25, 0), (1, 100, 0), (1, 300, 0), (1, 100, -3), (2.5, 100, 0), (0.4, 100, 0)]
    for cell, (factor, questions, centre) in enumerate(cells):
        generator = np.random.default_rng(cell)
        truth = generator.normal(centre, 1.2, (sources, questions))
        said, outcomes = expit(factor * truth), generator.random(truth.shape) < expit(truth)
        with server.database() as db:
            db.insert(
                (s, f"{s} {k}", said[s, k], bool(y), "resolved", day(k // 3), day(k // 3 + 7))
                for (s, k), y in np.ndenumerate(outcomes)
            )
            db.execute("ANALYZE forecast_resolution")
            found = Counter(diagnosis for (diagnosis,) in db.rows(_DIAGNOSES))
        shares = {name: f"{count / sources:.1%}" for name, count in found.most_common()}
        print(
            f"log odds times {factor}, {questions} questions, centre {centre}: {shares}", flush=True
        )


if __name__ == "__main__":
    with Cluster() as cluster:
        shared = Server(cluster)
        for study in (settled, waits, events, keep, diagnoses):
            if study.__name__ in (sys.argv[1:] or [study.__name__]):
                study(shared)
