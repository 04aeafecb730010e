"""A bound view through which anybody could reach rows that its tables hide."""

import re

import psycopg
import pytest

from tests.docs.examples import EXAMPLE, psql
from tests.support import engine, strangers
from tests.support.office import ROOT
from tests.support.server import install_unbound

TABLE = f"""
    CREATE TABLE secrets (forecaster text, {engine.COLUMNS});
    INSERT INTO secrets (forecaster, point_probability, status) VALUES ('owl', 0.5, 'open');
    ALTER TABLE secrets ENABLE ROW LEVEL SECURITY"""
VIEW = "CREATE VIEW v AS TABLE secrets"
CLOSED_VIEW = f"{VIEW}; REVOKE ALL ON v FROM public, anon, authenticated"
ALL = "PUBLIC, anon, authenticated"


@pytest.fixture
def office(server):
    strangers.create_roles(server)
    with server.after(install_unbound, strangers.DEFAULT_PRIVILEGES, TABLE) as db:
        yield db


def probe(db):
    return db.row("SELECT * FROM skill.system_health WHERE probe = 'exposed_rows'")


def reaches(server, db, view):
    """Whether anon can read or delete a row through that view."""
    with server.session(db, "anon") as anon:
        for statement in (f"SELECT FROM {view}", f"DELETE FROM {view}"):
            try:
                with anon.connection.transaction(force_rollback=True):
                    if anon.execute(statement).rowcount:
                        return True
            except psycopg.Error:
                continue
    return False


def test_upgrade_bind_health_and_check_name_the_roles_and_the_revoke(server, office):
    office.execute(VIEW)
    revoke = f"REVOKE ALL ON public.v FROM {ALL}"
    for command in (["upgrade", "--bind=table=v"], ["upgrade"], ["bind"], ["check"]):
        said = " ".join(office.run(*command).stderr.split())
        assert said.count(f"{ALL} can reach rows through public.v") == said.count(revoke) == 1
    assert revoke in " ".join(office.run("health", expect=2).stdout.split())
    assert reaches(server, office, "v")

    office.execute(revoke)
    assert not reaches(server, office, "v")
    assert (probe(office).value, probe(office).status) == (0, "ok")
    assert "REVOKE" not in office.run("upgrade").stderr


@pytest.mark.parametrize(
    ("view", "holders"),
    [
        ("CREATE MATERIALIZED VIEW v AS TABLE secrets", ALL),
        (f"{VIEW}; CREATE POLICY to_read ON secrets FOR SELECT USING (true)", ALL),
        (f"{CLOSED_VIEW}; GRANT SELECT (forecaster) ON v TO anon", "anon"),
        (f"{CLOSED_VIEW}; GRANT DELETE ON v TO public", "PUBLIC"),
        (f"{CLOSED_VIEW}; GRANT SELECT ON v TO {{group}}", "{group}"),
        (
            f"{VIEW}; ALTER TABLE secrets DISABLE ROW LEVEL SECURITY;"
            f"REVOKE ALL ON secrets FROM {ALL}",
            ALL,
        ),
        (
            "CREATE FUNCTION every_row() RETURNS SETOF secrets SECURITY DEFINER LANGUAGE sql "
            "AS 'TABLE public.secrets'; CREATE VIEW v AS SELECT * FROM every_row()",
            ALL,
        ),
        pytest.param(
            "CREATE VIEW inner_view AS TABLE secrets;"
            "CREATE VIEW v WITH (security_invoker) AS TABLE inner_view",
            ALL,
            marks=pytest.mark.since_postgres(15),
        ),
    ],
    ids=["copy", "writes", "column", "public", "group", "no grant", "function", "nested"],
)
def test_each_way_in_is_found_and_the_advice_closes_it(server, office, view, holders):
    group = server.role()
    server.as_superuser(f"GRANT {group} TO anon")
    office.execute(view.format(group=group))
    office.run("upgrade", "--bind=table=v")
    assert reaches(server, office, "v")
    revoke = probe(office).detail.partition("Run: ")[2]
    assert revoke == f"REVOKE ALL ON public.v FROM {holders.format(group=group)}"
    office.execute(revoke)
    assert not reaches(server, office, "v")
    assert probe(office).status == "ok"


@pytest.mark.parametrize(
    ("view", "name"),
    [
        (f"{VIEW}; ALTER TABLE secrets DISABLE ROW LEVEL SECURITY", "v"),
        (f"{VIEW}; CREATE POLICY everything ON secrets USING (true)", "v"),
        (
            "CREATE VIEW v AS SELECT DISTINCT * FROM secrets;"
            "CREATE POLICY to_read ON secrets FOR SELECT USING (true)",
            "v",
        ),
        ("CREATE SCHEMA s; CREATE VIEW s.v AS TABLE secrets; GRANT ALL ON s.v TO anon", "s.v"),
        ("SELECT", "secrets"),
        pytest.param(
            "CREATE VIEW v WITH (security_invoker) AS TABLE secrets",
            "v",
            marks=pytest.mark.since_postgres(15),
        ),
    ],
    ids=["open table", "open policy", "read-only", "closed schema", "no view", "invoker"],
)
def test_nothing_is_said_where_the_view_gives_no_more_than_its_tables(office, view, name):
    office.execute(view)
    assert "REVOKE" not in office.run("upgrade", f"--bind=table={name}").stderr
    assert probe(office).status == "ok"


def test_a_stranger_that_was_granted_access_is_told_how_to_end_that(office):
    office.execute(CLOSED_VIEW)
    office.run("upgrade", "--bind=table=v")
    office.run("grant", "anon", "--as=analyst")
    assert probe(office).detail.endswith("FROM anon, and forecast-skill grant anon --as none")


@pytest.mark.parametrize("page", ["binding.md", "tutorial.md"])
def test_the_manuals_views_are_closed_as_written(server, supabase, page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    for example in EXAMPLE.finditer(text):
        if re.search("^CREATE (TABLE|VIEW)", example["sql"], re.MULTILINE):
            psql(server, supabase, example["sql"])
    views = supabase.rows("SELECT oid::regclass FROM pg_class WHERE relkind = 'v' AND oid > 16383")
    assert len(views) == text.count("CREATE VIEW") > 0
    with server.session(supabase, "anon") as anon:
        for (view,) in views:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                anon.execute(f"TABLE {view}")
