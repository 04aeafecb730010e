"""Signs that a file has another layout, and the recipe of the manual that reshapes it."""

import re
import statistics
from collections.abc import Iterable

from forecast_skill.loading.cells import BLANKS, BadCell
from forecast_skill.loading.formats import recipe
from forecast_skill.loading.header import Header, plain

#: The columns that tell a layout, what to call it, and its heading among the recipes.
_LAYOUTS = [
    (["ds", "cutoff", "unique_id"], "a Nixtla backtest", "a-nixtla-backtest"),
    (["ds", "cutoff"], "a Prophet backtest", "a-prophet-backtest"),
    (["Probability Yes", "Start Time"], "a Metaculus export", "a-metaculus-export"),
    (["Resolution Known Time"], "a Metaculus export", "a-metaculus-export"),
    (["output_type", "output_type_id"], "a file of a hubverse folder", "a-hubverse-folder"),
    (["HomeTeam", "FTR"], "a sheet of odds", "odds"),
    (["odds"], "a list of odds", "odds"),
]
_OTHER_KIND = re.compile(r"choice|categor|numeric|continuous|discrete|^date$", re.IGNORECASE)
_TOTAL = re.compile(r"(grand|sub)?totals?|sum")


def recipe_for(header: Header) -> list[str]:
    return [
        recipe(f"is {name}", heading)
        for titles, name, heading in _LAYOUTS
        if all(header.has_any([title]) for title in titles)
    ][:1]


def with_recipe(
    bad: BadCell, role: str, header: Header, row: list[str], later: Iterable[list[str]]
) -> BadCell:
    """Where its row or its column shows that the usual advice would lead to a wrong number."""
    if role not in ("probability", "outcome") or "probability" not in header.positions:
        return bad
    if _TOTAL.fullmatch(plain(next(filter(None, row)))):
        return BadCell(
            bad.complaint, "If the row is a total, remove it. Write a percentage as 30%."
        )
    place = header.positions["probability"]
    is_unusual = _is_another_kind(header, row) or row[place].lower() in BLANKS
    if is_unusual and "option" not in header.positions:
        return BadCell(
            f"{bad.complaint}: some rows seem to be another kind of question",
            recipe("mixes yes/no questions with others", "several-kinds-of-question"),
        )
    if role == "probability" and (
        "odds" in plain(header.titles[place])
        or _are_odds(cell for cells in (row, *later) for cell in cells[place : place + 1])
    ):
        way_out = recipe("holds odds", "odds") + "\nIf it holds percentages, write them as 2.5%."
        return BadCell(bad.complaint, way_out)
    return bad


def _is_another_kind(header: Header, row: list[str]) -> bool:
    return any(
        plain(title) in ("type", "questiontype", "kind") and _OTHER_KIND.search(cell)
        for title, cell in zip(header.titles, row, strict=False)
    )


def _are_odds(cells: Iterable[str]) -> bool:
    """Decimal odds are all above 1, and mostly small. Small percentages are mostly whole."""
    numbers = [float(c.replace(",", ".")) for c in cells if re.fullmatch(r"\d+([.,]\d+)?", c)]
    return any(n % 1 for n in numbers) and min(numbers) > 1 and statistics.median(numbers) < 15
