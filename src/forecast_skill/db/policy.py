"""The policy as a Python value and as TOML. The database holds and validates it."""

import json
import math
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, Self

from forecast_skill.db.database import Database, as_json
from forecast_skill.errors import Failure

_PRESET_KEYS = ("forecast", "rules", "ensemble", "newcomers", "series_error")
PRESETS = {
    name: dict(zip(_PRESET_KEYS, values, strict=True))
    for name, values in {
        "classic": ("latest", "literal", "weighted", "wait", "mape"),
        "recommended": ("average", "steady", "learned", "admit", "auto"),
    }.items()
}

_AT_THE_LAST_CHECK = """
    SELECT checked.* FROM skill.policy AS p, jsonb_populate_record(p, coalesce(
        (SELECT policy FROM skill.check_run ORDER BY id DESC LIMIT 1), '{}')) AS checked"""


@dataclass(frozen=True)
class Policy:
    min_questions: int
    reference: Literal["own", "pooled", "known"]
    forecast: Literal["latest", "first", "average", "lead"]
    window_size: int
    retire_after: int
    final: Literal["with_evidence", "always", "never"]
    confidence: float
    resamples: int
    seed: int
    series_error: Literal["auto", "mape", "mae", "rmse", "smape"]
    lead_days: int
    rules: Literal["literal", "steady"]
    ensemble: Literal["weighted", "learned"]
    newcomers: Literal["wait", "admit"]
    band: float
    allowance: float
    retire_evidence: float
    promotion_days: int
    deadline_days: Literal["auto"] | float
    heard: Literal["members", "everyone"]

    @property
    def is_steady(self) -> bool:
        return self.rules == "steady"

    @property
    def nightly_confidence(self) -> float:
        """Of the tests that start a change, which are repeated every night."""
        return 1 - (1 - self.confidence) / self.allowance if self.is_steady else self.confidence

    @property
    def retires_on_evidence(self) -> bool:
        return self.is_steady or not self.retire_after

    @property
    def final_evidence(self) -> float:
        return 1 / (1 - self.confidence)

    @property
    def goes_by_time(self) -> bool:
        """Whether it asks when a forecast stood, and not just for their order."""
        return self.forecast in ("average", "lead")

    @property
    def power_of_loss(self) -> int:
        """A series' error to this power is the loss that adds up, as in skill._as_loss."""
        return 2 if self.series_error == "rmse" else 1

    @classmethod
    def load(cls, database: Database, changes: Mapping[str, Any] | None = None) -> Self:
        """The stored policy, as it would be with these changes."""
        (row,) = database.rows("SELECT * FROM skill._amended_policy(%s)", [_as_json(changes or {})])
        return cls._of(**row)

    @classmethod
    def at_the_last_check(cls, database: Database) -> Self:
        """The policy that the last check used or, before any check, the stored policy."""
        (row,) = database.rows(_AT_THE_LAST_CHECK)
        return cls._of(**row)

    @classmethod
    def apply(cls, database: Database, changes: Mapping[str, Any]) -> Self:
        (row,) = database.rows("SELECT * FROM skill.apply_policy(%s)", [_as_json(changes)])
        return cls._of(**row)

    @classmethod
    def _of(cls, deadline_days: str, **others: Any) -> Self:
        """That column holds a word or a number, and so is text."""
        days: Any = deadline_days if deadline_days == "auto" else float(deadline_days)
        return cls(**others, deadline_days=days)

    def as_toml(self) -> str:
        return "\n".join(f"{key} = {json.dumps(value)}" for key, value in asdict(self).items())


def with_preset(
    database: Database, preset: str | None, changes: Mapping[str, Any] | None = None
) -> Mapping[str, Any] | None:
    """A series_error that is no preset's was chosen for the data, and stays."""
    if preset is None:
        return changes
    with database.transaction(reads_host=False):
        stored = database.value("SELECT series_error FROM skill.policy")
    chosen = {"series_error": stored} if stored in ("mae", "rmse", "smape") else {}
    return {**PRESETS[preset], **chosen, **(changes or {})}


def read_policy_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=_finite_or_text)
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise Failure(f"{path} is not UTF-8 text", "Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise Failure(
            f"{path} is not valid TOML: {error}", "`forecast-skill policy show` prints a model."
        ) from error


def _finite_or_text(text: str) -> float | str:
    """JSON has no NaN or Infinity, so they go as text, for the database to refuse by their key."""
    return float(text) if math.isfinite(float(text)) else text


def _as_json(changes: Mapping[str, Any]) -> str:
    text = json.dumps({str(key): value for key, value in changes.items()}, default=_plain)
    return as_json(json.loads(text, parse_constant=_finite_or_text))


def _plain(value: Any) -> Any:
    """A notebook's numbers are often NumPy's."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
