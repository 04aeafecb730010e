CREATE OR REPLACE FUNCTION skill._choose_settings(host regclass, columns jsonb, chosen jsonb)
RETURNS jsonb
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    settings jsonb := (
        SELECT jsonb_object_agg(
            role, regexp_replace(coalesce(chosen ->> role, by_default), E'\\s*,\\s*', ',', 'g'))
        FROM skill._roles WHERE families IS NULL AND role <> 'table');
    zone text := settings ->> 'timezone';
    resolved text[] := skill._as_words(settings ->> 'resolved');
    open text[] := skill._as_words(settings ->> 'open');
    labels text[] := skill._labels(host, columns ->> 'status');
    words text[] := (SELECT array_agg(skill._as_word(label)) FROM unnest(labels) AS label);
BEGIN
    -- Names only: PostgreSQL reads an offset such as "+02" with POSIX's reversed sign.
    IF zone <> 'UTC' AND NOT EXISTS (SELECT FROM pg_timezone_names WHERE name = zone) THEN
        RAISE 'there is no time zone "%"', zone
        USING ERRCODE = 'FS001', HINT = 'Give a name from pg_timezone_names, like Europe/Paris.';
    ELSIF settings ->> 'scale' NOT IN ('fraction', 'percent') THEN
        RAISE 'scale must be fraction or percent, not "%"', settings ->> 'scale'
        USING ERRCODE = 'FS001';
    ELSIF resolved = '{}' OR '' = ANY (resolved) OR resolved && open THEN
        RAISE 'resolved (%) must name a status, and none that is also open (%)',
            settings ->> 'resolved', settings ->> 'open'
        USING ERRCODE = 'FS001', HINT = 'Bind them as lists: resolved=done,settled open=new';
    ELSIF NOT resolved <@ words OR (chosen ->> 'open' <> '' AND NOT open <@ words) THEN
        RAISE 'column "%" can only hold %, but resolved is % and open is %', columns ->> 'status',
            array_to_string(labels, ', '), settings ->> 'resolved', settings ->> 'open'
        USING ERRCODE = 'FS001', HINT = 'Bind them: resolved=STATUS open=STATUS';
    END IF;
    PERFORM skill._require_outcome_words(host, columns ->> 'outcome', settings);
    RETURN settings;
END
$$;

COMMENT ON FUNCTION skill._choose_settings IS
'The validated parts of a binding that are neither the table nor its columns.';
