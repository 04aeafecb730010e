"""Outcomes in a second file."""

from uuid import UUID

import pandas as pd
import pytest
from pytest import approx

from tests.benchmarks.stopwatch import command
from tests.support.office import CASES

FORECASTS = CASES / "two_files_forecasts.csv"
OUTCOMES = FORECASTS.with_name("two_files_outcomes.csv")
HEADER = "forecaster,question,probability\n"


@pytest.fixture
def load_both(db, load, tmp_path):
    def load_both(forecasts, outcomes, *options, **keywords):
        path = tmp_path / "results.csv"
        path.write_text(outcomes)
        result = load(db, forecasts, "--outcomes", path, *options, **keywords)
        return result.output.replace(f"{tmp_path}/", "")

    return load_both


def stored(db, columns="outcome, status"):
    return db.rows(f"SELECT {columns} FROM forecast_resolution ORDER BY id")


@pytest.mark.parametrize("open_first", [False, True])
def test_two_files_give_the_scores_and_change_nothing_when_repeated(db, open_first):
    for file in (FORECASTS, OUTCOMES):
        assert "--outcomes FILE" in db.run("load", file, expect=1).stderr
    if open_first:
        db.run("load", FORECASTS, "--map=outcome=")
    loaded = db.run("load", FORECASTS, "--outcomes", OUTCOMES)
    assert ("updated 8" if open_first else "Added 8 rows") in loaded.stdout
    assert "match" not in loaded.stderr
    board = db.leaderboard("min_questions => 1")
    assert (board["owl"].n, board["owl"].brier, board["owl"].skill) == approx((4, 0.075, 0.7))
    assert (board["fox"].n, board["fox"].brier, board["fox"].skill) == approx((4, 0.215, 0.14))

    before = stored(db, "xmin::text, *")
    again = db.run("load", FORECASTS, "--outcomes", "-", input=OUTCOMES.read_text())
    assert "updated 0; 8 already there" in again.stdout
    assert stored(db, "xmin::text, *") == before


def test_what_matches_on_neither_side_is_counted(db, load_both):
    forecasts = f"{HEADER}a,q1,0.5\na,{{rows}},0.5\nb,{{rows}},0.5\nb,,0.5\nb,q2,0.5\n"
    said = load_both(forecasts, "question,outcome\nq1,1\nq2,\nq8,0\nq1,yes\nq7,1\n")
    assert 'Forecasts that match nothing in results.csv, such as on "{rows}": 3 rows.' in said
    assert 'Outcomes in results.csv that match no forecast, such as "q8": 2 rows.' in said
    assert stored(db) == [(True, "resolved")] + [(None, "open")] * 4


def test_each_file_has_its_own_titles_layout_and_conventions(db, load_both):
    forecasts = "id,forecaster,question_id,date,probability\n1,a,7,03/25/2026,0.5\n"
    outcomes = "Results\n\nid;result;date;topic;note\n7;tie;26/03/2026;sport;x\n"
    mapping = ["forecast_at=date", "resolved_at=date", "outcome=result", "void=tie"]
    options = [f"--map={pair}" for pair in mapping]
    assert "--map outcomes.question=COLUMN" in load_both(forecasts, outcomes, *options, expect=1)
    said = load_both(forecasts, outcomes, *options, "--map=outcomes.question=id")
    assert 'Not loaded from results.csv: "note".' in said
    assert "has no resolved_at" not in said
    times = ", ".join(f"timezone('UTC', {t})::text AS {t}" for t in ("forecast_at", "resolved_at"))
    assert stored(db, f"status, topic, {times}") == [
        ("void", "sport", "2026-03-25 00:00:00", "2026-03-26 23:59:59.999999")
    ]


@pytest.mark.parametrize(
    ("outcomes", "statuses"),
    [
        ("question,outcome\nq1,1\nq2,1\nq3,\n", ["resolved", "withdrawn", "open"]),
        (
            "question,outcome,status\nq1,1,open\nq2,1,\nq3,,annulled\n",
            ["open", "withdrawn", "annulled"],
        ),
    ],
)
def test_an_outcome_resolves_a_forecast_that_was_exported_as_open(
    db, load_both, outcomes, statuses
):
    rows = "a,q1,0.5,open\na,q2,0.5,withdrawn\na,q3,0.5,open\n"
    load_both(f"{HEADER.strip()},status\n{rows}", outcomes)
    assert [row.status for row in stored(db)] == statuses


