"""Each recipe, from the message that points to it to the ranking that it ends in."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_pinball_loss

from tests.support.office import CASES, ROOT, run
from tests.support.shared_data import read_frame

pytestmark = pytest.mark.slow

OPENING, *_SECTIONS = (ROOT / "docs" / "recipes.md").read_text("utf-8").split("\n## ")
SECTIONS = {text.partition("\n")[0].lower().replace(" ", "-"): text for text in _SECTIONS}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def blocks(text):
    return re.findall(r"(?ms)^```\w+\n(.*?)^```$", text)


def recipe_for(db, *arguments, expect=1):
    """The blocks of the section that a load points to, which must not advise a wrong reading."""
    said = db.run("load", *arguments, expect=expect).stderr
    assert "--percent" not in said
    assert "--map yes=" not in said
    (heading,) = re.findall(r"docs/recipes.md#(\S+)", said)
    return blocks(SECTIONS[heading])


def follow(*steps):
    """What the last block, a command, prints after the others have run: as one line."""
    *programs, command = *blocks(OPENING), *steps
    exec("\n".join(programs), {})
    return " ".join(run(*shlex.split(command.replace("\\\n", ""))[1:]).output.split())


def test_a_column_for_each_forecaster(db):
    shown = follow(*recipe_for(db, shutil.copy(CASES / "column_per_forecaster.csv", "contest.csv")))
    assert re.findall(r"\d (\w+) (\d) (?:\S+ ){3}(\+\S+)", shown) == [
        ("owl", "4", "+0.700"),
        ("hare", "3", "+0.610"),
        ("fox", "4", "+0.140"),
    ]


def test_a_column_for_each_option(db):
    Path("matches.csv").write_text(
        "forecaster,question,home,draw,away,winner\n"
        "owl,m1,0.5,0.3,0.2,home\nowl,m2,0.6,0.4,,away\nowl,m3,0.2,0.3,0.5,\n"
    )
    shown = follow(*recipe_for(db, "matches.csv"))
    brier = ((0.25 + 0.09 + 0.04) / 2 + (0.36 + 0.16 + 1) / 2) / 2
    assert f"owl 2 {brier:.3f} 0.333 {1 - 3 * brier:+.3f}" in shown


def test_a_bookmakers_margin(db):
    shutil.copy(CASES / "bookmaker_margin.csv", "odds.csv")
    listed, _, *rest = recipe_for(db, "odds.csv", expect=0)
    shown = follow(listed, *rest)
    assert "corner 2 0.190 0.333 +0.430" in shown
    assert "swap 2 0.320 0.333 +0.040" in shown


@pytest.mark.parametrize("title", ["probability", "price", "odds"])
def test_decimal_odds_are_not_taken_for_percentages(db, title):
    rows = pd.read_csv(CASES / "bookmaker_margin.csv")
    rows = rows.assign(odds=1 / rows.pop("probability"))
    rows.to_csv("odds.csv", index=False)
    rows.rename(columns={"odds": title}).to_csv("mine.csv", index=False)
    listed, _, *rest = recipe_for(db, "mine.csv", f"--map=probability={title}")
    assert listed == blocks(SECTIONS["odds"])[0]
    if title == "odds":
        assert recipe_for(db, "odds.csv")[0] == listed
        assert "corner 2 0.190 0.333 +0.430" in follow(listed, *rest)


@pytest.mark.parametrize("column", [["2.5", "40", "85.5"], ["2", "5", "3"], ["2.5", "0.5", "4"]])
def test_percentages_are_not_taken_for_odds(db, column):
    text = "probability,outcome\n" + "".join(f"{cell},1\n" for cell in column)
    said = db.run("load", "-", "--forecaster=owl", input=text, expect=1).stderr
    assert "add --percent" in said


def test_a_sheet_of_odds(db, capsys):
    Path("E0.csv").write_text(
        "\ufeffDiv,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR,B365H,B365D,B365A,BWH,BWD,BWA,,\n"
        "E0,16/08/24,Ash,Elm,1,0,H,1.92,3.2,4.8,1.01,,40,,\n"
        "E0,17/08/24,Elm,Oak,2,2,D,4.8,3.2,1.92,3.8,1.9,3.8,,\n"
        "E0,24/08/24,Oak,Ash,,,,1.92,3.2,4.8,3.8,1.9,3.8,,\n,,,,,,,,,,,,,,\n",
        "utf-8",
    )
    shown = follow(*recipe_for(db, "E0.csv")[1:])
    assert capsys.readouterr().out.startswith("3 rows left out")
    assert f"B365 2 {((0.25 + 0.09 + 0.04) + (0.04 + 0.49 + 0.25)) / 4:.3f}" in shown
    assert list(pd.read_csv("rows.csv").query("forecaster == 'BW'").probability) == pytest.approx(
        [0.25, 0.25, 0.5, 0.5, 0.25, 0.25]
    )


def test_several_kinds_of_question(db, capsys):
    shutil.copy(CASES / "mixed_question_types.csv", "mixed.csv")
    assert "another kind of question" in db.run("load", "mixed.csv", expect=1).stderr
    assert re.search(r"owl 4 \S+ 0.120", follow(*recipe_for(db, "mixed.csv")))
    assert capsys.readouterr().out.startswith("1 forecasts left out")


@pytest.mark.parametrize(("kind", "scores"), [("binary", r"3 \S+ 0.097"), ("choice", "1 0.190")])
def test_that_recipe_needs_only_one_kind(kind, scores):
    rows = pd.read_csv(CASES / "mixed_question_types.csv")
    rows[rows.type.str.endswith(kind)].to_csv("mixed.csv", index=False)
    assert re.search(f"owl {scores}", follow(*blocks(SECTIONS["several-kinds-of-question"])))


def test_a_numeric_forecast_is_not_taken_for_a_percentage(db):
    Path("mixed.csv").write_text("forecaster,type,probability,outcome\nowl,numeric,40,41.5\n")
    assert recipe_for(db, "mixed.csv") == blocks(SECTIONS["several-kinds-of-question"])


@pytest.mark.parametrize("more", ["type\n40,1,update", "type,option\n40,1,multiple_choice,A"])
def test_a_type_alone_does_not_hide_percentages(db, more):
    text = f"probability,outcome,{more}\n"
    assert "add --percent" in db.run("load", "-", "--forecaster=owl", input=text, expect=1).stderr


def test_a_shared_prize_has_one_warning_and_a_way_out(db):
    said = " ".join(db.run("load", CASES / "shared_prize.csv").stderr.split())
    assert re.findall(r"Warning, (\w+)", said) == ["several_winners"]
    db.execute("DELETE FROM forecast_resolution")
    db.run("load", CASES / "shared_prize.csv", *" ".join(re.findall(r"--map \S+", said)).split())
    (row,) = db.json("leaderboard", "--min-questions=1")
    assert (row["n"], row["brier"]) == (5, pytest.approx(0.22))


@pytest.mark.parametrize("numbered", [False, True])
def test_a_nixtla_backtest(db, capsys, numbered):
    backtest = pd.read_csv(CASES / "backtest_column_per_model.csv", parse_dates=["ds", "cutoff"])
    if numbered:
        backtest = backtest.assign(ds=backtest.ds.dt.day + 7, cutoff=backtest.cutoff.dt.day + 7)
    backtest.to_csv("nixtla.csv", index=False)
    shown = follow(*recipe_for(db, "--series", "nixtla.csv"))
    assert capsys.readouterr().out.startswith("2 rows left out")
    assert "steady 4 0.917 4.587 +0.800" in shown
    assert "jumpy 4 7.798 4.587 -0.700" in shown
    assert list(pd.read_csv("rows.csv").horizon) == [1, 2] * 4


def test_a_prophet_backtest(db):
    shutil.copy(CASES / "backtest_one_model.csv", "prophet.csv")
    assert "prophet 4 0.917 4.587 +0.800" in follow(*recipe_for(db, "--series", "prophet.csv"))


def test_two_series_in_one_prophet_backtest_are_refused():
    backtest = pd.read_csv(CASES / "backtest_one_model.csv")
    pd.concat([backtest, backtest.assign(y=1)]).to_csv("prophet.csv", index=False)
    with pytest.raises(AssertionError, match="one series"):
        follow(*blocks(SECTIONS["a-prophet-backtest"]))


@pytest.mark.parametrize(
    ("step", "horizon", "period", "origins"),
    [("D", 7, 3.5, 9), ("W", 30, 15, 9), ("W", 7, 3.5, 5), ("B", 7, 7, 9), ("D", 3, 5, 0)],
    ids=["at noon", "between weeks", "twice a week", "on a weekend", "windows apart"],
)
def test_prophets_cutoffs_take_the_last_value_by_then(step, horizon, period, origins):
    """Its ten cutoffs run back from the last date less the horizon, by default by half of that."""
    y = pd.Series(np.arange(100.0, 200), pd.date_range("2020-01-01", periods=100, freq=step))
    horizon, period = pd.Timedelta(days=horizon), pd.Timedelta(days=period)
    cutoffs = [y.index[-1] - horizon - back * period for back in range(9, -1, -1)]
    backtest = pd.DataFrame(
        [(ds, 1, y[ds], at) for at in cutoffs for ds in y.index if at < ds <= at + horizon],
        columns=["ds", "yhat", "y", "cutoff"],
    )
    backtest.to_csv("prophet.csv", index=False)
    exec("\n".join([*blocks(OPENING), blocks(SECTIONS["a-prophet-backtest"])[0]]), {})
    rows = pd.read_csv("rows.csv", parse_dates=["cutoff"], date_format="ISO8601")
    assert rows.forecast_at.nunique() == origins
    assert list(rows.last_observed) == [y[:cutoff].iloc[-1] for cutoff in rows.cutoff]
    assert list(rows.horizon) == list(rows.y - rows.last_observed)


def on(day):
    return day and f"2025-03-{day:02} 00:00:00+00:00"


def write_metaculus_export(name_column, options_column):
    """Lists are written as Python prints them, and a forecast ends where the next one starts."""
    asked = [
        *(("binary", None, word) for word in ("yes", "no", "annulled", None)),
        ("multiple_choice", ["Red", "Rock 'n' roll", "Blue"], "Red"),
        ("multiple_choice", ["Ann", "Bob", "Someone else"], "Bob"),
        ("multiple_choice", ["Ann", "Bob"], None),
        ("numeric", None, "41.5"),
    ]
    questions = pd.DataFrame(asked, columns=["Question Type", options_column, "Resolution"])
    questions = questions.assign(
        **{"Question ID": range(8), "Post ID": range(8), "Question Title": "Will it, or won't it?"},
        **{"Open Time": on(1), "Scheduled Close Time": on(11), "Actual Close Time": on(11)},
        **{"Resolution Known Time": [word and on(12) for *_, word in asked]},
    )
    said = [
        *((0, "owl", 1, 6, 0.6, None), (0, "owl", 6, None, 0.8, None), (1, "owl", 1, 6, 0.2, None)),
        *((question, "owl", 1, None, 0.5, None) for question in (2, 3)),
        (7, "owl", 1, None, None, None),
        (4, "fox", 1, None, None, [0.5, 0.3, 0.2]),
        (5, "fox", 1, None, None, [0.2, None, 0.8]),
        (6, "fox", 1, None, None, [0.5, 0.5]),
        (0, "geometric_mean", 1, None, None, [0.4, 0.6]),
    ]
    zip_metaculus_export(questions, said, name_column)


def zip_metaculus_export(questions, said, name_column="Forecaster Username"):
    forecasts = pd.DataFrame(
        [(question, who, on(start), on(end), *p) for question, who, start, end, *p in said],
        columns=[
            *("Question ID", name_column, "Start Time", "End Time"),
            *("Probability Yes", "Probability Yes Per Category"),
        ],
    )
    with zipfile.ZipFile("metaculus.zip", "w") as export:
        for name, table in {"question_data.csv": questions, "forecast_data.csv": forecasts}.items():
            table.to_csv(name, index=False)
            export.write(name)


@pytest.mark.parametrize(
    "titles",
    [("Forecaster Username", "MC Options"), ("Forecaster (Anonymized)", "MC Options (All)")],
)
def test_a_metaculus_export(db, capsys, titles):
    write_metaculus_export(*titles)
    (first,) = recipe_for(db, "question_data.csv")
    assert [first] == recipe_for(db, "forecast_data.csv")
    shown = follow(first, *blocks(SECTIONS["several-kinds-of-question"])[1:])
    assert capsys.readouterr().out.startswith("1 forecasts left out")
    # The owl covers a YES, and withdrew from a NO at half time. So its base rate is 2/3.
    lost = (0.4**2 + 0.2**2) / 2 + 0.2**2 / 2
    skill = 1 - (lost + 4 / 9 / 2) / (1 / 9 + 4 / 9)
    assert f"owl 2 0.750 0.667 {lost / 1.5:.3f} 0.222 {skill:+.3f}" in shown
    # "Someone else" never wins, so the reference gives Ann and Bob a half each.
    assert f"fox 2 1.000 {(0.19 + 0.04) / 2:.3f} {(1 / 3 + 1 / 4) / 2:.3f}" in shown
    assert "Added 13 rows" in shown
    assert "geometric_mean" not in shown


@pytest.mark.parametrize(("closed", "ranking"), [(3, ["owl", "fox"]), (11, ["fox", "owl"])])
def test_a_metaculus_forecast_ends_when_its_question_closes(closed, ranking):
    """Both questions are scheduled until day 11. On the YES, the fox is wrong for the first day.

    If that question closed on day 3, the fox must not make up for it in the eight days after.
    """
    questions = pd.DataFrame(
        {
            **{"Question ID": [0, 1], "Question Type": "binary", "MC Options": None},
            **{"Open Time": on(1), "Scheduled Close Time": on(11), "Resolution": ["yes", "no"]},
            **{"Actual Close Time": [on(closed), on(11)], "Resolution Known Time": on(12)},
        }
    )
    said = [(0, "owl", 1, None, 0.7), (0, "fox", 1, 2, 0.4), (0, "fox", 2, None, 0.9)]
    said += [(1, name, 1, None, 0.2) for name in ranking]
    zip_metaculus_export(questions, [(*forecast, None) for forecast in said])
    (first,) = blocks(SECTIONS["a-metaculus-export"])
    shown = follow(first, *blocks(SECTIONS["several-kinds-of-question"])[1:])

    covered = (closed - 1) / 10
    lost = {"owl": covered * 0.3**2, "fox": 0.1 * 0.6**2 + (covered - 0.1) * 0.1**2}
    rate = covered / (covered + 1)
    silent, reference = (1 - covered) * (1 - rate) ** 2, (1 - rate) ** 2 + rate**2
    assert re.findall(r"\d (owl|fox) 2 (?:[\d.]+ )+([+-]\S+)", shown) == [
        (name, f"{1 - (lost[name] + 0.2**2 + silent) / reference:+.3f}") for name in ranking
    ]


@pytest.mark.parametrize("known", [6, None])
def test_a_metaculus_question_that_closes_by_resolving_withdraws_nothing(known):
    """A withdrawal would count as an update, and shorten the source's tails."""
    questions = pd.DataFrame(
        {"Question ID": [0], "Scheduled Close Time": on(11)}
        | {"Actual Close Time": on(known), "Resolution Known Time": on(known)}
    )
    zip_metaculus_export(questions, [(0, "owl", 1, 2, 0.4, None), (0, "owl", 2, None, 0.9, None)])
    exec("\n".join([*blocks(OPENING), *blocks(SECTIONS["a-metaculus-export"])]), found := {})
    assert list(found["rows"].withdrawn_at) == [on(2), ""]


