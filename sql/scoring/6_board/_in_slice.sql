CREATE OR REPLACE FUNCTION skill._in_slice(
    due_at timestamptz, topic text, since timestamptz, until timestamptz, only_topic text
)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (since IS NULL OR due_at >= since)
AND (until IS NULL OR due_at < until)
AND (only_topic IS NULL OR topic = only_topic);

COMMENT ON FUNCTION skill._in_slice IS
'Whether a question fell due in [since, until) and has that topic. A NULL limit admits all.';
