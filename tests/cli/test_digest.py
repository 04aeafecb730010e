"""What cron mails when many standings change at once."""

import csv
import io
import re

import pytest

import forecast_skill
from tests.support.office import day
from tests.support.records import BAD, GOOD, SLIGHTLY_BAD, SLIGHTLY_GOOD, record


@pytest.fixture
def db(db):
    db.policy(resamples=100)
    return db


def newcomers(db, count):
    for k in range(count):
        db.answer(f"new_{k:03}", *record(GOOD, 2))


def counts(mail):
    """For each step: how many took it, and how many of them are shown."""
    lines = mail.split("\n\n")[1].splitlines()[2:]
    return {step: (int(n), int(m)) for step, n, m in (re.split("  +", line) for line in lines)}


def names(mail):
    return re.findall(r"\b[a-z]+_\d+\b", mail)


def test_thirty_changes_print_whole(db):
    newcomers(db, 30)
    whole = db.run("check", "--dry-run").stdout
    assert len(names(whole)) == 30
    assert db.run("check", "--quiet").stdout == whole


def test_one_more_is_counted(db):
    newcomers(db, 31)
    mail = db.run("check", "--quiet", "--fail-on-change", expect=3).stdout
    assert mail.startswith("31 changes of standing.\n")
    assert counts(mail) == {"new -> unranked": (31, 15)}
    assert len(names(mail)) == 15
    assert "16 more are not shown" in mail


def test_all_else_stays_whole(db):
    newcomers(db, 31)
    assert len(names(db.run("check", "--dry-run").stdout)) == 31
    assert len(db.json("check", "--dry-run", "--quiet")) == 31
    assert len(forecast_skill.check(db.url, dry_run=True, quiet=True)) == 31


@pytest.mark.parametrize("dry", [["--dry-run"], ["--preset", "classic"]])
def test_a_dry_run_points_to_csv_which_has_them_all(db, dry):
    newcomers(db, 31)
    mail = db.run("check", "--quiet", *dry).stdout
    assert "--format csv" in mail
    assert "standing_history" not in mail
    text = db.run("check", "--quiet", *dry, "--format", "csv").stdout
    assert len(list(csv.DictReader(io.StringIO(text)))) == 31


def test_the_query_gives_an_analyst_that_checks_changes_even_after_later_ones(db, server):
    db.answer("earlier", *record(GOOD, 2))
    db.run("check")
    newcomers(db, 31)
    query = db.run("check", "--quiet").stdout.splitlines()[-1]
    db.answer("later", *record(GOOD, 2))
    db.run("check")

    db.run("grant", reader := server.role(), "--as", "analyst")
    with server.session(db, reader) as analyst:
        assert [row.forecaster for row in analyst.rows(query)] == [f"new_{k:03}" for k in range(31)]


@pytest.mark.classic
def test_first_verdicts_show_the_worst_and_the_best(db):
    for k in range(20):
        db.answer(f"bad_{k}", *record([0.6 + k / 100], 30))
        db.answer(f"good_{k}", *record([0.4 - k / 100], 30))
    mail = db.run("check", "--quiet").stdout
    assert counts(mail) == {"new -> shadow": (20, 8), "new -> promoted": (20, 7)}
    assert names(mail) == [
        *(f"bad_{k}" for k in range(19, 11, -1)),
        *(f"good_{k}" for k in range(19, 12, -1)),
    ]


@pytest.mark.classic
def test_a_first_retirement_leads_and_the_unranked_get_one_place(db):
    for k in range(20):
        db.answer(f"bad_{k}", *record(BAD, 30))
    db.answer("retired_1", *record(SLIGHTLY_BAD, 100))
    newcomers(db, 20)
    assert list(counts(db.run("check", "--quiet").stdout).items()) == [
        ("new -> retired", (1, 1)),
        ("new -> shadow", (20, 13)),
        ("new -> unranked", (20, 1)),
    ]


