-- The flag's work is done, and its place is reused so that a downgrade gives back the same table.
ALTER TABLE skill._standing RENAME unsupported TO member_n;

ALTER TABLE skill._standing
ALTER member_n DROP DEFAULT,
ALTER member_n TYPE bigint
USING CASE WHEN standing IN ('probation', 'promoted') THEN coalesce(n, 0) ELSE 0 END,
ALTER member_n SET DEFAULT 0;

COMMENT ON COLUMN skill._standing.member_n IS 'The record''s length when it was last a member.';
