CREATE OR REPLACE VIEW skill._policy_needs (key, value, roles) AS
VALUES
('reference', '"known"'::jsonb, ARRAY['forecast_at', 'resolved_at']),
('forecast', '"average"', ARRAY['question', 'forecast_at', 'resolved_at']),
('forecast', '"lead"', ARRAY['question', 'forecast_at', 'resolved_at']);

COMMENT ON VIEW skill._policy_needs IS 'The values of policy keys that need roles to be bound.';
