CREATE OR REPLACE FUNCTION skill._real_date(instant timestamptz)
RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- Each stand-in is as wide as the time zones in which it may have been written.
RETURN CASE
    WHEN instant >= '9998-12-31 10:00Z' THEN NULL
    WHEN instant >= '1970-01-02 12:00Z' THEN instant
    WHEN instant >= '1969-12-31 10:00Z' THEN NULL
    WHEN instant >= '1900-01-02 12:00Z' THEN instant
    WHEN instant >= '1899-12-31 10:00Z' THEN NULL
    WHEN instant >= '0002-01-01 12:00Z' THEN instant
END;

COMMENT ON FUNCTION skill._real_date IS
'NULL for what programs write when they have no date: infinity, the years 1 and 9999, and the first
day of 1900 or 1970.';
