CREATE OR REPLACE VIEW skill._empty_ensemble AS
SELECT
    1 AS amount,
    'no source is promoted, on probation or pinned' AS finding
WHERE NOT coalesce(
        (SELECT bool_or(TRUE) FILTER (WHERE s.earned AND NOT s.is_series) FROM skill._seats AS s),
        -- A newcomer keeps its seat after it has left, so it must answer something that is open.
        (SELECT bool_or(o.counts AND o.priority > 1) FROM skill._offers() AS o),
        EXISTS (SELECT FROM skill.ensemble_weights)
    ) AND EXISTS (SELECT FROM skill._host_rows());

COMMENT ON VIEW skill._empty_ensemble IS
'A row if there are forecasts of questions to publish and no member to publish them.';
