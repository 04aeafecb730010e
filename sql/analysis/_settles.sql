CREATE OR REPLACE FUNCTION skill._settles(t float8, df float8, confidence float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
AS $$
    -- The boundary of Waudby-Smith and others' asymptotic confidence sequence, in standard errors,
    -- after df + 1 clusters. It is lowest near 100 of them. Student's t is held to the normal tail
    -- beyond it, since the error is estimated.
    SELECT skill._t_tail(t, df) < skill._t_tail(sqrt((1 + 1 / u) * ln((1 + u) / alpha ^ 2)), 1e8)
    FROM
        (SELECT 1 - confidence AS alpha) AS level,
        LATERAL (SELECT (df + 1) / 100 * (ln(1 - 2 * ln(alpha)) - 2 * ln(alpha)) AS u) AS tuned
$$;

COMMENT ON FUNCTION skill._settles IS
'Whether a difference of t standard errors is real, by a test that may be repeated without end.';
