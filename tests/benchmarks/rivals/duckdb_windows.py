"""Less than the check: the pandas script's job in DuckDB, with all windows in one product."""

import os
import subprocess
import tempfile

import duckdb
import numpy as np

EXPORT = """
    COPY (
        SELECT forecaster, point_probability AS p, outcome::int, resolved_at
        FROM forecast_resolution WHERE status = 'resolved' AND point_probability IS NOT NULL
    ) TO STDOUT (FORMAT csv, HEADER)"""
WINDOWS = """
    SELECT forecaster, max_by(p, resolved_at, 50) AS p, max_by(outcome, resolved_at, 50) AS outcome
    FROM read_csv(?) GROUP BY forecaster HAVING count(*) >= 50"""

with tempfile.NamedTemporaryFile(suffix=".csv") as file:
    subprocess.run(["psql", os.environ["DATABASE_URL"], "-XAtc", EXPORT], stdout=file, check=True)
    names, said, outcomes = zip(*duckdb.execute(WINDOWS, [file.name]).fetchall(), strict=True)

said, outcomes = np.array(said), np.array(outcomes)
loss, reference = (said - outcomes) ** 2, (outcomes.mean(axis=1, keepdims=True) - outcomes) ** 2
weights = np.random.default_rng(0).multinomial(50, [1 / 50] * 50, 10_000).T.astype(float)
lows, highs = np.quantile(1 - (loss @ weights) / (reference @ weights), [0.025, 0.975], axis=1)
for row in zip(names, 1 - loss.sum(axis=1) / reference.sum(axis=1), lows, highs, strict=True):
    print(*row)
