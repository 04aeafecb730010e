-- Makes a view read its columns from the target or, without one, from nowhere. A column that the
-- target lacks is NULL if nobody reads it, and an error otherwise.
CREATE FUNCTION skill._swap_point_view(old_view regclass, target regclass)
RETURNS void
LANGUAGE plpgsql
AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW %s AS SELECT %s %s', old_view, (
        SELECT string_agg(CASE
            WHEN target IS NOT NULL AND (
                attname IN (SELECT attname FROM pg_attribute WHERE attrelid = target)
                OR attnum IN (
                    SELECT refobjsubid FROM pg_depend
                    WHERE refclassid = 'pg_class'::regclass AND refobjid = old_view))
            THEN quote_ident(attname)
            ELSE format('NULL::%s %s AS %I', format_type(atttypid, atttypmod),
                'COLLATE ' || nullif(attcollation, 0)::regcollation, attname)
        END, ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = old_view AND attnum > 0
    ), 'FROM ' || target);
END
$$;
