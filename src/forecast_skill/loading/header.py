"""Which line is the header, what separates its fields, and which field plays which role."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from forecast_skill.errors import Failure
from forecast_skill.loading.cells import quoted
from forecast_skill.loading.lines import Lines
from forecast_skill.loading.request import Map

LEVEL_TITLES = ("level", "quantile_level", "quantile", "output_type_id")
QUANTILE_TITLES = ("predicted", "prediction", "value")
TRY_QUANTILES = "If these are quantiles of series, load them with --quantiles."

_LAST_HEADER_LINE = 50

_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Header:
    delimiter: str
    titles: list[str]
    positions: dict[str, int]
    #: For a role whose value is joined from several columns, all their positions.
    parts: dict[str, list[int]]
    file: str

    def places(self, role: str) -> list[int]:
        return self.parts.get(role, [self.positions[role]])

    def unused_places(self) -> list[int]:
        used = {place for role in self.positions for place in self.places(role)}
        return [i for i in range(len(self.titles)) if i not in used and any(self.titles[i:])]

    def unused(self) -> list[str]:
        return [
            quoted(self.titles[i]) if self.titles[i] else f"column {i + 1}"
            for i in self.unused_places()
        ]

    def listing(self) -> str:
        titles = [quoted(title) for title in self.titles if title]
        return ", ".join(titles[:30]) + (", ..." if len(titles) > 30 else "")

    def has_any(self, titles: Sequence[str]) -> bool:
        return not set(map(plain, self.titles)).isdisjoint(map(plain, titles))

    def has_quantiles(self) -> bool:
        return self.has_any(LEVEL_TITLES) and self.has_any(QUANTILE_TITLES)


def plain(title: str) -> str:
    """Question ID, question_id and questionId are one title. A % is kept: it changes the scale."""
    return re.sub(r"[^\w%]|_", "", title.casefold()) or title


class MissingColumns(Failure):
    """No line has them all. `nearest` is the one most like a header."""

    def __init__(self, nearest: Header, missing: Mapping[str, Sequence[str]]) -> None:
        self.nearest = nearest
        self.roles = list(missing)
        names = [name for names in missing.values() for name in names]
        super().__init__(
            f"{nearest.file} has no column for {', '.join(names)} (it has: {nearest.listing()})",
            f"Name yours: {' '.join(f'--map {role}=COLUMN' for role in missing)}",
        )

    def with_hints(self, hints: Sequence[str]) -> Failure:
        if not self.nearest.positions and not hints:
            hints = [f"The header must be within the first {_LAST_HEADER_LINE} lines."]
        return Failure(str(self), "\n".join(hints))


def find_header(
    lines: Lines, titles_by_role: Mapping[str, Sequence[str]], mapping: Map, required: Sequence[str]
) -> Header:
    """The first line with a column for each required or mapped role. It is read, and no more."""
    mapped = {role: given for role, given in mapping.items() if given and role in titles_by_role}
    wanted = {role: titles for role, titles in mapped.items() if len(titles) == 1} | {
        role: titles for role, titles in titles_by_role.items() if role not in mapping
    }
    joined = {role: titles for role, titles in mapped.items() if len(titles) > 1}
    needed = list(dict.fromkeys([*required, *mapped]))
    nearest = Header(",", [], {}, {}, lines.name)
    while lines.number < _LAST_HEADER_LINE and (line := lines.take()):
        for delimiter in _DELIMITERS:
            try:
                fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                continue
            titles = [title.strip() for title in fields]
            header = Header(delimiter, titles, *_places(titles, wanted, joined), file=lines.name)
            if all(role in header.positions for role in needed):
                _refuse_twins(lines, header, mapped)
                return header
            nearest = max(nearest, header, key=_likeness)

    if not any(nearest.titles):
        raise Failure(f"{lines.name} is empty", "It needs a header, and then its rows.")
    missing = {
        role: [quoted(t) for t in mapped.get(role, []) if not nearest.has_any([t])] or [role]
        for role in needed
        if role not in nearest.positions
    }
    raise MissingColumns(nearest, missing)


def _places(
    titles: Sequence[str], wanted: Mapping[str, Sequence[str]], joined: Mapping[str, Sequence[str]]
) -> tuple[dict[str, int], dict[str, list[int]]]:
    """A part of a key stays free for another role, as a match's date may be its time."""
    positions, parts = _positions(titles, wanted), {}
    for role, names in joined.items():
        found = list(_positions(titles, {name: [name] for name in names}).values())
        if len(found) == len(names):
            positions[role], parts[role] = found[0], found
    return positions, parts


def _positions(titles: Sequence[str], wanted: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Roles choose in turn, each by its titles in order of preference."""
    keys = [plain(title) for title in titles]
    positions: dict[str, int] = {}
    for role, names in wanted.items():
        for name in names:
            among, sought = (titles, name) if name in titles else (keys, plain(name))
            if sought in among and among.index(sought) not in positions.values():
                positions[role] = among.index(sought)
                break
    return positions


def _likeness(header: Header) -> tuple[int, int]:
    return len(header.positions), sum(map(bool, header.titles))


def _refuse_twins(lines: Lines, header: Header, mapped: Mapping[str, Sequence[str]]) -> None:
    for role, title in ((r, header.titles[i]) for r in header.positions for i in header.places(r)):
        twins = [other for other in header.titles if plain(other) == plain(title)]
        if len(twins) > 1 and not (title in mapped.get(role, []) and twins.count(title) == 1):
            cause = f"the columns {' and '.join(map(quoted, twins[:3]))} have one meaning"
            raise lines.failure(lines.number, cause, "Rename all but the one to load.")
