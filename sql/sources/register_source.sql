CREATE OR REPLACE FUNCTION skill.register_source(
    forecaster text,
    kind text DEFAULT NULL,
    knowledge_cutoff date DEFAULT NULL,
    in_use boolean DEFAULT NULL,
    is_new boolean DEFAULT FALSE,
    replaces text DEFAULT NULL
)
RETURNS bigint
LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    name constant text := forecaster;
    before skill._standing[];
    source skill._source;
BEGIN
    PERFORM skill._require_name(name);
    IF kind NOT IN ('model', 'agent', 'human', 'reference') THEN
        RAISE 'kind must be model, agent, human or reference, not "%"', kind
        USING ERRCODE = 'FS004';
    ELSIF is_new OR replaces <> '' THEN
        LOCK TABLE skill._lock IN EXCLUSIVE MODE;
        INSERT INTO skill._source VALUES (name) ON CONFLICT DO NOTHING;
    END IF;
    PERFORM skill._set_predecessor(name, nullif(replaces, '')) WHERE replaces IS NOT NULL;
    before := skill._begin_override(name, NULL, 'registered');
    IF isfinite(knowledge_cutoff) AND EXISTS (SELECT FROM unnest(before) WHERE NOT is_series) THEN
        PERFORM skill._require('a knowledge cutoff', 'resolved_at');
    END IF;

    UPDATE skill._source AS s
    SET kind = coalesce(register_source.kind, s.kind),
        pinned = s.pinned AND register_source.kind IS DISTINCT FROM 'reference',
        in_use = coalesce(register_source.in_use, s.in_use),
        knowledge_cutoff = nullif(
            coalesce(register_source.knowledge_cutoff, s.knowledge_cutoff), '-infinity')
    WHERE s.forecaster = name
    RETURNING s.* INTO source;
    IF EXISTS (
        SELECT FROM skill._versions AS v INNER JOIN skill._source AS s USING (forecaster)
        WHERE s.kind = 'reference')
    THEN
        RAISE 'a reference has no place in the ensemble, so it neither replaces nor is replaced'
        USING ERRCODE = 'FS004';
    END IF;

    UPDATE skill._standing AS s
    SET standing = 'reference', final = false, final_n = NULL, final_loss = NULL, pinned = false,
        cause = NULL, grounds = NULL, mendable = NULL,
        reason = 'It is registered as a reference, so it is scored but never judged.'
    WHERE s.forecaster = name AND register_source.kind = 'reference';
    UPDATE skill._standing AS s
    SET standing = CASE WHEN source.retired_because IS NULL THEN 'unranked' ELSE 'retired' END,
        final = source.retired_because IS NOT NULL,
        cause = CASE WHEN source.retired_because IS NOT NULL THEN 'operator' END,
        reason = coalesce(source.retired_because, 'No check has judged it yet.')
    WHERE s.forecaster = name AND s.standing = 'reference' AND source.kind <> 'reference';

    PERFORM skill._log_override('register', name, before, concat_ws(', ',
        'registered' || coalesce(' as ' || source.kind, ''),
        'knowledge cutoff ' || to_char(source.knowledge_cutoff, 'YYYY-MM-DD'),
        CASE WHEN source.in_use THEN 'in use' END,
        'replaces ' || source.replaces));

    RETURN (
        SELECT coalesce(sum(r.host_rows), 0)
        FROM skill._answers(sources => ARRAY[name]) AS a,
            unnest(a.reasons, a.reason_rows) AS r (reason, host_rows)
        WHERE r.reason = 'before_cutoff'
    ) + (
        SELECT count(*) FROM skill.series_excluded AS r
        WHERE r.forecaster = name AND r.reason = 'before_cutoff'
    ) + (
        SELECT count(*) FROM skill.quantile_excluded AS r
        WHERE r.forecaster = name AND r.reason = 'before_cutoff');
END
$$;

COMMENT ON FUNCTION skill.register_source IS
'Describes a source, and returns how many rows its cutoff excludes. NULL keeps a value, a cutoff of
-infinity removes it, and is_new allows a name that has no forecasts yet. So does replaces, which
names the version whose place it takes; empty text undoes that.';

REVOKE ALL ON FUNCTION skill.register_source FROM public;
