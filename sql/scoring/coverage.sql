CREATE OR REPLACE VIEW skill.coverage AS
WITH fates AS (
    SELECT
        forecaster,
        fate
    FROM skill._faultless()
    UNION ALL
    SELECT
        forecaster,
        fault AS fate
    FROM skill._resolved
    WHERE fault IS NOT NULL
    UNION ALL
    SELECT
        forecaster,
        CASE WHEN is_open THEN 'open' ELSE 'other_status' END AS fate
    FROM skill._forecasts()
    WHERE is_resolved IS NOT TRUE
    UNION ALL
    SELECT
        forecaster,
        NULL AS fate
    FROM skill.source
)

SELECT
    CASE WHEN skill._is_named(forecaster) THEN forecaster END AS forecaster,
    count(*) FILTER (WHERE fate = 'scored') AS scored,
    count(*) FILTER (WHERE fate = 'open') AS open,
    count(*) FILTER (WHERE fate NOT IN ('scored', 'updated', 'open', 'other_status')) AS excluded,
    count(*) FILTER (WHERE fate = 'unattributed') AS unattributed,
    count(*) FILTER (WHERE fate = 'no_probability') AS no_probability,
    count(*) FILTER (WHERE fate = 'bad_probability') AS bad_probability,
    count(*) FILTER (WHERE fate = 'bad_outcome') AS bad_outcome,
    count(*) FILTER (WHERE fate = 'after_resolution') AS after_resolution,
    count(*) FILTER (WHERE fate = 'before_cutoff') AS before_cutoff,
    count(*) FILTER (WHERE fate = 'superseded') AS superseded,
    count(*) FILTER (WHERE fate = 'other_status') AS other_status,
    CASE
        WHEN bool_or(skill._is_named(forecaster))
            THEN greatest(
                    (SELECT p.min_questions FROM skill.policy AS p)
                    - count(*) FILTER (WHERE fate = 'scored'),
                    0
                )
    END AS questions_needed,
    count(*) FILTER (WHERE fate = 'void') AS void,
    count(*) FILTER (WHERE fate = 'after_close') AS after_close,
    count(*) FILTER (WHERE fate = 'no_time') AS no_time,
    count(*) FILTER (WHERE fate = 'never_open') AS never_open,
    count(*) FILTER (WHERE fate = 'replaced') AS replaced,
    count(*) FILTER (WHERE fate = 'resolved_before_lead') AS resolved_before_lead,
    count(*) FILTER (WHERE fate = 'after_lead') AS after_lead,
    count(*) FILTER (WHERE fate IN ('scored', 'updated')) AS updates
FROM fates
GROUP BY 1;

COMMENT ON VIEW skill.coverage IS 'What became of every host row, by source, ranked or not. Live.';
COMMENT ON COLUMN skill.coverage.forecaster IS 'The source; NULL gathers the unattributed rows.';
COMMENT ON COLUMN skill.coverage.scored IS 'Questions that count.';
COMMENT ON COLUMN skill.coverage.open IS 'Rows whose question is still open.';
COMMENT ON COLUMN skill.coverage.excluded IS
'Resolved rows that do not count: the next seven, and void to after_lead.';
COMMENT ON COLUMN skill.coverage.unattributed IS 'Rows whose forecaster is NULL or blank.';
COMMENT ON COLUMN skill.coverage.no_probability IS 'Rows whose probability is NULL.';
COMMENT ON COLUMN skill.coverage.bad_probability IS 'Rows with NaN, or a number outside 0..1.';
COMMENT ON COLUMN skill.coverage.bad_outcome IS 'Rows whose outcome is neither yes nor no.';
COMMENT ON COLUMN skill.coverage.after_resolution IS 'Rows made when the answer was known.';
COMMENT ON COLUMN skill.coverage.before_cutoff IS 'Rows resolved by the knowledge cutoff.';
COMMENT ON COLUMN skill.coverage.superseded IS 'Rows of a question on which another row counts.';
COMMENT ON COLUMN skill.coverage.other_status IS 'Rows neither open nor resolved, as if annulled.';
COMMENT ON COLUMN skill.coverage.questions_needed IS 'Scored questions still needed for a rank.';
COMMENT ON COLUMN skill.coverage.void IS 'Rows whose outcome is one that is bound as void.';
COMMENT ON COLUMN skill.coverage.after_close IS 'Rows made when the question had closed.';
COMMENT ON COLUMN skill.coverage.no_time IS 'Rows without a time, or whose question has no end.';
COMMENT ON COLUMN skill.coverage.never_open IS 'Rows of a question that ended before it opened.';
COMMENT ON COLUMN skill.coverage.replaced IS 'Rows that gave way to a later version of the source.';
COMMENT ON COLUMN skill.coverage.resolved_before_lead IS 'Rows resolved by the lead time.';
COMMENT ON COLUMN skill.coverage.after_lead IS 'Rows that did not stand yet at the lead time.';
COMMENT ON COLUMN skill.coverage.updates IS 'The rows behind the scored questions.';
