"""How several ways of mixing the sources would have scored, on the same questions."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from forecast_skill.judging.twins import brier_loss, mix
from forecast_skill.judging.versions import Versions
from forecast_skill.results import EnsembleScore

#: A yes/no question or an option: its outcome, its forecasters and their probabilities.
Asked = tuple[bool, Sequence[str], Sequence[float]]

# A source that answered only a few easy questions is not the best.
_SHARE_OF_THE_MOST_ACTIVE = 0.9


class Scoreboard:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self.losses: dict[str, list[float]] = {
            "everyone_equally": [],
            "members_equally": [],
            "members_weighted": [],
        }
        #: Questions left out of every ensemble, because no member answered them.
        self.unanswered = 0
        self._answers: Counter[str] = Counter()
        self._own_losses: defaultdict[str, float] = defaultdict(float)

    def score(
        self,
        outcome: bool,
        forecasters: Sequence[str],
        probabilities: Sequence[float],
        merits: Mapping[str, float],
    ) -> None:
        """One yes/no question, on its last forecasts. Merits name the voices."""
        self.score_options([(outcome, forecasters, probabilities)], merits)

    def score_options(self, options: Sequence[Asked], merits: Mapping[str, float]) -> None:
        """The same for the options of one question, each of which is half of its loss."""
        everyone, part = options[0][1], 1 / min(len(options), 2)
        members = self._versions.latest_among(name for name in everyone if name in merits)
        if not members:
            self.unanswered += 1
            return
        weights = [merits[name] for name in members]
        mixed, own = dict.fromkeys(self.losses, 0.0), dict.fromkeys(everyone, 0.0)
        for outcome, forecasters, probabilities in options:
            answers = dict(zip(forecasters, probabilities, strict=True))
            said = [answers[name] for name in members]
            mixes = (fmean(probabilities), fmean(said), mix(said, weights))
            for name, probability in zip(mixed, mixes, strict=True):
                mixed[name] += part * brier_loss(probability, outcome)
            for name, probability in answers.items():
                own[name] += part * brier_loss(probability, outcome)
        for name, loss in mixed.items():
            self.losses[name].append(loss)
        for name, loss in own.items():
            self.credit(name, [loss])

    def credit(self, name: str, losses: Sequence[float]) -> None:
        """A source's own losses, on questions that the ensembles are scored on."""
        if losses:
            self._answers[name] += len(losses)
            self._own_losses[name] += sum(losses)

    def scores(self) -> list[EnsembleScore]:
        if not self._answers:
            return []
        enough = _SHARE_OF_THE_MOST_ACTIVE * max(self._answers.values())
        brier, best = min(
            (self._own_losses[name] / n, name) for name, n in self._answers.items() if n >= enough
        )
        return [
            *(
                EnsembleScore(name, None, len(losses), fmean(losses))
                for name, losses in self.losses.items()
                if losses
            ),
            EnsembleScore("best_in_hindsight", best, self._answers[best], brier),
        ]
