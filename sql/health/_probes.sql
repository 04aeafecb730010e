-- Each probe is the view of its name with a leading underscore, whose amounts add up to its value.
-- It only warns, whatever its severity, if the view marks every finding as is_mild.
-- If the view names each finding's source, a check also warns of each new one.
CREATE OR REPLACE VIEW skill._probes (
    position, probe, target, severity, reads_host, needs, shown_by, advice
) AS
VALUES
(
    1, 'active_negative_skill', 0, 'fail', TRUE, '{}'::text[], '{}'::text[],
    'worse than the naive reference'
),
(2, 'hours_since_check', 36, 'warn', FALSE, '{}', '{}', 'run forecast-skill check'),
(3, 'empty_ensemble', 0, 'fail', TRUE, '{}', '{}', 'run a check, or pin a source'),
(4, 'new_unattributed', 0, 'warn', TRUE, '{}', '{}', 'fix it, then run forecast-skill attribute'),
(5, 'after_resolution', 0, 'warn', TRUE, '{forecast_at,resolved_at}', '{}', 'the answer was known'),
(
    6, 'conflicting_outcomes', 0, 'warn', TRUE, '{question}', '{leaderboard}',
    'their rows disagree on the answer'
),
(7, 'silent_members', 0, 'warn', TRUE, '{forecast_at}', '{}', 'no forecast for 14 days'),
(
    8, 'unjudged_high_brier', 0, 'warn', TRUE, '{}', '{}',
    'all outcomes are alike, so no rule applies'
),
(
    9, 'unsupported_retirements', 0, 'warn', FALSE, '{}', '{}',
    'outcomes changed; consider reinstating'
),
(10, 'broken_binding', 0, 'fail', FALSE, '{}', '{}', 'run forecast-skill bind'),
(
    11, 'uncounted_rows', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'their newest rows do not count: correct them, or bind the words that they use'
),
(
    12, 'percent_scale', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'if all rows are so, run forecast-skill bind scale=percent (or fraction); else convert these'
),
(
    13, 'future_times', 0, 'warn', TRUE, '{}', '{check}',
    'more than two days ahead: correct the times, and the clock that wrote them'
),
(
    14, 'open_on_resolved', 0, 'warn', TRUE, '{question}', '{check,leaderboard}',
    'open rows on resolved questions are not scored: resolve them'
),
(
    15, 'lookalike_names', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'they differ only in case or spaces, and are judged apart: give a source one name'
),
(
    16, 'repeated_instants', 0, 'warn', TRUE, '{question}', '{check,leaderboard}',
    'several probabilities at one instant, of which one counts: '
    || 'bind option, or question to a column that tells them apart'
),
(
    17, 'repeated_rows', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'each copy counts as a question: run forecast-skill bind question=COLUMN'
),
(
    18, 'unshared_questions', 0, 'ok', TRUE, '{question}', '{leaderboard}',
    'no chain of questions links these groups: compare ranks only within one'
),
(
    19, 'late_forecasts', 0, 'ok', TRUE, '{question,forecast_at,resolved_at}', '{leaderboard}',
    'a later forecast is an easier one: compare with leaderboard --forecast average'
),
(
    20, 'unscheduled_questions', 0, 'ok', TRUE, '{}', '{leaderboard}',
    'without closes_at, a question that ends early weighs more a day, and exaggerating pays'
),
(
    21, 'overlong_questions', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'a wrong time changes every source''s score on them: correct it, or make it NULL'
),
(
    22, 'stuck_sources', 0, 'warn', TRUE, '{forecast_at}', '{check}',
    'they repeat a value that they seldom gave before: repair them, or retire them'
),
(
    23, 'inverted_sources', 0, 'warn', TRUE, '{question,forecast_at}', '{check}',
    'they have begun to say the opposite of the others: repair them, or retire them'
);

COMMENT ON VIEW skill._probes IS
'The probes: the most that is healthy, how bad more is, the roles that host rows need, and the
commands besides health that warn of more.';
