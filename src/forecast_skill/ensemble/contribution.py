"""What each source adds to the learned ensemble, and which of them to keep."""

from collections.abc import Callable, Sequence

import numpy as np

from forecast_skill.ensemble.office import Office
from forecast_skill.ensemble.trial import Gain, Trial
from forecast_skill.judging.figures import Flags
from forecast_skill.results import Contribution, Contributions

# A gain is useful from this share of the Brier of all.
_USEFUL = 0.005


def contributions(
    office: Office, deadline: float = np.inf, show: Callable[[str], None] = lambda _: None
) -> Contributions:
    if not office.names:
        return Contributions(Contribution, [], office.notes)
    trial = Trial(office, deadline, show)
    names = list(dict.fromkeys(map(office.versions.newest, trial.lives.names)))
    given, each = np.array([name == office.given for name in names]), np.eye(len(names), dtype=bool)
    whole = np.ones(len(trial.questions), np.bool_)

    order = _best_first(trial, given, whole)
    kept = _kept(trial, order, given, whole)
    gains = [_adds(trial, given, seat, whole) for seat in range(len(names))]

    def keep(seat: int) -> bool | None:
        if given[seat] or not kept[seat]:
            return bool(kept[seat])
        to_the_kept = trial.gain(kept & ~each[seat], kept, trial.answered[seat])
        return True if to_the_kept.low > 0 else None

    keeps = list(map(keep, range(len(names))))
    tier = np.array([(True, None, False).index(answer) for answer in keeps]) - given
    originals = trial.gaps.originals(np.argsort(sorted(order, key=tier.item)))
    rows = []
    for seat in np.lexsort(([-gain.mean for gain in gains], tier)).tolist():
        mean, low, high = (x if np.isfinite(x) and not given[seat] else None for x in gains[seat])
        nearest, likeness = trial.gaps.nearest(seat)
        like = None if nearest is None else names[nearest]
        original = None if originals[seat] == seat else names[originals[seat]]
        n = int(trial.answered[seat].sum())
        rows.append(
            Contribution(names[seat], mean, low, high, like, likeness, keeps[seat], original, n)
        )

    result = Contributions(Contribution, rows, office.notes)
    result.questions, result.brier = len(trial.questions), trial.brier(trial.everyone, whole)
    cost = Gain(0, 0, 0) if kept.all() else _cost_of_picking(trial, given)
    result.kept_brier, result.kept_brier_low, result.kept_brier_high = (
        result.brier + each if np.isfinite(each) else None for each in cost
    )
    return result


def _useful_gain(trial: Trial, on: Flags) -> float:
    return max(_USEFUL * trial.brier(trial.everyone, on), 1e-10)


def _adds(trial: Trial, given: Flags, seat: int, on: Flags) -> Gain:
    """What a seat adds to the given source, or else to all others, on questions it answered."""
    itself = np.arange(len(given)) == seat
    others = given if given.any() else ~itself
    return trial.gain(others, others | itself, on & trial.answered[seat])


def _best_first(trial: Trial, given: Flags, on: Flags) -> list[int]:
    """Orders the seats by what they add, and where that is alike, by their Brier alone."""
    useful = _useful_gain(trial, on)
    adds = np.nan_to_num([_adds(trial, given, seat, on).mean for seat in range(len(given))])
    alone = [trial.brier(given | one, on) for one in np.eye(len(given), dtype=bool)]
    return list(map(int, np.lexsort(np.array([alone, -np.round(adds / useful), ~given]))))


def _kept(trial: Trial, best_first: Sequence[int], given: Flags, on: Flags) -> Flags:
    """Drops the seats in turn, as long as those questions rule out a useful gain from keeping them.

    Each of many equals adds next to nothing, so what is lost is counted for all of them together.
    """
    everyone = kept = trial.everyone
    useful = _useful_gain(trial, on)
    for seat in reversed(best_first):
        rest = kept & (np.arange(len(kept)) != seat)
        if given[seat] or not rest.any():
            continue
        own = trial.gain(rest, kept, on & trial.answered[seat])
        together = trial.gain(rest, everyone, on)
        # The order keeps those who were lucky on these outcomes, which flatters the intervals. The
        # distance has no luck in it: it is what the figure loses if the ensemble of all is right.
        is_near = trial.distance(rest, on) < useful
        is_needless = max(own.high, together.high) < useful and (is_near or together.high < 0)
        if is_needless or (is_near and trial.gaps.copies_one_of(seat, rest)):
            kept = rest
    return kept


def _cost_of_picking(trial: Trial, given: Flags) -> Gain:
    """What those who would have been kept before the last block then lost in it, beside all."""
    last = trial.is_in_last_block
    if last.all() or not last.any():
        return Gain()
    kept = _kept(trial, _best_first(trial, given, ~last), given, ~last)
    return trial.gain(kept, trial.everyone, last)
