CREATE OR REPLACE FUNCTION skill._run_probes(
    command text DEFAULT NULL, tallies skill._tallies[] DEFAULT NULL, heard text[] DEFAULT NULL
)
RETURNS TABLE (probe text, value float8, target float8, status text, detail text, by_source jsonb)
LANGUAGE plpgsql STABLE
SET row_security = off
SET jit = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
DECLARE
    -- A plain view over all the probes would fail whole, just when it has most to report.
    broken boolean := skill._binding_problem() IS NOT NULL;
    measured text[] := ARRAY(
        SELECT probe FROM skill._probes
        WHERE (command IS NULL OR command = ANY (shown_by)) AND (pass = 'state' OR NOT broken));
BEGIN
    PERFORM skill._refuse_hidden_rows(current_user);
    FOR probe, value, target, status, detail, by_source IN
        WITH found AS (
            SELECT
                probe, sum(amount) AS total,
                array_agg(finding ORDER BY amount DESC, finding COLLATE "C") AS findings,
                jsonb_agg(extras) FILTER (WHERE extras ? 'source') AS by_source
            FROM skill._findings(measured, tallies, heard)
            GROUP BY probe
        )
        SELECT
            probe, value, target,
            CASE WHEN value <= target THEN 'ok' ELSE severity END,
            CASE WHEN probe = ANY (measured) THEN concat_ws('; ',
                skill._first_five(findings),
                CASE WHEN (value <= target) IS NOT TRUE THEN advice END,
                'skipped for yes/no questions: bind ' || (
                    SELECT string_agg(role, ' and ') FROM unnest(needs) AS role
                    WHERE skill._bound(role) IS NULL)
            ) ELSE 'cannot be measured while the binding is broken' END,
            coalesce(by_source, '[]')
        FROM skill._probes LEFT JOIN found USING (probe), LATERAL (
            SELECT CASE WHEN findings IS NULL AND probe = ANY (measured) THEN 0 ELSE total END
        ) AS derived (value)
        WHERE command IS NULL OR command = ANY (shown_by)
        ORDER BY position
    LOOP
        -- A SQL_ASCII database may hold bytes that no client of ours can be sent.
        BEGIN
            PERFORM convert_to(detail, 'UTF8');
        EXCEPTION WHEN character_not_in_repertoire THEN
            detail := encode(convert_to(detail, 'SQL_ASCII'), 'escape');
        END;
        RETURN NEXT;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._run_probes IS
'Measures every probe, or those that a command shows. by_source has the findings that name a source.
Whoever has read skill._tallies in this snapshot may pass them on. heard is for
skill._without_figure.';
