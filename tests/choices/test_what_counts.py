"""Which choice forecasts count, what they lose, and why the others do not."""

import pytest
from pytest import approx

from tests.support.choices import Pick, write
from tests.support.office import CASES, day

CASE = CASES / "multiple_choice.csv"
ABC = {"A": 0.5, "B": 0.3, "C": 0.2}
ADDS_UP = """
    SELECT (SELECT coalesce(sum(updates), 0) FROM skill.scored)
            + (SELECT count(*) FROM skill.excluded),
        (SELECT sum(updates + excluded) FROM skill.coverage),
        (SELECT count(*) FROM forecast_resolution WHERE status = 'resolved')"""


def losses(db):
    assert len(set(db.row(ADDS_UP))) == 1
    return dict(db.rows("SELECT forecaster, loss FROM skill.scored"))


def reasons(db):
    return dict(db.rows("SELECT reason, count(*) FROM skill.excluded GROUP BY 1"))


def test_a_file_with_a_row_for_each_option_is_scored_as_choice_questions(db):
    assert "option" not in db.run("load", CASE).stderr
    owl, fox = db.json("leaderboard", "--min-questions", 1)
    assert (owl["forecaster"], owl["n"], owl["base_rate"]) == ("owl", 3, None)
    assert (owl["brier"], fox["brier"]) == approx(((0.07 + 0.03 + 0.27) / 3, (0.73 * 2 + 0.12) / 3))
    assert owl["reference_brier"] == approx(1 / 3)
    assert "Added 0 rows" in db.run("load", CASE).stdout


def test_with_option_unbound_the_load_and_the_leaderboard_warn(db):
    db.execute("ALTER TABLE forecast_resolution DROP option")
    db.run("bind")
    assert "forecast-skill bind option=COLUMN" in db.run("load", CASE).stderr
    assert "bind option" in db.run("leaderboard", "--min-questions", 1).output


def test_a_later_export_resolves_each_option_though_their_probabilities_are_alike(db):
    header = "forecaster,question,option,probability,outcome\n"
    db.run("load", "-", input=header + "owl,q,A,0.4,\nowl,q,B,0.4,\nowl,q,C,0.2,\n")
    db.run("load", "-", input=header + "owl,q,B,0.4,1\nowl,q,A,0.4,0\nowl,q,C,0.2,0\n")
    assert db.row("SELECT option, options, updates FROM skill.scored") == ("B", 3, 3)


def test_a_file_without_options_cannot_resolve_a_choice_question(db):
    write(db, Pick("owl", "q", {"A": 0.5, "B": 0.5}, made=None))
    results = "forecaster,question,candidate,probability,outcome\nowl,q,B,0.5,1\nowl,q,A,0.5,0\n"
    assert "--map option=COLUMN" in db.run("load", "-", input=results, expect=1).stderr
    db.run("load", "-", "--map", "option=candidate", input=results)
    assert db.value("SELECT option FROM skill.scored") == "B"


def test_a_column_that_is_only_called_option_is_pointed_out(db):
    lines = "forecaster,question,option,probability,outcome\nowl,q,call,0.7,1\n"
    assert "--map option=" in db.run("load", "-", input=lines).stderr
    assert "bind option=" in db.run("leaderboard").stdout


@pytest.mark.parametrize(
    "changes",
    [{"said": {"b": 0.2}}, {"forecaster": None}, {"made": 1}, {"made": 0.5, "closes": 0.5}],
    ids=str,
)
def test_a_forecast_that_cannot_count_adds_no_option(db, changes):
    write(db, Pick("owl", "q", ABC, "A"))
    write(db, Pick("fox", "q", {"A": 0.8, "b": 0.2}, "A")._replace(**changes))
    assert db.rows("SELECT forecaster, options FROM skill.scored") == [("owl", 3)]
    assert db.value("SELECT rps FROM skill.choice_scores") == approx((0.25 + 0.04) / 2)


def test_a_load_says_which_forecasts_will_not_count(db):
    write(db, Pick("stored", "q", {"A": 0.4, "B": 0.3}, "A"))
    lines = [
        "forecaster,question,option,option_order,probability,outcome",
        *("owl,q,A,1.0,0.4,1", "owl,q,B,2.0,0.3,0", "fox,q,A,1.0,0.4,1", "fox,q,B,2.0,0.6,0"),
        "owl,rain,,,0.7,1",
    ]
    said = db.run("load", "-", input="\n".join(lines)).stderr
    assert 'bad_sum: forecasts stored but not scored: 1. One is by "owl" on "q"' in said
    assert losses(db) == approx({"fox": 0.36, "owl": 0.09})


