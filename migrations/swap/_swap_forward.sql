-- Drops each former version that is left over or, if someone depends on it, makes it forward.
CREATE FUNCTION skill._swap_forward(names text[])
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    former skill._swap_objects;
    target oid;
    dependants text;
BEGIN
    FOR former IN
        SELECT * FROM skill._swap_objects
        WHERE public_name = ANY (names) AND generation IS NOT NULL ORDER BY kind
    LOOP
        -- To try the DROP would lock the dependants, whose readers may be waiting for us.
        dependants := skill._swap_dependants(former);
        IF dependants IS NULL THEN
            EXECUTE format('DROP %s %s', former.kind, former.identity);
            CONTINUE;
        END IF;

        BEGIN
            SELECT oid INTO STRICT target FROM skill._swap_objects
            WHERE name = former.public_name AND kind = former.kind;
            PERFORM skill._swap_point_view(former.oid, target) WHERE former.kind = 'VIEW';
            PERFORM skill._swap_point_function(former.oid, target) WHERE former.kind = 'FUNCTION';
        EXCEPTION WHEN no_data_found OR syntax_error_or_access_rule_violation THEN
            RAISE 'skill.% is in use, and that revision lacks it or a part of it',
                former.public_name
            USING ERRCODE = 'dependent_objects_still_exist', DETAIL = dependants;
        END;
        EXECUTE format('COMMENT ON %s %s IS %L', former.kind, former.identity, format(
            'Forwards to skill.%s, for what was built on another version of it. '
            'A migration drops it once nothing depends on it.', former.public_name));
    END LOOP;
END
$$;
