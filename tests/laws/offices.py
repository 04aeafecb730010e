"""One generator of offices that are untidy in several ways at once. Times are in days."""

import math
import random
from itertools import product
from typing import NamedTuple

from tests.support.habits import HABITS
from tests.support.office import day

SECOND = 1 / 86_400
TIMES = ("forecast_at", "resolved_at", "opened_at", "closes_at", "withdrawn_at")
#: The chance that the host lacks each.
MISSING = {"opened_at": 0.5, "closes_at": 0.4, "event": 0.6, "resolved_at": 0.15}
MISSING |= {"forecast_at": 0.1}


class Row(NamedTuple):
    forecaster: str | None
    question_id: str
    option: str | None
    point_probability: float | None
    outcome: bool | None
    status: str
    topic: str
    event: str | None
    forecast_at: float | None
    resolved_at: float | None
    opened_at: float | None
    closes_at: float | None
    withdrawn_at: float | None


class Question(NamedTuple):
    name: str
    opens: float
    closes: float
    #: Both None while it is open. The answer is True or False, or the option that won.
    resolves: float | None
    answer: bool | str | None
    #: At its opening: the chance of YES, or of each option.
    chance: float | dict
    is_deadline: bool = False
    event: str | None = None

    @property
    def is_choice(self):
        return isinstance(self.chance, dict)

    @property
    def ends(self):
        return min(self.closes, self.resolves or math.inf)

    def chance_at(self, time):
        """A deadline's falls with each day on which nothing has happened."""
        if not self.is_deadline:
            return self.chance
        left = min((self.closes - time) / (self.closes - self.opens), 1)
        return 1 - (1 - self.chance) ** left

    def rows(self, forecaster, said, made, withdrawn=None):
        about = "open" if self.answer is None else "resolved", f"t{len(self.name)}", self.event
        times = made, self.resolves, self.opens, self.closes, withdrawn
        for option, probability in said.items() if self.is_choice else [(None, said)]:
            outcome = self.answer and option == self.answer if self.is_choice else self.answer
            yield Row(forecaster, self.name, option, probability, outcome, *about, *times)


def shaded(chance, by):
    """With its log odds moved. Each option of a choice moves by another amount."""
    if isinstance(chance, dict):
        odds = {key: value * math.exp(by * k) for k, (key, value) in enumerate(chance.items())}
        return {key: value / sum(odds.values()) for key, value in odds.items()}
    return chance / (chance + (1 - chance) * math.exp(-by))


def evenly_spread_deadlines(chances, each):
    """Of 90 days. Their waits are the quantiles of a steady hazard, so luck favours no shade."""
    for chance, k in product(chances, range(each)):
        wait = 90 * math.log1p(-(k + 0.5) / each) / math.log1p(-chance)
        yield Question(f"d{chance} {k}", k, k + 90, k + min(wait, 90), wait < 90, chance, True)


