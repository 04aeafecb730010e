CREATE OR REPLACE VIEW skill._checks AS
SELECT * FROM skill.check_run -- noqa: AM04
WHERE (SELECT skill._require_all_rows(current_user));

COMMENT ON VIEW skill._checks IS 'skill.check_run, for a reader of all rows.';
