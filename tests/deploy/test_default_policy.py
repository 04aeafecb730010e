"""What an upgrade from revision 0004 does to the policy, and a downgrade to it."""

import pytest

from forecast_skill.db.policy import PRESETS

pytestmark = pytest.mark.slow

CLASSIC, DEFAULT = PRESETS["classic"], PRESETS["recommended"]


@pytest.fixture
def released(server):
    with server.after(("upgrade", "0004")) as db:
        yield db


def stored(db):
    return db.value("SELECT to_jsonb(p) FROM skill.policy AS p")


@pytest.mark.parametrize(
    ("chosen", "moved", "words"),
    [
        ({"window_size": 80}, DEFAULT, "forecast-skill policy use classic"),
        ({"forecast": "first"}, {}, ""),
        ({"rules": "steady"}, {"retire_after": 0}, "retire_after = 0"),
        ({"series_error": "mae"}, DEFAULT | {"series_error": "mae"}, 'series_error = "mae"'),
        (DEFAULT | {"series_error": "mape"}, {"retire_after": 0}, "retire_after = 0"),
    ],
)
def test_old_defaults_move_and_choices_stay_and_a_downgrade_undoes_that(
    released, chosen, moved, words
):
    released.policy(**chosen)
    before = stored(released)
    told = released.run("upgrade").stderr

    assert stored(released).items() >= (before | moved).items()
    assert words in told
    assert ("policy" in told) == bool(words)
    released.run("downgrade", "0004")
    assert stored(released) == before


def test_a_first_install_has_the_default_and_hears_of_no_other(bare):
    assert "policy" not in bare.run("upgrade").stderr
    assert stored(bare).items() >= (DEFAULT | {"retire_after": 100}).items()


def test_an_upgrade_names_a_close_that_revision_0004_left_unbound(released):
    released.run("upgrade")
    released.execute("ALTER TABLE forecast_resolution RENAME closes_at TO deadline")
    released.run("bind", "closes_at=")
    released.run("downgrade", "0004")
    assert "bind closes_at=deadline" in released.run("upgrade").stderr


def test_a_downgrade_leaves_a_policy_that_the_binding_allows(db):
    db.policy(retire_after=0)
    db.run("bind", "forecast_at=")
    assert "the policy series_error=auto" in db.run("downgrade", "0004", expect=1).stderr
    db.run("downgrade", "0004", "--discard-data")
    assert stored(db).items() >= (CLASSIC | {"newcomers": "admit"}).items()
    assert db.value("SELECT skill.refresh()") == 0


def test_a_downgrade_names_the_new_keys_and_withdrawals_that_it_would_lose(db):
    db.policy(band=1)
    db.say("owl", 0.4)
    db.execute("SELECT skill.publish(), skill.retire_source('owl', 'broken')")
    db.execute("SELECT skill.publish()")
    refusal = db.run("downgrade", "0004", expect=1).stderr
    assert "the withdrawals of published forecasts; the policy band=1" in refusal

    db.run("downgrade", "0004", "--discard-data")
    assert db.rows("SELECT probability FROM skill.published") == [(pytest.approx(0.4),)]
