import pytest

from tests.support.office import day
from tests.support.readings import fill, readings
from tests.support.server import visit
from tests.support.shards import two_servers
from tests.support.topology import Standby

pytestmark = pytest.mark.slow

# These hold the time of the check, or describe the table itself.
OF_THEIR_OWN = ("standing", "history", "check_run", "skill.leaderboard", "binding", "grantees")


@pytest.fixture(scope="module")
def sharded(small_server):
    with two_servers(small_server, split=day(30)) as (db, archive):
        fill(db)
        assert archive.value("SELECT count(*) FROM archived") == 61
        yield db


def test_every_answer_equals_that_of_one_table(sharded, db):
    fill(db)
    split, whole = readings(sharded), readings(db)
    for query in whole:
        if "(" in query or not any(name in query for name in OF_THEIR_OWN):
            assert split[query] == whole[query], query
    verdicts = "SELECT forecaster, reason, evidence FROM skill.standing ORDER BY 1"
    assert sharded.rows(verdicts) == db.rows(verdicts)


def test_analysts_on_a_standby_read_both_servers(small_server, sharded):
    role = small_server.role()
    sharded.run("grant", role, "--as", "analyst")
    with (
        Standby(small_server.cluster) as standby,
        visit(standby.url(sharded.name, role)) as analyst,
    ):
        assert readings(analyst) == readings(sharded)


def test_a_question_is_looked_up_on_the_remote_server(sharded):
    query = "SELECT * FROM skill.ensemble_forecast WHERE question_id = 'still open'"
    remote = [line for (line,) in sharded.rows(f"EXPLAIN VERBOSE {query}") if "Remote SQL" in line]
    assert remote
    assert all("question_id = 'still open'" in line for line in remote)
