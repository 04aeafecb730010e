"""Seeded properties: each formula that Python repeats gives what the SQL gives."""

import random

import numpy as np
import pytest
from pytest import approx

import forecast_skill
from forecast_skill.db.database import Database
from forecast_skill.db.policy import Policy
from forecast_skill.ensemble.panel import Panel
from forecast_skill.judging import twins
from forecast_skill.judging.figures import skill_of
from forecast_skill.judging.scored import Scored
from forecast_skill.judging.subject import State, Subject
from forecast_skill.judging.verdict import Verdict
from forecast_skill.judging.versions import Versions
from tests.support.office import day
from tests.support.records import generated_rows

SEEDS = pytest.mark.parametrize("seed", range(3))


def untidy_rows(seed):
    """Some lack a time, and some are made at the very instant at which another resolves."""
    generator = random.Random(seed)
    return [
        (
            *row,
            generator.choices([made, resolved - (day(1) - day(0)), None], [7, 2, 1])[0],
            generator.choices([resolved, None], [9, 1])[0],
        )
        for *row, made, resolved in generated_rows(generator, "source", sources=4)
    ]


@SEEDS
def test_loss_skill_and_mix(db, seed):
    generator = np.random.default_rng(seed)
    for _ in range(50):
        n = generator.integers(1, 6)
        said = generator.choice([0, 1, *generator.random(4)], n)
        weights = generator.choice([0, 0, generator.random(), 1], n).astype(float)
        own = generator.random(n) < 0.4
        rate = twins.base_rate(own, np.ones(n))
        loss, reference = twins.brier_loss(said, own), twins.brier_loss(rate, own)
        panel = Panel(1, np.zeros(n, int), np.arange(n), said, np.zeros(n), np.zeros(1, int))

        sql = db.row(
            """
            SELECT
                array_agg(skill.brier_loss(p, yes)) AS loss,
                skill.skill_score(
                    sum(skill.brier_loss(p, yes)), sum(skill.brier_loss(%s, yes))) AS skill,
                skill._mix(sum(w * p), sum(w), avg(p)) AS mix
            FROM unnest(%s::float8[], %s::boolean[], %s::float8[]) AS answers (p, yes, w)""",
            *(rate, said.tolist(), own.tolist(), weights.tolist()),
        )
        assert loss == approx(sql.loss)
        assert skill_of(loss, reference) == approx(sql.skill)
        assert panel.mixed(weights) == approx([sql.mix])


@SEEDS
@pytest.mark.parametrize("reference", ["own", "pooled", "known"])
def test_the_loss_of_each_reference(db, seed, reference):
    db.insert(untidy_rows(seed))
    db.policy(reference=reference)
    database = Database(db.connection)
    records = Scored.read(database, Policy.load(database)).records
    assert len(records) == 4
    pooled = twins.base_rate(
        np.concatenate([record.outcome for record in records.values()]),
        np.concatenate([record.covered for record in records.values()]),
    )
    for name, record in records.items():
        rate = pooled if reference == "pooled" else twins.base_rate(record.outcome, record.covered)
        ours = record.known_loss if reference == "known" else twins.brier_loss(rate, record.outcome)
        query = """
            SELECT loss * time_covered, reference_loss
            FROM skill._scored(skill._amended_policy('{}'), sources => %s)"""
        sql = db.rows(query, [name])
        assert np.array(sorted(zip(record.loss, ours, strict=True))) == approx(
            np.array(sorted(sql))
        )


@pytest.mark.parametrize("newcomers", ["wait", "admit"])
@pytest.mark.parametrize("heard", ["members", "everyone"])
def test_seats_and_who_is_seated(db, newcomers, heard):
    db.policy(newcomers=newcomers, heard=heard)
    generator, states = random.Random(0), {}
    standings = ["unranked"] * 3 + ["shadow", "retired", "probation", "promoted"]
    for k in range(300):
        name, replaces = f"s{k}", f"s{k - 1}" if k and generator.random() < 0.6 else None
        standing = generator.choice(standings)
        pinned, reinstated = generator.random() < 0.2, generator.random() < 0.2
        broken, final = generator.random() < 0.2, standing == "retired" and generator.random() < 0.6
        by_hand = final and generator.random() < 0.5
        verdict = Verdict(standing, final=final, is_broken=broken)
        states[Subject(name)] = State(
            verdict, pinned=pinned, reinstated=reinstated, is_retired_by_hand=by_hand
        )
        db.execute(
            "INSERT INTO skill.source (forecaster, replaces) VALUES (%s, %s)", name, replaces
        )
        db.execute(
            """
            INSERT INTO skill._standing (
                forecaster, series, reason, standing, merit, pinned, fresh_after_row, is_broken,
                final, final_n)
            VALUES (%s, '', '', %s, %s, %s, %s, %s, %s, %s)""",
            *(name, standing, k, pinned, 1 if reinstated else None, broken),
            *(final, 30 if final and not by_hand else None),
        )
    database = Database(db.connection)
    versions, policy = Versions.read(database), Policy.load(database)
    seats, seated = versions.seats(states, policy), versions.seated(states, policy)
    assert 0 < len(seats) < len(seated)
    # Each merit is the number of the version that it belongs to.
    for ours, view in [(seats, "_seats"), (seated, "_seated")]:
        rows = db.rows(f"SELECT forecaster, merit::integer FROM skill.{view}")
        assert ours == {Subject(name): Subject(f"s{k}") for name, k in rows}


@SEEDS
@pytest.mark.parametrize("reference", ["own", "pooled", "known"])
def test_a_check_judges_the_skill_that_is_ranked(db, seed, reference):
    db.insert(untidy_rows(seed))
    db.policy(reference=reference, min_questions=1, resamples=100)
    judged = {row.forecaster: (row.n, approx(row.skill)) for row in forecast_skill.check(db.url)}
    assert judged == {name: (row.n, row.skill) for name, row in db.leaderboard().items()}
