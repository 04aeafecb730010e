"""Records whose skill follows from arithmetic, and untidy ones for properties.

Outcomes alternate, so the base rate is 0.5 and its Brier 0.25. A forecast that is off by e then
has loss e^2 and skill 1 - 4 e^2.
"""

from itertools import cycle, islice

from tests.support.office import day

GOOD = [0.3]  # Skill +0.64 on every question.
BAD = [0.7]  # Skill -0.96 on every question.
SLIGHTLY_GOOD = [0.1, 0.1, 0.68, 0.68]  # Skill +0.055, with a wide interval.
SLIGHTLY_BAD = [0.1, 0.1, 0.73, 0.73]  # Skill -0.086, with a wide interval.


def record(errors, n):
    """Probabilities and outcomes of n questions, off by each of the errors in turn."""
    outcomes = [k % 2 == 0 for k in range(n)]
    pairs = zip(islice(cycle(errors), n), outcomes, strict=True)
    return [1 - error if outcome else error for error, outcome in pairs], outcomes


def generated_rows(generator, prefix, sources=8):
    """Sources from sharp to perverse, with repeats, late rows and tied resolution times."""
    chances = [generator.betavariate(2, 3) for _ in range(140)]
    outcomes = [generator.random() < chance for chance in chances]
    return [
        (
            f"{prefix}{source}",
            f"q{k}",
            min(1, max(0, generator.gauss(chances[k], 0.05 * source))),
            outcomes[k],
            "resolved",
            day(k // 5 + generator.uniform(-6, 0.5)),
            day(k // 5),
        )
        for source in range(sources)
        for k in generator.sample(range(140), generator.randint(20, 140))
        for _ in range(generator.randint(1, 3))
    ]
