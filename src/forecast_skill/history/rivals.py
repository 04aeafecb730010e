"""The replayed figure beside its rivals: the twin of skill.published_score."""

from dataclasses import dataclass

import numpy as np

from forecast_skill.ensemble.lives import Forecasts
from forecast_skill.ensemble.moments import Moments
from forecast_skill.ensemble.panel import sum_by
from forecast_skill.history.past import Past
from forecast_skill.judging.blocks import margin_of_mean
from forecast_skill.judging.figures import Flags, Floats, Indexes
from forecast_skill.judging.twins import brier_loss
from forecast_skill.results import EnsembleScore


@dataclass(frozen=True)
class Timeline:
    """Each question's life, cut wherever a forecast or the weights changed."""

    past: Past
    #: Of all but the references, for as long as they stood.
    forecasts: Forecasts
    moments: Moments
    #: The part of the life from each moment to the next.
    share: Floats
    #: Each ensemble's, or NaN where it had no figure.
    losses: dict[str, Floats]

    def scores(self, since: float, until: float) -> tuple[list[EnsembleScore], int]:
        """On the questions that fell due in that period; and how many of those had no figure."""
        lives, question = self.past.lives, self.moments.question
        is_learned = self.past.policy.ensemble == "learned"
        figure = self.losses[published := "learned" if is_learned else "members_weighted"]
        asked = ((since <= lives.due) & (lives.due < until))[question]
        counts = asked & np.isin(question, question[~np.isnan(figure)])
        unanswered = len(np.unique(lives.whole[question[asked & ~counts]]))

        rows: list[tuple[str, str | None, Floats]] = [(k, None, v) for k, v in self.losses.items()]
        if best := self._best_source(counts):
            rows.append(("best_in_hindsight", *best))
        scores = []
        for name, source, loss in rows:
            numbers, lost, covered = self._by_question(loss, counts)
            if len(numbers):
                gap = () if name == published else self._difference(figure - loss, counts)
                brier = float(lost.sum() / covered.sum())
                scores.append(EnsembleScore(name, source, len(numbers), brier, *gap))
        return scores, unanswered

    def _best_source(self, counts: Flags) -> tuple[str, Floats] | None:
        """The source that gained most on the mean of everyone, and its losses.

        A silent source takes that mean. So a source with few answers comes last: it would
        only be the mean under another name.
        """
        lives, own, question = self.past.lives, self.forecasts, self.moments.question
        first = self.moments.first_from(own.question, own.stands_from)
        end = self.moments.first_from(own.question, own.stands_until)
        weight, losses = counts * self.share * lives.part[question], self.losses["everyone_equally"]
        time, lost = (
            np.r_[0, np.cumsum(each)] for each in (weight, weight * np.nan_to_num(losses))
        )
        loss = brier_loss(own.probability, lives.outcome[own.question])
        stood, sources = time[end] - time[first], len(lives.names)
        gain = sum_by(own.source, lost[end] - lost[first] - stood * loss, sources).round(7)
        active = sum_by(own.source, stood, sources).round(7)
        if not active.any():
            return None
        answers = np.unique((lives.whole[own.question] * sources + own.source)[stood > 0])
        is_short = (
            np.bincount(answers % sources, minlength=sources) < self.past.policy.min_questions
        )
        best = min(
            np.flatnonzero(active),
            key=lambda each: (is_short[each], -gain[each], -active[each], lives.names[each]),
        )
        losses = losses.copy()
        for row in np.flatnonzero(own.source == best):
            losses[first[row] : end[row]] = loss[row]
        return lives.names[best], losses

    def _difference(self, excess: Floats, counts: Flags) -> tuple[float, ...]:
        """Over the time in which both had a figure: its mean and, if there is one, its interval."""
        numbers, lost, covered = self._by_question(excess, counts)
        if not len(numbers):
            return ()
        policy, questions = self.past.policy, self.past.scored.questions[numbers]
        mean = float(lost.sum() / covered.sum())
        margin = margin_of_mean(
            lost, covered, questions["due"], questions["event"], policy.confidence
        )
        if margin is None or len(numbers) < policy.min_questions or margin < 1e-12 <= abs(mean):
            return (mean,)
        return mean, mean - margin, mean + margin

    def _by_question(self, loss: Floats, counts: Flags) -> tuple[Indexes, Floats, Floats]:
        """For each whole question that has that loss: its number, the sum, and the time."""
        lives, (rows,) = self.past.lives, np.nonzero(counts & ~np.isnan(loss))
        question, share = self.moments.question[rows], self.share[rows]
        numbers, whole = np.unique(lives.choices["question"][question], return_inverse=True)
        covered = share * (lives.weight / lives.options.clip(min=1))[question]
        lost = share * lives.part[question] * loss[rows]
        return numbers, sum_by(whole, lost, 0), sum_by(whole, covered, 0)
