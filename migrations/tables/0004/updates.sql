-- As if chosen, so that no later binding takes them up unasked.
INSERT INTO skill._binding (role, chosen)
SELECT
    role,
    TRUE AS chosen
FROM unnest(ARRAY['opened_at', 'closes_at', 'option', 'option_order']) AS role
WHERE EXISTS (SELECT FROM skill._binding);

ALTER TABLE skill.policy ADD COLUMN lead_days integer NOT NULL DEFAULT 7;

COMMENT ON COLUMN skill.policy.forecast IS
'Which forecasts of a question count: latest, first, average or lead.';
COMMENT ON COLUMN skill.policy.lead_days IS 'Under lead, how long before the close to look.';

ALTER TABLE skill._leaderboard
ALTER COLUMN base_rate DROP NOT NULL,
ADD COLUMN time_covered float8 NOT NULL DEFAULT 1,
ADD COLUMN scored_by jsonb NOT NULL DEFAULT '{}';

COMMENT ON COLUMN skill._leaderboard.scored_by IS 'The keys of the policy that decided its scores.';

ALTER TABLE skill.source ADD COLUMN replaces text UNIQUE REFERENCES skill.source;

COMMENT ON COLUMN skill.source.replaces IS 'The earlier version, whose place it has taken.';
