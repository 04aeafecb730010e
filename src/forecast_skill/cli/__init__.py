"""The `forecast-skill` command.

Alembic and NumPy are imported inside the commands that need them: they take longer to load than
the other commands take to run.
"""

import os
from typing import Any

import click

from forecast_skill.cli import analyst, cron, deploy, files, operator, worth
from forecast_skill.cli.options import database_url
from forecast_skill.db.revisions import MANUAL
from forecast_skill.errors import hide_passwords
from forecast_skill.terminal.streams import ending_cleanly


class _Program(click.Group):
    def main(self, *positional: Any, **keywords: Any) -> Any:
        with ending_cleanly():
            return super().main(*positional, **keywords)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            # A URL in the wrong place would be echoed whole.
            message = error.format_message()
            if message != hide_passwords(message):
                raise click.UsageError(hide_passwords(message), error.ctx) from None
            raise


@click.group(
    cls=_Program,
    commands=[
        *deploy.COMMANDS,
        *cron.COMMANDS,
        *operator.COMMANDS,
        *analyst.COMMANDS,
        *worth.COMMANDS,
        *files.COMMANDS,
    ],
    epilog=f"\b\nThe manual, which messages call docs/, is in {MANUAL}",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@database_url
@click.version_option(package_name="forecast-skill")
def main() -> None:
    """Rank forecasters by Brier skill, and retire those that are worse than a naive guess.

    \b
    Example:
      forecast-skill upgrade && forecast-skill check && forecast-skill leaderboard
    """
    # The matrices are small. More threads would only spin, on cores that the server may need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
