CREATE OR REPLACE VIEW skill._uncounted_rows AS
WITH bad_sums AS MATERIALIZED (
    SELECT skill._bad_sums() AS instants
),

marked AS NOT MATERIALIZED (
    SELECT
        forecaster,
        is_resolved OR (is_open IS NOT TRUE AND outcome IS NOT NULL) AS settled,
        coalesce(
            CASE WHEN is_open IS NOT TRUE THEN resolved_at END, forecast_at, '-infinity'
        ) AS dated,
        coalesce(forecast_at, '-infinity') AS made,
        coalesce(row_serial, 0) AS serial,
        is_resolved OR is_open AS has_known_status,
        CASE
            WHEN is_resolved OR is_open
                THEN coalesce(
                        skill._bad_value(
                            CASE WHEN is_choice THEN coalesce(probability, 0) ELSE probability END,
                            is_open OR outcome IS NOT NULL
                        ),
                        CASE
                            WHEN (SELECT b.instants IS NOT NULL FROM bad_sums AS b)
                                AND jsonb_exists(
                                    (SELECT b.instants FROM bad_sums AS b),
                                    skill._instant_key(forecaster, question_id, forecast_at)::text
                                ) THEN 'bad_sum'
                            WHEN (SELECT skill._goes_by_time(p.forecast) FROM skill.policy AS p)
                                AND (
                                    forecast_at IS NULL
                                    OR (is_resolved AND coalesce(resolved_at, closes_at) IS NULL)
                                ) THEN 'no_time'
                        END
                    )
            -- Other statuses, such as "draft" or "annulled", are left out on purpose.
            WHEN status ~* 'annul|void|cancel|ambig|invalid|withdr|delet' THEN NULL
            WHEN outcome IS NOT NULL OR status IS NULL OR ARRAY[skill._as_word(status)] <@ (
                    SELECT skill._as_words(skill._bound('resolved') || ',' || skill._bound('open'))
                ) THEN 'status ' || coalesce(to_json(status)::text, 'NULL')
        END AS trouble
    FROM skill._forecasts()
    WHERE NOT is_void
),

bad AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY forecaster, settled ORDER BY dated DESC, serial DESC, trouble ASC
        ) AS place,
        count(*) OVER (PARTITION BY forecaster, settled ORDER BY dated DESC, serial DESC) AS as_new
    FROM marked
    WHERE trouble IS NOT NULL
),

third_newest AS MATERIALIZED (
    SELECT bad.*
    FROM bad
    LEFT JOIN skill.standing AS s ON bad.forecaster = s.forecaster
    WHERE bad.place = 3 AND skill._is_named(bad.forecaster) AND s.in_ensemble IS NOT FALSE
),

-- A few good rows may be among the bad, as 0 and 1 are among percentages.
recovered AS (
    SELECT
        t.forecaster,
        t.settled
    FROM marked AS good
    INNER JOIN third_newest AS t ON good.forecaster = t.forecaster
    WHERE EXISTS (SELECT FROM third_newest)
        AND good.has_known_status
        AND good.trouble IS NULL
        AND NOT skill._is_future(good.dated)
        -- A sound open row says nothing of whether rows count once they are settled.
        AND (good.settled OR NOT t.settled)
        AND (CASE WHEN t.settled THEN good.dated ELSE good.made END, good.serial)
        >= (t.dated, t.serial)
    GROUP BY t.forecaster, t.settled, t.as_new
    HAVING count(*) >= t.as_new
)

SELECT
    1 AS amount,
    format(
        '%s (%s)', skill._visible(t.forecaster), string_agg(DISTINCT t.trouble, ', ')
    ) AS finding
FROM third_newest AS t
LEFT JOIN recovered AS r ON t.forecaster = r.forecaster AND t.settled = r.settled
WHERE r.forecaster IS NULL
GROUP BY t.forecaster;

COMMENT ON VIEW skill._uncounted_rows IS
'Members, and sources not yet judged, most of whose five newest open or settled rows cannot count.';
