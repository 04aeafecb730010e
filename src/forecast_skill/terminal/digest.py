"""A check's changes as mail: all of a few, or else counts and the ones that matter most."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC
from enum import IntEnum, auto
from itertools import chain, zip_longest

from forecast_skill.results import MEMBERS, OUT, Row
from forecast_skill.terminal.output import table
from forecast_skill.terminal.pages import transition, verdict_table

MOST_IN_FULL = 30
_SHOWN = 15

# By its time and not as the latest check, since mail may be read days later.
_HISTORY = "SELECT * FROM skill.standing_history WHERE changed_at = '{}';"


class _Kind(IntEnum):
    """In the order in which a reader needs them."""

    LEFT = auto()
    FINAL = auto()
    STUCK = auto()
    INVERTED = auto()
    PROMOTED = auto()
    RETURNED = auto()
    MOVED = auto()
    FIRST_OUT = auto()
    FIRST_IN = auto()
    UNJUDGED = auto()


_GOOD_NEWS = (_Kind.PROMOTED, _Kind.RETURNED, _Kind.FIRST_IN)
_BREAKDOWNS = {"stuck": _Kind.STUCK, "inverted": _Kind.INVERTED}
# A tier gets more than one place for a kind only once those before it are shown whole.
_TIERS = (
    (_Kind.LEFT, _Kind.FINAL, _Kind.STUCK, _Kind.INVERTED, _Kind.PROMOTED, _Kind.RETURNED),
    (_Kind.MOVED, _Kind.FIRST_OUT, _Kind.FIRST_IN),
    (_Kind.UNJUDGED,),
)


def digest(changes: Sequence[Row], *, written: bool) -> str:
    """The changes are those of one check, which has written them into the history or has not."""
    if len(changes) <= MOST_IN_FULL:
        return verdict_table(changes)
    ranked = sorted(changes, key=lambda change: (_kind(change), _urgency(change)))
    shown = _chosen(ranked)
    where = "Run this again with --format csv for all of them."
    if written:
        checked_at = changes[0]["checked_at"].astimezone(UTC)
        where = f"All are in the history:\n{_HISTORY.format(checked_at)}"
    return "\n\n".join(
        [
            f"{len(changes):,} changes of standing.",
            _counts(ranked, shown),
            f"The {len(shown)} that matter most:",
            verdict_table(shown),
            f"{len(changes) - len(shown):,} more are not shown. {where}",
        ]
    )


def _kind(change: Row) -> _Kind:
    """The rarer kinds match first, or a stuck member would be lost among all those that left."""
    before, now = change["from_standing"], change["standing"]
    if change["final"]:
        return _Kind.FINAL
    if broken := _BREAKDOWNS.get(change["reason"].partition(":")[0]):
        return broken
    if before in MEMBERS and now not in MEMBERS:
        return _Kind.LEFT
    if now not in MEMBERS + OUT:
        return _Kind.UNJUDGED
    if before not in MEMBERS + OUT:
        return _Kind.FIRST_IN if now in MEMBERS else _Kind.FIRST_OUT
    if now == "promoted":
        return _Kind.PROMOTED
    return _Kind.RETURNED if before in OUT and now in MEMBERS else _Kind.MOVED


def _urgency(change: Row) -> tuple[float, ...]:
    """Within a kind, least first: what the ensemble leant on, then the most extreme verdict."""
    before, skill = change["from_standing"], change["skill"] or 0
    return (
        not change["pinned"],
        MEMBERS.index(before) if before in MEMBERS else len(MEMBERS),
        change["standing"] != "retired",
        -skill if _kind(change) in _GOOD_NEWS else skill,
        -change["n"],
    )


def _chosen(ranked: Sequence[Row]) -> list[Row]:
    """One of each kind, and then tier by tier, where the kinds take turns."""
    places: dict[_Kind, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for place, change in enumerate(ranked):
        # A series' skill is on a scale of its own, so within a kind the two take turns as well.
        places[_kind(change)][change["series"] is not None].append(place)
    queues = {kind: _in_turns(both) for kind, both in places.items()}
    wanted = [queue[0] for queue in queues.values()]
    for tier in _TIERS:
        wanted += _in_turns(queue[1:] for kind, queue in queues.items() if kind in tier)
    return [ranked[place] for place in sorted(wanted[:_SHOWN])]


def _in_turns(queues: Iterable[list[int]]) -> list[int]:
    return [place for place in chain(*zip_longest(*queues)) if place is not None]


def _counts(changes: Sequence[Row], shown: Sequence[Row]) -> str:
    of_shown = Counter(map(_step, shown))
    rows = [
        {"standing": step, "changes": count, "shown": of_shown[step]}
        for step, count in Counter(map(_step, changes)).items()
    ]
    return table(rows, ["standing", "changes", "shown"])


def _step(change: Row) -> str:
    return transition({**change, "from_standing": change["from_standing"] or "new", "pinned": None})
