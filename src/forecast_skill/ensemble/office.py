"""Who takes part in a trial of what each source adds, read from one snapshot."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Self

from forecast_skill.db.database import Database
from forecast_skill.db.limits import require_few_contributors
from forecast_skill.db.policy import Policy
from forecast_skill.errors import Failure
from forecast_skill.judging.scored import Scored
from forecast_skill.judging.versions import Versions

_REFERENCES = "SELECT forecaster FROM skill._sources WHERE kind = 'reference'"


@dataclass(frozen=True)
class Office:
    policy: Policy
    scored: Scored
    versions: Versions
    #: Whatever their standing: one that is poor alone can know something that the rest do not.
    names: list[str]
    #: The newest version of the source that is given.
    given: str | None
    fewest: int
    notes: list[str]

    @classmethod
    def read(cls, database: Database, given: str | None = None, fewest: int | None = None) -> Self:
        database.value("SELECT skill._require('contribution', 'question')")
        database.value("SELECT skill._require_true_record()")
        if given is not None:
            database.value("SELECT skill._require_source(%s)", [given])
        policy = replace(Policy.load(database), ensemble="learned")
        fewest = fewest or policy.min_questions
        require_few_contributors(database, fewest)
        scored, versions = Scored.read(database, policy), Versions.read(database)

        references = {name for (name,) in database.connection.execute(_REFERENCES)} - {given}
        contenders = scored.forecasts.keys() - references
        answered: dict[str, set[int]] = defaultdict(set)
        for name in contenders:
            numbers = scored.forecasts[name]["question"]
            answered[versions.newest(name)].update(numbers[scored.questions["has_id"][numbers]])
        enough = {seat for seat, own in answered.items() if len(own) >= fewest}
        if given is not None and (given := versions.newest(given)) not in enough:
            cause = f'"{given}" has fewer than {fewest} scored questions'
            raise Failure(cause, "Give another source, or lower --min-questions.")

        left_out = {
            "References left out": len(scored.forecasts) - len(contenders),
            f"Sources left out with fewer than {fewest} questions": len(answered) - len(enough),
        }
        notes = [f"{why}: {count:,}." for why, count in left_out.items() if count]
        names = [name for name in contenders if versions.newest(name) in enough]
        return cls(policy, scored, versions, names, given, fewest, notes)
