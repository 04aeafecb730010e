"""forecast_skill.upgrade() inside a revision of the host's own Alembic."""

import io
import textwrap

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from forecast_skill import Failure
from forecast_skill.db.revisions import known_revisions
from tests.support import engine
from tests.support.office import run
from tests.support.processes import psql, schema_dump
from tests.support.server import install

pytestmark = pytest.mark.slow

ENV = """
import asyncio
import sqlalchemy as sa
from alembic import context
from sqlalchemy.ext.asyncio import create_async_engine

def migrate(connection):
    context.configure(connection=connection, dialect_name="postgresql",
        dialect_opts={"paramstyle": "named"})
    with context.begin_transaction():
        context.run_migrations()

async def migrate_asynchronously():
    async with create_async_engine(url, poolclass=sa.NullPool).connect() as connection:
        await connection.run_sync(migrate)

url = context.config.attributes["url"]
if context.is_offline_mode():
    migrate(None)
elif "asyncpg" in url:
    asyncio.run(migrate_asynchronously())
else:
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        migrate(connection)
"""
REVISION = """
import forecast_skill
from alembic import context, op

revision, down_revision = "host", None

def upgrade():
    op.execute({table!r})
    op.execute("SET lock_timeout = '77s'")
{body}
    op.execute("CREATE TABLE afterwards AS SELECT current_setting('lock_timeout') AS waits, "
        "current_setting('idle_in_transaction_session_timeout') AS idles")
    assert context.get_head_revision() == "host"
"""
CALL = "forecast_skill.upgrade()"


@pytest.fixture
def deploy(bare, tmp_path):
    def deploy(body=CALL, driver="psycopg", *, table=engine.TABLE, sql=False, url=None):
        (tmp_path / "versions").mkdir(exist_ok=True)
        (tmp_path / "env.py").write_text(ENV)
        script = REVISION.format(table=table, body=textwrap.indent(body, "    "))
        (tmp_path / "versions" / "host.py").write_text(script)
        url = (url or bare.url).replace("postgresql", f"postgresql+{driver}")
        config = Config(attributes={"url": url}, output_buffer=io.StringIO())
        config.set_main_option("script_location", str(tmp_path))
        command.upgrade(config, "head", sql=sql)
        return config.output_buffer.getvalue()

    return deploy


def assert_both_are_done(db):
    assert db.value("TABLE public.alembic_version") == "host"
    assert db.value("TABLE skill.alembic_version") == known_revisions()[-1]
    assert db.row("TABLE afterwards") == ("77s", "0")
    assert db.run("status").stderr == ""


@pytest.mark.parametrize("way", ["psycopg", "psycopg2", "asyncpg", "offline"])
def test_it_sees_the_table_that_the_revision_made_and_gives_the_usual_schema(
    server, bare, deploy, way
):
    if way == "offline":
        psql(server, bare, deploy(sql=True))
    else:
        deploy(driver=way)
    assert_both_are_done(bare)
    bare.execute("DROP TABLE afterwards, public.alembic_version")
    with server.after(engine.TABLE, install) as usual:
        assert schema_dump(server, bare) == schema_dump(server, usual)


@pytest.mark.parametrize(
    "body",
    [
        "forecast_skill.upgrade(op.get_bind())",
        "forecast_skill.upgrade(op.get_bind().connection.driver_connection)",
        "forecast_skill.upgrade(context.config.attributes['url'])",
        f"forecast_skill.upgrade(revision='0003'); assert {CALL}[0].revision == '0004'",
        f"with op.get_context().autocommit_block(): {CALL}",
    ],
    ids=["bind", "driver", "url", "twice", "autocommit"],
)
def test_every_way_to_name_the_hosts_database(bare, deploy, body):
    deploy(body)
    assert_both_are_done(bare)


