import os
import re
import resource
import subprocess
import sys

import pytest

from forecast_skill.report import plots
from forecast_skill.schema.migrate import upgrade
from tests.support.office import ROOT, day
from tests.support.pages import SVG, markers, report
from tests.support.quantiles import QUARTILES, miss_by, predict
from tests.support.records import BAD, GOOD, record
from tests.support.updates import Update, write


@pytest.fixture
def office(db):
    db.answer("good", *record(GOOD, 40))
    db.answer("bad", *record(BAD, 40))
    db.answer("new", *record(GOOD, 5))
    return db


@pytest.mark.classic
def test_the_leaderboard_shows_each_source_on_its_side_of_zero(office):
    office.check()
    page = report(office)
    good = ["1", "good", "promoted", "", "+0.640", "+0.640 to +0.640", "0.090", "40", "100.0%"]
    assert page.row("good") == good
    assert page.row("bad")[:5] == ["2", "bad", "shadow", "", "\u22120.960"]
    assert page.row("new") == ["new", "5 scored, needs 20 more"]
    assert "1 member 1 promoted, 0 on probation 1 out 1 in shadow, 0 retired" in page.text

    svg = page.plot("sources")
    (zero,) = (float(text.get("x")) for text in svg.iter(SVG + "text") if text.text == "0")
    (first, right, top), (second, left, below) = markers(svg)
    assert (first, second) == (plots.COLOURS["promoted"], plots.COLOURS["shadow"])
    assert (right - zero) / (left - zero) == pytest.approx(0.64 / -0.96, rel=1e-3)
    assert [top, below] == pytest.approx([0.5 * plots.STRIP_HEIGHT, 1.5 * plots.STRIP_HEIGHT])


@pytest.mark.classic
def test_a_change_of_standing_is_marked_on_the_day_that_it_was_made(office):
    office.check()
    office.answer("bad", *record(BAD, 80))
    office.check()
    for standing, number in (("shadow", 40), ("retired", 100)):
        office.execute(
            "UPDATE skill._history SET changed_at = %s WHERE to_standing = %s",
            day(number),
            standing,
        )
    page = report(office)
    svg = page.plot("Skill over time of bad")
    ticks = {text.text: float(text.get("x", 0)) for text in svg.iter(SVG + "text")}
    (first, shadowed, _), (second, retired, _) = markers(svg)
    assert (first, second) == (plots.COLOURS["shadow"], plots.COLOURS["retired"])
    assert ticks["Feb"] < shadowed < ticks["Mar"] < ticks["Apr"] < retired
    assert "shadow → retired" in page.row("2020-04-10")[2]


@pytest.mark.slow
def test_an_interval_that_no_check_has_seen_is_marked_as_approximate(office):
    page = report(office)
    assert "No check has run yet" in page.text
    assert page.row("good")[2] == "not judged"
    assert page.row("good")[5].startswith("≈")
    office.check()
    office.answer("good", *record(BAD, 40))
    page = report(office)
    # Losses of 0.09 and 0.49 against 0.25 have a standard error of 0.8 / sqrt(79) = 0.090,
    # and Student's t on 79 degrees of freedom is 1.990.
    assert page.row("good")[4:6] == ["\u22120.160", "≈ \u22120.339 to +0.019"]
    assert "≈" not in page.row("bad")[5]


def test_an_empty_database_gives_a_page_that_says_so(db):
    page = report(db)
    assert "No source of probabilities is ranked yet" in page.text
    assert page.row("Active negative skill")[0] == "ok"


def test_without_times_only_the_timeline_is_missing(unbound):
    unbound.execute(
        "CREATE TABLE forecast_resolution (point_probability real, outcome int, status text)"
    )
    upgrade(unbound.url)
    unbound.execute("""
        INSERT INTO forecast_resolution
        SELECT 0.3 + 0.4 * (i % 2), i % 2, 'resolved', 'a' FROM generate_series(1, 30) AS i""")
    page = report(unbound)
    assert "no column is bound as resolved_at" in page.text
    assert len(markers(page.plot("sources"))) == 1
    assert page.plot("Calibration of a").tag == SVG + "svg"


