"""What nightly checks do to generated sources under each table of rules.

python -m tests.studies.verdicts [literal | steady]
"""

import sys
from dataclasses import replace
from itertools import pairwise
from multiprocessing import Pool
from unittest.mock import patch

import numpy as np

from forecast_skill.history.nights import judge_nightly, schedule
from forecast_skill.judging import questions
from forecast_skill.judging.figures import Estimate, skill_of
from forecast_skill.judging.questions import estimates
from forecast_skill.judging.subject import Subject
from forecast_skill.terminal.output import table
from tests.support.policy import DEFAULT_POLICY
from tests.support.scenarios import ASKED, QUESTIONS, SCENARIOS, Scenario, breakdowns

OTHERS = (0.0, 0.1, 0.2)
BREAKS_AT, SKILL_BEFORE = 300, 0.15


def without_promotion(records, policy):
    """The literal rules resample a whole record only to promote, which takes most of the time."""
    if policy.rules == "steady" or all(len(own) in (0, policy.window_size) for own in records):
        return estimates(records, policy)
    return [Estimate(skill_of(*own._losses(policy)[:2])) for own in records]


def nights(office, said, rules, estimates=without_promotion):
    """The day, the count of resolved questions and the verdict, in an office of four sources."""
    policy = replace(DEFAULT_POLICY, rules=rules, resamples=1000)
    others = [office.source(skill) for skill in OTHERS]
    timeline = breakdowns([said, *others])[0] if rules == "steady" else ()
    histories = {Subject("source"): office.history(said, policy, timeline)}
    days = schedule(histories)
    each_night = judge_nightly(histories, days, policy)
    for _ in days:
        with patch.object(questions, "estimates", estimates):
            night = next(each_night)
        (now,) = night.standings.values()
        yield night.day, now.figures.n, now.verdict
        if now.verdict.final:
            return


def slightly_good(office, rules):
    judged = [v for *_, v in nights(office, office.source(0.05), rules) if v.standing != "unranked"]
    members = [verdict.is_member for verdict in judged]
    return {
        "+0.05: ever retired, %": 100 * any(verdict.standing == "retired" for verdict in judged),
        "+0.05: final, %": 100 * judged[-1].final,
        "+0.05: changes of membership": sum(a != b for a, b in pairwise(members)),
        "+0.05: nights as a member, %": 100 * np.mean(members),
    }


def unskilled(office, rules):
    judged = [verdict for *_, verdict in nights(office, office.source(0), rules, estimates)]
    return {
        "0: ever promoted, %": 100 * any(verdict.standing == "promoted" for verdict in judged),
        "0: final, %": 100 * judged[-1].final,
    }


def bad(office, rules):
    *_, (_, n, last) = nights(office, office.source(-0.5), rules)
    return {"-0.5: questions until final, median": n if last.final else np.inf}


def slightly_bad(office, rules):
    judged = [v for *_, v in nights(office, office.source(-0.1), rules) if v.standing != "unranked"]
    return {"-0.1: nights as a member, %": 100 * np.mean([v.is_member for v in judged])}


def leaving_day(office, good, after, rules):
    """Of a good source that goes on to say `after`; NaN if it is no member by then."""
    said = np.where(np.arange(QUESTIONS) < BREAKS_AT, good, after)
    was_member = False
    for day, _, verdict in nights(office, said, rules):
        if day < ASKED[BREAKS_AT]:
            was_member = verdict.is_member
        elif not (was_member and verdict.is_member):
            return day if was_member else np.nan
    return np.inf


def breaking(office, rules):
    good = office.source(SKILL_BEFORE)

    def count(days, after):
        day = leaving_day(office, good, after, rules)
        return np.sum(days[BREAKS_AT:] <= day) if np.isfinite(day) else day

    return {
        "stuck on 0.5: forecasts until out, median": count(ASKED, 0.5),
        "inverted: forecasts until out, median": count(ASKED, 1 - good),
        "drops to -0.5: questions until out, median": count(office.resolved, office.source(-0.5)),
    }


def sound(office, rules):
    """To two decimals, as people give them, so that forecasts can be equal."""
    sources = [office.source(skill).round(2) for skill in (0.05, *OTHERS)]
    return {"sound: ever stuck or inverted, %": 100 * np.mean([*map(bool, breakdowns(sources))])}


TRIALS = [slightly_good, unskilled, slightly_bad, bad, breaking, sound]


def simulate(trial, scenario, rules, runs=400):
    """Means over the runs, or medians where named. Both rules are given the same offices."""
    seed = [TRIALS.index(trial), SCENARIOS.index(scenario)]
    offices = (Scenario(scenario, np.random.default_rng([*seed, run])) for run in range(runs))
    results = [trial(office, rules) for office in offices]
    return {
        name: (np.nanmedian if "median" in name else np.mean)([row[name] for row in results])
        for name in results[0]
    }


def main(rules):
    rows = []
    with Pool() as pool:
        for trial in TRIALS:
            cells = pool.starmap(simulate, [(trial, scenario, rules) for scenario in SCENARIOS])
            for name in cells[0]:
                figures = (f"{cell[name]:.4g}" for cell in cells)
                rows.append({rules: name, **dict(zip(SCENARIOS, figures, strict=True))})
    print(table(rows, list(rows[0])), flush=True)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ["literal", "steady"]:
        main(chosen)
