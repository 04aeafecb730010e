"""The published figure on fresh questions, where few members answer, and beside copies.

A check fits it on resolved questions, and skill.ensemble_forecast then gives it on open ones.

python -m tests.studies.figure
"""

from itertools import product

import numpy as np
from scipy.special import expit, logit

import forecast_skill
from forecast_skill.demo.cluster import Cluster
from tests.support import bots
from tests.support.office import day
from tests.support.server import Server

OFFICES, FRESH, SIZES = 20, 3000, (100, 300, 1000)
_FIGURES = """
    SELECT probability, mean_probability FROM skill.ensemble_forecast
    ORDER BY question_id::integer"""


def fresh_losses(db, said, outcomes, known):
    """Of the figure and of the members' mean, on all but the first so many events."""
    db.execute("TRUNCATE forecast_resolution, skill._standing")
    bots.fill(db, {name: own[:known] for name, own in said.items()}, outcomes[:known])
    db.policy(resamples=1000)
    db.execute("DELETE FROM skill._fits")
    forecast_skill.check(db.url)
    db.insert(
        (name, k, p, None, "open", day(1000), None)
        for name, own in said.items()
        for k, p in enumerate(own[known:, 0].tolist())
        if not np.isnan(p)
    )
    db.execute("ANALYZE forecast_resolution; SET jit = off")
    return (np.array(db.rows(_FIGURES), float) - outcomes[known:]) ** 2


def fresh_briers(db, said, outcomes, known):
    return np.nanmean(fresh_losses(db, said, outcomes, known), axis=0)


def own_signals(generator, events):
    """Each of five is calibrated, and sees something that the others do not."""
    outcomes = generator.random((events, 1)) < 0.4
    signals = generator.normal(size=(5, events, 1)) + np.where(outcomes, 0.5, -0.5)
    return expit(logit(0.4) + signals), outcomes


def same_signal(generator, events):
    """Each of five sees the same truth through noise, so their mean is about as good as can be."""
    said, outcomes = bots.equals(generator, events, bots=5)
    return np.array(list(said.values())), outcomes


def turnout(db):
    """On fresh questions one, two or five answer. On the record all do, or just as few."""
    for office, patchy, known in product((own_signals, same_signal), (False, True), SIZES):
        excess = []
        for seed in range(OFFICES):
            generator = np.random.default_rng([seed, known])
            said, outcomes = office(generator, known + FRESH)
            present = np.resize([1, 2, 5], len(outcomes))
            present[: 0 if patchy else known] = 5
            said[generator.random(said.shape).argsort(axis=0) >= present[:, None]] = np.nan
            losses = fresh_losses(db, dict(zip("abcde", said, strict=True)), outcomes, known)
            briers = [np.nanmean(losses[present[known:] == k], axis=0) for k in (1, 2, 5)]
            excess.append([learned / mean - 1 for learned, mean in briers])
        means = ", ".join(f"{each:+.2%}" for each in np.mean(excess, axis=0))
        print(f"{office.__name__}, patchy {patchy}, {known}: above the mean by {means}", flush=True)


def copies(db):
    """One member sees more than the other. Eight copy it, with noise in their log odds."""
    for noise, known in product((0, 0.1, 0.2, 0.3), SIZES):
        excess = []
        for seed in range(OFFICES):
            generator, shape = np.random.default_rng([seed, known]), (known + FRESH, 1)
            much, little = generator.normal(0, 1.2, shape), generator.normal(0, 0.8, shape)
            outcomes = generator.random(shape) < expit(much + little)
            two = {"much": expit(0.9 * much), "little": expit(0.8 * little)}
            eight = {
                f"copy {k}": expit(0.9 * much + generator.normal(0, noise, shape)) for k in range(8)
            }
            without, beside = (fresh_briers(db, s, outcomes, known)[0] for s in (two, two | eight))
            excess.append(beside / without - 1)
        print(
            f"noise {noise}, {known}: mean {np.mean(excess):+.2%}, worst {max(excess):+.2%}",
            flush=True,
        )


if __name__ == "__main__":
    with Cluster() as cluster, Server(cluster).database() as database:
        turnout(database)
        copies(database)
