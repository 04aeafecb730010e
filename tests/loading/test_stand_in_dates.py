"""A load counts the dates that scoring will take as no date."""

import re

import pytest

WEST, EAST = "America/New_York", "Asia/Tokyo"
HEADER = "forecaster,question,probability,outcome,closes_at\n"
FAR_CLOSES = [f"a,q{k},0.5,{k % 2},2999-01-01\n" for k in range(20)]


def counted(result):
    """For each role that has stand-ins, the first line and the number of rows."""
    found = re.findall(r"(?m)^(\w+) is .*stand-in.* line (\d+)\): (\d+) rows?\.$", result.stderr)
    return {role: (int(line), int(rows)) for role, line, rows in found}


@pytest.mark.parametrize("kind", ["timestamptz", "timestamp", "date"])
def test_stand_ins_are_counted_by_role_and_blanks_are_not(db, load, kind):
    db.execute(f"ALTER TABLE forecast_resolution ALTER forecast_at TYPE {kind}")
    made = ["1969-12-30", "1970-01-01", "1970-01-03", "", "1900-01-01", "0001-01-01"]
    closes = ["2020-01-01"] * 5 + ["9999-12-31"]
    rows = "".join(f"a,0.5,1,{one},{other}\n" for one, other in zip(made, closes, strict=True))
    result = load(db, f"forecaster,probability,outcome,forecast_at,closes_at\n{rows}")
    assert counted(result) == {"forecast_at": (3, 3), "closes_at": (7, 1)}
    assert db.value("SELECT count(forecast_at) FROM forecast_resolution") == 5
    assert db.value("SELECT count(forecast_at) FROM skill._host_rows()") == 5 - 3


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["timestamptz", "timestamp", "date"])
@pytest.mark.parametrize("zones", [(WEST, EAST), (EAST, WEST)])
def test_the_ends_of_the_calendar_are_stand_ins_in_any_zone(db, load, kind, zones):
    for column in ("opened_at", "closes_at"):
        db.execute(f"ALTER TABLE forecast_resolution ALTER {column} TYPE {kind}")
    db.run("bind", f"timezone={zones[0]}")
    content = """forecaster,question,probability,outcome,opened_at,closes_at
        a,q1,0.5,1,0001-01-01,9999-12-31
        a,q2,0.5,1,0001-01-01T00:00:00Z,9999-12-31T23:59:59Z
        a,q3,0.5,1,0001-01-01T00:00:00+09:00,9999-12-31T23:59:59-05:00
    """
    result = load(db, content, "--timezone", zones[1])
    assert counted(result) == {"opened_at": (2, 3), "closes_at": (2, 3)}
    assert len(db.rows("TABLE skill.scored")) == 3
    assert "3 already there" in load(db, content, "--timezone", zones[1]).stdout


def test_a_stand_in_from_a_file_of_outcomes_is_counted_for_each_forecast(db, load, tmp_path):
    (tmp_path / "outcomes.csv").write_text("question,outcome,resolved_at\nq,1,1970-01-01\n")
    content = "forecaster,question,probability\na,other,0.5\na,q,0.5\nb,q,0.5\n"
    result = load(db, content, "--outcomes", tmp_path / "outcomes.csv", "--dry-run")
    assert counted(result) == {"resolved_at": (3, 2)}


def test_closes_far_ahead_are_counted_once_scoring_sets_them_aside(db, load):
    """That takes 20 resolved questions."""
    assert counted(load(db, HEADER + "".join(FAR_CLOSES[:19]))) == {}
    later = f"{HEADER}a,past,0.5,1,2020-01-01\n{FAR_CLOSES[19]}a,open,0.5,,2999-01-01\n"
    assert counted(load(db, later)) == {"closes_at": (3, 2)}


def test_a_role_that_does_not_own_the_schema_is_told_of_them_too(server, db, load):
    role = server.role()
    db.execute("SELECT skill.grant_access(%s, '{engine}')", role)
    db.execute(f"GRANT SELECT, INSERT, UPDATE ON forecast_resolution TO {role}")
    db.url = server.cluster.url(db.name, role)
    assert counted(load(db, HEADER + "".join(FAR_CLOSES))) == {"closes_at": (2, 20)}
