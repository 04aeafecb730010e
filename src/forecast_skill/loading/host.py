"""The host table as a destination: the adapter in reverse, writing what it will read back."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import time
from decimal import Context, Decimal

from psycopg.sql import SQL, Composable, Identifier

from forecast_skill.db.database import Database
from forecast_skill.db.probes import Warnings
from forecast_skill.errors import Failure
from forecast_skill.loading.cells import BadCell, Reader, quoted, read_label, read_name, read_text
from forecast_skill.loading.choices import (
    OPTION_IS_UNBOUND,
    excluded_choices,
    refuse_choice_questions,
)
from forecast_skill.loading.conflicts import conflicting_outcomes
from forecast_skill.loading.destination import Column, Destination, Identity, Values
from forecast_skill.loading.header import Header, plain
from forecast_skill.loading.numbers import Numbers
from forecast_skill.loading.request import Request
from forecast_skill.loading.stand_ins import note_far_closes, note_stand_ins
from forecast_skill.loading.times import Times, bound_zone
from forecast_skill.loading.words import AS_OUTCOME, VOID, Statuses, outcome_reader, stored_outcome

_COLUMNS = """
    SELECT
        c.name,
        c.family,
        a.attnotnull AS is_required,
        base.typname::text AS base_type,
        format_type(base.oid, greatest(a.atttypmod, declared.typtypmod)) AS type,
        ARRAY(
            SELECT enumlabel::text FROM pg_enum WHERE enumtypid = base.oid ORDER BY enumsortorder
        ) AS labels,
        -- A key from a file would collide with one that the table hands out later.
        a.attgenerated <> '' OR a.attidentity <> ''
            OR (a.atthasdef AND c.name IS NOT DISTINCT FROM skill._bound('row_key'))
            OR pg_get_serial_sequence(skill._bound('table'), c.name) IS NOT NULL AS automatic
    FROM skill._host_columns(skill._bound('table')::regclass) AS c
    JOIN pg_attribute AS a
        ON a.attrelid = skill._bound('table')::regclass AND a.attnum = c.ordinal
    JOIN pg_type AS declared ON declared.oid = a.atttypid
    JOIN pg_type AS base ON base.oid = coalesce(nullif(declared.typbasetype, 0), declared.oid)
    ORDER BY c.ordinal
