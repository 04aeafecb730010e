"""The main job as functions, which the commands call. docs/python.md is their manual.

Alembic and NumPy are imported inside the functions that need them: they take longer to load than
the others take to run.
"""

import io
import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import wraps
from os import PathLike
from time import monotonic
from typing import Any, ParamSpec, TypeVar
from zoneinfo import ZoneInfo

from forecast_skill import arguments, progress, results
from forecast_skill.db import boards, probes
from forecast_skill.db.connection import Address
from forecast_skill.db.database import Database
from forecast_skill.db.explanation import explanation, on_a_series
from forecast_skill.db.policy import with_preset
from forecast_skill.errors import BadUsage, Failure, explained
from forecast_skill.loading.request import Request
from forecast_skill.results import Result
from forecast_skill.schema.indexes import DEFAULT_WAIT
from forecast_skill.text import printable, visible_name

P = ParamSpec("P")
T = TypeVar("T")
File = str | PathLike[str]


def _public(function: Callable[P, T]) -> Callable[P, T]:
    """Checks its keywords, of which None means the default, and logs what it has to say."""
    defaults = function.__kwdefaults__ or {}

    @wraps(function)
    def call(*positional: P.args, **keywords: P.kwargs) -> T:
        for name in [name for name in keywords if name in defaults]:
            value, is_flag = keywords.pop(name), defaults[name] is False
            if value is not None:
                keywords[name] = arguments.read(name, value, is_flag=is_flag)
        with progress.routed(to_log=True), explained():
            return function(*positional, **keywords)

    return call


@_public
def upgrade(
    url: Address = None,
    revision: str | None = "head",
    *,
    bind: Mapping[str, str | None] | None = None,
    sql: bool = False,
    index_wait: int = DEFAULT_WAIT,
    allow_publication: bool = False,
) -> Result[Any]:
    """Install or update the schema. A row for each revision applied, or with `sql` one script."""
    from forecast_skill.schema import migrate

    binding, script = arguments.pairs("bind", bind), io.StringIO()
    target = "head" if revision is None else arguments.text("revision", revision)
    applied = migrate.upgrade(
        url,
        target,
        binding=binding,
        as_sql=sql,
        index_wait=index_wait,
        allow_publication=allow_publication,
        output=script,
    )
    if sql:
        return Result(results.Script, [results.Script(script.getvalue())])
    return Result(results.Revision, map(results.Revision, applied))


@_public
def load(
    url: Address = None,
    file: File | None = None,
    *,
    series: bool = False,
    map: Mapping[str, str | Sequence[str] | None] | None = None,
    forecaster: str | None = None,
    percent: bool = False,
    decimal: str | None = None,
    date_order: str | None = None,
    timezone: ZoneInfo | str | None = None,
    encoding: str | None = None,
    on_match: str | None = None,
    dry_run: bool = False,
    quantiles: bool = False,
    outcomes: File | None = None,
) -> Result[results.Load]:
    """Load a CSV file of forecasts, all or none. One row, with the counts."""
    from forecast_skill.loading.load import load_file

    if file is None:
        raise BadUsage("load needs a file", "Call load(url, file), or load(file=...) with no URL.")
    request = Request(
        arguments.path("file", file),
        series=series,
        mapping=arguments.lists("map", map),
        forecaster=forecaster,
        percent=percent,
        decimal=decimal,
        date_order=date_order,
        timezone=ZoneInfo(str(timezone)) if timezone else None,
        encoding=encoding,
        on_match=on_match,
        dry_run=dry_run,
        quantiles=quantiles,
        outcomes=None if outcomes is None else arguments.path("outcomes", outcomes),
    )
    with Database.open(url) as database:
        return load_file(database, request)


