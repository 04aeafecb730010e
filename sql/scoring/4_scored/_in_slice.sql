CREATE OR REPLACE FUNCTION skill._in_slice(
    resolved_at timestamptz, topic text, since timestamptz, until timestamptz, only_topic text
)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (since IS NULL OR resolved_at >= since)
AND (until IS NULL OR resolved_at < until)
AND (only_topic IS NULL OR topic = only_topic);

COMMENT ON FUNCTION skill._in_slice IS
'Whether a question resolved in [since, until) and has that topic. A NULL limit admits all.';
