"""Databases that the real releases built, and what their users had written against them."""

import json

import pytest

from forecast_skill.demo import gold
from tests.support import engine
from tests.support.checkouts import RELEASES, Checkout
from tests.support.office import ROOT
from tests.support.prices import predict
from tests.support.processes import schema_dump
from tests.support.readings import fill, queries, readings
from tests.support.records import BAD, GOOD, SLIGHTLY_BAD, SLIGHTLY_GOOD, record
from tests.support.server import USE_CLASSIC

pytestmark = pytest.mark.slow

GONE = ["open_on_resolved", "unsupported_retirements", "late_forecasts", "unscheduled_questions"]
READING = [
    "status",
    "health",
    "check --dry-run",
    "check --dry-run --quiet --fail-on-change",
    "leaderboard",
    "leaderboard --live",
    "leaderboard --since 2020-01-10 --until 2020-02-20T12:00:00 --min-questions 5",
    "leaderboard --reference known",
    "leaderboard --reference own --topic odd --min-questions 1",
    "leaderboard --series",
    "leaderboard --series gold --horizon 1 --error mae --since 2020-01-10",
    "leaderboard --series silver",
    "leaderboard --horizon 1",
    "replay --until 2020-03-01",
    "replay --since 2020-02-01 --until 2020-03-01 --ensembles",
    "replay --since 2020-02-01 --until 2020-02-01",
]
OPTIONS = """
import json
from forecast_skill.cli import main

def describe(command, path):
    for p in command.params:
        limits = {key: value for key, value in p.type.to_info_dict().items() if key in
                  ("choices", "min", "max", "formats")}
        shape = [p.opts, p.secondary_opts, p.default, p.required, p.nargs, p.multiple, limits]
        yield f"{path} {p.opts[-1]}", shape
    for name, below in getattr(command, "commands", {}).items():
        yield from describe(below, f"{path} {name}")

print(json.dumps(dict(describe(main, "")), default=str))"""
COMMANDS = """
import json, sys
from click.testing import CliRunner
from forecast_skill.cli import main

results = {line: CliRunner().invoke(main, line.split()) for line in sys.argv[1:]}
print(json.dumps({line: [r.exit_code, r.stdout] for line, r in results.items()}))"""
SIGNATURES = """
    SELECT proname, pg_get_function_arguments(oid), provolatile FROM pg_proc
    WHERE pronamespace = 'skill'::regnamespace AND proname !~ '^_'"""
PRIVILEGES = """
    SELECT relname, (aclexplode(relacl)).* FROM pg_class
    WHERE relnamespace = 'skill'::regnamespace AND relname !~ '^_'
    UNION ALL
    SELECT proname, (aclexplode(proacl)).* FROM pg_proc
    WHERE pronamespace = 'skill'::regnamespace AND proname !~ '^_'"""
VIEWS = """
    CREATE VIEW mine.stored AS SELECT * FROM skill.leaderboard;
    CREATE VIEW mine.live AS SELECT * FROM skill.leaderboard_for('own', min_questions => 10)"""


@pytest.fixture(scope="module", params=RELEASES)
def revision(request):
    return request.param


@pytest.fixture
def release(revision):
    return Checkout.of_release(revision)


@pytest.fixture
def installed(server, release):
    """As that release's own upgrade leaves an empty database."""
    with server.after(release.install) as db:
        yield db


def upgrade(db, revision):
    """Keeping the policy. The releases before 0005 had the classic one by default."""
    db.run("upgrade")
    if revision < "0005":
        db.run(*USE_CLASSIC)


def commands(checkout, db, *lines):
    """The exit status and stdout of each, all in one process."""
    return json.loads(checkout.python("-c", COMMANDS, *lines, DATABASE_URL=db.url).stdout)


def succeed(checkout, db, *lines):
    assert {status for status, _ in commands(checkout, db, *lines).values()} == {0}


