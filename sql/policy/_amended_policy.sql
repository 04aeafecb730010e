CREATE OR REPLACE FUNCTION skill._amended_policy(changes jsonb)
RETURNS skill.policy
LANGUAGE plpgsql STABLE PARALLEL SAFE
AS $$
DECLARE
    stored skill.policy := (SELECT p FROM skill.policy AS p);
    amended skill.policy := stored;
    change record;
BEGIN
    FOR change IN
        SELECT key, value, rule.allowed, rule.test
        FROM jsonb_each(changes)
        LEFT JOIN (VALUES
            ('min_questions', 'a whole number from 1 to 1000000',
                '$ >= 1 && $ <= 1000000 && $.floor() == $'),
            ('window_size', 'a whole number from 2 to 10000',
                '$ >= 2 && $ <= 10000 && $.floor() == $'),
            ('retire_after', 'a whole number from 0 to 1000000000',
                '$ >= 0 && $ <= 1000000000 && $.floor() == $'),
            ('resamples', 'a whole number from 100 to 1000000',
                '$ >= 100 && $ <= 1000000 && $.floor() == $'),
            ('seed', 'a whole number from 0 to 2147483647',
                '$ >= 0 && $ <= 2147483647 && $.floor() == $'),
            ('confidence', 'a number from 0.5 to 0.9999', '$ >= 0.5 && $ <= 0.9999'),
            ('band', 'a number from 0 to 10', '$ >= 0 && $ <= 10'),
            ('allowance', 'a number from 1 to 100', '$ >= 1 && $ <= 100'),
            ('retire_evidence', 'a number from 2 to 1000000', '$ >= 2 && $ <= 1000000'),
            ('promotion_days', 'a whole number from 2 to 10000',
                '$ >= 2 && $ <= 10000 && $.floor() == $'),
            ('reference', '"own", "pooled" or "known"', '$ like_regex "^(own|pooled|known)$"'),
            ('forecast', '"latest", "first", "average" or "lead"',
                '$ like_regex "^(latest|first|average|lead)$"'),
            ('lead_days', 'a whole number from 1 to 36500',
                '$ >= 1 && $ <= 36500 && $.floor() == $'),
            ('deadline_days', '"auto" or a number from 0 to 36500',
                '$ == "auto" || $.double() >= 0 && $.double() <= 36500'),
            ('rules', '"literal" or "steady"', '$ like_regex "^(literal|steady)$"'),
            ('ensemble', '"weighted" or "learned"', '$ like_regex "^(weighted|learned)$"'),
            ('newcomers', '"wait" or "admit"', '$ like_regex "^(wait|admit)$"'),
            ('heard', '"members" or "everyone"', '$ like_regex "^(members|everyone)$"'),
            ('final', '"with_evidence", "always" or "never"',
                '$ like_regex "^(with_evidence|always|never)$"'),
            ('series_error', '"auto", "mape", "mae", "rmse" or "smape"',
                '$ like_regex "^(auto|mape|mae|rmse|smape)$"')
        ) AS rule (key, allowed, test) USING (key)
    LOOP
        IF change.test IS NULL THEN
            RAISE 'the policy has no key "%"', change.key
            USING ERRCODE = 'FS003', HINT = 'Its keys are: '
                || (SELECT string_agg(key, ', ') FROM json_object_keys(to_json(stored)) AS key);
        ELSIF (change.value @@ ('strict ' || change.test)::jsonpath) IS NOT TRUE THEN
            RAISE 'policy key % must be %, not %', change.key, change.allowed, change.value
            USING ERRCODE = 'FS003';
        END IF;
        amended := jsonb_populate_record(amended, jsonb_build_object(change.key,
            CASE jsonb_typeof(change.value)
                WHEN 'number' THEN to_jsonb(trim_scale(change.value::numeric))
                ELSE change.value
            END));
    END LOOP;

    PERFORM skill._require(format('%s = %s', key, value), VARIADIC unbound)
    FROM skill._policy_needs WHERE to_jsonb(amended) -> key = value;
    RETURN amended;
END
$$;

COMMENT ON FUNCTION skill._amended_policy IS
'The stored policy with these changes, validated. Stores nothing, so a dry run can use it.';