def test_questions_may_have_any_number_of_options(db):
    many = {f"o{k}": 1 / 200 for k in range(200)}
    write(db, Pick("two", "q2", {"A": 0.7, "B": 0.3}, "A"), Pick("three", "q3", ABC, "B"))
    write(db, Pick("many", "q200", many, "o199"))
    assert losses(db) == approx({"two": 0.09, "three": 0.39, "many": 199 / 400})
    board = db.leaderboard("min_questions => 1")
    naive = {name: row.reference_brier for name, row in board.items()}
    assert naive == approx({"two": 1 / 4, "three": 1 / 3, "many": 199 / 400})


@pytest.mark.parametrize("blank", [{}, {"C": None}], ids=["no row", "no probability"])
@pytest.mark.parametrize(("winner", "loss"), [("A", 0.16), ("C", (0.36 + 0.16 + 1) / 2)])
def test_an_option_that_is_left_out_has_no_chance_even_if_it_wins(db, blank, winner, loss):
    write(db, Pick("all", "q", ABC, winner), Pick("two", "q", {"A": 0.6, "B": 0.4} | blank, winner))
    assert losses(db)["two"] == approx(loss)


def test_an_option_that_is_added_later_had_no_chance_until_then(db):
    life = {"resolved": 4, "opened": 0, "closes": 4}
    write(db, Pick("owl", "q", {"A": 0.5, "B": 0.5}, "C", **life))
    write(db, Pick("owl", "q", ABC, "C", made=1, **life))
    early, late = 0.75, (0.25 + 0.09 + 0.64) / 2
    for policy, loss in [
        ({"forecast": "latest"}, late),
        ({"forecast": "first"}, early),
        ({"forecast": "average"}, (early + 3 * late) / 4),
        ({"forecast": "lead", "lead_days": 4}, early),
        ({"forecast": "lead", "lead_days": 2}, late),
    ]:
        db.policy(**policy)
        assert losses(db) == approx({"owl": loss})
        assert db.value("SELECT options FROM skill.scored") == 3


@pytest.mark.parametrize("total", [0.98, 0.99, 1.02])
def test_a_sum_near_one_is_rescaled(db, total):
    write(db, Pick("owl", "q", {name: p * total for name, p in ABC.items()}, "A"))
    assert losses(db) == approx({"owl": 0.19})
    assert db.row("SELECT probability, outcome FROM skill.scored") == (approx(0.5), None)


@pytest.mark.parametrize("forecast", ["latest", "average"])
@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"said": {"A": 0.4, "B": 0.2, "C": 0.1}}, "bad_sum"),
        ({"said": {"A": 0.5, "B": 0.33, "C": 0.2}}, "bad_sum"),
        ({"said": {"A": 0, "B": 1e-200, "C": 0}}, "bad_sum"),
        ({"said": {"A": 99, "B": 1, "C": 0}}, "bad_probability"),
        ({"said": {"A": 1, "B": -0.5, "C": 0}}, "bad_probability"),
        ({"said": {"A": 1, "B": 1e308, "C": float("nan")}}, "bad_probability"),
        ({"said": dict.fromkeys("ABC")}, "no_probability"),
        ({"winner": {"A", "B"}}, "several_winners"),
        ({"winner": set()}, "no_winner"),
        ({"said": {"A": 1}}, "one_option"),
        ({"said": {"A": 0.7}}, "one_option"),
        ({"question": None}, "no_question"),
        ({"forecaster": None}, "unattributed"),
        ({"made": 1}, "after_resolution"),
    ],
)
def test_all_rows_of_a_forecast_that_cannot_count_have_its_reason(db, forecast, changes, reason):
    db.policy(forecast=forecast)
    write(db, pick := Pick("owl", "q", ABC, "A")._replace(**changes))
    assert losses(db) == {}
    assert reasons(db) == {reason: len(pick.said)}
    assert db.value(f"SELECT {reason} FROM skill.coverage") == len(pick.said)
    assert db.value("SELECT array_agg(option ORDER BY option) FROM skill.excluded") == [*pick.said]
    assert db.rows("SELECT * FROM skill.choice_scores") == []


