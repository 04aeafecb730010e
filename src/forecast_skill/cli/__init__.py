"""The `forecast-skill` command.

Alembic and NumPy are imported inside the commands that need them: they take longer to load than
the other commands take to run.
"""

import os
import sys
from typing import Any

import click

from forecast_skill.cli import analyst, cron, deploy, files, operator
from forecast_skill.cli.options import database_url
from forecast_skill.errors import Failure, error_text, explained, hide_passwords


class _Program(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with explained():
                return super().invoke(ctx)
        except Failure as failure:
            print(error_text(failure), file=sys.stderr)
            ctx.exit(1)
        except click.UsageError as error:
            # A URL in the wrong place would be echoed whole.
            message = error.format_message()
            if message != hide_passwords(message):
                raise click.UsageError(hide_passwords(message), error.ctx) from None
            raise
        finally:
            # Here click still answers a closed pipe quietly, which Python does not do on exit.
            sys.stdout.flush()


@click.group(
    cls=_Program,
    commands=[
        *deploy.COMMANDS,
        *cron.COMMANDS,
        *operator.COMMANDS,
        *analyst.COMMANDS,
        *files.COMMANDS,
    ],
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
