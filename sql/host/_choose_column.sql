CREATE OR REPLACE FUNCTION skill._choose_column(host regclass, role text, chosen text)
RETURNS text
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    spec skill._roles := (SELECT r FROM skill._roles AS r WHERE r.role = _choose_column.role);
    wanted text := coalesce(chosen, spec.by_default);
    -- If a renamed status column went unnoticed, annulled rows would start to count.
    needed boolean := spec.required OR chosen <> '' OR (
        role = 'status' AND wanted = skill._bound(role)
        AND host = to_regclass(skill._bound('table')));
    actual record;
    columns text := (
        SELECT string_agg(c.name || ' ' || c.type, ', ' ORDER BY c.ordinal)
        FROM skill._host_columns(host) AS c);
BEGIN
    IF role = 'row_key' AND chosen IS NULL THEN
        RETURN (
            SELECT c.name
            FROM pg_constraint AS k
            JOIN skill._host_columns(host) AS c ON k.conkey = ARRAY[c.ordinal]
            WHERE k.conrelid = host AND k.contype = 'p' AND c.family = ANY (spec.families));
    END IF;

    SELECT * INTO actual FROM skill._host_columns(host) AS c WHERE c.name = wanted;
    IF NOT FOUND AND (role, wanted) = ('forecaster', spec.by_default) AND skill._is_table(host) THEN
        RETURN wanted;
    ELSIF NOT FOUND AND needed THEN
        RAISE '% has no column "%" for the role % (it has: %)', host, wanted, role, columns
        USING ERRCODE = 'FS001', HINT = skill._how_to_bind(host, spec);
    ELSIF actual.family <> ALL (spec.families) THEN
        -- A table that revision 0003 could read must install as it is, whatever roles came later.
        IF role IN (
            'opened_at', 'closes_at', 'option', 'option_order', 'event', 'withdrawn_at',
            'question_weight') AND chosen IS NULL
        THEN
            RETURN NULL;
        END IF;
        RAISE 'column "%" of % is %, but the role % needs a % type (the table has: %)', wanted,
            host, actual.type, role, array_to_string(spec.families, ' or '), columns
        USING ERRCODE = 'FS001', HINT = skill._how_to_bind(host, spec);
    END IF;
    RETURN actual.name;
END
$$;

COMMENT ON FUNCTION skill._choose_column IS
'The column for a role: the chosen one, none if that is empty, or the default if it is NULL. Only a
table''s column "forecaster" need not exist yet.';
