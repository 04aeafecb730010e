import csv
import io

import pytest

from tests.support.records import BAD, GOOD, record

STORED = """
    SELECT (SELECT count(*) FROM skill.check_run) AS runs,
        (SELECT count(*) FROM skill.standing) AS verdicts,
        (SELECT count(*) FROM skill.leaderboard) AS ranked"""


@pytest.fixture
def db(db):
    db.answer("good", *record(GOOD, 30))
    db.answer("bad", *record(BAD, 30))
    return db


def test_a_check_refreshes_and_records_its_policy(db):
    db.policy(window_size=80)
    db.run("check")
    assert db.row(STORED) == (1, 2, 2)
    assert db.value("SELECT policy FROM skill.check_run")["window_size"] == 80


@pytest.mark.classic
def test_history_gets_changes_and_nothing_else(db):
    db.run("check")
    db.answer("bad", *record(BAD, 20))
    db.run("check")
    db.run("check")
    assert [(e.from_standing, e.to_standing, e.changed_by) for e in db.history("bad")] == [
        (None, "shadow", "owner"),
        ("shadow", "retired", "owner"),
    ]
    assert len(db.history("good")) == 1


@pytest.mark.classic
def test_a_dry_run_judges_and_writes_nothing(db):
    result = db.run("check", "--dry-run")
    assert "shadow" in result.stdout
    assert "nothing was written" in result.stderr
    assert db.row(STORED) == (0, 0, 0)


def test_a_policy_file_implies_a_dry_run(db, tmp_path):
    (tmp_path / "strict.toml").write_text("retire_after = 30")
    verdicts = db.json("check", "--policy", tmp_path / "strict.toml")
    assert [verdict["standing"] for verdict in verdicts] == ["retired", "promoted"]
    assert db.row(STORED) == (0, 0, 0)
    assert db.value("SELECT retire_after FROM skill.policy") == 100


@pytest.mark.classic
def test_quiet_prints_only_news(db):
    db.run("check")
    assert db.run("check", "--quiet").output == ""
    assert db.run("check", "--quiet", "--format", "csv").output == ""
    db.answer("bad", *record(BAD, 20))
    news = db.run("check", "--quiet").stdout
    assert "shadow -> retired" in news
    assert "good" not in news


def test_fail_on_change_exits_3_after_writing(db):
    db.run("check", "--fail-on-change", expect=3)
    db.run("check", "--fail-on-change", expect=0)
    assert db.row(STORED) == (2, 2, 2)


def test_json_and_csv_carry_the_sql_columns(db):
    verdict = db.json("check")[0]
    stored = db.row("SELECT * FROM skill.standing WHERE forecaster = 'bad'")
    assert set(stored._fields) <= set(verdict)
    assert verdict["skill"] == stored.skill == pytest.approx(-0.96)

    rows = list(csv.DictReader(io.StringIO(db.run("check", "--format", "csv").stdout)))
    assert (list(rows[0]), float(rows[0]["skill"])) == (list(verdict), stored.skill)


def test_rows_that_the_known_reference_cannot_use_are_counted(db):
    db.policy(reference="known")
    db.execute("""
        UPDATE forecast_resolution SET forecast_at = NULL, question_id = id
        WHERE forecaster = 'bad'""")
    assert "Left out 30 rows" in db.run("check").stderr
    assert "date them" in db.run("leaderboard").stdout


def test_text_that_is_not_utf_8_is_refused(db):
    result = db.run("source", "pin", "good", "--reason", "caf\udce9", expect=1)
    assert "is not valid utf-8" in result.stderr