@pytest.mark.parametrize("oracle", ["oracle-output.csv", "oracle-output.parquet", "oracle-output"])
def test_a_hubverse_folder(db, oracle):
    rows = read_frame("hub_quantile.csv.gz")
    rows[["location", "target"]] = rows.series.str.split("-", expand=True)
    rows = rows.assign(
        location=[f"{number:02}" for number in rows.location.factorize()[0]],
        target="wk inc " + rows.target,
        reference_date=pd.to_datetime(rows.forecast_at).dt.date,
        target_end_date=pd.to_datetime(rows.target_at).dt.date,
        output_type="quantile",
        output_type_id=rows.level,
        value=rows.predicted,
        oracle_value=rows.actual,
    )
    task = ["target", "location", "target_end_date", "output_type"]
    for number, (model, own) in enumerate(rows.groupby("forecaster")):
        own = own[["reference_date", "horizon", *task, "output_type_id", "value"]]
        # Its nowcasts are of weeks that have ended.
        own = own.assign(
            horizon=own.horizon - 2, reference_date=own.reference_date + pd.Timedelta(days=12)
        )
        sample = own[:1].assign(output_type="sample", output_type_id=1)
        peak = own[:1].assign(horizon=float("nan"))
        own, file = pd.concat([own, sample, peak]), Path(f"hub/model-output/{model}/round.csv")
        file.parent.mkdir(parents=True)
        if number == 1:
            own.to_parquet(file.with_suffix(".parquet"))
        elif number == 2:
            own.reset_index(drop=True).astype("string").to_feather(file.with_suffix(".arrow"))
        else:
            own.to_csv(one_file := file, index=False)
    Path("hub/target-data").mkdir()
    actuals, path = rows[[*task, "oracle_value"]], f"hub/target-data/{oracle}"
    actuals = pd.concat([actuals, actuals.assign(output_type="pmf", oracle_value=1)])
    actuals.assign(oracle_value=0).to_parquet("hub/target-data/time-series.parquet")
    if oracle.endswith(".csv"):
        actuals.to_csv(path, index=False)
    else:
        actuals.to_parquet(path, index=False, partition_cols=None if "." in oracle else task[:2])

    assert recipe_for(db, "--quantiles", one_file) == recipe_for(db, "hub")
    shown = follow(*recipe_for(db, "hub"))
    for model in read_frame("expected_quantile.csv").itertuples():
        row = rf"{model.forecaster} {model.n} \S+ {model.relative_wis:.3f} (\S+)"
        assert float(re.search(row, shown)[1]) == pytest.approx(model.wis, rel=1e-4)


