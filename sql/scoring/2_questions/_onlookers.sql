CREATE OR REPLACE FUNCTION skill._onlookers()
RETURNS text[]
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    RETURN ARRAY(SELECT forecaster FROM skill._sources WHERE kind = 'reference')
        || skill._mostly_percent();
END
$$;

COMMENT ON FUNCTION skill._onlookers IS
'The sources that open no question which anyone else answers: references, and those whose
percentages do not count.';
