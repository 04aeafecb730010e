CREATE OR REPLACE VIEW skill.coverage AS
WITH alike AS (
    SELECT
        forecaster COLLATE "C" AS forecaster,
        CASE WHEN states_outcome THEN reasons || 'states_outcome'::text ELSE reasons END AS reasons,
        CASE WHEN states_outcome THEN reason_rows || last_rows ELSE reason_rows END AS reason_rows,
        count(*) AS answers,
        count(loss) AS scored,
        sum(host_rows) AS updates
    FROM skill._answers()
    GROUP BY 1, 2, 3
),

counts AS (
    SELECT
        a.forecaster,
        r.reason,
        a.answers * r.n AS n,
        CASE WHEN coalesce(r.place, 1) = 1 THEN a.scored END AS scored,
        CASE WHEN coalesce(r.place, 1) = 1 THEN a.updates END AS updates
    FROM alike AS a
    LEFT JOIN unnest(a.reasons, a.reason_rows) WITH ORDINALITY AS r (reason, n, place) ON TRUE
    UNION ALL
    SELECT
        forecaster,
        NULL AS reason,
        NULL AS n,
        NULL AS scored,
        NULL AS updates
    FROM skill._source
    WHERE (SELECT skill._hidden_from(current_user) IS NULL)
)

SELECT
    CASE WHEN skill._is_named(forecaster) THEN forecaster END COLLATE "default" AS forecaster,
    coalesce(sum(scored), 0)::bigint AS scored,
    coalesce(sum(n) FILTER (WHERE reason = 'open'), 0)::bigint AS open,
    coalesce(sum(n) FILTER (WHERE reason NOT IN ('open', 'other_status')), 0)::bigint
        AS excluded,
    coalesce(sum(n) FILTER (WHERE reason = 'unattributed'), 0)::bigint AS unattributed,
    coalesce(sum(n) FILTER (WHERE reason = 'no_probability'), 0)::bigint AS no_probability,
    coalesce(sum(n) FILTER (WHERE reason = 'bad_probability'), 0)::bigint AS bad_probability,
    coalesce(sum(n) FILTER (WHERE reason = 'bad_outcome'), 0)::bigint AS bad_outcome,
    coalesce(sum(n) FILTER (WHERE reason = 'after_resolution'), 0)::bigint AS after_resolution,
    coalesce(sum(n) FILTER (WHERE reason = 'before_cutoff'), 0)::bigint AS before_cutoff,
    coalesce(sum(n) FILTER (WHERE reason = 'superseded'), 0)::bigint AS superseded,
    coalesce(sum(n) FILTER (WHERE reason = 'other_status'), 0)::bigint AS other_status,
    CASE
        WHEN bool_or(skill._is_named(forecaster))
            THEN greatest(
                    (SELECT p.min_questions FROM skill.policy AS p)
                    - coalesce(sum(scored), 0)::bigint,
                    0
                )
    END AS questions_needed,
    coalesce(sum(n) FILTER (WHERE reason = 'void'), 0)::bigint AS void,
    coalesce(sum(n) FILTER (WHERE reason = 'after_close'), 0)::bigint AS after_close,
    coalesce(sum(n) FILTER (WHERE reason = 'no_time'), 0)::bigint AS no_time,
    coalesce(sum(n) FILTER (WHERE reason = 'never_open'), 0)::bigint AS never_open,
    coalesce(sum(n) FILTER (WHERE reason = 'replaced'), 0)::bigint AS replaced,
    coalesce(sum(n) FILTER (WHERE reason = 'resolved_before_lead'), 0)::bigint
        AS resolved_before_lead,
    coalesce(sum(n) FILTER (WHERE reason = 'after_lead'), 0)::bigint AS after_lead,
    coalesce(sum(updates), 0)::bigint AS updates,
    coalesce(sum(n) FILTER (WHERE reason = 'no_option'), 0)::bigint AS no_option,
    coalesce(sum(n) FILTER (WHERE reason = 'no_question'), 0)::bigint AS no_question,
    coalesce(sum(n) FILTER (WHERE reason = 'repeated_option'), 0)::bigint AS repeated_option,
    coalesce(sum(n) FILTER (WHERE reason = 'bad_sum'), 0)::bigint AS bad_sum,
    coalesce(sum(n) FILTER (WHERE reason = 'several_winners'), 0)::bigint AS several_winners,
    coalesce(sum(n) FILTER (WHERE reason = 'no_winner'), 0)::bigint AS no_winner,
    coalesce(sum(n) FILTER (WHERE reason = 'one_option'), 0)::bigint AS one_option,
    coalesce(sum(n) FILTER (WHERE reason = 'long_name'), 0)::bigint AS long_name,
    coalesce(sum(n) FILTER (WHERE reason = 'conflicting_outcome'), 0)::bigint
        AS conflicting_outcome,
    coalesce(sum(n) FILTER (WHERE reason = 'not_yet_due'), 0)::bigint AS not_yet_due,
    coalesce(sum(n) FILTER (WHERE reason = 'percent_scale'), 0)::bigint AS percent_scale,
    coalesce(sum(n) FILTER (WHERE reason = 'withdrawn'), 0)::bigint AS withdrawn,
    coalesce(sum(n) FILTER (WHERE reason = 'states_outcome'), 0)::bigint AS states_outcome,
    coalesce(sum(n) FILTER (WHERE reason = 'last_moment'), 0)::bigint AS last_moment,
    coalesce(sum(n) FILTER (WHERE reason = 'zero_weight'), 0)::bigint AS zero_weight,
    coalesce(sum(n) FILTER (WHERE reason = 'bad_weight'), 0)::bigint AS bad_weight
FROM counts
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
COMMENT ON COLUMN skill.coverage.zero_weight IS 'Rows of a question whose weight is 0.';
COMMENT ON COLUMN skill.coverage.bad_weight IS 'Rows of one whose weight is not from 1e-6 to 1e6.';