@_public
def check(
    url: Address = None,
    *,
    dry_run: bool = False,
    policy: File | Mapping[str, Any] | None = None,
    quiet: bool = False,
    fail_on_change: bool = False,
    timeout: int = arguments.DEFAULT_TIMEOUT,
    preset: str | None = None,
) -> Result[results.Standing]:
    """Refresh and judge. A row for each verdict, or with `quiet` for each one that changed."""
    from forecast_skill.checking.run import run_check

    given = arguments.policy_changes(policy)
    with Database.open(url, timeout) as database:
        changes = with_preset(database, preset, given)
        done = run_check(database, dry_run=dry_run, policy_changes=changes)

    changed = [row for row in done.standings if row.changed]
    if changed and fail_on_change:
        lines = [f"{visible_name(row.forecaster)}: {row.standing}, {row.reason}" for row in changed]
        lines += map(": ".join, done.new_warnings.items())
        raise Failure(f"standings that changed: {len(changed)}", "\n".join(map(printable, lines)))
    rows = changed if quiet else done.standings
    return Result(results.Standing, rows, done.notes, done.new_warnings)


@_public
def publish(
    url: Address = None, *, timeout: int = arguments.DEFAULT_TIMEOUT
) -> Result[results.Publication]:
    """Record each open question's figure in skill.published, if it changed. One row: how many."""
    with Database.open(url, timeout) as database, database.live_transaction():
        database.require_sound_binding()
        changed = database.value("SELECT skill.publish()")
    return Result(results.Publication, [results.Publication(changed)])


@_public
def leaderboard(
    url: Address = None,
    *,
    live: bool = False,
    since: date | str | None = None,
    until: date | str | None = None,
    min_questions: int | None = None,
    reference: str | None = None,
    topic: str | None = None,
    series: bool | str | None = None,
    horizon: int | None = None,
    error: str | None = None,
    forecast: str | None = None,
    lead_days: int | None = None,
    quantiles: bool = False,
    overall: bool = False,
    against: str | None = None,
    adjusted: bool = False,
    timeout: int = 0,
) -> Result[Any]:
    """The rows of skill.leaderboard, or with `series` (True, or a name) of series_leaderboard.

    With `live` or any slice, they are those of the function of that name with `_for`.
    With `overall`, `quantiles` or `adjusted`, they are those of skill.series_overall,
    quantile_scores or adjusted_leaderboard.
    """
    one, given = arguments.board(
        series=series,
        overall=overall,
        quantiles=quantiles,
        adjusted=adjusted,
        since=since,
        until=until,
        min_questions=min_questions,
        reference=reference,
        topic=topic,
        horizon=horizon,
        error=error,
        forecast=forecast,
        lead_days=lead_days,
        against=against,
    )
    reads_host = one is None and not (overall or quantiles)

    with Database.open(url, timeout) as database, database.transaction(reads_host=reads_host):
        if not reads_host:
            database.refuse_hidden_rows(in_series=True)
        if quantiles:
            return boards.quantile_models(database, one or None, given)
        if overall:
            return boards.overall(database, given)
        if one is not None:
            return boards.models(database, one or None, given)
        if live := live or adjusted or bool(given):
            database.remember_changes()
        if adjusted:
            board = boards.adjusted(database, given)
        else:
            board = boards.sources(database, given if live else None)
        # A stored board is read in milliseconds, and probing would take a pass over the forecasts.
        board.warnings = (probes.now if live else probes.at_the_last_check)(database, "leaderboard")
        return board


@_public
def compare(
    url: Address = None,
    a: str | None = None,
    b: str | None = None,
    *,
    cluster_by: str | None = None,
    timeout: int = arguments.DEFAULT_TIMEOUT,
    series: bool | str | None = None,
) -> Result[Any]:
    """The one row of skill.compare: which of two sources is better, and whether that is settled."""
    one = arguments.series_name(series)
    given = [arguments.source("a", a), arguments.source("b", b), cluster_by, one]
    with Database.open(url, timeout) as database, database.transaction(reads_host=one is None):
        found = results.from_query(
            "Comparison", *database.result("SELECT * FROM skill.compare(%s, %s, %s, %s)", given)
        )
        if found[0].clustered_by == "block":
            database.refuse_hidden_rows(in_series=True)
    return found


