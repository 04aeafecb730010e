"""From CSV rows to the values of a destination's columns, a batch at a time."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from operator import eq

from forecast_skill.loading.cells import Ambiguous, BadCell, join_key, quoted
from forecast_skill.loading.destination import Column, Destination, Values
from forecast_skill.loading.header import Header, plain
from forecast_skill.loading.lines import Lines
from forecast_skill.loading.recipes import with_recipe

BATCH_ROWS = 10_000

_BATCH_CHARACTERS = 4_000_000
_EMPTY_WHILE_OPEN = (
    *("outcome", "status", "actual"),
    *("resolved_at", "opened_at", "closes_at", "withdrawn_at"),
)

Batch = list[tuple[int, Values]]


class FileRows:
    """As the file has them, with None for each role that it lacks."""

    def __init__(
        self,
        lines: Lines,
        header: Header,
        columns: Mapping[str, Column],
        notes: Counter[str],
        leaves_out: Callable[[list[str]], bool] | None = None,
    ) -> None:
        #: How many of the rows so far `leaves_out` has picked.
        self.left_out = 0
        self._leaves_out = leaves_out
        self._lines = lines
        self._header = header
        self._notes = notes
        self._titles = list(map(plain, header.titles))
        self._rows = lines.rows(header.delimiter)
        self._blank: Values = dict.fromkeys(columns)
        self._fields = [
            (role, position, header.parts.get(role), columns[role].read, columns[role].required)
            for role, position in header.positions.items()
        ]
        self._width = max(i for i, title in enumerate(header.titles, 1) if title)
        self._fewest = 1 + max(
            max(header.places(role)) for role in header.positions if role not in _EMPTY_WHILE_OPEN
        )

    def batches(self) -> Iterator[Batch]:
        """Rows with their lines. An ambiguous one waits for the rest of its batch to settle it."""
        batch: Batch = []
        waiting: list[tuple[int, list[str]]] = []
        began = 0
        for line, fields in self._rows:
            cells = [cell.strip() for cell in fields]
            # Files that were joined end to end repeat their header.
            if not any(cells) or self._is_header(cells):
                continue
            cells = self._aligned(line, cells)
            if self._leaves_out and self._leaves_out(cells):
                self.left_out += 1
                continue
            try:
                batch.append((line, self._values(line, cells, patient=True)))
            except Ambiguous:
                waiting.append((line, cells))
            size = self._lines.characters - began
            if len(batch) + len(waiting) >= BATCH_ROWS or size > _BATCH_CHARACTERS:
                yield batch + [(line, self._values(line, cells)) for line, cells in waiting]
                batch, waiting, began = [], [], self._lines.characters
        yield batch + [(line, self._values(line, cells)) for line, cells in waiting]

    def _is_header(self, cells: list[str]) -> bool:
        return len(cells) == len(self._titles) and all(map(eq, map(plain, cells), self._titles))

    def _aligned(self, line: int, cells: list[str]) -> list[str]:
        count, width = len(cells), self._width
        if count == width:
            return cells
        if count > width and not any(cells[width:]):
            return cells
        # Some programs leave off the empty fields at the end of a row. So does a broken download.
        if self._fewest <= count < width and self._lines.last.endswith("\n"):
            self._notes["Shorter than the header, so padded with blanks: {rows}."] += 1
            cells += [""] * (width - count)
            return cells
        raise self._lines.failure(
            line,
            f"{quoted(self._header.delimiter.join(cells))} has {count} of the header's {width} "
            "fields",
            f"Put quotes around any value that contains {quoted(self._header.delimiter)}."
            if count > width
            else "Complete the row, or remove it if it is no forecast. Was the file cut short?",
        )

    def _values(self, line: int, cells: list[str], *, patient: bool = False) -> Values:
        row = self._blank.copy()
        doubt = None
        for role, position, parts, read, required in self._fields:
            text = join_key(cells[part] for part in parts) if parts else cells[position]
            try:
                row[role] = read(text)
                if required and row[role] is None:
                    raise BadCell("is no value, and each row needs one")
            except BadCell as bad:
                if patient and isinstance(bad, Ambiguous):
                    doubt = bad
                    continue
                titles = " + ".join(quoted(self._header.titles[i]) for i in parts or [position])
                # This uses up rows, so no caller may go on after the failure.
                later = (fields for _, fields in islice(self._rows, 200))
                told = with_recipe(bad, role, self._header, cells, later)
                cause = f"{quoted(text)} in column {titles} {told.complaint}"
                raise self._lines.failure(line, cause, told.way_out) from None
        if doubt:
            raise doubt
        return row


class Rows(FileRows):
    """Forecasts, complete for their destination. `answer` adds what a second file says of one."""

    def __init__(
        self,
        lines: Lines,
        header: Header,
        destination: Destination,
        columns: Mapping[str, Column],
        forecaster: str | None,
        answer: Callable[[Values], None] | None,
    ) -> None:
        super().__init__(lines, header, columns, destination.notes, destination.row_filter(header))
        self._destination = destination
        self._forecaster = forecaster
        self._answer = answer

    def _values(self, line: int, cells: list[str], *, patient: bool = False) -> Values:
        row = super()._values(line, cells, patient=patient)
        if row["forecaster"] is None:
            if not self._forecaster:
                way_out = "Fill it in, or name all such rows: --forecaster NAME"
                raise self._lines.failure(line, "the row names no forecaster", way_out)
            row["forecaster"] = self._forecaster
        if self._answer:
            self._answer(row)
        try:
            self._destination.complete(row)
        except BadCell as bad:
            raise self._lines.failure(line, f"the row {bad.complaint}", bad.way_out) from None
        return row
