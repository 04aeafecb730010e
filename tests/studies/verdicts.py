"""What nightly checks do to generated sources.

Offices of four sources answer ten questions every other day, with a base rate near 0.3. Under "YES
first", questions close after 30 days and YES resolves within 4; otherwise a question takes 7. A
source that breaks or drops is a member of skill +0.15 for its first 300 questions.

python -m tests.studies.verdicts [default | classic]
"""

import sys
from dataclasses import replace
from itertools import pairwise
from multiprocessing import Pool
from unittest.mock import patch

import numpy as np

from forecast_skill.history.nights import judge_nightly, schedule
from forecast_skill.judging import questions
from forecast_skill.judging.blocks import widened
from forecast_skill.judging.figures import Estimate, skill_of
from forecast_skill.judging.questions import estimates
from forecast_skill.judging.subject import Subject
from forecast_skill.terminal.output import table
from tests.support.policy import CLASSIC, DEFAULT_POLICY
from tests.support.scenarios import ASKED, QUESTIONS, SCENARIOS, Scenario

POLICIES = {"default": DEFAULT_POLICY, "classic": replace(CLASSIC, resamples=1000)}
OTHERS = (0.0, 0.1, 0.2)
BREAKS_AT, SKILL_BEFORE = 300, 0.15


def resampling_above(errors):
    """A whole record is resampled only to promote it, and that takes most of the time."""

    def some_estimates(records, policy):
        (own,) = records
        losses = own._losses(policy)[:2]
        plain = widened(Estimate(skill_of(*losses)), *losses, own._days * policy.is_steady)
        is_needed = len(own) == policy.window_size or (plain.skill or 0) > errors * plain.error
        return estimates(records, policy) if is_needed else [plain]

    return some_estimates


def nights(office, said, policy, resample_above=np.inf):
    """The day, the count of resolved questions and the verdict, in an office of four sources."""
    others = [office.source(skill) for skill in OTHERS]
    timeline = office.breakdowns([said, *others])[0] if policy.is_steady else ()
    histories = {Subject("source"): office.history(said, policy, timeline)}
    days = schedule(histories)
    each_night = judge_nightly(histories, days, policy)
    for _ in days:
        with patch.object(questions, "estimates", resampling_above(resample_above)):
            night = next(each_night)
        (now,) = night.standings.values()
        yield night.day, now.figures.n, now.verdict
        if now.verdict.final:
            return


def slightly_good(office, policy):
    judged = [
        v for *_, v in nights(office, office.source(0.05), policy) if v.standing != "unranked"
    ]
    members = [verdict.is_member for verdict in judged]
    return {
        "+0.05: ever retired, %": 100 * any(verdict.standing == "retired" for verdict in judged),
        "+0.05: final, %": 100 * judged[-1].final,
        "+0.05: changes of membership": sum(a != b for a, b in pairwise(members)),
        "+0.05: nights as a member, %": 100 * np.mean(members),
    }


def unskilled(office, policy):
    # No interval of a skill under one standard error is above zero.
    judged = [verdict for *_, verdict in nights(office, office.source(0), policy, 1)]
    return {
        "0: ever promoted, %": 100 * any(verdict.standing == "promoted" for verdict in judged),
        "0: final, %": 100 * judged[-1].final,
    }


def bad(office, policy):
    *_, (_, n, last) = nights(office, office.source(-0.5), policy)
    return {"-0.5: questions until final, median": n if last.final else np.inf}


def slightly_bad(office, policy):
    judged = [
        v for *_, v in nights(office, office.source(-0.1), policy) if v.standing != "unranked"
    ]
    return {"-0.1: nights as a member, %": 100 * np.mean([v.is_member for v in judged])}


def leaving_day(office, good, after, policy):
    """Of a good source that goes on to say `after`; NaN if it is no member by then."""
    said = np.where(np.arange(QUESTIONS) < BREAKS_AT, good, after)
    was_member = False
    for day, _, verdict in nights(office, said, policy):
        if day < ASKED[BREAKS_AT]:
            was_member = verdict.is_member
        elif not (was_member and verdict.is_member):
            return day if was_member else np.nan
    return np.inf


def breaking(office, policy):
    good = office.source(SKILL_BEFORE)

    def count(days, after):
        day = leaving_day(office, good, after, policy)
        return np.sum(days[BREAKS_AT:] <= day) if np.isfinite(day) else day

    return {
        "stuck on 0.5: forecasts until out, median": count(ASKED, 0.5),
        "inverted: forecasts until out, median": count(ASKED, 1 - good),
        "drops to -0.5: questions until out, median": count(office.resolved, office.source(-0.5)),
    }


def sound(office, policy):
    """To two decimals, as people give them, so that forecasts can be equal."""
    sources = [office.source(skill).round(2) for skill in (0.05, *OTHERS)]
    return {
        "sound: ever stuck or inverted, %": 100 * np.mean([*map(bool, office.breakdowns(sources))])
    }


def ever_retired(office, skill, policy):
    return any(v.standing == "retired" for *_, v in nights(office, office.source(skill), policy))


def by_evidence_alone(office, policy):
    retired = ever_retired(office, 0.05, replace(policy, retire_after=0))
    return {"+0.05 with retire_after = 0: ever retired, %": 100 * retired}


def good(office, policy):
    return {"+0.15: ever retired, %": 100 * ever_retired(office, 0.15, policy)}


def poor(office, policy):
    judged = nights(office, office.source(-0.2), policy)
    retired = (n for _, n, verdict in judged if verdict.standing == "retired")
    return {"-0.2: questions until retired, median": next(retired, np.inf)}


TRIALS = [slightly_good, unskilled, slightly_bad, bad, breaking, sound]
TRIALS += [by_evidence_alone, good, poor]


def simulate(trial, scenario, preset, runs=400):
    """Means over the runs, or medians where named. Both policies are given the same offices."""
    seed = [TRIALS.index(trial), SCENARIOS.index(scenario)]
    offices = (Scenario(scenario, np.random.default_rng([*seed, run])) for run in range(runs))
    results = [trial(office, POLICIES[preset]) for office in offices]
    return {
        name: (np.nanmedian if "median" in name else np.mean)([row[name] for row in results])
        for name in results[0]
    }


def main(preset):
    rows = []
    with Pool() as pool:
        for trial in TRIALS:
            cells = pool.starmap(simulate, [(trial, scenario, preset) for scenario in SCENARIOS])
            for name in cells[0]:
                figures = (f"{cell[name]:.4g}" for cell in cells)
                rows.append({preset: name, **dict(zip(SCENARIOS, figures, strict=True))})
    print(table(rows, list(rows[0])), flush=True)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ["default"]:
        main(chosen)
