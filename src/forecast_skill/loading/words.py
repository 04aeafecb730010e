"""Outcomes and statuses: from a file's words to the ones that the host table uses."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from psycopg.rows import DictRow
from psycopg.sql import SQL, Identifier

from forecast_skill.db.database import Database
from forecast_skill.errors import BadUsage
from forecast_skill.loading.cells import BLANKS, BadCell, Reader, quoted, read_label

#: SQL for what the outcome {0} means, in the table's own words.
AS_OUTCOME = """skill._as_outcome({0}::text,
    (SELECT skill._as_words(skill._bound('yes'))), (SELECT skill._as_words(skill._bound('no'))))"""

#: What a void outcome is read as, until the row is complete. No cell can hold it.
VOID = "\0"

_WORDS = """
    SELECT
        role,
        ARRAY(SELECT btrim(w) FROM string_to_table(skill._bound(role), ',') AS w) AS own,
        string_to_array(by_default, ',') AS usual
    FROM skill._roles WHERE role IN ('yes', 'no', 'void')"""
_NUMBER = re.compile(r"(-?\d+)(?:[.,](\d*?)0*)?", re.ASCII)
_ANNULLED = re.compile("void(ed)?|annull?ed|cancell?ed", re.IGNORECASE)
_MOST_NOTES = 20


def outcome_reader(
    database: Database, table: str, column: DictRow, mapping: Mapping[str, str]
) -> Reader:
    """A file may use the table's words or the usual ones, unless the two disagree.

    Where --map names the file's own for yes, no or void, those alone have that meaning.
    """
    named = _named_outcomes(mapping)
    readings: defaultdict[str, set[str | None]] = defaultdict(set)
    way_out = "Write yes or no, true or false, or 1 or 0. Leave it empty if there is no answer."
    for words in database.rows(_WORDS):
        if words["own"] != words["usual"]:
            way_out += f" For {words['role']}, the table has {', '.join(words['own'])}."
        role = words["role"]
        stored = VOID if role == "void" else stored_outcome(database, table, column, words["own"])
        mine = [word for word in named if named[word] == role]
        usual = set(map(_plain, words["usual"]))
        if not mine and (taken := usual & named.keys()):
            raise BadUsage(
                f"--map {named[min(taken)]}= has {quoted(min(taken))}, which usually means {role}",
                f"Write a decimal as 0.5. Or name the file's {role} too: --map {role}=WORD",
            )
        for word in mine or usual | set(map(_plain, words["own"])) - named.keys():
            readings[word].add(stored)
    blanks = (*BLANKS, *_split(mapping.get("open", "")))
    readings |= {blank: {None} for blank in blanks if blank not in readings}
    way_out += (
        "\nOr name the file's own words: --map yes=won --map no=lost, and for ties or annulled "
        "questions --map void=0.5,annulled"
    )

    @lru_cache
    def read(text: str) -> str | None:
        match list(readings.get(_plain(text), ())):
            case [stored]:
                return stored
            case []:
                raise BadCell("is neither yes nor no", way_out)
        raise BadCell(
            "has another meaning in the table than it usually has",
            "Write yes or no. Or say what the file means: --map yes=1 --map no=0",
        )

    return read


def _named_outcomes(mapping: Mapping[str, str]) -> dict[str, str]:
    named: dict[str, str] = {}
    for role in ("yes", "no", "void"):
        for word in _split(mapping.get(role, "")):
            if named.setdefault(word, role) != role:
                raise BadUsage(f"--map gives {quoted(word)} for both {named[word]} and {role}")
    return named


def _split(words: str) -> list[str]:
    return [_plain(word.strip()) for word in words.split(",") if word.strip()]


def _plain(word: str) -> str:
    if number := _NUMBER.fullmatch(word.replace("\u2212", "-")):
        return f"{number[1]}.{number[2]}" if number[2] else number[1]
    return unicodedata.normalize("NFC", word).lower()


def stored_outcome(database: Database, table: str, column: DictRow, words: Sequence[str]) -> str:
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
        WHEN skill._as_word({0}) IN (SELECT unnest(skill._as_words(skill._bound('resolved'))))
            THEN 'resolved'
        WHEN skill._as_word({0}) IN (SELECT unnest(skill._as_words(skill._bound('open'))))
            THEN 'open'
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
        spelt = {label.strip().lower(): label for label in labels}
        self._resolved, bound_as_open = (
            [spelt.get(word.lower(), word) for word in binding[state].split(",")]
            for state in ("resolved", "open")
        )
        self._open = [
            word
            for word in bound_as_open
            if word and (word in labels if labels else column["family"] == "text" or word.isdigit())
        ]
        self._notes = notes
        fitting = filter(_ANNULLED.fullmatch, ["void"] if column["family"] == "text" else labels)
        #: A status for a void row, where the column has room for one.
        self.void = next(filter(self.is_other, fitting), None)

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
        return self._word_for(self._states[word]) if word in self._states else read_label(text)

    def is_other(self, status: str) -> bool:
        return status not in (*self._resolved, *self._open)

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
