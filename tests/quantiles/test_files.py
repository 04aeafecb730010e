"""load --quantiles."""

import pytest

import forecast_skill
from tests.support.office import CASES, run
from tests.support.quantiles import HEADER, QUARTILES, as_rows, predict, reasons, scores

SOUND = as_rows("a", QUARTILES.items())


def test_a_hubs_titles_are_read_and_levels_may_be_percentages(db, tmp_path):
    file = tmp_path / "hub.csv"
    for name, title in enumerate(["quantile", "Quantile Level", "output_type_id"]):
        header = f"model,location,horizon,forecast_date,target_end_date,{title},value,observed\n"
        file.write_text(header + as_rows(name, [(25, 8), (50, 10), ("75%", 14)]))
        options = {"map": {"series": "location"}, "percent": True}
        (loaded,) = forecast_skill.load(db.url, file, quantiles=True, **options)
        assert (loaded.table, loaded.added) == ("skill.series_quantile", 3)
    # The pinball losses are 0.75, 0.5 and 0.75.
    assert [row.wis for row in scores(db).values()] == [2 * 2 / 3] * 3


def test_a_hubs_point_rows_are_left_out_and_counted(db):
    said = db.run("load", "--quantiles", CASES / "point_rows.csv")
    assert "Added 3 rows" in said.stdout
    assert "0 already there; 1 left out." in said.stdout
    assert 'Of the type "point", not quantiles, so left out: 1 row.' in said.stderr
    # Against 12, the pinball losses of 8, 10 and 13 are 1, 1 and 0.25.
    assert scores(db)["alpha"].wis == pytest.approx(2 * 2.25 / 3)


def typed(title, *rows):
    """A file from rows of type, level and value."""
    lines = (f"{kind},{as_rows('a', [pair])}" for kind, *pair in rows)
    return f"{title},{HEADER}{''.join(lines)}"


def test_a_rows_type_leaves_it_out_even_if_its_id_looks_like_a_level(db, tmp_path):
    others = [("Mean", "", 9), ("median", "NA", 9), ("point", 0.5, 9), ("cdf", 0.1, 0.3)]
    others += [("pmf", "large_increase", 0.2), ("sample", 1, 9), ("sample", "s2", "")]
    quartiles = [("quantile", 0.25, 8), ("median", 0.5, 10), ("", 0.75, 14)]
    (tmp_path / "hub.csv").write_text(typed("Output Type", *others, *quartiles))
    result = forecast_skill.load(db.url, tmp_path / "hub.csv", quantiles=True)
    assert [(row["added"], row["left_out"]) for row in result.as_dicts()] == [(3, 7)]
    assert 'Of the type "sample", not quantiles, so left out: 2 rows.' in result.notes
    assert dict(db.rows("SELECT level::float8, predicted FROM skill.series_quantile")) == QUARTILES


def test_a_quantile_without_a_level_stops_the_load(db, load):
    for content in (typed("type", ("quantile", "NA", 9)), HEADER + as_rows("a", [("NA", 9)])):
        said = load(db, content, "--quantiles", expect=1).stderr
        assert 'line 2: "NA" in column "level" is no level' in said


def test_a_type_that_is_mapped_to_a_role_leaves_nothing_out(db, load):
    load(db, typed("type", ("mean", 0.5, 9)), "--quantiles", "--map=series=type")
    assert db.value("SELECT series FROM skill.series_quantile") == "mean"


def test_a_later_export_fills_in_the_actual_and_corrects_only_when_told_to(db, load):
    load(db, HEADER + as_rows("a", [(0.3, 8), (0.5, 10), (0.7, 14)], actual=""), "--quantiles")
    later = HEADER + as_rows("a", [(1 - 0.7, 8), (0.5, 10), (0.7, 14)])
    assert "Added 0 rows to skill.series_quantile and updated 3" in (
        load(db, later, "--quantiles").stdout
    )
    revised = later.replace(",14,", ",15,")
    assert "--on-match replace" in load(db, revised, "--quantiles", expect=1).stderr
    assert "updated 1" in load(db, revised, "--quantiles", "--on-match", "replace").stdout


def test_an_impossible_or_repeated_level_stops_the_load(db, load):
    for level in (0, 1, 50, "mean"):
        message = load(db, HEADER + SOUND + as_rows("a", [(level, 9)]), "--quantiles", expect=1)
        assert f'line 5: "{level}" in column "level" is not a level above 0' in message.stderr
    for level in (0.5, 0.7 - 0.2):
        message = load(db, HEADER + SOUND + as_rows("a", [(level, 9)]), "--quantiles", expect=1)
        assert "lines 3 and 5" in message.stderr
        assert "gives each level once" in message.stderr
    assert db.rows("TABLE skill.series_quantile") == []
    assert "stored once: 3 rows" in load(db, HEADER + SOUND * 2, "--quantiles").stderr


def test_the_load_says_which_of_its_own_forecasts_will_be_excluded(db, load):
    predict(db, "a", QUARTILES, 11, target=7, made=7)
    rows = SOUND + as_rows("crossing", [(0.25, 12), (0.5, 10), (0.75, 14)])
    for name, actual in {"b": 12, "c": 12, "d": ""}.items():
        rows += as_rows(name, [(0.25, 8)]) + as_rows(name, [(0.75, 14)], actual=actual)
    for options in (["--dry-run"], []):
        message = load(db, HEADER + rows, "--quantiles", *options).stderr
        mixed, lacking = (line for line in message.splitlines() if line.startswith("Warning"))
        assert 'stored but not scored: 2. The first is by "b", from line 8' in mixed
        assert "partly_filled" in lacking
        assert "only some of its rows" in lacking
    assert reasons(db) == {
        "a": "after_target",
        "b": "mixed_actuals",
        "c": "mixed_actuals",
        "d": "partly_filled",
    }


def test_series_that_differ_only_in_case_are_named(db, load):
    said = load(db, HEADER + SOUND + SOUND.replace("gold", "Gold"), "--quantiles").stderr
    assert '"Gold" and "gold" look alike, but count as separate series' in said


def test_a_file_of_the_other_kind_is_told_of_its_option(db, load):
    both = (HEADER + SOUND).replace("actual", "last_observed")
    for content, options in [(HEADER + SOUND, []), (HEADER + SOUND, ["--series"])]:
        assert "with --quantiles" in load(db, content, *options, expect=1).stderr
    assert "with --quantiles" in load(db, both, "--series", expect=1).stderr
    points = (HEADER + SOUND).replace("level", "last_observed")
    assert "with --series" in load(db, points, "--quantiles", expect=1).stderr


def test_options_that_do_not_go_with_quantiles_are_refused():
    for command, *options in [
        ("load", "--series"),
        ("load", "--on-match", "add"),
        ("demo", "--series"),
        ("demo", "--preset", "classic"),
    ]:
        message = run(command, "none.csv", "--quantiles", *options, expect=2).stderr
        assert options[0] in message
        assert "does not go with --quantiles" in message


@pytest.mark.slow
def test_the_demo_ranks_a_file_of_quantiles(tmp_path):
    (tmp_path / "mine.csv").write_text(HEADER + SOUND)
    page = run("demo", tmp_path / "mine.csv", "--quantiles").stdout
    assert "1 a 1 1.000 1.000 1.333 1.000 0.000 0.333 1.000" in " ".join(page.split())
