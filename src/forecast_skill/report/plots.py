"""The plots, as SVG in data URIs.

No name is ever drawn here. Names are text in the page, where the browser has fonts for every
script, a `$` means nothing, and a reader can search for them.
"""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, cast

import matplotlib.style
import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from forecast_skill.report.snapshot import Profile
from forecast_skill.results import Contribution, Row

# After Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = {
    "promoted": "#00815e",
    "probation": "#0072b2",
    "shadow": "#c98500",
    "retired": "#c4410c",
    "reference": "#5b6472",
    "unranked": "#8a93a1",
}
STRIP_WIDTH, STRIP_HEIGHT = 340, 34

_LOWEST_SKILL = -1.0
_INK, _FAINT = "#3c4452", "#e4e7ec"
_COVERAGE = "#7a4fa3"  # No standing has this colour, as quantiles earn none.
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "forecast-skill",
    "font.size": 11,
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#b9bfc9",
    "axes.axisbelow": True,
    "grid.color": _FAINT,
    **dict.fromkeys(("axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), "#5b6472"),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 0),
    **dict.fromkeys(("xtick.major.pad", "ytick.major.pad"), 6),
}

Span = tuple[float, float]


def intervals(rows: Sequence[Row]) -> str:
    """Each row's skill, with its interval and in the colour of its standing if it has those."""
    low, high = _skill_span([row.get(key) for row in rows for key in ("low", "skill", "high")])
    with _strips(len(rows)) as axes:
        axes.set_xlim(low, high)
        _skill_scale(axes.xaxis)
        axes.axvspan(low, 0, color=COLOURS["retired"], alpha=0.05, linewidth=0)
        axes.axvline(0, color=_INK, linewidth=1)
        for place, row in enumerate(rows):
            if row["skill"] is None:
                continue
            colour = _colour(row.get("standing"))
            if row.get("low") is not None:
                line = ":" if row["approximate"] else "-"
                axes.plot([row["low"], row["high"]], [place] * 2, line, color=colour, linewidth=2.5)
            marker = "<" if row["skill"] < low else "o"
            axes.plot(max(row["skill"], low), place, marker, color=colour, ms=9, clip_on=False)
        return _data_uri(axes)


def contributions(rows: Sequence[Contribution]) -> str:
    """What each adds, with its interval. Those to keep have the colour of promotion."""
    return intervals(
        [
            {"skill": row.adds, "low": row.adds_low, "high": row.adds_high}
            | {"standing": "promoted" if row.keep else None, "approximate": False}
            for row in rows
        ]
    )


def weights(members: Sequence[Row], moments: Sequence[datetime], highest: float) -> str:
    """Each member's weight from one check to the next. A full strip is the highest weight."""
    first, last = min(moments), max(moments)
    days = [_day(moment) for moment in moments]
    span = last - first
    pattern = "%Y-%m-%d" if span >= timedelta(days=2) else "%H:%M:%S"
    with _strips(len(members)) as axes:
        axes.set_xlim(_day(first), _day(max(last, first + timedelta(milliseconds=1))))
        ticks = [first, first + span / 2, last]
        axes.set_xticks([_day(tick) for tick in ticks], [f"{tick:{pattern}}" for tick in ticks])
        axes.get_xticklabels()[0].set_horizontalalignment("left")
        axes.get_xticklabels()[-1].set_horizontalalignment("right")
        axes.xaxis.grid(visible=True)
        for place, member in enumerate(members):
            colour, floor = _colour(member["standing"]), place + 0.38
            line = floor - 0.76 * np.array(member["weights"]) / highest
            axes.fill_between(days, floor, line, step="post", color=colour, alpha=0.2, linewidth=0)
            axes.step(days, line, where="post", color=colour, clip_on=False, gid=f"weight-{place}")
            axes.plot(days[-1], line[-1], "o", color=colour, markersize=5, clip_on=False)
        return _data_uri(axes)


def distribution(sources: Sequence[Row], width: int) -> str:
    """How many sources have each skill, stacked by standing."""
    skills: dict[str, list[float]] = {}
    for source in sources:
        if source["skill"] is not None:
            skills.setdefault(_colour(source["standing"]), []).append(source["skill"])
    low, high = _skill_span([skill for group in skills.values() for skill in group])
    step = (high - low) / max(30, width * 0.07)
    edges = step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)
    with _axes(width, 190) as axes:
        axes.set_position((55 / width, 0.22, 1 - 70 / width, 0.74))
        groups = [np.clip(group, low, high) for group in skills.values()]
        axes.hist(groups, list(edges), color=list(skills), stacked=True, rwidth=0.85)
        axes.axvline(0, color=_INK, linewidth=1)
        clipped = low <= _LOWEST_SKILL
        axes.set(xlabel="Skill" + " (the first bar holds all below)" * clipped, ylabel="Sources")
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        _skill_scale(axes.xaxis, max(5, width // 100))
        return _data_uri(axes)


def calibration(profile: Profile) -> str:
    bins, colour = profile.calibration, _colour(profile.source["standing"])
    said, happened, low, high, count = (
        np.array([row[key] for row in bins], float)
        for key in ("mean_probability", "observed_rate", "rate_low", "rate_high", "n")
    )
    with _against_the_diagonal("It said", "It happened") as axes:
        axes.vlines(said, low, high, color=colour, alpha=0.45, linewidth=2)
        sizes = 15 + 110 * count / count.max()
        axes.scatter(said, happened, sizes, colour, zorder=3, clip_on=False)
        return _data_uri(axes)


def coverage(intervals: Sequence[Row]) -> str:
    """The share of actuals in each of a model's central intervals, against what it should hold."""
    nominal, held = ([row[key] for row in intervals] for key in ("nominal", "coverage"))
    with _against_the_diagonal("Nominal coverage", "Actuals within") as axes:
        axes.plot(nominal, held, "o-", color=_COVERAGE, markersize=5, clip_on=False, gid="coverage")
        return _data_uri(axes)


def timelines(profiles: Sequence[Profile], fewest: int) -> list[str | None]:
    """Skill so far, once there are enough questions to mean something. All share their scales."""
    lines = [
        [
            row
            for row in profile.timeline
            if row["cumulative_n"] >= fewest and row["cumulative_skill"] is not None
        ]
        for profile in profiles
    ]
    rows = [row for line in lines for row in line]
    if not rows:
        return [None] * len(profiles)
    first = min(_day(row["period_start"]) for row in rows)
    last = max(_day(row["period_end"]) for row in rows)
    low, high = _skill_span([row["cumulative_skill"] for row in rows], margin=0.25)
    return [
        _timeline(profile, line, fewest, (first, max(last, first + 5)), (low, high))
        if line
        else None
        for profile, line in zip(profiles, lines, strict=True)
    ]


def _timeline(profile: Profile, line: Sequence[Row], fewest: int, days: Span, skills: Span) -> str:
    starts, ends = (
        np.array([_day(row[f"period_{end}"]) for row in line]) for end in ("start", "end")
    )
    so_far = np.clip([row["cumulative_skill"] for row in line], *skills)
    within = np.array([row["skill"] if row["n"] >= fewest else None for row in line], float)
    with _axes(320, 180) as axes:
        axes.set_position((0.18, 0.2, 0.76, 0.76))
        axes.set(xlim=days, ylim=skills, ylabel="Skill so far")
        _skill_scale(axes.yaxis)
        locator: Any = dates.AutoDateLocator  # Matplotlib leaves its date tools untyped.
        formatter: Any = dates.ConciseDateFormatter
        ticks = locator(minticks=2, maxticks=6)
        axes.xaxis.set_major_locator(ticks)
        axes.xaxis.set_major_formatter(
            formatter(ticks, offset_formats=["", "%Y", "%Y", *["%b %Y"] * 3])
        )
        axes.bar((starts + ends) / 2, within, 0.8 * (ends - starts), color="#d9dde4")
        axes.axhline(0, color=_INK, linewidth=1)
        marker = "o" if len(line) == 1 else ""
        colour = _colour(profile.source["standing"])
        axes.plot(ends, so_far, color=colour, linewidth=2, marker=marker, clip_on=False)
        for change in profile.changes:
            day = np.clip(_day(change["changed_at"]), ends[0], ends[-1])
            axes.plot(
                *(day, np.interp(day, ends, so_far), "D"),
                color=_colour(change["to_standing"]),
                markeredgecolor="white",
                markersize=8,
                clip_on=False,
                gid=f"change-{change['id']}",
            )
        return _data_uri(axes)


def _day(moment: datetime) -> float:
    return float(dates.date2num(moment))  # type: ignore[no-untyped-call]


def _colour(standing: str | None) -> str:
    return COLOURS[standing or "unranked"]


def _skill_span(values: Sequence[float | None], margin: float = 0.06) -> Span:
    """Zero is always in view. Skill has no floor, so one disaster must not flatten the rest."""
    known = [0.0, *(value for value in values if value is not None)]
    low, high = max(min(known), _LOWEST_SKILL), min(max(known), 1)
    room = margin * (high - low) if high - low > 1e-4 else 0.05
    return low - room, high + room


def _skill_scale(axis: Any, ticks: int = 5) -> None:
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        lambda value, _: f"{value:+.3g}".replace("-", "\u2212") if abs(value) > 1e-9 else "0"
    )
    axis.grid(visible=True)


@contextmanager
def _axes(width: int, height: int) -> Iterator[Axes]:
    """Sized in the page's pixels, and deaf to the user's own matplotlibrc."""
    with matplotlib.style.context(["default", _STYLE]):
        yield Figure(figsize=(width / 72, height / 72)).add_subplot()


@contextmanager
def _strips(rows: int) -> Iterator[Axes]:
    """A strip for each row, then one with the scale. The page sets each strip into its table."""
    strips = rows + 1
    with _axes(STRIP_WIDTH, STRIP_HEIGHT * strips) as axes:
        axes.set_position((0.05, 1 / strips, 0.9, 1 - 1 / strips))
        axes.set(ylim=(rows - 0.5, -0.5), yticks=[])
        axes.spines[:].set_visible(False)
        yield axes


@contextmanager
def _against_the_diagonal(promised: str, observed: str) -> Iterator[Axes]:
    with _axes(320, 230) as axes:
        axes.set_position((0.18, 0.19, 0.76, 0.77))
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=promised, ylabel=observed)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(np.linspace(0, 1, 5))
            axis.set_major_formatter(PercentFormatter(1))
        axes.grid()
        axes.plot([0, 1], [0, 1], "--", color=_INK, linewidth=1)
        yield axes


def _data_uri(axes: Axes) -> str:
    svg = io.BytesIO()
    figure = cast(Figure, axes.figure)
    figure.savefig(svg, format="svg", transparent=True, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
