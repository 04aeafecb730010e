"""A check's last step under "learned". It runs once the verdicts are stored, so it risks none."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

from forecast_skill.db.database import Database, as_json
from forecast_skill.db.policy import Policy
from forecast_skill.db.probes import Warnings
from forecast_skill.ensemble.fit import (
    GROWTH_FOR_A_REFIT,
    NO_EXAMPLE,
    Examples,
    Objective,
    fit,
    time_left,
)
from forecast_skill.ensemble.lives import Lives
from forecast_skill.ensemble.pool import Pool
from forecast_skill.errors import Failure, explained
from forecast_skill.judging.scored import Scored
from forecast_skill.judging.versions import Versions

_PRIORITIES = "SELECT forecaster, priority FROM skill._priorities WHERE member IS NOT NULL"
_STORE = "SELECT skill._store_fit(%s, %s, %s, %s, %s, %s, %s, %s, %s)"
_TERMS = "SELECT terms, fitted_on FROM skill._terms_of_a_fit"
# Not every step can be interrupted, and the changes of standing must still be printed in time.
_SHARE_OF_THE_TIMEOUT = 0.8
_TOO_MANY_TO_BE_CHANCE = 25


@dataclass(frozen=True)
class FitBasis:
    """What a fit needs of the check's snapshot."""

    scored: Scored
    #: Of the members and the newcomers.
    priorities: dict[str, int]
    versions: Versions
    min_questions: int
    #: Stored with the fit, so that a later check can tell whether another is due.
    summary: dict[str, Any]

    @classmethod
    def if_due(cls, database: Database, scored: Scored, policy: Policy) -> Self | None:
        """It is due once its terms change, or its members' answers or losses by 2%."""
        if policy.ensemble != "learned":
            return None
        priorities = dict(database.connection.execute(_PRIORITIES))
        records = [scored.records[name] for name in priorities if name in scored.records]
        sizes = [sum(map(len, records)), sum(float(record.loss.sum()) for record in records)]
        ((terms, last),) = database.connection.execute(_TERMS)
        if last and last["terms"] == terms:
            pairs = zip(sizes, last["sizes"], strict=True)
            if all(abs(now - then) <= GROWTH_FOR_A_REFIT * then for now, then in pairs):
                return None
        scored = scored.with_forecasts(database, policy, priorities)
        summary = {"terms": terms, "sizes": sizes}
        return cls(scored, priorities, Versions.read(database), policy.min_questions, summary)


def refit(database: Database, basis: FitBasis, began: float) -> Warnings:
    """Fits and stores the pool within what is left of the timeout, or says why it could not."""
    deadline = began + _SHARE_OF_THE_TIMEOUT * (database.timeout or math.inf)
    try:
        with explained():
            names, objective = _objective(basis)
            stored = _as_stored(fit(objective, deadline), names, objective.questions, basis)
            with _until(deadline, database).transaction(write=True, reads_host=False):
                database.value(_STORE, stored)
    # Whatever it was, the changes of standing have still to be told.
    except Exception as error:
        cause = error.cause if isinstance(error, Failure) else repr(error)
        return {"ensemble_fit": f"the fit failed, so the last good one stays in force: {cause}"}
    return {}


def _objective(basis: FitBasis) -> tuple[list[str], Objective]:
    lives = Lives.of(basis.scored, basis.priorities, basis.versions, with_undated=True)
    examples = Examples.of(lives, lives.everyone)
    objective = examples.as_a_check_fits(lives.priorities(basis.priorities), basis.min_questions)
    if not objective.questions and len(set(lives.whole)) >= _TOO_MANY_TO_BE_CHANCE:
        raise Failure(NO_EXAMPLE)
    return lives.names, objective


def _as_stored(pool: Pool, names: list[str], questions: int, basis: FitBasis) -> list[Any]:
    """The arguments of skill._store_fit."""
    groups = pool.groups.tolist()
    sizes = Counter(groups)
    copies = {name: group for name, group in zip(names, groups, strict=True) if sizes[group] > 1}
    log_weights = dict(zip(names, pool.log_weights.tolist(), strict=True))
    return [
        *(pool.sharpness, pool.bias, pool.decay, questions),
        *(as_json(log_weights), as_json(basis.summary)),
        *(pool.lone_sharpness, pool.usual_voices, as_json(copies)),
    ]


def _until(deadline: float, database: Database) -> Database:
    if not database.timeout:
        return database
    return Database(database.connection, math.ceil(time_left(deadline)))
