-- With row_security off, PostgreSQL raises an error wherever a policy applies, even one that hides
-- nothing. So this switches the setting on where every policy that applies shows all rows.
CREATE OR REPLACE FUNCTION skill._refuse_hidden_rows(reader name, in_series boolean DEFAULT NULL)
RETURNS text
LANGUAGE sql STABLE
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
    SELECT set_config('row_security', (bool_and(shows_all) IS TRUE)::text, TRUE)
    FROM skill._secured_tables(reader, in_series)
$$;

COMMENT ON FUNCTION skill._refuse_hidden_rows IS
'Makes a query fail rather than see only a part of the forecasts. That lasts until the transaction
ends, or the calling function if that has a SET clause for row_security.';

GRANT EXECUTE ON FUNCTION skill._refuse_hidden_rows TO public;
