CREATE OR REPLACE FUNCTION skill._published_scores(
    due_from timestamptz DEFAULT NULL, due_before timestamptz DEFAULT NULL
)
RETURNS TABLE (
    ensemble text, forecaster text, n bigint, brier float8, reference_brier float8, skill float8,
    time_covered float8, difference float8, difference_low float8, difference_high float8
)
LANGUAGE plpgsql STABLE
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF NOT EXISTS (SELECT FROM skill._figures) THEN
        RETURN;
    END IF;
    PERFORM skill._require('the published score', 'question');

    RETURN QUERY
    WITH answers AS (
        SELECT
            ensemble, min(forecaster) AS forecaster, due_at, event, family, result, options,
            is_catch_all, sum(share) AS covered, sum(share * loss) AS lost,
            max(weight * greatest(open_share, until)) AS with_silence,
            sum(share) FILTER (WHERE published_loss IS NOT NULL) AS shared,
            sum(share * (published_loss - loss)) AS excess
        FROM skill._published_timeline(due_from, due_before),
            LATERAL (SELECT weight * (until - since)) AS derived (share),
            LATERAL (
                VALUES ('published', NULL, published_loss), ('everyone_equally', NULL, mean_loss),
                    ('best_in_hindsight', best_source, best_loss)
            ) AS entries (ensemble, forecaster, loss)
        WHERE loss IS NOT NULL
        GROUP BY ensemble, number, due_at, event, family, result, options, is_catch_all
    ),
    sums AS (
        SELECT
            ensemble, min(forecaster) AS forecaster, result, sum(lost) AS lost,
            sum(covered) AS covered, greatest(sum(with_silence - covered), 0) AS silent,
            (family, result, options, is_catch_all, sum(covered), count(*))::skill._outcome_sums
                AS own
        FROM answers
        GROUP BY ensemble, family, result, options, is_catch_all
    ),
    scores AS (
        SELECT
            ensemble, min(forecaster), sum((own).questions)::bigint, sum(lost) / sum(covered),
            sum(covered * reference_loss) / sum(covered),
            skill.skill_score(
                sum(lost + silent * reference_loss), sum((covered + silent) * reference_loss)),
            sum(covered) / sum(covered + silent)
        FROM (SELECT ensemble, array_agg(own) AS pool FROM sums GROUP BY ensemble) AS pools
        CROSS JOIN skill._base_rates(pool, (SELECT min_questions FROM skill.policy))
        INNER JOIN sums USING (ensemble, result)
        GROUP BY ensemble
    ),
    differences AS (
        SELECT ensemble, count(*) AS n, sum(excess) / sum(shared) AS difference, skill._spread(
            array_agg(excess), array_agg(shared), sum(excess) / sum(shared), sum(shared),
            sum(shared) ^ 2 / sum(shared * shared), array_agg(due_at), array_agg(due_at),
            array_agg(event)) AS spread
        FROM answers WHERE shared > 0 AND ensemble <> 'published'
        GROUP BY ensemble
    )
    SELECT scores.*, difference, difference - margin, difference + margin
    FROM scores LEFT JOIN differences AS d USING (ensemble),
        skill._t_test(d.n, difference, (spread).error, coalesce((spread).df, 0), 'question', 'day');
END
$$;

COMMENT ON FUNCTION skill._published_scores IS
'The published figure and its two rivals, each against its own base rate; and the figure against
each rival, in the time that they share.';
