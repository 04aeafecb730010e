"""Settings, columns and memberships that a server or its DBA may have."""

import re

import pytest

from forecast_skill.db.revisions import SQL
from forecast_skill.schema.snapshots import read_folder
from tests.support import engine
from tests.support.processes import psql, schema_dump
from tests.support.server import visit

pytestmark = pytest.mark.slow

VALID_INDEXES = """
    SELECT count(*) FROM pg_index
    WHERE indisvalid AND indexrelid::regclass::text ~ '^forecast_skill_'"""


@pytest.mark.parametrize("way", ["online", "script"])
def test_backslashes_that_escape_change_nothing(server, db, bare, way):
    bare.execute(f"ALTER DATABASE {bare.name} SET standard_conforming_strings = off")
    if way == "script":
        psql(server, bare, bare.run("upgrade", "--sql").stdout)
    else:
        bare.run("upgrade")
    with visit(bare.url) as odd:
        for office in (odd, db):
            office.execute("CREATE SCHEMA sales; ALTER TABLE forecast_resolution SET SCHEMA sales")
            office.run("bind", "table=Sales.forecast_resolution", "open=starts, soon")
        assert odd.json("status") == db.json("status")
        odd.run("downgrade", "0004")
        odd.run("upgrade")
    bare.execute(f"ALTER DATABASE {bare.name} RESET ALL")
    assert schema_dump(server, bare) == schema_dump(server, db)


def test_no_function_reads_its_strings_by_that_setting():
    comment_or_string = re.compile(r"--.*|(E?)'((?:[^']|''|'\s*\n\s*')*)'")
    for path, text in read_folder(SQL).items():
        for is_escaped, content in comment_or_string.findall(text):
            assert is_escaped or "\\" not in content, f"{path} needs E'' for {content}"


@pytest.mark.since_postgres(17)
@pytest.mark.parametrize("way", ["online", "script"])
def test_a_transaction_timeout_spares_the_index_build(server, db, way):
    # This stands in for a large table: a build waits for the transaction that is open.
    (index,) = db.row("SELECT full_name FROM skill._our_indexes")
    db.execute(f"DROP INDEX {index}")
    script = db.run("upgrade", "head:head", "--sql").stdout
    writer = f"BEGIN; {engine.WRITE}; SELECT pg_sleep(3); COMMIT"
    with visit(db.url) as host:
        db.execute(f"ALTER ROLE owner IN DATABASE {db.name} SET transaction_timeout = '1500ms'")
        host.connection.pgconn.send_query(writer.encode())
        if way == "script":
            psql(server, db, script)
        else:
            assert "Warning" not in db.run("upgrade").stderr
        while host.connection.pgconn.get_result():
            pass
    assert db.value(VALID_INDEXES) == 1


@pytest.mark.since_postgres(17)
def test_a_transaction_timeout_holds_for_a_check_and_is_named(db):
    db.execute(f"ALTER ROLE owner IN DATABASE {db.name} SET transaction_timeout = '500ms'")
    with engine.long_transaction(db, "SET transaction_timeout = 0; LOCK forecast_resolution"):
        assert "Raise the role's transaction_timeout" in db.run("check", expect=1).stderr


@pytest.mark.since_postgres(18)
@pytest.mark.parametrize(("kind", "indexes"), [("VIRTUAL", 0), ("STORED", 1)])
def test_a_generated_forecaster_is_indexed_only_if_it_can_be(unbound, kind, indexes):
    unbound.execute(f"""
        CREATE TABLE forecast_resolution (
            {engine.COLUMNS}, model text,
            forecaster text GENERATED ALWAYS AS (lower(model)) {kind});
        INSERT INTO forecast_resolution (model, point_probability, outcome, status)
        VALUES ('Owl', 0.9, true, 'resolved')""")
    assert "Warning" not in unbound.run("upgrade").stderr
    assert unbound.run("status").stderr == ""
    assert (unbound.value(VALID_INDEXES), unbound.check()["owl"].n) == (indexes, 1)


@pytest.mark.since_postgres(16)
def test_a_member_that_may_not_set_role_is_given_the_grant_that_works(server):
    role = server.role()
    server.as_superuser(f"GRANT owner TO {role} WITH SET FALSE")
    with server.after(("upgrade", "0005")) as db, server.session(db, role) as deployer:
        said = deployer.run("upgrade", expect=1).stderr
        assert "forecast-skill grant" not in said
        server.as_superuser(said.partition("have a DBA run: ")[2])
        assert "Applied revision 0006" in deployer.run("upgrade").stderr
