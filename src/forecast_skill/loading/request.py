"""What to load, and the options that settle whatever the file leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from forecast_skill.errors import BadUsage


@dataclass(frozen=True)
class Request:
    file: str
    series: bool = False
    mapping: Mapping[str, str] = field(default_factory=dict)
    forecaster: str | None = None
    percent: bool = False
    decimal: str | None = None
    date_order: str | None = None
    timezone: ZoneInfo | None = None
    encoding: str | None = None
    on_match: str | None = None
    dry_run: bool = False
    quantiles: bool = False

    def __post_init__(self) -> None:
        if self.series and self.quantiles:
            raise BadUsage("--series does not go with --quantiles: give --quantiles alone")
        if self.of_series and self.on_match == "add":
            option = "--series" if self.series else "--quantiles"
            raise BadUsage(f"--on-match add does not go with {option}: an origin is stored once")

    @property
    def of_series(self) -> bool:
        """As points or as quantiles. Either way it goes to a table of ours, not to the host."""
        return self.series or self.quantiles

    @property
    def name(self) -> str:
        return "standard input" if self.file == "-" else self.file
