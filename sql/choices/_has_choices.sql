CREATE OR REPLACE FUNCTION skill._has_choices()
RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE
AS $$
BEGIN
    RETURN EXISTS (SELECT FROM skill._forecasts() WHERE is_choice);
END
$$;

COMMENT ON FUNCTION skill._has_choices IS
'Whether any row has an option. While that role is unbound, the answer takes no scan.';
