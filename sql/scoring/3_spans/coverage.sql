CREATE OR REPLACE VIEW skill.coverage AS
WITH fates AS (
    SELECT
        forecaster,
        fate,
        host_rows AS n
    FROM skill._spans()
    UNION ALL
    SELECT
        forecaster,
        NULL AS fate,
        0 AS n
    FROM skill._source
    WHERE (SELECT skill._hidden_from(current_user) IS NULL)
)

SELECT
    CASE WHEN skill._is_named(forecaster) THEN forecaster END AS forecaster,
    count(*) FILTER (WHERE fate = 'scored') AS scored,
    coalesce(sum(n) FILTER (WHERE fate = 'open'), 0) AS open,
    coalesce(sum(n) FILTER (WHERE fate NOT IN ('scored', 'updated', 'open', 'other_status')), 0)
        AS excluded,
    coalesce(sum(n) FILTER (WHERE fate = 'unattributed'), 0) AS unattributed,
    coalesce(sum(n) FILTER (WHERE fate = 'no_probability'), 0) AS no_probability,
    coalesce(sum(n) FILTER (WHERE fate = 'bad_probability'), 0) AS bad_probability,
    coalesce(sum(n) FILTER (WHERE fate = 'bad_outcome'), 0) AS bad_outcome,
    coalesce(sum(n) FILTER (WHERE fate = 'after_resolution'), 0) AS after_resolution,
    coalesce(sum(n) FILTER (WHERE fate = 'before_cutoff'), 0) AS before_cutoff,
    coalesce(sum(n) FILTER (WHERE fate = 'superseded'), 0) AS superseded,
    coalesce(sum(n) FILTER (WHERE fate = 'other_status'), 0) AS other_status,
    CASE
        WHEN bool_or(skill._is_named(forecaster))
            THEN greatest(
                    (SELECT p.min_questions FROM skill.policy AS p)
                    - count(*) FILTER (WHERE fate = 'scored'),
                    0
                )
    END AS questions_needed,
    coalesce(sum(n) FILTER (WHERE fate = 'void'), 0) AS void,
    coalesce(sum(n) FILTER (WHERE fate = 'after_close'), 0) AS after_close,
    coalesce(sum(n) FILTER (WHERE fate = 'no_time'), 0) AS no_time,
    coalesce(sum(n) FILTER (WHERE fate = 'never_open'), 0) AS never_open,
    coalesce(sum(n) FILTER (WHERE fate = 'replaced'), 0) AS replaced,
    coalesce(sum(n) FILTER (WHERE fate = 'resolved_before_lead'), 0) AS resolved_before_lead,
    coalesce(sum(n) FILTER (WHERE fate = 'after_lead'), 0) AS after_lead,
    coalesce(sum(n) FILTER (WHERE fate IN ('scored', 'updated')), 0) AS updates,
    coalesce(sum(n) FILTER (WHERE fate = 'no_option'), 0) AS no_option,
    coalesce(sum(n) FILTER (WHERE fate = 'no_question'), 0) AS no_question,
    coalesce(sum(n) FILTER (WHERE fate = 'repeated_option'), 0) AS repeated_option,
    coalesce(sum(n) FILTER (WHERE fate = 'bad_sum'), 0) AS bad_sum,
    coalesce(sum(n) FILTER (WHERE fate = 'several_winners'), 0) AS several_winners,
    coalesce(sum(n) FILTER (WHERE fate = 'no_winner'), 0) AS no_winner,
    coalesce(sum(n) FILTER (WHERE fate = 'one_option'), 0) AS one_option,
    coalesce(sum(n) FILTER (WHERE fate = 'long_name'), 0) AS long_name,
    coalesce(sum(n) FILTER (WHERE fate = 'conflicting_outcome'), 0) AS conflicting_outcome,
    coalesce(sum(n) FILTER (WHERE fate = 'not_yet_due'), 0) AS not_yet_due,
    coalesce(sum(n) FILTER (WHERE fate = 'percent_scale'), 0) AS percent_scale,
    coalesce(sum(n) FILTER (WHERE fate = 'withdrawn'), 0) AS withdrawn,
    coalesce(sum(n) FILTER (WHERE fate = 'states_outcome'), 0) AS states_outcome,
    coalesce(sum(n) FILTER (WHERE fate = 'last_moment'), 0) AS last_moment
FROM fates
GROUP BY 1;

COMMENT ON VIEW skill.coverage IS 'What became of every host row, by source, ranked or not. Live.';
COMMENT ON COLUMN skill.coverage.forecaster IS 'The source; NULL gathers rows with no valid name.';
COMMENT ON COLUMN skill.coverage.scored IS 'Questions that count.';
COMMENT ON COLUMN skill.coverage.open IS 'Rows whose question is still open.';
COMMENT ON COLUMN skill.coverage.excluded IS
'Rows of resolved questions that do not count. Each reason of skill.excluded has a column.';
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
COMMENT ON COLUMN skill.coverage.no_time IS 'Rows without a time, where one is needed.';
COMMENT ON COLUMN skill.coverage.never_open IS 'Rows of a question that ended before it opened.';
COMMENT ON COLUMN skill.coverage.replaced IS 'Rows that gave way to a later version of the source.';
COMMENT ON COLUMN skill.coverage.resolved_before_lead IS 'Rows resolved by the lead time.';
COMMENT ON COLUMN skill.coverage.after_lead IS 'Rows that did not stand yet at the lead time.';
COMMENT ON COLUMN skill.coverage.updates IS 'The rows behind the scored questions.';
COMMENT ON COLUMN skill.coverage.no_option IS 'Rows without an option, on a choice question.';
COMMENT ON COLUMN skill.coverage.no_question IS 'Rows with an option and no question.';
COMMENT ON COLUMN skill.coverage.repeated_option IS 'Rows of a forecast that has an option twice.';
COMMENT ON COLUMN skill.coverage.bad_sum IS 'Rows of a forecast that does not sum to about 1.';
COMMENT ON COLUMN skill.coverage.several_winners IS 'Rows of a question with two winners or more.';
COMMENT ON COLUMN skill.coverage.no_winner IS 'Rows of a question on which no option happened.';
COMMENT ON COLUMN skill.coverage.one_option IS 'Rows of a question that offers no choice.';
COMMENT ON COLUMN skill.coverage.long_name IS 'Rows whose forecaster has more than 2,600 bytes.';
COMMENT ON COLUMN skill.coverage.conflicting_outcome IS 'Rows of a question resolved both ways.';
COMMENT ON COLUMN skill.coverage.not_yet_due IS 'Rows that wait for their scheduled close.';
COMMENT ON COLUMN skill.coverage.percent_scale IS 'Rows of a source that mostly gives percentages.';
COMMENT ON COLUMN skill.coverage.withdrawn IS 'Rows that were taken back before they could count.';
COMMENT ON COLUMN skill.coverage.states_outcome IS 'Last rows of a feed that ends with the answer.';
COMMENT ON COLUMN skill.coverage.last_moment IS 'Updates made just before an early resolution.';
