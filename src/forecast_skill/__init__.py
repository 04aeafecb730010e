"""Rank forecasters by skill in PostgreSQL, and retire those worse than a naive guess."""

from typing import TYPE_CHECKING

from forecast_skill.api import check, health, leaderboard, load, publish, upgrade
from forecast_skill.errors import Failure

if TYPE_CHECKING:
    from forecast_skill.api import replay
else:
    from forecast_skill import replay

__all__ = ["Failure", "check", "health", "leaderboard", "load", "publish", "replay", "upgrade"]
