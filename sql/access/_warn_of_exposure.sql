CREATE OR REPLACE FUNCTION skill._warn_of_exposure()
RETURNS void
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    exposure constant text := (SELECT finding FROM skill._exposure());
BEGIN
    IF exposure IS NOT NULL THEN
        RAISE WARNING 'Warning: %', exposure;
    END IF;
END
$$;

COMMENT ON FUNCTION skill._warn_of_exposure IS
'For an upgrade and a binding. The grants on the view are the host''s, so we do not revoke them.';
