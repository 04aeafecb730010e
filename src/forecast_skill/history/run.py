"""A replay: each night's changes, and the ensembles that those standings would have made."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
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
    #: Questions left out of every ensemble, because they had no figure.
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
    weights, mixes, tally = Weights(past, past.policy), Mixes(past, fixed_weights), Tally(past)
    of_everyone = Weights(past, replace(past.policy, heard="everyone"))
    for done, night in enumerate(judge_nightly(past.histories, days, past.policy, past.states), 1):
        # Until this night, the weights were those of the one before.
        tally.run_until((night.day + 1) * DAY, weights, of_everyone)
        if night.day >= as_day(since):
            changes.extend(changes_of(night))
        weights.update(night)
        of_everyone.update(night, beside=weights)
        mixes.update(night, days[night.day])
        progress(done, len(days))
    tally.run_until(as_day(until) * DAY, weights, of_everyone)
    period = as_day(since) * DAY, as_day(until) * DAY
    scores = tally.timeline().scores(*period)
    return Replay(changes, *scores, mixes.scores(*period), weights.notes())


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
            reason=str(verdict.reason),
            n=figures.n,
            skill=figures.record.skill,
            evidence=figures.evidence,
        )
