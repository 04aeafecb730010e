"""The command that shows what the check would have done."""

import sys
from datetime import datetime
from typing import Any

import click

from forecast_skill import api
from forecast_skill.cli import options
from forecast_skill.terminal.output import print_rows
from forecast_skill.terminal.pages import ensemble_table, mix_table, verdict_table


@click.command()
@options.policy_file
@options.preset
@click.option("--since", type=options.DATE, metavar="DATE", help="Report from this UTC day on.")
@click.option("--until", type=options.DATE, metavar="DATE", help="Stop before this UTC day.")
@click.option("--ensembles", is_flag=True, help="Print the ensembles' scores, not the changes.")
@click.option("--series", is_flag=True, help="Print the scores of the series' mixes instead.")
@click.option(
    "--weights",
    metavar="MODEL=W,...",
    help="Also score the series' mix under these fixed weights. Implies --series.",
)
@options.output_format
@options.timeout_of(default=0)
@options.database_url
def replay(
    policy_changes: dict[str, Any] | None,
    since: datetime | None,
    until: datetime | None,
    ensembles: bool,
    output_format: str,
    preset: str | None,
    timeout: int,
    series: bool,
    weights: str | None,
) -> None:
    """Run the nightly check over history. It uses only what was known then, and writes nothing.

    It prints each change of standing and, as a table, the out-of-sample scores of the ensembles
    and of the series' mixes. References, cutoffs and versions apply; pins, and retirements and
    reinstatements by hand, do not.

    \b
    Examples:
      forecast-skill replay --policy stricter.toml
      forecast-skill replay --since 2025-01-01 --ensembles --format json
      forecast-skill replay --weights prophet=0.45,arima=0.25,holt_winters=0.30
    """
    with options.calling(timeout) as url:
        rows = api.replay(
            url,
            policy=policy_changes,
            since=since,
            until=until,
            ensembles=ensembles,
            preset=preset,
            timeout=timeout,
            series=series,
            weights=weights,
        )

    for note in rows.notes:
        print(note, file=sys.stderr)
    if output_format != "table":
        print_rows(rows.as_dicts(), rows.columns, output_format)
        return
    parts, only_mixes = [], series or weights is not None
    if not (ensembles or only_mixes):
        parts.append(verdict_table(rows.as_dicts()) if rows else "No standing changed.")
    if not only_mixes and (rows.ensembles or not rows.mixes):
        parts.append(ensemble_table(rows.ensembles.as_dicts(), rows.unanswered))
    if only_mixes or rows.mixes:
        parts.append(mix_table(rows.mixes.as_dicts()))
    print("\n\n".join(parts))
