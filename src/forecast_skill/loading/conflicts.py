"""What a load has to say about questions whose rows disagree on the outcome."""

from psycopg.sql import SQL, Identifier, Literal

from forecast_skill.database import Database
from forecast_skill.loading.cells import quoted
from forecast_skill.probes import Warnings

# In the table a void row may be one withdrawn forecast, but in a file it speaks for its question.
_CONFLICTS = """
    SELECT question::text, min(_line) AS line, count(*) OVER () AS total
    FROM pg_temp.given WHERE question IS NOT NULL GROUP BY 1
    HAVING question::text IN (SELECT finding FROM skill._conflicting_outcomes WHERE {among})
        OR bool_or({is_void}) AND bool_or(outcome IS NOT NULL AND ({is_void}) IS NOT TRUE)
    ORDER BY line LIMIT 5"""
# Given a short list, the server looks those up, and does not group the whole table.
_FEW = """
    SELECT CASE WHEN count(*) <= 1000 THEN array_agg(question) END
    FROM (SELECT DISTINCT question::text FROM pg_temp.given LIMIT 1001) AS questions"""


def conflicting_outcomes(database: Database, void: tuple[str, str] | None) -> Warnings:
    """Among the questions of pg_temp.given, once stored. `void` is a role, and its value if so."""
    is_void = SQL("{}::text = {}").format(Identifier(void[0]), void[1]) if void else Literal(False)
    few = database.value(_FEW)
    among = SQL("finding = ANY ({}::text[])").format(few) if few else Literal(True)
    rows = database.rows(SQL(_CONFLICTS).format(is_void=is_void, among=among))
    if not rows:
        return {}
    names = ", ".join(f"{quoted(row['question'])} (from line {row['line']})" for row in rows)
    more = f" and {rows[0]['total'] - 5:,} more" if rows[0]["total"] > 5 else ""
    return {
        "conflicting_outcomes": f"rows disagree on the outcome of {names}{more}, and each is "
        "scored by its own. Correct the file and load it with --on-match replace. If those are "
        "different questions, the key needs more columns: --map question=A --map question=B"
    }
