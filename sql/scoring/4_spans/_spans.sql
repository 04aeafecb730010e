CREATE OR REPLACE FUNCTION skill._spans(questions skill._question[], wanted text[], sources text[])
RETURNS TABLE (
    -- These three tell its answer. The first is a number, which is much quicker to sort than names.
    sort_key bigint, forecaster text, copy bigint,
    reason text, -- Why it does not count, or NULL.
    -- As in skill._span.
    stands_from float8, stands_until float8, loss float8, probability float8,
    forecast_at timestamptz, withdrawn_at timestamptz, is_last boolean, has_stood boolean,
    chances float8[],
    -- As in skill._answer_store.
    stood float8, is_updated boolean, longest_tail float8, is_first boolean, is_before_last boolean,
    -- As in skill._admitted.
    fingerprint bigint, row_serial numeric, row_label text, host_rows integer,
    forecast skill._forecasts
)
LANGUAGE sql STABLE
AS $$
    -- Each forecast learns of the others in its answer. Times are in seconds here.
    WITH followed AS (
        SELECT
            *, row_number() OVER answer AS place, count(*) OVER answer AS forecasts,
            lead(made, 1, 'infinity') OVER answer AS next_made,
            -- To repeat a forecast is not to update it.
            abs(lead(loss) OVER answer - loss) > 1e-12 AS next_differs,
            -- News of an early answer comes a little before its resolution is recorded. What a
            -- source does in that last moment must not decide a whole tail.
            ends - CASE
                WHEN rule = 'average' AND closes - ends > (ends - min(made) OVER answer) / 100
                THEN (ends - min(made) OVER answer) / 100 ELSE 0
            END AS last_moment
        FROM skill._admitted(questions, wanted), LATERAL (
            SELECT
                (number::bigint << 32) + coalesce(hashtext(forecaster), 0) AS sort_key,
                coalesce(date_part('epoch', forecast_at), '-infinity') AS made
        ) AS derived
        WHERE sources IS NULL OR forecaster = ANY (sources)
            OR (forecaster IS NULL AND array_position(sources, NULL) > 0)
        WINDOW answer AS (
            PARTITION BY
                sort_key, forecaster, copy, reason, rule = 'equal' AND withdrawn_at IS NOT NULL
            ORDER BY made, row_serial, row_label COLLATE "C", probability
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    ),
    -- A forecast stands until its source's next one, its withdrawal, or the end of its version.
    judged AS (
        SELECT
            followed.*, next, withdrawn, begins, least(next, withdrawn, version_ends) AS stops,
            reason IS NULL AND made <= last_moment AS is_in_time,
            coalesce(reason, CASE
                WHEN rule = 'first' THEN CASE WHEN place > 1 THEN 'superseded' END
                WHEN rule = 'latest' AND place < forecasts THEN 'superseded'
                WHEN rule IN ('latest', 'equal')
                    THEN CASE WHEN withdrawn_at IS NOT NULL THEN 'withdrawn' END
                WHEN opens + closes IS NULL THEN 'no_time'
                WHEN opens >= ends THEN 'never_open'
                WHEN made > last_moment THEN 'last_moment'
                WHEN ends <= lead_time THEN 'resolved_before_lead'
                WHEN begins > lead_time THEN 'after_lead'
                -- To count, it must stand at the lead time or, without one, for any time at all.
                WHEN next <= coalesce(lead_time, begins) THEN 'superseded'
                WHEN version_ends <= coalesce(lead_time, begins) THEN 'replaced'
                WHEN withdrawn <= coalesce(lead_time, begins) THEN 'withdrawn'
            END) AS final_reason
        FROM followed, LATERAL (
            SELECT
                greatest(made, opens) AS begins,
                CASE WHEN next_made > last_moment THEN 'infinity' ELSE next_made END AS next,
                CASE WHEN date_part('epoch', withdrawn_at) <= last_moment
                    THEN date_part('epoch', withdrawn_at) END AS withdrawn
        ) AS derived
        ORDER BY sort_key, forecaster, copy -- As they are already.
    )
    SELECT
        sort_key, forecaster, copy, final_reason,
        CASE WHEN final_reason IS NULL THEN CASE rule
            WHEN 'average' THEN (begins - opens) / (closes - opens)
            WHEN 'equal' THEN (place - 1)::float8 / forecasts ELSE 0
        END END,
        CASE WHEN final_reason IS NULL THEN CASE rule
            WHEN 'average' THEN (least(stops, ends) - opens) / (closes - opens)
            WHEN 'equal' THEN place::float8 / forecasts ELSE 1
        END END,
        CASE WHEN final_reason IS NULL THEN loss END, probability, forecast_at,
        CASE WHEN withdrawn IS NOT NULL THEN withdrawn_at END,
        final_reason IS NULL AND CASE rule
            WHEN 'average' THEN next >= least(ends, version_ends)
            WHEN 'equal' THEN place = forecasts ELSE TRUE
        END,
        is_in_time AND (next > made OR rule = 'equal' AND forecast_at IS NULL), chances,
        stood, stood >= 0 AND (next_differs AND next < 'infinity' OR withdrawn < next),
        CASE WHEN closes > ends AND stops > ends AND stood > 0
            THEN least(version_ends, closes) - ends END,
        place = 1, rule = 'equal' AND final_reason IS NULL AND place = forecasts - 1,
        fingerprint, row_serial, row_label, host_rows, forecast
    FROM judged, LATERAL (
        SELECT CASE WHEN is_in_time AND opens + closes IS NOT NULL
            THEN least(next, withdrawn, ends) - made END
    ) AS derived (stood)
    ORDER BY sort_key, forecaster, copy
$$;

COMMENT ON FUNCTION skill._spans IS
'One row for each forecast of those sources, or of all: why it does not count, or from when until
when it stood before its question ended. The values of the policy''s forecast differ only here.';
