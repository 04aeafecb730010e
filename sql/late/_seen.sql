CREATE OR REPLACE VIEW skill._seen AS
SELECT * FROM skill._seen_resolved -- noqa: AM04
WHERE (SELECT skill._hidden_from(current_user, in_series => FALSE) IS NULL);

COMMENT ON VIEW skill._seen IS 'skill._seen_resolved; empty if row security could hide rows.';