@_public
def contribution(
    url: Address = None,
    *,
    given: str | None = None,
    min_questions: int | None = None,
    timeout: int = arguments.DEFAULT_TIMEOUT,
    since: date | str | None = None,
    until: date | str | None = None,
) -> results.Contributions:
    """A row for each source: what it adds to the learned ensemble, and whether to keep it."""
    from forecast_skill.ensemble.contribution import contributions
    from forecast_skill.ensemble.office import Office

    first, end = arguments.day("since", since, date.min), arguments.day("until", until, date.max)
    arguments.period(first, end)
    deadline = monotonic() + (timeout or math.inf)
    with Database.open(url, timeout) as database, database.transaction():
        office = Office.read(database, given, min_questions, first, end)
    with progress.status_line() as show:
        return contributions(office, deadline, show)


@_public
def explain(
    url: Address = None,
    name: str | None = None,
    *,
    timeout: int = arguments.DEFAULT_TIMEOUT,
    series: str | None = None,
) -> Result[Any]:
    """One row: a source's verdict, live score, excluded rows, extremes and calibration.

    With `series`, a model's verdict on that series.
    """
    source = arguments.source("name", name)
    with Database.open(url, timeout) as database, database.transaction(reads_host=series is None):
        if series is None:
            return explanation(database, source)
        return on_a_series(database, source, arguments.text("series", series))


@_public
def health(
    url: Address = None, *, timeout: int = arguments.DEFAULT_TIMEOUT, quiet: bool = False
) -> Result[Any]:
    """The rows of skill.system_health, or with `quiet` those not ok. A bad one raises nothing."""
    query = "SELECT * FROM skill.system_health WHERE status <> 'ok' OR NOT %s"
    with Database.open(url, timeout) as database, database.transaction(reads_host=False):
        database.remember_changes()
        return results.from_query("Probe", *database.result(query, [quiet]))


@_public
def replay(
    url: Address = None,
    *,
    policy: File | Mapping[str, Any] | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    ensembles: bool = False,
    preset: str | None = None,
    timeout: int = 0,
    series: bool = False,
    weights: Mapping[str, float] | str | None = None,
) -> results.Replayed:
    """Run the check over history. A row for each change, or with `ensembles` for each of those.

    With `series` or `weights`, a row for each way to mix the models of series.
    """
    from forecast_skill.history.past import Past
    from forecast_skill.history.run import run_replay

    first, end = arguments.day("since", since, date.min), arguments.day("until", until, date.max)
    arguments.period(first, end)
    changes, fixed = arguments.policy_changes(policy), arguments.weights(weights)
    deadline = monotonic() + (timeout or math.inf)

    def after_each_night(done: int, total: int) -> None:
        show(f"Replayed {done} of {total} nights.", always=done == total)
        if done < total and monotonic() > deadline:
            cause = f"gave up after {timeout} s, at night {done} of {total}"
            raise Failure(cause, "Raise --timeout, or stop earlier with --until.")

    with Database.open(url, timeout) as database:
        if ensembles and not (series or fixed):
            database.value("SELECT skill._require('scoring ensembles', 'question')")
        past = Past.read(database, with_preset(database, preset, changes), end)
    with progress.status_line() as show:
        done = run_replay(past, first, end, after_each_night, fixed)

    notes = [*past.notes, *done.notes]
    if series or fixed:
        result = results.Replayed(results.MixScore, done.mixes, notes)
    elif ensembles:
        result = results.Replayed(results.EnsembleScore, done.ensembles, notes)
    else:
        result = results.Replayed(results.Change, done.changes, notes)
    result.ensembles = Result(results.EnsembleScore, done.ensembles)
    result.mixes = Result(results.MixScore, done.mixes)
    result.unanswered = done.unanswered
    return result
