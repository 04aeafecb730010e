"""Roles and default privileges like Supabase's."""

from contextlib import suppress

import psycopg

ROLES = ("anon", "authenticated", "service_role")
DEFAULT_PRIVILEGES = ";".join(
    f"ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON {kind} TO public, {', '.join(ROLES)}"
    for kind in ("TABLES", "SEQUENCES", "FUNCTIONS")
)


def create_roles(server):
    for role in ROLES:
        with suppress(psycopg.errors.DuplicateObject):
            server.as_superuser(f"CREATE ROLE {role} LOGIN")
