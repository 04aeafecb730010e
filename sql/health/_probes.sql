-- A probe's value is the sum of the amounts that skill._findings has for it.
CREATE OR REPLACE VIEW skill._probes (
    position, probe, target, severity, pass, needs, shown_by, advice
) AS
VALUES
(
    1, 'active_negative_skill', 0, 'fail', 'scores', '{}'::text[], '{}'::text[],
    'worse than the naive reference'
),
(2, 'hours_since_check', 36, 'warn', 'state', '{}', '{}', 'run forecast-skill check'),
(3, 'empty_ensemble', 0, 'fail', 'offers', '{}', '{}', 'run a check, or pin a source'),
(
    4, 'new_unattributed', 0, 'warn', 'rows', '{}', '{}',
    'fix it, then run forecast-skill attribute'
),
(
    5, 'after_resolution', 0, 'warn', 'scores', '{forecast_at,resolved_at}', '{}',
    'the answer was known'
),
(
    6, 'conflicting_outcomes', 0, 'warn', 'rows', '{question}', '{leaderboard}',
    'their rows disagree on the answer; such a question counts for nobody'
),
(7, 'silent_members', 0, 'warn', 'rows', '{forecast_at}', '{}', 'no forecast for 14 days'),
(
    8, 'unjudged_high_brier', 0, 'warn', 'scores', '{}', '{}',
    'all outcomes are alike, so no rule applies'
),
(9, 'broken_binding', 0, 'fail', 'state', '{}', '{}', 'run forecast-skill bind'),
(
    10, 'uncounted_rows', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'their newest rows do not count: correct them, or bind the words that they use'
),
(
    11, 'percent_scale', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'if all rows are so, run forecast-skill bind scale=percent (or fraction); else convert these'
),
(
    12, 'future_times', 0, 'warn', 'rows', '{}', '{check}',
    'more than two days ahead: correct the times, and the clock that wrote them'
),
(
    13, 'lookalike_names', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'they look alike, and are judged apart: give a source one name'
),
(
    14, 'repeated_instants', 0, 'warn', 'rows', '{question}', '{check,leaderboard}',
    'several probabilities at one instant may be for different things: '
    || 'bind option, or question to a column that tells them apart'
),
(
    15, 'repeated_rows', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'each copy counts as a question: run forecast-skill bind question=COLUMN'
),
(
    16, 'unshared_questions', 0, 'ok', 'scores', '{question}', '{leaderboard}',
    'no chain of questions links these groups: compare ranks only within one'
),
(
    17, 'overlong_questions', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'a life of over 30 years changes every source''s score: correct the time, or make it NULL'
),
(
    18, 'stuck_sources', 0, 'warn', 'rows', '{forecast_at}', '{check}',
    'they repeat a value that they seldom gave before: repair them, or retire them'
),
(
    19, 'inverted_sources', 0, 'warn', 'rows', '{question,forecast_at}', '{check}',
    'they have begun to say the opposite of the others: repair them, or retire them'
),
(20, 'exposed_rows', 0, 'fail', 'state', '{}', '{check}', NULL),
(
    21, 'questions_without_figure', 0, 'warn', 'figures', '{question}', '{verdicts}',
    'no member, newcomer or reference has a valid forecast on these open questions: '
    || 'have one answer them, or pin a source that did'
),
(
    22, 'late_answers', 0, 'warn', 'late', '{question}', '{check,leaderboard}',
    'they gained or changed answers on questions that a check had already seen resolved, so they '
    || 'may have known the outcomes: if that was a backtest, delete the rows, or run '
    || 'forecast-skill source register NAME --knowledge-cutoff with its day; '
    || 'a late import needs nothing'
);

COMMENT ON VIEW skill._probes IS
'The probes: the most that is healthy, how bad more is, the pass that measures it, the roles that
host rows need, and the commands besides health that warn of more. A check runs the probes
marked "verdicts" after it has judged the sources.';
