CREATE OR REPLACE VIEW skill._offers AS
WITH open_forecasts AS (
    SELECT * FROM skill._forecasts() -- noqa: AM04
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
        (f.fault IS NULL OR f.options IS NOT NULL)
        AND (f.forecast_at < least(q.closes_at, f.withdrawn_at)) IS NOT FALSE
        AND (f.forecast_at < f.resolved_at OR f.ruled_out IS NOT NULL) IS NOT FALSE
        AND NOT skill._is_future(f.forecast_at)
        -- A withdrawal does not bring back the forecasts before it.
        AND bool_or(
            f.withdrawn_at <= now() AND (f.withdrawn_at < q.closes_at) IS NOT FALSE
            AND (f.fault IS NULL OR (f.options IS NOT NULL AND f.fault <> 'withdrawn'))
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
    FULL JOIN skill._questions AS q ON f.question = q.question AND f.question_id = q.question_id
    FULL JOIN skill._voices AS v ON f.forecaster = v.forecaster AND NOT v.is_series
    WHERE coalesce(f.is_open AND NOT q.is_resolved, FALSE)
    WINDOW this_and_later AS (
        PARTITION BY f.question_id, f.forecaster
        ORDER BY f.made DESC, f.row_serial DESC, f.row_label COLLATE "C" DESC
    )
)

SELECT
    row_serial,
    row_label,
    question_id,
    probability,
    forecast_at,
    CASE WHEN options IS NULL THEN 'yes or no' ELSE 'choice' END AS kind,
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
            WHERE is_usable AND earned AND (fault IS NULL OR out_already <> '{}')
        ) OVER (PARTITION BY question_id)
    ) AS counts
FROM offers;

COMMENT ON VIEW skill._offers IS
'Every forecast on an open question, and whether the ensemble may use it.';
