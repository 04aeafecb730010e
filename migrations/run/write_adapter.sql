-- A swap leaves the adapter without a body. If the host has changed under the binding, that must
-- not stop the upgrade, because only an upgraded database can be bound again.
DO $$
DECLARE
    checks_bodies constant text := current_setting('check_function_bodies');
BEGIN
    SET LOCAL check_function_bodies = off;
    PERFORM skill._write_adapter() WHERE EXISTS (SELECT FROM skill._binding);
    PERFORM set_config('check_function_bodies', checks_bodies, TRUE);
END $$;
