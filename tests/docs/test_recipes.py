"""Each recipe, from the error that points to it to the ranking that it ends in."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from tests.support.office import CASES, ROOT, run
from tests.support.shared_data import read_frame

SECTIONS = {
    section.partition("\n")[0].lower().replace(" ", "-"): section
    for section in (ROOT / "docs" / "recipes.md").read_text("utf-8").split("\n## ")[1:]
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def recipe_for(db, *arguments):
    """The blocks of the section that a refused load points to."""
    (heading,) = re.findall(r"docs/recipes.md#(\S+)", db.run("load", *arguments, expect=1).stderr)
    return re.findall(r"(?ms)^```\w+\n(.*?)^```$", SECTIONS[heading])


def follow(*blocks):
    """What the last block, a command, prints after the others have run: as one line."""
    *programs, command = blocks
    exec("\n".join(programs), {})
    return " ".join(run(*shlex.split(command.replace("\\\n", ""))[1:]).output.split())


def test_a_column_for_each_forecaster(db):
    shown = follow(*recipe_for(db, shutil.copy(CASES / "column_per_forecaster.csv", "contest.csv")))
    assert re.findall(r"\d (\w+) (\d) (?:\S+ ){3}(\+\S+)", shown) == [
        ("owl", "4", "+0.700"),
        ("hare", "3", "+0.610"),
        ("fox", "4", "+0.140"),
    ]


def test_a_nixtla_backtest(db, capsys):
    shutil.copy(CASES / "backtest_column_per_model.csv", "nixtla.csv")
    nixtla, _, *rest = recipe_for(db, "--series", "nixtla.csv")
    shown = follow(nixtla, *rest)
    assert capsys.readouterr().out.startswith("2 rows left out")
    assert "steady 4 0.918 4.597 +0.800" in shown
    assert "jumpy 4 7.789 4.597 -0.694" in shown
    assert list(pd.read_csv("rows.csv").horizon) == [1, 2] * 4


def test_a_prophet_backtest(db):
    shutil.copy(CASES / "backtest_one_model.csv", "prophet.csv")
    _, *blocks = recipe_for(db, "--series", "prophet.csv", "--forecaster=steady")
    assert "steady 4 0.918 4.597 +0.800" in follow(*blocks)


def test_a_metaculus_export(db):
    def on(day):
        return f"2025-03-{day:02} 00:00:00+00:00"

    resolutions = ["yes", "no", "annulled", "Red", ""]
    questions = pd.DataFrame(
        {
            "Question ID": range(5),
            "Question Title": "Will it, or won't it?",
            "Open Time": on(1),
            "Scheduled Close Time": on(11),
            "Resolution": resolutions,
            "Resolution Known Time": [word and on(12) for word in resolutions],
        }
    )
    said = [(0, 1, 0.6), (0, 6, 0.8), (1, 1, 0.2), (2, 1, 0.5), (3, 1, None), (4, 1, 0.5)]
    forecasts = pd.DataFrame(
        [(question, 7, "owl", on(day), None, p) for question, day, p in said],
        columns=[
            *("Question ID", "Forecaster ID", "Forecaster Username"),
            *("Start Time", "End Time", "Probability Yes"),
        ],
    )
    with zipfile.ZipFile("metaculus.zip", "w") as export:
        for name, table in {"question_data.csv": questions, "forecast_data.csv": forecasts}.items():
            table.to_csv(name, index=False)
            export.write(name)

    assert recipe_for(db, "question_data.csv") == recipe_for(db, "forecast_data.csv")
    shown = follow(*recipe_for(db, "forecast_data.csv"))
    brier = ((0.4**2 + 0.2**2) / 2 + 0.2**2) / 2
    assert f"owl 2 0.500 {brier:.3f} 0.250 {1 - brier / 0.25:+.3f}" in shown
    assert "Added 5 rows" in shown


def test_a_hubverse_folder(db):
    rows = read_frame("hub_quantile.csv.gz")
    rows[["location", "target"]] = rows.series.str.split("-", expand=True)
    rows = rows.assign(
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
        own = own.assign(horizon=own.horizon - 2)
        sample = own[:1].assign(output_type="sample", output_type_id=1)
        peak = own[:1].assign(horizon=float("nan"))
        own, file = pd.concat([own, sample, peak]), Path(f"hub/model-output/{model}/round.csv")
        file.parent.mkdir(parents=True)
        if number % 2:
            own.to_parquet(file.with_suffix(".parquet"))
        else:
            own.to_csv(one_file := file, index=False)
    Path("hub/target-data").mkdir()
    rows[[*task, "oracle_value"]].to_csv("hub/target-data/oracle-output.csv", index=False)

    assert recipe_for(db, "--quantiles", one_file) == recipe_for(db, "hub")
    shown = follow(*recipe_for(db, "hub"))
    for model in read_frame("expected_quantile.csv").itertuples():
        wis = re.search(rf"{model.forecaster} {model.n} \S+ {model.relative_wis:.3f} (\S+)", shown)[
            1
        ]
        assert float(wis) == pytest.approx(model.wis, rel=1e-4)
