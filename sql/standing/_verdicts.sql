CREATE OR REPLACE VIEW skill._verdicts WITH (security_barrier) AS
SELECT * FROM skill._standing -- noqa: AM04
WHERE CASE
        WHEN is_series THEN (SELECT skill._hidden_from(current_user, in_series => TRUE) IS NULL)
        ELSE (SELECT skill._hidden_from(current_user, in_series => FALSE) IS NULL)
    END;

COMMENT ON VIEW skill._verdicts IS
'The verdicts on questions, and those on series, if the reader may see all the rows behind them.';