@pytest.mark.parametrize("with_quantiles", [False, True])
def test_a_hubs_samples(capsys, with_quantiles):
    draws = np.random.default_rng(0).normal(100, 10, (3, 100))
    task = {"target": "flu", "location": "NA", "target_end_date": "2025-01-11"}
    forecast = {**task, "reference_date": "2025-01-04", "horizon": 1}

    def publish(model, kind, ids, values):
        Path(f"hub/model-output/{model}").mkdir(parents=True, exist_ok=True)
        rows = pd.DataFrame(
            {**forecast, "output_type": kind, "output_type_id": ids, "value": values}
        )
        rows.to_feather(f"hub/model-output/{model}/{kind}.arrow")

    for model, values in {"drawn": draws[0], "both": draws[1], "few": draws[2, :99]}.items():
        publish(model, "sample", range(len(values)), values)
    if with_quantiles:
        publish("both", "quantile", [0.5], [111])
    Path("hub/model-output/both/round.xlsx").touch()
    Path("hub/target-data").mkdir()
    pd.DataFrame([{**task, "oracle_value": 104}]).to_csv("hub/target-data/oracle-output.csv")

    shown = follow(*blocks(SECTIONS["a-hubverse-folder"]))
    assert re.match(r"Not read: \S+xlsx\n99 samples left out", capsys.readouterr().out)
    levels = [0.01, 0.025, *np.arange(1, 20) / 20, 0.975, 0.99]
    wis = [
        2 * np.mean([mean_pinball_loss([104], [np.quantile(own, p)], alpha=p) for p in levels])
        for own in draws
    ]
    assert re.search(rf"drawn 1 \S+ \S+ {wis[0]:.3f}", shown)
    assert re.search(rf"both 1 \S+ \S+ {7 if with_quantiles else wis[1]:.3f}", shown)
    assert "few" not in re.findall(r"(\w+) 1 ", shown)


