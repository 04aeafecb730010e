"""The default policy and the classic one, for code that runs without a database."""

from dataclasses import replace

from forecast_skill.db.policy import PRESETS, Policy

DEFAULT_POLICY = Policy(
    *(25, "own", "average", 50, 100, "with_evidence", 0.95, 10_000, 0, "auto"),
    *(7, "steady", "learned", "admit", 0.5, 10, 4, 20, "auto", "members"),
)
CLASSIC = replace(DEFAULT_POLICY, **PRESETS["classic"])
