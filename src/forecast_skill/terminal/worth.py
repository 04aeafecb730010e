"""What a source is worth, laid out for a person: against another, and to the ensemble."""

from collections import Counter

from forecast_skill.results import Contributions, Row
from forecast_skill.terminal.output import fine, span, table
from forecast_skill.terminal.pages import paragraph
from forecast_skill.text import shown_name


def comparison_page(row: Row, a: str, b: str) -> str:
    of_series = row["clustered_by"] == "block"
    score, unit = ("error", "forecasts") if of_series else ("brier", "questions")
    scores = {name: fine(row[name]) for name in (f"{score}_a", f"{score}_b", "difference")}
    shown = {**scores, "interval": span(row, "", 4)}
    columns = ["n", *shown, "p_value", "clustered_by"]
    key = f"a is {shown_name(a)} and b is {shown_name(b)}. Below zero, a did better."
    if row["p_value"] is None:
        answer = f"No test: {row['verdict']}."
    elif row["settled"] is not None:
        answer = f"Settled: {shown_name(row['settled'])} is better."
    else:
        wait = "At today's gap it never would be."
        if row["questions_to_go"] is not None:
            wait = f"At today's gap it would take about {row['questions_to_go']:,} more {unit}."
        answer = f"Not settled. {wait} The interval and p_value hold for one look only."
    return f"{table([{**row, **shown}], columns)}\n\n{key}\n{paragraph(answer)}"


def contribution_page(result: Contributions, given: str | None) -> str:
    if not result:
        return "No source has enough scored questions. See --min-questions."
    rows = [
        {
            **row,
            "keep": "too early" if row["keep"] is None else row["keep"],
            "adds": fine(row["adds"]),
            "interval": span(row, "adds_", 4),
        }
        for row in result.as_dicts()
    ]
    columns = ["forecaster", "keep", "n", "adds", "interval", "most_like", "likeness"]
    columns += ["copy_of"] * any(row["copy_of"] for row in rows)
    adds = "how much the ensemble's Brier would rise without it"
    if given is not None:
        adds = f"how much it lowers the Brier of {shown_name(given)} alone"
    count = Counter(row.keep for row in result)
    advice = f"Of {len(result)}, keep {count[True]}, and {count[False]} can go."
    advice += f" For {count[None]} it is too early to tell: keep those for now." * bool(count[None])
    without = ""
    if count[False] and result.kept_brier_low is not None:
        without = f"""Without those that can go, expect {result.kept_brier_low:.4f} to
            {result.kept_brier_high:.4f}."""
    key = f"""{advice} On {result.questions:,} questions that the fits had not seen, the
        ensemble of all has a Brier of {result.brier:.4f}. {without}
        adds is {adds}, on the n that it answered. An exact copy has a likeness of 1."""
    return f"{table(rows, columns)}\n\n{paragraph(key)}"
