"""Why one source has its score and its standing, laid out for a person."""

from forecast_skill.db.policy import Policy
from forecast_skill.results import FAULTS, Row
from forecast_skill.terminal.grounds import grounds_table
from forecast_skill.terminal.output import fine, span, table
from forecast_skill.terminal.pages import paragraph, transition, with_short_titles
from forecast_skill.text import late_answers, printable, shown_name


def explanation_page(row: Row, policy: Policy) -> str:
    """The policy is that of the last check."""
    name = shown_name(row["forecaster"])
    parts = [f"{name} has no standing yet: run forecast-skill check."]
    if row["standing"]:
        name += f" on {shown_name(row['series'])}" if "series" in row else ""
        # An operator may have pinned or replaced it since.
        reason = ("As checked: " if row["grounds"] else "") + printable(row["reason"])
        seat = "in the ensemble" if row["in_ensemble"] else "not in the ensemble"
        parts = [f"{name}: {transition(row)}, {seat}.\n{paragraph(reason)}"]
    if row["grounds"]:
        parts.append(grounds_table(row, policy))
    return "\n\n".join(parts if "series" in row else [*parts, *_as_of_now(row)])


def _as_of_now(row: Row) -> list[str]:
    reasons = ", ".join(f"{count:,} {why}" for why, count in sorted(row["excluded"].items()))
    counts = (
        f"Rows on open questions: {row['open']:,}. Rows that do not count: {reasons or 'none'}."
    )
    parts = [paragraph(counts)]
    if row["n"]:
        columns = ["n", "covered", "brier", "reference", "skill", "interval"]
        score = table([with_short_titles(row)], columns)
        parts = [f"Its whole record, as it is now:\n{score}\n{parts[0]}"]
    if row["late_answers"]:
        parts.append(paragraph(late_answers(row["late_answers"])))
    if row["diagnosis"]:
        parts.append(_diagnosis(row))
    if bins := list(map(_bin, row["calibration"])):
        parts.append(f"How often what it said came true:\n{table(bins, list(bins[0]))}")
    if extremes := list(map(_extreme, row["best_and_worst"])):
        parts.append(table(extremes, list(extremes[0])))
    return parts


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
        if corrected <= 0:
            return paragraph(f"{words} So a correction would not be enough.")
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
        "skill_gain": fine(row["skill_gain"]),
    }
