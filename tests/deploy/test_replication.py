"""An upgrade under a real publication, with a real subscriber."""

import pytest

from forecast_skill.demo import engine
from forecast_skill.demo.cluster import Cluster
from tests.support.processes import wait_until
from tests.support.server import visit

pytestmark = pytest.mark.slow


def test_the_upgrade_stops_and_its_advice_keeps_replication_going():
    with (
        Cluster(wal_level="logical") as first,
        # By default each of a subscription's workers may wait five seconds to start.
        Cluster(wal_retrieve_retry_interval="100ms") as second,
        visit(first.url()) as publisher,
        visit(second.url()) as subscriber,
    ):
        for db in (publisher, subscriber):
            engine.create_table(db.connection)
        publisher.execute("CREATE PUBLICATION everything FOR ALL TABLES")
        subscriber.execute(
            f"CREATE SUBSCRIPTION s CONNECTION '{first.url()}' PUBLICATION everything"
        )

        refused = publisher.alembic("upgrade", "head", expect=1).stderr
        assert "publication everything" in refused
        assert "on each subscriber first" in refused
        assert publisher.value("SELECT to_regnamespace('skill')") is None

        subscriber.run("upgrade")
        publisher.run("upgrade", "--allow-publication")
        engine.write_worked_example(publisher.connection)
        for _ in range(2):
            publisher.check()
        publisher.run("bind")
        publisher.policy(seed=1)
        publisher.forecast("last")
        wait_until(lambda: subscriber.value("SELECT count(*) FROM forecast_resolution") == 121)
        # With nothing to create, there is nothing to stop.
        publisher.run("upgrade")

        tables = "SELECT string_agg('skill.' || tablename, ', ') FROM pg_tables"
        subscriber.execute("SET session_replication_role = replica")
        subscriber.execute("TRUNCATE " + subscriber.value(f"{tables} WHERE schemaname = 'skill'"))
        subscriber.execute("ALTER SUBSCRIPTION s REFRESH PUBLICATION")
        wait_until(
            lambda: subscriber.value("SELECT every(srsubstate = 'r') FROM pg_subscription_rel")
        )
        assert subscriber.history("ai_agent") == publisher.history("ai_agent")


def test_a_publication_of_the_hosts_table_alone_gets_a_warning(server, unbound):
    engine.create_table(unbound.connection)
    unbound.execute("CREATE PUBLICATION mine FOR TABLE forecast_resolution")
    assert "ADD COLUMN forecaster text" in unbound.run("upgrade").stderr


def test_renaming_a_published_table_stops_the_upgrade_too(server):
    with server.after(("upgrade", "0005")) as db:
        db.execute("CREATE PUBLICATION mine FOR TABLE skill.check_run")
        assert "publication mine" in db.run("upgrade", expect=1).stderr