def test_a_seasonal_naive_model(db, capsys):
    """Two models, whose clocks differ, forecast one day and nine days ahead."""
    visits = 100 + 40 * (np.arange(80) % 7) + np.arange(80.0)
    days = pd.date_range("2025-01-01", periods=80, tz="UTC")
    pd.DataFrame(
        [
            (name, "visits", h, days[k] + late, days[k + h] + late, visits[k], said, visits[k + h])
            for name, off, seconds in [("fancy", 21, 0), ("sharp", 3.5, -2)]
            for k in range(60)
            for h in (1, 9)
            for late, said in [(pd.Timedelta(seconds=seconds), visits[k + h] + off)]
        ],
        columns=pd.read_csv(CASES / "seasonal_reference.csv").columns,
    ).to_csv("series.csv", index=False)
    program, commands = blocks(SECTIONS["a-seasonal-naive-model"])
    exec("\n".join([*blocks(OPENING), program]), {})
    assert capsys.readouterr().out.startswith("13 forecasts left out")
    *_, shown = (db.run(*line.split()[1:]).stdout for line in commands.splitlines())

    # It is 7 too low a day ahead, and 14 too low from two weeks back.
    naive = (53 * 7 + 54 * 14) / 107
    found = re.findall(r"\d +(\w+) +107 .*? ([+-]\S+)", shown)
    assert found == [("sharp", f"{1 - 3.5 / naive:+.3f}"), ("fancy", f"{1 - 21 / naive:+.3f}")]
