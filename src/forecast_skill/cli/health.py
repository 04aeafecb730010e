"""The command that a monitor runs."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import click

from forecast_skill import api
from forecast_skill.cli import options
from forecast_skill.errors import Failure
from forecast_skill.report.saving import save
from forecast_skill.terminal import monitoring
from forecast_skill.terminal.monitoring import UNKNOWN
from forecast_skill.terminal.output import print_rows
from forecast_skill.terminal.streams import complain, ending_cleanly


@click.command()
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json", "prometheus"]),
    default="table",
    show_default=True,
)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(readable=False, allow_dash=True, path_type=Path),
    default=options.STDOUT,
    help="Replace this file in one step, so that no reader sees half of it.",
)
@click.option("--quiet", is_flag=True, help="Print only the probes that are not ok, for cron.")
@options.timeout
@options.database_url
def health(output_format: str, output: Path, quiet: bool, timeout: int) -> None:
    """Probe the ensemble and its data. Exits with 0 (ok), 1 (warn), 2 (fail) or 3 (unknown).

    \b
    Examples:
      forecast-skill health --quiet
      forecast-skill health --format prometheus -o forecast_skill.prom
    """

    if quiet and output_format == "prometheus":
        raise click.UsageError("--quiet does not go with --format prometheus.")

    def unknown(failure: Failure) -> None:
        complain(failure)
        with _printing_to(output):
            if output_format == "prometheus":
                print(monitoring.prometheus([]))
            elif output_format == "table":
                print(monitoring.unknown_line(failure))

    with ending_cleanly(UNKNOWN):
        try:
            with options.calling(timeout, exit_status=UNKNOWN, last_words=unknown) as url:
                rows = api.health(url, timeout=timeout, quiet=quiet)
        except (Failure, KeyboardInterrupt) as error:
            unknown(error if isinstance(error, Failure) else Failure("interrupted"))
            sys.exit(UNKNOWN)

        probes = rows.as_dicts()
        with _printing_to(output):
            if output_format == "prometheus":
                print(monitoring.prometheus(probes))
            elif output_format == "table":
                if probes:
                    print(monitoring.page(probes, only_unwell=quiet))
            elif probes or output_format == "json":
                print_rows(probes, rows.columns, output_format)
    sys.exit(monitoring.exit_status(probes))


@contextmanager
def _printing_to(output: Path) -> Iterator[None]:
    if output == options.STDOUT:
        yield
        sys.stdout.flush()
        return
    with redirect_stdout(io.StringIO()) as text:
        yield
    save(text.getvalue().encode(), output)
