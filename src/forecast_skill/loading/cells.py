"""What every reader of a cell shares: blanks, complaints, and conventions that a file reveals."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from forecast_skill.text import printable

LONGEST_NAME = 255

Reader = Callable[[str], str | None]
"""From a stripped cell to what PostgreSQL is sent."""

BLANKS = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-", "\u2013", "\u2014"))
"""In lower case. They stand for a missing number, time or outcome, but in a name they are text."""

_UNSEEN = str.maketrans("\u00a0\u202f", "  ", "\u200b\u00ad\ufeff")
_Value = TypeVar("_Value")


class BadCell(Exception):
    """Completes a sentence that starts with the cell's text."""

    def __init__(self, complaint: str, way_out: str = "Correct it in the file.") -> None:
        self.complaint = complaint
        self.way_out = way_out


class Ambiguous(BadCell):
    """It has two readings. A later row may yet show which one the file means."""


class Convention:
    """A way of writing, such as day before month: given by an option, or shown by the file."""

    def __init__(self, option: str, chosen: str | None) -> None:
        self.option = option
        self.chosen = chosen
        self.evidence = f"{option} {chosen}"

    def choose(self, text: str, readings: Mapping[str, _Value]) -> _Value:
        """The one meant, among what the text would be under each convention that allows it."""
        if self.chosen and self.chosen in readings:
            return readings[self.chosen]
        if self.chosen:
            raise BadCell(f"does not fit {self.evidence}", "Write them all in one way.")
        first, *others = readings
        if not others:
            self.chosen, self.evidence = first, f"{quoted(text)} elsewhere in the file"
        elif len(set(readings.values())) > 1:
            raise Ambiguous(
                f"could be {' or '.join(map(str, readings.values()))}",
                f"Say which: {' or '.join(f'{self.option} {name}' for name in readings)}",
            )
        return readings[first]


def quoted(text: str) -> str:
    return f'"{printable(text[:60])}{"..." if len(text) > 60 else ""}"'


def read_text(text: str) -> str | None:
    return text or None


def read_label(text: str) -> str | None:
    """For what rows are grouped by: a difference that nobody can see must not split a group."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_UNSEEN)).strip()
    return text or None


def join_key(cells: Iterable[str]) -> str:
    """With / between the parts. They are quoted as in CSV, so different keys stay different."""
    parts = [read_label(cell) or "" for cell in cells]
    if not any(parts):
        return ""
    return "/".join('"' + p.replace('"', '""') + '"' if "/" in p or '"' in p else p for p in parts)


def read_name(text: str) -> str | None:
    # Names go into indexes, whose entries PostgreSQL limits to about 2,700 bytes.
    if len(text) > LONGEST_NAME:
        raise BadCell(f"is longer than the limit of {LONGEST_NAME} characters for a name")
    return read_label(text)
