-- Runs the file of a public object on top of the oldest former version that it fits, which so keeps
-- its dependants. Whether it fits is for CREATE OR REPLACE to say. If none does, the object is new.
CREATE FUNCTION skill._swap_in(wanted text, script text)
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    former skill._swap_objects;
BEGIN
    FOR former IN SELECT * FROM skill._swap_objects WHERE public_name = wanted ORDER BY generation
    LOOP
        BEGIN
            EXECUTE format('ALTER %s %s RENAME TO %I', former.kind, former.identity, wanted);
            EXECUTE script;
            -- With other arguments, the function was not replaced but overloaded.
            IF (SELECT count(*) FROM skill._swap_objects WHERE name = wanted) > 1 THEN
                RAISE ambiguous_function;
            END IF;
            RETURN;
        EXCEPTION WHEN invalid_table_definition OR invalid_function_definition OR ambiguous_function
        THEN CONTINUE;
        END;
    END LOOP;
    EXECUTE script;
END
$$;
