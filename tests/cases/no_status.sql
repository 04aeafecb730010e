CREATE TABLE forecast_resolution (id serial PRIMARY KEY, forecaster text, point_probability float8,
    outcome boolean NOT NULL DEFAULT false, resolved_at timestamptz);
INSERT INTO forecast_resolution (forecaster, point_probability, outcome, resolved_at)
SELECT 'good', CASE WHEN i % 10 < 3 THEN 0.9 ELSE 0.1 END, i % 10 < 3 AND i <= 40, CASE WHEN i <= 40 THEN now() END
FROM generate_series(1, 100) i;
