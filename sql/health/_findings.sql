CREATE OR REPLACE FUNCTION skill._findings(
    wanted text[], tallies skill._tallies[], heard text[] DEFAULT NULL
)
RETURNS TABLE (probe text, amount float8, finding text, extras jsonb)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
AS $$
#variable_conflict use_column
DECLARE
    passes text[] := ARRAY(SELECT pass FROM skill._probes WHERE probe = ANY (wanted));
    policy skill.policy := (SELECT p FROM skill.policy AS p);
BEGIN
    IF 'state' = ANY (passes) THEN
        RETURN QUERY
        SELECT 'hours_since_check', amount::float8, finding, NULL::jsonb
        FROM skill._hours_since_check
        UNION ALL
        SELECT 'broken_binding', 1, finding, NULL FROM skill._binding_problem() AS finding
        WHERE finding IS NOT NULL
        UNION ALL
        SELECT 'exposed_rows', roles, finding, NULL FROM skill._exposure();
    END IF;
    IF 'offers' = ANY (passes) THEN
        RETURN QUERY
        SELECT 'empty_ensemble', amount::float8, finding, NULL::jsonb FROM skill._empty_ensemble;
    END IF;
    IF 'figures' = ANY (passes) THEN
        RETURN QUERY
        SELECT 'questions_without_figure', 1::float8, skill._visible(question), NULL::jsonb
        FROM skill._without_figure(heard) AS question;
    END IF;
    IF 'late' = ANY (passes) THEN
        RETURN QUERY
        SELECT
            'late_answers', 1::float8, format('%s (%s)', skill._visible(forecaster), answers),
            jsonb_build_object('source', forecaster, 'stages', ARRAY(
                SELECT format('%s (%s or more)', forecaster, 2 ^ power)
                FROM generate_series(1, floor(log(2, answers))::integer) AS power))
        FROM skill._late_answers() WHERE is_recent;
    END IF;
    IF 'scores' = ANY (passes) THEN
        RETURN QUERY SELECT * FROM skill._score_findings(policy) WHERE probe = ANY (wanted);
    END IF;
    IF 'rows' = ANY (passes) THEN
        tallies := coalesce(tallies, ARRAY(SELECT t FROM skill._tally() AS t));
        RETURN QUERY SELECT * FROM skill._row_findings(tallies) WHERE probe = ANY (wanted);
    END IF;
END
$$;

COMMENT ON FUNCTION skill._findings IS
'Runs each pass that those probes need, once. If a probe''s findings have a source among their
extras, a check warns of each new one. It warns again of each of its stages, such as a count that
has doubled.';
