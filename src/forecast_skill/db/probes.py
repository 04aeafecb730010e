"""What the probes have found, for the commands besides health that warn of it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from forecast_skill.db import limits
from forecast_skill.db.database import Database, call

#: For each probe that has found something, its detail.
Warnings = dict[str, str]

_NOW = "SELECT probe, detail FROM skill._run_probes(%s) WHERE value > target"
_TALLIES = """
    SELECT
        coalesce(array_agg(forecaster), '{}'),
        coalesce(sum(rows) FILTER (WHERE NOT skill._is_named(forecaster)), 0)::bigint,
        convert_to(coalesce(array_agg(t::skill._tallies), '{}')::text, 'SQL_ASCII')
    FROM (SELECT * FROM skill._tallies LIMIT %s) AS t
    HAVING skill._require_at_most(
        max(rows) FILTER (WHERE skill._is_named(forecaster)), %s, 'rows of one source',
        'Bind a view of fewer rows.')"""
_FOR_A_CHECK = """
    SELECT probe, detail, sources, (
        (SELECT warned_of FROM skill.check_run ORDER BY id DESC LIMIT 1) -> probe @> sources
    ) IS NOT TRUE, by_source
    FROM skill._run_probes(%s, convert_from(%s, 'SQL_ASCII')::skill._tallies[], %s),
        jsonb_concat(
            jsonb_path_query_array(by_source, '$[*].source'),
            jsonb_path_query_array(by_source, '$[*].stages[*]')) AS sources
    WHERE value > target"""
_TOLD = "SELECT coalesce((SELECT warnings FROM skill.check_run ORDER BY id DESC LIMIT 1), '{}')"
_AT_THE_LAST_CHECK = """
    SELECT probe, warnings ->> probe
    FROM skill._probes, (SELECT warnings FROM skill.check_run ORDER BY id DESC LIMIT 1) AS last
    WHERE warnings ? probe AND %s = ANY (shown_by)
    ORDER BY position"""


class Finding(NamedTuple):
    probe: str
    detail: str
    #: The names that it concerns, and the stages that their counts have reached.
    sources: list[str]
    #: The last check found that probe sound, or one of those sources.
    is_news: bool
    #: The probe's rows about those sources.
    by_source: list[dict[str, Any]]


class Tallies(NamedTuple):
    """skill._tallies, which a check reads once."""

    names: list[str]
    #: How many rows have no source.
    unattributed: int
    #: To be handed back to the probes. As bytes, since a question need not be valid text.
    packed: bytes


def read_tallies(database: Database) -> Tallies:
    """Far past the limit on sources they are cut short, which the limit then refuses."""
    (row,) = database.connection.execute(
        _TALLIES, [2 * limits.MOST_SOURCES + 1, limits.MOST_ROWS_OF_A_SOURCE]
    )
    return Tallies(*row)


def for_a_check(database: Database, tallies: Tallies) -> list[Finding]:
    rows = database.connection.execute(_FOR_A_CHECK, ["check", tallies.packed, None])
    return list(map(Finding._make, rows))


def given_the_verdicts(database: Database, heard: list[str]) -> list[Finding]:
    """What depends on whom a check has just decided to hear."""
    rows = database.connection.execute(_FOR_A_CHECK, ["verdicts", None, heard])
    return list(map(Finding._make, rows))


def as_findings(database: Database, details: Warnings) -> list[Finding]:
    """What a check has found by itself, to be stored and told once as a probe's findings are."""
    told = database.value(_TOLD) if details else {}
    return [Finding(name, detail, [], name not in told, []) for name, detail in details.items()]


def now(database: Database, command: str) -> Warnings:
    return dict(database.connection.execute(_NOW, [command]))


def at_the_last_check(database: Database, command: str) -> Warnings:
    return dict(database.connection.execute(_AT_THE_LAST_CHECK, [command]))


def about_series(database: Database, arguments: Mapping[str, Any]) -> Warnings:
    """With these arguments of a board. A rival changes nothing."""
    arguments = {name: value for name, value in arguments.items() if name != "against"}
    query = f"SELECT warning, detail FROM {call('series_warnings', arguments)}"
    return dict(database.connection.execute(query, arguments))


def skipped_rules(database: Database) -> list[str]:
    """A note for each automatic rule that lacks a column."""
    rules = database.connection.execute("SELECT name, needs FROM skill._skipped_rules")
    return [f"Skipped {name}: bind {needs}." for name, needs in rules]
