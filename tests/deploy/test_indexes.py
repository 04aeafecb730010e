"""Our indexes on the host: used by look-ups, and never in the host's way."""

import re
import secrets

import pytest

from tests.support import engine

ROWS = 20_000


def add_rows(db, question="k / 100"):
    db.execute(f"""
        INSERT INTO forecast_resolution (
            forecaster, question_id, point_probability, outcome, status)
        SELECT 's' || k % 100, {question}, 0.5, true, 'resolved' FROM generate_series(1, {ROWS}) k;
        ANALYZE forecast_resolution""")


def plan(db, query):
    return "\n".join(line for (line,) in db.rows(f"EXPLAIN {query}"))


def our_indexes(db):
    rows = db.rows("SELECT indexdef FROM pg_indexes WHERE indexname ~ '^forecast_skill_'")
    return sorted(re.sub(r".* ON (ONLY )?|USING btree ", "", row.indexdef) for row in rows)


def test_one_source_is_read_without_the_rest(db):
    add_rows(db)
    steps = plan(db, "SELECT * FROM skill._rows WHERE forecaster = 's7'")
    assert "forecast_skill_source" in steps
    assert "Seq Scan on forecast_resolution" not in steps


@pytest.mark.parametrize("kind", ["text", "varchar(40)", "bigint", "uuid"])
def test_one_question_is_looked_up_where_the_host_indexes_questions(unbound, kind):
    unbound.execute(engine.TABLE.replace("question_id text", f"question_id {kind}"))
    unbound.execute("CREATE INDEX ON forecast_resolution (question_id)")
    unbound.run("upgrade")
    add_rows(unbound, "md5((k / 100)::text)::uuid" if kind == "uuid" else "k / 100")
    steps = plan(unbound, "SELECT * FROM skill._host_rows() WHERE question_id = '7'")
    assert re.search("Index Cond: .*question_id", steps), steps


def test_the_question_index_comes_and_goes_with_the_binding(db):
    source = "public.forecast_resolution (forecaster)"
    db.execute("ALTER TABLE forecast_resolution ADD qid bigint UNIQUE, ADD unindexed bigint")
    db.run("bind", "question=qid")
    assert our_indexes(db) == ["public.forecast_resolution (((qid)::text))", source]
    db.run("bind", "question=unindexed")
    assert our_indexes(db) == [source]


@pytest.mark.parametrize("table", [engine.TABLE, engine.PARTITIONED_TABLE], ids=["plain", "parts"])
def test_the_index_moves_to_a_newly_bound_table(unbound, table):
    unbound.execute(f"{table}; CREATE TABLE other ({engine.COLUMNS})")
    unbound.run("upgrade")
    unbound.run("bind", "table=other")
    assert our_indexes(unbound) == ["public.other (forecaster)"]


def test_the_host_can_still_store_a_question_too_long_for_an_index(unbound):
    unbound.execute(engine.TABLE)
    unbound.run("upgrade")
    question = secrets.token_hex(10_000)
    unbound.forecast("a", question)
    assert unbound.value("SELECT question_id FROM skill.scored") == question


def test_resolving_a_forecast_is_still_a_heap_only_update(db):
    db.execute(engine.WRITE)
    with db.connection.transaction():
        db.execute("UPDATE forecast_resolution SET status = 'resolved', outcome = true")
        hot = db.value(
            "SELECT pg_stat_get_xact_tuples_hot_updated('forecast_resolution'::regclass)"
        )
    assert hot == 1


def test_every_partition_is_indexed_once_including_later_ones(unbound):
    unbound.execute(engine.PARTITIONED_TABLE)
    unbound.run("upgrade")
    unbound.execute("CREATE TABLE later PARTITION OF odd FOR VALUES FROM (100) TO (200)")
    unbound.run("upgrade")
    indexed = unbound.rows("SELECT indrelid::regclass::text FROM pg_index WHERE indisvalid")
    tables = ["forecast_resolution", "even", "odd", "odd_ones", "later"]
    assert [indexed.count((table,)) for table in tables] == [1] * len(tables)


def test_a_host_with_a_foreign_partition(server, unbound):
    with server.database(upgraded=False) as archive:
        archive.execute(f"CREATE TABLE old ({engine.COLUMNS}, forecaster text)")
        server.as_superuser(
            f"""CREATE EXTENSION postgres_fdw;
            CREATE SERVER archive FOREIGN DATA WRAPPER postgres_fdw
                OPTIONS (host '{server.cluster.folder}', dbname '{archive.name}');
            CREATE USER MAPPING FOR owner SERVER archive
                OPTIONS (user 'owner', password_required 'false');
            GRANT USAGE ON FOREIGN SERVER archive TO owner""",
            unbound.name,
        )
        unbound.execute(f"""
            CREATE TABLE forecast_resolution ({engine.COLUMNS}) PARTITION BY LIST (outcome);
            CREATE TABLE recent PARTITION OF forecast_resolution FOR VALUES IN (true);
            CREATE FOREIGN TABLE old PARTITION OF forecast_resolution FOR VALUES IN (false)
                SERVER archive;
            INSERT INTO forecast_resolution (point_probability, outcome, status)
            VALUES (0.5, true, 'resolved'), (0.5, false, 'resolved')""")
        assert "Warning" not in unbound.run("upgrade").stderr
        assert "2 rows" in unbound.run("attribute", "a", "--where", "true").stdout
        assert unbound.value("SELECT count(*) FROM skill.scored") == 2
    assert our_indexes(unbound) == [
        "public.forecast_resolution (forecaster)",
        "public.recent (forecaster)",
    ]
    assert unbound.value("SELECT bool_and(indisvalid) FROM pg_index")
