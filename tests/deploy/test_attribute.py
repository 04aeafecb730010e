"""Naming old rows."""

import pytest

from tests.support import engine

ROWS = 30_000


@pytest.fixture
def old(db):
    db.execute(f"""
        INSERT INTO forecast_resolution (topic, forecaster)
        SELECT CASE k % 3 WHEN 0 THEN 'mc: 5%' ELSE 'llm' END, CASE WHEN k <= 300 THEN 'signed' END
        FROM generate_series(1, {ROWS}) AS k""")
    return db


def names(db):
    return dict(db.rows("SELECT forecaster, count(*) AS n FROM forecast_resolution GROUP BY 1"))


def test_only_matching_rows_without_a_name_are_named_and_counted(old):
    arguments = ["attribute", "mc", "--where", "topic LIKE 'mc: %' -- the old engine"]
    assert old.run(*arguments, "--dry-run").stdout == "Would attribute 9900 rows to mc.\n"
    assert "mc" not in names(old)
    assert old.run(*arguments).stdout == "Attributed 9900 rows to mc.\n"
    assert names(old) == {"signed": 300, "mc": 9900, None: 19_800}
    assert old.run(*arguments).stdout == "Attributed 0 rows to mc.\n"


@pytest.mark.parametrize("condition", ["false OR true", "forecaster IS NOT NULL OR id > 0"])
def test_no_condition_reaches_a_row_that_has_a_name(old, condition):
    old.run("attribute", "rest", "--where", condition)
    assert names(old) == {"signed": 300, "rest": ROWS - 300}


def test_the_batches_are_short_transactions_that_let_the_host_write(old):
    update = f"UPDATE forecast_resolution SET outcome = true WHERE id = {ROWS // 2}"
    with engine.traffic(old, update):
        old.run("attribute", "mc", "--where", f"id <> {ROWS // 2}")
    sizes = old.rows(
        "SELECT count(*) FROM forecast_resolution WHERE forecaster = 'mc' GROUP BY xmin::text"
    )
    assert max(sizes)[0] < ROWS / 5


def test_a_row_that_the_host_has_locked_is_left_and_reported(old):
    with engine.long_transaction(old, "SELECT FROM forecast_resolution WHERE id = 999 FOR UPDATE"):
        result = old.run("attribute", "mc", "--where", "true", expect=1)
    assert f"Attributed {ROWS - 301} rows" in result.stdout
    assert "1 more could not be named" in result.stderr
    assert old.run("attribute", "mc", "--where", "true").stdout == "Attributed 1 row to mc.\n"


def test_a_failure_midway_says_how_many_rows_were_named(old):
    old.execute(f"ALTER TABLE forecast_resolution ADD CHECK (id < {ROWS} OR forecaster IS NULL)")
    message = old.run("attribute", "mc", "--where", "true", expect=1).stderr
    assert "violates check constraint" in message
    assert f"Rows named before that: {names(old)['mc']}." in message


@pytest.mark.parametrize(
    ("name", "condition", "cause"),
    [
        (" ", "true", "name is blank"),
        pytest.param("m" * 2601, "true", "name is too long", id="long"),
        ("mc", "method = 'mc'", 'column "method" does not exist'),
        ("mc", "topic = ", "syntax error"),
        ("mc", "", "syntax error"),
    ],
)
def test_bad_input_names_no_row(db, name, condition, cause):
    db.execute(engine.WRITE)
    assert cause in db.run("attribute", name, "--where", condition, expect=1).stderr
    assert names(db) == {None: 1}


def trigger(db, timing, body):
    db.execute(f"""
        CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql
        AS $$BEGIN {body}; RETURN NEW; END$$;
        CREATE TRIGGER touch {timing} UPDATE ON forecast_resolution
        FOR EACH ROW WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION touch()""")


@pytest.mark.parametrize(
    ("timing", "body", "cause"),
    [
        ("BEFORE", "NEW.resolved_at = now()", 'the bound column "resolved_at"'),
        ("BEFORE", "NEW.forecaster = user", 'the bound column "forecaster"'),
        ("AFTER", "UPDATE forecast_resolution SET topic = '' WHERE id = NEW.id", "the row again"),
    ],
)
def test_a_trigger_that_would_overwrite_a_bound_column_is_named(db, timing, body, cause):
    db.forecast(None, times=30)
    trigger(db, timing, body)
    before = db.rows("TABLE forecast_resolution")
    message = db.run("attribute", "mc", "--where", "true", expect=1).stderr
    assert cause in message
    assert "triggers are: touch\nNothing was changed." in message
    assert db.rows("TABLE forecast_resolution") == before


def test_a_trigger_may_write_a_column_that_is_not_bound(db):
    db.execute("ALTER TABLE forecast_resolution ADD updated_at date, ALTER forecaster TYPE char(9)")
    db.forecast(None, times=30)
    trigger(db, "BEFORE", "NEW.updated_at = now()")
    db.run("attribute", "mc", "--where", "forecast_resolution.id > 10")
    assert (
        db.value("SELECT count(updated_at) FROM forecast_resolution WHERE forecaster = 'mc'") == 20
    )
