"""The shapes that offices have, each beside the same shape at another size."""

from tests.benchmarks import workloads
from tests.benchmarks.figures import compare, judge
from tests.benchmarks.stopwatch import command, first_check, on

ROWS = "SELECT count(*) FROM forecast_resolution"


def replay(db):
    return command(db, "replay")


def crowd(server):
    """A first check of 5,000 sources with 25 to 200 questions, and of 50,000 with 30"""
    with workloads.tournament(server) as db, workloads.questions(server, 50_000, 30) as many:
        usual, large = compare(db, {"5,000": first_check, "50,000": on(many, first_check)})
        rows = many.value(ROWS) / db.value(ROWS)
    judge("50,000 / 5,000", large[0] / usual[0], most=round(rows, 2))
    judge("megabytes", large[1], most=300)


def rare(server):
    """5 sources x 20,000 questions, with one YES too few for the closed form"""
    with (
        workloads.rare_events(server, 20_000, 199) as db,
        workloads.rare_events(server, 20_000, 200) as enough,
    ):
        (few, _), (usual, _) = compare(db, {"199": first_check, "200": on(enough, first_check)})
    judge("199 / 200", few / usual, most=2)


def nights(server):
    """A replay of 5 sources on rare events, over 200 nights and 2,000"""
    with (
        workloads.rare_events(server, 2000, 20) as db,
        workloads.rare_events(server, 20_000, 199) as longer,
    ):
        (usual, _), (large, _) = compare(db, {"200": replay, "2,000": on(longer, replay)})
    judge("growth of replay", large / usual, most=12)
