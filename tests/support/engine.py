"""The host application: its table, and its traffic while we work on that table."""

import threading
from contextlib import contextmanager

import psycopg

COLUMNS = """
    question_id text, point_probability float8, outcome boolean, status text,
    forecast_at timestamptz, resolved_at timestamptz"""
TABLE = f"CREATE TABLE forecast_resolution (id serial PRIMARY KEY, {COLUMNS})"
PARTITIONED_TABLE = f"""
    CREATE TABLE forecast_resolution (id serial, {COLUMNS}) PARTITION BY LIST ((id % 2));
    CREATE TABLE even PARTITION OF forecast_resolution FOR VALUES IN (0);
    CREATE TABLE odd PARTITION OF forecast_resolution FOR VALUES IN (1) PARTITION BY RANGE (id);
    CREATE TABLE odd_ones PARTITION OF odd DEFAULT"""
WRITE = "INSERT INTO forecast_resolution (status) VALUES ('open')"
# For a lock. No command of ours may keep the host waiting so long.
PATIENCE = "2s"


@contextmanager
def traffic(db, statement=WRITE, patience=PATIENCE):
    """Repeats a statement during the block, which fails if the server gives up on any of them.

    Yields its server process.
    """
    errors, stop = [], threading.Event()

    def repeat(connection):
        try:
            while True:
                connection.execute(statement)
                if stop.wait(0.005):
                    return
        except psycopg.Error as error:
            errors.append(error)

    with psycopg.connect(db.url, autocommit=True, prepare_threshold=None) as connection:
        connection.execute(f"SET lock_timeout = '{patience}'")
        thread = threading.Thread(target=repeat, args=[connection])
        thread.start()
        try:
            yield connection.info.backend_pid
        finally:
            stop.set()
            thread.join()
    assert errors == [], errors


@contextmanager
def long_transaction(db, statement=WRITE):
    """Holds the statement's locks until the block ends, or its connection is rolled back."""
    with psycopg.connect(db.url) as connection:
        connection.execute(statement)
        yield connection
        connection.rollback()
