"""One throwaway server for each test process, and a fresh database on it for each test."""

import gc
import os

# As the command does, before NumPy is loaded: each test process has one core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Without bytecode, every command that a test spawns would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import pytest

from forecast_skill.demo.cluster import Cluster
from forecast_skill.demo.programs import find_programs, major_version
from tests.support import strangers
from tests.support.server import USE_CLASSIC, Server, folder_in_memory, install, install_unbound


@pytest.fixture(scope="session")
def server():
    # Hostile on purpose: no result may depend on the session's time zone.
    hostile = {"timezone": "Pacific/Chatham"}
    # On tables this small, compiling a query takes longer than running it.
    quick = {"jit": "off", "full_page_writes": "off"}
    with Cluster(within=folder_in_memory(), **hostile, **quick) as cluster:
        yield Server(cluster)


@pytest.fixture(scope="module")
def small_server():
    """For a standby, which copies every database of its primary."""
    with Cluster(within=folder_in_memory()) as cluster:
        yield Server(cluster)


@pytest.fixture
def db(server, request):
    """An upgraded database, with the host table that the upgrade creates."""
    steps = [USE_CLASSIC] if request.node.get_closest_marker("classic") else []
    with server.after(install, *steps) as database:
        yield database


@pytest.fixture
def bare(server):
    """An empty database."""
    with server.database(upgraded=False) as database:
        yield database


@pytest.fixture
def unbound(server):
    """The revisions applied, and no host table: `upgrade` binds as on a first install."""
    with server.after(install_unbound) as database:
        yield database


@pytest.fixture
def baseball(server):
    """Ten seasons of real forecasts."""
    with server.after(install, load_baseball) as database:
        yield database


def load_baseball(database):
    database.load("mlb.csv.gz")


@pytest.fixture
def supabase(server):
    """An empty database, in which all that is created in public is open to anybody."""
    strangers.create_roles(server)
    with server.after(strangers.DEFAULT_PRIVILEGES) as database:
        yield database


@pytest.fixture
def load(tmp_path):
    """Save text or bytes as a file, and load it."""

    def load(database, content, *options, expect=0):
        path = tmp_path / "mine.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return database.run("load", path, *options, expect=expect)

    return load


def pytest_collection_modifyitems(config, items):
    """Leaves out the tests of what this server lacks. CI has the newest server run them."""
    version = major_version(find_programs())
    later = [i for i in items if any(m.args[0] > version for m in i.iter_markers("since_postgres"))]
    config.hook.pytest_deselected(items=later)
    items[:] = [item for item in items if item not in later]


def pytest_collection_finish():
    # The libraries that the tests import stay to the end, so the collector need not visit them.
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[-1]}"
    return report
