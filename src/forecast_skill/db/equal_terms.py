"""How the order by skill differs from the order on equal terms, for the terminal and the report."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from forecast_skill.db import boards
from forecast_skill.db.database import Database
from forecast_skill.results import Row, from_query


class _Place(NamedTuple):
    """A source's place in the group that shared questions link. No rank holds across groups."""

    comparison_group: int | None = None
    #: How many sources the group has.
    compared: int | None = None
    adjusted_rank: int | None = None
    answered: float | None = None
    #: The source's rank by skill in the group.
    plain_rank: int | None = None
    #: How far the source falls among those with a skill score. Losing a tie is not counted.
    fall: int = 0


def with_places(
    database: Database, board: Sequence[Row], arguments: Mapping[str, Any] | None = None
) -> list[Row]:
    """The board with each source's place on equal terms. `arguments` are those of a live board."""
    ranks = {row["forecaster"]: row["rank"] for row in board if row["rank"] is not None}
    groups = defaultdict(list)
    if ranks and database.value("SELECT skill._bound('question')"):
        for row in _adjusted(database, arguments):
            groups[row.comparison_group].append(row)
    places = {}
    for group, rows in groups.items():
        # A source that is alone in its group has no adjusted rank.
        scored = [row for row in rows if row.rank and row.forecaster in ranks]
        plain, fair = sorted(ranks[r.forecaster] for r in scored), sorted(r.rank for r in scored)
        for row in rows:
            place = _Place(group, len(rows), row.rank, row.answered)
            if row.rank and (rank := ranks.get(row.forecaster)):
                fall = bisect_left(fair, row.rank) + 1 - bisect_right(plain, rank)
                place = place._replace(plain_rank=bisect_left(plain, rank) + 1, fall=fall)
            places[row.forecaster] = place
    return [{**row, **places.get(row["forecaster"], _Place())._asdict()} for row in board]


def is_reordered(board: Sequence[Row]) -> bool:
    """Whether a source is ahead of another by skill, and behind it on equal terms."""
    placed = (row for row in board if row.get("plain_rank"))
    order = sorted((row["comparison_group"], row["rank"], row["adjusted_rank"]) for row in placed)
    return any(a[0] == b[0] and a[2] > b[2] for a, b in pairwise(order))


def _adjusted(database: Database, arguments: Mapping[str, Any] | None) -> Sequence[Any]:
    if arguments is None:
        return from_query("AdjustedRank", *database.result("TABLE skill._adjusted_ranks"))
    return boards.adjusted(database, arguments)
