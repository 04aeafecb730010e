CREATE OR REPLACE FUNCTION skill._row_findings(tallies skill._tallies[])
RETURNS TABLE (probe text, amount float8, finding text, extras jsonb)
LANGUAGE sql STABLE
AS $$
    WITH sources AS (SELECT * FROM unnest(tallies) WHERE skill._is_named(forecaster)),
    facts AS (SELECT * FROM skill._current_facts()),
    series AS NOT MATERIALIZED (
        SELECT forecaster, series, forecast_at, target_at, actual FROM skill._series_forecasts()
        UNION ALL
        SELECT forecaster, series, forecast_at, target_at, actual FROM skill._series_quantiles()
    ),
    models AS (
        SELECT forecaster COLLATE "C", count(*) FILTER (
            WHERE skill._is_future(forecast_at)
                OR (skill._is_future(target_at) AND actual IS NOT NULL)
        ) AS ahead
        FROM series GROUP BY 1
    ),
    -- Not skill._names: a name that has been corrected lives on in the standings.
    everyone AS (
        SELECT forecaster, sum(ahead) AS ahead
        FROM (SELECT forecaster, ahead FROM sources UNION ALL SELECT * FROM models) AS either
        WHERE skill._is_named(forecaster)
        GROUP BY forecaster
    ),
    -- Rows dated after the install, or that came after the check with the fewest.
    unsigned AS (
        SELECT
            greatest(sum(since_install), sum(rows) - (SELECT min(unattributed) FROM skill.check_run))
                AS amount,
            bool_and(skill._is_blank(forecaster)) AS are_blank
        FROM unnest(tallies) WHERE NOT skill._is_named(forecaster)
    ),
    in_percent AS (
        SELECT DISTINCT ON (forecaster) forecaster, is_percent FROM skill._percent_days()
        WHERE EXISTS (SELECT FROM sources WHERE like_percent >= 3)
        ORDER BY forecaster, day DESC
    ),
    broken AS (SELECT * FROM skill._breakdowns(ARRAY(SELECT forecaster FROM sources)))
    SELECT 'new_unattributed', amount::float8, CASE
        WHEN are_blank THEN 'a component does not sign its rows'
        ELSE 'a component signs its rows with more than 2,600 bytes, or not at all'
    END, NULL::jsonb
    FROM unsigned WHERE amount > 0
    UNION ALL
    SELECT 'future_times', ahead, format('%s (%s)', skill._visible(forecaster), ahead), NULL
    FROM everyone WHERE ahead > 0
    UNION ALL
    SELECT
        'lookalike_names', 1, string_agg(to_json(forecaster)::text, ' and ' ORDER BY forecaster),
        NULL
    FROM everyone GROUP BY skill._name_key(forecaster COLLATE "default") HAVING count(*) > 1
    UNION ALL
    SELECT 'percent_scale', 1, format(
        '%s (looks like percent: up to %s)', skill._visible(forecaster), largest),
        CASE WHEN is_percent THEN jsonb_build_object('source', forecaster) END
    FROM sources LEFT JOIN in_percent USING (forecaster)
    WHERE is_percent OR (SELECT skill._bound('scale') = 'fraction') AND like_percent > like_fraction
    UNION ALL
    -- The outcomes tell it from a source that forecasts rare events.
    SELECT 'percent_scale', 1, format(
        '%s (looks like fractions: %s rows under 1%%)', skill._visible(forecaster), tiny), NULL
    FROM sources
    WHERE (SELECT skill._bound('scale') = 'percent') AND tiny_rate > 0.1 AND tiny_yes >= 3
    UNION ALL
    SELECT
        'overlong_questions', 1, format('%s (such as %s)', skill._visible(forecaster), overlong),
        NULL
    FROM sources WHERE overlong IS NOT NULL
    UNION ALL
    SELECT 'silent_members', 1, finding, NULL FROM skill._silent_members(tallies) AS finding
    UNION ALL
    SELECT 'uncounted_rows', 1, finding, NULL
    FROM skill._uncounted_rows(ARRAY(SELECT forecaster FROM sources WHERE doubtful >= 3)) AS finding
    UNION ALL
    SELECT 'repeated_instants', count(*), format(
        '%s (%s of %s forecasts)', skill._visible(forecaster), count(*), rows - sum(surplus)), NULL
    FROM skill._repeated_instants((
        SELECT array_agg(question_id) FROM facts WHERE has_repeated_instants IS NOT FALSE
    )) INNER JOIN sources USING (forecaster)
    GROUP BY forecaster, rows HAVING count(*) >= least(10, greatest(2, (rows - sum(surplus)) / 5))
    UNION ALL
    SELECT 'conflicting_outcomes', 1, question_id, NULL
    FROM facts WHERE is_resolved AND reason IN ('conflicting_outcome', 'several_winners')
    UNION ALL
    SELECT 'conflicting_outcomes', 1, skill._visible(series)
        || to_char(timezone('UTC', target_at), ' "at" YYYY-MM-DD HH24:MI "UTC"'), NULL
    FROM series GROUP BY series, target_at HAVING min(actual) <> max(actual)
    UNION ALL
    SELECT 'repeated_rows', amount, finding, NULL FROM skill._repeated_rows
    WHERE EXISTS (SELECT FROM sources WHERE without_question > 10)
    UNION ALL
    SELECT 'stuck_sources', 1, format(
        '%s (%s on its last %s questions)', skill._visible(source), probability, questions
    ), to_jsonb(broken)
    FROM broken WHERE probability IS NOT NULL
    UNION ALL
    SELECT 'inverted_sources', 1, format(
        '%s (correlation %s)', skill._visible(source), round(correlation::numeric, 2)
    ), to_jsonb(broken)
    FROM broken WHERE correlation IS NOT NULL
$$;

COMMENT ON FUNCTION skill._row_findings IS
'What the probes find in the rows as they are written, with no need to score them.';
