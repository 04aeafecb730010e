"""A verdict in words that can be forwarded: what was found, what follows, what would change it.

Every number here comes from the grounds or the policy, so that `explain` can show it.
"""

from dataclasses import dataclass

from forecast_skill.db.policy import Policy
from forecast_skill.judging.verdict import Grounds, Reason, Verdict
from forecast_skill.text import signed

REFERENCE = Reason("It is registered as a reference, so it is scored but never judged.")


@dataclass(frozen=True)
class Wording:
    grounds: Grounds
    policy: Policy
    is_series: bool
    #: "day" or "event", if the whole record turns on one.
    single_round: str | None

    def of(self, verdict: Verdict) -> Reason:
        if verdict.cause:
            return self._out(verdict, verdict.cause)
        if verdict.standing == "unranked":
            return self._unranked()
        if verdict.standing == "promoted":
            found = f"Clearly ahead of {self._rival} ({self._record})."
            outlook = "It stays promoted while its interval is above zero."
        else:
            found, bar = self._probation(), signed(-self.grounds.band)
            outlook = "It is promoted once it is clearly ahead, and goes into shadow if its "
            outlook += f"skill falls below {bar if self.grounds.band else 'zero'}."
        return Reason(found, "It is in the ensemble.", outlook)

    @property
    def _unit(self) -> str:
        return "resolved origins" if self.is_series else "questions"

    @property
    def _rival(self) -> str:
        return "the random walk" if self.is_series else "the base rate"

    @property
    def _record(self) -> str:
        return f"skill {signed(self.grounds.skill or 0)} over {self.grounds.n} {self._unit}"

    def _unranked(self) -> Reason:
        n, fewest = self.grounds.n, self.policy.min_questions
        found = f"It has {n} of the {fewest} {self._unit} that a verdict needs."
        if n >= fewest:
            found = f"Its skill cannot be worked out: {self._rival} is perfect on its {n} "
            found += f"{self._unit}. It gets a verdict once that changes."
        if self.policy.newcomers == "admit" and not self.is_series:
            return Reason(found, "Until then it is heard only where no member has answered.")
        return Reason(found, "Until then it is not in the ensemble.")

    def _probation(self) -> str:
        grounds, against = self.grounds, f"{self._rival} ({self._record})"
        if not grounds.skill:
            return f"Level with {against}."
        if grounds.skill < 0:
            return f"Behind {against}, but by so little that it could be luck."
        if grounds.rounds is not None:
            needed = f"{grounds.rounds_needed} {grounds.round_unit}"
            return (
                f"Ahead of {against}, but a promotion needs {needed}, and it has {grounds.rounds}."
            )
        if (grounds.low or 0) > 0:
            return f"Ahead of {against}, but not yet clearly enough for a promotion."
        return f"Ahead of {against}, but that could still be luck."

    def _out(self, verdict: Verdict, cause: str) -> Reason:
        grounds, (found, way_back) = self.grounds, self._fault(cause, verdict)
        if grounds.breakdown and grounds.breakdown != cause:
            found = f"{self._fault(grounds.breakdown, verdict)[0]} {found}"
        is_ranked = grounds.skill is not None and grounds.n >= self.policy.min_questions
        if cause != "record" and is_ranked and (grounds.skill or 0) > 0:
            why = "an average hides such a run" if cause == "evidence" else "it earned that earlier"
            found += f" Its whole record is ahead ({self._record}), but {why}."
        elif cause == "evidence" and is_ranked:
            found += f" Its whole record has {self._record}."
        if verdict.final:
            why = " under this policy" * (self.policy.final == "always")
            follows = f"It is retired, and that is final{why}, however well it forecasts later."
            return Reason(found, follows, "`source reinstate` would give it a fresh start.")

        if cause != "record" and is_ranked and (grounds.skill or 0) < grounds.band:
            way_back += f" and {self._recovery}"
        if verdict.standing == "retired":
            outlook = f"It can still earn a place, once {way_back}."
            return Reason(found, "It is retired from the ensemble.", outlook)
        outlook = f"It earns a place once {way_back}"
        if grounds.deadline is not None:
            outlook += f", and is retired if still behind at {grounds.deadline} {self._unit}"
        elif self.single_round and is_ranked:
            outlook += f". A record of one {self.single_round} cannot retire it"
        elif cause == "window":
            outlook += ", and is retired if it goes on doing worse"
        return Reason(found, "It is out of the ensemble for now.", f"{outlook}.")

    @property
    def _recovery(self) -> str:
        return f"its skill reaches {signed(self.grounds.band) if self.grounds.band else 'zero'}"

    def _fault(self, cause: str, verdict: Verdict) -> tuple[str, str]:
        """What was found, and what would end it."""
        grounds, policy, rival = self.grounds, self.policy, self._rival
        match cause:
            case "record" if (grounds.skill or 0) >= 0:
                found = f"Not behind {rival} ({self._record}), but a source that has been out"
                return f"{found} needs a larger lead to return.", self._recovery
            case "record":
                found, patience = f"Behind {rival} ({self._record})", policy.retire_after
                if verdict.standing == "retired" and 0 < patience <= grounds.n - verdict.member_n:
                    found += f", and it has not been a member for at least {patience} of them"
                return f"{found}.", self._recovery
            case "window":
                last = f"last {policy.window_size} {'forecasts' if self.is_series else 'questions'}"
                found = f"It fell clearly behind {rival} earlier, and still trails over its {last}."
                if (grounds.window_high or 0) < 0:
                    found = f"Over its {last} it trails {rival} by more than luck explains "
                    found += f"(skill {signed(grounds.window_skill or 0)} on those)."
                return found, f"its last {policy.window_size} no longer trail"
            case "evidence":
                bar, figure = f"{policy.retire_evidence:g}", f"evidence {grounds.evidence:.3g}"
                found = f"A run of its forecasts did worse than {rival}"
                if verdict.final and policy.final == "with_evidence":
                    final = f"where {policy.final_evidence:g} is final"
                    return f"{found}, by more than luck explains ({figure}, {final}).", ""
                found += f" ({figure}, where {bar} retires a source)."
                return found, f"good forecasts bring that evidence below {bar}"
            case "stuck":
                found = f"Stuck: it said {grounds.stuck_at:g} on each of its last"
                return f"{found} {grounds.stuck_for} questions.", "it says something else"
            case "inverted":
                found = "Inverted: its latest forecasts say the opposite of the other sources'"
                return f"{found} (correlation {grounds.correlation:+.2f}).", "it stops doing that"
        return "Its newest forecasts look like percentages.", "its newest are probabilities again"
