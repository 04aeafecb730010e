-- The adapter. This file fixes its columns; skill._write_adapter gives it a body for the host.
-- A view in its place would stop the host from changing the types of its own columns.
CREATE OR REPLACE FUNCTION skill._host_rows()
RETURNS TABLE (
    row_serial numeric,
    row_label text,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    is_resolved boolean,
    is_open boolean,
    forecast_at timestamptz,
    resolved_at timestamptz,
    is_void boolean,
    status text,
    opened_at timestamptz,
    closes_at timestamptz,
    is_choice boolean,
    option text,
    option_order float8,
    event text,
    withdrawn_at timestamptz,
    question_weight float8
)
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    RAISE 'no host table is bound' USING ERRCODE = 'FS001', HINT = 'Run: forecast-skill bind';
END
$$;

COMMENT ON FUNCTION skill._host_rows IS
'Every host row under fixed names and types. Its key is row_serial if numeric, else row_label.';
