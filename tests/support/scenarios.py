"""Generated offices of 1,000 questions, ten every other day, whose sources have a known skill."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import optimize, special, stats

from forecast_skill.history.breakdowns import Forecast, timelines
from forecast_skill.history.nights import QuestionHistory
from forecast_skill.judging.clock import DAY
from forecast_skill.judging.questions import Questions

QUESTIONS, BATCH = 1000, 10
SCENARIOS = ["independent", "batches", "resolving apart", "YES first"]
ASKED = np.arange(QUESTIONS) // BATCH * 2


def _log_odds(draws):
    """YES has a chance of about 0.3 on average."""
    return -1.1 + 1.3 * draws


@cache
def noise_for(skill):
    draws = np.random.default_rng(0).normal(size=(2, 1_000_000))
    truth = special.expit(_log_odds(draws[0]))

    def gap(noise):
        said = special.expit(_log_odds(draws[0]) + noise * draws[1])
        brier = ((said - truth) ** 2 + truth * (1 - truth)).mean()
        return 1 - brier / (truth.mean() * (1 - truth.mean())) - skill

    return optimize.brentq(gap, 0, 20, xtol=1e-5)


@dataclass
class Scenario:
    name: str
    generator: np.random.Generator

    def __post_init__(self):
        self.log_odds = _log_odds(self._draws())
        self.outcome = stats.norm.cdf(self._draws()) < special.expit(self.log_odds)
        waits = {
            "resolving apart": self.generator.integers(1, 30, QUESTIONS),
            # However soon it comes, a YES waits for its close.
            "YES first": 30,
        }
        self.resolved = ASKED + waits.get(self.name, 7)

    def _draws(self):
        """In two of the scenarios, all that is random correlates by 0.8 within a batch."""
        shared = 0.8 if self.name in ("batches", "resolving apart") else 0
        common = self.generator.normal(size=QUESTIONS // BATCH).repeat(BATCH)
        return shared**0.5 * common + (1 - shared) ** 0.5 * self.generator.normal(size=QUESTIONS)

    def source(self, skill):
        """Its forecasts: the true log odds, and noise."""
        return special.expit(self.log_odds + noise_for(skill) * self._draws())

    def history(self, said, policy, breakdowns=()):
        order = np.argsort(self.resolved, kind="stable")
        record = Questions.of(
            policy,
            loss=((said - self.outcome) ** 2)[order],
            covered=np.ones(QUESTIONS),
            silent=np.zeros(QUESTIONS),
            probability=said[order],
            outcome=self.outcome[order],
            forecast_at=ASKED[order] * DAY,
            due_at=self.resolved[order] * DAY,
            is_fresh=np.ones(QUESTIONS, bool),
            event=np.zeros(QUESTIONS, np.intp),
            weight=np.ones(QUESTIONS),
        )
        return QuestionHistory(record, record.forecast_at, record.due_at, breakdowns)

    def breakdowns(self, sources):
        """The timeline of each, in order."""
        answers = list(zip(self.resolved.tolist(), self.outcome.tolist(), strict=True))
        found = timelines(
            Forecast(int(ASKED[question]), name, name, question, probability, *answers[question])
            for question, said in enumerate(np.transpose(sources).tolist())
            for name, probability in enumerate(said)
        )
        return [found.get(name, ()) for name in range(len(sources))]
