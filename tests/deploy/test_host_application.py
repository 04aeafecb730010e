"""The host's own migrations and prepared statements, with the remedies of docs/operations.md."""

import re

import psycopg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.office import ROOT

pytestmark = pytest.mark.slow


def host_model():
    model = sa.MetaData()
    sa.Table(
        "forecast_resolution",
        model,
        sa.Column("point_probability", sa.Double),
        sa.Column("outcome", sa.Boolean),
        sa.Column("status", sa.Text),
    )
    return model


@pytest.fixture
def host(bare):
    engine = sa.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(bare.url))
    host_model().create_all(engine)
    yield engine
    engine.dispose()


def test_the_hosts_alembic_history_is_untouched(bare, host):
    bare.execute("CREATE TABLE alembic_version AS SELECT 'ae1027a6acf' AS version_num")
    query = "SELECT xmin::text, version_num FROM public.alembic_version"
    before = bare.rows(query)
    bare.alembic("upgrade", "head")
    bare.alembic("downgrade", "base")
    assert bare.rows(query) == before


def proposals(bare, model, **options):
    engine = sa.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(bare.url))
    with engine.connect() as connection:
        changes = compare_metadata(MigrationContext.configure(connection, opts=options), model)
    engine.dispose()
    return {change[0] for change in changes}


def documented_filter(model):
    guide = (ROOT / "docs" / "operations.md").read_text()
    names = {"target_metadata": model}
    exec(re.search(r"def include_name.*?\n\n", guide, re.DOTALL)[0], names)
    return names["include_name"]


@pytest.mark.parametrize("include_schemas", [False, True])
def test_the_documented_filter_keeps_autogenerate_off_our_objects(bare, host, include_schemas):
    model = host_model()
    options = {"include_schemas": include_schemas, "include_name": documented_filter(model)}
    bare.run("upgrade")
    assert proposals(bare, model) >= {"remove_column", "remove_index"}
    assert proposals(bare, model, **options) == set()
    bare.execute("ALTER TABLE forecast_resolution ADD stray text")
    assert proposals(bare, model, **options) == {"remove_column"}


@pytest.mark.parametrize("include_schemas", [False, True])
def test_the_documented_filter_spares_a_table_that_we_created(db, include_schemas):
    model = sa.MetaData()
    options = {"include_schemas": include_schemas, "include_name": documented_filter(model)}
    assert "remove_table" in proposals(db, model)
    assert proposals(db, model, **options) == set()
    db.execute("CREATE TABLE stray ()")
    assert proposals(db, model, **options) == {"remove_table"}


def test_a_prepared_select_star_fails_until_it_is_prepared_again(bare, host):
    star = "PREPARE star AS SELECT * FROM forecast_resolution"
    bare.execute(f"{star}; PREPARE named AS SELECT status FROM forecast_resolution")
    bare.run("upgrade")
    assert bare.rows("EXECUTE named") == []
    with pytest.raises(psycopg.Error, match="cached plan must not change result type"):
        bare.execute("EXECUTE star")
    bare.execute(f"DEALLOCATE ALL; {star}")
    assert bare.execute("EXECUTE star").description[-1].name == "forecaster"
