"""The published forecast's score, and the weights over time."""

import re

import pytest

from tests.support.office import day
from tests.support.pages import SVG, Page, markers, report
from tests.support.records import GOOD, record


def section(db, name, *options):
    return Page(report(db, *options).html.split(f'<section id="{name}">')[1].split("</section>")[0])


def had_published(db, error, n):
    """On the first n questions of a record, as each was asked."""
    for k, probability in enumerate(record([error], n)[0]):
        db.execute(
            "INSERT INTO skill._published VALUES (DEFAULT, %s, %s, 1, %s)",
            *(f"q{k:06}", probability, day(k)),
        )


def had_weights(db, *checks):
    """A check on each day from day 0, which left these weights."""
    for number, weights in enumerate(checks):
        db.check()
        check = db.value("SELECT max(id) FROM skill.check_run")
        db.execute("UPDATE skill.check_run SET checked_at = %s WHERE id = %s", day(number), check)
        for name, weight in weights.items():
            db.execute("INSERT INTO skill._weight_history VALUES (%s, %s, %s)", check, name, weight)


@pytest.mark.slow
@pytest.mark.classic
def test_the_published_forecast_stands_beside_the_mean_and_the_best_source(db):
    db.answer("<best>", *record([0.2], 40))
    db.answer("poor", *record([0.6], 40))
    had_published(db, 0.3, 30)
    page = section(db, "published")
    # Off by 0.3, by (0.2 + 0.6) / 2 and by 0.2.
    assert page.rows[1:4] == [
        ["The published forecast", "", "+0.640", "0.090", "30"],
        ["The mean of everyone", "", "+0.360", "0.160", "30"],
        ["The best source in hindsight <best>", "", "+0.840", "0.040", "30"],
    ]
    assert (
        "was 0.090: 44% lower than that of the mean of everyone, "
        "and 125% higher than that of the best source in hindsight. Nobody could"
    ) in page.text
    (_, ours, _), (_, mean, _), (_, best, _) = markers(page.plot("rivals"))
    assert (ours - mean) / (best - mean) == pytest.approx(0.28 / 0.48, rel=1e-3)
    assert "+0.640 skill of the published forecast, on 30 questions" in report(db).text


def test_a_gap_has_its_interval_and_is_said_to_be_luck_where_it_may_be(db):
    db.answer("uneven", *record([0.1, 0.4], 40))
    had_published(db, 0.3, 40)
    # 0.09 less 0.01 and 0.16 by turns, which is 0.005 give or take 2.023 * 0.075 / sqrt(39).
    assert (
        "Its Brier less that of the mean of everyone is +0.0050, with a 95% interval of "
        "\u22120.0193 to +0.0293, so that may be luck."
    ) in section(db, "published").text


@pytest.mark.classic
@pytest.mark.parametrize(("error", "words"), [(0, "the same as"), (0.1, "higher than")])
def test_one_question_and_a_perfect_rival_give_no_skill_and_no_ratio(db, error, words):
    db.answer("oracle", *record([0], 1))
    had_published(db, error, 1)
    page = section(db, "published")
    assert page.rows[1] == ["The published forecast", "", f"{error**2:.3f}", "1"]
    assert f": {words} that of the mean" in page.text
    assert "too few to judge by" in page.text


def test_time_covered_is_shown_for_sources_and_for_the_published_forecast(db):
    db.answer("late", *record(GOOD, 30))
    db.execute("""
        UPDATE forecast_resolution
        SET opened_at = forecast_at - interval '18 h', closes_at = resolved_at""")
    had_published(db, 0.1, 30)
    page = report(db)
    # A quarter of each life, so a quarter of the skills 0.64 and 0.96.
    assert [page.row("late")[k] for k in (4, 8)] == ["+0.160", "25%"]
    assert page.row("The published forecast")[2:] == ["+0.240", "0.010", "30", "25%"]


def test_the_score_is_not_read_until_something_is_published(db):
    db.execute("ALTER VIEW skill.published_score RENAME TO out_of_reach")
    assert "published forecast" not in report(db).text


def test_a_record_that_cannot_be_scored_takes_one_line(db):
    had_published(db, 0.3, 1)
    assert "on a resolved question yet. Last published on 2020-01-01." in report(db).text
    db.run("bind", "question=")
    assert "no column is bound as question" in report(db).text


@pytest.mark.classic
def test_one_check_gives_its_weights_and_no_plot(db):
    assert "Weights over time" not in report(db).text
    db.answer("a", *record([0.1], 30))
    db.answer("b", *record([0.3], 30))
    db.check()
    page = section(db, "weights")
    # Skills of 0.96 and 0.64.
    assert page.rows[1:] == [["a", "promoted", "60.0%"], ["b", "promoted", "40.0%"]]
    assert "svg" not in dict(page.elements)


def test_a_weight_is_drawn_from_check_to_check_and_is_zero_out_of_the_ensemble(db):
    had_weights(db, {}, {"old": 0.8, "<new>": 0.2}, {}, {"old": 0.4, "<new>": 0.6}, {"<new>": 1})
    page = section(db, "weights")
    assert [(row[0], *row[3:]) for row in page.rows[1:3]] == [
        ("<new>", "20.0%", "100.0%"),
        ("old", "80.0%", "0%"),
    ]
    assert "4 checks since 2020-01-02. The full height of a row is 100.0%." in page.text
    line = page.plot("shares").find(f".//*[@id='weight-1']/{SVG}path").get("d")
    heights = [float(y) for y in re.findall(r"[ML] \S+ (\S+)", line)][::2]
    shares = [(heights[-1] - y) / (heights[-1] - heights[0]) for y in heights]
    assert shares == pytest.approx([1, 0, 0.5, 0], abs=1e-3)


def test_a_crowd_of_members_is_summed_up_but_for_the_heaviest_and_the_chosen(db):
    crowd = {f"s{k:02}": 0.02 for k in range(50)}
    had_weights(db, {"former": 1}, crowd)
    db.answer("s49", *record(GOOD, 30))
    rows = section(db, "weights", "--forecaster", "s49").rows[1:-1]
    assert [row[0] for row in rows[:-1]] == [*list(crowd)[:9], "s49", "former"]
    assert rows[-1] == ["40 other sources", "0%", "80.0%"]


def test_many_checks_are_thinned_and_keep_their_ends(db, monkeypatch):
    monkeypatch.setattr("forecast_skill.report.ensemble._MOST_CHECKS", 3)
    had_weights(db, *({"a": k / 10, "b": 1 - k / 10} for k in range(1, 7)))
    page = section(db, "weights")
    assert "6 checks since 2020-01-01, of which 3 are drawn." in page.text
    assert page.row("a")[3:] == ["10.0%", "60.0%"]


@pytest.mark.classic
def test_a_change_in_the_way_of_weighting_is_told(db):
    had_weights(db, {"a": 1}, {"a": 1})
    assert "way of weighting" not in report(db).text
    db.policy(ensemble="learned")
    db.check()
    assert "changed to “learned” after 2020-01-02" in report(db).text
