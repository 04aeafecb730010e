CREATE OR REPLACE FUNCTION skill._write_adapter()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    key_is_serial boolean := skill._has_serial_key();
    host_column jsonb := (
        SELECT jsonb_object_agg(role, coalesce('h.' || quote_ident(skill._bound(role)),
            CASE WHEN families = '{time}' THEN 'NULL::timestamptz' ELSE 'NULL' END))
        FROM skill._roles WHERE families IS NOT NULL);
    -- The skill._as_* overloads are picked at planning time, so they follow a retyped column.
    probability text := format('skill._as_probability(%s)', host_column ->> 'probability');
    -- A domain over an enum fits none of the overloads.
    outcome text := concat(host_column ->> 'outcome',
        CASE skill._bound_family('outcome') WHEN 'enum' THEN '::text' END);
    own_words text := (
        SELECT format(', %L::text[], %L::text[]',
            skill._as_words(skill._bound('yes')), skill._as_words(skill._bound('no')))
        FROM skill._roles WHERE role IN ('yes', 'no') AND skill._bound(role) <> by_default LIMIT 1);
    -- The host's own collation might take two names for one.
    as_text text := '%s::text COLLATE "default"';
    -- A date stands for the whole day.
    from_day_start text := 'skill._real_date(skill._as_instant(%s, %L, ''00:00''))';
    to_day_end text := 'skill._real_date(skill._as_instant(%s, %L, ''23:59:59.999999''))';
    is_void text := 'FALSE';
    -- A status matches whatever its case or outer spaces. Most are as bound, which is quicker.
    has_status text := 'CASE WHEN %1$s = ANY (%2$L::text[]) THEN TRUE WHEN %1$s = ANY (%3$L::text[]) '
        'THEN FALSE ELSE skill._as_word(%1$s) = ANY (%4$L::text[]) END';
    status text := format(as_text, host_column ->> 'status');
    resolved text[] := string_to_array(skill._bound('resolved'), ',');
    open text[] := string_to_array(skill._bound('open'), ',');
    is_resolved text :=
        format(has_status, status, resolved, open, skill._as_words(skill._bound('resolved')));
    is_open text :=
        format(has_status, status, open, resolved, skill._as_words(skill._bound('open')));
BEGIN
    IF skill._bound('scale') = 'percent' THEN
        -- PostgreSQL raises an error when a quotient underflows.
        probability := format(
            'CASE WHEN abs(%1$s) < 1e-300 THEN 0 ELSE %1$s / 100 END', probability);
    END IF;
    IF skill._bound('void') <> '' THEN
        is_void := format('(skill._as_word(%s) = ANY (%L::text[])) IS TRUE',
            outcome, skill._as_words(skill._bound('void')));
    END IF;
    IF skill._bound('status') IS NULL THEN
        is_resolved := format(CASE WHEN skill._bound_family('outcome') IN ('text', 'enum')
            THEN '(skill._as_word(%s) <> ALL (%L::text[])) IS TRUE' ELSE '%s IS NOT NULL'
        END, outcome, skill._as_words(',' || skill._bound('open')));
        -- An outcome that cannot be NULL has some value while its question is open.
        IF skill._bound('resolved_at') IS NOT NULL AND EXISTS (
            SELECT FROM pg_attribute
            WHERE attrelid = to_regclass(skill._bound('table'))
                AND attname = skill._bound('outcome') AND attnotnull)
        THEN
            is_resolved := format('%s AND %s IS NOT NULL',
                is_resolved, format(to_day_end, host_column ->> 'resolved_at', skill._zone()));
        END IF;
        is_open := format('NOT (%s)', is_resolved);
    END IF;

    -- The planner inlines it only while it is STABLE, in SQL, and has no SET or SECURITY DEFINER.
    EXECUTE format(
        'CREATE OR REPLACE FUNCTION skill._host_rows() RETURNS %s LANGUAGE sql STABLE AS %L',
        pg_get_function_result('skill._host_rows'::regproc),
        format('SELECT %s FROM %s AS h', concat_ws(E',\n',
            CASE WHEN key_is_serial THEN host_column ->> 'row_key' ELSE 'NULL' END || '::numeric',
            CASE WHEN key_is_serial THEN 'NULL' ELSE host_column ->> 'row_key' END || '::text',
            format(as_text, host_column ->> 'forecaster'),
            format(as_text, host_column ->> 'question'),
            format(as_text, host_column ->> 'topic'),
            probability,
            format('skill._as_outcome(%s%s)', outcome, own_words),
            format('%s OR %s', is_resolved, is_void),
            format('%s AND NOT %s', is_open, is_void),
            format(from_day_start, host_column ->> 'forecast_at', skill._zone()),
            format(to_day_end, host_column ->> 'resolved_at', skill._zone()),
            is_void,
            host_column ->> 'status' || '::text',
            format(from_day_start, host_column ->> 'opened_at', skill._zone()),
            format(to_day_end, host_column ->> 'closes_at', skill._zone()),
            format('%1$s IS NOT NULL AND %1$s::text <> ''''', host_column ->> 'option'),
            format('nullif(%s, '''')', format(as_text, host_column ->> 'option')),
            host_column ->> 'option_order' || '::float8',
            format('nullif(%s, '''')', format(as_text, host_column ->> 'event')),
            format(to_day_end, host_column ->> 'withdrawn_at', skill._zone()),
            format('skill._as_probability(%s)', host_column ->> 'question_weight')
        ), skill._bound('table')));
    PERFORM skill._allow_parallel();
END
$$;

COMMENT ON FUNCTION skill._write_adapter IS 'Rewrites skill._host_rows from the stored binding.';

REVOKE ALL ON FUNCTION skill._write_adapter FROM public;
