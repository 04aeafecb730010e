CREATE OR REPLACE FUNCTION skill._choice_reason(
    total float8, forecast_at timestamptz, withdrawn_at timestamptz
)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN NOT skill._sums_to_one(total) THEN 'bad_sum'
    WHEN withdrawn_at <= forecast_at THEN 'withdrawn'
END;

COMMENT ON FUNCTION skill._choice_reason IS
'Why a choice forecast whose rows are each sound cannot be scored, or NULL.';
