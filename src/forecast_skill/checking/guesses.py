"""What a check tells of the schedules that scoring has guessed."""

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.judging.scored import Rows

_SECONDS_IN_A_DAY = 86_400


def guesses(questions: Rows, policy: Policy) -> dict[str, str]:
    """A sentence for each kind of guess that is in force."""
    told = {}
    days = questions["guessed_seconds"][questions["guessed_seconds"] > 0] / _SECONDS_IN_A_DAY
    if len(days) and policy.deadline_days == "auto":
        lives = " or ".join(f"{life:g}" for life in np.unique(days.round(2)))
        told["guessed_deadline"] = (
            f"one outcome comes much sooner than the other, so {len(days):,} questions with no "
            f"known schedule are taken to run for {lives} days, and count only then; if that is "
            "wrong, bind closes_at to the scheduled close, or set deadline_days in the policy"
        )
    if ignored := np.count_nonzero(questions["has_stand_in_close"]):
        told["stand_in_closes"] = (
            "most questions that have yet to close are already resolved, both ways, so their "
            f"closes are taken for no schedule, and {ignored:,} do not wait for them"
        )
    return told
