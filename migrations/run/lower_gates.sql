-- Gives each function that is behind a gate its own body back: see raise_gates.sql.
DO $$
DECLARE
    checks_bodies constant text := current_setting('check_function_bodies');
    ours record;
BEGIN
    SET LOCAL check_function_bodies = off;
    FOR ours IN
        SELECT gate.proname, gate.oid AS gate, body.oid AS body
        FROM pg_proc AS body JOIN pg_proc AS gate USING (pronamespace, proname)
        WHERE pronamespace = 'skill'::regnamespace AND body.proargnames[body.pronargs] = '_gate'
            AND gate.pronargs = body.pronargs - 1
    LOOP
        EXECUTE format('CREATE OR REPLACE FUNCTION skill.%I(%s) %s',
            ours.proname, pg_get_function_arguments(ours.gate),
            substring(pg_get_functiondef(ours.body), E'\n( RETURNS .*)'));
        EXECUTE format('DROP FUNCTION %s', ours.body::regprocedure);
    END LOOP;
    IF EXISTS (SELECT FROM pg_proc WHERE pronamespace = 'skill'::regnamespace AND proname = '_gate')
    THEN
        DROP FUNCTION skill._gate;
    END IF;
    PERFORM set_config('check_function_bodies', checks_bodies, TRUE);
END $$;
