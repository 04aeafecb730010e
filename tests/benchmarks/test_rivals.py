"""A rival that is said to do the same work gives the same answers."""

import os

from pytest import approx

from tests.benchmarks import stopwatch, workloads
from tests.support.office import spawn


def answers(db, server, rival):
    path = f"{server.cluster.programs}{os.pathsep}{os.environ['PATH']}"
    output = spawn(
        "python", stopwatch.RIVALS / f"{rival}.py", DATABASE_URL=db.url, PATH=path
    ).stdout
    return {name: rest for name, *rest in map(str.split, output.splitlines())}


def test_the_duckdb_check(server):
    with workloads.questions(server, 20, 120, spread=20) as db:
        db.run("policy", "use", "classic")
        ours, theirs = db.check(), answers(db, server, "duckdb_check")
    assert theirs.keys() == ours.keys()
    for name, (standing, *figures) in theirs.items():
        skill, low, high, evidence = map(float, figures)
        row = ours[name]
        assert (row.skill, row.evidence) == approx((skill, evidence), rel=1e-9)
        assert (row.skill_low, row.skill_high) == approx((low, high), abs=0.05 * (high - low))
        assert row.standing == standing or abs(low) < 0.05 * (high - low)


def test_the_duckdb_average(server):
    with workloads.updated(server, 3, 4) as db:
        ours, theirs = (
            db.leaderboard("forecast => 'average'"),
            answers(db, server, "duckdb_average"),
        )
    assert {name: (int(n), float(skill)) for name, (n, skill) in theirs.items()} == {
        name: (row.n, approx(row.skill, abs=1e-9)) for name, row in ours.items()
    }
