"""A load writes in the host's scale and words, and holds up nobody while it waits for its file."""

import os

import pytest

from tests.support.processes import finish, started

HEADER = "forecaster,question,probability,outcome\n"


@pytest.mark.parametrize(
    ("kind", "yes", "no", "void"), [("text", "Won", "Lost", "Off"), ("int", "1", "2", "-1")]
)
def test_a_numbered_forecaster_percent_own_words_and_no_status(unbound, load, kind, yes, no, void):
    unbound.execute(f"CREATE TABLE t (id serial, who int, question_id text, p int, outcome {kind})")
    binding = f"table=t forecaster=who probability=p scale=percent yes={yes} no={no} void={void}"
    unbound.run("upgrade", *(f"--bind={pair}" for pair in binding.split()))
    rows = f"{HEADER}7,a,0.07,yes\n7,b,30%,{no.upper()}\n7,c,1,{void}\n7,d,0.5,"
    load(unbound, rows)
    assert "Added 0 rows to public.t and updated 1" in load(unbound, rows + "false").stdout
    assert "updated 0" in load(unbound, rows).stdout
    stored = unbound.rows("SELECT who, p, outcome::text FROM t ORDER BY id")
    assert stored == [(7, 7, yes), (7, 30, no), (7, 100, void), (7, 50, no)]
    brier = unbound.leaderboard("min_questions => 1")["7"].brier
    assert brier == pytest.approx((0.93**2 + 0.3**2 + 0.5**2) / 3)


def test_a_word_that_the_table_means_otherwise_is_refused(unbound, load):
    unbound.execute("CREATE TABLE forecast_resolution (question_id text, p real, outcome int)")
    unbound.run("upgrade", "--bind=probability=p", "--bind=no=1", "--bind=yes=2")
    assert "another meaning in the table" in load(unbound, f"{HEADER}a,q,0.5,1", expect=1).stderr


def test_own_words_match_however_their_accents_are_composed(unbound, load):
    unbound.execute("CREATE TABLE forecast_resolution (question_id text, p real, outcome text)")
    unbound.run("upgrade", "--bind=probability=p", "--bind=void=annul\u00e9")
    load(unbound, f"{HEADER}a,q,0.5,Annule\u0301")
    assert unbound.value("SELECT reason FROM skill.excluded") == "void"
    assert "For void, the table has annul" in load(unbound, f"{HEADER}a,q,0.5,off", expect=1).stderr


@pytest.mark.parametrize("rebound", [False, True])
def test_a_stalled_pipe_holds_no_lock(db, tmp_path, rebound):
    os.mkfifo(tmp_path / "pipe")
    with started(db, "load", tmp_path / "pipe") as process:
        with (tmp_path / "pipe").open("w") as pipe:
            # Far more than a pipe holds, so the load has begun to read rows when this returns.
            pipe.write(HEADER + "".join(f"owl,question {k},0.5,1\n" for k in range(15_000)))
            pipe.flush()
            others = "FROM pg_stat_activity WHERE datname = %s AND pid <> pg_backend_pid()"
            assert db.rows(f"SELECT state {others} AND usename = user", db.name) == [("idle",)]
            db.execute("BEGIN; LOCK forecast_resolution NOWAIT; COMMIT")
            if rebound:
                db.run("bind", "scale=percent")
        output = finish(process, expect=int(rebound))
    assert ("the binding changed" if rebound else "Added 15,000 rows") in output


@pytest.mark.parametrize(
    ("column", "resolved_at", "refused"),
    [("resolved_at", "", False), ("resolved_at", "2020-02-01", True), ("forecast_at", "", True)],
)
def test_a_trigger_may_fill_in_an_answer_but_not_overwrite_a_value(
    db, load, column, resolved_at, refused
):
    header = f"{HEADER.strip()},forecast_at,resolved_at\n"
    load(db, f"{header}a,q,0.5,,2020-01-01,\n")
    db.execute(f"""
        CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN NEW.{column} = now(); RETURN NEW; END';
        CREATE TRIGGER touch BEFORE UPDATE ON forecast_resolution
        FOR EACH ROW EXECUTE FUNCTION touch()""")
    said = load(db, f"{header}a,q,0.5,1,2020-01-01,{resolved_at}\n", expect=int(refused)).stderr
    assert (f'overwrites the bound column "{column}"' in said) == refused
    assert db.value("SELECT status FROM forecast_resolution") == ("open" if refused else "resolved")
