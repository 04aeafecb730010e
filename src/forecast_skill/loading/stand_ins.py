"""What a load has to say about dates that scoring takes to stand in for no date at all."""

from collections import Counter
from collections.abc import Mapping
from datetime import time

from psycopg.sql import SQL, Identifier

from forecast_skill.db.database import Database

_NO_REAL_DATE = """
    SELECT count(*) AS total, min(_line) AS line FROM pg_temp.given
    WHERE {role} IS NOT NULL
        AND skill._real_date(skill._as_instant({role}, (SELECT skill._zone()), {day_means})) IS NULL
"""
_CLOSES_AHEAD = """
    FROM pg_temp.given
    WHERE skill._real_date(skill._as_instant(closes_at, (SELECT skill._zone()), {})) > now()"""
_ANSWERED_AHEAD = f"SELECT EXISTS (SELECT {_CLOSES_AHEAD} AND outcome IS NOT NULL)"
_SET_ASIDE = f"""
    SELECT count(*) AS total, min(_line) AS line {_CLOSES_AHEAD} AND question::text IN (
        SELECT (facts).question_id FROM skill._questions() WHERE has_stand_in_close)"""


def note_stand_ins(database: Database, days: Mapping[str, time], notes: Counter[str]) -> None:
    """Among the rows of pg_temp.given. `days` has each role of a time, and what a date means."""
    for role, day_means in days.items():
        query = SQL(_NO_REAL_DATE).format(role=Identifier(role), day_means=day_means)
        (found,) = database.rows(query)
        note = (
            f'{role} is a stand-in for "no date", such as 1970-01-01 or 9999-12-31, so scoring '
            f"takes it as blank (first on line {found['line']}): {{rows}}."
        )
        notes[note] = found["total"]


def note_far_closes(database: Database, day_means: time, notes: Counter[str]) -> None:
    """Among the rows of pg_temp.given, once stored: the rule looks at all questions together."""
    # That reads the whole table, so it waits for a file that has an answer ahead of its close.
    if database.value(SQL(_ANSWERED_AHEAD).format(day_means)):
        (found,) = database.rows(SQL(_SET_ASIDE).format(day_means))
        note = (
            'closes_at is taken as a stand-in for "no date", since most questions that have yet '
            f"to close are resolved already (first on line {found['line']}): {{rows}}."
        )
        notes[note] = found["total"]
