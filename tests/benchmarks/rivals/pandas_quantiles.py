"""The quantile scores in vectorised pandas. It trusts the rows: nothing is checked or excluded."""

import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import psycopg

EXPORT = """
    COPY (
        SELECT forecaster, series, horizon, target_at, level, predicted, actual
        FROM skill.series_quantile WHERE actual IS NOT NULL
    ) TO STDOUT (FORMAT csv, HEADER)"""
TARGET = ["series", "horizon", "target_at"]

url = os.environ["DATABASE_URL"]
types = dict.fromkeys(["forecaster", "series", "target_at"], "category")
if "--psql" in sys.argv:  # It parses while the server sends, and no row passes through Python.
    with subprocess.Popen(["psql", "-Xc", EXPORT, url], stdout=subprocess.PIPE) as psql:
        rows = pd.read_csv(psql.stdout, dtype=types)
else:
    with psycopg.connect(url).cursor().copy(EXPORT) as copy:
        rows = pd.read_csv(io.BytesIO(b"".join(copy)), dtype=types)

miss, side = rows.predicted - rows.actual, np.sign(rows.level - 0.5)
rows["wis"] = 2 * ((miss > 0) - rows.level) * miss
rows["overprediction"] = (1 - side) * miss.clip(lower=0)
rows["underprediction"] = (1 + side) * (-miss).clip(lower=0)
for percent, ends in {50: [0.25, 0.75], 90: [0.05, 0.95]}.items():
    rows[f"coverage_{percent}"] = (side * miss >= 0).astype(float).where(rows.level.isin(ends))

parts, coverages = ["wis", "overprediction", "underprediction"], ["coverage_50", "coverage_90"]
forecasts = rows.groupby(["forecaster", *TARGET], observed=True).agg(
    dict.fromkeys(parts, "mean") | dict.fromkeys(coverages, "min")
)
scores = forecasts.groupby("forecaster", observed=True).mean()
scores["dispersion"] = scores.wis - scores.overprediction - scores.underprediction

wide = forecasts.wis.unstack("forecaster")
shared = wide.fillna(0).T @ wide.notna().astype(float)
scores["relative_wis"] = np.exp(np.log(shared / shared.T).mean(axis=1))
print(scores.to_csv())