def build_an_office(release, db):
    """With something in every table, and every standing and override."""
    errors = {"lucky": SLIGHTLY_GOOD, "unlucky": SLIGHTLY_BAD, "yardstick": [0.5], "gone": GOOD}
    for name, off_by in {**errors, "mended": BAD, "pinned": BAD}.items():
        db.answer(name, *record(off_by, 60))
    db.answer("new", *record(GOOD, 10))
    db.forecast("lucky", "q000003", 0.9, False, made=3.1, resolved=3.25)
    gold.write(db.connection, gold.forecasts(weeks=60))
    db.policy(reference="pooled", min_questions=20, window_size=30, resamples=500, seed=7)
    db.policy(series_error="mape")  # "auto" has changed its meaning.
    fill(db, check=lambda: succeed(release, db, "check"))
    db.execute("UPDATE forecast_resolution SET topic = 'odd' WHERE question_id ~ '[13579]$'")
    succeed(
        release,
        db,
        "source register yardstick --kind reference",
        "source register lucky --kind agent --knowledge-cutoff 2020-01-03 --in-use",
        "source retire gone --reason replaced",
        "source reinstate mended --reason repaired",
        "source pin pinned --reason incumbent",
        "source pin prophet --series gold --reason incumbent",
        "check",
    )


def columns(db, query):
    return [(c.name, c.type_code) for c in db.execute(f"SELECT * FROM {query} LIMIT 0").description]


def answers(checkout, db, lines):
    results = commands(checkout, db, *(f"{line} --format json" for line in lines))
    return {line: (status, json.loads(text or "[]")) for line, (status, text) in results.items()}


def assert_same_answers(now, before):
    """Keys may be added, values that follow the clock may move, and a new verdict may be reworded.

    A sum in another order may differ in its last digits, and a release had Student's t to six.
    Evidence on series is weighed in another way, and the learned figure is made in another.
    """
    for line, (status, said) in before.items():
        assert now[line][0] == status, line
        rows = [row for row in said if row.get("probe") not in GONE]
        moving = ["value", "detail"] if "health" in line else ["checked_at", "refreshed_at"]
        # Probes and roles that came later are listed last.
        found = now[line][1][: len(rows)] if line.startswith(("health", "status")) else now[line][1]
        if "--ensembles" in line:
            rows, found = (
                [row for row in each if "learned" not in row["ensemble"]] for each in (rows, found)
            )
        for old, new in zip(rows, found, strict=True):
            assert list(new)[: len(old)] == list(old), line
            reworded = ["reason"] if line.startswith("replay") or not old.get("final") else []
            reworded += ["evidence"] if old.get("series") else []
            for key in old.keys() - moving - set(reworded):
                close = {"abs": 1e-6} if key.endswith(("_low", "_high")) else {"rel": 1e-9}
                was = pytest.approx(old[key], **close) if type(old[key]) is float else old[key]
                assert new[key] == was, (line, key)


def test_an_office_upgrades_with_everything_intact(server, installed, release, revision):
    build_an_office(release, installed)
    analyst, cron, reader = server.role(), server.role(), server.role()
    succeed(
        release, installed, f"grant {analyst} --as analyst", f"grant {cron} --as cron --as engine"
    )
    installed.execute(f"GRANT USAGE ON SCHEMA skill TO {reader}")
    installed.execute(f"GRANT SELECT ON skill.leaderboard TO {reader}")
    server.as_superuser(f"CREATE SCHEMA mine AUTHORIZATION {analyst}", installed.name)

    with server.session(installed, analyst) as ana:
        ana.execute(VIEWS)
        shapes = {
            query: columns(ana, query)
            for query in [*queries(installed), "mine.stored", "mine.live"]
        }
        del shapes["skill.alembic_version"]
        asked = {query: [name for name, _ in shape] for query, shape in shapes.items()}
        read, said = readings(ana, asked), answers(release, installed, READING)
        signatures, privileges = installed.rows(SIGNATURES), installed.rows(PRIVILEGES)
        assert len({row.standing for row in installed.rows("TABLE skill.standing")}) == 6
        assert sum(bool(rows) for _, rows in said.values()) == len(READING) - 4

        upgrade(installed, revision)

        again = readings(ana, asked)
        health = read["skill.system_health"]
        health[:] = [row for row in health if row[0] not in GONE]
        for longer in ("skill.system_health", "skill.binding"):
            again[longer] = [row for row in again[longer] if row in read[longer]]
        # A member that answers alone is no longer sharpened.
        if revision == "0005":
            (alone,) = read["skill.ensemble_forecast"]
            read["skill.ensemble_forecast"] = [(*alone[:-1], 0.7)]
        assert again == read
        for query, shape in shapes.items():
            assert columns(ana, query)[: len(shape)] == shape, query
    now = {name: rest for name, *rest in installed.rows(SIGNATURES)}
    for name, arguments, volatility in signatures:
        assert (now[name][0][: len(arguments)], now[name][1]) == (arguments, volatility), name
    names = {row.relname for row in privileges}
    kept = {row for row in installed.rows(PRIVILEGES) if row.relname in names}
    assert kept <= set(privileges)
    # Cron wrote to that table itself under 0003.
    taken = {"0003": {"check_run", "check_run_id_seq"}, "0004": {"check_run_id_seq"}, "0005": set()}
    assert {row.relname for row in set(privileges) - kept} == taken[revision]
    assert_same_answers(answers(Checkout(ROOT), installed, READING), said)

    history = installed.rows("TABLE skill.standing_history")
    with server.session(installed, cron) as nightly, server.session(installed, reader) as guest:
        assert nightly.run("check", "--quiet", "--fail-on-change").stdout == ""
        assert guest.value("SELECT count(*) FROM skill.leaderboard") == len(read["mine.stored"]) > 0
    assert installed.rows("TABLE skill.standing_history") == history

    installed.run("downgrade", revision, "--discard-data")
    assert release.run(installed, "check", "--quiet", "--fail-on-change").stdout == ""
    assert installed.rows("TABLE skill.standing_history") == history