class UntidyOffice:
    """Its sources differ in noise, habit of updating, lateness and withdrawals.

    It can have references, and rows that do not count. A law adds the sources that it needs.
    """

    def __init__(self, seed, questions=48):
        self.random = random.Random(seed)
        self.missing = {name for name, chance in MISSING.items() if self.random.random() < chance}
        # day(0) is noon, and some offices work at midnight.
        self._clock = self.random.choice([0, 0.5])
        self._lives = self.random.choice([[30], [7, 30], [2, 14, 60]])
        self._kinds = [self.random.choice([0, 1, 3]) for _ in ("deadline", "choice")]
        self._a_day = self.random.choice([1, 1, 4, questions])
        self.questions = [self._question(k) for k in range(questions)]
        self.rows = []
        self.references = []
        self.source("first", self.noisy(0.5), habit=self.random.choice(list(HABITS)))
        for name, noise in {"sharp": 0.2, "fair": 1, "wild": 3}.items():
            self.source(name, self.noisy(noise), **self.any_manner())
        self.contenders = ["first", "sharp", "fair", "wild"]

    @property
    def resolved(self):
        return [question for question in self.questions if question.answer is not None]

    @property
    def yes_or_no(self):
        return [question for question in self.resolved if not question.is_choice]

    def _question(self, k):
        pick = self.random
        (kind,) = pick.choices(["fixed", "deadline", "choice"], [2, *self._kinds])
        opens, life = self._clock + k // self._a_day, pick.choice(self._lives)
        chance, resolves = pick.betavariate(1, 1.5) * 0.9 + 0.05, opens + life + pick.choice([0, 1])
        answer = pick.random() < chance
        if kind == "deadline" and answer:
            waited = math.log1p(-chance * pick.random()) / math.log1p(-chance)
            resolves = opens + max(life * waited, 0.01)
        elif kind == "choice":
            names = pick.choice([["home", "draw", "away"], [f"a{k}", f"b{k}", "other"]])
            chance = shaded(dict.fromkeys(names, 1), pick.gauss(0, 1))
            (answer,) = pick.choices(names, list(chance.values()))
        if pick.random() < 0.05:
            resolves = answer = None
        facts = resolves, answer, chance, kind == "deadline", f"event {k // 2}"
        return Question(f"q{k}", opens, opens + life, *facts)

    def noisy(self, noise):
        return lambda question, time: shaded(question.chance_at(time), self.random.gauss(0, noise))

    def any_manner(self):
        pick = self.random.choice
        return {
            "habit": pick(list(HABITS)),
            "late": pick([0, 0, 0.5]),
            "skips": pick([0, 0.2]),
            "withdraws": pick([0, 0, 0.3]),
        }

    def source(self, name, say, *, habit="once", late=0, skips=0, withdraws=0, questions=None):
        """It starts after up to that share of a life, and may skip or withdraw, by chance."""
        pick = self.random
        for question in self.questions if questions is None else questions:
            if pick.random() < skips:
                continue
            life = question.closes - question.opens
            start = question.opens + life * late * pick.random()
            times = [start + share * life for share in HABITS[habit](pick)]
            times = [time for time in times if time < question.ends - 0.001]
            for time in times:
                is_withdrawn = time == times[-1] and pick.random() < withdraws
                until = time + life * pick.uniform(0.1, 0.5) if is_withdrawn else None
                self.rows += question.rows(name, say(question, time), time, until)

    def add_last_rows(self, name):
        """It states each early answer as that is recorded, which is too late to count."""
        for question in self.yes_or_no:
            if question.resolves < question.closes:
                self.rows += question.rows(name, float(question.answer), question.resolves)

    def add_references(self):
        """One forecasts long before the others, and one on the day."""
        self.references = ["climatology", "market"]
        for question in self.questions:
            self.rows += question.rows("climatology", question.chance, question.opens - 50)
        self.source("market", self.noisy(0.1), **self.any_manner())

    def add_rows_that_do_not_count(self):
        """Each tells lies about its question, and would open it early."""
        for question in self.random.sample(self.resolved, 20):
            wrong = next(iter(question.chance)) if question.is_choice else not question.answer
            opens = question.opens - 9
            lie = question._replace(opens=opens, closes=opens + 2, resolves=opens + 1, answer=wrong)
            faults = [{"forecaster": None}, {"forecaster": " "}, {"status": "annulled"}]
            faults += [{"point_probability": value} for value in (None, 1.5, math.nan)]
            fault = {"topic": "a lie", "event": "a lie", **self.random.choice(faults)}
            self.rows += [row._replace(**fault) for row in lie.rows("junk", question.chance, opens)]
            self.rows += question.rows(None, question.chance, opens)
        if not self.missing & {"forecast_at", "resolved_at"}:
            for question in self.resolved:
                self.rows += question.rows("too late", question.chance, question.resolves + 1)
        for question in self.yes_or_no:
            said = 1 if question is self.yes_or_no[0] else 2 + 98 * question.chance
            self.rows += question.rows("in percent", said, question.opens - 3)

    def untidied(self):
        if self.random.random() < 0.5:
            self.add_references()
        if self.random.random() < 0.5:
            self.add_rows_that_do_not_count()
        return self

    def write(self, db, rows=None):
        """In place of what is there, without the columns that it lacks."""
        db.execute("TRUNCATE forecast_resolution")
        names = [name for name in Row._fields if name not in self.missing]
        with db.connection.cursor().copy(
            f"COPY forecast_resolution ({', '.join(names)}) FROM STDIN"
        ) as copy:
            for row in self.rows if rows is None else rows:
                copy.write_row([_cell(name, getattr(row, name)) for name in names])
        for name in self.references:
            db.execute("SELECT skill.register_source(%s, 'reference')", name)


def _cell(column, value):
    return day(value) if column in TIMES and value is not None else value
