"""What to do about each source: one action, from all that the report knows of it.

Its standing, its rank on equal terms, what it adds and its diagnosis can each point another way.
The first rule that matches decides, and its words account for the findings that seem to differ.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from forecast_skill.report.series import is_used_though_out
from forecast_skill.results import BREAKDOWNS, FAULTS, MEMBERS, OUT, Contribution, Row
from forecast_skill.text import signed, visible_name

# A member is worth a new version only for a gain in skill that would show on the leaderboard.
_WORTH_CORRECTING = 0.02
_MOST_NAMED = 3


class Action(StrEnum):
    """The most urgent first."""

    CHECK = "Check its record"
    REPAIR = "Repair it"
    STOP_USING = "Stop using it"
    RECALIBRATE = "Recalibrate it"
    PIN = "Pin it"
    DISCOUNT = "Discount its rank"
    SWITCH_OFF = "Switch it off"
    SPARE = "Drop it if it costs"
    WAIT = "Leave it running"


@dataclass(frozen=True)
class Advice:
    forecaster: str
    action: Action
    why: str


def advise(
    sources: Sequence[Row], worth: Sequence[Contribution], models: Sequence[Row]
) -> list[Advice]:
    """For each source that needs any. One that forecasts series too is advised on its questions."""
    by_name = {row["forecaster"]: row for row in sources}
    # Beside a source that knew the outcomes, all the others would seem to add nothing.
    if any(_is_in_doubt(by_name[row.forecaster]) for row in worth if row.keep is not False):
        worth = []
    office = _Office(by_name, {row.forecaster: row for row in worth})
    found = {advice.forecaster: advice for advice in _on_series(models)}
    for name, source in office.sources.items():
        if source["n"] or source["cause"] in BREAKDOWNS:
            found.pop(name, None)
            if advice := office.advice(source):
                found[name] = advice
    return sorted(found.values(), key=lambda advice: list(Action).index(advice.action))


@dataclass(frozen=True)
class _Office:
    sources: Mapping[str, Row]
    worth: Mapping[str, Contribution]

    def advice(self, source: Row) -> Advice | None:
        is_settled = source["standing"] == "reference" or source["is_replaced"]
        if is_settled or (source["cause"] == "operator" and not source["pinned"]):
            return None
        if _is_in_doubt(source):
            return Advice(source["forecaster"], Action.CHECK, _doubt(source))
        chosen = self._for_one_out(source) if source["standing"] in OUT else self._else(source)
        if not chosen:
            return None
        action, why = chosen
        return Advice(source["forecaster"], action, f"{why} {_on_equal_terms(source)}".rstrip())

    def _keep(self, source: Row) -> bool | None:
        return row.keep if (row := self.worth.get(source["forecaster"])) else None

    def _for_one_out(self, source: Row) -> tuple[Action, str] | None:
        keep, correction = self._keep(source), _correction(source)
        if source["cause"] in BREAKDOWNS:
            # A reason starts with what was found.
            found = source["reason"].split(". ")[0]
            return Action.REPAIR, f"{found}. Look at what feeds it. A check sees when it is mended."
        state = "It is in shadow" if source["standing"] == "shadow" else "It is retired"
        state += " for doing worse than the base rate" + " lately" * (source["cause"] == "window")
        if correction and keep is not False:
            knows = ", but it knows something that the others do not" * bool(keep)
            return Action.RECALIBRATE, f"{state}{knows}. {correction}"
        if keep and source["in_ensemble"]:
            return None
        if keep:
            why = "but it knows something that the others do not: the ensemble is better with it"
            return Action.PIN, f"{state}, {why}. With `source pin` it is heard, at a fitted weight."
        state += ", and the ensemble gains nothing from it" * (keep is False)
        if source["pinned"] or source["in_use"]:
            used = "it is pinned in the ensemble" if source["pinned"] else "your engine uses it"
            return Action.STOP_USING, f"{state}. Yet {used}."
        if keep is False or source["final"]:
            never = " Its retirement is final." * bool(source["final"])
            return Action.SWITCH_OFF, f"{state}.{never}"
        return Action.WAIT, f"{state}, but it can still earn a place if it goes on forecasting."

    def _else(self, source: Row) -> tuple[Action, str] | None:
        """For a member, or a source that no check has ranked."""
        keep, is_member = self._keep(source), source["standing"] in MEMBERS
        if is_member and keep is not False and (correction := _correction(source)):
            return Action.RECALIBRATE, f"It is a member, and could do better. {correction}"
        if _is_flattered(source):
            adds = " The ensemble would do as well without it." * (keep is False)
            return Action.DISCOUNT, f"Its questions were easier than the others'.{adds}"
        is_best = (source["adjusted_rank"] or source["rank"]) == 1
        if is_member and keep is False and not is_best and not source["pinned"]:
            return self._spare(source)
        return None

    def _spare(self, source: Row) -> tuple[Action, str] | None:
        """The trial kept others in its place, and some of those may not be heard today."""
        stay = [self.sources[name] for name, row in self.worth.items() if row.keep is not False]
        unheard = [row["forecaster"] for row in stay if not row["in_ensemble"]]
        original = self.worth[source["forecaster"]].copy_of
        if len(unheard) == len(stay) or original in unheard:
            return None
        why = "It is a member, but the ensemble would do as well without it"
        if original and self.worth[original].keep is not False:
            why = f"It is a member, but it says nearly what {visible_name(original)} does"
        elif needed := [name for name in unheard if self.worth[name].keep]:
            why += f", once it hears {_listed(needed)}"
        return Action.SPARE, f"{why}. Keeping it does no harm."


def _is_in_doubt(source: Row) -> bool:
    """While the probe warns of its late answers, and for good if they are most of its record."""
    return bool(source["is_newly_late"] or 2 * source["late_answers"] > (source["n"] or 0))


def _doubt(source: Row) -> str:
    return (
        f"It gave or changed {source['late_answers']:,} of its answers after a check had seen "
        "those questions resolved, so it may have known the outcomes. If that was a backtest, its "
        "rank and weight mean nothing: delete those rows, or exclude them with "
        "`source register NAME --knowledge-cutoff DATE`. A late import needs nothing."
    )


def _correction(source: Row) -> str | None:
    """Where correcting it would pay. A large office has only the last check's diagnoses."""
    how = "`explain` gives the correction, to run as a new version."
    if source["diagnosis"]:
        corrected, now = source["recalibrated_skill"], source["uncorrected_skill"]
        least = now + _WORTH_CORRECTING if source["standing"] in MEMBERS else max(now, 0)
        if corrected is None or corrected <= least:
            return None
        gain = f"its skill would have been {signed(corrected)} in place of {signed(now)}"
        return f"It {FAULTS[source['diagnosis']]}: corrected, {gain}. {how}"
    return source["mendable"] and f"It {FAULTS[source['mendable']]}, and {how}"