def test_a_final_retirement_that_only_the_old_evidence_supported_is_lifted(
    installed, release, revision
):
    installed.case("good_model_retired", "skill.series_forecast")
    predict(installed, "prophet", 17.6, 120)
    installed.policy(**{"series_error": "mae"} | ({"rules": "steady"} if revision > "0003" else {}))
    succeed(release, installed, "check", "source retire prophet --series gold --reason by_hand")
    predict(installed, "prophet", 17.6, 120, series="oil")
    succeed(release, installed, "check")
    finals = "SELECT series FROM skill.series_standing WHERE final ORDER BY series"
    was_ended = ("policy_rate",) in installed.rows(finals)
    assert was_ended == (revision > "0003")

    installed.run("upgrade")
    mail = installed.run("check", "--quiet").stdout
    assert installed.rows(finals) == [("gold",), ("oil",)]
    assert ("final retirement is lifted" in installed.history("rate_model")[-1].reason) == was_ended
    assert ("rate_model: no longer retired on policy_rate (+0.800)" in mail) == was_ended


def test_baseball_is_ranked_and_judged_as_it_was(installed, release, revision):
    installed.load("mlb.csv.gz")
    succeed(release, installed, "check")
    lines = ["check", "leaderboard", *(f"leaderboard --reference {r}" for r in ("pooled", "known"))]
    before = answers(release, installed, lines)
    assert [len(rows) for _, rows in before.values()] == [7] * 4

    upgrade(installed, revision)
    assert_same_answers(answers(Checkout(ROOT), installed, lines), before)


@pytest.mark.parametrize("table", ["SELECT", engine.PARTITIONED_TABLE], ids=["none", "partitioned"])
def test_the_schema_of_a_revision_is_the_same_by_any_road(server, bare, release, revision, table):
    role = server.role()
    grant = f"SELECT skill.grant_access('{role}', '{{cron}}')"
    bare.execute(table)
    succeed(release, bare, "upgrade")
    bare.execute(grant)
    released = schema_dump(server, bare)

    def fresh(target):
        with server.after(table, ("upgrade", target)) as other:
            if (target, table) == ("head", "SELECT"):
                # Only a table that is created anew has these.
                of_0004 = ["opened_at", "closes_at", "option", "option_order"]
                of_0005 = ["event", "withdrawn_at"] * (revision < "0005")
                for column in ["question_weight", *of_0005, *of_0004 * (revision == "0003")]:
                    other.execute(f"ALTER TABLE forecast_resolution DROP {column}")
                other.run("bind")
            other.execute(grant)
            return schema_dump(server, other)

    assert fresh(revision) == released
    bare.run("upgrade")
    assert fresh("head") == schema_dump(server, bare) != released
    bare.run("downgrade", revision)
    assert schema_dump(server, bare) == released


def test_every_released_option_keeps_its_spelling_default_and_limits(release, revision):
    before, now = (json.loads(c.python("-c", OPTIONS).stdout) for c in (release, Checkout(ROOT)))
    assert before[" check --timeout"][2] == 900
    before[" leaderboard --error"][-1]["choices"].insert(-1, "rmse")
    if revision < "0005":
        # These accept more than they did.
        before[" leaderboard --error"][-1]["choices"].insert(0, "auto")
        before[" leaderboard --horizon"][-1]["min"] = -(2**31 - 1)
    assert {name: now.get(name) for name in before} == before
