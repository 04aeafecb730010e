-- Runs the file of a public object on top of the oldest former version that it fits, which so keeps
-- its dependants. Whether it fits is for CREATE OR REPLACE to say. If none does, the object is new.
CREATE FUNCTION skill._swap_in(wanted text, script text)
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    former skill._swap_objects;
    frozen_width integer;
BEGIN
    FOR former IN
        SELECT * FROM skill._swap_objects
        WHERE name ~ '^_former_' AND public_name = wanted ORDER BY generation
    LOOP
        -- A BEGIN ATOMIC body that returns a view's rows goes on selecting the columns that it had.
        frozen_width := (
            SELECT relnatts FROM pg_class
            WHERE oid = former.oid AND former.kind = 'VIEW'
                AND reltype IN (SELECT prorettype FROM pg_proc WHERE prosqlbody IS NOT NULL));
        BEGIN
            EXECUTE format('ALTER %s %s RENAME TO %I', former.kind, former.identity, wanted);
            EXECUTE script;
            -- With other arguments, the function was not replaced but overloaded.
            IF (SELECT count(*) FROM skill._swap_objects WHERE name = wanted) > 1 THEN
                RAISE ambiguous_function;
            ELSIF (SELECT relnatts FROM pg_class WHERE oid = former.oid) > frozen_width THEN
                RAISE invalid_table_definition;
            END IF;
            RETURN;
        EXCEPTION WHEN invalid_table_definition OR invalid_function_definition OR ambiguous_function
        THEN CONTINUE;
        END;
    END LOOP;
    EXECUTE script;
END
$$;