def test_missing_and_absurd_times_do_not_stop_it(office):
    office.execute(
        "UPDATE forecast_resolution SET resolved_at = NULL, question_id = id "
        "WHERE forecaster = 'bad'"
    )
    for question, time in (
        ("q000001", "2999-12-31"),
        ("q000003", "9999-12-31"),
        ("q000002", "infinity"),
    ):
        office.execute(
            "UPDATE forecast_resolution SET resolved_at = %s WHERE question_id = %s", time, question
        )
    page = report(office)
    assert page.text.count("Too few of its questions") == 1
    assert page.plot("Skill over time of good").tag == SVG + "svg"


def test_names_stay_text_and_nothing_is_fetched(db):
    names = ['"><script src="//x.invalid/a">', r"$\frac{$ {{ 7 * 7 }} %s", "予報 🎲"]
    for name in (*names, "a\u202eb"):
        db.answer(name, *record(GOOD, 26))
    db.check()
    page = report(db, "--title", "</title><i>")
    assert {row[1] for row in page.rows if row[0] == "1"} == {*names, r"a\u202eb"}
    assert {"script", "i", "link", "iframe"}.isdisjoint(tag for tag, _ in page.elements)
    links = [a[key] for _, a in page.elements for key in ("src", "srcset", "href") if key in a]
    assert len(links) > 8
    assert [link for link in links if not link.startswith(("data:image/svg+xml", "#"))] == []
    assert "url(" not in page.html


@pytest.mark.slow
def test_a_crowd_is_summed_up_and_every_source_is_still_listed(db):
    db.policy(min_questions=2)
    db.execute("""
        INSERT INTO forecast_resolution (forecaster, point_probability, outcome, status)
        SELECT 's' || s, abs(yes - s / 4000.0), yes = 1, 'resolved'
        FROM generate_series(1, 3000) AS s, generate_series(0, 1) AS yes""")
    page = report(db, "--forecaster", "s1500")
    assert len(markers(page.plot("sources"))) == 30
    assert "2,970 more sources in between" in page.text
    assert page.row("s1000")[:4] == ["1000", "s1000", "not judged", "+0.750"]
    assert re.findall(r"Calibration of (\w+)", page.html) == ["s1500"]
    assert len(page.html) < 2_000_000


def test_series_models_are_shown_against_the_random_walk(db):
    db.execute("""
        INSERT INTO skill.series_forecast
        SELECT model, series, 1, d, d + interval '12 h', 97, guess, 100
        FROM (VALUES ('prophet', 'gold', 117.6), ('arima', 'oil', 99)) AS m (model, series, guess),
            generate_series(timestamptz '2020-01-01Z', '2020-01-30Z', '24 h') AS d""")
    db.check()
    page = report(db)
    assert page.row("prophet")[-4:] == ["17.6", "3.00", "1", "30"]
    assert page.row("arima")[3:5] == ["+0.667", "+0.667 to +0.667"]
    assert page.row("gold")[4:] == ["\u22124.867", "17.6", "3.00", "17.6", "30", ""]
    assert page.row("oil")[4:] == ["+0.667", "1.00", "3.00", "\u22121.00", "30", "100.0%"]
    assert page.row("random_walk")[-1] == "100.0%"
    assert "1 of 2 series models" in page.text
    db.execute("DELETE FROM skill.series_forecast WHERE series = 'oil'")
    assert "Over all series" not in report(db).text


def test_a_failing_probe_is_in_the_headline(office):
    office.execute("SELECT skill.pin_source('bad', 'incumbent')")
    page = report(office)
    assert page.text.index("Needs action") < page.text.index("Active negative skill")
    assert page.text.index("Active negative skill") < page.text.index("Leaderboard")
    assert page.row("Active negative skill")[0] == "fail"


