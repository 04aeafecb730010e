"""A check's last step under "learned". It runs once the verdicts are stored, so it risks none."""

import math

from forecast_skill.db.database import Database, as_json
from forecast_skill.db.probes import Warnings
from forecast_skill.ensemble.fit import NO_EXAMPLE, Examples, Objective, fit, time_left
from forecast_skill.ensemble.lives import Lives
from forecast_skill.errors import Failure, explained
from forecast_skill.judging.scored import Scored
from forecast_skill.judging.versions import Versions

_VOICES = "SELECT forecaster, earned FROM skill._voices WHERE NOT is_series"
# Not every step can be interrupted, and the changes of standing must still be printed in time.
_SHARE_OF_THE_TIMEOUT = 0.8
_TOO_MANY_TO_BE_CHANCE = 25


def refit(database: Database, scored: Scored, began: float) -> Warnings:
    """Fits and stores the pool within what is left of the timeout, or says why it could not."""
    deadline = began + _SHARE_OF_THE_TIMEOUT * (database.timeout or math.inf)
    try:
        with explained():
            names, objective = _objective(_until(deadline, database), scored)
            pool = fit(objective, deadline)
            log_weights = as_json(dict(zip(names, pool.log_weights.tolist(), strict=True)))
            with _until(deadline, database).transaction(write=True, reads_host=False):
                database.value(
                    "SELECT skill._store_fit(%s, %s, %s, %s, %s)",
                    [pool.sharpness, pool.bias, pool.decay, objective.questions, log_weights],
                )
    # Whatever it was, the changes of standing have still to be told.
    except Exception as error:
        cause = error.cause if isinstance(error, Failure) else repr(error)
        return {"ensemble_fit": f"the fit failed, so the last good one stays in force: {cause}"}
    return {}


def _objective(database: Database, scored: Scored) -> tuple[list[str], Objective]:
    with database.transaction(reads_host=False):
        voices, versions = dict(database.connection.execute(_VOICES)), Versions.read(database)
    lives = Lives.of(scored, voices, versions, with_undated=True)
    objective = Examples.of(lives, lives.everyone).objective(lives.voices(voices))
    if not objective.questions and len(set(lives.whole)) >= _TOO_MANY_TO_BE_CHANCE:
        raise Failure(NO_EXAMPLE)
    return lives.names, objective


def _until(deadline: float, database: Database) -> Database:
    if not database.timeout:
        return database
    return Database(database.connection, math.ceil(time_left(deadline)))
