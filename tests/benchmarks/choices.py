"""Choice questions beside as many rows of yes/no ones."""

from contextlib import contextmanager

from tests.benchmarks import workloads

# The chance of YES is shared out among the options after the first, and so is the outcome.
_AS_CHOICES = """
    WITH plain AS (DELETE FROM forecast_resolution RETURNING *)
    INSERT INTO forecast_resolution (
        forecaster, question_id, point_probability, outcome, status, forecast_at, resolved_at,
        option, option_order)
    SELECT
        forecaster, question_id,
        CASE k WHEN 0 THEN 1 - point_probability ELSE point_probability / others END,
        k = outcome::int * (1 + abs(hashtext(question_id)) %% others),
        status, forecast_at, resolved_at, 'option_' || k, k
    FROM plain, (SELECT %s - 1 AS others) AS given, generate_series(0, others) AS k
    ORDER BY id, k"""


@contextmanager
def million_rows(server, sources, options):
    with workloads.questions(server, sources, -(-1_000_000 // (sources * options))) as db:
        db.execute(_AS_CHOICES, options)
        db.execute("VACUUM FULL forecast_resolution")
        db.execute("VACUUM ANALYZE forecast_resolution")
        yield db
