"""The mix of each series as it would have stood, beside its rivals.

One mix is scored for each target and horizon, from each model's latest forecast of that.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from forecast_skill.errors import Failure
from forecast_skill.history.nights import Night
from forecast_skill.history.past import Past
from forecast_skill.history.predictions import Predictions
from forecast_skill.judging.clock import DAY, UNDATED
from forecast_skill.judging.figures import Floats, skill_of
from forecast_skill.judging.night import Judgement
from forecast_skill.judging.subject import State, Subject
from forecast_skill.results import MixScore

RANDOM_WALK = "random_walk"


class Mixes:
    def __init__(self, past: Past, fixed: Mapping[str, float] | None = None) -> None:
        self._past, self._fixed = past, fixed
        known = sorted({subject.forecaster for subject in past.states if subject.is_series})
        for name in (fixed or {}).keys() - {*known, RANDOM_WALK}:
            hint = f"Give weights to {', '.join([*known[:20], RANDOM_WALK])}."
            raise Failure(f'no series has a model "{name}"', hint)
        #: For each series, by the time from which they held: its models' weights, then the walk's.
        self.weights: dict[str, dict[int, Floats]] = {
            series: {UNDATED: self._weights(series, {})} for series in past.predictions
        }

    def update(self, night: Night, judged: Iterable[Subject]) -> None:
        for series in {subject.series_key for subject in judged} & self.weights.keys():
            self.weights[series][(night.day + 1) * DAY] = self._weights(series, night.standings)

    def scores(self, since: int, until: int) -> list[MixScore]:
        """On the targets of that period."""
        losses: dict[str, list[Floats]] = defaultdict(list)
        for series, said in self._past.predictions.items():
            asked = (since <= said.mixes["target_at"]) & (said.mixes["target_at"] < until)
            for name, mixed in self._mixed(series, said):
                losses[name].append(said.losses(mixed)[asked])
        joined = {name: np.concatenate(parts) for name, parts in losses.items()}
        power = self._past.policy.power_of_loss
        errors = {name: own.mean() ** (1 / power) for name, own in joined.items() if len(own)}
        return [
            MixScore(name, len(joined[name]), float(error), skill_of(error, errors[RANDOM_WALK]))
            for name, error in errors.items()
        ]

    def _weights(self, series: str, standings: Mapping[Subject, Judgement]) -> Floats:
        """skill.series_weights, with NaN for a model whose forecasts may not be used."""
        subjects = [Subject(model, series) for model in self._past.predictions[series].models]
        states = {key: State(standings[key].verdict) for key in subjects if key in standings}
        seated = self._past.versions.seated(states, self._past.policy)
        seats = {holder: standings[holder].figures for holder in seated.values()}
        earned = max((figures.trust for figures in seats.values()), default=0)
        per_merit = earned and earned / sum(figures.merit for figures in seats.values())
        own = [
            per_merit * seats[seated[key]].merit if key in seated else np.nan for key in subjects
        ]
        return np.array([*own, 1 - earned])

    def _mixed(self, series: str, said: Predictions) -> Iterator[tuple[str, Floats]]:
        times, weights = list(self.weights[series]), np.array([*self.weights[series].values()])
        night = np.searchsorted(times, said.mixes["forecast_at"], side="right") - 1
        learned = said.one_a_seat(weights[night[said.mix], said.model])
        yield "learned", said.mean(learned, weights[night, -1])
        yield RANDOM_WALK, said.mixes["last_observed"]
        states = self._past.states
        equal = [not states[Subject(model, series)].is_reference for model in said.models]
        yield "everyone_equally", said.mean(np.array(equal, float)[said.model], 0)
        if self._fixed:
            fixed = np.array([self._fixed.get(model, 0) for model in said.models], float)
            walk = 0 if RANDOM_WALK in said.models else self._fixed.get(RANDOM_WALK, 0)
            yield "fixed", said.mean(fixed[said.model], walk)
