"""The folders show the architecture."""

import re
from graphlib import TopologicalSorter

from tests.support.office import ROOT

PACKAGE = ROOT / "src" / "forecast_skill"


def test_no_two_parts_of_the_package_import_each_other():
    parts = {path.stem for path in PACKAGE.iterdir()} - {"__init__", "__main__"}
    uses = {part: set() for part in parts}
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).with_suffix("").parts[0]
        for module, names in re.findall(
            r"from forecast_skill\.?(\w*)\S* import (.*)", path.read_text()
        ):
            uses.get(part, set()).update(
                parts & {module, *([] if module else names.split(", "))} - {part}
            )
    # This raises CycleError, which names them.
    order = list(TopologicalSorter(uses).static_order())
    assert order.index("db") < order.index("judging") < order.index("ensemble") < order.index("cli")
