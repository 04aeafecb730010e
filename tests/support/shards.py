"""A host table whose older rows are on a second server, reached through postgres_fdw."""

from contextlib import contextmanager

from forecast_skill.demo.cluster import Cluster
from tests.support.engine import COLUMNS
from tests.support.server import OWNER, Server, install_unbound


@contextmanager
def two_servers(server, split):
    """An upgraded database, and the archive that holds what was forecast before the split."""
    with (
        Cluster() as second,
        Server(second).database(upgraded=False) as archive,
        server.after(install_unbound) as db,
    ):
        archive.execute(f"""
            CREATE TABLE archived (id bigint, {COLUMNS}, topic text, forecaster text);
            CREATE INDEX ON archived (forecaster)""")
        server.as_superuser(
            f"""CREATE EXTENSION postgres_fdw;
            CREATE SERVER archive FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
                host '{second.folder}', dbname '{archive.name}', fetch_size '10000',
                batch_size '1000');
            CREATE USER MAPPING FOR public SERVER archive
                OPTIONS (user '{OWNER}', password_required 'false');
            GRANT USAGE ON FOREIGN SERVER archive TO {OWNER}""",
            db.name,
        )
        db.execute(f"""
            CREATE TABLE forecast_resolution (id bigserial, {COLUMNS}, topic text)
                PARTITION BY RANGE (forecast_at);
            CREATE TABLE recent PARTITION OF forecast_resolution DEFAULT;
            CREATE FOREIGN TABLE archived PARTITION OF forecast_resolution
                FOR VALUES FROM (MINVALUE) TO ('{split}') SERVER archive""")
        db.run("upgrade", "--bind", "row_key=id")
        yield db, archive
