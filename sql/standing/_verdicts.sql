CREATE OR REPLACE VIEW skill._verdicts WITH (security_barrier) AS
SELECT
    *, -- noqa: AM04
    standing IN ('shadow', 'retired') AND NOT pinned AS is_out,
    -- A final retirement that has no final_n is an operator's.
    NOT is_series AND standing IN ('shadow', 'retired') AND (NOT final OR final_n IS NOT NULL)
    AND (SELECT p.heard = 'everyone' FROM skill.policy AS p) AS is_heard_if_sound
FROM skill._standing
WHERE CASE
        WHEN is_series THEN (SELECT skill._hidden_from(current_user, in_series => TRUE) IS NULL)
        ELSE (SELECT skill._hidden_from(current_user, in_series => FALSE) IS NULL)
    END;

COMMENT ON VIEW skill._verdicts IS
'The verdicts on questions, and those on series, if the reader may see all the rows behind them.
Under heard = "everyone", a source that a check put out is still heard, unless it has broken down.';
