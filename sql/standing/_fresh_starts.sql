-- Not over skill._verdicts: a series joins this to every row, and the planner cannot drop an
-- unused join to a security barrier.
CREATE OR REPLACE VIEW skill._fresh_starts AS
SELECT
    forecaster,
    series,
    reinstated,
    fresh_after,
    fresh_after_row
FROM skill._standing
WHERE reinstated AND (SELECT skill._hidden_from(current_user) IS NULL);

COMMENT ON VIEW skill._fresh_starts IS
'Where the record of each reinstated source starts, for a reader of all rows: no other can judge.';
