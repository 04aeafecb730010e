"""A stand-in for the office's engine: its table before the upgrade, and the rows that it writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from typing import Any

import numpy as np
import psycopg

_COPY = """
COPY forecast_resolution (
    forecaster, question_id, point_probability, outcome, status, forecast_at, resolved_at
) FROM STDIN"""
_RESOLVE = """
UPDATE forecast_resolution SET status = 'resolved', outcome = %s, resolved_at = %s
WHERE question_id = %s"""

# How far each source's log-odds stray from the truth.
_NOISE = {"ai_agent": 0.4, "monte_carlo": 2.0}
_FIRST_DAY = datetime(2026, 5, 18, 9, tzinfo=UTC)


def create_table(connection: psycopg.Connection[Any]) -> None:
    connection.execute("""
        CREATE TABLE forecast_resolution (
            id bigserial PRIMARY KEY,
            question_id text NOT NULL,
            point_probability float8,
            outcome boolean,
            status text NOT NULL,
            forecast_at timestamptz NOT NULL,
            resolved_at timestamptz
        )""")


def write_worked_example(connection: psycopg.Connection[Any]) -> None:
    with connection.cursor().copy(f"{_COPY} (FORMAT csv, HEADER)") as copy:
        copy.write((files(__package__) / "worked_example.csv").read_bytes())


def write_generated(connection: psycopg.Connection[Any], batch: int, size: int) -> None:
    """The next questions, one a day."""
    with connection.cursor().copy(_COPY) as copy:
        for day, (outcome, answers) in enumerate(_questions(batch, size), batch * size):
            asked = _FIRST_DAY + timedelta(days=day)
            for name, probability in answers.items():
                resolved = asked + timedelta(days=14)
                copy.write_row(
                    (name, f"g{day:03}", probability, outcome, "resolved", asked, resolved)
                )


@contextmanager
def asking(connection: psycopg.Connection[Any], batch: int, size: int) -> Iterator[None]:
    """Questions that are open now. After the block they resolve, as if a day had passed."""
    now, outcomes = datetime.now(UTC), []
    with connection.cursor().copy(_COPY) as copy:
        for number, (outcome, answers) in enumerate(_questions(batch, size)):
            outcomes.append((outcome, now + timedelta(days=1), question := f"n{number:03}"))
            for name, probability in answers.items():
                copy.write_row((name, question, probability, None, "open", now, None))
    yield
    connection.cursor().executemany(_RESOLVE, outcomes)


def _questions(batch: int, size: int) -> Iterator[tuple[bool, dict[str, float]]]:
    """Each has a true chance, which sources see through noise."""
    generator = np.random.default_rng(batch)
    for _ in range(size):
        log_odds = generator.normal(-1.1, 1.3)
        outcome = bool(generator.random() < _chance(log_odds))
        seen = {name: log_odds + generator.normal(0, noise) for name, noise in _NOISE.items()}
        yield outcome, {"climatology": 0.3} | {name: _chance(seen[name]) for name in seen}


def _chance(log_odds: float) -> float:
    return round(float(1 / (1 + np.exp(-log_odds))), 2)
