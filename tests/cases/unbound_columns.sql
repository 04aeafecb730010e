CREATE TABLE forecast_resolution (id serial PRIMARY KEY, forecaster text, qid int, point_probability float8,
    outcome boolean, status text, created_at timestamptz, resolved_at timestamptz);
INSERT INTO forecast_resolution (forecaster, qid, point_probability, outcome, status, created_at, resolved_at)
SELECT 'backtest', q, CASE WHEN q < 3 THEN 0.9 ELSE 0.1 END + d / 100.0, q < 3, 'resolved',
    timestamptz '2026-06-01Z' + d * interval '1 day', '2026-01-01Z'
FROM generate_series(1, 5) q, generate_series(1, 6) d;
