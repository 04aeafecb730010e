"""What a load has to say about questions whose rows disagree on the outcome."""

from psycopg.sql import SQL

from forecast_skill.db.database import Database
from forecast_skill.db.probes import Warnings
from forecast_skill.loading.cells import quoted

_CONFLICTS = """
    SELECT question::text, min(_line) AS line, count(*) OVER () AS total
    FROM pg_temp.given
    WHERE question::text IN (
        SELECT question_id FROM (
            SELECT question_id FROM skill._facts()
            WHERE reason = 'conflicting_outcome'
            UNION ALL
            SELECT question_id FROM skill._host_rows() WHERE {with_void}
            GROUP BY question_id, option
            HAVING bool_or(is_void OR status = {status})
                AND bool_or(is_resolved AND outcome IS NOT NULL)
        ) AS conflicts WHERE question_id {among})
    GROUP BY 1 ORDER BY line LIMIT 5"""
# Given a short list, the server looks those up, and does not group the whole table.
_FEW = """
    SELECT CASE WHEN count(*) <= 1000 THEN array_agg(question) END
    FROM (SELECT DISTINCT question::text FROM pg_temp.given LIMIT 1001) AS questions"""


def conflicting_outcomes(database: Database, void: tuple[str, str] | None) -> Warnings:
    """Among the questions of pg_temp.given, once stored.

    A void row may be one withdrawn forecast, so it disagrees with others only in a load that has
    void outcomes. Then `void` is the role that marks them, and its value.
    """
    status = void[1] if void and void[0] == "status" else None
    few = database.value(_FEW)
    among = SQL("= ANY ({}::text[])").format(few) if few else SQL("IS NOT NULL")
    rows = database.rows(SQL(_CONFLICTS).format(with_void=bool(void), status=status, among=among))
    if not rows:
        return {}
    names = ", ".join(f"{quoted(row['question'])} (from line {row['line']})" for row in rows)
    more = f" and {rows[0]['total'] - 5:,} more" if rows[0]["total"] > 5 else ""
    return {
        "conflicting_outcomes": f"rows disagree on the outcome of {names}{more}. A question that "
        "is resolved both ways counts for nobody. Correct the file and load it with --on-match "
        "replace. If those are different questions, the key needs more columns: "
        "--map question=A --map question=B"
    }
