"""How often the rules fire on a model that is exactly as good as the random walk.

python -m tests.studies.series_rules
"""

from dataclasses import replace

import numpy as np

from forecast_skill.history.nights import judge_nightly, schedule
from forecast_skill.judging.clock import DAY
from forecast_skill.judging.series import ROW, Series
from forecast_skill.judging.subject import Subject
from tests.support.policy import DEFAULT_POLICY

DRIFT = 0.1


def equal_model(days, horizons, generator):
    """Prices drift. The model doubles the drift, and overshoots as far as the walk falls short."""
    prices = 10_000 + generator.normal(DRIFT, 1, days + horizons).cumsum()
    origin, horizon = (grid.ravel() for grid in np.mgrid[:days, 1 : horizons + 1])
    last, actual = prices[origin], prices[origin + horizon]
    predicted = last + 2 * DRIFT * horizon

    rows = np.ones(len(origin), ROW)
    rows["forecast_at"], rows["target_at"] = origin * DAY, (origin + horizon) * DAY
    rows["error"] = 100 * abs(predicted - actual) / actual
    rows["naive_error"] = 100 * abs(last - actual) / actual
    rows["excess"] = abs(predicted - actual) - abs(last - actual)
    rows["departure"], rows["horizon"] = abs(predicted - last), horizon
    return Series(rows)


def simulate(rules, runs, days, horizons=30):
    """Of the checks with a full window, the share that trip it; and how the runs went."""
    generator, policy = np.random.default_rng(0), replace(DEFAULT_POLICY, rules=rules)
    seen = {name: [] for name in ("window", "promoted", "retired", "final")}
    for _ in range(runs):
        histories = {Subject("model", "price"): equal_model(days, horizons, generator)}
        standings = set()
        for night in judge_nightly(histories, schedule(histories), policy):
            (now,) = night.standings.values()
            standings.add(now.verdict.standing)
            if now.figures.window.skill is not None:
                literal = now.figures.window.surely_negative
                seen["window"].append(literal if rules == "literal" else now.verdict.window_fired)
        for standing in ("promoted", "retired"):
            seen[standing].append(standing in standings)
        seen["final"].append(now.verdict.final)
    return {name: np.mean(values) for name, values in seen.items()}


if __name__ == "__main__":
    for horizons in (30, 1):
        shares = simulate("steady", runs=400, days=730, horizons=horizons)
        figures = ", ".join(f"{name} {share:.2%}" for name, share in shares.items())
        print(f"horizons to {horizons}: {figures}", flush=True)
