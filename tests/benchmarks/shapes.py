"""The shapes that offices have, each beside a rival or beside the same shape at another size."""

from tests.benchmarks import workloads
from tests.benchmarks.figures import compare, judge, show
from tests.benchmarks.stopwatch import command, first_check, on, queries, query, rival

ROWS = "SELECT count(*) FROM forecast_resolution"


def board(forecast):
    return query(f"SELECT * FROM skill.leaderboard_for(forecast => '{forecast}')")


def replay(db):
    return command(db, "replay")


def classic_check(db):
    db.run("policy", "use", "classic")
    try:
        return first_check(db)
    finally:
        db.run("policy", "use", "recommended")


def check_beside_rivals(db, **others):
    """The seconds of pandas, and the seconds and megabytes of the check and of those others."""
    runners = {
        "pandas and SciPy, which does less": rival("pandas_scipy"),
        "DuckDB, which does as little": rival("duckdb_windows"),
        "DuckDB, which does the same as classic but for the probes": rival("duckdb_check"),
        "check under classic": classic_check,
        "check": first_check,
    }
    (pandas, _), *rest = compare(db, runners | others)
    return pandas, rest[len(runners) - 2 :]


def main(server):
    """1,000 sources x 1,000 questions"""
    with workloads.questions(server, 1000, 1000) as db:
        pandas, (usual,) = check_beside_rivals(db)
    judge("pandas and SciPy / check", pandas / usual[0], least=2)


def tournament(server):
    """5,000 sources with 25 to 200 questions, and 50,000 with 30"""
    with workloads.tournament(server) as db, workloads.questions(server, 50_000, 30) as crowd:
        pandas, (usual, large) = check_beside_rivals(db, **{"50,000": on(crowd, first_check)})
        rows = crowd.value(ROWS) / db.value(ROWS)
    judge("pandas and SciPy / check", pandas / usual[0], least=4)
    judge("50,000 / 5,000", large[0] / usual[0], most=round(rows, 2))
    judge("megabytes", large[1], most=300)


def updates(server):
    """20 sources x 1,000 questions x 50 updates, and x 500"""
    ways = {f"leaderboard_for(), {way}": board(way) for way in ("latest", "average", "lead")}
    ways["check"] = first_check
    with workloads.updated(server, 20, 50) as db:
        (duckdb, _), *usual = compare(db, {"DuckDB, average": rival("duckdb_average"), **ways})
        one_source = "SELECT * FROM skill.scored WHERE forecaster = 'source_7'"
        show("one source in scored", *queries(db, one_source))
    judge("DuckDB / latest", duckdb / usual[0][0], least=1)
    judge("DuckDB / average", duckdb / usual[1][0], least=1)
    with workloads.updated(server, 20, 500) as db:
        large = compare(db, ways, repeats=1)
    for name, (before, _), (after, _) in zip(ways, usual, large, strict=True):
        judge(f"growth of {name}", after / before, most=12)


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