@pytest.mark.parametrize(
    ("kind", "one", "same", "other"),
    [
        ("bigint", "007", "7", "70"),
        ("numeric", f"1{0:030}.0", f"1{0:030}", f"1{1:030}"),
        ("uuid", str(UUID(int=0xAB)), str(UUID(int=0xAB)).upper(), str(UUID(int=1))),
    ],
)
def test_questions_match_as_the_table_compares_them(db, load_both, kind, one, same, other):
    db.execute(f"ALTER TABLE forecast_resolution ALTER question_id TYPE {kind} USING NULL")
    load_both(f"{HEADER}a,{one},0.5\n", f"question,outcome\n{other},0\n{same},1\n")
    assert stored(db) == [(True, "resolved")]


def test_a_blank_in_the_second_file_erases_nothing(db, load_both):
    forecasts = f"{HEADER.strip()},forecast_at,resolved_at,topic,outcome\n" + "".join(
        f"a,{question},0.5,2020-01-05,2020-01-03,own,0\n"
        for question in ("blank", "given", "absent")
    )
    load_both(forecasts, "question,outcome,resolved_at,topic\nblank,1,,\ngiven,1,2020-01-09,new\n")
    assert stored(db, "extract(day FROM timezone('UTC', resolved_at)), topic, outcome") == [
        (3, "own", True),
        (9, "new", True),
        (3, "own", False),
    ]
    assert db.rows("SELECT question_id FROM skill.scored") == [("given",)]
    assert db.rows("SELECT reason FROM skill.excluded") == [("after_resolution",)] * 2


def test_choices_are_matched_by_question_and_option(db, load_both):
    table = pd.read_csv(FORECASTS.with_name("multiple_choice.csv"))
    forecasts = table.drop(columns="outcome").to_csv(index=False)
    outcomes = table[["question", "option", "outcome"]]
    said = load_both(forecasts, "question,outcome\nq1,1\n", expect=1)
    assert "mine.csv has a column for option, and results.csv has none" in said
    load_both(forecasts, outcomes.to_csv(index=False))
    assert [row.outcome for row in stored(db)] == list(table.outcome == 1)


@pytest.mark.parametrize(
    ("forecast", "outcome", "words"),
    [
        ("", "q1,0\n", 'results.csv, lines 2 and 4: "q1" differs in outcome'),
        ("", "q9,maybe\n", 'results.csv, line 4: "maybe"'),
        ("", ",1\n", "results.csv, line 4"),
        ("b,q1,1.5\n", "", "mine.csv, line 4"),
        ("b,q1,0.9\n", "", "refuses a row"),
    ],
)
def test_a_fault_in_either_file_leaves_the_table_as_it_was(
    db, load, load_both, forecast, outcome, words
):
    db.execute("ALTER TABLE forecast_resolution ADD CHECK (point_probability < 0.9)")
    load(db, f"{HEADER}a,q1,0.5\n", "--map=outcome=")
    forecasts, outcomes = f"{HEADER}a,q1,0.5\na,q2,0.5\n", "question,outcome\nq1,1\nq2,0\n"
    assert words in load_both(forecasts + forecast, outcomes + outcome, expect=1)
    assert stored(db) == [(None, "open")]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([FORECASTS, "--outcomes", OUTCOMES, "--series"], 2, "does not go with --series"),
        (["-", "--outcomes", "-"], 2, "only one of the two"),
        ([FORECASTS, "--outcomes", OUTCOMES, "--map=outcome="], 1, "cannot be left out"),
        ([FORECASTS, "--outcomes", "absent.csv"], 1, "cannot read absent.csv"),
        ([OUTCOMES, "--outcomes", FORECASTS], 1, "forecasts.csv has no column for outcome"),
        ([FORECASTS, "--outcomes", OUTCOMES, "--map=resolved_at=When"], 1, 'column for "When"'),
    ],
)
def test_wrong_options_are_named(db, arguments, status, words):
    assert words in db.run("load", *arguments, expect=status).stderr


@pytest.mark.slow
def test_the_clients_memory_does_not_grow_with_the_files(db, tmp_path):
    def peak(questions):
        """In MB. Long names make large files of few rows."""
        names = [f"{questions}{k:0990}" for k in range(questions)]
        (tmp_path / "f.csv").write_text(HEADER + "".join(f"a,{q},0.5\n" for q in names[::2]))
        (tmp_path / "o.csv").write_text("question,outcome\n" + "".join(f"{q},1\n" for q in names))
        return command(db, "load", tmp_path / "f.csv", "--outcomes", tmp_path / "o.csv")[1]

    # The larger files have 30 MB and 15 MB more.
    assert peak(50_000) - peak(20_000) < 8
    assert db.value("SELECT count(outcome) FROM forecast_resolution") == 35_000
