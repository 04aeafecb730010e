CREATE OR REPLACE VIEW skill._stored_answers AS
SELECT * FROM skill._answer_store -- noqa: AM04
WHERE (SELECT skill._hidden_from(current_user, in_series => FALSE) IS NULL);

COMMENT ON VIEW skill._stored_answers IS
'skill._answer_store; empty if row security could hide rows.';
