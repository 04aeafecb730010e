"""What each source adds to the learned ensemble, and which of them to keep."""

from collections.abc import Callable, Sequence

import numpy as np

from forecast_skill.ensemble.likeness import Gaps
from forecast_skill.ensemble.office import Office
from forecast_skill.ensemble.trial import Trial
from forecast_skill.judging.figures import Flags, Floats
from forecast_skill.results import Contribution, Contributions
from forecast_skill.text import visible_name

_TOLERANCE = 0.005
_EVENTS_TO_TRUST = 500


def contributions(
    office: Office, deadline: float = np.inf, show: Callable[[str], None] = lambda _: None
) -> Contributions:
    if not office.names:
        return Contributions(Contribution, [], office.notes)
    trial = Trial(office.scored, office.names, office.versions)
    names = list(dict.fromkeys(map(office.versions.newest, trial.lives.names)))
    given = np.array([name == office.given for name in names])
    everyone, each = np.ones(len(names), bool), np.eye(len(names), dtype=bool)
    tried: dict[bytes, Floats] = {}

    def losses(seats: Flags) -> Floats:
        if (key := seats.tobytes()) not in tried:
            show(f"Tried {len(tried)} of about {(3 - given.any()) * len(names)} ensembles.")
            tried[key] = trial.losses(seats, deadline)
        return tried[key]

    def brier(seats: Flags) -> float:
        return round(float(losses(seats).mean()), 10)

    gains = [
        losses(given) - losses(given | one) if given.any() else losses(~one) - losses(everyone)
        for one in each
    ]
    adds, alone = np.mean(gains, axis=1).round(10), np.array([brier(given | one) for one in each])
    # Among copies, who adds a hair more is chance. The one to keep is the best on its own.
    usefulness = np.round(adds / max(_TOLERANCE * brier(everyone), 1e-10))
    best_first = np.lexsort((alone, -usefulness)).tolist()
    kept = _kept(brier, [seat for seat in reversed(best_first) if not given[seat]], everyone)

    tier, gaps = -(given.astype(int) + kept), Gaps.of(trial, office.fewest)
    originals = gaps.originals(sorted(best_first, key=tier.item))
    rows = []
    for seat in np.lexsort((-adds, tier)).tolist():
        margin = trial.margin(gains[seat], office.policy.confidence)
        mean, low, high = (
            None if given[seat] else float(adds[seat] + side * margin) for side in (0, -1, 1)
        )
        nearest, likeness = gaps.nearest(seat)
        like, original = (None if s is None else names[s] for s in (nearest, originals.get(seat)))
        keep = bool(kept[seat])
        rows.append(Contribution(names[seat], mean, low, high, like, likeness, keep, original))

    result = Contributions(Contribution, rows, office.notes)
    result.questions = len(trial.questions)
    result.brier, result.kept_brier = brier(everyone), brier(kept)
    events = trial.answered(trial.event).sum(axis=0)
    if (is_short := ~kept & (events < _EVENTS_TO_TRUST)).any():
        seat = int(np.where(is_short, events, np.inf).argmin())
        result.warnings["short_record"] = (
            f"{is_short.sum()} of those not kept have under {_EVENTS_TO_TRUST} events, such as "
            f"{visible_name(names[seat])} with {events[seat]:.0f}: on so few, a source that knows "
            "something of its own may be dropped"
        )
    return result


def _kept(brier: Callable[[Flags], float], order: Sequence[int], kept: Flags) -> Flags:
    """Drops those seats in turn, wherever a new fit of the rest stays near the best so far.

    Copies each add nothing, yet the last of them stays.
    """
    best = brier(kept)
    for seat in order:
        rest = kept & (np.arange(len(kept)) != seat)
        if rest.any() and brier(rest) <= (1 + _TOLERANCE) * best:
            kept, best = rest, min(best, brier(rest))
    return kept
