"""The table that we create, under default privileges like Supabase's."""

import pytest

from tests.support import engine

ACCESS = """
    SELECT DISTINCT grantee::regrole::text FROM pg_class, aclexplode(relacl)
    WHERE starts_with(relname, 'forecast_resolution') AND grantee <> relowner"""
EVERYONE = {"-", "anon", "authenticated", "service_role"}


def with_access(db):
    return {role for (role,) in db.rows(ACCESS)}


@pytest.mark.parametrize("created_by", ["head", "0003", "0004"])
def test_strangers_get_nothing_and_any_other_role_is_named(supabase, created_by):
    if created_by != "head":
        supabase.run("upgrade", created_by)
        assert with_access(supabase) == EVERYONE
    said = supabase.run("upgrade").stderr
    assert with_access(supabase) == {"service_role"}
    assert "have access to forecast_resolution: service_role." in said


def test_the_schema_is_closed_to_them_too(supabase):
    supabase.execute("ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO public, anon")
    supabase.run("upgrade")
    assert not supabase.value("SELECT has_schema_privilege('anon', 'skill', 'USAGE, CREATE')")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (engine.TABLE, "SELECT"),
        ("SELECT", "ALTER TABLE forecast_resolution ENABLE ROW LEVEL SECURITY"),
    ],
    ids=["the host's own", "under row security"],
)
def test_a_table_that_the_host_has_made_or_secured_keeps_its_grants(supabase, before, after):
    supabase.execute(before)
    supabase.run("upgrade", "0004")
    supabase.execute(after)
    assert "Warning" not in supabase.run("upgrade").stderr
    assert with_access(supabase) == EVERYONE
