CREATE OR REPLACE FUNCTION skill._set_predecessor(name text, predecessor text)
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    before skill._standing[];
    rival text;
BEGIN
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;
    SELECT forecaster INTO rival FROM skill._source WHERE replaces = predecessor;
    IF rival <> name THEN
        RAISE '"%" is replaced by "%" already', predecessor, rival
        USING ERRCODE = 'FS004', HINT = 'Replace the newest version.';
    ELSIF predecessor IN (name, (SELECT newest FROM skill._versions WHERE forecaster = name)) THEN
        RAISE '"%" cannot replace itself, or a version that came after it', name
        USING ERRCODE = 'FS004';
    ELSIF predecessor IS NOT NULL THEN
        before := skill._begin_override(predecessor, NULL, 'replaced');
        PERFORM skill._log_override('register', predecessor, before, 'replaced by ' || name);
    END IF;
    UPDATE skill._source SET replaces = predecessor WHERE forecaster = name;
END
$$;

COMMENT ON FUNCTION skill._set_predecessor IS
'Makes a source the next version of another or, given NULL, of none.';

REVOKE ALL ON FUNCTION skill._set_predecessor FROM public;
