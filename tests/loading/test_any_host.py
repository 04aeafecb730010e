from datetime import UTC, datetime

import pytest

from forecast_skill.schema.migrate import upgrade

FILE = """\
forecaster,question,probability,outcome,forecast_at,resolved_at
a,1,0.3,yes,2026-01-01T00:00:00+09:00,2026-02-01
a,2,0.125,no,2026-01-01T00:00:00+09:00,2026-02-01
a,3,0.6,,2026-01-01T00:00:00+09:00,
"""
LATER = FILE.replace("0.6,,", "0.6,no,").replace("00,\n", "00,2026-02-01\n")
SHAPES = {
    "numbers": (
        "question_id bigint, point_probability numeric, outcome smallint, status int, "
        "forecast_at timestamp, resolved_at timestamp",
        {"resolved": "2", "open": "1"},
    ),
    "enums": (
        "question_id text, point_probability chance, outcome answer, status state NOT NULL, "
        "forecast_at date, resolved_at date",
        {"resolved": "Settled"},
    ),
    "odd names": (
        '"Q %s" varchar(9), "P{0}" real, outcome char(1), done boolean, '
        '"Made At" timestamptz DEFAULT now(), resolved_at timestamptz',
        {"question": "Q %s", "probability": "P{0}", "status": "done", "resolved": "true"}
        | {"forecast_at": "Made At", "open": "false"},
    ),
}


def host(db, columns, tail="", **binding):
    db.execute("CREATE TYPE answer AS ENUM ('YES', 'NO')")
    db.execute("CREATE TYPE state AS ENUM ('pending', 'Settled', 'void')")
    db.execute("CREATE DOMAIN chance AS numeric(4, 3) CHECK (VALUE > 0)")
    db.execute(f'CREATE TABLE "My {{Table}}" ({columns}) {tail}')
    upgrade(db.url, binding={"table": "My {Table}", **binding})


@pytest.mark.parametrize("shape", SHAPES)
def test_the_adapter_reads_back_what_was_loaded(unbound, load, shape):
    columns, binding = SHAPES[shape]
    host(unbound, columns, timezone="Asia/Tokyo", **binding)
    load(unbound, FILE)
    assert tuple(unbound.row("SELECT scored, open, excluded FROM skill.coverage")) == (2, 1, 0)
    assert "updated 0; 3 already there" in load(unbound, FILE).stdout
    assert "updated 1; 2 already there" in load(unbound, LATER).stdout

    rows = unbound.rows("SELECT * FROM skill.scored ORDER BY question_id")
    assert [row.probability for row in rows] == pytest.approx([0.3, 0.125, 0.6])
    assert [row.outcome for row in rows] == [True, False, False]
    assert {(row.forecast_at, row.resolved_at) for row in rows} == {
        (
            datetime(2025, 12, 31, 15, tzinfo=UTC),
            datetime(2026, 2, 1, 14, 59, 59, 999999, tzinfo=UTC),
        )
    }


def test_a_column_without_a_home_is_refused_until_it_is_left_out(unbound, load):
    host(unbound, "point_probability float8, outcome text, status text")
    unbound.execute("""INSERT INTO "My {Table}" VALUES (0.5, 'TRUE', 'resolved')""")
    assert "bind question=COLUMN" in load(unbound, FILE, expect=1).stderr
    load(unbound, FILE, *(f"--map={role}=" for role in ("question", "forecast_at", "resolved_at")))
    outcomes = unbound.rows('SELECT outcome FROM "My {Table}" WHERE forecaster IS NOT NULL')
    assert [row.outcome for row in outcomes] == ["TRUE", "no", None]


def test_the_hosts_own_columns_are_filled_but_not_its_serial_key(unbound, load):
    host(
        unbound,
        "id serial PRIMARY KEY, tenant int NOT NULL, point_probability float8, outcome boolean, "
        "status text, forecast_at timestamptz DEFAULT now()",
    )
    without = "forecaster,probability,outcome\na,0.5,1\n"
    assert '"tenant"' in load(unbound, without, "--dry-run", expect=1).stderr
    notes = load(unbound, "id,Tenant,forecaster,probability,outcome\n77,5,a,0.5,1\n").stderr
    assert 'Not loaded: "id"' in notes
    assert tuple(unbound.row('SELECT id < 77, tenant, forecast_at FROM "My {Table}"')) == (
        True,
        5,
        None,
    )


def test_a_column_of_the_hosts_may_share_its_name_with_a_role(unbound, load):
    host(
        unbound, "question_id int, question text, point_probability real, outcome int, status text"
    )
    load(unbound, "question,question_id,forecaster,probability,outcome\nRain?,7,a,0.5,1\n")
    assert tuple(unbound.row('SELECT question_id, question FROM "My {Table}"')) == (7, "Rain?")


def test_what_the_column_cannot_hold_is_said(unbound, load):
    columns, binding = SHAPES["enums"]
    host(unbound, columns, **binding)
    message = load(unbound, FILE.replace("\na,2,0.125", "\n\n\na,2,0"), expect=1).stderr
    assert "line 5" in message
    assert "chance" in message
    precise = FILE.replace("0.125", "0.12345")
    notes = load(unbound, precise).stderr
    assert "Rounded to the table's 3 decimals: 1 row" in notes
    assert "Times of day are dropped" in notes
    assert "3 already there" in load(unbound, precise).stdout


def test_an_open_row_needs_a_status_that_means_open(unbound, load):
    host(unbound, SHAPES["numbers"][0], resolved="2")
    assert "bind open=STATUS" in load(unbound, FILE, expect=1).stderr


def test_a_resolved_row_may_move_to_another_partition(unbound, load):
    host(
        unbound,
        "question_id text, point_probability float8, outcome boolean, status text, "
        "forecast_at timestamptz, resolved_at timestamptz",
        "PARTITION BY LIST (status)",
    )
    for status in ("open", "resolved"):
        unbound.execute(
            f"""CREATE TABLE {status} PARTITION OF "My {{Table}}" FOR VALUES IN ('{status}')"""
        )
    load(unbound, FILE)
    load(unbound, LATER)
    rows = unbound.rows("SELECT question_id, outcome FROM resolved ORDER BY 1")
    assert [tuple(row) for row in rows] == [("1", True), ("2", False), ("3", False)]
