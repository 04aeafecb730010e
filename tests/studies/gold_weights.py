"""Learnt weights against the engine's fixed ones, out of sample, on generated prices.

python -m tests.studies.gold_weights
"""

from datetime import timedelta
from itertools import groupby
from statistics import fmean

from forecast_skill.demo import gold
from forecast_skill.demo.cluster import Cluster
from tests.support.server import Server


def mean_errors(db, weeks, seed):
    """MAPE of each mix. Every week is published first; then its price comes, and a check runs."""
    errors = {"learnt": [], "fixed": [], "random_walk": []}
    # A forecast that is dated after today is in no mix.
    past = (
        (*row[:3], *(time - timedelta(weeks=weeks) for time in row[3:5]), *row[5:])
        for row in gold.forecasts(weeks, seed)
    )
    for target, group in groupby(past, key=lambda row: row[4]):
        rows = list(group)
        *_, last, _, actual = rows[0]
        gold.write(db.connection, [(*row[:-1], None) for row in rows])
        mixes = {
            "learnt": db.value("SELECT weighted_predicted FROM skill.series_ensemble_forecast"),
            "fixed": sum(gold.FIXED_WEIGHTS[row[0]] * row[6] for row in rows),
            "random_walk": last,
        }
        for name, predicted in mixes.items():
            errors[name].append(100 * abs(predicted - actual) / actual)
        db.execute("SELECT skill.record_actual('gold', %s, %s)", target, actual)
        db.run("check")
    return {name: fmean(values) for name, values in errors.items()}


def main(runs=10):
    results = []
    with Cluster() as cluster:
        server = Server(cluster)
        for seed in range(runs):
            with server.database() as db:
                results.append(mean_errors(db, weeks=156, seed=seed))
    for name in results[0]:
        print(f"{name:12}{fmean(result[name] for result in results):.2f}%")
    print(f"learnt beats fixed in {sum(r['learnt'] < r['fixed'] for r in results)} of {runs} runs")


if __name__ == "__main__":
    main()
