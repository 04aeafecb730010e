"""Whether two databases, or one at two times, give every public reading alike."""

from datetime import datetime
from numbers import Number

from pytest import approx

from tests.support.readings import queries

# These tell when something was done, or by whom.
_OF_THE_CLOCK = {"refreshed_at", "checked_at", "started_at", "at", "published_at", "changed_at"}
_OF_THE_CLOCK |= {"registered_at", "recorded_at"}
_MORE = [
    "skill.leaderboard_for(min_questions => 1)",
    "skill.leaderboard_for(min_questions => 1, against => 'fair')",
    "skill.leaderboard_for(min_questions => 1, topic => 't3', since => '2020-01-20Z')",
    "skill.adjusted_leaderboard_for(min_questions => 1)",
]
_NOT_OF_QUESTIONS = ("series", "quantile", "binding")


def everything(db, only=None):
    """The rows of each reading of questions, or of those, in an order that rounding keeps."""
    found = {}
    for query in only or [*queries(db), *_MORE]:
        if not any(word in query for word in _NOT_OF_QUESTIONS):
            query = query.replace("'good'", "'sharp'").replace("'bad'", "'wild'")
            rows = [
                {key: value for key, value in row._asdict().items() if key not in _OF_THE_CLOCK}
                for row in db.rows(f"SELECT * FROM {query}")
                if getattr(row, "probe", None) != "hours_since_check"
            ]
            found[query] = sorted(rows, key=lambda row: str(_roughly(row)))
    return found


def assert_alike(expected, found):
    """To 1e-9, inside JSON too, in the columns that the first has."""
    for query, rows in expected.items():
        assert len(found[query]) == len(rows), (query, len(rows), len(found[query]))
        for wanted, row in zip(rows, found[query], strict=True):
            assert {key: row[key] for key in wanted} == _nearly(wanted), (query, wanted, row)


def _nearly(value):
    if isinstance(value, dict):
        return {key: _nearly(part) for key, part in value.items()}
    return approx(value, abs=1e-9, nan_ok=True) if isinstance(value, float) else value


def _roughly(value):
    if isinstance(value, dict):
        return list(map(_roughly, value.values()))
    if isinstance(value, datetime):
        return value.timestamp()
    return round(float(value), 5) + 0 if isinstance(value, Number) else value
