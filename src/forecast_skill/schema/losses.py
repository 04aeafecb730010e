"""What a downgrade would lose: all that going up again would not give back."""

import json
import re
from collections.abc import Collection

from forecast_skill.db.policy import PRESETS

_ROLES_OF_0004 = "('opened_at', 'closes_at', 'option', 'option_order')"
#: Those that an upgrade leaves unbound, as if on purpose.
LATER_ROLES = """(
    'opened_at', 'closes_at', 'option', 'option_order', 'event', 'withdrawn_at',
    'question_weight')"""
_KEYS_OF_0004 = "('lead_days', 'rules', 'ensemble', 'newcomers')"
_KEYS_OF_0005 = "('band', 'allowance', 'retire_evidence', 'promotion_days')"
_KEYS_OF_0006 = "('deadline_days', 'heard')"
_LATER_KEYS = _KEYS_OF_0004, _KEYS_OF_0005, _KEYS_OF_0006

# An upgrade gives "auto" only to a policy that it moves, and a first install to any.
_WOULD_STAY_MAPE = """
    series_error = 'auto' AND {stays} AND CASE concat_ws(' ', forecast, rules, ensemble, newcomers)
        WHEN 'latest literal weighted wait' THEN FALSE
        WHEN 'average steady learned admit' THEN retire_after = 0 ELSE TRUE END"""

# A first install binds none of these: another table, a chosen value, or a gap that was asked for.
_CHOSEN = f"""
    CASE WHEN role = 'table' THEN to_regclass(value) <> coalesce(
            to_regclass('forecast_resolution'), 0)
        WHEN role IN ('event', 'withdrawn_at', 'question_weight') AND value IS NOT NULL THEN chosen
        WHEN role IN {LATER_ROLES} THEN value IS NULL AND chosen AND EXISTS (
            SELECT FROM pg_attribute, skill._binding AS host
            WHERE host.role = 'table' AND attrelid = to_regclass(host.value) AND attname = b.role)
        ELSE chosen END"""


def _if_any(words: str, rows: str) -> str:
    return f"SELECT '{words}' WHERE EXISTS (SELECT FROM skill.{rows})"


def _binding(condition: str) -> str:
    return f"""
        SELECT 'the binding ' || string_agg(concat(role, '=', value), ' ' ORDER BY role)
        FROM skill._binding AS b WHERE {condition}"""


def _policy(condition: str) -> str:
    """The keys that differ from their columns' defaults, but for `classic`, the earlier ones."""
    classic = f"'{json.dumps(PRESETS['classic'])}'::jsonb"
    return f"""
        SELECT 'the policy ' || string_agg(key || '=' || value, ' ' ORDER BY key)
        FROM skill.policy AS p, jsonb_each_text(to_jsonb(p))
        JOIN pg_attribute ON attrelid = 'skill.policy'::regclass AND attname = key
        JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
        WHERE value <> btrim(split_part(pg_get_expr(adbin, adrelid), '::', 1), chr(39))
            AND NOT (to_jsonb(p) @> {classic} AND {classic} ? key) AND {condition}"""


#: A revision, and a query of tables alone that says what undoing it would lose. Gravest first.
_LOSSES = [
    ("0004", _if_any("the published forecasts", "_published")),
    ("0005", _if_any("the withdrawals of published forecasts", "_published WHERE members = 0")),
    ("0004", _if_any("the quantile forecasts", "series_quantile")),
    ("0005", _if_any("the quantiles at negative horizons", "series_quantile WHERE horizon < 0")),
    ("0002", _if_any("the series forecasts", "series_forecast")),
    ("0001", _if_any("the history of standings", "_history")),
    ("0001", _if_any("the standings", "_standing")),
    ("0001", _if_any("what was registered of sources", "source")),
    ("0001", _if_any("the log of checks", "check_run")),
    ("0001", _if_any("the stored leaderboard", "_leaderboard")),
    ("0004", _if_any("the history of weights", "_weight_history")),
    ("0004", _if_any("the fits of the learned ensemble", "_fits")),
    ("0004", _if_any("the learned weights", "_standing WHERE log_weight <> 0")),
    ("0004", _if_any("the tolerances of members", "_standing WHERE tolerance <> 0")),
    ("0004", _if_any("the warnings of checks", "check_run WHERE warnings || warned_of <> '{}'")),
    ("0004", _if_any("how the leaderboard was scored", "_leaderboard WHERE scored_by <> '{}'")),
    ("0006", _if_any("the count of late answers", "_seen_resolved WHERE late IS NOT NULL")),
    ("0006", _policy(f"key IN {_KEYS_OF_0006}")),
    ("0006", _if_any("the policy series_error=rmse", "policy WHERE series_error = 'rmse'")),
    ("0005", _policy(f"key IN {_KEYS_OF_0005}")),
    ("0005", _if_any("the policy series_error=auto", f"policy WHERE {_WOULD_STAY_MAPE}")),
    ("0004", _policy(f"key IN {_KEYS_OF_0004}")),
    ("0001", _policy(" AND ".join(f"key NOT IN {keys}" for keys in _LATER_KEYS))),
    ("0004", _binding(f"role IN {_ROLES_OF_0004} AND value IS NOT NULL AND (chosen OR {{stays}})")),
    ("0001", _binding(_CHOSEN)),
]


def refusal(undone: Collection[str]) -> str:
    """SQL that fails if undoing these revisions would lose anything, and names it all."""
    queries = ", ".join(f"({query})" for revision, query in _LOSSES if revision in undone)
    # A first install binds a role by its default name, and an upgrade does not.
    queries = queries.replace("{stays}", str("0001" not in undone))
    tables = ", ".join(dict.fromkeys(["skill._lock", *re.findall(r"FROM (skill\.\w+)", queries)]))
    return f"""
        DO $$ DECLARE lost text; BEGIN
            LOCK TABLE {tables} IN EXCLUSIVE MODE;
            lost := array_to_string(ARRAY[{queries}]::text[], '; ');
            IF lost <> '' THEN
                RAISE 'this downgrade would discard %', lost USING HINT =
                    'Save it as "Roll back" in docs/deploy.md shows, then pass '
                    '-x discard_data=true to alembic, or --discard-data to forecast-skill.';
            END IF;
        END $$"""
