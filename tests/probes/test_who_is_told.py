"""Cron hears of a fault once, and whoever reads a rank sees what bears on it."""

import pytest

import forecast_skill
from tests.support.records import GOOD, record

WARNING = 'Warning, lookalike_names: "Owl" and "owl"; they look alike'


@pytest.fixture
def db(db):
    db.answer("owl", *record(GOOD, 30))
    db.answer("Owl", *record(GOOD, 30))
    return db


@pytest.mark.slow
def test_cron_is_told_once_each_time_that_a_probe_turns_bad(db):
    rename = "UPDATE forecast_resolution SET forecaster = %s WHERE id > 30"
    db.check()
    for _ in range(2):
        db.execute(rename, "lark")
        db.check()
        db.execute(rename, "Owl")
        assert WARNING in db.run("check", "--dry-run").stderr
        assert WARNING in db.run("check", "--quiet").stderr
        assert db.run("check", "--quiet").output == ""
    assert "lookalike_names" in db.run("health", expect=1).stdout


def test_a_new_warning_alone_is_mailed_and_is_no_change(db):
    db.check()
    db.say("owl", 0.5)
    db.say("owl", 0.5, made=36_500)
    result = db.run("check", "--quiet", "--fail-on-change")
    assert result.stdout == ""
    assert result.stderr.startswith("Warning, future_times: owl")
    assert result.stderr.count("\n") == 1


def test_the_leaderboard_warns_under_its_table_and_keeps_csv_clean(db):
    for options in ([], ["--live"]):
        assert WARNING in db.run("leaderboard", *options).stdout
    db.check()
    for options in ([], ["--live"]):
        result = db.run("leaderboard", "--format=csv", *options)
        assert len(result.stdout.splitlines()) == 3
        assert WARNING in result.stderr


def test_the_functions_carry_the_warnings(db):
    assert list(forecast_skill.check(db.url).warnings) == ["lookalike_names"]
    assert forecast_skill.check(db.url).warnings == {}
    assert list(forecast_skill.leaderboard(db.url).warnings) == ["lookalike_names"]


def test_the_report_warns_beside_each_ranking(db):
    db.execute("""
        INSERT INTO skill.series_forecast
        VALUES ('a', '<oil>', 1, '2020-01-01Z', '2020-01-02Z', 5, 6, 5),
            ('a', '<oil>', 1, '2020-01-02Z', '2020-01-03Z', 7, 6, 7)""")
    page = db.run("report", "-o", "-").stdout
    sections = {part.split('"')[0]: part for part in page.split('<section id="')}
    assert "they look alike" in sections["leaderboard"]
    assert "&lt;oil&gt; (equal in all 2 rows)" in sections["series"]


def test_a_name_in_a_warning_cannot_act_on_the_terminal(db):
    db.answer("\x1b[2Jwren", 70.0, [1, 1, 1])
    for command in ("check", "leaderboard"):
        output = db.run(command).output
        assert "\\x1b[2Jwren (looks like percent" in " ".join(output.split())
        assert "\x1b" not in output