@pytest.mark.classic
def test_an_update_that_restates_only_some_options_counts_only_if_they_are_all_of_it(db):
    write(db, Pick("owl", "q", ABC, "A"), Pick("owl", "q", {"A": 0.6}, "A", made=0.2))
    assert (losses(db), reasons(db)) == (approx({"owl": 0.19}), {"bad_sum": 1})
    write(db, Pick("owl", "q", {"A": 0.9, "B": 0.1}, "A", made=0.4))
    assert (losses(db), reasons(db)) == (approx({"owl": 0.01}), {"bad_sum": 1, "superseded": 3})


def test_an_option_that_is_given_twice_is_not_added_up(db):
    write(db, Pick("owl", "q", {"A": 0.5, "B": 0.25}, "A"), Pick("owl", "q", {"B": 0.25}, "A"))
    assert reasons(db) == {"repeated_option": 3}


@pytest.mark.parametrize(
    ("winner", "scored", "excluded"),
    [("B", {}, {"several_winners": 6}), (set(), {}, {"conflicting_outcome": 6})],
)
def test_sources_that_disagree_on_the_winner_are_warned_of(db, winner, scored, excluded):
    write(db, Pick("owl", "q", ABC, "A"), Pick("fox", "q", ABC, winner))
    assert (losses(db), reasons(db)) == (approx(scored), excluded)
    assert "conflicting_outcomes: q;" in db.run("leaderboard", "--live").output


def test_a_row_without_an_option_on_a_choice_question_is_not_a_yes_or_no(db):
    write(db, Pick("owl", "q", ABC, "A"))
    db.forecast("owl", "q", 0.9, made=0.5)
    db.forecast("fox", "other", 0.9)
    db.execute("UPDATE forecast_resolution SET option = '' WHERE forecaster = 'fox'")
    assert (losses(db), reasons(db)) == (approx({"owl": 0.19, "fox": 0.01}), {"no_option": 1})
    assert db.leaderboard("min_questions => 1")["owl"].n == 1


def test_a_question_resolves_with_its_winner_and_not_when_an_option_is_ruled_out(db):
    db.policy(forecast="average")
    write(db, Pick("owl", "q", ABC, "A", made=2, resolved=4), Pick("fox", "q", {"B": 1}, "A"))
    db.execute("UPDATE forecast_resolution SET closes_at = %s", day(8))
    early = "UPDATE forecast_resolution SET resolved_at = %s, closes_at = %s WHERE option = 'C'"
    db.execute(early, day(1), day(1))
    covered = dict(db.rows("SELECT forecaster, time_covered FROM skill.scored"))
    assert covered == approx({"owl": 6 / 8, "fox": 1})
    assert db.value("SELECT value FROM skill.system_health WHERE probe = 'after_resolution'") == 0


def test_a_knowledge_cutoff_counts_the_rows_that_it_excludes(db):
    write(db, Pick("owl", "q", ABC, "A"))
    assert db.value("SELECT skill.register_source('owl', knowledge_cutoff => '2021-01-01')") == 3
    assert reasons(db) == {"before_cutoff": 3}


def test_the_report_ranks_an_office_of_choices_and_says_what_it_left_out(db):
    write(db, *(Pick("owl", f"q{k}", ABC, "AAB"[k % 3], k, k + 1) for k in range(30)))
    write(db, Pick("fox", "q0", {"A": 0.4, "B": 0.3}, "A"))
    page = db.run("report", "-o", "-").stdout
    assert 'alt="Calibration of owl"' in page
    assert "Options that do not sum to 1: 2." in page


def test_sound_choices_trouble_no_probe_and_sums_that_go_wrong_do(db):
    write(db, *(Pick("owl", f"q{k}", ABC, "AAB"[k % 3], k, k + 1) for k in range(30)))
    db.execute("SELECT skill.pin_source('owl', 'the only one')")
    assert "Warning" not in db.run("check").output
    write(db, *(Pick("owl", f"r{k}", {"A": 0.4, "B": 0.3}, "A", k, k + 1) for k in range(40, 43)))
    assert "uncounted_rows: owl (bad_sum)" in db.run("check").stderr
