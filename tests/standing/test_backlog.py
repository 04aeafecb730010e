"""A check that cannot hold every record judges some while it still reads the others."""

import random
from dataclasses import replace

import pytest

import forecast_skill
from forecast_skill.demo import gold
from forecast_skill.judging import backlog
from tests.support.records import generated_rows


def test_an_overflow_runs_the_oldest_jobs_and_loses_none(monkeypatch):
    monkeypatch.setattr(backlog, "_MOST_ROWS_WAITING", 10)
    jobs, done = backlog.Backlog(), []
    for name, rows in zip("abcde", [4, 6, 1, 11, 3], strict=True):
        jobs.add(lambda name=name: name, rows)
        done.append("".join(jobs.results))
    with jobs.finishing():
        pass
    assert [*done, "".join(jobs.results)] == ["", "", "a", "abcd", "abcd", "abcde"]


@pytest.mark.parametrize("most", [0, 150])
def test_an_overflow_gives_the_same_verdicts(db, monkeypatch, most):
    db.insert(generated_rows(random.Random(0), "source"))
    gold.write(db.connection, gold.forecasts(weeks=60))
    roomy = forecast_skill.check(db.url, dry_run=True)
    assert sum(row.n for row in roomy) > 3 * most
    assert len({row.standing for row in roomy}) > 2

    monkeypatch.setattr(backlog, "_MOST_ROWS_WAITING", most)
    cramped = forecast_skill.check(db.url)
    assert [replace(row, checked_at=roomy[0].checked_at) for row in cramped] == roomy
