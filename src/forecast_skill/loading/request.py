"""What to load, and the options that settle whatever the file leaves open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from forecast_skill.errors import BadUsage
from forecast_skill.loading.cells import quoted

Map = Mapping[str, Sequence[str]]
"""For a role, what follows the = of each of its --map."""

WORD_ROLES = ("resolved", "open", "yes", "no", "void")
"""These are mapped to a file's words, and the others to its columns."""

_JOINABLE = ("question", "forecaster", "series")


@dataclass(frozen=True)
class Request:
    file: str
    series: bool = False
    mapping: Map = field(default_factory=dict)
    forecaster: str | None = None
    percent: bool = False
    decimal: str | None = None
    date_order: str | None = None
    timezone: ZoneInfo | None = None
    encoding: str | None = None
    on_match: str | None = None
    dry_run: bool = False
    quantiles: bool = False
    outcomes: str | None = None

    def __post_init__(self) -> None:
        if self.series and self.quantiles:
            raise BadUsage("--series does not go with --quantiles: give --quantiles alone")
        option = "--series" if self.series else "--quantiles"
        if self.of_series and self.on_match == "add":
            raise BadUsage(f"--on-match add does not go with {option}: an origin is stored once")
        if self.of_series and self.outcomes is not None:
            raise BadUsage(f"--outcomes does not go with {option}: give the file its actuals")
        if self.file == self.outcomes == "-":
            raise BadUsage("only one of the two files can be standard input")
        for role, given in self.mapping.items():
            _refuse_repeats(role, list(dict.fromkeys(given)))

    @property
    def titles(self) -> dict[str, list[str]]:
        """The columns that each role is mapped to. With none, it is left out."""
        return {
            role: list(filter(None, dict.fromkeys(given)))
            for role, given in self.mapping.items()
            if role not in WORD_ROLES
        }

    @property
    def words(self) -> dict[str, str]:
        """Each a list, separated by commas."""
        return {role: words for role in WORD_ROLES for words in self.mapping.get(role, [])}

    @property
    def of_series(self) -> bool:
        """As points or as quantiles. Either way it goes to a table of ours, not to the host."""
        return self.series or self.quantiles

    @property
    def name(self) -> str:
        return "standard input" if self.file == "-" else self.file


def _refuse_repeats(role: str, given: Sequence[str]) -> None:
    if len(given) < 2:
        return
    twice = f"--map gives {quoted(role)} more than once, as {' and '.join(map(quoted, given))}"
    if role in WORD_ROLES:
        raise BadUsage(f"{twice}. Give it once, with commas between the words.")
    if role.removeprefix("outcomes.") not in _JOINABLE:
        raise BadUsage(f"{twice}. Only these can join several columns: {', '.join(_JOINABLE)}.")
    if "" in given:
        raise BadUsage(f"{twice}. It cannot be both read and left out.")
