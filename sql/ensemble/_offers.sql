CREATE OR REPLACE VIEW skill._offers AS
WITH open_forecasts AS (
    SELECT
        *,
        (choice).options AS options,
        (choice).probabilities AS probabilities,
        (choice).ruled_out AS ruled_out
    FROM skill._forecasts
    WHERE is_open
),

offers AS (
    SELECT
        f.*,
        q.ruled_out AS out_already,
        v.age,
        v.member,
        v.merit,
        v.log_weight,
        v.earned,
        -- A choice is judged on the options that are left, in skill._choice_offers.
        (f.reason IS NULL OR f.is_choice)
        AND (f.forecast_at < f.withdrawn_at) IS NOT FALSE
        AND skill._late_reason(
            f.forecast_at, CASE WHEN f.ruled_out IS NULL THEN f.resolved_at END, q.closes_at
        ) IS NULL
        AND NOT skill._is_future(f.forecast_at)
        -- A withdrawal does not bring back the forecasts before it.
        AND bool_or(
            f.withdrawn_at <= now() AND (f.withdrawn_at < q.closes_at) IS NOT FALSE
            AND (f.reason IS NULL OR (f.is_choice AND f.reason <> 'withdrawn'))
        ) OVER this_and_later IS NOT TRUE
        AND (
            v.member IS NOT NULL
            -- A newcomer that is admitted need not wait for a check.
            OR (SELECT p.newcomers = 'admit' FROM skill.policy AS p)
            AND skill._is_named(f.forecaster)
            AND f.forecaster NOT IN (SELECT decided.forecaster FROM skill._decided AS decided)
        ) AS is_usable
    -- Where its statistics are stale, the planner expects one open row, and would work out the
    -- other sides anew for each. It cannot loop over a FULL JOIN, which a plain test would undo.
    FROM open_forecasts AS f
    FULL JOIN skill._facts() AS q ON f.question = q.question AND f.question_id = q.question_id
    FULL JOIN skill._voices AS v ON f.forecaster = v.forecaster AND NOT v.is_series
    WHERE coalesce(f.is_choice = q.is_choice AND NOT q.is_resolved, FALSE)
    WINDOW this_and_later AS (
        PARTITION BY f.question_id, f.forecaster
        ORDER BY f.forecast_at DESC NULLS LAST, f.row_serial DESC, f.row_label COLLATE "C" DESC
    )
)

SELECT
    row_serial,
    row_label,
    question_id,
    probability,
    forecast_at,
    CASE WHEN is_choice THEN 'choice' ELSE 'yes or no' END AS kind,
    options,
    probabilities,
    out_already AS ruled_out,
    age,
    coalesce(member, forecaster) AS member,
    coalesce(merit, 0) AS merit,
    coalesce(log_weight, 0) AS log_weight,
    -- A newcomer is heard only where no judged member has answered.
    is_usable AND (
        earned IS TRUE
        OR 0 = count(*) FILTER (
            WHERE is_usable AND earned AND (reason IS NULL OR out_already <> '{}')
        ) OVER (PARTITION BY question_id)
    ) AS counts
FROM offers;

COMMENT ON VIEW skill._offers IS
'Every forecast on an open question, and whether the ensemble may use it.';
