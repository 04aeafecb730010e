"""Rows as a table, CSV or JSON. Whatever a name contains, it stays text in all three."""

import csv
import json
import math
import operator
import re
import shutil
import sys
import textwrap
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import zip_longest

from forecast_skill.results import Row
from forecast_skill.text import printable, shown_name

_WIDTH = 100
_NARROWEST_COLUMN = len("+0.100 to +0.200")
_SIGNED = ("skill", "_low", "_high")
_NAMES = ("forecaster", "not ranked", "series", "most_like", "copy_of")
_QUOTED = re.compile(r'"[^"]*"')
_STRAY_IN_QUOTES = re.compile(r'(?<=") +| +(?=")| {2,}')
# One cell wide and no place for a break. It is not printable, so no text has it already.
_HELD_SPACE = "\ue000"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def print_rows(rows: Sequence[Row], columns: Sequence[str], output_format: str) -> None:
    if output_format == "json":
        objects = [{column: _plain(row[column]) for column in columns} for row in rows]
        print(json.dumps(objects, indent=2))
    elif output_format == "csv":
        writer = csv.writer(sys.stdout)
        writer.writerow(columns)
        writer.writerows([_csv_cell(row[column]) for column in columns] for row in rows)
    else:
        print(table(rows, columns))


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Printable text as lines. None ends at a quoted name's stray space, which would be lost."""
    import wcwidth

    def held(quoted: re.Match[str]) -> str:
        return _STRAY_IN_QUOTES.sub(lambda run: _HELD_SPACE * len(run[0]), quoted[0])

    # textwrap is three times as fast, but takes every character for one cell.
    lines = (textwrap if text.isascii() else wcwidth).wrap(
        _QUOTED.sub(held, text), width, subsequent_indent=indent, break_on_hyphens=False
    )
    return [line.replace(_HELD_SPACE, " ") for line in lines]


def table(rows: Sequence[Row], columns: Sequence[str]) -> str:
    """Numbers to the right and text to the left, wrapped where the page is too narrow."""
    import wcwidth

    cells = [list(columns), *([_shown(column, row[column]) for column in columns] for row in rows)]
    numeric = [any(_is_number(row[column]) for row in rows) for column in columns]
    widths = [max(map(wcwidth.width, column)) for column in zip(*cells, strict=True)]

    page = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH
    while sum(widths) + 2 * (len(widths) - 1) > page:
        widest = max(range(len(widths)), key=lambda i: 0 if numeric[i] else widths[i])
        if numeric[widest] or widths[widest] <= _NARROWEST_COLUMN:
            break
        widths[widest] -= 1

    def fitted(text: str, width: int) -> list[str]:
        return [text] if wcwidth.width(text) <= width else wrap(text, width)

    pads = [wcwidth.rjust if is_numeric else wcwidth.ljust for is_numeric in numeric]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  ".join(map(operator.call, pads, line, widths)).rstrip()
        for row in cells
        for line in zip_longest(*map(fitted, row, widths), fillvalue="")
    )


def span(row: Row, of: str = "skill_", digits: int = 3) -> str | None:
    """The interval in the columns that have that prefix before `low` and `high`."""
    if row[f"{of}low"] is None:
        return None
    bounds = (round(row[of + end], 12) for end in ("low", "high"))
    return " to ".join(f"{bound:+.{digits}f}" if bound else f"{0: .{digits}f}" for bound in bounds)


def fine(value: float | None, digits: int = 4) -> Decimal | None:
    """Differences of Brier are often too small for the usual three decimals."""
    return None if value is None else Decimal(f"{value:z.{digits}f}")


def significant(value: object) -> object:
    """A series may be in any unit: three decimals would hide a small score and pad a large one."""
    if not isinstance(value, float) or value == 0 or 0.01 <= abs(value) < 1000:
        return value
    return Decimal(format(value, ".0f" if 1000 <= abs(value) < 1e12 else ".3g"))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _shown(column: str, value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float() if column.endswith(_SIGNED) and value != 0:
            return f"{value:+.3f}"
        case float():
            return f"{value:.3f}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}"
        case str() if column in _NAMES:
            return shown_name(value)
    return printable(str(value))


def _plain(value: object) -> object:
    match value:
        case date():
            return value.isoformat()
        case Decimal():
            return _plain(float(value))
        case float() if not math.isfinite(value):
            return None
    return value


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | dict):
        return json.dumps(value)
    if not isinstance(value, str):
        return _plain(value)
    # A spreadsheet would run such a cell as a formula.
    text = "'" + value if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return printable(text) if sys.stdout.isatty() else text
