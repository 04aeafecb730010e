"""Outcomes and statuses: from a file's words to the ones that the host table uses."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from psycopg.rows import DictRow
from psycopg.sql import SQL, Identifier

from forecast_skill.database import Database
from forecast_skill.loading.cells import BLANKS, BadCell, Reader, quoted

#: SQL for what the outcome {0} means, in the table's own words.
AS_OUTCOME = """skill._as_outcome({0}::text,
    (SELECT skill._as_words(skill._bound('yes'))), (SELECT skill._as_words(skill._bound('no'))))"""

_WORDS = """
    SELECT
        role,
        ARRAY(SELECT btrim(w) FROM string_to_table(skill._bound(role), ',') AS w) AS own,
        string_to_array(by_default, ',') AS usual
    FROM skill._roles WHERE role IN ('yes', 'no', 'void') AND skill._bound(role) <> ''"""
_NUMBER = re.compile(r"(-?\d+)(?:[.,](\d*?)0*)?", re.ASCII)
_MOST_NOTES = 20


def outcome_reader(database: Database, table: str, column: DictRow) -> Reader:
    """A file may use the table's words or the usual ones, unless the two disagree."""
    readings: defaultdict[str, set[str | None]] = defaultdict(set)
    way_out = "Write yes or no, true or false, or 1 or 0. Leave it empty if there is no answer."
    for words in database.rows(_WORDS):
        if words["own"] != words["usual"]:
            way_out += f" For {words['role']}, the table has {', '.join(words['own'])}."
        stored = _stored_outcome(database, table, column, words["own"])
        for word in (*words["own"], *words["usual"]):
            readings[_plain(word)].add(stored)
    readings |= {blank: {None} for blank in BLANKS if blank not in readings}

    @lru_cache
    def read(text: str) -> str | None:
        match list(readings.get(_plain(text), ())):
            case [stored]:
                return stored
            case []:
                raise BadCell("is neither yes nor no", way_out)
        raise BadCell("has another meaning in the table than it usually has", "Write yes or no.")

    return read


def _plain(word: str) -> str:
    if number := _NUMBER.fullmatch(word):
        return f"{number[1]}.{number[2]}" if number[2] else number[1]
    return unicodedata.normalize("NFC", word).lower()


def _stored_outcome(database: Database, table: str, column: DictRow, words: Sequence[str]) -> str:
    """Of the table's words for an answer, the one that its column takes."""
    if column["family"] == "text":
        query = SQL(
            "SELECT {0}::text FROM {1} WHERE skill._as_word({0}::text) = ANY ({2}::text[]) LIMIT 1"
        ).format(Identifier(column["name"]), SQL(table), list(map(_plain, words)))
        in_use = [word for (word,) in database.connection.execute(query)]
        longest = re.search(r"\((\d+)\)", column["type"])
        fitting = in_use or [w for w in words if not longest or len(w) <= int(longest[1])]
    elif column["family"] == "number":
        fitting = list(filter(_NUMBER.fullmatch, words))
    else:
        labels = column["labels"] or ["true", "false"]
        fitting = [label for label in labels if _plain(label) in map(_plain, words)]
    return str(next(iter(fitting), words[0]))


class Statuses:
    """A file may use the table's words, the usual ones, or its own given by --map resolved=WORD."""

    compared = """CASE
        WHEN {0}::text IN (SELECT string_to_table(skill._bound('resolved'), ',')) THEN 'resolved'
        WHEN {0}::text IN (SELECT string_to_table(skill._bound('open'), ',')) THEN 'open'
        ELSE quote_literal({0}::text)
    END"""

    def __init__(
        self,
        column: DictRow,
        binding: Mapping[str, str],
        mapping: Mapping[str, str],
        notes: Counter[str],
    ) -> None:
        labels = ["true", "false"] if column["family"] == "boolean" else column["labels"]
        self._resolved = binding["resolved"].split(",")
        self._open = [
            word
            for word in binding["open"].split(",")
            if word and (word in labels if labels else column["family"] == "text" or word.isdigit())
        ]
        self._notes = notes

        usual = {"resolved": "resolved", "open": "open", "pending": "open", "unresolved": "open"}
        own = {
            word.strip().casefold(): state
            for state in ("resolved", "open")
            for word in mapping.get(state, "").split(",")
        }
        self._states = usual | own
        self._stored = {
            word.casefold(): word
            for word in (*labels, *self._resolved, *self._open)
            if word.casefold() not in own
        }

    def read(self, text: str) -> str | None:
        word = unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
        if word in self._stored:
            return self._stored[word]
        if word in BLANKS:
            return None
        return self._word_for(self._states[word]) if word in self._states else text

    def settle(self, status: str | None, *, answered: bool) -> str:
        """Without a status, a row is resolved if it has an outcome."""
        if status is None:
            return self._word_for("resolved" if answered else "open")
        if status in self._resolved:
            if not answered:
                self._notes["Resolved without an outcome, so not scored: {rows}."] += 1
        elif status in self._open:
            if answered:
                self._notes["Open in spite of an outcome, so not scored: {rows}."] += 1
        else:
            note = _other_status(f"Status {quoted(status)}")
            if note not in self._notes and len(self._notes) > _MOST_NOTES:
                note = _other_status("Yet another status")
            self._notes[note] += 1
        return status

    def _word_for(self, state: str) -> str:
        if state == "open" and not self._open:
            raise BadCell(
                "is open, and the table has no status that is bound as open",
                "Bind one: forecast-skill bind open=STATUS",
            )
        return (self._open if state == "open" else self._resolved)[0]


def _other_status(subject: str) -> str:
    return f"{subject} is neither open nor resolved (see --map), so not scored: {{rows}}."
