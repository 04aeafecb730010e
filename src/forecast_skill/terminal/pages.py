"""The leaderboard and the verdicts, laid out for a person at a terminal."""

import sys
import textwrap
from collections.abc import Mapping, Sequence
from decimal import Decimal

from forecast_skill.db import boards
from forecast_skill.db.database import Database
from forecast_skill.results import Row, has_gaps
from forecast_skill.terminal.output import span, table, wrap
from forecast_skill.text import printable, shown_name

_MOST_MISSING = 20
_TOO_FEW_ROWS = "No model has enough scored rows here."
_NOT_IN_A_SERIES_TABLE = ("series", "skill_low", "skill_high")
_SEE_QUANTILES = "Models of quantiles are in: forecast-skill leaderboard --quantiles"
# The full names would leave no room for the models' own.
_QUANTILE_COLUMNS = {
    **{column: column for column in ("rank", "forecaster", "n")},
    "balanced": "balanced_wis",
    "relative": "relative_wis",
    "wis": "wis",
    "spread": "dispersion",
    "over": "overprediction",
    "under": "underprediction",
    "50%": "coverage_50",
    "90%": "coverage_90",
}
_SCORED_BY = "SELECT coalesce((SELECT scored_by FROM skill._scored_by), '{}')"
_HOW_SCORED = {
    "lead": " Scored at lead_days = {lead_days}.",
}


def verdict_table(verdicts: Sequence[Row]) -> str:
    rows = [{**verdict, "standing": transition(verdict)} for verdict in verdicts]
    context = [column for column in ("night", "series") if any(row.get(column) for row in rows)]
    return table(rows, [*context, "forecaster", "standing", "reason"])


def transition(verdict: Row) -> str:
    standing = f"{verdict['standing']}{', final' if verdict['final'] else ''}"
    if verdict.get("from_standing") not in (None, verdict["standing"]):
        standing = f"{verdict['from_standing']} -> {standing}"
    return standing + (", pinned" if verdict.get("pinned") else "")


def ensemble_table(scores: Sequence[Row], unanswered: int) -> str:
    if not scores:
        return "No member answered a question that has an id, so no ensemble is scored."
    rows = [{**score, "brier": Decimal(f"{score['brier']:.5f}")} for score in scores]
    note = "Out of sample: each day has the weights of the night before."
    if unanswered:
        note += f" Questions left out because no member answered them: {unanswered}."
    return f"{table(rows, list(scores[0]))}\n\n{paragraph(note)}"


def mix_table(scores: Sequence[Row]) -> str:
    if not scores:
        return "No forecast of a series is scored here, so no mix is."
    note = "Mixes of series, with errors in percent. learned has the weights of the night before."
    return f"{table(scores, list(scores[0]))}\n\n{note}"


def live_leaderboard_table(rows: Sequence[Row], against: str | None = None) -> str:
    if not rows:
        return (
            "No source has enough scored questions in this slice. Widen it, or lower the minimum."
        )
    if against is None:
        return _scores_table(rows)
    key = f"""skill = 1 - brier / reference, which is the Brier of {shown_name(against)}, on the
        questions and the time that the two share."""
    return f"{_scores_table(rows)}\n\n{paragraph(key)}"


def adjusted_table(rows: Sequence[Row]) -> str:
    if not rows:
        return live_leaderboard_table(rows)
    columns = ["rank", "forecaster", "n", "shared", "brier", "adjusted_brier", "peer_score"]
    if any(row["note"] for row in rows):
        columns = ["comparison_group", *columns, "note"]
    key = "adjusted_brier is the Brier to expect had it answered every question. Lower is better."
    return f"{table(rows, columns)}\n\n{key}"


def leaderboard_page(database: Database, rows: Sequence[Row]) -> str:
    """The stored leaderboard, then who is missing from it and why."""
    missing = boards.missing_sources(database, rows)

    parts = ["Nobody is on the leaderboard yet."]
    if rows:
        refreshed = f"{rows[0]['refreshed_at']:%Y-%m-%d %H:%M}"
        scored_by = database.value(_SCORED_BY)
        how = _HOW_SCORED.get(scored_by.get("forecast", ""), "").format_map(scored_by)
        how += " Time not covered shrinks skill toward 0." * has_gaps(rows)
        parts = [
            _scores_table(rows, "standing"),
            f"skill = 1 - brier / reference.{how} Refreshed {refreshed} UTC.",
        ]
    if missing:
        listed = {row["forecaster"] for row in rows}
        reasons = [
            {"not ranked": row["forecaster"] or "(no name)", "why": _why(row, listed)}
            for row in missing[:_MOST_MISSING]
        ]
        parts.append(table(reasons, ["not ranked", "why"]))
    if len(missing) > _MOST_MISSING:
        parts.append(f"{len(missing) - _MOST_MISSING} more are in skill.coverage.")
    if not rows and boards.has_series(database):
        parts.append("Models of series are in: forecast-skill leaderboard --series")
    if not rows and boards.has_quantiles(database):
        parts.append(_SEE_QUANTILES)
    return "\n\n".join(parts)


def overall_table(rows: Sequence[Row]) -> str:
    if not rows:
        return _TOO_FEW_ROWS
    columns = ["rank", "forecaster", "series", "n", "error", "naive_error", "skill", "interval"]
    shown = [{**row, "interval": span(row)} for row in rows]
    return f"{table(shown, columns)}\n\n{_series_key(rows)}"


