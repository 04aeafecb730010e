CREATE OR REPLACE FUNCTION skill._uncounted_rows(doubted text[])
RETURNS SETOF text
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
AS $$
DECLARE
    needs_times boolean := (SELECT forecast = 'lead' FROM skill.policy);
BEGIN
    RETURN QUERY
    WITH suspect AS (
        SELECT
            forecaster, question_id, reason, is_open, outcome IS NOT NULL AS has_outcome, status,
            forecast_at, resolved_at, closes_at, row_serial
        FROM skill._rows
        WHERE doubted <> '{}' AND forecaster = ANY (doubted)
            AND (reason = 'other_status' OR NOT is_choice)
        UNION ALL
        -- No single row shows whether a choice sums to 1.
        SELECT
            forecaster, question_id, reason, is_open, NULL, NULL, forecast_at, resolved_at,
            closes_at, row_serial
        FROM skill._choice_forecasts
    ),
    timed AS MATERIALIZED (
        SELECT DISTINCT question_id FROM skill._host_rows()
        WHERE forecast_at IS NOT NULL AND EXISTS (SELECT FROM suspect WHERE forecast_at IS NULL)
    ),
    marked AS (
        SELECT
            forecaster, is_other,
            CASE WHEN is_other THEN has_outcome ELSE NOT is_open END AS settled,
            coalesce(CASE WHEN is_open IS NOT TRUE THEN resolved_at END, forecast_at, '-infinity')
                AS dated,
            coalesce(forecast_at, '-infinity') AS made,
            coalesce(row_serial, 0) AS serial,
            CASE
                WHEN reason IN ('no_probability', 'bad_probability', 'bad_outcome', 'bad_sum')
                    THEN reason
                WHEN NOT is_other THEN CASE
                    WHEN forecast_at IS NULL AND (needs_times OR timed.question_id IS NOT NULL)
                        OR needs_times AND NOT is_open AND coalesce(resolved_at, closes_at) IS NULL
                    THEN 'no_time'
                END
                -- Other statuses, such as "draft" or "annulled", are left out on purpose.
                WHEN status ~* 'annul|void|cancel|ambig|invalid|withdr|delet' THEN NULL
                WHEN has_outcome OR status IS NULL
                    THEN 'status ' || coalesce(to_json(status)::text, 'NULL')
            END AS trouble
        FROM suspect LEFT JOIN timed USING (question_id),
            LATERAL (SELECT reason IS NOT DISTINCT FROM 'other_status' AS is_other) AS derived
        WHERE reason IS DISTINCT FROM 'void'
    ),
    bad AS (
        SELECT
            *,
            row_number() OVER (
                PARTITION BY forecaster, settled ORDER BY dated DESC, serial DESC, trouble
            ) AS place,
            count(*) OVER (PARTITION BY forecaster, settled ORDER BY dated DESC, serial DESC)
                AS as_new
        FROM marked
        WHERE trouble IS NOT NULL
    ),
    third_newest AS (
        SELECT bad.* FROM bad LEFT JOIN skill.standing AS s USING (forecaster)
        WHERE place = 3 AND s.in_ensemble IS NOT FALSE
    ),
    -- A few good rows may be among the bad, as 0 and 1 are among percentages.
    recovered AS (
        SELECT forecaster, t.settled
        FROM marked AS good INNER JOIN third_newest AS t USING (forecaster)
        WHERE NOT good.is_other AND good.trouble IS NULL AND NOT skill._is_future(good.dated)
            -- A sound open row says nothing of whether rows count once they are settled.
            AND (good.settled OR NOT t.settled)
            AND (CASE WHEN t.settled THEN good.dated ELSE good.made END, good.serial)
                >= (t.dated, t.serial)
        GROUP BY forecaster, t.settled, t.as_new
        HAVING count(*) >= t.as_new
    )
    SELECT format('%s (%s)', skill._visible(forecaster), string_agg(DISTINCT trouble, ', '))
    FROM third_newest LEFT JOIN recovered USING (forecaster, settled)
    WHERE recovered.forecaster IS NULL AND skill._is_named(forecaster)
    GROUP BY forecaster;
END
$$;

COMMENT ON FUNCTION skill._uncounted_rows IS
'Members, and sources not yet judged, most of whose five newest open or settled forecasts cannot
count. Of yes/no rows, it reads only those of the doubted sources.';
