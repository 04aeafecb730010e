"""From the staged rows to the table: add what is new, and complete what was there.

Each given row is paired with at most one stored row, and the other way round. So a file with the
same row three times stores it three times, and adds nothing when it is loaded again.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from psycopg.sql import SQL, Composable, Identifier, Literal

from forecast_skill.db.database import Database
from forecast_skill.errors import Failure
from forecast_skill.loading.cells import quoted
from forecast_skill.loading.destination import Column, Destination, Identity
from forecast_skill.loading.request import Request
from forecast_skill.loading.staging import selection

_PAIRED = SQL("""
    pg_temp.pairs AS p
    JOIN pg_temp.given AS g USING (_line)
    JOIN pg_temp.stored AS s USING (_id)
""")


@dataclass(frozen=True)
class Counts:
    added: int
    updated: int
    unchanged: int


class Merge:
    def __init__(
        self,
        database: Database,
        destination: Destination,
        columns: Mapping[str, Column],
        request: Request,
    ) -> None:
        self._database = database
        self._destination = destination
        self._table = SQL(destination.name)
        self._columns = columns
        self._request = request

    def run(self, given: int, identities: Sequence[Identity]) -> Counts:
        if self._request.of_series:
            given -= self._drop_repeats(identities[0])
        updated = 0
        if self._pair(given, identities):
            if not self._request.of_series:
                self._settle_rows_without_a_question()
            self._settle_contradictions()
            updated = self._update()
        paired = self._database.value("SELECT count(*) FROM pg_temp.pairs")
        added = self._insert()
        if added != given - paired:
            note = "Dropped or sent elsewhere by a trigger of the table: {rows}."
            self._destination.notes[note] = given - paired - added
        return Counts(added, updated, paired - updated)

    def _drop_repeats(self, identity: Identity) -> int:
        """For a table that holds one row for each identity."""
        query = SQL("""
            SELECT min(_line) AS first, max(_line) AS last FROM pg_temp.given AS g
            GROUP BY {} HAVING count(*) > 1 AND min({whole}) <> max({whole}) ORDER BY 1 LIMIT 1
        """)
        key = _listed(self._meaning("g", role) for role in identity.roles)
        for clash in self._database.rows(query.format(key, whole=self._key("g", self._columns))):
            raise Failure(
                f"{self._request.name}, lines {clash['first']} and {clash['last']}: these differ, "
                f"but have the same {', '.join(identity.roles)}",
                self._destination.if_rows_clash,
            )
        dropped = self._execute(
            """
            DELETE FROM pg_temp.given WHERE _line IN (
                SELECT unnest((array_agg(_line ORDER BY _line))[2:]) FROM pg_temp.given AS g
                GROUP BY {key} HAVING count(*) > 1)
            """,
            key=key,
        )
        self._destination.notes["Repeats of an earlier row, stored once: {rows}."] += dropped
        return dropped

    def _pair(self, given: int, identities: Sequence[Identity]) -> int:
        self._execute(
            "CREATE TEMP TABLE pairs (_line bigint, _id bigint, _exact boolean) ON COMMIT DROP"
        )
        loosest = [role for role in identities[-1].roles if role in identities[0].roles]
        stored = self._execute(
            """
            CREATE TEMP TABLE stored ON COMMIT DROP AS
            SELECT row_number() OVER () AS _id, s.*
            FROM (
                SELECT t.tableoid AS _part, t.ctid AS _place, t.xmin AS _version, {columns}
                FROM {table} AS t
                WHERE t.{forecaster} IN (SELECT forecaster FROM pg_temp.given)
            ) AS s
            WHERE {stored_key} IN (SELECT {given_key} FROM pg_temp.given AS g)
            """,
            columns=selection(self._columns),
            table=self._table,
            forecaster=Identifier(self._columns["forecaster"].name),
            stored_key=self._key("s", loosest),
            given_key=self._key("g", loosest),
        )
        paired = 0
        for step, identity in enumerate([Identity(list(self._columns)), *identities]):
            if paired == min(given, stored):
                break
            self._execute("ANALYZE pg_temp.stored, pg_temp.pairs")
            paired += self._execute(
                """
                INSERT INTO pg_temp.pairs SELECT _line, _id, {exact}
                FROM ({given}) AS g JOIN ({stored}) AS s USING (key, occurrence)
                """,
                exact=Literal(step == 0),
                given=self._unpaired("given", "_line", identity),
                stored=self._unpaired("stored", "_id", identity),
            )
        self._execute("ANALYZE pg_temp.pairs")
        return paired

    def _unpaired(self, table: str, number: str, identity: Identity) -> Composable:
        return SQL("""
            SELECT {number}, {key} AS key,
                row_number() OVER (PARTITION BY {key} ORDER BY {number}) AS occurrence
            FROM {table} AS r
            WHERE {condition}
                AND NOT EXISTS (SELECT FROM pg_temp.pairs AS p WHERE p.{number} = r.{number})
        """).format(
            number=Identifier(number),
            key=self._key("r", identity.roles),
            table=Identifier("pg_temp", table),
            condition=SQL(identity.condition),
        )

    def _settle_rows_without_a_question(self) -> None:
        """Two forecasts of 0.7 that both came true look alike, though they may be months apart."""
        nameless = SQL("g.question IS NULL" if "question" in self._columns else "TRUE")
        if self._request.on_match == "add":
            self._unpair(nameless)
        if self._request.on_match:
            return
        query = SQL("""
            SELECT count(*) AS total, count(p._id) AS alike
            FROM pg_temp.given AS g LEFT JOIN pg_temp.pairs AS p USING (_line) WHERE {}
        """)
        (found,) = self._database.rows(query.format(nameless))
        if 0 < found["alike"] < found["total"]:
            raise Failure(
                f"{found['alike']:,} of the {found['total']:,} rows without a question in "
                f"{self._request.name} look like stored ones, and may or may not be the same",
                "If the file repeats what was loaded before, add --on-match keep. "
                "If all of it is new, add --on-match add.",
            )
        note = "No question, and taken for stored rows (if new, use --on-match add): {rows}."
        self._destination.notes[note] += found["alike"]

    def _settle_contradictions(self) -> None:
        if self._request.on_match == "add":
            self._unpair(self._any_contradiction())
        if self._request.on_match in ("add", "replace"):
            return
        query = SQL("""
            SELECT _line, count(*) OVER () AS total, CASE {cases} END AS what
            FROM {paired} WHERE NOT p._exact AND {any} ORDER BY _line LIMIT 1
        """).format(
            cases=SQL(" ").join(
                SQL("WHEN {} THEN ARRAY[{}, {}::text, {}::text]").format(
                    self._contradicts(role),
                    Literal(column.name),
                    Identifier("g", role),
                    Identifier("s", role),
                )
                for role, column in self._columns.items()
            ),
            paired=_PAIRED,
            any=self._any_contradiction(),
        )
        for first in self._database.rows(query):
            if self._request.on_match == "keep":
                note = "At odds with a stored forecast, which was kept: {rows}."
                self._destination.notes[note] = first["total"]
                return
            name, given, stored = first["what"]
            also = f" with {self._request.outcomes}" if self._request.outcomes else ""
            raise Failure(
                f"{self._request.name}, line {first['_line']}{also}: {name} is {quoted(given)}, "
                f"but this forecast is stored with {quoted(stored)} "
                f"(rows at odds: {first['total']:,})",
                "To correct the table, add --on-match replace. To leave it, add --on-match keep."
                + ("" if self._request.of_series else "\nTo store both, add --on-match add."),
            )

    def _unpair(self, condition: Composable) -> None:
        self._execute(
            "DELETE FROM pg_temp.pairs WHERE _line IN (SELECT _line FROM {paired} WHERE {it})",
            paired=_PAIRED,
            it=condition,
        )

    def _update(self) -> int:
        pairs = SQL("{} WHERE NOT p._exact AND ({} OR NOT {})").format(
            _PAIRED, Literal(self._request.on_match == "replace"), self._any_contradiction()
        )
        # Only the columns with news are set, which is all that some roles may update.
        news = _listed(
            SQL("bool_or({}) AS {}").format(self._takes(role), Identifier(role))
            for role in self._columns
        )
        (has_news,) = self._database.rows(SQL("SELECT {} FROM {}").format(news, pairs))
        roles = [role for role in self._columns if has_news[role]]
        if not roles:
            return 0
        due = self._execute(
            """
            CREATE TEMP TABLE changes ON COMMIT DROP AS
            SELECT _line, s._part, s._place, s._version, {values} FROM {pairs} AND ({any_taken})
            """,
            values=_listed(
                SQL("CASE WHEN {0} THEN g.{1} ELSE s.{1} END AS {1}").format(
                    self._takes(role), Identifier(role)
                )
                for role in roles
            ),
            pairs=pairs,
            any_taken=SQL(" OR ").join(map(self._takes, roles)),
        )
        written = self._execute(
            """
            CREATE TEMP TABLE written ON COMMIT DROP AS
            WITH updated AS (
                UPDATE {table} AS t SET {assignments} FROM pg_temp.changes AS c
                WHERE t.tableoid = c._part AND t.ctid = c._place AND t.xmin = c._version
                RETURNING c._line, {columns})
            TABLE updated
            """,
            table=self._table,
            assignments=_listed(
                SQL("{} = {}").format(Identifier(self._columns[role].name), Identifier("c", role))
                for role in roles
            ),
            columns=selection(self._columns),
        )
        if written != due:
            raise Failure(
                f"another session or a trigger kept {due - written:,} rows from being updated",
                "Nothing was loaded. Try again.",
            )
        self._refuse_overwrites()
        return written

    def _refuse_overwrites(self) -> None:
        names = _listed(
            SQL("CASE WHEN bool_or({}) THEN {} END").format(self._overwritten(role), column.name)
            for role, column in self._columns.items()
            if column.is_bound
        )
        query = SQL("SELECT coalesce({}) FROM {} JOIN pg_temp.written AS w USING (_line)")
        if name := self._database.value(query.format(names, _PAIRED)):
            raise Failure(
                f"a trigger of {self._destination.name} overwrites the bound column {quoted(name)}",
                "Nothing was loaded. Disable the trigger for this load, or bind a column that it "
                "leaves alone.",
            )

    def _overwritten(self, role: str) -> Composable:
        written, given, stored = (self._meaning(row, role) for row in "wgs")
        differs = SQL("{} IS DISTINCT FROM CASE WHEN {} THEN {} ELSE {} END").format(
            written, self._takes(role), given, stored
        )
        if not self._columns[role].comes_with_the_answer:
            return differs
        # As a row resolves, the host may fill in what the file does not say, such as the time.
        return SQL("{} AND NOT ({} IS NULL AND {})").format(
            differs, Identifier("g", role), self._destination.is_open("s")
        )

    def _insert(self) -> int:
        # In the file's order, since a serial key decides between forecasts made at the same time.
        return self._execute(
            """
            INSERT INTO {table} ({names}) SELECT {roles} FROM pg_temp.given AS g
            WHERE NOT EXISTS (SELECT FROM pg_temp.pairs AS p WHERE p._line = g._line)
            ORDER BY _line
            """,
            table=self._table,
            names=_listed(Identifier(column.name) for column in self._columns.values()),
            roles=_listed(map(Identifier, self._columns)),
        )

    def _takes(self, role: str) -> Composable:
        """Whether the given value is news. A blank is none, nor is an older export."""
        takes = SQL("({} IS NOT NULL AND {} IS DISTINCT FROM {})").format(
            Identifier("g", role), self._meaning("g", role), self._meaning("s", role)
        )
        if not self._columns[role].comes_with_the_answer:
            return takes
        is_open = self._destination.is_open
        return SQL("({} AND ({} OR NOT {}))").format(takes, is_open("s"), is_open("g"))

    def _contradicts(self, role: str) -> Composable:
        overwrites = SQL("({} AND {} IS NOT NULL)").format(self._takes(role), Identifier("s", role))
        if not self._columns[role].comes_with_the_answer:
            return overwrites
        return SQL("({} AND NOT {})").format(overwrites, self._destination.is_open("s"))

    def _any_contradiction(self) -> Composable:
        return SQL("({})").format(SQL(" OR ").join(map(self._contradicts, self._columns)))

    def _meaning(self, row: str, role: str) -> Composable:
        return SQL(self._columns[role].compared).format(Identifier(row, role))

    def _key(self, row: str, roles: Iterable[str]) -> Composable:
        """As one text, NULLs equal each other and the server can still join by hash or by sort."""
        meanings = _listed(self._meaning(row, role) for role in roles)
        return SQL('(ROW({})::text COLLATE "C")').format(meanings)

    def _execute(self, statement: str, **parts: Composable) -> int:
        return self._database.connection.execute(SQL(statement).format(**parts)).rowcount


def _listed(parts: Iterable[Composable]) -> Composable:
    return SQL(", ").join(parts)
