"""Tables and files that would give a plausible, wrong ranking, with their right values."""

from pytest import approx

from tests.support.office import CASES


def install(db, case):
    db.execute((CASES / f"{case}.sql").read_text())
    db.run("upgrade")


def load(db, case):
    return db.run("load", "--series", CASES / f"{case}.csv").stderr


def test_a_real_column_falls_into_the_bins_that_it_shows(unbound):
    install(unbound, "real_probability")
    bins = unbound.rows("SELECT bin, n FROM skill.calibration('model') WHERE n > 0")
    assert bins == [(7, 1), (8, 1), (9, 1), (10, 1)]


def test_percentages(unbound):
    install(unbound, "percent_probability")
    for command, status in (("check", 0), ("leaderboard", 0), ("health", 2)):
        output = " ".join(unbound.run(command, expect=status).output.split())
        assert "model (looks like percent" in output
        assert "scale=percent" in output
    unbound.run("bind", "scale=percent")
    row = unbound.leaderboard()["model"]
    assert (row.n, row.brier, row.skill) == approx((50, 0.040, 0.837), abs=5e-4)
    assert "Warning" not in unbound.run("leaderboard").output


def test_names_that_differ_by_space_or_case(unbound):
    install(unbound, "names_differ_by_space_or_case")
    table, warning = unbound.run("leaderboard", "--min-questions=1").stdout.split("\n\n")
    assert '"owl "' in table
    assert '"Owl" and "owl" and "owl "' in warning
    unbound.execute("UPDATE forecast_resolution SET forecaster = 'owl'")
    row = unbound.leaderboard("min_questions => 1")["owl"]
    assert (row.n, row.brier, row.skill) == approx((6, 0.092, 0.633), abs=5e-4)


def test_last_observed_copies_actual(db):
    loaded = load(db, "last_observed_copies_actual")
    for said in (loaded, db.run("leaderboard", "--series").stdout):
        assert "steady on shop (equal in all 6 rows)" in said


def test_a_warning_stays_with_its_series_and_period(db):
    load(db, "last_observed_copies_actual")
    db.execute("""
        INSERT INTO skill.series_forecast
        VALUES ('a', 'oil', 1, '2020-01-01Z', '2020-01-02Z', 5, 6, 7)""")
    assert "Warning" not in db.run("leaderboard", "--series=oil").output
    assert "Warning" not in db.run("leaderboard", "--series", "--until=2025-01-01").output
