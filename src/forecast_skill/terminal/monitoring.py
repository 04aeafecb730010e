"""skill.system_health in the forms that monitoring systems read."""

from collections.abc import Sequence

from forecast_skill.errors import Failure
from forecast_skill.results import Row
from forecast_skill.terminal.output import table
from forecast_skill.text import printable

# The exit statuses of a monitoring plugin.
_STATUSES = ["ok", "warn", "fail"]
UNKNOWN = 3

_UP = "forecast_skill_health_up"
_METRICS = {
    "value": "What the probe measured.",
    "target": "The most that is healthy.",
    "status": "0 is ok, 1 warn and 2 fail.",
}


def exit_status(probes: Sequence[Row]) -> int:
    return max((_STATUSES.index(probe["status"]) for probe in probes), default=0)


def page(probes: Sequence[Row], *, only_unwell: bool) -> str:
    """The first line stands alone, because that is all that some monitors show."""
    unwell = [probe for probe in probes if probe["status"] != "ok"]
    summary = f"{len(unwell)} of {len(probes)} probes need attention"
    if only_unwell:
        summary = ", ".join(probe["probe"] for probe in unwell)
    rows = [
        {**probe, **{key: _short(probe[key]) for key in ("value", "target")}} for probe in probes
    ]
    columns = ["probe", "value", "target", "status", "detail"]
    return f"{_STATUSES[exit_status(probes)].upper()}: {summary}\n\n{table(rows, columns)}"


def unknown_line(failure: Failure) -> str:
    return "UNKNOWN: " + printable(str(failure).partition("\n")[0])


def prometheus(probes: Sequence[Row]) -> str:
    """No probes means that none could be measured."""
    lines = [f"# HELP {_UP} 1 if the probes could be read.", f"# TYPE {_UP} gauge"]
    lines.append(f"{_UP} {1 if probes else 0}")
    for column, meaning in _METRICS.items():
        metric = f"forecast_skill_health_{column}"
        lines += [f"# HELP {metric} {meaning}", f"# TYPE {metric} gauge"]
        for probe in probes:
            value = _STATUSES.index(probe[column]) if column == "status" else probe[column]
            lines.append(
                f'{metric}{{probe="{probe["probe"]}"}} {"NaN" if value is None else value}'
            )
    return "\n".join(lines)


def _short(number: float | None) -> int | None:
    return None if number is None else round(number)
