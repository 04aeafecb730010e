CREATE OR REPLACE FUNCTION skill._late_answers()
RETURNS TABLE (forecaster text, answers bigint, is_recent boolean)
LANGUAGE plpgsql STABLE
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH questions AS MATERIALIZED (
        SELECT f, s.fingerprint = f.fingerprint AS is_unchanged, s.resolved_at, late, found_at
        FROM skill._seen AS s INNER JOIN skill._current_facts() AS f USING (question_id)
        WHERE s.fingerprint <> f.fingerprint OR late IS NOT NULL
    ),
    batches AS (
        SELECT array_agg(f) AS facts
        FROM (SELECT f, row_number() OVER () FROM questions WHERE NOT is_unchanged) AS changed
        GROUP BY row_number / 200000
    ),
    answers AS (
        SELECT resolved_at, unnest(late) AS forecaster, unnest(found_at) AS found_at
        FROM (
            SELECT resolved_at, late, found_at FROM questions WHERE is_unchanged
            UNION ALL
            SELECT resolved_at, late, found_at FROM batches, skill._seen_anew(skill._unseen(facts))
        ) AS either
    )
    -- An honest import looks like a backtest and has no remedy, so the warning ends after a time.
    SELECT forecaster, count(*), skill._days_between(max(found_at), now()) <= 14
    FROM answers
    WHERE forecaster NOT IN (SELECT forecaster FROM skill._sources WHERE kind = 'reference')
        AND NOT skill._could_know(
            to_timestamp(((TABLE skill._cutoffs_by_source) -> forecaster)::float8), resolved_at)
    GROUP BY forecaster;
END
$$;

COMMENT ON FUNCTION skill._late_answers IS
'For each source, on how many questions it gained or changed an answer after a refresh or check had
seen them resolved, and whether any was found lately. It leaves out references, which earn nothing,
and answers that a cutoff excludes. Live.';
