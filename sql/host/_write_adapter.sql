CREATE OR REPLACE FUNCTION skill._write_adapter()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    key_is_serial boolean := skill._has_serial_key();
    host_column jsonb := (
        SELECT jsonb_object_agg(role, coalesce('h.' || quote_ident(skill._bound(role)),
            CASE WHEN families = '{time}' THEN 'NULL::timestamptz' ELSE 'NULL' END))
        FROM skill._roles);
    -- The skill._as_* overloads are picked at planning time, so they follow a retyped column.
    body text := format(
        $body$
        SELECT
            %1$s::numeric,
            %2$s::text,
            h.forecaster::text,
            %3$s::text,
            %4$s::text,
            skill._as_probability(%5$s),
            skill._as_outcome(%6$s),
            %7$s::text = ANY (%8$L::text[]),
            %7$s::text = ANY (%9$L::text[]),
            skill._as_instant(%10$s, %12$L, '00:00'),
            skill._as_instant(%11$s, %12$L, '23:59:59.999999')
        FROM %13$s AS h
        $body$,
        CASE WHEN key_is_serial THEN host_column ->> 'row_key' ELSE 'NULL' END,
        CASE WHEN key_is_serial THEN 'NULL' ELSE host_column ->> 'row_key' END,
        host_column ->> 'question',
        host_column ->> 'topic',
        host_column ->> 'probability',
        -- A domain over an enum fits none of the overloads.
        concat(host_column ->> 'outcome', (
            SELECT CASE family WHEN 'enum' THEN '::text' ELSE '' END
            FROM skill._host_columns(to_regclass(skill._bound('table')))
            WHERE name = skill._bound('outcome'))),
        host_column ->> 'status',
        string_to_array(skill._bound('resolved'), ','),
        string_to_array(skill._bound('open'), ','),
        host_column ->> 'forecast_at',
        host_column ->> 'resolved_at',
        skill._bound('timezone'),
        skill._bound('table'));
BEGIN
    -- The planner inlines it only while it is STABLE, in SQL, and has no SET or SECURITY DEFINER.
    EXECUTE format(
        'CREATE OR REPLACE FUNCTION skill._forecasts() RETURNS %s '
        'LANGUAGE sql STABLE PARALLEL SAFE AS %L',
        pg_get_function_result('skill._forecasts'::regproc), body);
END
$$;

COMMENT ON FUNCTION skill._write_adapter IS 'Rewrites skill._forecasts from the stored binding.';

REVOKE ALL ON FUNCTION skill._write_adapter FROM public;
