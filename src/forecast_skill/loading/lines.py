"""A file, plain or gzipped, as lines and as CSV rows, within limits that keep memory flat."""

import csv
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from forecast_skill.errors import Failure
from forecast_skill.loading.formats import recipe, refuse_other_formats
from forecast_skill.loading.request import Request

LONGEST_ROW = 1_048_576

_ENCODINGS = (
    "Name its encoding, such as --encoding cp1252 (Excel's CSV) or --encoding utf-16 (Excel's "
    "Unicode text)."
)
_UNREADABLE = (OSError, EOFError, zlib.error)
_QUOTES = 'Look there for a " that is never closed. Inside quotes, a " is written "".'


class Lines:
    """Counts lines as an editor does."""

    def __init__(self, text: TextIO, request: Request) -> None:
        self.name = request.name
        self.number = 0
        self.characters = 0
        self.last = ""
        self._text = text
        self._encoding = request.encoding or "UTF-8"
        self._row_began = 0

    def take(self) -> str:
        """The next line as a row of its own, or nothing at the end of the file."""
        self._row_began = self.characters
        return next(iter(self), "")

    def rows(self, delimiter: str) -> Iterator[tuple[int, list[str]]]:
        """Each with the line on which it starts."""
        reader = csv.reader(self, delimiter=delimiter, skipinitialspace=True, strict=True)
        while True:
            start, self._row_began = self.number + 1, self.characters
            try:
                yield start, next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                if "field limit" in str(error):
                    cause = f"a field is over the limit of {csv.field_size_limit():,} characters"
                    raise self.failure(start, cause, f"Shorten it. Or: {_QUOTES}") from None
                raise self.failure(start, f"the quoting is broken ({error})", _QUOTES) from None

    def failure(self, line: int, cause: str, way_out: str | None = None) -> Failure:
        return Failure(f"{self.name}, line {line}: {cause}", way_out)

    def __iter__(self) -> Iterator[str]:
        while line := self._read():
            self.number += 1
            self.characters += len(line)
            self.last = line
            if "\0" in line:
                raise self.failure(self.number, "there is a NUL character", _ENCODINGS)
            if self.characters - self._row_began > LONGEST_ROW:
                cause = f"the row is over the limit of {LONGEST_ROW:,} characters"
                raise self.failure(self.number, cause, "Give each forecast a line of its own.")
            yield line

    def _read(self) -> str:
        try:
            return self._text.readline(LONGEST_ROW + 1)
        except UnicodeDecodeError as error:
            # Text is decoded a block ahead of the line that was asked for.
            line = self.number + len((error.object[: error.start] + b".").splitlines())
            cause = f"byte 0x{error.object[error.start]:02X} is not {self._encoding} text"
            raise self.failure(line, cause, _ENCODINGS) from None
        except UnicodeError as error:
            raise self.failure(self.number + 1, str(error), _ENCODINGS) from None
        except _UNREADABLE as error:
            raise _cut_short(self.name, error) from None


def _cut_short(name: str, error: Exception) -> Failure:
    return Failure(f"cannot read {name} to its end: {error}")


@contextmanager
def open_lines(request: Request) -> Iterator[Lines]:
    with ExitStack() as stack:
        try:
            if request.file == "-":
                raw: Any = sys.stdin.buffer
            else:
                raw = stack.enter_context(Path(request.file).open("rb"))
            stream: Any = io.BufferedReader(raw)
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = gzip.GzipFile(fileobj=stream)
        except IsADirectoryError:
            way_out = recipe("is a forecast hub's", "a-hubverse-folder")
            raise Failure(f"{request.name} is a directory, not a file", way_out) from None
        except OSError as error:
            raise Failure(f"cannot read {request.name}: {error.strerror}") from None
        try:
            refuse_other_formats(stream.peek(io.DEFAULT_BUFFER_SIZE), request)
        except _UNREADABLE as error:
            raise _cut_short(request.name, error) from None
        yield Lines(io.TextIOWrapper(stream, request.encoding or "utf-8-sig"), request)
