"""Everything that an analyst can ask, found in the catalog so that nothing new is left out."""

from datetime import UTC, datetime

from tests.support.office import day
from tests.support.records import BAD, GOOD, record

# For every argument without a default, by its name.
_ARGUMENTS = {
    "a": "'good'",
    "b": "'bad'",
    "forecaster": "'good'",
    "kind": "'mape'",
    "predicted": "100",
    "actual": "101",
    "probability": "0.3",
    "slope": "0.5",
    "shift": "0.1",
    "outcome": "true",
    "brier": "0.2",
    "loss": "0.2",
    "reference_loss": "0.25",
}


def fill(db, check=None):
    """Some of everything, judged once."""
    db.answer("good", *record(GOOD, 60))
    db.answer("bad", *record(BAD, 60))
    db.forecast("good", "still open", 0.7, None, status="open", made=70, resolved=None)
    db.forecast(None, "unsigned")
    db.execute(
        """
        INSERT INTO skill.series_forecast
        SELECT 'arima', 'gold', 1, at, at + '1 day', 100, 100.5, 101 + k %% 2
        FROM generate_series(1, 60) AS k, LATERAL (SELECT %s + k * interval '1 day' AS at) AS t""",
        day(0),
    )
    db.execute("INSERT INTO skill.source (forecaster, kind) VALUES ('good', 'model')")
    db.execute("ANALYZE")
    (check or db.check)()


def queries(db):
    relations = db.rows("""
        SELECT relname FROM pg_class
        WHERE relnamespace = 'skill'::regnamespace AND relkind IN ('r', 'v') AND relname !~ '^_'""")
    functions = db.rows("""
        SELECT proname, coalesce(proargnames[:pronargs - pronargdefaults], '{}') FROM pg_proc
        WHERE pronamespace = 'skill'::regnamespace AND provolatile <> 'v' AND proname !~ '^_'""")
    return sorted(
        [
            *(f"skill.{name}" for (name,) in relations),
            *(
                f"skill.{name}({', '.join(_ARGUMENTS[argument] for argument in required)})"
                for name, required in functions
            ),
            "skill.leaderboard_for('known')",
            "skill.leaderboard_for('pooled', since => '2020-01-10Z')",
        ]
    )


def readings(db, columns=None):
    """The answer to each query, or to those that `columns` maps to the columns to read.

    Health is read without the figures that age as the test runs.
    """
    answers = {}
    for query, names in (columns or dict.fromkeys(queries(db), "*")).items():
        rows = db.rows(f"SELECT {', '.join(names)} FROM {query}")
        if query == "skill.system_health":
            rows = [(row.probe, row.status) for row in rows]
        answers[query] = sorted((tuple(map(_comparable, row)) for row in rows), key=str)
    assert len(answers["skill.scored"]) >= 120
    return answers


def _comparable(value):
    if isinstance(value, dict):
        return {key: _comparable(part) for key, part in value.items()}
    if isinstance(value, datetime):
        return value.astimezone(UTC)
    return round(value, 9) if isinstance(value, float) else value
