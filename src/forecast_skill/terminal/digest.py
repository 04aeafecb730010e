"""A check's changes as mail: all of a few, or else counts and the ones that matter most."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC
from enum import IntEnum, auto
from itertools import chain, zip_longest

from forecast_skill.results import MEMBERS, OUT, Row
from forecast_skill.terminal.output import table
from forecast_skill.terminal.pages import transition, verdict_table
from forecast_skill.terminal.series_news import series_news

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
    """The changes are those of one check, which has written them into the history or has not.

    It is empty if none of them is news.
    """
    on_questions = [change for change in changes if change["series"] is None]
    parts = [_of_questions(on_questions, written)] if on_questions else []
    lines = series_news([change for change in changes if change["series"] is not None])
    if len(lines) > MOST_IN_FULL:
        lines[MOST_IN_FULL:] = [f"{len(lines) - MOST_IN_FULL:,} more such lines are not shown."]
        lines.append(_where(changes, written))
    return "\n\n".join([*parts, "\n".join(lines)] if lines else parts)


def _of_questions(changes: Sequence[Row], written: bool) -> str:
    if len(changes) <= MOST_IN_FULL:
        return verdict_table(changes)
    ranked = sorted(changes, key=lambda change: (_kind(change), _urgency(change)))
    shown = _chosen(ranked)
    return "\n\n".join(
        [
            f"{len(changes):,} changes of standing.",
            _counts(ranked, shown),
            f"The {len(shown)} that matter most:",
            verdict_table(shown),
            f"{len(changes) - len(shown):,} more are not shown. {_where(changes, written)}",
        ]
    )


def _where(changes: Sequence[Row], written: bool) -> str:
    if not written:
        return "Run this again with --format csv for all of them."
    return f"All are in the history:\n{_HISTORY.format(changes[0]['checked_at'].astimezone(UTC))}"


def _kind(change: Row) -> _Kind:
    """The rarer kinds match first, or a stuck member would be lost among all those that left."""
    before, now = change["from_standing"], change["standing"]
    if change["final"]:
        return _Kind.FINAL
    if broken := _BREAKDOWNS.get(change["cause"]):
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
    queues: dict[_Kind, list[int]] = defaultdict(list)
    for place, change in enumerate(ranked):
        queues[_kind(change)].append(place)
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
