"""Each probe of the data speaks up alone for its own fault, and keeps quiet about its near miss."""

import pytest

from forecast_skill.demo import engine
from tests.support.records import BAD, GOOD, record

NEXT_WEEK = "now() + interval '7 days'"


@pytest.fixture
def office(db):
    db.answer("lark", *record(GOOD, 30))
    db.answer("owl", *record(GOOD, 30))
    return db


def found(db):
    rows = db.rows("""
        SELECT h.* FROM skill.system_health AS h JOIN skill._probes USING (probe)
        WHERE position > 9 AND (value = 0) IS NOT TRUE""")
    return {row.probe: (row.status, row.detail.partition("; ")[0]) for row in rows}


def change_owl(db, change, since="q000027"):
    db.execute(
        f"UPDATE forecast_resolution SET {change} WHERE forecaster = 'owl' AND question_id >= %s",
        since,
    )


def test_none_fires_on_the_worked_example(db):
    engine.write_worked_example(db.connection)
    assert found(db) == {}


@pytest.mark.slow
def test_none_fires_on_baseball(baseball):
    assert found(baseball) == {}


@pytest.mark.slow
def test_forecastbench_ranks_sources_that_share_no_question(db):
    db.load("forecastbench_markets.csv.gz")
    status, detail = found(db)["unshared_questions"]
    first = db.value('SELECT min(forecaster COLLATE "C") FROM skill.leaderboard_for()')
    assert status == "ok"
    assert first in db.value(
        "SELECT string_agg(finding, '') FROM skill._findings('{unshared_questions}', NULL)"
    )
    assert detail.startswith("(")


@pytest.mark.parametrize(
    ("change", "trouble"),
    [
        ("point_probability = 700", "bad_probability"),
        ("point_probability = NULL", "no_probability"),
        ("outcome = NULL", "bad_outcome"),
        ("status = 'done'", 'status "done"'),
        ("forecast_at = NULL", "no_time"),
    ],
)
def test_uncounted_rows(office, change, trouble):
    change_owl(office, change, since="q000028")
    assert found(office) == {}
    change_owl(office, change)
    assert found(office) == {"uncounted_rows": ("warn", f"owl ({trouble})")}


def test_uncounted_rows_ends_when_the_source_recovers_or_leaves(office):
    change_owl(office, "outcome = NULL")
    office.answer("owl", *record(GOOD, 2))
    assert "uncounted_rows" in found(office)
    office.answer("owl", *record(GOOD, 1))
    assert found(office) == {}
    office.answer("owl", [-1, -1, -1], [1, 1, 1])
    assert "uncounted_rows" in found(office)
    office.run("source", "retire", "owl", "--reason", "broken")
    assert found(office) == {}


def test_sound_open_rows_do_not_hide_that_resolved_ones_stopped_counting(office):
    change_owl(office, "status = 'done'")
    office.forecast("owl", "later", outcome=None, status="open", made=99, resolved=None, times=5)
    assert "uncounted_rows" in found(office)


def test_bad_open_rows_matter_until_the_source_has_written_good_ones(office):
    office.forecast("owl", "old", None, None, status="open", made=29.5, resolved=None, times=3)
    office.say("fox", 0.5, "old", made=29.5)
    assert found(office) == {"uncounted_rows": ("warn", "owl (no_probability)")}
    office.answer("owl", *record(GOOD, 3))
    assert found(office) == {}


def test_rows_without_any_order_are_judged_by_the_majority(office):
    office.run("bind", "row_key=", "forecast_at=", "resolved_at=")
    change_owl(office, "status = 'done'", since="q000015")
    assert found(office) == {}
    change_owl(office, "status = 'done'", since="q000014")
    assert "uncounted_rows" in found(office)


@pytest.mark.parametrize("change", ["status = 'annulled'", "status = 'draft', outcome = NULL"])
def test_rows_that_are_left_out_on_purpose_are_no_fault(office, change):
    change_owl(office, change)
    assert found(office) == {}


def test_percent_scale(office):
    change_owl(office, "point_probability = round(100 * point_probability)", since="")
    assert found(office)["percent_scale"] == ("warn", "owl (looks like percent: up to 70)")
    office.run("bind", "scale=percent")
    assert found(office) == {
        "percent_scale": ("warn", "lark (looks like fractions: 30 rows under 1%)")
    }


def test_a_source_that_switches_to_fractions(db):
    db.answer("owl", [80, 20] * 30 + [0.8, 0.2] * 3, [1, 0] * 33)
    db.run("bind", "scale=percent")
    assert found(db) == {"percent_scale": ("warn", "owl (looks like fractions: 6 rows under 1%)")}


def test_rare_events_in_percent_are_not_taken_for_fractions(db):
    db.answer("actuary", 0.8, [k % 100 == 0 for k in range(300)])
    db.run("bind", "scale=percent")
    assert found(db) == {}


def test_future_times_are_nobodys_latest(office):
    office.check()
    office.forecast("owl", "new", 0.2, None, status="open", made=40, resolved=None)
    office.forecast("owl", "new", 0.9, None, status="open", made=41, resolved=None)
    latest = "UPDATE forecast_resolution SET {} WHERE point_probability = 0.9"
    mixed = "SELECT mean_probability FROM skill.ensemble_forecast"

    office.execute(latest.format(f"forecast_at = now() + '47 hours', resolved_at = {NEXT_WEEK}"))
    assert (found(office), office.value(mixed)) == ({}, 0.9)
    office.execute(latest.format("forecast_at = now() + '49 hours'"))
    assert (found(office), office.value(mixed)) == ({"future_times": ("warn", "owl (1)")}, 0.2)
    assert "owl since 2020" in office.value(
        "SELECT detail FROM skill.system_health WHERE probe = 'silent_members'"
    )


