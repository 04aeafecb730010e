"""Seconds that each analysis takes, for several ways in which sources can share questions."""

import time

import psycopg

# The source that takes seat k of question q, and how many questions and seats there are.
EVERYTHING = ("k", 40_000, 25)
DESIGNS = {
    "25 sources answer everything": EVERYTHING,
    "1,000 sources, 10 at random a question": ("100 * k + floor(100 * random())", 100_000, 10),
    "1,000 in turn, 10 of 20 a question": ("q / 102 + 2 * k + floor(2 * random())", 100_000, 10),
    "1,000 in turn, 40 of 80 a question": ("q / 27 + 2 * k + floor(2 * random())", 25_000, 40),
    "1,000 in a chain, 2 a question": ("q / 501 + k", 500_000, 2),
}
ANALYSES = [
    "leaderboard_for()",
    "compare('1', '2')",
    "calibration('1')",
    "best_and_worst('1')",
    "decomposition",
    "log_scores",
    "skill_over_time()",
]
ON_EVERY_DESIGN = ["head_to_head", "adjusted_leaderboard"]


def fill(db, source, questions, seats):
    db.execute(f"""
        SELECT setseed(0);
        INSERT INTO forecast_resolution
            (forecaster, question_id, point_probability, outcome, status, resolved_at)
        SELECT {source}, q, random(), mod(q, 3) = 0, 'resolved',
            timestamptz '2020-01-01 00:00Z' + q * interval '1000 days' / {questions}
        FROM generate_series(0, {questions - 1}) AS q, generate_series(0, {seats - 1}) AS k""")
    db.execute("ANALYZE; SELECT skill.refresh()")
    db.execute("VACUUM ANALYZE")


def analysis(server):
    """An analyst's questions on a million scored rows, whose answers are stored"""
    for name, design in DESIGNS.items():
        with server.database() as db:
            fill(db, *design)
            print(f"  {name}")
            for query in (ANALYSES if design is EVERYTHING else []) + ON_EVERY_DESIGN:
                start = time.perf_counter()
                try:
                    result = f"{len(db.rows(f'SELECT * FROM skill.{query}'))} rows"
                except psycopg.errors.ProgramLimitExceeded:
                    result = "refused"
                print(f"{time.perf_counter() - start:8.1f} s  {query}: {result}", flush=True)
