CREATE OR REPLACE VIEW skill._unsupported_retirements AS
SELECT
    1 AS amount,
    concat_ws(
        ' on ', skill._visible(forecaster), CASE WHEN is_series THEN skill._visible(series) END
    ) AS finding
FROM skill._verdicts
WHERE unsupported;

COMMENT ON VIEW skill._unsupported_retirements IS
'Final retirements that the last check would not repeat, now that their rows have changed.';
