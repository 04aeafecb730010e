"""What to do about each source: one action, from all that the report knows of it.

Its standing, its rank on equal terms, what it adds and its diagnosis can each point another way.
The first rule that matches decides, and its words account for the findings that seem to differ.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from forecast_skill.report.series import is_used_though_out
from forecast_skill.results import FAULTS, MEMBERS, OUT, Contribution, Row
from forecast_skill.text import late_answers, signed, visible_name

_MOST_NAMED = 3
_SYMPTOMS = {
    "stuck": "repeating one probability",
    "inverted": "saying the opposite of the others",
    "percent": "giving percentages",
}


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


class Advice(NamedTuple):
    action: Action
    why: str

    def urgency(self) -> int:
        return list(Action).index(self.action)

    def adding(self, sentence: str) -> "Advice":
        return Advice(self.action, f"{self.why} {sentence}")


def advise(
    sources: Sequence[Row], worth: Sequence[Contribution], models: Sequence[Row]
) -> dict[str, Advice]:
    """For each source that needs any, the most urgent first."""
    # Beside a source that knew the outcomes, any other would seem to add nothing.
    if any(map(_is_in_doubt, sources)):
        worth = [replace(row, keep=row.keep or None) for row in worth]
    office = _Office({row["forecaster"]: row for row in sources}, {w.forecaster: w for w in worth})
    on_series = defaultdict(list)
    for model in models:
        if model["standing"]:
            on_series[model["forecaster"]].append(model)

    found = {}
    for name in {**office.sources, **on_series}:
        source = office.sources.get(name)
        first = office.advice(source) if source else None
        if first and name in on_series:
            first = first.adding("This is about its forecasts of questions.")
        second = _on_series(
            on_series.get(name, []), has_questions=bool(source and source["record"])
        )
        if either := [advice for advice in (first, second) if advice]:
            found[name] = min(either, key=Advice.urgency)
    return dict(sorted(found.items(), key=lambda item: item[1].urgency()))


@dataclass(frozen=True)
class _Office:
    sources: Mapping[str, Row]
    worth: Mapping[str, Contribution]

    def advice(self, source: Row) -> Advice | None:
        if _is_in_doubt(source):
            return Advice(Action.CHECK, late_answers(source["late_answers"]))
        if source["standing"] == "reference" or source["is_replaced"]:
            return None
        if source["cause"] == "operator":
            return None
        keep = row.keep if (row := self.worth.get(source["forecaster"])) else None
        advice = (
            _when_out(source, keep) if source["standing"] in OUT else self._when_in(source, keep)
        )
        if advice and _is_flattered(source):
            return advice.adding(
                f"It answered {source['answered']:.0%} of the questions, and on equal terms it "
                f"ranks {source['adjusted_rank']} of {source['compared']:,}, "
                f"not {source['plain_rank']}."
            )
        return advice

    def _when_in(self, source: Row, keep: bool | None) -> Advice | None:
        """For a member, or a source that no check has ranked."""
        is_member = source["standing"] in MEMBERS
        if is_member and source["mendable"] and keep is not False:
            why = f"It is a member, and could do better. {_correction(source)}"
            return Advice(Action.RECALIBRATE, why)
        if _is_flattered(source):
            return Advice(Action.DISCOUNT, "Its questions were easier than those of the others.")
        is_best = (source["adjusted_rank"] or source["rank"]) == 1
        if is_member and keep is False and not is_best and not source["pinned"]:
            return self._spare(source)
        return None

    def _spare(self, source: Row) -> Advice | None:
        """The trial kept others in its place, so those must be heard today."""
        stay = {name: row.keep for name, row in self.worth.items() if row.keep is not False}
        heard = {name for name in stay if self.sources.get(name, {}).get("in_ensemble")}
        original = self.worth[source["forecaster"]].copy_of
        if original in heard:
            why = f"it says nearly what {visible_name(original)} does"
        elif original in stay or not heard or any(stay[name] for name in stay.keys() - heard):
            return None
        else:
            why = "the ensemble would do as well without it"
        return Advice(Action.SPARE, f"It is a member, but {why}. Keeping it does no harm.")


def _when_out(source: Row, keep: bool | None) -> Advice | None:
    if symptom := _SYMPTOMS.get(source["breakdown"]):
        then = "run `source reinstate`" if source["final"] else "a check lets it back in by itself"
        why = f"A check found it {symptom}. Look at what feeds it. Once that is mended, {then}."
        return Advice(Action.REPAIR, why)

    state = _state(source)
    if keep:
        state += ", but it knows something that the others do not"
    elif keep is False:
        state += ", and as it is, the ensemble gains nothing from it"
    if not keep and (source["pinned"] or source["in_use"]):
        used = "it is pinned in the ensemble" if source["pinned"] else "your engine uses it"
        return Advice(Action.STOP_USING, f"{state}. Yet {used}.")
    if source["mendable"]:
        return Advice(Action.RECALIBRATE, f"{state}. {_correction(source)}")
    if keep:
        pin = Advice(Action.PIN, f"{state}. With `source pin` it is heard, at a fitted weight.")
        return None if source["in_ensemble"] else pin
    if source["final"]:
        return Advice(Action.SWITCH_OFF, f"{state}. Its retirement is final.")
    if keep is False:
        return Advice(Action.SWITCH_OFF, f"{state}.")
    return Advice(Action.WAIT, f"{state}. It can still earn a place if it goes on forecasting.")


def _state(source: Row) -> str:
    standing = "It is in shadow" if source["standing"] == "shadow" else "It is retired"
    if source["cause"] == "record" and source["record_skill"] >= 0:
        return f"{standing} until its lead over the base rate is larger"
    lately = " lately" if source["cause"] == "window" else ""
    return f"{standing} for doing worse than the base rate{lately}"


def _is_in_doubt(source: Row) -> bool:
    """While the probe warns of its late answers, and for good if they are most of its record."""
    return bool(source["is_newly_late"] or 2 * source["late_answers"] > source["record"])


def _correction(source: Row) -> str:
    """A large office has only the last check's diagnosis, without its figures."""
    found = f"It {FAULTS[source['mendable']]}"
    if source["recalibrated_skill"] is not None:
        found += f": corrected, its skill would have been {signed(source['recalibrated_skill'])}"
        found += f" in place of {signed(source['uncorrected_skill'])}"
    return f"{found}. `explain` gives the correction, to run as a new version."


def _is_flattered(source: Row) -> bool:
    """By the questions that it chose: on equal terms it loses the lead, or a quarter of places."""
    if source["fall"] <= 0 or (source["answered"] or 1) == 1:
        return False
    return bool(source["plain_rank"] == 1 or 4 * source["fall"] >= source["compared"])


def _on_series(verdicts: Sequence[Row], *, has_questions: bool) -> Advice | None:
    """From one model's verdict on each of its series."""
    if used := [row["series"] for row in verdicts if is_used_though_out(row)]:
        how = "it is pinned there"
        if verdicts[0]["in_use"]:
            how = "your engine uses it. `skill.series_weights` has a mix without it"
        return Advice(Action.STOP_USING, f"It is out on {_listed(used)}, yet {how}.")
    is_over = all(row["final"] for row in verdicts) and not has_questions
    if is_over and any(row["cause"] != "operator" for row in verdicts):
        where = _listed([row["series"] for row in verdicts])
        why = f"It did worse than the random walk, and its retirement is final on {where}."
        return Advice(Action.SWITCH_OFF, why)
    return None


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(map(visible_name, names[:_MOST_NAMED]))
    return f"{shown} and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else shown
