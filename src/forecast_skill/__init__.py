"""Rank forecasters by skill in PostgreSQL, and retire those worse than a naive guess."""

from forecast_skill.api import (
    check,
    compare,
    contribution,
    explain,
    health,
    leaderboard,
    load,
    publish,
    replay,
    upgrade,
)
from forecast_skill.errors import Failure

__all__ = [
    "Failure",
    "check",
    "compare",
    "contribution",
    "explain",
    "health",
    "leaderboard",
    "load",
    "publish",
    "replay",
    "upgrade",
]
