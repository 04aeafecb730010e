"""A source's record of questions, and its figures."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from forecast_skill.db.policy import Policy
from forecast_skill.judging.blocks import (
    BEFORE_MIDNIGHT,
    Grouping,
    by_day,
    by_event,
    day_of,
    studentised,
    widened,
)
from forecast_skill.judging.bootstrap import Losses, bootstraps
from forecast_skill.judging.choices import (
    CHOICE,
    Choices,
    base_rate_losses,
    known_counts,
    largest_lead,
    rates_loss,
)
from forecast_skill.judging.clock import MINUTE, NEVER, Times, is_dated
from forecast_skill.judging.evidence import at_full_cover, e_value, means, steady_e_value, sums
from forecast_skill.judging.figures import Estimate, Figures, Flags, Floats, Indexes, Rounds
from forecast_skill.judging.twins import base_rate, brier_loss, known_rates

_EACH_OUTCOME_FOR_CLOSED_FORM = 200


@dataclass(frozen=True)
class Questions:
    """Scored questions, oldest first, as parallel arrays."""

    #: Summed over the time covered. That time and the silent time are shares of a question's life,
    #: multiplied by its weight.
    loss: Floats
    covered: Floats
    silent: Floats
    probability: Floats
    outcome: Flags
    forecast_at: Times
    #: The later of its resolution and its scheduled close.
    due_at: Times
    known_loss: Floats
    is_fresh: Flags
    #: The number of its event, or 0.
    event: Indexes
    weight: Floats
    #: False where no row has a time or a serial number, so that none is the latest.
    ordered: bool = True
    #: When the oldest of the source's forecasts on open questions was made.
    first_open: int = NEVER
    #: How many more there are that `known` cannot rank, for want of a forecast time.
    left_out: int = 0
    #: The base rate of all sources, if the policy's reference is `pooled`.
    pooled_rate: float | None = None
    #: If it has choice questions. Their outcome is true, and their probability the winner's.
    choices: Choices | None = None
    #: With those: the sum of the squares of each question's `known` rates.
    known_squares: Floats | None = None
    #: With those, under `pooled`: the reference's loss, by the number of the answer.
    pooled_losses: Floats | None = None

    @classmethod
    def of(
        cls,
        policy: Policy,
        *,
        loss: Floats,
        covered: Floats,
        silent: Floats,
        probability: Floats,
        outcome: Flags,
        forecast_at: Times,
        due_at: Times,
        is_fresh: Flags,
        event: Indexes,
        weight: Floats,
        choices: Choices | None = None,
    ) -> Self:
        """Those that the policy's reference can rank."""
        # One job often resolves a question and asks the next. Which came first must tip no verdict.
        lag = MINUTE if policy.is_steady and policy.reference != "known" else 0
        known_at = np.where(is_dated(due_at), due_at + lag, due_at)
        known_loss = brier_loss(
            known_rates(outcome, covered + silent, forecast_at, known_at), outcome
        )
        answers = loss, covered, silent, probability
        record = cls(*answers, outcome, forecast_at, due_at, known_loss, is_fresh, event, weight)
        if choices is not None and choices["options"].any():
            record = record._with_choices(choices.copy(), known_at)
        if policy.reference != "known":
            return record
        dated = record[is_dated(forecast_at)]
        return replace(dated, left_out=len(record) - len(dated))

    @classmethod
    def empty(cls) -> Self:
        figures, flags, times = np.empty(0), np.empty(0, np.bool_), np.empty(0, np.int64)
        answers = figures, figures, figures, figures
        return cls(*answers, flags, times, times, figures, flags, times, figures)

    def _with_choices(self, choices: Choices, known_at: Times) -> Self:
        is_choice = choices["options"] > 0
        known_loss, known_squares = np.zeros((2, len(self)))
        plain, chosen = self[~is_choice], self[is_choice]
        rates = known_rates(plain.outcome, plain.time, plain.forecast_at, known_at[~is_choice])
        known_loss[~is_choice] = brier_loss(rates, plain.outcome)
        alike, total, squares = known_counts(
            choices[is_choice], chosen.time, chosen.forecast_at, known_at[is_choice]
        )
        known_loss[is_choice] = rates_loss(alike, total, squares)
        known_squares[is_choice] = squares / total**2
        return replace(self, choices=choices, known_loss=known_loss, known_squares=known_squares)

    def __len__(self) -> int:
        return len(self.loss)

    def __getitem__(self, which: slice | Flags) -> Self:
        return replace(
            self,
            loss=self.loss[which],
            outcome=self.outcome[which],
            forecast_at=self.forecast_at[which],
            due_at=self.due_at[which],
            known_loss=self.known_loss[which],
            is_fresh=self.is_fresh[which],
            event=self.event[which],
            weight=self.weight[which],
            covered=self.covered[which],
            silent=self.silent[which],
            probability=self.probability[which],
            choices=None if self.choices is None else self.choices[which],
            known_squares=None if self.known_squares is None else self.known_squares[which],
        )

    @property
    def time(self) -> Floats:
        """What each weighs in skill. The time after a tail is neither covered nor silent."""
        return self.covered + self.silent

    @property
    def yes_or_no(self) -> Self:
        return self if self.choices is None else self[self.choices["options"] == 0]

    @property
    def chosen(self) -> tuple[Choices, Floats]:
        """Its choice questions, and the time covered on each."""
        if self.choices is None:
            return np.empty(0, CHOICE), np.empty(0)
        is_choice = self.choices["options"] > 0
        return self.choices[is_choice], self.covered[is_choice]

    def fresh(self) -> Self:
        return self[self.is_fresh]

    def first(self, n: int) -> Self:
        return self[:n]

    def figures(self, policy: Policy) -> Figures:
        return figures_of([self], policy)[0]

    def _figures(
        self, whole: Estimate, window: Estimate, lately: Estimate, policy: Policy
    ) -> Figures:
        if not self:
            return Figures()
        last, too_few = self[-policy.window_size :], None
        if groupings := self._groupings(policy):
            fewest = min(groupings, key=np.max)
            groups = int(fewest.max()) + 1
            whole = studentised(whole, groups, policy)
            if policy.is_steady and groups < policy.promotion_days:
                unit = "days of forecasts" if fewest is self._days[0] else "days of resolutions"
                unit = "events" if fewest is self._events else unit
                too_few = Rounds(groups, policy.promotion_days, unit)
        elif policy.is_steady:
            whole = studentised(whole, len(self), policy)
        return Figures(
            n=len(self),
            loss=float(self.loss.sum()),
            record=whole,
            window=window,
            lately=lately,
            behind_known=last._is_behind_known() if last.dated().all() else None,
            evidence=self._evidence(policy),
            too_few_rounds=too_few,
            single_round=self._single_round(policy),
        )

    def _single_round(self, policy: Policy) -> str | None:
        if self._events is not None and not self._events.any():
            return "event"
        times = self.forecast_at, self.due_at
        days = (days for days, at in zip(self._days, times, strict=True) if is_dated(at).all())
        return "day" if policy.is_steady and not all(each.any() for each in days) else None

    def _window(self, policy: Policy) -> Self:
        """Empty until it is full."""
        is_full = self.ordered and len(self) >= policy.window_size
        return self[-policy.window_size :] if is_full else self[:0]

    def dated(self) -> Flags:
        return is_dated(self.forecast_at) & is_dated(self.due_at)

    def _most_gain(self, excess: Floats) -> Floats:
        """What it gained on the `known` reference, or would have under the other outcome.

        A miss of e would then have been 1 - e, so the gain would be less by twice `nearer`.
        """
        covered = self.covered
        nearer = covered * (np.sqrt(self.known_loss) - abs(self.probability - self.outcome))
        most = np.asarray(-excess - 2 * nearer.clip(max=0))
        if self.choices is not None and self.known_squares is not None:
            many = (self.choices["options"] > 2) & (covered > 0)
            squares = 2 * (self.loss[many] / covered[many] + self.probability[many]) - 1
            lead = largest_lead(self.choices["options"][many], squares, self.known_squares[many])
            most[many] = covered[many] * lead
        return most

    def _is_behind_known(self) -> bool:
        return bool(self.loss.sum() > self.covered @ self.known_loss)

    @cached_property
    def _days(self) -> tuple[Grouping, Grouping]:
        return by_day(self.forecast_at), by_day(self.due_at)

    @cached_property
    def _events(self) -> Grouping | None:
        return by_event(self.event)

    def _groupings(self, policy: Policy) -> list[Grouping]:
        """Days are a guess, which only the steady rules make. Events are the office's word.

        A grouping of one day, as in a contest, says nothing of how questions move together.
        """
        days = [days for days in self._days if days.any()] if policy.is_steady else []
        return days if self._events is None else [*days, self._events]

    def _has_only_early_answers(self) -> bool:
        """Whether all are YES, after unequal waits. "By June?" has no NO until June."""
        waits = self.due_at - self.forecast_at
        return bool(self.choices is None and self.outcome.all() and 2 * waits.min() < waits.max())

    def _evidence(self, policy: Policy) -> float | None:
        """The smallest e-value by either order of days, which can each mislead, and by event.

        Questions asked together can resolve over weeks and still share one cause. And while a day's
        questions are not all resolved, the early ones are a biased sample: YES often comes first.
        """
        dated = self.dated()
        known = self if dated.all() else self[dated]
        if not known or known._has_only_early_answers():
            return None
        excess = known.loss - known.covered * known.known_loss
        # The literal rules take days from midnight exactly.
        shift = 0 if policy.is_steady else BEFORE_MIDNIGHT
        made = known.forecast_at - shift
        settled = day_of(made) < day_of(self.first_open - shift)
        asked, due = (by_day(made), by_day(known.due_at - shift)) if shift else known._days
        ways: list[tuple[slice | Flags, Grouping]] = [(slice(None), due), (settled, asked[settled])]
        ways += [] if known._events is None else [(slice(None), known._events)]
        if not policy.is_steady:
            return min(
                e_value(means(excess[rows], rounds), means(known.weight[rows], rounds))
                for rows, rounds in ways
            )
        most_gain = known._most_gain(excess)

        def bets(gather: Callable[[Floats, Grouping], Floats]) -> Iterator[float]:
            for rows, rounds in ways:
                covered = gather(known.covered[rows], rounds)
                lost, gain = (gather(each[rows], rounds) for each in (excess, most_gain))
                yield steady_e_value(at_full_cover(lost, covered), at_full_cover(gain, covered))

        evidence = min(bets(means))
        # Skill weighs a busy day more. Losing on quiet ones must not retire a source that leads.
        is_at_odds = evidence >= policy.retire_evidence and excess.sum() < 0
        return min(evidence, *bets(sums)) if is_at_odds else evidence

    def _reference_loss(self, policy: Policy) -> Floats:
        if policy.reference == "known":
            return self.known_loss
        plain, rate = self.yes_or_no, self.pooled_rate
        rate = base_rate(plain.outcome, plain.covered) if rate is None else rate
        loss = brier_loss(rate, self.outcome)
        if self.choices is not None:
            loss[self.choices["options"] > 0] = (
                base_rate_losses(*self.chosen, policy.min_questions)
                if self.pooled_losses is None
                else self.pooled_losses[self.chosen[0]["result"]]
            )
        return loss

    def _losses(self, policy: Policy) -> Losses:
        reference = self._reference_loss(policy)
        return Losses(self.loss + self.silent * reference, self.time * reference, self._is_varied())

    def _is_varied(self) -> bool:
        """Whether it has enough questions besides those with its commonest answer."""
        if len(self) <= _EACH_OUTCOME_FOR_CLOSED_FORM:
            return False
        outcomes = self.yes_or_no.outcome
        yes = int(np.count_nonzero(outcomes))
        _, alike = np.unique(self.chosen[0]["result"], return_counts=True)
        commonest = max(yes, len(outcomes) - yes, int(alike.max(initial=0)))
        return len(self) - commonest >= _EACH_OUTCOME_FOR_CLOSED_FORM


def figures_of(records: Sequence[Questions], policy: Policy) -> list[Figures]:
    """The figures of each. Together they take less time."""
    windows = [record._window(policy) for record in records]
    recent = lately = estimates(windows, policy)
    if policy.is_steady:
        # A window's own base rate has hindsight. One that leads `known` needs no test.
        behind = [w if w.dated().all() and w._is_behind_known() else w[:0] for w in windows]
        on_known = estimates(behind, replace(policy, reference="known"))
        lately = [
            known if window.dated().all() else own
            for window, own, known in zip(windows, recent, on_known, strict=True)
        ]
    figures = partial(Questions._figures, policy=policy)
    return list(map(figures, records, estimates(records, policy), recent, lately))


def estimates(records: Sequence[Questions], policy: Policy) -> list[Estimate]:
    losses = [record._losses(policy) for record in records]
    return [
        widened(estimate, each.loss, each.reference, record._groupings(policy))
        for record, each, estimate in zip(records, losses, bootstraps(losses, policy), strict=True)
    ]
