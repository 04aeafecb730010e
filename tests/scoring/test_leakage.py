import pytest

from tests.support.office import day
from tests.support.records import BAD, record


@pytest.mark.parametrize(
    "dating",
    [
        "forecast_at = forecast_at",
        "forecast_at = '1990-01-01'",
        "forecast_at = now()",
        "forecast_at = NULL",
        "resolved_at = NULL",
    ],
)
def test_a_back_test_before_the_cutoff_earns_nothing_however_it_is_dated(db, dating):
    db.answer("llm", *record([0.0], 60))
    db.execute(f"UPDATE forecast_resolution SET {dating}")
    db.answer("llm", *record(BAD, 30))
    db.run("source", "register", "llm", "--knowledge-cutoff", day(59).date())

    verdict = db.check()["llm"]
    assert (verdict.standing, verdict.n, verdict.skill) == ("retired", 30, pytest.approx(-0.96))


def test_a_cutoff_covers_its_whole_day_and_only_its_source(db):
    for name in ("llm", "person"):
        db.forecast(name, "last second", made=-1, resolved=0.49999)
        db.forecast(name, "midnight", made=-1, resolved=0.5)
    result = db.run("source", "register", "llm", "--knowledge-cutoff", "2020-01-01")
    assert "excludes 1 of its rows" in result.stdout
    assert db.rows("SELECT forecaster, question_id, reason FROM skill.excluded") == [
        ("llm", "last second", "before_cutoff")
    ]


@pytest.mark.classic
def test_moving_a_resolution_earlier_brings_back_the_last_honest_forecast(db):
    for made, probability in enumerate([0.3, 0.4, 0.99]):
        db.forecast("a", probability=probability, made=made, resolved=5)
    assert db.value("SELECT probability FROM skill.scored") == 0.99

    db.execute("UPDATE forecast_resolution SET resolved_at = %s", day(1.5))
    assert db.value("SELECT probability FROM skill.scored") == 0.4
    assert db.row("SELECT after_resolution, superseded FROM skill.coverage") == (1, 1)
