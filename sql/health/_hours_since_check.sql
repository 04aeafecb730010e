CREATE OR REPLACE VIEW skill._hours_since_check AS
SELECT
    round(extract(EPOCH FROM now() - max(checked_at)) / 3600, 1) AS amount,
    coalesce(
        to_char(timezone('UTC', max(checked_at)), '"the last was at" YYYY-MM-DD HH24:MI "UTC"'),
        'none has run'
    ) AS finding
FROM skill.check_run;

COMMENT ON VIEW skill._hours_since_check IS
'The age of the last check; NULL before the first.';
