"""The rows of a forecast hub's file that are not quantiles, such as its point forecasts."""

from collections import Counter

from forecast_skill.loading.cells import BLANKS
from forecast_skill.loading.formats import recipe
from forecast_skill.loading.header import Header, plain

_TITLES = ("outputtype", "type")
_OTHER_TYPES = frozenset(("point", "mean", "median", "sample", "pmf", "cdf"))
_SAMPLES = recipe("has samples that should be scored", "a-hubverse-folder")


class OtherOutputs:
    """A row's type decides, not its level: the id of a sample or a cdf may look like a level."""

    def __init__(self, header: Header, notes: Counter[str]) -> None:
        # A column that is mapped to a role, as by --map series=type, means something else.
        self._places = [i for i in header.unused_places() if plain(header.titles[i]) in _TITLES]
        self._level = header.positions["level"]
        self._notes = notes

    def leaves_out(self, cells: list[str]) -> bool:
        """Whether the row is of another type. If so, it is counted in the notes."""
        for place in self._places:
            kind = cells[place].lower()
            # A hub's median has no level. One that has a level is a quantile.
            if kind == "median" and cells[self._level].lower() not in BLANKS:
                continue
            if kind in _OTHER_TYPES:
                self._notes[f'Of the type "{kind}", not quantiles, so left out: {{rows}}.'] += 1
                if kind == "sample":
                    self._notes[_SAMPLES] = 1
                return True
        return False
