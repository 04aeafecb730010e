"""The same as a first check under classic, in DuckDB and NumPy, but for the probes."""

import os
import subprocess
import tempfile

import duckdb
import numpy as np
import psycopg

EXPORT = """
    COPY (
        SELECT
            forecaster, question_id, point_probability AS p, outcome::int, forecast_at, resolved_at
        FROM forecast_resolution WHERE status = 'resolved' AND point_probability BETWEEN 0 AND 1
    ) TO STDOUT (FORMAT csv, HEADER)"""
SCORE = """
    CREATE TABLE scored AS
    WITH counted AS (
        SELECT * FROM read_csv(?) WHERE forecast_at < resolved_at
        QUALIFY 1 = row_number() OVER (
            PARTITION BY forecaster, question_id ORDER BY forecast_at DESC)
    ), known AS (
        SELECT forecaster, resolved_at AS since,
            (sum(sum(outcome)) OVER so_far + 1) / (sum(count(*)) OVER so_far + 2) AS rate
        FROM counted GROUP BY forecaster, resolved_at
        WINDOW so_far AS (PARTITION BY forecaster ORDER BY resolved_at)
    )
    SELECT c.*, (p - outcome) ^ 2 AS loss, loss - (coalesce(rate, 0.5) - outcome) ^ 2 AS excess
    FROM counted AS c ASOF LEFT JOIN known AS k
        ON c.forecaster = k.forecaster AND forecast_at > since"""
SOURCES = """
    WITH days AS (
        SELECT forecaster, 1 AS way, avg(excess) AS excess FROM scored
        GROUP BY forecaster, epoch_us(forecast_at) // 86400000000
        UNION ALL
        SELECT forecaster, 2, avg(excess) FROM scored
        GROUP BY forecaster, epoch_us(resolved_at) // 86400000000
    ), bets AS (
        SELECT forecaster, way, product(1 + stake * excess) AS wealth
        FROM days, unnest([0.05, 0.1, 0.2, 0.4, 0.8]::float8[]) AS stakes (stake)
        GROUP BY forecaster, way, stake
    )
    SELECT forecaster, any_value(n) AS n, min(evidence) AS evidence
    FROM (SELECT forecaster, avg(wealth) AS evidence FROM bets GROUP BY forecaster, way)
    JOIN (SELECT forecaster, count(*) AS n FROM scored GROUP BY forecaster) USING (forecaster)
    GROUP BY forecaster ORDER BY forecaster"""
RECORDS = "SELECT loss, outcome FROM scored ORDER BY forecaster, resolved_at, question_id"
STORE = """
    CREATE TEMPORARY TABLE verdicts (
        forecaster text, standing text, skill float8, low float8, high float8, evidence float8)"""


def estimates(ends, length):
    """Skill, low and high of the rows up to each of those ends."""
    places = ends[:, None] - length + np.arange(length)
    loss, outcome = rows["loss"][places], rows["outcome"][places]
    rate = outcome.mean(axis=1, keepdims=True)
    reference = (rate - outcome) ** 2
    ratio = loss.sum(axis=1) / reference.sum(axis=1)
    if np.minimum(rate, 1 - rate).min() * length >= 200:
        error = (loss - ratio[:, None] * reference).std(axis=1) / reference.mean(axis=1)
        return np.column_stack([1 - ratio + z * error / length**0.5 for z in (0, -1.96, 1.96)])
    drawn = np.random.default_rng(0).integers(length, size=(length, 10_000))
    weights = np.bincount((10_000 * drawn + np.arange(10_000)).ravel(), minlength=drawn.size)
    weights = weights.reshape(drawn.shape).astype(float)
    bounds = [
        np.sort(1 - (loss[some] @ weights) / (reference[some] @ weights))[:, [250, 9749]]
        for some in np.array_split(np.arange(len(ends)), len(ends) // 100 + 1)
    ]
    return np.column_stack([1 - ratio, np.concatenate(bounds)])


with tempfile.NamedTemporaryFile(suffix=".csv") as file:
    subprocess.run(["psql", os.environ["DATABASE_URL"], "-XAtc", EXPORT], stdout=file, check=True)
    duckdb.execute(SCORE, [file.name])
sources, rows = (duckdb.execute(query).fetchnumpy() for query in (SOURCES, RECORDS))

n, ends = sources["n"], sources["n"].cumsum()
whole, window = np.full((2, len(n), 3), np.nan)
with np.errstate(all="ignore"):
    for length in np.unique(n):
        whole[n == length] = estimates(ends[n == length], length)
    if (n >= 50).any():
        window[n >= 50] = estimates(ends[n >= 50], 50)
behind = whole[:, 0] < 0
standings = np.select(
    [n < 25, (window[:, 2] < 0) | behind & (n >= 100), behind, whole[:, 1] > 0],
    ["unranked", "retired", "shadow", "promoted"],
    "probation",
)

columns = sources["forecaster"], standings, *whole.T, sources["evidence"]
connection = psycopg.connect(os.environ["DATABASE_URL"])
with connection, connection.execute(STORE).copy("COPY verdicts FROM STDIN") as copy:
    for verdict in zip(*(column.tolist() for column in columns), strict=True):
        copy.write_row(verdict)
        print(*verdict)