def series_page(
    database: Database, rows: Sequence[Row], overall: Sequence[Row], *, missing_from: str | None
) -> str:
    """Models over all series if there are several, and within each.

    Then those missing from the named series, or from any if "".
    """
    parts = [_TOO_FEW_ROWS]
    if rows:
        columns = ["series", *(name for name in rows[0] if name not in _NOT_IN_A_SERIES_TABLE)]
        parts = [table(rows, columns), _series_key(rows)]
    several = len({row["series"] for row in rows}) > 1 or any(row["series"] > 1 for row in overall)
    if overall and several:
        parts = ["Over all series:", overall_table(overall), "Within each:", *parts]
    missing = [] if missing_from is None else boards.missing_models(database, missing_from or None)
    if missing:
        parts.append(table(missing[:_MOST_MISSING], list(missing[0])))
    if len(missing) > _MOST_MISSING:
        parts.append(f"{len(missing) - _MOST_MISSING} more are in skill.series_scores.")
    if not rows and boards.has_quantiles(database):
        parts.append(_SEE_QUANTILES)
    return "\n\n".join(parts)


def quantile_page(rows: Sequence[Row], *, against: str | None = None) -> str:
    """Models by balanced WIS, then what was left out or could mislead."""
    if not rows:
        return "There are no quantile forecasts here. Widen the slice, or see load --quantiles."
    shown = [
        {title: _significant(row[column]) for title, column in _QUANTILE_COLUMNS.items()}
        for row in rows
    ]
    unit = f", as a multiple of that of {shown_name(against)}" if against else ""
    key = f"""relative = WIS against the other models' on shared forecasts{unit}; lower is better.
        balanced = the same with each series weighing alike. wis = spread + over + under. 50% and
        90% = the share of actuals within those intervals."""
    if any(row["rank"] is None and row["balanced_wis"] is not None for row in rows):
        key += " Some have too few forecasts for a rank: see --min-questions."
    parts = [table(shown, list(_QUANTILE_COLUMNS)), paragraph(key)]
    if caveats := [row for row in rows if row["caveat"]]:
        parts.append(table(caveats[:_MOST_MISSING], ["forecaster", "caveat"]))
    if len(caveats) > _MOST_MISSING:
        parts.append(f"{len(caveats) - _MOST_MISSING} more have a caveat: see --format csv.")
    if waiting := sum(row["open"] for row in rows):
        parts.append(f"Forecasts without an actual yet: {waiting:,}.")
    return "\n\n".join(parts)


def print_warnings(warnings: Mapping[str, str], *, under_a_table: bool = False) -> None:
    """Under a table they are part of the page. Else each is one line of stderr."""
    for probe, detail in warnings.items():
        line = printable(f"Warning, {probe}: {detail}.")
        if under_a_table:
            print("", *wrap(line, 100, indent="  "), sep="\n")
        else:
            print(line, file=sys.stderr)


def with_short_titles(row: Row) -> Row:
    """A source's score, with the columns that a table calls covered, reference and interval."""
    short = {"covered": row["time_covered"], "reference": row["reference_brier"]}
    return {**row, **short, "interval": span(row)}


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 100, break_on_hyphens=False)


def _scores_table(rows: Sequence[Row], *more: str) -> str:
    columns = ["rank", "forecaster", "n", *["covered"] * has_gaps(rows), "base_rate", "brier"]
    columns += ["reference", "skill", "interval", *more]
    shown = list(map(with_short_titles, rows))
    if "adjusted_rank" not in rows[0]:
        return table(shown, columns)
    columns.insert(1, "adjusted_rank")
    key = "adjusted_rank allows for how hard each one's questions were: see --adjusted."
    return f"{table(shown, columns)}\n\n{key}"


def _series_key(rows: Sequence[Row]) -> str:
    key = "skill = 1 - error / naive_error, the random walk's error."
    if any(row["rank"] is None and row["skill"] is not None for row in rows):
        key += " A rank needs enough rows at the horizons that models share: see --horizon."
    return paragraph(key)


def _significant(value: object) -> object:
    """A series may be in any unit: three decimals would hide a small score and pad a large one."""
    if not isinstance(value, float) or value == 0 or 0.01 <= value < 1000:
        return value
    return Decimal(format(value, ".0f" if 1000 <= value < 1e12 else ".3g"))


def _why(coverage: Row, listed: set[str]) -> str:
    if coverage["forecaster"] is None:
        long = f", and {n} have too long a name" if (n := coverage["long_name"]) else ""
        return (
            f"{coverage['unattributed']} resolved and {coverage['open']} open rows name no source"
            f"{long}; see forecast-skill attribute"
        )
    if coverage["forecaster"] in listed:
        return "all its outcomes are alike, so the base rate is perfect and skill is undefined"
    if not coverage["questions_needed"]:
        undated = ", or date them for the known reference" if coverage["needs_times"] else ""
        return f"has {coverage['scored']} scored questions now; run forecast-skill refresh{undated}"
    counts = [f"{coverage[name]} {name}" for name in ("open", *boards.REASONS) if coverage[name]]
    others = f" (also {', '.join(counts)})" if counts else ""
    if coverage["one_option"]:
        others += "; if those are yes/no questions, run forecast-skill bind option="
    return f"{coverage['scored']} scored, needs {coverage['questions_needed']} more{others}"
