"""The time-averaged leaderboard, as a team would script it: copy the rows out, and ask DuckDB."""

import os
import subprocess
import tempfile

import duckdb

EXPORT = """
    COPY (
        SELECT
            forecaster, question_id, point_probability AS p, outcome::int, forecast_at, resolved_at
        FROM forecast_resolution WHERE status = 'resolved' AND point_probability IS NOT NULL
    ) TO STDOUT (FORMAT csv, HEADER)"""
BOARD = """
    WITH spans AS (
        SELECT
            *,
            epoch(coalesce(lead(forecast_at) OVER answer, resolved_at) - forecast_at)
                / epoch(resolved_at - min(forecast_at) OVER (PARTITION BY question_id)) AS share
        FROM read_csv(?) WHERE forecast_at < resolved_at
        WINDOW answer AS (PARTITION BY question_id, forecaster ORDER BY forecast_at)
    ), scored AS (
        SELECT
            forecaster, sum(share * (p - outcome) ^ 2) AS loss, 1 - sum(share) AS gap,
            (sum(sum(share * outcome)) OVER own / sum(sum(share)) OVER own - max(outcome)) ^ 2
                AS reference
        FROM spans GROUP BY forecaster, question_id WINDOW own AS (PARTITION BY forecaster)
    )
    SELECT forecaster, count(*), 1 - sum(loss + gap * reference) / sum(reference) AS skill
    FROM scored GROUP BY forecaster HAVING count(*) >= 25 ORDER BY skill DESC"""

with tempfile.NamedTemporaryFile(suffix=".csv") as file:
    subprocess.run(["psql", os.environ["DATABASE_URL"], "-XAtc", EXPORT], stdout=file, check=True)
    for row in duckdb.execute(BOARD, [file.name]).fetchall():
        print(*row)
