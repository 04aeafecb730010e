"""A source's record of questions, and its figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from forecast_skill.db.policy import Policy
from forecast_skill.judging.blocks import Grouping, by_day, steady_estimate, trailing
from forecast_skill.judging.bootstrap import Losses, bootstraps, closed_form
from forecast_skill.judging.choices import (
    CHOICE,
    Choices,
    base_rate_losses,
    family_loss,
    known_counts,
    largest_lead,
)
from forecast_skill.judging.clock import DAY, NEVER, Times, is_dated
from forecast_skill.judging.evidence import daily_means, e_value, steady_e_value
from forecast_skill.judging.figures import Estimate, Figures, Floats
from forecast_skill.judging.twins import base_rate, brier_loss, known_rates, ranked_loss

#: One question as skill._question_records packs it.
ROW = np.dtype(
    [
        ("loss", ">f8"),
        ("forecast_at", ">i8"),
        ("resolved_at", ">i8"),
        ("outcome", "?"),
        ("fresh", "?"),
    ]
)
#: The same under forecast = "average".
ROW_WITH_GAP = np.dtype([*ROW.descr, ("gap", ">f8"), ("probability", ">f8")])
#: The same in an office that has choice questions.
ROW_WITH_CHOICE = np.dtype([*ROW_WITH_GAP.descr, ("choice", CHOICE)])

_EACH_OUTCOME_FOR_CLOSED_FORM = 200


@dataclass(frozen=True)
class Questions:
    """Scored questions, oldest first, as parallel arrays."""

    unit: ClassVar[str] = "questions"
    loss: Floats
    outcome: NDArray[np.bool_]
    forecast_at: Times
    resolved_at: Times
    known_loss: Floats
    is_fresh: NDArray[np.bool_]
    #: False where no row has a time or a serial number, so that none is the latest.
    ordered: bool = True
    #: When the oldest of the source's forecasts on open questions was made.
    first_open: int = NEVER
    #: The base rate of all sources, if the policy's reference is `pooled`.
    pooled_rate: float | None = None
    #: Under `average`, the share of each question's life that is not covered, nor in its loss.
    gap: Floats | None = None
    #: Under `average`, the mean forecast on each. Otherwise the loss tells what the forecast was.
    probability: Floats | None = None
    #: If it has choice questions. Their outcome is true, and their probability the winner's.
    choices: Choices | None = None
    #: With those: the sum of the squares of each question's `known` rates.
    known_squares: Floats | None = None
    #: With those, under `pooled`: the reference's loss, by the number of the answer.
    pooled_losses: Floats | None = None

    @classmethod
    def from_rows(cls, rows: NDArray[Any], policy: Policy, *, ordered: bool = True) -> Self:
        outcome = rows["outcome"].copy()
        forecast_at = rows["forecast_at"].astype(np.int64)
        resolved_at = rows["resolved_at"].astype(np.int64)
        known_loss = brier_loss(known_rates(outcome, forecast_at, resolved_at), outcome)
        loss = rows["loss"].astype(np.float64)
        record = cls(loss, outcome, forecast_at, resolved_at, known_loss, rows["fresh"], ordered)
        if rows.dtype != ROW:
            gap, probability = (rows[name].astype(np.float64) for name in ("gap", "probability"))
            record = replace(record, gap=gap, probability=probability)
        if rows.dtype == ROW_WITH_CHOICE and rows["choice"]["options"].any():
            record = record._with_choices(rows["choice"].copy())
        return record[is_dated(forecast_at)] if policy.reference == "known" else record

    @classmethod
    def empty(cls, policy: Policy) -> Self:
        return cls.from_rows(np.empty(0, ROW), policy)

    def _with_choices(self, choices: Choices) -> Self:
        is_choice = choices["options"] > 0
        known_loss, known_squares = np.zeros((2, len(self)))
        plain, chosen = self[~is_choice], self[is_choice]
        rates = known_rates(plain.outcome, plain.forecast_at, plain.resolved_at)
        known_loss[~is_choice] = brier_loss(rates, plain.outcome)
        alike, total, squares = known_counts(
            choices[is_choice], chosen.forecast_at, chosen.resolved_at
        )
        known_loss[is_choice] = family_loss(alike, total, squares)
        known_squares[is_choice] = squares / total**2
        return replace(self, choices=choices, known_loss=known_loss, known_squares=known_squares)

    def __len__(self) -> int:
        return len(self.loss)

    def __getitem__(self, which: slice | NDArray[np.bool_]) -> Self:
        return replace(
            self,
            loss=self.loss[which],
            outcome=self.outcome[which],
            forecast_at=self.forecast_at[which],
            resolved_at=self.resolved_at[which],
            known_loss=self.known_loss[which],
            is_fresh=self.is_fresh[which],
            gap=None if self.gap is None else self.gap[which],
            probability=None if self.probability is None else self.probability[which],
            choices=None if self.choices is None else self.choices[which],
            known_squares=None if self.known_squares is None else self.known_squares[which],
        )

    @property
    def yes_or_no(self) -> NDArray[np.bool_]:
        """The outcomes of its yes/no questions."""
        return self.outcome if self.choices is None else self.outcome[self.choices["options"] == 0]

    @property
    def chosen(self) -> Choices:
        """Its choice questions."""
        choices = np.empty(0, CHOICE) if self.choices is None else self.choices
        return choices[choices["options"] > 0]

    def fresh(self) -> Self:
        return self if self.is_fresh.all() else self[self.is_fresh]

    def first(self, n: int) -> Self:
        return self[:n]

    def figures(self, policy: Policy) -> Figures:
        return self.figures_of([self], policy)[0]

    @classmethod
    def figures_of(cls, records: Sequence[Self], policy: Policy) -> list[Figures]:
        """The figures of each. Together they take less time."""
        size = policy.window_size
        windows = [record[-size:] if len(record) > size else record for record in records]
        full = [window if window.ordered and len(window) == size else None for window in windows]
        estimates = zip(cls._estimates(records, policy), cls._estimates(full, policy), strict=True)
        return [
            Figures(
                n=len(record),
                loss=float(record.loss.sum()),
                record=overall,
                window=recent,
                behind_known=window._is_behind_known() if window._dated().all() else None,
                evidence=record._evidence(policy),
                lately=last._lately(policy) if last and policy.rules == "steady" else Estimate(),
            )
            if record
            else Figures()
            for record, window, last, (overall, recent) in zip(
                records, windows, full, estimates, strict=True
            )
        ]

    @classmethod
    def _estimates(cls, records: Sequence[Self | None], policy: Policy) -> list[Estimate]:
        found = [record._estimate(policy) if record else Estimate() for record in records]
        resampled = iter(bootstraps([each for each in found if isinstance(each, tuple)], policy))
        return [next(resampled) if isinstance(each, tuple) else each for each in found]

    def _dated(self) -> NDArray[np.bool_]:
        return is_dated(self.forecast_at) & is_dated(self.resolved_at)

    def _most_gain(self, excess: Floats) -> Floats:
        """What it gained on the `known` reference, or would have under the other outcome.

        A miss of e would then have been 1 - e, so the gain would be less by twice `nearer`.
        """
        if self.gap is None or self.probability is None:
            nearer = np.sqrt(self.known_loss) - np.sqrt(self.loss)
            return np.asarray(-excess - 2 * nearer.clip(max=0))

        covered = 1 - self.gap
        nearer = covered * (np.sqrt(self.known_loss) - abs(self.probability - self.outcome))
        most = np.asarray(-excess - 2 * nearer.clip(max=0))
        if self.choices is not None and self.known_squares is not None:
            many = (self.choices["options"] > 2) & (covered > 0)
            squares = 2 * (self.loss[many] / covered[many] + self.probability[many]) - 1
            lead = largest_lead(self.choices["options"][many], squares, self.known_squares[many])
            most[many] = covered[many] * lead
        return most

    def _is_behind_known(self) -> bool:
        return bool(ranked_loss(self.loss, self.gap, self.known_loss).sum() > self.known_loss.sum())

    def _lately(self, policy: Policy) -> Estimate:
        reference = self.known_loss if self._dated().all() else self._reference_loss(policy)
        return trailing(ranked_loss(self.loss, self.gap, reference), reference, self._days())

    def _days(self) -> list[Grouping]:
        return [by_day(self.forecast_at), by_day(self.resolved_at)]

    def _evidence(self, policy: Policy) -> float | None:
        """The smaller of two e-values, since either order of days can mislead.

        Questions asked together can resolve over weeks and still share one cause. And while a day's
        questions are not all resolved, the early ones are a biased sample: YES often comes first.
        """
        dated = self._dated()
        if not dated.any():
            return None
        known = self if dated.all() else self[dated]
        excess = ranked_loss(known.loss, known.gap, known.known_loss) - known.known_loss
        settled = known.forecast_at < self.first_open // DAY * DAY

        def daily(values: Floats) -> list[Floats]:
            by_forecast = daily_means(values[settled], known.forecast_at[settled])
            return [daily_means(values, known.resolved_at), by_forecast]

        if policy.rules == "steady":
            return min(map(steady_e_value, daily(excess), daily(known._most_gain(excess))))
        return min(map(e_value, daily(excess)))

    def _reference_loss(self, policy: Policy) -> Floats:
        if policy.reference == "known":
            return self.known_loss
        rate = base_rate(self.yes_or_no) if self.pooled_rate is None else self.pooled_rate
        loss = brier_loss(rate, self.outcome)
        if self.choices is not None:
            loss[self.choices["options"] > 0] = (
                base_rate_losses(self.chosen, policy.min_questions)
                if self.pooled_losses is None
                else self.pooled_losses[self.chosen["answer"]]
            )
        return loss

    def _estimate(self, policy: Policy) -> Estimate | Losses:
        """Or, if that takes resampling, what to resample."""
        reference = self._reference_loss(policy)
        loss = ranked_loss(self.loss, self.gap, reference)
        if policy.rules == "steady":
            return steady_estimate(loss, reference, self._days(), policy.confidence)
        shortcut = closed_form(loss, reference, policy) if self._is_varied() else None
        return shortcut or (loss, reference)

    def _is_varied(self) -> bool:
        """Whether it has enough questions besides those with its commonest answer."""
        if len(self) <= _EACH_OUTCOME_FOR_CLOSED_FORM:
            return False
        yes = int(np.count_nonzero(self.yes_or_no))
        _, alike = np.unique(self.chosen["answer"], return_counts=True)
        commonest = max(yes, len(self.yes_or_no) - yes, int(alike.max(initial=0)))
        return len(self) - commonest >= _EACH_OUTCOME_FOR_CLOSED_FORM
