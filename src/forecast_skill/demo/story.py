"""The demo, scene by scene."""

from forecast_skill.checking.run import run_check
from forecast_skill.db import boards, equal_terms
from forecast_skill.db.connection import connect
from forecast_skill.db.database import Database
from forecast_skill.db.policy import PRESETS, Policy
from forecast_skill.demo import engine, gold
from forecast_skill.demo.cluster import demo_server
from forecast_skill.schema.migrate import upgrade
from forecast_skill.terminal.output import table
from forecast_skill.terminal.pages import leaderboard_page, paragraph, verdict_table

_BATCH = 20
_MOST_BATCHES = 50
_PUBLISHED = 200


def run_demo(*, keep: bool, preset: str | None) -> None:
    with demo_server(keep=keep) as url:
        _migrate(url)
        with Database.open(url) as database:
            if preset:
                Policy.apply(database, PRESETS[preset])
            _judge_the_worked_example(database)
            _let_time_pass(database)
            _judge_gold(database)
            _score_what_was_published(database)


def _migrate(url: str) -> None:
    with connect(url, autocommit=True) as connection:
        engine.create_table(connection)
    _say(
        "1. The engine's table does not say who gave a probability. The upgrade adds `forecaster`."
    )
    upgrade(url)


def _judge_the_worked_example(database: Database) -> None:
    _say("2. Three sources answer the same 40 questions, 12 of which happen. One is a yardstick.")
    engine.write_worked_example(database.connection)
    database.value("SELECT skill.register_source('climatology', 'reference')")
    verdicts = [vars(row) for row in run_check(database).standings]
    _show_leaderboard(database)
    print(f"\n{verdict_table(verdicts)}")


def _let_time_pass(database: Database) -> None:
    _say(f"3. Generated questions follow, with a check after every {_BATCH}. What changes:")
    changes = []
    for batch in range(_MOST_BATCHES):
        engine.write_generated(database.connection, batch, _BATCH)
        rows = run_check(database).standings
        changes += [vars(row) for row in rows if row.changed]
        standings = {row.forecaster: row.standing for row in rows}
        if (standings["ai_agent"], standings["monte_carlo"]) == ("promoted", "retired"):
            break
    print(f"{verdict_table(changes)}\n")
    _show_leaderboard(database)


def _judge_gold(database: Database) -> None:
    _say("""4. The engine mixes three models of gold with weights fixed in code. On generated weekly
        prices, each is held to the random walk, and the weights are learnt.""")
    gold.write(database.connection, gold.forecasts(weeks=120))
    verdicts = [vars(row) for row in run_check(database).standings if row.series]
    rows = database.rows("""
        SELECT forecaster, n, error, naive_error, skill, standing, weight
        FROM skill.series_leaderboard JOIN skill.series_weights USING (series, forecaster)
        ORDER BY rank""")
    for row in rows:
        row["fixed_weight"] = gold.FIXED_WEIGHTS[row["forecaster"]]
    print(f"{table(rows, list(rows[0]))}\n\n{verdict_table(verdicts)}")


def _score_what_was_published(database: Database) -> None:
    _say(f"""5. Did it help? {_PUBLISHED} more questions are asked, and the ensemble's figures are
        published before any outcome is known. Once they resolve, skill.published_score says:""")
    with engine.asking(database.connection, _MOST_BATCHES, _PUBLISHED):
        database.value("SELECT skill.publish()")
    rows = database.rows("SELECT ensemble, forecaster, n, brier, skill FROM skill.published_score")
    ours, everyone, best = (f"{row['brier']:.3f}" for row in rows)
    answer = f"""The published forecast has a Brier of {ours}, against {everyone} for the mean of
        everyone and {best} for the best source in hindsight. Lower is better."""
    print(f"{table(rows, list(rows[0]))}\n\n{paragraph(answer)}")


def _show_leaderboard(database: Database) -> None:
    with database.transaction():
        board = equal_terms.with_places(database, boards.sources(database).as_dicts())
        print(leaderboard_page(database, board))


def _say(text: str) -> None:
    print(f"\n{paragraph(text)}\n", flush=True)
