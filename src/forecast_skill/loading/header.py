"""Which line is the header, what separates its fields, and which field plays which role."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from forecast_skill.errors import Failure
from forecast_skill.loading.cells import quoted
from forecast_skill.loading.lines import Lines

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


def find_header(
    lines: Lines,
    titles_by_role: Mapping[str, Sequence[str]],
    mapping: Mapping[str, str],
    required: Sequence[str],
) -> Header:
    """The first line with a column for each required or mapped role. It is read, and no more."""
    mapped = {role: title for role, title in mapping.items() if title and role in titles_by_role}
    wanted = {role: [title] for role, title in mapped.items()} | {
        role: titles for role, titles in titles_by_role.items() if role not in mapping
    }
    needed = list(dict.fromkeys([*required, *mapped]))
    nearest = Header(",", [], {})
    while lines.number < _LAST_HEADER_LINE and (line := lines.take()):
        for delimiter in _DELIMITERS:
            try:
                fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                continue
            titles = [field.strip() for field in fields]
            header = Header(delimiter, titles, _positions(titles, wanted))
            if all(role in header.positions for role in needed):
                _refuse_twins(lines, header, mapped)
                return header
            nearest = max(nearest, header, key=_likeness)

    if not any(nearest.titles):
        raise Failure(f"{lines.name} is empty", "It needs a header, then a row for each forecast.")
    missing = [role for role in needed if role not in nearest.positions]
    names = [quoted(mapped[role]) if role in mapped else role for role in missing]
    ways_out = [f"Name yours: {' '.join(f'--map {role}=COLUMN' for role in missing)}"]
    if "level" not in titles_by_role and nearest.has_quantiles():
        ways_out.append(TRY_QUANTILES)
    elif "level" in missing and nearest.has_any(["last_observed"]):
        ways_out.append("If these are point forecasts, load them with --series.")
    elif "outcome" in missing and nearest.has_any(["predicted"]):
        ways_out.append("If these are forecasts of series, add --series.")
    elif missing == ["outcome"]:
        ways_out.append("If every question is still open: --map outcome=")
    elif not nearest.positions:
        ways_out.append(f"The header must be within the first {_LAST_HEADER_LINE} lines.")
    raise Failure(
        f"{lines.name} has no column for {', '.join(names)} (it has: {nearest.listing()})",
        "\n".join(ways_out),
    )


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


def _refuse_twins(lines: Lines, header: Header, mapped: Mapping[str, str]) -> None:
    for role, position in header.positions.items():
        title = header.titles[position]
        twins = [other for other in header.titles if plain(other) == plain(title)]
        if len(twins) > 1 and not (mapped.get(role) == title and twins.count(title) == 1):
            cause = f"the columns {' and '.join(map(quoted, twins[:3]))} have one meaning"
            raise lines.failure(lines.number, cause, "Rename all but the one to load.")