"""
_USUAL_TITLES = {
    "probability": ["point_probability", "probability"],
    "outcome": ["outcome"],
    "status": ["status"],
    "question": ["question_id", "question"],
    "forecast_at": ["forecast_at"],
    "resolved_at": ["resolved_at"],
    "topic": ["topic"],
    "forecaster": ["forecaster"],
    "opened_at": ["opened_at"],
    "closes_at": ["closes_at"],
    "option": ["option"],
    "option_order": ["option_order"],
    "event": ["event"],
    "withdrawn_at": ["withdrawn_at"],
    "question_weight": ["question_weight"],
}
_SCHEDULE = ("opened_at", "closes_at")
_EXTRA = ("option", "option_order", "event", "withdrawn_at", "question_weight")
_LATE = ("outcome", "status", "resolved_at", "withdrawn_at", *_SCHEDULE)
#: The roles of times, each with the time of day that a date alone means.
_DAY_MEANS = {
    **dict.fromkeys(("forecast_at", "opened_at"), time.min),
    **dict.fromkeys(("resolved_at", "closes_at", "withdrawn_at"), time.max),
}
_ALWAYS_WRITTEN = _USUAL_TITLES.keys() - {"question", "topic", *_EXTRA}
_IS_NO_OUTCOME = """(skill._as_word({}::text) <> ALL (
    (SELECT skill._as_words(',' || skill._bound('open')))::text[])) IS NOT TRUE"""
_LIKE_A_TIME = re.compile(r"time|date|creat|made|submit|issue|when|day|[ _]at\b|\bts\b", re.I)
_HAS_UPDATES = """
    SELECT EXISTS (
        SELECT FROM pg_temp.given WHERE question IS NOT NULL GROUP BY {}
        HAVING min(probability) < max(probability))"""
_WITHOUT = {
    "question": "The file has no question column, so each row is a question of its own.",
    "forecast_at": "The file has no forecast_at, so forecasts made too late cannot be excluded.",
    "resolved_at": "The file has no resolved_at, so forecasts made too late cannot be excluded.",
}


class HostTable(Destination):
    def __init__(self, database: Database, request: Request) -> None:
        binding = dict(database.connection.execute("SELECT role, bound_to FROM skill.binding"))
        catalog = {column["name"]: column for column in database.rows(_COLUMNS)}
        self._bound = {role: catalog[binding[role]] for role in _USUAL_TITLES if binding[role]}
        self.name = binding["table"]
        self.required = ["probability"]
        if request.titles.get("outcome") != []:
            self.required = ["probability", "outcome"]
        self.notes = Counter()
        titles = {
            role: [binding[role], *usual] if binding[role] else usual
            for role, usual in _USUAL_TITLES.items()
        }
        # Unless they have a column of their own to go to, these are read only if mapped.
        for role in (*_SCHEDULE, *_EXTRA):
            own = self._bound.pop(role, None)
            if own and not own["automatic"] and own not in self._bound.values():
                self._bound[role] = own
            else:
                titles[role] = []
        # The table may need columns of which the toolkit knows nothing, such as a tenant.
        taken = {column["name"] for column in self._bound.values()}
        for number, column in enumerate(catalog.values()):
            if not column["automatic"] and column["name"] not in taken:
                self._bound[f"other_{number}"] = column
                titles[f"other_{number}"] = [column["name"]]
        self.titles = titles

        self._request = request
        self._zone = bound_zone(database)
        self._statuses = None
        if "status" in self._bound:
            self._statuses = Statuses(self._bound["status"], binding, request.words, self.notes)
        outcome = self._bound["outcome"]
        self._outcome = outcome_reader(database, self.name, outcome, request.words)
        self._has_void = bool(request.words.get("void"))
        #: What makes a row void in this table: a role, and its value.
        self._void: tuple[str, str] | None = None
        if binding["void"]:
            words = binding["void"].split(",")
            self._void = ("outcome", stored_outcome(database, self.name, outcome, words))
        elif self._statuses and self._statuses.void:
            self._void = ("status", self._statuses.void)
        self._in_percent = binding["scale"] == "percent"
        scale = re.fullmatch(r"numeric\(\d+,(\d+)\)", self._bound["probability"]["type"])
        self._decimals = int(scale[1]) if scale else None

    def columns(self, header: Header, elsewhere: Collection[str]) -> dict[str, Column]:
        self._check(header)
        given = {*header.positions, *elsewhere}
        self.notes.update(note for role, note in _WITHOUT.items() if role not in given)
        # Absent times are written as NULL: a default of now() would date old forecasts today.
        return self._columns(given | _ALWAYS_WRITTEN, header.delimiter)

    def outcome_columns(self, header: Header) -> dict[str, Column]:
        """Those of a file of outcomes, which is joined to the forecasts before they are written."""
        self._check(header)
        return self._columns(header.positions, header.delimiter)

    def _check(self, header: Header) -> None:
        for role, position in header.positions.items():
            if role not in self._bound:
                raise Failure(
                    f"{header.file} has the column {quoted(header.titles[position])}, but "
                    f"no column of {self.name} is bound as {role}",
                    f"Bind one: forecast-skill bind {role}=COLUMN. Or leave it out: --map {role}=",
                )
        for role in header.parts:
            if self._bound[role]["family"] != "text":
                raise Failure(
                    f"a {role} of several columns is text, but {self.name} keeps it as "
                    f"{self._bound[role]['type']}",
                    f"Map one column, or bind one of text: forecast-skill bind {role}=COLUMN",
                )
        if "option" not in self._bound and "option" in map(plain, header.titles):
            self.notes[OPTION_IS_UNBOUND] = 1

    def _columns(self, roles: Collection[str], delimiter: str) -> dict[str, Column]:
        # Each file has conventions of its own, such as day before month.
        numbers = Numbers(self._request, delimiter)
        times = Times(self._request, self._zone, self.notes)
        return {
            role: Column(
                host["name"],
                *self._reader_and_comparison(role, numbers, times),
                comes_with_the_answer=role in _LATE or role not in _USUAL_TITLES,
                is_bound=role in _USUAL_TITLES,
            )
            for role, host in self._bound.items()
            if role in roles
        }

    def _reader_and_comparison(
        self, role: str, numbers: Numbers, times: Times
    ) -> tuple[Reader, str]:
        host = self._bound[role]
        if role == "forecaster":
            return read_name, "{0}::text"
        if role == "probability":
            read = numbers.percentage if self._in_percent else numbers.probability
            return read, "skill._as_probability({0})"
        if role == "outcome":
            return self._outcome, f"coalesce({AS_OUTCOME}::text, skill._as_word({{0}}::text))"
        if role == "status" and self._statuses:
            return self._statuses.read, self._statuses.compared
        if host["family"] == "time":
            day_means = _DAY_MEANS.get(role, time.min)
            return times.reader(host["base_type"], day_means=day_means), "{0}::text"
        if host["family"] == "number":
            read = numbers.whole if host["base_type"].startswith("int") else numbers.number
            return read, "trim_scale({0}::numeric)"
        return read_label if role in _USUAL_TITLES else read_text, "{0}::text"

    def is_set_aside(self, status: str | None) -> bool:
        """Neither open nor resolved, as a forecast that was withdrawn."""
        return bool(status and self._statuses and self._statuses.is_other(status))

    def canonical(self, role: str, value: str | None) -> str | None:
        """One spelling for all that the role's column takes as equal, such as 007 and 7."""
        family = value and self._bound[role]["family"]
        if value and family == "number":
            return format(Decimal(value).normalize(Context(prec=len(value))), "f")
        return value.lower() if value and family == "uuid" else value

    def complete(self, row: Values) -> None:
        if row["outcome"] == VOID:
            self._annul(row)
        elif self._statuses:
            answered = row["outcome"] is not None
            row["status"] = self._statuses.settle(row["status"], answered=answered)
        if (probability := row["probability"]) is None:
            self.notes["No probability, so not scored: {rows}."] += 1
        elif self._decimals is not None and round(p := float(probability), self._decimals) != p:
            self.notes[f"Rounded to the table's {self._decimals} decimals: {{rows}}."] += 1

    def _annul(self, row: Values) -> None:
        if not self._void:
            raise BadCell(
                f"is void, and {self.name} has neither an outcome nor a status that says so",
                "Bind a status of text or, unless the outcome is boolean, one that means void: "
                "forecast-skill bind void=-1. Or remove such rows from the file.",
            )
        role, word = self._void
        self._has_void = True
        row["outcome"], row[role] = None, word
        if self._statuses and role == "outcome":
            row["status"] = self._statuses.settle(row["status"], answered=True)
        self.if_refused = f"Void rows get the {role} {quoted(word)}, so the table must allow that."
        self.notes[f"Void, so kept with the {role} {quoted(word)} but not scored: {{rows}}."] += 1

    def identities(self, header: Header) -> Sequence[Identity]:
        known = ["forecaster", *{"question", "forecast_at"} & header.positions.keys()]
        is_dated = len(known) == 3
        known += {"option"} & header.positions.keys()
        identities = [Identity([*known, "probability"])]
        if is_dated:
            identities.append(Identity(known, "question IS NOT NULL AND forecast_at IS NOT NULL"))
        return identities

    def is_open(self, row: str) -> Composable:
        if not self._statuses:
            lacks = _IS_NO_OUTCOME
            if self._bound["outcome"]["is_required"] and "resolved_at" in self._bound:
                lacks = f"({lacks} OR {{}} IS NULL)"
            return SQL(lacks).format(Identifier(row, "outcome"), Identifier(row, "resolved_at"))
        state = SQL(self._statuses.compared).format(Identifier(row, "status"))
        return SQL("coalesce({} = 'open', TRUE)").format(state)

    def admit(self, database: Database, header: Header) -> None:
        if "question" in header.positions and "option" not in header.positions:
            refuse_choice_questions(database, self._request.name)
        if "forecast_at" not in {*header.positions, *self._request.titles}:
            self._refuse_unordered_updates(database, header)

    def _refuse_unordered_updates(self, database: Database, header: Header) -> None:
        """Without their times, a forecast made at the very end would weigh as much as any."""
        times = [title for title in header.unused() if _LIKE_A_TIME.search(title)]
        if not times or "question" not in header.positions:
            return
        keys = "forecaster, question" + ", option" * ("option" in header.positions)
        if database.value(_HAS_UPDATES.format(keys)):
            raise Failure(
                f"{header.file} has several forecasts by one source on a question, and their "
                f"times seem to be in {' or '.join(times)}",
                "Name the column: --map forecast_at=COLUMN. Or, to count them all equally: "
                "--map forecast_at=",
            )

    def note_stored(self, database: Database, roles: Collection[str]) -> None:
        days = {role: means for role, means in _DAY_MEANS.items() if role in roles}
        note_stand_ins(database, days, self.notes)
        if "question" in roles and "closes_at" in roles:
            note_far_closes(database, days["closes_at"], self.notes)

    def warnings(self, database: Database, header: Header) -> Warnings:
        if "question" not in header.positions:
            return {}
        choices = excluded_choices(database, header) if "option" in header.positions else {}
        return conflicting_outcomes(database, self._void if self._has_void else None) | choices
