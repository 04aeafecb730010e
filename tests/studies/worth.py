"""The figures of docs/measured.md. Give names to run only those: settled, waits, events, keep."""

import os
import sys

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from scipy.special import expit, logit

from forecast_skill.db.database import Database
from forecast_skill.demo.cluster import Cluster
from forecast_skill.ensemble.contribution import contributions
from forecast_skill.ensemble.fit import fit
from forecast_skill.ensemble.office import Office
from forecast_skill.ensemble.trial import Trial
from tests.support import bots
from tests.support.office import day
from tests.support.server import Server

# The boundary is never under 3 standard errors, so the server is spared the other looks.
_SETTLED = """
    SELECT k - 1 FROM unnest(%s::float8[], %s::float8[]) WITH ORDINALITY AS look (t, df, k)
    WHERE skill._settles(t, df, 0.95)"""
_TO_GO = "SELECT skill._questions_to_go(%s, t, %s, 0.95) FROM unnest(%s::float8[]) AS t"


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


def fresh_brier(objective, names, among, said, outcomes):
    """Of the pool that a check would fit."""
    pool = fit(objective)
    weights = np.exp(pool.log_weights) * among
    log_odds = np.array([logit(said[name].clip(0.01, 0.99)) for name in names])
    mean = np.tensordot(weights / weights.sum(), log_odds, 1)
    return ((expit(pool.bias + pool.sharpness * mean) - outcomes) ** 2).mean()


def keep(server, offices=40):
    for count in (1000, 500, 240):
        found = []
        for seed in range(100, 100 + offices):
            said, outcomes = bots.forecasts(seed, count + 20_000)
            del said["market"]
            past, fresh = ({k: v[part] for k, v in said.items()} for part in np.s_[:count, count:])
            with server.database() as db:
                bots.fill(db, past, outcomes[:count])
                with Database.open(db.url) as database, database.transaction():
                    office = Office.read(database)
            kept = [row.forecaster for row in contributions(office) if row.keep]
            examples = Trial(office.scored, office.names, office.versions).examples
            names = examples.lives.names
            few, everyone = np.isin(names, kept), np.ones(len(names), bool)
            ours, *theirs = (
                fresh_brier(objective, names, among, fresh, outcomes[count:])
                for objective, among in [
                    (examples.objective(2 * few), few),
                    (examples.objective(2 * everyone), everyone),
                    (examples.objective(2 * everyone, impartial=True), everyone),
                ]
            )
            found.append((bots.INSIDER in kept, len(kept), *(ours / np.array(theirs) - 1)))
        insider, sizes, *losses = np.transpose(found)
        print(f"{count} events: the insider is kept in {insider.sum():.0f} of {offices};", end=" ")
        print(f"kept: median {np.median(sizes):.0f}, most {sizes.max():.0f}")
        for rival, loss in zip(("as a check fits", "from equal weights"), losses, strict=True):
            print(f"  over all, {rival}: median {np.median(loss):+.1%}, worst {loss.max():+.1%}")


if __name__ == "__main__":
    with Cluster() as cluster:
        shared = Server(cluster)
        for study in (settled, waits, events, keep):
            if study.__name__ in (sys.argv[1:] or [study.__name__]):
                study(shared)
