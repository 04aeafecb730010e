CREATE OR REPLACE FUNCTION skill._zone()
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
-- PostgreSQL tries abbreviations first, and CET as one of those has no summer time. After a colon,
-- as in POSIX's TZ, a name can only be a zone's.
RETURN coalesce(':' || nullif(skill._bound('timezone'), 'UTC'), 'UTC');

COMMENT ON FUNCTION skill._zone IS 'The bound time zone, as timezone() must be given it.';
