"""What check --quiet tells of series."""

import csv

from tests.support.prices import predict
from tests.support.records import GOOD, record


def mail(db, *options, **how):
    result = db.run("check", "--quiet", *options, **how)
    return (result.stdout + result.stderr).splitlines()


def test_only_promotions_retirements_and_their_ends_are_told(db):
    for series in ("gold", "oil", "tin", "zinc"):
        predict(db, "good", 1, 30, series=series)
    predict(db, "bad\x1b", 17.6, 50)
    predict(db, "new", 1, 3)
    predict(db, "lucky", lambda k: [0.5, 5][k % 2], 30)
    assert mail(db) == [
        "bad\\x1b: retired, final on gold (-4.867)",
        "good: promoted on gold (+0.667), oil (+0.667), tin (+0.667), and 1 more",
    ]

    predict(db, "good", 30, 2, series="oil", first=30)
    db.execute("UPDATE skill.series_forecast SET predicted = 103 WHERE forecaster ~ '^bad'")
    db.answer("owl", *record(GOOD, 2))
    *questions, blank, fell, returned = mail(db)
    assert (questions[2].split()[:2], blank) == (["owl", "unranked"], "")
    assert fell.startswith("good: no longer promoted on oil (")
    assert returned == "bad\\x1b: no longer retired on gold (+0.000)"


def test_a_flip_sends_no_mail_and_is_in_all_else(db):
    predict(db, "lucky", lambda k: [0.5, 5][k % 2], 30)
    db.run("check")
    predict(db, "lucky", 30, 2, first=30)
    assert [row["standing"] for row in db.json("check", "--quiet", "--dry-run")] == ["shadow"]
    lines = db.run("check", "--quiet", "--dry-run", "--format=csv").stdout.splitlines()
    assert [row["from_standing"] for row in csv.DictReader(lines)] == ["probation"]
    assert mail(db, "--dry-run") == []
    assert mail(db, "--fail-on-change", expect=3) == []


def test_past_thirty_lines_it_leads_to_the_history(db):
    db.policy(resamples=100)
    for k in range(32):
        predict(db, f"model_{k}", 1, 25)
    *_, more, _, query = lines = mail(db)
    assert (len(lines), more) == (33, "2 more such lines are not shown.")
    assert len(db.rows(query)) == 32


def test_a_retirement_that_is_no_longer_final_is_told(db):
    predict(db, "bad", 17.6, 120)
    db.run("check")
    db.execute("UPDATE skill.series_forecast SET predicted = 103.01")
    assert mail(db) == ["bad: still retired, but no longer for good on gold (-0.003)"]
    assert "Its final retirement is lifted" in db.history("bad")[-1].reason
