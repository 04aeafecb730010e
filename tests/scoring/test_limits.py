"""Sizes that would fail in PostgreSQL, or take hours, are refused by name."""

import pytest
from psycopg.errors import ProgramLimitExceeded

OPTIONS = """
    INSERT INTO forecast_resolution (
        forecaster, question_id, option, point_probability, outcome, status)
    SELECT 'a', 'q', k, 1.0 / n, k = 1, 'resolved'
    FROM (SELECT %s::integer AS n) AS given, generate_series(1, n) AS k"""


def test_a_question_can_have_2000_options_and_no_more(db):
    db.execute(OPTIONS, 2000)
    assert db.value("SELECT loss FROM skill.scored") == pytest.approx((1 - 1 / 2000) / 2)
    db.execute("TRUNCATE forecast_resolution")
    db.execute(OPTIONS, 2001)
    for reading in ("scored", "choice_ensemble_forecast"):
        db.execute("UPDATE forecast_resolution SET status = 'open'")
        with pytest.raises(ProgramLimitExceeded, match="2,001 options on one question"):
            db.execute(f"TABLE skill.{reading}")
    assert "the limit is 2,000" in db.run("check", expect=1).stderr


@pytest.mark.slow
def test_too_many_rows_on_one_question_are_refused(db):
    db.execute("""
        CREATE VIEW many AS
        SELECT 'a' AS forecaster, 'q' AS question_id, 0.5 AS point_probability, true AS outcome
        FROM generate_series(0, 5000000)""")
    db.execute("""SELECT skill.bind('{"table": "many", "status": ""}')""")
    with pytest.raises(ProgramLimitExceeded, match="5,000,001 rows on one question"):
        db.leaderboard()
