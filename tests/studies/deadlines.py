"""Questions that can resolve early: what shading gains, and what a guessed schedule costs.

python -m tests.studies.deadlines [shading | base_rate | new_office]
"""

import random
import sys
from itertools import product
from multiprocessing import Pool
from statistics import fmean

import numpy as np
from scipy.special import expit, ndtri

from forecast_skill.demo.cluster import Cluster
from forecast_skill.terminal.output import table
from tests.laws.offices import UntidyOffice, evenly_spread_deadlines, shaded
from tests.support import deadlines
from tests.support.deadlines import SOUND
from tests.support.habits import HABITS
from tests.support.server import Server, folder_in_memory
from tests.support.updates import Update

SHADES = (-1, -0.6, -0.4, -0.2, -0.1, 0, 0.1, 0.2, 0.4, 0.6, 1)


def shading(server):
    """Each habit forecasts the true chance with each shift of its log odds, all in one office.

    The 2,000 deadlines of 90 days have 10 chances, whose log odds are spread as N(-1, 1.2).
    """
    chances = expit(-1 + 1.2 * ndtri(np.arange(0.05, 1, 0.1))).tolist()
    office = UntidyOffice(0, questions=0)
    office.missing, asked = {"opened_at"}, list(evenly_spread_deadlines(chances, 200))
    manners = {habit: {"habit": habit} for habit in HABITS}
    manners["once, and withdraws on half"] = {"withdraws": 0.5}
    for (name, manner), by in product(manners.items(), SHADES):
        office.random.seed(1)
        office.source(
            f"{name} {by}",
            lambda question, time, by=by: shaded(question.chance_at(time), by),
            questions=asked,
            **manner,
        )
    gains = {name: {"the source forecasts": name} for name in manners}
    for column, missing in {"gain": set(), "without closes_at": {"closes_at"}}.items():
        office.missing |= missing
        with server.database() as db:
            office.write(db)
            board = db.leaderboard()
        for name, row in gains.items():
            best = max(board[f"{name} {by}"].skill for by in SHADES)
            row[column] = f"{best - board[f'{name} 0'].skill:.4f}"
    return list(gains.values())


def base_rate(server, runs=200):
    """Offices that ask a question a day for 400 days, with no close, and none resolves early."""
    rows = []
    for name, chances in {
        "lives of 7, 30 and 90 days": {7: 0.3, 30: 0.3, 90: 0.3},
        "lives of 1 to 90 days": dict.fromkeys(range(1, 91), 0.3),
        "the same, with rare events": dict.fromkeys(range(1, 91), 0.03),
        "games of a day, beside long shots of 90": {1: 0.5, 90: 0.1},
    }.items():
        moves = []
        with server.database() as db:
            for seed in range(runs):
                deadlines.write_as_of(db, 400, on_fixed_dates(random.Random(seed), chances))
                rates = []
                for days in ("auto", 0):
                    db.policy(deadline_days=days)
                    rates.append(db.leaderboard()["owl"].base_rate)
                moves.append(rates[0] - rates[1])
        figures = {"guesses, %": 100 * fmean(map(bool, moves)), "mean move": fmean(moves)}
        figures["mean size"] = fmean(map(abs, moves))
        rows.append({"office": name} | {key: f"{value:.4f}" for key, value in figures.items()})
    return rows


def on_fixed_dates(generator, chances):
    for k in range(400):
        life = generator.choice(list(chances))
        yield Update("owl", f"q{k}", 0.3, generator.random() < chances[life], k, k + life)


def new_office(server, runs=10):
    """Three sound sources answer three questions a day. It is checked every tenth of 200 nights."""
    rows = []
    for lives, updates in product([(90,), (14, 30, 90)], [False, True]):
        row = {"deadlines": str(lives), "updates": str(updates)}
        for column in ("closes", "no closes", "no closes or open rows"):
            offices = [(server, seed, lives, updates, column) for seed in range(runs)]
            row[column] = f"{100 * fmean(nights_out(*office) for office in offices):.1f}%"
        rows.append(row)
    return rows


def nights_out(server, seed, lives, updates, column):
    rows = list(
        deadlines.generated(seed, SOUND, questions=600, a_day=3, updates=updates, lives=lives)
    )
    rows = rows if column == "closes" else deadlines.without_closes(rows)
    out = []
    with server.database() as db:
        db.policy(ensemble="weighted", resamples=200)
        for night in range(10, 201, 10):
            deadlines.write_as_of(db, night, rows, with_open_rows="open" not in column)
            standings = {name: row.standing for name, row in db.check().items()}
            out += [standings.get(name) in ("shadow", "retired") for name in SOUND]
    return fmean(out)


def run(study):
    with Cluster(within=folder_in_memory(), jit="off") as cluster:
        rows = globals()[study](Server(cluster))
    print(study, table(rows, list(rows[0])), sep="\n", flush=True)


if __name__ == "__main__":
    with Pool() as pool:
        pool.map(run, sys.argv[1:] or ["new_office", "shading", "base_rate"], chunksize=1)
