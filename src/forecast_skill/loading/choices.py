"""What a load has to say about a file with options."""

import shlex

from forecast_skill.db.database import Database
from forecast_skill.db.probes import Warnings
from forecast_skill.errors import Failure
from forecast_skill.loading.cells import quoted
from forecast_skill.loading.formats import recipe
from forecast_skill.loading.header import Header
from forecast_skill.text import printable

OPTION_IS_UNBOUND = (
    'Warning: the file has the column "option", but that role is unbound, so each question is '
    "read as yes or no, and resolved both ways. To score choices, give the table a column for it "
    "and run forecast-skill bind option=COLUMN before you load."
)
_AGAIN = " (if you have stored these rows, delete them first)"
_MEANINGS = {
    "repeated_option": "it names an option twice, so give each update its own forecast_at",
    "bad_sum": "the rows with its forecast_at do not sum to within 0.02 of 1. "
    + recipe("has a bookmaker's margin", "odds")
    + _AGAIN,
    "several_winners": "more than one option happened. If that is a slip, correct it and load with "
    "--on-match replace. If not, make each option a yes/no question:",
    "no_winner": "no option has happened",
    "one_option": "its question has no other option. If it is yes or no, load with --map option=",
}
_EXCLUDED = """
    SELECT DISTINCT ON (reason)
        reason, count(*) OVER (PARTITION BY reason) AS total, forecaster, question_id
    FROM skill._answers(), unnest(reasons) AS reason
    WHERE reason = ANY (%s) AND (forecaster, question_id) IN (
        SELECT forecaster::text, question::text FROM pg_temp.given)
    ORDER BY reason, question_id COLLATE "C", forecaster COLLATE "C"
"""
_CHOICE_QUESTION = """
    SELECT min(question::text COLLATE "C") FROM pg_temp.given
    WHERE question::text IN (SELECT question_id FROM skill._host_rows() WHERE is_choice)"""


def refuse_choice_questions(database: Database, file: str) -> None:
    """For a file without options: its rows could be taken for the wrong ones of those stored."""
    if (question := database.value(_CHOICE_QUESTION)) is not None:
        raise Failure(
            f"{file} has no column for option, but {quoted(question)} is a choice question",
            "Name yours: --map option=COLUMN",
        )


def excluded_choices(database: Database, header: Header) -> Warnings:
    """The reasons that no single row shows, among the answers that pg_temp.given is part of."""
    key = [header.titles[i] for role in ("question", "option") for i in header.places(role)]
    maps = "".join(f"--map question={shlex.quote(printable(title))} " for title in key)
    meanings = _MEANINGS.copy()
    meanings["several_winners"] += f" {maps}--map option={_AGAIN}"
    return {
        row["reason"]: f"forecasts stored but not scored: {row['total']:,}. One is by "
        f"{quoted(row['forecaster'])} on {quoted(row['question_id'])}: {meanings[row['reason']]}; "
        "see skill.excluded"
        for row in database.rows(_EXCLUDED, [list(_MEANINGS)])
    }
