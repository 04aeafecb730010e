from tests.support.records import BAD, GOOD, record


def test_the_table_is_aligned_and_fits_100_columns(db):
    db.answer("a source whose name goes on and on, far past any sensible width", *record(GOOD, 30))
    db.answer("b", *record(BAD, 300))
    verdicts, board = db.run("check").stdout, db.run("leaderboard").stdout

    assert max(map(len, (verdicts + board).splitlines())) <= 100
    ends = {
        line.index(cell) + len(cell)
        for line in board.splitlines()[:-1]
        for cell in (" skill", "+0.640", "-0.960")
        if cell in line
    }
    assert len(ends) == 1


def test_it_says_who_is_missing_and_why(db):
    db.answer("newcomer", *record(GOOD, 20))
    db.forecast("newcomer", probability=1.2)
    db.answer("one_sided", 0.9, [True] * 30, apart=True)
    db.forecast(None, times=3)
    db.run("refresh")
    db.answer("late", *record(GOOD, 30))

    lines = {line.split("  ")[0]: line for line in db.run("leaderboard").stdout.splitlines()}
    assert "20 scored, needs 5 more (also 1 bad_probability)" in lines["newcomer"]
    assert "outcomes are alike" in lines["one_sided"]
    assert "3 resolved and 0 open rows name no source" in lines["(no name)"]
    assert "run forecast-skill refresh" in lines["late"]


def test_json_is_keyed_by_the_sql_columns(db):
    db.answer("a", *record(GOOD, 30))
    db.run("refresh")
    assert list(db.json("leaderboard")[0]) == [*db.row("SELECT * FROM skill.leaderboard")._fields]


def test_a_slice_is_computed_live(db):
    db.answer("a", *record(GOOD, 40))
    (row,) = db.json("leaderboard", "--since", "2020-02-01", "--min-questions", "1")
    assert row["n"] == 40 - 31


def test_an_empty_leaderboard_is_still_valid_output(db):
    assert db.json("leaderboard") == []
    assert db.run("leaderboard", "--format", "csv").stdout.startswith("rank,forecaster,n,")
    assert "Nobody is on the leaderboard" in db.run("leaderboard").stdout
