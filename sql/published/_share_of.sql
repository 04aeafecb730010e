CREATE OR REPLACE FUNCTION skill._share_of(
    opens timestamptz, closes timestamptz, earlier timestamptz, later timestamptz
)
RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE
RETURN skill._days_between(earlier, later) / nullif(skill._days_between(opens, closes), 0);

COMMENT ON FUNCTION skill._share_of IS 'How much of a question''s life lies between two times.';
