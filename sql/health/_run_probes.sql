CREATE OR REPLACE FUNCTION skill._run_probes(command text DEFAULT NULL)
RETURNS TABLE (probe text, value float8, target float8, status text, detail text, by_source jsonb)
LANGUAGE plpgsql STABLE
SET row_security = off
SET jit = off
SET work_mem = '64MB'
AS $$
DECLARE
    -- A plain view over all the probes would fail whole, just when it has most to report.
    broken boolean := skill._binding_problem() IS NOT NULL;
    spec skill._probes;
    findings text[];
    mild boolean;
    unbound text;
BEGIN
    FOR spec IN
        SELECT * FROM skill._probes
        WHERE command IS NULL OR command = ANY (shown_by)
        ORDER BY position
    LOOP
        probe := spec.probe;
        target := spec.target;
        IF broken AND spec.reads_host THEN
            value := NULL;
            mild := FALSE;
            by_source := '[]';
            detail := 'cannot be measured while the binding is broken';
        ELSE
            EXECUTE format(
                'SELECT CASE WHEN count(*) = 0 THEN 0 ELSE sum(amount) END, '
                'array_agg(finding ORDER BY amount DESC, finding COLLATE "C"), '
                'bool_and(extras @> ''{"is_mild": true}''), '
                'jsonb_path_query_array(jsonb_agg(extras), ''$[*] ? (exists (@.source))'') '
                'FROM skill.%I AS found, to_jsonb(found) AS extras',
                '_' || probe)
            INTO value, findings, mild, by_source;
            unbound := (
                SELECT string_agg(role, ' and ') FROM unnest(spec.needs) AS role
                WHERE skill._bound(role) IS NULL);
            detail := concat_ws('; ',
                skill._first_five(findings),
                CASE WHEN (value <= target) IS NOT TRUE THEN spec.advice END,
                'skipped for yes/no questions: bind ' || unbound);
        END IF;
        -- A SQL_ASCII database may hold bytes that no client of ours can be sent.
        BEGIN
            PERFORM convert_to(detail, 'UTF8');
        EXCEPTION WHEN character_not_in_repertoire THEN
            detail := encode(convert_to(detail, 'SQL_ASCII'), 'escape');
        END;
        status := CASE WHEN value <= target THEN 'ok' WHEN mild THEN 'warn' ELSE spec.severity END;
        RETURN NEXT;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._run_probes IS
'Measures every probe, or those that a command shows. by_source has the rows that name a source.';
