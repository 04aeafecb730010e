"""Each open question with its figure, and what every source says."""

from pytest import approx

from tests.support import choices
from tests.support.office import day
from tests.support.pages import report
from tests.support.records import BAD, GOOD, record


def fill(db):
    db.policy(ensemble="weighted", resamples=100)
    for name, errors in {"a": GOOD, "b": GOOD, "out": BAD}.items():
        db.answer(name, *record(errors, 30))
    db.check()
    for question, said in {"near": (0.5, 0.6, 0.0), "far": (0.2, 0.9, 0.5)}.items():
        for name, probability in zip(["a", "b", "out"], said, strict=True):
            db.say(name, probability, question)
    db.say("a", 0.99, "far", made=499)
    db.say("a", 70, "far", made=501)
    db.say("out", 0.4, "bare")
    choices.write(
        db,
        choices.Pick("a", "pick", {"A": 0.75, "B": 0.25}),
        choices.Pick("b", "pick", {"A": 0.25, "B": 0.5, "C": 0.25}),
    )


def test_it_has_the_figure_the_range_of_those_heard_and_everyones_latest(db):
    fill(db)
    db.execute("UPDATE forecast_resolution SET closes_at = %s WHERE question_id = 'near'", day(600))
    rows = db.rows("SELECT * FROM skill.open_questions ORDER BY question_id, option")
    assert [tuple(row) for row in rows] == [
        ("bare", None, None, 0, None, None, {"out": 0.4}, None),
        ("far", None, approx(0.55), 2, 0.2, 0.9, {"a": 0.2, "b": 0.9, "out": 0.5}, None),
        ("near", day(600), approx(0.55), 2, 0.5, 0.6, {"a": 0.5, "b": 0.6, "out": 0}, None),
        ("pick", None, approx(0.5), 2, 0.25, 0.75, {"a": 0.75, "b": 0.25}, "A"),
        ("pick", None, approx(0.375), 2, 0.25, 0.5, {"a": 0.25, "b": 0.5}, "B"),
        ("pick", None, approx(0.125), 2, 0, 0.25, {"b": 0.25}, "C"),
    ]


def test_the_report_lists_the_widest_gaps_first(db):
    fill(db)
    rows = report(db).rows
    first = rows.index(["Question", "Figure", "Lowest", "Highest", "Members"]) + 1
    assert rows[first : first + 3] == [
        ["far", "55%", "20%", "90%", "2"],
        ["pick A", "50%", "25%", "75%", "2"],
        ["near", "55%", "50%", "60%", "2"],
    ]
