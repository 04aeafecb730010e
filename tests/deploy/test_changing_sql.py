"""Changing a view or a function is editing its file, in a scratch copy of the project."""

import pytest

from forecast_skill.db.revisions import known_revisions
from forecast_skill.schema.snapshots import SNAPSHOTS
from tests.support.checkouts import LAST_RELEASED, Checkout
from tests.support.processes import schema_dump
from tests.support.readings import fill

pytestmark = pytest.mark.slow

HEAD = known_revisions()[-1]

NEW_COLUMN = (
    "sql/scoring/6_board/leaderboard.sql",
    ("\nFROM skill.", ",\n    s.evidence\nFROM skill."),
)
NEW_ARGUMENT = (
    "sql/scoring/6_board/leaderboard_for.sql",
    ("text DEFAULT NULL\n", "text DEFAULT NULL,\n    lowest float8 DEFAULT NULL\n"),
    ("=> against);", "=> against) AS b WHERE (b.skill < lowest) IS NOT TRUE;"),
)
NEW_PRIVATE_RESULT = (
    "sql/scoring/1_forecasts/_cutoffs.sql",
    ("unknown_from timestamptz)", "unknown_from timestamptz, kind text)"),
    ("::timestamp)\n", "::timestamp), s.kind\n"),
)
VIEWS = """
    CREATE VIEW mine.stored AS SELECT forecaster FROM skill.leaderboard WHERE rank = 1;
    CREATE VIEW mine.live AS SELECT * FROM skill.leaderboard_for('pooled') WHERE rank = 1"""
BEST = "SELECT forecaster FROM mine.stored UNION ALL SELECT forecaster FROM mine.live"


@pytest.fixture
def analyst(server, db):
    """Someone with access to a judged database, and two views of their own."""
    fill(db)
    role = server.role()
    db.run("grant", role, "--as", "analyst")
    server.as_superuser(f"CREATE SCHEMA mine AUTHORIZATION {role}", db.name)
    with server.session(db, role) as session:
        session.execute(VIEWS)
        yield session


@pytest.fixture(scope="module")
def unedited(tmp_path_factory):
    """A copy in which the head is released, and the next revision is as Alembic wrote it."""
    checkout = Checkout.scratch(tmp_path_factory.mktemp("next"))
    if not (SNAPSHOTS / f"{HEAD}.sql").exists():
        checkout.python("-m", "tests.support.releases")
    checkout.python("-m", "alembic", "revision", "--rev-id", f"{int(HEAD) + 1:04}", "-m", "Next")
    return checkout


@pytest.fixture
def next_release(unedited, tmp_path):
    return Checkout.scratch(tmp_path, unedited.root)


@pytest.mark.parametrize(
    ("edit", "query", "answer"),
    [
        (NEW_COLUMN, "SELECT count(evidence) FROM skill.leaderboard", 2),
        (NEW_ARGUMENT, "SELECT forecaster FROM skill.leaderboard_for(lowest => 0)", "good"),
        (NEW_PRIVATE_RESULT, "SELECT count(kind) FROM skill._cutoffs()", 0),
    ],
    ids=["a view's column", "a public function's argument", "a private function's result"],
)
def test_an_edited_file_goes_up_and_down(server, db, analyst, next_release, edit, query, answer):
    before = schema_dump(server, db)
    next_release.edit(*edit)

    next_release.run(db, "upgrade")
    assert analyst.value(query) == answer
    assert analyst.rows(BEST) == [("good",), ("good",)]
    assert next_release.run(db, "check", "--quiet", "--fail-on-change").stdout == ""

    next_release.run(db, "downgrade", HEAD)
    assert analyst.rows(BEST) == [("good",), ("good",)]
    assert db.run("check", "--quiet", "--fail-on-change").stdout == ""
    # A view cannot lose a column, so that one lingers under a private name while it is in use.
    analyst.execute("DROP VIEW mine.stored, mine.live")
    next_release.run(db, "upgrade")
    next_release.run(db, "downgrade", HEAD)
    analyst.execute(VIEWS)
    assert schema_dump(server, db) == before


@pytest.mark.skipif(HEAD == LAST_RELEASED, reason="the head is released")
def test_an_unreleased_head_takes_edits_without_a_new_revision(db, analyst, tmp_path):
    analyst.execute("DROP VIEW mine.stored, mine.live")
    db.run("downgrade", LAST_RELEASED)
    analyst.execute(VIEWS)
    checkout = Checkout.scratch(tmp_path)
    for edit in (NEW_COLUMN, NEW_ARGUMENT, NEW_PRIVATE_RESULT):
        checkout.edit(*edit)
    checkout.run(db, "upgrade")
    assert analyst.value("SELECT forecaster FROM skill.leaderboard_for(lowest => 0)") == "good"
    assert analyst.value("SELECT count(evidence) FROM skill.leaderboard") == 2
    checkout.run(db, "downgrade", LAST_RELEASED)
    assert analyst.rows(BEST) == [("good",), ("good",)]


def test_a_view_of_a_former_function_follows_the_current_one(db, analyst, next_release):
    next_release.edit(*NEW_ARGUMENT)
    live_board = "sql/scoring/6_board/_live_board.sql"
    next_release.edit(
        live_board,
        (
            "END,\n        forecaster, n, base_rate, brier,",
            "END, forecaster, n, base_rate, brier + 1,",
        ),
    )
    next_release.run(db, "upgrade")
    assert analyst.value("SELECT brier FROM mine.live") == pytest.approx(0.3**2 + 1)


@pytest.mark.parametrize(
    ("edit", "query"),
    [
        (NEW_COLUMN, "SELECT evidence FROM skill.leaderboard"),
        (NEW_ARGUMENT, "SELECT * FROM skill.leaderboard_for(lowest => 0)"),
    ],
    ids=["column", "argument"],
)
def test_a_downgrade_stops_for_a_view_of_what_it_would_remove(
    server, db, next_release, edit, query
):
    next_release.edit(*edit)
    next_release.run(db, "upgrade")
    db.execute(f"CREATE VIEW newer AS {query}")
    before = schema_dump(server, db)
    assert "view newer depends" in next_release.run(db, "downgrade", HEAD, expect=1).stderr
    assert schema_dump(server, db) == before
