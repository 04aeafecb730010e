"""Probabilities and other numbers, with a decimal point or a decimal comma."""

import re
from decimal import Decimal

from forecast_skill.loading.cells import BLANKS, BadCell, Convention
from forecast_skill.loading.request import Request

_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
_PROBABILITY = re.compile(rf"([-+]?(?:\d+[.,]?\d*|[.,]\d+){_EXPONENT})\s*(%?)", re.ASCII)
_WHOLE = re.compile(r"[-+]?\d+", re.ASCII)
_CURRENCY = "$\u20ac\u00a3\u00a5 "
_TYPOGRAPHY = str.maketrans("\u2212\u2019\u00a0\u202f\u2009", "-'   ")


def _grammar(decimal_mark: str, group_mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group_mark} ']\d{{3}})+"
    return re.compile(
        rf"([-+]?(?:{grouped}|\d+|(?=[{decimal_mark}]\d)))(?:[{decimal_mark}](\d*))?({_EXPONENT})",
        re.ASCII,
    )


_GRAMMARS = {"point": _grammar(".", ","), "comma": _grammar(",", ".")}


class Numbers:
    def __init__(self, request: Request, delimiter: str) -> None:
        self._percent = request.percent
        self._mark = Convention("--decimal", request.decimal)
        self._comma_separated = delimiter == ","

    def probability(self, text: str) -> str | None:
        """Nothing from 0 to 100 has thousands, so either mark can only be the decimal one."""
        match = _PROBABILITY.fullmatch(text) or _PROBABILITY.fullmatch(text.translate(_TYPOGRAPHY))
        if not match:
            if text.lower() in BLANKS:
                return None
            raise BadCell("is not a probability", "Write it like 0.3 or 30%.")
        digits = match[1].replace(",", ".")
        in_percent = self._percent or match[2]
        value = float(Decimal(digits).scaleb(-2) if in_percent else digits)
        if 1 < value <= 100 and not in_percent:
            raise BadCell("is above 1", "If the column holds percentages, add --percent.")
        if not 0 <= value <= 1:
            raise BadCell(f"is outside {'0% to 100%' if in_percent else '0 to 1'}")
        return repr(abs(value))

    def level(self, text: str) -> str:
        """Of a quantile. Those at 0 and 1 are a range's ends, which no interval score can weigh."""
        if text.lower() in BLANKS:
            raise BadCell(
                "is no level, and each quantile needs one",
                "Fill it in. If the row is a point forecast, remove it, or write point in a "
                'column "type".',
            )
        try:
            level = self.probability(text)
            if level and 0.000001 <= float(level) <= 0.999999:
                return level
        except BadCell:
            pass
        raise BadCell(
            "is not a level above 0 and below 1",
            "Write the median as 0.5 or 50%, and leave out levels of 0 and 1. "
            "If the column holds percentages, add --percent.",
        )

    def percentage(self, text: str) -> str | None:
        """A probability, as a table of percentages holds it."""
        fraction = self.probability(text)
        return fraction and format(Decimal(fraction).scaleb(2).normalize(), "f")

    def number(self, text: str) -> str | None:
        if _WHOLE.fullmatch(text):
            return text
        if text.lower() in BLANKS:
            return None
        bare = text.translate(_TYPOGRAPHY).strip(_CURRENCY)
        readings = {
            mark: re.sub(r"[., ']", "", match[1]) + (f".{match[2]}" if match[2] else "") + match[3]
            for mark, grammar in _GRAMMARS.items()
            if (match := grammar.fullmatch(bare))
        }
        if not readings:
            raise BadCell("is not a number")
        # Whoever writes decimal commas does not separate fields with them, unless they say so.
        if self._comma_separated and not self._mark.chosen and "." in bare and "point" in readings:
            readings = {"point": readings["point"]}
        return self._mark.choose(text, readings)

    def whole(self, text: str) -> str | None:
        """For an integer column. With a blank among them, pandas writes 1 as 1.0."""
        number = self.number(text)
        return number and re.sub(r"\.0*$", "", number)

    def measurement(self, text: str) -> str | None:
        number = self.number(text)
        if number and Decimal(number) and not 1e-50 <= abs(float(number)) <= 1e50:
            raise BadCell("is beyond the limits of 1e-50 to 1e50 in size")
        return number

    def horizon(self, text: str, least: int = 0) -> str | None:
        if (number := self.number(text)) is None:
            return None
        if not least <= (steps := float(number)) < 2**31 or steps % 1:
            raise BadCell(f"is not a whole number of steps, from {least} to 2147483647")
        return str(int(steps))