def _is_flattered(source: Row) -> bool:
    """By the questions that it chose: on equal terms it loses the lead, or a quarter of places."""
    fall = (source["adjusted_rank"] or 0) - (source["plain_rank"] or 0)
    if fall <= 0 or (source["answered"] or 1) == 1:
        return False
    return bool(source["plain_rank"] == 1 or 4 * fall >= source["compared"])


def _on_equal_terms(source: Row) -> str:
    if not _is_flattered(source):
        return ""
    return (
        f"It answered {source['answered']:.0%} of the questions, and on equal terms it ranks "
        f"{source['adjusted_rank']} of {source['compared']:,}, not {source['plain_rank']}."
    )


def _on_series(models: Sequence[Row]) -> Iterator[Advice]:
    verdicts = defaultdict(list)
    for model in models:
        if model["standing"]:
            verdicts[model["forecaster"]].append(model)
    for name, own in verdicts.items():
        if used := [model["series"] for model in own if is_used_though_out(model)]:
            why = f"It is out on {_listed(used)}, yet it is pinned there, or your engine uses it."
            yield Advice(name, Action.STOP_USING, f"{why} `skill.series_weights` has a better mix.")
        elif all(model["final"] for model in own) and any(m["cause"] != "operator" for m in own):
            where = _listed([model["series"] for model in own])
            why = f"It did worse than the random walk, and its retirement is final on {where}."
            yield Advice(name, Action.SWITCH_OFF, why)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
    return ", ".join(map(visible_name, names[:_MOST_NAMED])) + more