def test_an_analyst_can_make_it_in_a_read_only_session(server, office):
    office.check()
    role = server.role()
    server.as_superuser(f"ALTER ROLE {role} SET default_transaction_read_only = on")
    office.execute("SELECT skill.grant_access(%s, '{analyst}')", role)
    office.url = server.cluster.url(office.name, role)
    assert report(office).row("good")[4] == "+0.640"


@pytest.mark.parametrize(("name", "words"), [("god", "good"), ("new", "not on the leaderboard")])
def test_a_source_that_cannot_be_plotted_is_named(office, name, words):
    assert words in office.run("report", "-o", "-", "--forecaster", name, expect=1).stderr


@pytest.mark.slow
def test_forecaster_chooses_among_sources_and_quantile_models_alike(office):
    for name in ("chosen", "other"):
        predict(office, name, QUARTILES, 11)
    miss_by(office, "median", [1])
    for names, plotted in {
        ("chosen",): ["Coverage of chosen"],
        ("bad", "other", "median"): ["Calibration of bad", "Coverage of other"],
    }.items():
        page = report(office, *(f"--forecaster={name}" for name in names))
        assert re.findall(r'alt="(C\w+ of \w+)', page.html) == plotted
        assert ("None of its scored forecasts has an interval" in page.text) == ("median" in names)


def test_rows_that_a_lead_time_leaves_out_are_counted_by_reason(db):
    db.policy(forecast="lead", lead_days=3)
    lives = [(None, 10, 0, 10), *[(0, 10, 10, 10)] * 2, *[(1, 5, 0, 10)] * 3, *[(8, 10, 0, 10)] * 4]
    write(db, [Update("a", f"q{k}", 0.5, True, *life) for k, life in enumerate(lives)])
    write(db, [Update(name, "r", 0.5, True, k, 10, 0, 10) for k, name in enumerate(["old", "new"])])
    db.run("source", "register", "new", "--replaces", "old")
    assert (
        "No time, where one is needed: 1. The question ended before it opened: 2. "
        "A later version of the source had taken over: 1. "
        "Already resolved at the lead time: 3. Not yet standing at the lead time: 4."
    ) in report(db).text


@pytest.mark.slow
def test_a_probe_that_only_informs_is_beside_the_ranking_that_it_bears_on(office):
    assert "Unshared questions:" not in report(office).text
    office.answer("loner", *record(GOOD, 40), apart=True)
    page = report(office)
    assert page.row("Unshared questions")[0] == "ok"
    assert re.search("Leaderboard Unshared questions: .*loner", page.text)


def run_apart(db, output, before="", **options):
    arguments = ["--database-url", db.url, "report", "-o", str(output)]
    code = f"import sys; {before}\nfrom forecast_skill.cli import main; main({arguments!r})"
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "src")}
    return subprocess.run(
        [sys.executable, "-B", "-c", code],
        env=environment,
        capture_output=True,
        text=True,
        **options,
    )


@pytest.mark.slow
def test_a_write_that_fails_halfway_leaves_the_old_report(db, tmp_path):
    output = tmp_path / "skill.html"
    output.write_text("old")
    output.chmod(0o640)
    result = run_apart(
        db, output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    )
    assert result.returncode == 1
    assert "skill.html: File too large" in result.stderr
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("skill.html", "old")]

    db.run("report", "-o", output)
    assert output.read_text().endswith("</html>")
    assert output.stat().st_mode & 0o777 == 0o640


def test_without_the_extra_it_says_what_to_install(db, tmp_path):
    result = run_apart(db, tmp_path / "skill.html", "sys.modules['matplotlib'] = None")
    assert result.returncode == 1
    assert "pip install jinja2 matplotlib" in result.stderr
    assert list(tmp_path.iterdir()) == []
