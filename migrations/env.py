"""Alembic's entry point, for `alembic` and `forecast-skill upgrade` alike."""

from contextlib import nullcontext

from alembic import context

from forecast_skill.schema.environment import run_migrations
from forecast_skill.terminal.streams import ending_cleanly

# Alembic's own command would show a traceback, or exit with 255.
with nullcontext() if context.config.attributes.get("embedded") else ending_cleanly():
    run_migrations()
