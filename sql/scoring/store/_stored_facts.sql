CREATE OR REPLACE VIEW skill._stored_facts AS
SELECT * FROM skill._fact_store -- noqa: AM04
WHERE (SELECT skill._hidden_from(current_user, in_series => FALSE) IS NULL);

COMMENT ON VIEW skill._stored_facts IS 'skill._fact_store; empty if row security could hide rows.';
