CREATE OR REPLACE VIEW skill._figures AS
SELECT * FROM skill._published -- noqa: AM04
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill._figures IS 'skill._published, for a reader of all rows.';
