"""How often sources forecast. Each gives the parts of a life of 90 days at which it does."""

from itertools import accumulate, count, takewhile


def every(days):
    return lambda _: [start / 90 for start in range(0, 90, days)]


def at_random(generator):
    waits = (generator.expovariate(90 / 60) for _ in count())
    return list(takewhile(lambda share: share < 1, accumulate(waits, initial=0)))


HABITS = {
    "once": every(90),
    "once, and corrects itself minutes later": lambda _: [0, 10 / (90 * 24 * 60)],
    "twice": every(45),
    "monthly": every(30),
    "at random, every 60 days on average": at_random,
    "weekly": every(7),
    "weekly on half of the questions": lambda pick: every(pick.choice([7, 90]))(pick),
    "every second day": every(2),
}
