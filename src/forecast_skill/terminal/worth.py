"""What a source is worth, laid out for a person: against another, to the ensemble, and why."""

from collections import Counter
from decimal import Decimal

from forecast_skill.results import FAULTS, Contributions, Row
from forecast_skill.terminal.output import span, table
from forecast_skill.terminal.pages import paragraph, transition, with_short_titles
from forecast_skill.text import printable, shown_name


def comparison_page(row: Row, a: str, b: str) -> str:
    of_series = row["clustered_by"] == "block"
    score, unit = ("error", "forecasts") if of_series else ("brier", "questions")
    scores = {name: _fine(row[name]) for name in (f"{score}_a", f"{score}_b", "difference")}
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
            "adds": _fine(row["adds"]),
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
    key = f"""{advice} On {result.questions:,} questions that the fits had not seen, all have a
        Brier of {result.brier:.4f}. {without}
        adds is {adds}, on the n that it answered. A copy has a likeness of 1."""
    return f"{table(rows, columns)}\n\n{paragraph(key)}"


def explanation_page(row: Row) -> str:
    name = shown_name(row["forecaster"])
    standing = f"{name} has no standing yet: run forecast-skill check."
    if row["standing"]:
        seat = "in the ensemble" if row["in_ensemble"] else "not in the ensemble"
        reason = printable(row["reason"])
        standing = f"{name}: {transition(row)}, {seat}. At the last check: {reason}."
    reasons = ", ".join(f"{count:,} {why}" for why, count in sorted(row["excluded"].items()))
    counts = (
        f"Rows on open questions: {row['open']:,}. Rows that do not count: {reasons or 'none'}."
    )
    parts = [f"{paragraph(standing)}\n{paragraph(counts)}"]
    if row["n"]:
        columns = ["n", "covered", "brier", "reference", "skill", "interval"]
        parts.append(table([with_short_titles(row)], columns))
    if row["diagnosis"]:
        parts.append(_diagnosis(row))
    if bins := list(map(_bin, row["calibration"])):
        parts.append(f"How often what it said came true:\n{table(bins, list(bins[0]))}")
    if extremes := list(map(_extreme, row["best_and_worst"])):
        parts.append(table(extremes, list(extremes[0])))
    return "\n\n".join(parts)


def _diagnosis(row: Row) -> str:
    diagnosis, slope = row["diagnosis"], row["slope"]
    if diagnosis.startswith("leans"):
        found = f"""its mean probability less the share of YES is {row["lean"]:+.3f}
            (interval {span(row, "lean_")})"""
    else:
        found = f"""its log odds fit the outcomes best when multiplied by {slope:.2f}
            (interval {row["slope_low"]:.2f} to {row["slope_high"]:.2f})"""
    if diagnosis == "calibrated":
        return paragraph(f"Its calibration has no clear fault: {found}.")
    words = f"It {FAULTS[diagnosis]}: {found}."
    corrected, uncorrected = row["recalibrated_skill"], row["uncorrected_skill"]
    if corrected != uncorrected:
        words += f""" With each forecast corrected from earlier questions only, its skill would have
            been {corrected:+.3f} in place of {uncorrected:+.3f}."""
        if corrected < uncorrected:
            return paragraph(f"{words} So leave it as it is.")
    if slope is None:
        return paragraph(words)
    words += " To correct it, have the engine write this as a new version:"
    return (
        f"{paragraph(words)}\n    skill.recalibrated(probability, {slope:.3f}, {row['shift']:z.3f})"
    )


def _bin(row: Row) -> Row:
    said, happened, low, high = (
        float(row[name]) for name in ("mean_probability", "observed_rate", "rate_low", "rate_high")
    )
    return {
        "n": row["n"],
        "said": said,
        "happened": happened,
        "interval": f"{low:.3f} to {high:.3f}",
    }


def _extreme(row: Row) -> Row:
    return {
        "side": row["side"],
        "question": row["question_id"],
        "said": float(row["probability"]),
        "outcome": row["option"] or row["outcome"],
        "skill_gain": _fine(row["skill_gain"]),
    }


def _fine(value: float | None) -> Decimal | None:
    """Differences of Brier are often too small for the usual three decimals."""
    return None if value is None else Decimal(f"{value:z.4f}")
