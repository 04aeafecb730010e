ALTER TABLE skill.policy
ALTER forecast SET DEFAULT 'average',
ALTER rules SET DEFAULT 'steady',
ALTER ensemble SET DEFAULT 'learned',
ALTER newcomers SET DEFAULT 'admit',
ALTER series_error SET DEFAULT 'auto',
ADD COLUMN band float8 NOT NULL DEFAULT 0.5,
ADD COLUMN allowance float8 NOT NULL DEFAULT 10,
ADD COLUMN retire_evidence float8 NOT NULL DEFAULT 4,
ADD COLUMN promotion_days integer NOT NULL DEFAULT 20;

COMMENT ON COLUMN skill.policy.retire_after IS
'Questions without membership from which a negative record retires; 0 leaves that to evidence.';
COMMENT ON COLUMN skill.policy.series_error IS 'The error for series: auto, mape, mae or smape.';
COMMENT ON COLUMN skill.policy.band IS
'Standard errors of skill below zero to leave the ensemble, and above zero to come back.';
COMMENT ON COLUMN skill.policy.allowance IS
'What starts a change is tested every night, so its risk is (1 - confidence) / allowance.';
COMMENT ON COLUMN skill.policy.retire_evidence IS 'The evidence that retires a source.';
COMMENT ON COLUMN skill.policy.promotion_days IS 'Days of questions needed for a promotion.';

DO $$ BEGIN
    UPDATE skill.policy SET retire_after = 0 WHERE rules = 'steady';
    IF FOUND THEN
        RAISE WARNING 'The steady rules now retire a negative record too. Yours go on as before, '
            'with retire_after = 0. To have that rule, run: '
            'SELECT skill.apply_policy(''{"retire_after": 100}'')';
    END IF;

    UPDATE skill.policy
    SET forecast = DEFAULT, rules = DEFAULT, ensemble = DEFAULT, newcomers = DEFAULT,
        series_error = CASE series_error WHEN 'mape' THEN 'auto' ELSE series_error END
    WHERE (forecast, rules, ensemble, newcomers) = ('latest', 'literal', 'weighted', 'wait');
    -- A first install has no binding yet, and nothing to be told.
    IF FOUND AND EXISTS (SELECT FROM skill._binding) THEN
        RAISE WARNING 'The policy had the old defaults, and now has the new: forecast = "average", '
            'rules = "steady", ensemble = "learned", newcomers = "admit", series_error = "%". '
            'To go back, run: forecast-skill policy use classic',
            (SELECT series_error FROM skill.policy);
    END IF;
END $$;
