"""Work that is too large or too slow ends early, with its cause."""

import itertools
import threading
import tracemalloc

import pytest

import forecast_skill
from forecast_skill import Failure
from forecast_skill.db import limits
from tests.support.office import day
from tests.support.records import GOOD, SLIGHTLY_GOOD, record


@pytest.mark.parametrize(
    "command", [["check"], ["replay"], ["report", "-o", "-"], ["contribution"]]
)
def test_too_many_sources_are_refused(db, monkeypatch, command):
    monkeypatch.setattr(limits, "MOST_SOURCES", 2)
    for name in "ab":
        db.answer(name, *record(GOOD, 3))
    db.run(*command)
    db.answer("c", *record(GOOD, 3))
    assert "there are 3 sources, and the limit is 2" in db.run(*command, expect=1).stderr


def test_contribution_holds_nothing_in_memory_of_the_sources_that_it_leaves_out(db):
    def peak():
        tracemalloc.start()
        try:
            return forecast_skill.contribution(db.url), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    db.answer("a", *record(GOOD, 30))
    db.answer("b", *record(SLIGHTLY_GOOD, 30))
    forecast_skill.contribution(db.url)
    alone, usual = peak()
    db.insert((f"s{k}", "q000000", 0.5, True, "resolved", day(0), day(0.25)) for k in range(3000))
    crowded, most = peak()
    assert crowded == alone
    assert crowded.notes == ["Sources left out with fewer than 25 questions: 3,000."]
    assert most < usual + 100 * 3000


@pytest.mark.parametrize(
    ("command", "failing", "status"),
    [
        ("check", "api.with_preset", 1),
        ("leaderboard", "db.probes.now", 1),
        ("health", "results.from_query", 3),
    ],
)
def test_running_out_of_memory_is_one_clear_error(db, monkeypatch, command, failing, status):
    monkeypatch.setattr(f"forecast_skill.{failing}", lambda *_: bytearray(2**60))
    assert db.run(command, expect=status).stderr.startswith("Error: out of memory\nGive this")


def test_so_is_a_thread_that_has_no_room_for_its_stack(db):
    usual = threading.stack_size(2**60)
    try:
        said = db.run("check", expect=1).stderr
    finally:
        threading.stack_size(usual)
    assert said.startswith("Error: out of memory")


@pytest.mark.slow
def test_too_many_nights_are_refused_but_fewer_of_them_are_not(db):
    db.execute(
        "INSERT INTO forecast_resolution "
        "(forecaster, point_probability, outcome, status, resolved_at) "
        "SELECT 'owl', 0.3 + k %% 2 * 0.4, k %% 2 = 1, 'resolved', %s + k * interval '24 hours' "
        "FROM generate_series(0, 40000) AS k",
        day(0),
    )
    refusal = db.run("replay", expect=1).stderr
    assert "there are 40,001 nights to replay, and the limit is 40,000" in refusal
    (change,) = forecast_skill.replay(db.url, until=day(30).date())
    assert (change.n, change.standing) == (25, "promoted")


@pytest.mark.parametrize("command", [["replay"], ["report", "-o", "-"]])
def test_a_timeout_ends_the_wait_for_a_locked_host(db, command):
    with db.connection.transaction():
        db.execute("LOCK forecast_resolution")
        assert "holds a lock" in db.run(*command, "--timeout", "1", expect=1).stderr


def test_a_replay_gives_up_between_nights(db, monkeypatch):
    db.answer("owl", *record(GOOD, 30))
    clock = itertools.count(step=100)
    monkeypatch.setattr(forecast_skill.api, "monotonic", lambda: next(clock))
    with pytest.raises(Failure, match="gave up after 250 s, at night 3 of 30"):
        forecast_skill.replay(db.url, timeout=250)
    assert len(forecast_skill.replay(db.url)) == 1
