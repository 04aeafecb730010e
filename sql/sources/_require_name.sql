CREATE OR REPLACE FUNCTION skill._require_name(name text)
RETURNS void
LANGUAGE plpgsql IMMUTABLE
AS $$
BEGIN
    IF skill._is_blank(name) THEN
        RAISE 'the source''s name is blank'
        USING ERRCODE = 'FS004', HINT = 'Give the name that its rows carry.';
    ELSIF NOT skill._is_named(name) THEN
        RAISE 'the source''s name is too long: it has % bytes', octet_length(name)
        USING ERRCODE = 'FS004', HINT = 'Give it one of at most 2,600.';
    END IF;
END
$$;

COMMENT ON FUNCTION skill._require_name IS 'Raises an error unless the text can name a source.';