@pytest.mark.parametrize("named_by", ["the same URL", "another URL", "DATABASE_URL"])
def test_after_set_role_it_stays_in_the_hosts_transaction_and_role(
    server, bare, deploy, monkeypatch, named_by
):
    login = server.role("IN ROLE owner")
    url = server.cluster.url(bare.name, login)
    ours = url if named_by == "the same URL" else f"{url}&application_name=ours"
    monkeypatch.setenv("DATABASE_URL", ours)
    call = CALL if named_by == "DATABASE_URL" else f"forecast_skill.upgrade({ours!r})"
    options = {"table": f"SET ROLE owner; {engine.TABLE}", "url": url}

    with pytest.raises(sa.exc.DataError):
        deploy(f"{call}; op.execute('SELECT 1 / 0')", **options)
    assert bare.value("SELECT to_regnamespace('skill')") is None

    deploy(f"{call}; op.execute('RESET ROLE')", **options)
    owners = "SELECT DISTINCT relowner::regrole FROM pg_class WHERE relnamespace = %s::regnamespace"
    assert bare.rows(owners, "skill") == [("owner",)]


def test_what_the_login_installed_is_upgraded_under_a_role_that_may_not_touch_it(
    server, bare, deploy
):
    url = server.cluster.url(bare.name, login := server.role("IN ROLE owner"))
    bare.execute(engine.TABLE)
    run("--database-url", url, "upgrade", "0005")
    afterwards = "op.execute('CREATE TABLE who AS SELECT current_user'); op.execute('RESET ROLE')"
    deploy(f"{CALL}; {afterwards}", table="SET ROLE owner", url=url)
    assert bare.value("TABLE who") == "owner"
    with server.session(bare, login) as session:
        assert "up to date" in session.run("status").stdout


@pytest.mark.parametrize(
    ("driver", "is_the_hosts"),
    [("+asyncpg", True), ("", True), ("+asyncpg", False)],
    ids=["the host's own URL", "that without its driver", "another"],
)
def test_asyncpgs_own_options_are_no_obstacle(bare, deploy, monkeypatch, driver, is_the_hosts):
    url = f"{bare.url}&ssl=prefer&prepared_statement_cache_size=0"
    monkeypatch.setenv("DATABASE_URL", url.replace("postgresql", f"postgresql{driver}"))
    deploy(driver="asyncpg", url=url if is_the_hosts else None)
    assert_both_are_done(bare)


def test_the_host_gets_its_own_way_with_backslashes_back(bare, deploy):
    bare.execute(f"ALTER DATABASE {bare.name} SET standard_conforming_strings = off")
    show = "op.get_bind().exec_driver_sql('SHOW standard_conforming_strings').scalar()"
    deploy(f"{CALL}; assert {show} == 'off'")
    assert_both_are_done(bare)


def test_partitions_get_their_indexes(bare, deploy):
    deploy(table=engine.PARTITIONED_TABLE)
    assert_both_are_done(bare)


def test_a_large_table_is_left_for_a_concurrent_build(bare, deploy, caplog):
    bare.execute(engine.TABLE)
    bare.execute("""
        INSERT INTO forecast_resolution (status)
        SELECT repeat('x', 1900) FROM generate_series(1, 20000)""")
    deploy(table="SELECT")
    assert "too large to index" in caplog.text
    assert "indexes are behind" in bare.run("status").stderr


def test_another_database_is_upgraded_on_its_own(server, bare, deploy):
    with server.database(upgraded=False) as other:
        deploy(f"forecast_skill.upgrade({other.url!r})")
        assert other.value("TABLE skill.alembic_version") == known_revisions()[-1]
    assert bare.row("SELECT to_regnamespace('skill'), waits FROM afterwards") == (None, "77s")


@pytest.mark.parametrize("driver", ["psycopg", "psycopg2", "asyncpg"])
def test_our_failure_is_explained_and_undone(bare, deploy, driver):
    with pytest.raises(Failure, match='no column "odds"'):
        deploy("forecast_skill.upgrade(bind={'probability': 'odds'})", driver)
    assert bare.value("SELECT to_regnamespace('skill')") is None


def test_the_hosts_failure_undoes_our_upgrade(bare, deploy):
    with pytest.raises(sa.exc.DataError):
        deploy(f"{CALL}; op.execute('SELECT 1 / 0')")
    assert bare.value("SELECT to_regnamespace('skill')") is None
