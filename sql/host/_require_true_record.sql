CREATE OR REPLACE FUNCTION skill._require_true_record()
RETURNS void
LANGUAGE plpgsql STABLE
SET row_security = off
AS $$
DECLARE
    host text := skill._bound('table');
    doubt record;
    is_shown boolean;
    causes text[];
    pairs text[];
BEGIN
    PERFORM skill._refuse_hidden_rows(current_user);
    FOR doubt IN
        WITH columns AS (
            SELECT role, name, name AS likely FROM skill._likely_columns WHERE NOT is_declined
            UNION ALL
            SELECT role, value, NULL FROM skill._binding WHERE value IS NOT NULL
        )
        SELECT
            format('"%s" shows a source answering one question many times', name) AS cause,
            ARRAY['question=' || name] AS pairs,
            format(
                'SELECT 10 * sum(n) > 11 * count(*) FROM (SELECT count(*) AS n FROM %s '
                'WHERE %2$I IS NOT NULL AND %3$I IS NOT NULL GROUP BY %2$I, %3$I) AS answers',
                host, name, skill._bound('forecaster')) AS test
        -- A column such as question_type repeats by its nature.
        FROM columns WHERE role = 'question' AND likely !~* 'type|kind|categ|group|source|status'
        UNION ALL
        SELECT
            format('"%s" shows forecasts made after "%s"', made.name, known.name),
            array_remove(ARRAY['forecast_at=' || made.likely, 'resolved_at=' || known.likely], NULL),
            format('SELECT EXISTS (SELECT FROM %s WHERE %s > %s)', host,
                format('skill._real_date(skill._as_instant(%I, %L, ''00:00''))', made.name, zone),
                format('skill._real_date(skill._as_instant(%I, %L, ''23:59:59.999999''))', known.name, zone))
        FROM columns AS made, columns AS known, skill._zone() AS zone
        WHERE (made.role, known.role) = ('forecast_at', 'resolved_at')
            AND coalesce(made.likely, known.likely) IS NOT NULL AND made.name <> known.name
        ORDER BY pairs DESC
    LOOP
        BEGIN
            EXECUTE doubt.test INTO is_shown;
        -- Cron is lent the bound columns only.
        EXCEPTION WHEN insufficient_privilege THEN
            is_shown := TRUE;
            doubt.cause := format('%s may not see whether %s', current_user, doubt.cause);
        END;
        IF is_shown THEN
            causes := causes || doubt.cause;
            pairs := pairs || doubt.pairs;
        END IF;
    END LOOP;

    IF causes IS NOT NULL THEN
        RAISE 'a column that is not bound puts the record in doubt: %', array_to_string(causes, '; ')
        USING ERRCODE = 'FS001', HINT = format(
            E'Run: forecast-skill bind %s\nIf a column means something else, leave its name out: %s=',
            array_to_string(pairs, ' '), split_part(pairs[1], '=', 1));
    END IF;
END
$$;

COMMENT ON FUNCTION skill._require_true_record IS
'Raises an error if the likely column of an unbound role shows that questions are counted many times
over, or were answered after they resolved.';
