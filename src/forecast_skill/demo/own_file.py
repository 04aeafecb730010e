"""The demo on a newcomer's own file: load it, judge it, and show who is ahead."""

from forecast_skill.checking.run import run_check
from forecast_skill.db import boards, equal_terms, probes
from forecast_skill.db.database import Database
from forecast_skill.db.policy import PRESETS, Policy
from forecast_skill.demo.cluster import demo_server
from forecast_skill.errors import BadUsage
from forecast_skill.loading.load import load_file, show_load
from forecast_skill.loading.request import Request
from forecast_skill.schema.migrate import upgrade
from forecast_skill.terminal.pages import (
    leaderboard_page,
    live_leaderboard_table,
    print_warnings,
    verdict_table,
)
from forecast_skill.terminal.series import quantile_page, series_page

_HOWEVER_FEW = {"min_questions": 1}


def rank_file(request: Request, *, keep: bool, preset: str | None) -> None:
    if preset and request.quantiles:
        raise BadUsage("--preset does not go with --quantiles: they are scored, but not judged")
    with demo_server(keep=keep, client_min_messages="warning") as url:
        upgrade(url)
        with Database.open(url) as database:
            loaded = load_file(database, request)
            show_load(loaded)
            if preset:
                Policy.apply(database, PRESETS[preset])
            verdicts = [vars(row) for row in run_check(database).standings]
            read = _series_page if request.series else _page
            with database.transaction():
                page, warnings = (_quantile_page if request.quantiles else read)(database)
        print(f"\n{page}")
        print_warnings(warnings | loaded.warnings, under_a_table=True)
        if verdicts:
            print(f"\n{verdict_table(verdicts)}")


def _page(database: Database) -> tuple[str, probes.Warnings]:
    stored = equal_terms.with_places(database, boards.sources(database).as_dicts())
    page = leaderboard_page(database, stored)
    early = [] if stored else boards.sources(database, _HOWEVER_FEW).as_dicts()
    if early:
        so_far = live_leaderboard_table(equal_terms.with_places(database, early, _HOWEVER_FEW))
        page += f"\n\nToo few questions to judge by, but so far:\n\n{so_far}"
    return page, probes.now(database, "leaderboard")


def _series_page(database: Database) -> tuple[str, probes.Warnings]:
    found = boards.of_series(database, None, _HOWEVER_FEW)
    return series_page(database, found, _HOWEVER_FEW), found.warnings


def _quantile_page(database: Database) -> tuple[str, probes.Warnings]:
    return quantile_page(boards.quantile_models(database, None, _HOWEVER_FEW).as_dicts()), {}
