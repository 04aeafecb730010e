"""What the Python functions return: lists of frozen rows, named as the SQL columns are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, make_dataclass
from datetime import date, datetime
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
Row = Mapping[str, Any]

#: The standings that earn a place in the ensemble, the higher first, and those that lose it.
MEMBERS = ("promoted", "probation")
OUT = ("shadow", "retired")
#: What a reason adds on the night when a check takes back an earlier one's last word.
LIFTED = "Its final retirement is lifted, as the record no longer supports it."
#: What each diagnosis of skill.recalibration finds fault with.
FAULTS = {
    "overconfident": "is overconfident",
    "timid": "is timid",
    "inverted": "is the wrong way round",
    "leans_yes": "leans to YES",
    "leans_no": "leans to NO",
}


def has_gaps(rows: Iterable[Row]) -> bool:
    """Whether the time covered is worth a column."""
    return any(round(row["time_covered"] or 1, 3) < 1 for row in rows)


class Result(list[T]):
    """Rows of one dataclass."""

    def __init__(
        self,
        kind: type[Any],
        rows: Iterable[T],
        notes: Iterable[str] = (),
        warnings: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(rows)
        #: The names of its fields, even if there are no rows.
        self.columns = [field.name for field in fields(kind)]
        #: What was skipped or left out.
        self.notes = list(notes)
        #: What may make the rows mislead: for each probe that has found something, its detail.
        self.warnings = dict(warnings or {})

    def as_dicts(self) -> list[Row]:
        return [dict(vars(row)) for row in self]


@dataclass(frozen=True)
class Standing:
    """A check's verdict on a source, or on a model of one series."""

    forecaster: str
    series: str | None
    from_standing: str | None
    standing: str | None
    changed: bool
    final: bool
    pinned: bool
    in_ensemble: bool
    reason: str
    n: int
    skill: float | None
    skill_low: float | None
    skill_high: float | None
    window_skill: float | None
    window_low: float | None
    window_high: float | None
    evidence: float | None
    checked_at: datetime
    cause: str | None = None


@dataclass(frozen=True)
class Change:
    """A verdict that a replayed night overturned."""

    night: date
    forecaster: str
    series: str | None
    from_standing: str | None
    standing: str | None
    final: bool
    reason: str
    n: int
    skill: float | None
    evidence: float | None


@dataclass(frozen=True)
class EnsembleScore:
    ensemble: str
    forecaster: str | None
    n: int
    brier: float
    #: The Brier of the policy's figure less this one's, while both stood, and the interval of that.
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None


@dataclass(frozen=True)
class MixScore:
    """One way to mix the models of series, over all of them."""

    ensemble: str
    n: int
    error: float
    skill: float | None


class Replayed(Result[Any]):
    """The changes, or either kind of scores, as asked. The scores are at hand either way."""

    ensembles: Result[EnsembleScore]
    #: Questions left out of every ensemble, because they had no figure.
    unanswered: int
    mixes: Result[MixScore]


@dataclass(frozen=True)
class Contribution:
    """What a source is worth to the learned ensemble."""

    forecaster: str
    #: By how much the Brier would rise without it, on the n questions that it answered. None for
    #: the source that is given.
    adds: float | None
    adds_low: float | None
    adds_high: float | None
    most_like: str | None
    likeness: float | None
    #: None where it is too early to tell.
    keep: bool | None
    #: The most useful of those that say nearly the same, unless that is itself.
    copy_of: str | None
    n: int


class Contributions(Result[Contribution]):
    #: How many were scored, and the Brier on them of all the sources.
    questions: int = 0
    brier: float | None = None
    #: What to expect without those that can go: that Brier, plus what picking in the same way on
    #: the earlier questions lost on the latest. The latest are few, so its interval is wide.
    kept_brier: float | None = None
    kept_brier_low: float | None = None
    kept_brier_high: float | None = None


@dataclass(frozen=True)
class Publication:
    changed: int


@dataclass(frozen=True)
class Load:
    table: str
    added: int
    updated: int
    unchanged: int
    dry_run: bool
    left_out: int


@dataclass(frozen=True)
class Revision:
    revision: str


@dataclass(frozen=True)
class Script:
    sql: str


def from_query(name: str, rows: Iterable[Row], columns: Sequence[str]) -> Result[Any]:
    """The query gives the fields, so a view gains a column by its own file alone."""
    kind = _row_class(name, tuple(columns))
    return Result(kind, (kind(**row) for row in rows))


@cache
def _row_class(name: str, columns: tuple[str, ...]) -> type[Any]:
    # Pickle could not find such a class by its name.
    namespace = {"__module__": __name__, "__reduce__": lambda row: (_row, (name, vars(row)))}
    return make_dataclass(name, columns, namespace=namespace, frozen=True)


def _row(name: str, values: Row) -> Any:
    return _row_class(name, tuple(values))(**values)
