"""What a reference loses on choice questions: twins of the parts of skill._scored."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from forecast_skill.judging.clock import Times, by_time
from forecast_skill.judging.figures import Floats

#: How many options, or 0 for yes or no; and numbers that those with the same options share, those
#: with the same winner too, and that of the question.
CHOICE = np.dtype(
    [
        *((number, ">i4") for number in ("options", "family", "result", "question")),
        *((flag, "?") for flag in ("has_catch_all", "is_catch_all")),
    ]
)
Choices = NDArray[np.void]


def rates_loss(alike: Any, total: Any, squares: Any) -> Floats:
    """skill._rates_loss."""
    loss = ((total - alike) ** 2 + squares - alike**2) / (2 * total**2)
    return np.where(alike > total * (1 - 1e-7), 0.0, loss)


def base_rate_losses(choices: Choices, weight: Floats, fewest: int) -> Floats:
    """`own` for one source's questions, and `pooled` for everyone's."""
    _, family = np.unique(choices["family"], return_inverse=True)
    _, result = np.unique(choices["result"], return_inverse=True)
    alike = np.bincount(result, weight)[result].astype(np.float64)
    total, squares = (np.bincount(family, weight * each)[family] for each in (1, alike))
    _, once = np.unique(choices["question"], return_index=True)
    is_small = np.bincount(family[once])[family] < fewest
    losses = rates_loss(alike, total, squares)
    losses[is_small] = _small_family_losses(choices[is_small], weight[is_small])
    return losses


def _small_family_losses(choices: Choices, weight: Floats) -> Floats:
    """The options are alike but for the catch-all, whose rate is that among as many options."""
    options, has_one = choices["options"].astype(np.intp), choices["has_catch_all"]
    won, total = (
        np.bincount(options, weight * each)[options] for each in (choices["is_catch_all"], has_one)
    )
    rate = np.divide(won, total, out=1 / options, where=has_one)
    others = (1 - rate) / np.maximum(options - 1, 1)
    chance = np.where(choices["is_catch_all"], rate, others)
    return rates_loss(chance, 1, rate**2 + (1 - rate) * others)


def by_result(results: ArrayLike, losses: ArrayLike) -> Floats:
    """Those losses as a table, in which the number of a result finds its own."""
    numbers = np.asarray(results, np.intp)
    table = np.zeros(numbers.max(initial=0) + 1)
    table[numbers] = losses
    return table


def known_counts(
    choices: Choices, weight: Floats, forecast_at: Times, due_at: Times
) -> tuple[Floats, Floats, Floats]:
    """What `known` gives `rates_loss`, for one source's questions."""
    dated = by_time(due_at)
    known = np.searchsorted(due_at[dated], forecast_at)

    def among_the_first(counts: Any, key: str, values: Floats) -> Floats:
        """For each question, the sum of values over so many dated ones, if they share its key."""
        start = choices[key].astype(np.int64) * (len(values) + 1)
        places = start[dated] + np.arange(len(values))
        order = np.argsort(places)
        sums = np.concatenate([[0], np.cumsum(values[order])])
        first, end = np.searchsorted(places[order], [start, start + counts])
        return np.asarray(sums[end] - sums[first], np.float64)

    weights, options = weight[dated], choices["options"]
    places = np.zeros(len(choices), np.intp)
    places[dated] = np.arange(1, len(dated) + 1)
    risen_to = 1 + among_the_first(places, "result", weights)[dated]
    return (
        1 + among_the_first(known, "result", weights),
        options + among_the_first(known, "family", weights),
        options + among_the_first(known, "family", weights * (2 * risen_to - weights)),
    )


def largest_lead(options: Any, squares: Floats, known_squares: Floats) -> Floats:
    """A bound on what a forecast can gain on the reference, whichever option happens.

    The arguments are the sums of their squared probabilities. On option j it gains p_j - k_j, and
    half the difference of those sums; by Cauchy and Schwarz, they also limit how far one
    probability can be from 1 / options. The winner plays no part, as a bet's stake requires.
    """
    spread = sum(np.sqrt((each - 1 / options).clip(min=0)) for each in (squares, known_squares))
    lead = np.minimum(np.sqrt(1 - 1 / options) * spread, 1)
    return np.asarray(lead + (known_squares - squares) / 2, np.float64)
