"""A file's columns against a destination's roles: what --map says, and what to say if they lack."""

from collections import Counter
from collections.abc import Collection

from forecast_skill.errors import Failure
from forecast_skill.loading.cells import quoted
from forecast_skill.loading.destination import Destination
from forecast_skill.loading.formats import recipe
from forecast_skill.loading.header import TRY_QUANTILES, Header, MissingColumns, find_header
from forecast_skill.loading.lines import Lines
from forecast_skill.loading.recipes import recipe_for
from forecast_skill.loading.request import WORD_ROLES, Request


def check_mapping(destination: Destination, request: Request) -> None:
    roles = [role for role in destination.titles if not role.startswith("other_")]
    roles += [] if request.of_series else WORD_ROLES
    roles += [] if request.outcomes is None else ["outcomes.question", "outcomes.option"]
    for role in request.mapping:
        if role not in roles:
            raise Failure(f"there is no role {quoted(role)} to map (there are: {', '.join(roles)})")
    needed = [*destination.required]
    needed += [] if request.outcomes is None else ["outcome", "question", "outcomes.question"]
    for role in needed:
        if request.titles.get(role) == []:
            raise Failure(f"{role} cannot be left out", f"Name its column: --map {role}=COLUMN")


def read_header(
    lines: Lines, destination: Destination, request: Request, elsewhere: Collection[str] = ()
) -> Header:
    """Of the file of forecasts. The roles `elsewhere` are those that a second file gives."""
    titles = {role: usual for role, usual in destination.titles.items() if role not in elsewhere}
    mapping = {role: given for role, given in request.titles.items() if role in titles}
    required = [role for role in destination.required if role in titles]
    if elsewhere:
        required.append("question")
    # This file may have those too. They choose last, so they take no other role's column.
    for role in elsewhere:
        given = request.titles.get(role, [])
        titles[role] = [*(given if len(given) == 1 else []), *destination.titles[role]]
    refuse_shared_columns(mapping)
    try:
        header = find_header(lines, titles, mapping, required)
    except MissingColumns as lack:
        hints = recipe_for(lack.nearest) or _hints(lack.nearest, lack.roles, request)
        raise lack.with_hints(hints) from None

    if "forecaster" in header.positions:
        if request.forecaster:
            destination.notes["--forecaster names only the rows whose own is empty."] = 1
    elif not request.forecaster:
        way_out = (
            "Name yours: --map forecaster=COLUMN. Or, if all rows are by one: --forecaster NAME"
        )
        raise Failure(
            f"{request.name} has no column for forecaster (it has: {header.listing()})",
            "\n".join([way_out, *recipe_for(header)]),
        )
    note_unused(header, destination.notes, "Not loaded")
    return header


def refuse_shared_columns(mapping: dict[str, list[str]]) -> None:
    for title, roles in Counter(given[0] for given in mapping.values() if len(given) == 1).items():
        if roles > 1:
            raise Failure(f"the column {quoted(title)} is mapped to more than one role")


def note_unused(header: Header, notes: Counter[str], lead: str) -> None:
    if unused := header.unused():
        more = f" and {len(unused) - 20} more" if len(unused) > 20 else ""
        notes[f"{lead}: {', '.join(unused[:20])}{more}. See --map."] = 1


def _hints(header: Header, missing: list[str], request: Request) -> list[str]:
    if not request.quantiles and header.has_quantiles():
        return [TRY_QUANTILES]
    if "level" in missing and header.has_any(["last_observed"]):
        return ["If these are point forecasts, load them with --series."]
    if "outcome" in missing and header.has_any(["predicted"]):
        return ["If these are forecasts of series, add --series."]
    if missing == ["outcome"]:
        return [
            "If the outcomes are in a second file: --outcomes FILE",
            "If every question is still open: --map outcome=",
        ]
    if "probability" not in missing:
        return []
    if len(header.unused()) > 1:
        each = "option" if {"forecaster", "question"} <= header.positions.keys() else "forecaster"
        return [recipe(f"has a column for each {each}", f"a-column-for-each-{each}")]
    if "outcome" in header.positions and "forecaster" not in header.positions:
        return ["If it has only outcomes, give it after the forecasts: --outcomes FILE"]
    return []
