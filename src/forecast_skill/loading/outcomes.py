"""Outcomes from a second file, joined to the forecasts by question as those are read.

They wait in a temporary SQLite table: memory stays flat, and no transaction is open on the server.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from forecast_skill.errors import Failure
from forecast_skill.loading.cells import quoted
from forecast_skill.loading.destination import Values
from forecast_skill.loading.header import Header, MissingColumns, find_header
from forecast_skill.loading.host import HostTable
from forecast_skill.loading.lines import Lines, open_lines
from forecast_skill.loading.mapping import note_unused, refuse_shared_columns
from forecast_skill.loading.recipes import recipe_for
from forecast_skill.loading.request import Request
from forecast_skill.loading.rows import FileRows
from forecast_skill.loading.spool import no_room

_KEY = ("question", "option")
_GIVES = (
    *("outcome", "status", "resolved_at", "opened_at", "closes_at"),
    *("topic", "event", "question_weight"),
)


class Outcomes:
    def __init__(
        self, lines: Lines, destination: HostTable, request: Request, store: sqlite3.Connection
    ) -> None:
        self._name = lines.name
        self._destination = destination
        self._store = store
        self._header = _read_header(lines, destination, request)
        note_unused(self._header, destination.notes, f"Not loaded from {lines.name}")
        #: What it gives. Where it gives no value, a forecast keeps its own.
        self.roles = [role for role in _GIVES if role in self._header.positions]
        self._unmatched = 0
        self._first_unmatched = ""
        self._keep(lines)

    def answers_for(self, header: Header) -> Callable[[Values], None]:
        """What adds the answer to a row of the file with that header."""
        if ("option" in header.positions) != ("option" in self._header.positions):
            lacks, has = sorted((header, self._header), key=lambda h: "option" in h.positions)
            raise Failure(
                f"{has.file} has a column for option, and {lacks.file} has none",
                "Give each option a row in both files, with an outcome that says if it happened.",
            )
        return self._answer

    def _answer(self, row: Values) -> None:
        key = self._key(row)
        query = "SELECT line, answer, used FROM outcomes WHERE key = ?"
        found = self._store.execute(query, [key]).fetchone()
        if not found:
            self._unmatched += 1
            self._first_unmatched = self._first_unmatched or key
            return
        line, answer, used = found
        if not used:
            self._store.execute("UPDATE outcomes SET used = TRUE WHERE line = ?", [line])
        cells = zip(self.roles, json.loads(answer), strict=True)
        given = {role: value for role, value in cells if value is not None}
        # A forecast may have been withdrawn, whatever became of its question.
        if self._destination.is_set_aside(row.get("status")):
            given.pop("status", None)
        # It may have been exported before the answer was known.
        elif row.get("status") and "outcome" in given:
            row["status"] = None
        row.update(given)

    def _key(self, row: Values) -> str:
        return json.dumps([self._destination.canonical(role, row.get(role)) for role in _KEY])

    def note_unmatched(self) -> None:
        notes = self._destination.notes
        if self._unmatched:
            such = _named(self._first_unmatched)
            note = f"Forecasts that match nothing in {self._name}, such as on {such}: {{rows}}."
            notes[note] = self._unmatched
        unused = "SELECT count(*), min(line), key FROM outcomes WHERE NOT used"
        count, _, key = self._store.execute(unused).fetchone()
        if count:
            note = f"Outcomes in {self._name} that match no forecast, such as {_named(key)}"
            notes[note + ": {rows}."] = count

    def _keep(self, lines: Lines) -> None:
        columns = self._destination.outcome_columns(self._header)
        columns["question"] = replace(columns["question"], required=True)
        self._store.execute(
            "CREATE TABLE outcomes (line INTEGER PRIMARY KEY, key TEXT UNIQUE, answer TEXT, used)"
        )
        for batch in FileRows(lines, self._header, columns, self._destination.notes).batches():
            for line, row in batch:
                key, answer = self._key(row), json.dumps([row[role] for role in self.roles])
                add = "INSERT OR IGNORE INTO outcomes VALUES (?, ?, ?, FALSE)"
                if not self._store.execute(add, [line, key, answer]).rowcount:
                    self._refuse_another_answer(line, key, answer)

    def _refuse_another_answer(self, line: int, key: str, answer: str) -> None:
        other = "SELECT line, answer FROM outcomes WHERE key = ? AND answer <> ?"
        for first, before in self._store.execute(other, [key, answer]):
            pairs = zip(self.roles, json.loads(before), json.loads(answer), strict=True)
            roles = " and ".join(role for role, one, another in pairs if one != another)
            raise Failure(
                f"{self._name}, lines {first} and {line}: {_named(key)} differs in {roles}",
                "Remove the wrong row. If they are different questions, name each column of the "
                "key: --map question=A --map question=B",
            )


@contextmanager
def read_outcomes(file: str, destination: HostTable, request: Request) -> Iterator[Outcomes]:
    try:
        # Without a name, it is a file that goes when the process does.
        with closing(sqlite3.connect("")) as store:
            with open_lines(replace(request, file=file, outcomes=None)) as lines:
                outcomes = Outcomes(lines, destination, request, store)
            yield outcomes
    except sqlite3.OperationalError as error:
        raise no_room(str(error)) from None


def _read_header(lines: Lines, destination: HostTable, request: Request) -> Header:
    """But for the key and the outcome, a column that is mapped may be in either file."""
    given = request.titles
    given |= {role: given[f"outcomes.{role}"] for role in _KEY if f"outcomes.{role}" in given}
    titles = {role: given.get(role, destination.titles[role]) for role in (*_KEY, *_GIVES)}
    refuse_shared_columns({role: given[role] for role in titles if role in given})
    mapping = {role: given[role] for role in (*_KEY, "outcome") if role in given}
    try:
        return find_header(lines, titles, mapping, ["question", "outcome"])
    except MissingColumns as lack:
        apart = [role for role in lack.roles if role in _KEY]
        hints = [f"If the two files call it differently: --map outcomes.{r}=COLUMN" for r in apart]
        raise lack.with_hints(recipe_for(lack.nearest) or hints) from None


def _named(key: str) -> str:
    question, option = json.loads(key)
    return quoted(question or "") + (f" (option {quoted(option)})" if option else "")
