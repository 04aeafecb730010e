CREATE OR REPLACE FUNCTION skill._is_invoker(reloptions text[])
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN EXISTS (
    SELECT FROM pg_options_to_table(reloptions)
    WHERE CASE option_name WHEN 'security_invoker' THEN option_value::boolean END
);

COMMENT ON FUNCTION skill._is_invoker IS
'Whether a view with these options reads with the rights of its reader, not of its owner.';
