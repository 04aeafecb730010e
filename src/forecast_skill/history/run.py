"""A replay: each night's changes, and the ensembles that those standings would have made."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from forecast_skill.history.mixes import Mixes
from forecast_skill.history.nights import Night, judge_nightly, schedule
from forecast_skill.history.past import Past
from forecast_skill.history.tally import Tally
from forecast_skill.history.weights import Weights
from forecast_skill.judging.clock import DAY, as_date, as_day
from forecast_skill.results import Change, EnsembleScore, MixScore


@dataclass(frozen=True)
class Replay:
    #: Oldest first.
    changes: list[Change]
    ensembles: list[EnsembleScore]
    #: Questions left out of every ensemble, because no member answered them.
    unanswered: int
    mixes: list[MixScore]
    notes: list[str]


def run_replay(
    past: Past,
    since: date = date.min,
    until: date = date.max,
    progress: Callable[[int, int], None] = lambda done, total: None,
    fixed_weights: Mapping[str, float] | None = None,
) -> Replay:
    """The nights before `since` are judged too, for the standings that they leave, but not told."""
    days = {day: who for day, who in schedule(past.histories).items() if day < as_day(until)}
    changes: list[Change] = []
    weights, mixes = Weights(past), Mixes(past, fixed_weights)
    tally = Tally(past.lives(), past.version_ends, past.policy)
    for done, night in enumerate(judge_nightly(past.histories, days, past.policy, past.states), 1):
        # Until this night, the weights were those of the one before.
        tally.run_until((night.day + 1) * DAY, weights)
        if night.day >= as_day(since):
            changes.extend(changes_of(night))
        weights.update(night)
        mixes.update(night, days[night.day])
        progress(done, len(days))
    tally.run_until(as_day(until) * DAY, weights)
    period = as_day(since) * DAY, as_day(until) * DAY
    return Replay(changes, *tally.scores(*period), mixes.scores(*period), weights.notes())


def changes_of(night: Night) -> Iterator[Change]:
    for subject, before in night.overturned.items():
        verdict, figures = (now := night.standings[subject]).verdict, now.figures
        yield Change(
            night=as_date(night.day),
            forecaster=subject.forecaster,
            series=subject.series,
            from_standing=before.standing,
            standing=verdict.standing,
            final=verdict.final,
            reason=verdict.reason,
            n=figures.n,
            skill=figures.record.skill,
            evidence=figures.evidence,
        )
