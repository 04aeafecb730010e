"""One throwaway server for each test process, and a fresh database on it for each test."""

import os

# As the command does, before NumPy is loaded: each test process has one core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

from forecast_skill.demo.cluster import Cluster
from tests.support.server import Server


@pytest.fixture(scope="session")
def server():
    # Hostile on purpose: no result may depend on the session's time zone.
    with Cluster(timezone="Pacific/Chatham", full_page_writes="off") as cluster:
        yield Server(cluster)


@pytest.fixture
def db(server):
    """An upgraded database, with the host table that the upgrade creates."""
    with server.database(upgraded=True) as database:
        yield database


@pytest.fixture
def bare(server):
    """An empty database."""
    with server.database(upgraded=False) as database:
        yield database


@pytest.fixture
def load(tmp_path):
    """Save text or bytes as a file, and load it."""

    def load(database, content, *options, expect=0):
        path = tmp_path / "mine.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return database.run("load", path, *options, expect=expect)

    return load


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[-1]}"
    return report
