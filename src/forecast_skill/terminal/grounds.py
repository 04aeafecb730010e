"""The figures behind a verdict, each beside the rule that reads it."""

from collections.abc import Iterator

from forecast_skill.db.policy import Policy
from forecast_skill.results import MEMBERS, Row
from forecast_skill.terminal.output import span, table
from forecast_skill.text import signed


def grounds_table(row: Row, policy: Policy) -> str:
    """The row has the standing and the grounds of one verdict."""
    title = "at the check that made it final" if row["final"] else "at the last check"
    columns = [title, "found", "the rule"]
    rows = [dict(zip(columns, test, strict=True)) for test in _tests(row, policy)]
    return table(rows, columns)


def _tests(row: Row, policy: Policy) -> Iterator[tuple[str, str | None, str]]:
    found, standing, is_final = row["grounds"], row["standing"], row["final"]
    rule = f"a verdict needs {policy.min_questions}"
    if standing == "retired" and policy.retire_after:
        rule = f"retired if behind after {policy.retire_after} without a place"
    if "deadline" in found:
        rule = f"retired if skill is negative at {found['deadline']}"
    yield "resolved origins" if row.get("series") else "questions", str(found["n"]), rule

    usual, nightly = (f"{100 * c:g}%" for c in (policy.confidence, policy.nightly_confidence))
    if "skill" in found and found["n"] >= policy.min_questions:
        rule = f"earns a place from {signed(found['band'])}"
        if standing in MEMBERS:
            rule = f"goes into shadow below {signed(-found['band'])}"
        yield "skill", signed(found["skill"]), "" if is_final else rule
        if "low" in found:
            rule = (
                "above zero to stay promoted" if usual != nightly else "above zero to be promoted"
            )
            yield f"its {usual} interval", span(found, ""), "" if is_final else rule
        if "nightly_low" in found and usual != nightly and not is_final:
            yield f"its {nightly} interval", span(found, "nightly_"), "above zero to be promoted"
        if "rounds" in found:
            rule = f"a promotion needs {found['rounds_needed']}"
            yield found["round_unit"], str(found["rounds"]), rule
    if "window_skill" in found:
        last = f"skill over the last {policy.window_size}"
        yield last, signed(found["window_skill"]), "once out, it stays out while this is negative"
        if "window_low" in found:
            yield f"its {nightly} interval", span(found, "window_"), "out if all below zero"
    if "evidence" in found:
        rules = [f"retired from {policy.retire_evidence:g}"] * policy.retires_on_evidence
        rules += [f"final from {policy.final_evidence:g}"] * (policy.final == "with_evidence")
        yield "evidence that it is worse", f"{found['evidence']:.3g}", ", ".join(rules)
    if "stuck_at" in found:
        yield f"questions in a row at {found['stuck_at']:g}", str(found["stuck_for"]), "stuck"
    if "correlation" in found:
        yield "correlation with the others", f"{found['correlation']:+.2f}", "inverted"
