"""From a snapshot to HTML. However many sources there are, a page's worth of them is plotted."""

import re
from collections import Counter
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from forecast_skill.db import equal_terms
from forecast_skill.report import plots
from forecast_skill.report.advice import advise
from forecast_skill.report.snapshot import Snapshot
from forecast_skill.report.worth import Worth, worth
from forecast_skill.results import Row, has_gaps
from forecast_skill.text import printable, visible_name

_CODE = re.compile("`((?:source|explain|skill)[^`]*)`")
_TOP, _BOTTOM = 20, 10
_MOST_MODELS = 40
_MOST_ADVICE = 12


def render(snapshot: Snapshot, title: str) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "name": visible_name,
        "signed": _signed,
        "figure": _figure,
        "measure": _measure,
        "percent": _percent,
        "chance": _chance,
        "with_code": _with_code,
        "whole": "{:,}".format,
    }
    environment.globals["plots"] = plots

    ranked = [source for source in snapshot.sources if source["rank"] is not None]
    names = {None, *(source["forecaster"] for source in ranked)}
    tried = worth(snapshot.office)
    contributions = tried.rows if isinstance(tried, Worth) else []
    judged = [source for source in snapshot.sources if not source["is_replaced"]]
    return environment.get_template("report.html").render(
        vars(snapshot),
        title=title,
        advice=list(advise(snapshot.sources, contributions, snapshot.models).items()),
        most_advice=_MOST_ADVICE,
        worth=tried,
        has_gaps=has_gaps,
        has_skipped=any(round(source["answered"] or 1, 2) < 1 for source in ranked),
        is_reordered=equal_terms.is_reordered(ranked),
        ranked=ranked,
        top=ranked[:_TOP],
        bottom=ranked[_TOP:][-_BOTTOM:],
        unranked=[row for row in snapshot.coverage if row["forecaster"] not in names],
        standings=Counter(source["standing"] for source in judged),
        beats_the_walk=Counter(
            model["low"] is not None and model["low"] > 0
            for model in snapshot.overall or snapshot.models
            if model["skill"] is not None
        ),
        plotted_models=_first_series(snapshot.models),
        shown_overall=snapshot.overall[:_MOST_MODELS],
        shown_quantile_models=snapshot.quantile_models[:_MOST_MODELS],
    )


def _first_series(models: Sequence[Row]) -> Sequence[Row]:
    """As many whole series as fit, or else the best models of the first."""
    shown = models[:_MOST_MODELS]
    if len(models) <= _MOST_MODELS:
        return shown
    return [row for row in shown if row["series"] != models[_MOST_MODELS]["series"]] or shown


def _as_text(value: object) -> object:
    """Escaping disarms markup. This disarms the rest, such as a mark that reverses the line."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return "" if value is None else value


def _signed(value: float | None, digits: int = 3) -> str:
    if value is None:
        return ""
    return ("+" if value > 0 else "\u2212" if value < 0 else "") + _figure(abs(value), digits)


def _figure(value: float | None, digits: int = 3) -> str:
    if value is None:
        return ""
    return f"{value:.{digits}f}" if value < 100 else _measure(value)


def _percent(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"


def _chance(value: float) -> str:
    """Short of 0 and 1, it is never shown as certain."""
    return _percent(value) if 0.01 <= value <= 0.99 or value in (0, 1) else f"{value:.2%}"


def _with_code(text: str) -> Markup:
    """Our sentences put their commands between backticks."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(printable(text)))))


def _measure(value: float | None) -> str:
    """Three significant digits or more, since a series may be in any unit."""
    if value is None:
        return ""
    size = format(abs(value), ",.0f" if 99.95 <= abs(value) < 1e12 else "#.3g")
    return "\u2212" * (value < 0) + size
