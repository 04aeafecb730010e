"""The leaderboard and the verdicts, laid out for a person at a terminal."""

import sys
import textwrap
from collections.abc import Mapping, Sequence

from forecast_skill.db import boards, equal_terms
from forecast_skill.db.database import Database
from forecast_skill.results import Row, has_gaps
from forecast_skill.terminal.output import fine, span, table, wrap
from forecast_skill.text import printable, shown_name

MOST_MISSING = 20
SEE_QUANTILES = "Models of quantiles are in: forecast-skill leaderboard --quantiles"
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
    rows = [
        {
            **score,
            **{name: fine(score[name], 5) for name in ("brier", "difference")},
            "interval": span(score, "difference_", 5),
        }
        for score in scores
    ]
    note = """Out of sample: each day has the weights of the night before. difference is the Brier
        of the policy's figure less that of the row, so below zero the figure did better."""
    if unanswered:
        note += f" Questions left out because no member answered them: {unanswered}."
    columns = ["ensemble", "forecaster", "n", "brier", "difference", "interval"]
    return f"{table(rows, columns)}\n\n{paragraph(note)}"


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
            for row in missing[:MOST_MISSING]
        ]
        parts.append(table(reasons, ["not ranked", "why"]))
    if len(missing) > MOST_MISSING:
        parts.append(f"{len(missing) - MOST_MISSING} more are in skill.coverage.")
    if not rows and boards.has_series(database):
        parts.append("Models of series are in: forecast-skill leaderboard --series")
    if not rows and boards.has_quantiles(database):
        parts.append(SEE_QUANTILES)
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
    if not equal_terms.is_reordered(rows):
        return table(shown, columns)
    columns.insert(1, "adjusted_rank")
    columns.insert(4, "answered")
    key = """adjusted_rank allows for how hard each one's questions were: see --adjusted.
        answered is its share of all the questions since it began."""
    return f"{table(shown, columns)}\n\n{paragraph(key)}"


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
