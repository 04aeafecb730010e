"""The weights that each night's check would have left."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from forecast_skill.ensemble.fit import GROWTH_FOR_A_REFIT, Examples, fit
from forecast_skill.ensemble.lives import Lives
from forecast_skill.ensemble.panel import Pool
from forecast_skill.errors import Failure
from forecast_skill.history.nights import Night
from forecast_skill.history.past import Past
from forecast_skill.judging.clock import DAY
from forecast_skill.judging.night import Judgement
from forecast_skill.judging.subject import State, Subject


class Weights:
    """As they stand before the first night, until `update` is given one."""

    def __init__(self, past: Past) -> None:
        self._past = past
        self._lives = past.lives() if past.policy.ensemble == "learned" else None
        self._examples: Examples | None = None
        self._names = self._lives.names if self._lives else []
        self._fitted = Pool(np.zeros(len(self._names)))
        self._fitted_on = (0, dict[str, bool]())
        self._fits = self._failures = 0
        self._unseen = {Subject(name): Judgement() for name in past.contenders}
        self._seat({})

    def update(self, night: Night) -> None:
        self._seat(night.standings)
        if self._lives:
            self._refit(self._lives, (night.day + 1) * DAY)

    @property
    def pool(self) -> Pool | None:
        """Under "learned"."""
        if not self._lives:
            return None
        own = dict(zip(self._names, self._fitted.log_weights, strict=True))
        held = [own.get(self._holders.get(name, name), 0) for name in self._names]
        return replace(self._fitted, log_weights=np.array(held))

    def notes(self) -> list[str]:
        if not self._names:
            return []
        note = (
            f"Fitted the learned ensemble on {self._fits} nights: those on which its members "
            f"changed, or the resolved questions had grown by {GROWTH_FOR_A_REFIT:.0%}."
        )
        failed = f" Fits that failed, and left the one before in force: {self._failures}."
        return [note + failed * bool(self._failures)]

    def _seat(self, standings: Mapping[Subject, Judgement]) -> None:
        everyone = self._unseen | {
            subject: now for subject, now in standings.items() if not subject.is_series
        }
        states = {subject: State(now.verdict) for subject, now in everyone.items()}
        voices = self._past.versions.voices(states, self._past.policy)
        self._holders = {voice.forecaster: holder.forecaster for voice, holder in voices.items()}
        #: Of each source whose forecasts may be used: whether its seat is earned, and its merit.
        self.earned = {
            voice.forecaster: states[holder].verdict.is_member for voice, holder in voices.items()
        }
        self.merits = {
            voice.forecaster: everyone[holder].figures.merit for voice, holder in voices.items()
        }

    def _refit(self, lives: Lives, before: int) -> None:
        resolved = int(np.searchsorted(lives.due, before))
        known = int(lives.whole[resolved - 1]) + 1 if resolved else 0
        then, members = self._fitted_on
        if members == self.earned and known <= then * (1 + GROWTH_FOR_A_REFIT):
            return
        self._fitted_on = known, self.earned
        voices = lives.voices(self.earned)
        if not self._examples or members.keys() != self.earned.keys():
            self._examples = Examples.of(lives, voices > 0)
        objective = self._examples.objective(voices, before)
        self._fits += objective.questions > 0
        try:
            self._fitted = fit(objective)
        except Failure:
            self._failures += 1
