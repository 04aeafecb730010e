"""How often skill.compare calls one of two equal sources better."""

import numpy as np
from scipy import stats

from forecast_skill.demo.cluster import Cluster
from tests.support.office import day
from tests.support.server import Server

BATCHES = {
    "20 days of 2": [2] * 20,
    "5 days of 6": [6] * 5,
    "17 days of 1 to 12": [12, 6, 4, 3, 2, 2] + [1] * 11,
}
PAIRS = 5000


def equals_in_batches(db, sizes, pairs=1):
    """Pairs a0, b0, ... of equal skill, whose errors move together within each day's batch.

    Returns the day of each question, and the differences in loss with a row for each pair.
    """
    generator = np.random.default_rng(3)
    days = np.repeat(np.arange(len(sizes)), sizes)
    errors = generator.uniform(0.2, 0.5, (2, pairs, len(sizes)))[..., days]
    errors += generator.uniform(0, 0.2, errors.shape)
    times = [(day(number), day(number + 0.25)) for number in days]
    db.insert(
        (f"{'ab'[side]}{pair}", f"{pair}-{k}", abs(k % 2 - error), k % 2, "resolved", *times[k])
        for (side, pair, k), error in np.ndenumerate(errors)
    )
    return days, errors[0] ** 2 - errors[1] ** 2


def false_alarms(db, sizes, pairs):
    """Those of skill.compare, and those of a t-test that takes questions as independent."""
    _, differences = equals_in_batches(db, sizes, pairs)
    db.execute("CREATE TABLE all_pairs AS TABLE forecast_resolution")
    alarms = 0
    # A few at a time, since each comparison reads every question.
    for first in range(0, pairs, 10):
        some = list(range(first, min(first + 10, pairs)))
        db.execute("TRUNCATE forecast_resolution")
        db.execute(
            "INSERT INTO forecast_resolution "
            "SELECT * FROM all_pairs WHERE substr(forecaster, 2)::integer = ANY (%s)",
            some,
        )
        alarms += db.value(
            "SELECT count(*) FROM unnest(%s::integer[]) AS k, skill.compare('a' || k, 'b' || k)"
            " WHERE verdict LIKE '%% is better'",
            some,
        )
    return alarms, np.sum(stats.ttest_1samp(differences, 0, axis=1).pvalue < 0.05)


if __name__ == "__main__":
    with Cluster() as cluster:
        server = Server(cluster)
        for name, sizes in BATCHES.items():
            with server.database() as db:
                alarms, naive = false_alarms(db, sizes, PAIRS)
            print(f"{name}: {alarms / PAIRS:.1%}; unclustered {naive / PAIRS:.1%}")