@pytest.mark.classic
def test_newcomers_do_not_crowd_out_members_that_left(db):
    for k in range(12):
        db.answer(f"left_{k}", *record(SLIGHTLY_GOOD, 28))
    db.answer("star_1", *record(GOOD, 28))
    db.answer("pinned_1", *record(SLIGHTLY_GOOD, 28))
    db.run("source", "pin", "pinned_1", "--reason", "trusted")
    db.run("check")
    for k in range(12):
        db.answer(f"left_{k}", *record([0.8 + k / 100], 20))
    # Each has a higher skill than any of those twelve, whose best is -0.62.
    db.answer("star_1", *record([0.7], 20))
    db.answer("pinned_1", *record([0.7], 20))
    newcomers(db, 100)

    mail = db.run("check", "--quiet").stdout
    assert names(mail) == [
        "pinned_1",
        "star_1",
        *(f"left_{k}" for k in range(11, -1, -1)),
        "new_000",
    ]
    assert counts(mail) == {
        "probation -> shadow": (13, 13),
        "promoted -> shadow": (1, 1),
        "new -> unranked": (100, 1),
    }


@pytest.mark.classic
def test_every_kind_has_its_place_however_many_left(db):
    db.policy(final="always", retire_after=60)
    stories = {
        **{f"left_{k}": (record(SLIGHTLY_GOOD, 28), record(BAD, 20)) for k in range(40)},
        "final_1": (record(BAD, 40), record(BAD, 20)),
        "promoted_1": (record(SLIGHTLY_GOOD, 28), record([0.0], 60)),
        "returned_1": (record([0.505], 28), record([0.0, 0.0, 0.0, 0.9], 4)),
        "demoted_1": (record([0.49], 28), record([0.0, 0.0, 0.0, 0.9], 4)),
        "out_1": (record(BAD, 2), record(BAD, 28)),
        "in_1": (record(GOOD, 2), record(GOOD, 28)),
    }
    for name, (before, _) in stories.items():
        db.answer(name, *before)
    db.run("check")
    for name, (_, after) in stories.items():
        db.answer(name, *after)
    newcomers(db, 1)

    mail = db.run("check", "--quiet").stdout
    assert names(mail)[8:] == [*list(stories)[40:], "new_000"]
    assert list(counts(mail).items()) == [
        ("probation -> shadow", (40, 8)),
        ("shadow -> retired, final", (1, 1)),
        ("probation -> promoted", (1, 1)),
        ("shadow -> probation", (1, 1)),
        ("promoted -> probation", (1, 1)),
        ("unranked -> shadow", (1, 1)),
        ("unranked -> promoted", (1, 1)),
        ("new -> unranked", (1, 1)),
    ]


def test_stuck_and_inverted_members_are_not_lost_among_worse_ones(db):
    def say(name, probabilities):
        db.insert(
            (name, f"open{k}", p, None, "open", day(100 + k // 10), None)
            for k, p in enumerate(probabilities)
        )

    db.policy(rules="steady")
    for k in range(31):
        db.answer(f"left_{k}", *record(GOOD, 30))
    sound = [0.1, 0.9, 0.3, 0.8, 0.2] * 4
    for name in ("stuck_1", "inverted_1", "peer_1", "peer_2", "peer_3"):
        db.answer(name, *record(GOOD, 30))
        say(name, sound)
    db.run("check")
    for k in range(31):
        db.answer(f"left_{k}", *record([0.8], 20))
    db.insert(
        (name, f"later{k}", said, None, "open", day(110 + k // 10), None)
        for k, p in enumerate(sound)
        for name, said in {"stuck_1": 0.5, "inverted_1": 1 - p}.items()
        | {(f"peer_{peer}", p) for peer in (1, 2, 3)}
    )

    mail = db.run("check", "--quiet").stdout
    assert mail.startswith("33 changes")
    assert names(mail)[-2:] == ["stuck_1", "inverted_1"]


def test_a_warning_about_everyone_names_five(db):
    newcomers(db, 40)
    db.execute("UPDATE forecast_resolution SET resolved_at = now() + interval '1 year'")
    (warning,) = db.run("check", "--quiet").stderr.splitlines()
    assert len(names(warning)) == 5
    assert "; 35 more" in warning