def test_future_times_of_resolutions_and_of_series(office):
    change_owl(office, f"resolved_at = {NEXT_WEEK}")
    office.execute(f"""
        INSERT INTO skill.series_forecast VALUES
        ('arima', 'gold', 9, now(), {NEXT_WEEK} + '2 days', 100, 101),
        ('arima', 'gold', 2, {NEXT_WEEK}, {NEXT_WEEK} + '2 days', 200, 201)""")
    assert found(office) == {"future_times": ("warn", "owl (3), arima (1)")}
    assert office.value("SELECT last_observed FROM skill.series_ensemble_forecast") == 100


@pytest.mark.classic
def test_an_open_row_on_a_resolved_question_holds_no_evidence_back(office):
    office.answer("owl", *record(BAD, 100))
    evidence = office.check()["owl"].evidence
    office.forecast("owl", "q000002", 0.5, None, status="open", made=1, resolved=None)
    assert found(office) == {"late_answers": ("warn", "owl (1)")}
    assert office.check()["owl"].evidence == evidence
    office.forecast("owl", "unanswered", 0.5, None, status="open", made=1, resolved=None)
    assert office.check()["owl"].evidence < evidence


@pytest.mark.parametrize("name", ["Owl", "owl ", "o wl", "owl\u00a0", "\u200bowl"])
def test_lookalike_names(office, name):
    office.forecast(name, "q000001", outcome=False)
    both = " and ".join(f'"{each}"' for each in sorted([name, "owl"]))
    assert found(office) == {"lookalike_names": ("warn", both)}
    office.check()
    office.execute("DELETE FROM forecast_resolution WHERE forecaster = %s", name)
    assert found(office) == {}


def test_repeated_instants(office):
    another = """
        INSERT INTO forecast_resolution (
            forecaster, question_id, point_probability, outcome, status, forecast_at, resolved_at)
        SELECT forecaster, question_id, 0.5, outcome, status, forecast_at, resolved_at
        FROM forecast_resolution WHERE forecaster = 'owl' AND question_id BETWEEN %s AND %s"""
    office.execute(another, "q000001", "q000005")
    assert found(office) == {}
    office.execute(another, "q000006", "q000006")
    assert found(office) == {"repeated_instants": ("warn", "owl (6 of 30 forecasts)")}


@pytest.mark.parametrize("made", [0.5, None], ids=["midnight", "no time"])
def test_without_a_time_of_day_updates_pass_and_options_do_not(office, made):
    for question in ("a", "b"):
        for probability in (0.2, 0.8):
            office.forecast("wren", question, probability, made=made)
    assert found(office) == {}
    office.execute("UPDATE forecast_resolution SET outcome = false WHERE point_probability = 0.2")
    assert found(office) == {"repeated_instants": ("warn", "wren (2 of 2 forecasts)")}


def test_repeated_rows(office):
    office.execute("""
        INSERT INTO forecast_resolution (
            forecaster, question_id, point_probability, outcome, status, forecast_at, resolved_at)
        SELECT forecaster, question_id, point_probability, outcome, status,
            forecast_at - k * interval '1 hour', resolved_at
        FROM forecast_resolution, generate_series(1, 2) AS k WHERE forecaster = 'owl'""")
    for k in range(30):
        office.forecast("coin", f"q{k:06}", 0.5, k % 2 == 0, made=49.75, resolved=50)
    assert found(office) == {}
    office.run("bind", "question=")
    assert found(office) == {"repeated_rows": ("warn", "owl (60 of 90 rows)")}


def test_without_question_or_time_only_an_unusual_number_shows_a_copy(db):
    for name, probability in (("round", 0.0), ("copied", 0.0137)):
        db.forecast(name, None, probability, False, made=None, resolved=None, times=30)
    assert found(db) == {"repeated_rows": ("warn", "copied (29 of 30 rows)")}


def test_a_collation_of_the_hosts_own_breaks_no_probe(office):
    office.ignore_case("status", "forecaster")
    change_owl(office, "status = 'done'")
    assert found(office) == {"uncounted_rows": ("warn", 'owl (status "done")')}


def test_unshared_questions_until_a_chain_links_them(office):
    office.answer("wren", *record(GOOD, 24))
    office.execute("UPDATE forecast_resolution SET question_id = 'w' || id WHERE id > 60")
    assert found(office) == {}
    office.forecast("wren", "last")
    assert found(office) == {"unshared_questions": ("ok", "(lark, owl), (wren)")}
    office.forecast("unranked", "last")
    office.forecast("unranked", "q000000")
    assert found(office) == {}


@pytest.mark.parametrize("change", ["forecast_at = '1920-01-30'", "closes_at = '2999-12-31'"])
def test_overlong_questions(office, change):
    change_owl(office, change, since="q000029")
    change_owl(office, "opened_at = '-infinity'")
    assert found(office) == {"overlong_questions": ("warn", "owl (such as q000029)")}
