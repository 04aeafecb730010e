ALTER TABLE skill.policy ADD COLUMN rules text NOT NULL DEFAULT 'literal';

COMMENT ON COLUMN skill.policy.rules IS 'Which table decides the standings: literal or steady.';

ALTER TABLE skill._standing ADD COLUMN tolerance float8 NOT NULL DEFAULT 0;

COMMENT ON COLUMN skill._standing.tolerance IS
'How far below zero its skill may fall while it is a member.';

ALTER TABLE skill.check_run ADD COLUMN warned_of jsonb NOT NULL DEFAULT '{}';

COMMENT ON COLUMN skill.check_run.warned_of IS
'For each of its warnings, the sources that were found stuck or inverted.';
