ALTER TABLE skill.policy ADD COLUMN heard text NOT NULL DEFAULT 'members';

COMMENT ON COLUMN skill.policy.heard IS
'Whose forecasts make the figure: members, or everyone ranked but the broken and those retired
by hand.';

ALTER TABLE skill._standing
ADD COLUMN is_broken boolean NOT NULL DEFAULT FALSE,
ADD COLUMN copy_group integer;

COMMENT ON COLUMN skill._standing.is_broken IS 'The last check found that it has broken down.';
COMMENT ON COLUMN skill._standing.copy_group IS
'Sources that the last fit took for copies of each other have the same number. Others have NULL.';

ALTER TABLE skill._fits
ADD COLUMN lone_sharpness float8 NOT NULL DEFAULT 1 CHECK (lone_sharpness BETWEEN 0.01 AND 1),
ADD COLUMN usual_voices float8 NOT NULL DEFAULT 1 CHECK (usual_voices BETWEEN 1 AND 1e9);

-- The fit in force must serve until the next check. Take it that all of its members answered.
UPDATE skill._fits AS fit
SET
    lone_sharpness = least(fit.sharpness, 1),
    usual_voices = greatest((
        SELECT 1 / sum(w.weight ^ 2) FROM skill._weight_history AS w
        WHERE w.check_id = fit.check_id AND w.weight > 1e-9
    ), 1)
WHERE fit.check_id = (SELECT max(latest.check_id) FROM skill._fits AS latest);
