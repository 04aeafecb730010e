"""Twenty stocks that move together, forecast each working day by three models.

python -m tests.studies.stocks
"""

from collections import defaultdict
from dataclasses import asdict
from datetime import timedelta
from statistics import fmean

import numpy as np

from forecast_skill.db.database import Database
from forecast_skill.demo.cluster import Cluster
from forecast_skill.demo.gold import write
from forecast_skill.history.mixes import Mixes
from forecast_skill.history.nights import judge_nightly, schedule
from forecast_skill.history.past import Past
from forecast_skill.history.run import changes_of
from forecast_skill.terminal.series_news import series_news
from tests.support.office import day
from tests.support.server import Server

STOCKS, STEP, CORRELATION = 20, 0.015, 0.5
#: How far each model strays from the random walk, in steps. Strays correlate as the steps do.
STRAYS = {"arima": 0.15, "holt_winters": 0.3, "prophet": 0.6}
#: Knowing this much of a step's variance cuts the mean absolute error by a tenth.
FORESEEN, EDGES = 1 - 0.9**2, 3


def market(nights, generator, *, horizons=1, edges=0):
    """Prices, and each model's predictions by origin, horizon and stock.

    On the first `edges` stocks, arima foresees a part of the next step.
    """

    def draws(length):
        common, own = generator.normal(size=(length, 1)), generator.normal(size=(length, STOCKS))
        return STEP * (CORRELATION**0.5 * common + (1 - CORRELATION) ** 0.5 * own)

    foreseen = FORESEEN**0.5 * draws(nights + horizons)
    steps = foreseen + (1 - FORESEEN) ** 0.5 * draws(nights + horizons)
    prices = 100 * np.exp(steps.cumsum(axis=0))
    reach = np.arange(1, horizons + 1)[:, None] ** 0.5
    moves = {model: size * reach * draws(nights)[:, None] for model, size in STRAYS.items()}
    moves["arima"][:, :, :edges] = foreseen[1 : nights + 1, None, :edges]
    return prices, {model: prices[:nights, None] * np.exp(move) for model, move in moves.items()}


def store(db, prices, predictions):
    monday = next(k for k in range(7) if day(k).weekday() == 0)
    times = [day(monday) + timedelta(weeks=k // 5, days=k % 5) for k in range(len(prices))]
    db.execute("TRUNCATE skill.series_forecast")
    write(
        db.connection,
        (
            (
                *(model, f"stock_{stock:02}", ahead + 1, times[k], times[k + ahead + 1]),
                *(prices[k, stock], predicted, prices[k + ahead + 1, stock]),
            )
            for model, own in predictions.items()
            for (k, ahead, stock), predicted in np.ndenumerate(own)
        ),
    )
    db.execute("ANALYZE skill.series_forecast")


def true_skills(horizons):
    """From 200,000 nights, in short runs so that prices stay in range."""
    generator, errors = np.random.default_rng(1), defaultdict(float)
    for _ in range(200):
        prices, predictions = market(1000, generator, horizons=horizons)
        actual = np.stack([prices[ahead : 1000 + ahead] for ahead in range(1, horizons + 1)], 1)
        for model, predicted in {**predictions, None: prices[:1000, None]}.items():
            errors[model] += (abs(predicted - actual) / actual).sum()
    return {model: 1 - errors[model] / errors[None] for model in STRAYS}


def coverage(db, runs, horizons, nights=200):
    """The share of overall intervals that hold their model's true skill."""
    truth, held = true_skills(horizons), []
    for seed in range(runs):
        store(db, *market(nights, np.random.default_rng([2, seed]), horizons=horizons))
        rows = db.rows("TABLE skill.series_overall")
        held += [row.skill_low <= truth[row.forecaster] <= row.skill_high for row in rows]
    return fmean(held)


def nightly(db, seed, *, nights=200, edges=0):
    """What a check on each night would have weighed and mailed, from the first verdicts on."""
    store(db, *market(nights, np.random.default_rng([3, seed]), edges=edges))
    with Database.open(db.url) as database:
        past = Past.read(database)
    days, mixes = schedule(past.histories), Mixes(past)
    shares, mails, changed = [], [], []
    for night in judge_nightly(past.histories, days, past.policy, past.states):
        mixes.update(night, days[night.day])
        weights = np.nan_to_num([[*own.values()][-1] for own in mixes.weights.values()])
        if shares or night.overturned:
            shares.append(weights[:, -1].mean())
            mails.append(bool(series_news(map(asdict, changes_of(night)))))
            changed.append(bool(night.overturned))
    return {
        "the random walk's mean share": fmean(shares),
        "on the last night": shares[-1],
        "nights with mail": sum(mails[1:]),
        "nights with any change": sum(changed[1:]),
        "arima's last weight on the three": weights[:EDGES, 0].mean(),
        "that is over half": weights[:EDGES, 0].mean() > 0.5,
        "it is on each of them": weights[:EDGES, 0].min() > 0.5,
    }


def main(runs=20):
    with Cluster() as cluster, Server(cluster).database() as db:
        for title, edges in {"pure random walks": 0, "arima has +0.1 on three": EDGES}.items():
            results = [nightly(db, seed, edges=edges) for seed in range(runs)]
            print(title)
            for name in results[0]:
                values = [float(result[name]) for result in results]
                print(f"  {name}: {fmean(values):.3f}, from {min(values):.3f} to {max(values):.3f}")
        for horizons in (1, 5):
            print(f"coverage, horizons to {horizons}: {coverage(db, 200, horizons):.1%}")


if __name__ == "__main__":
    main()
