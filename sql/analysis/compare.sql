CREATE OR REPLACE FUNCTION skill.compare(
    a text, b text, cluster_by text DEFAULT NULL, series text DEFAULT NULL
)
RETURNS TABLE (
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    low float8,
    high float8,
    p_value float8,
    verdict text,
    std_error float8,
    clustered_by text,
    clusters bigint,
    df bigint,
    settled text,
    questions_to_go bigint,
    error_a float8,
    error_b float8
)
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    only_series constant text := nullif(series, '');
    of_series boolean := series IS NOT NULL;
    figure text; -- The name that means the published figure, if either does.
    t record;
BEGIN
    IF NOT of_series AND skill._is_model(a) AND skill._is_model(b) THEN
        of_series := NOT EXISTS (SELECT FROM skill._host_rows() AS r WHERE r.forecaster = a)
            OR NOT EXISTS (SELECT FROM skill._host_rows() AS r WHERE r.forecaster = b);
    END IF;
    PERFORM skill._clustering(cluster_by) WHERE NOT of_series;
    IF 'published' IN (a, b) AND NOT of_series
        AND NOT EXISTS (SELECT FROM skill._names WHERE forecaster = 'published')
    THEN
        figure := 'published';
        IF NOT EXISTS (SELECT FROM skill._figures) THEN
            RAISE 'no figure has been published yet'
            USING ERRCODE = 'FS004', HINT = 'Put figures on record with: forecast-skill publish';
        END IF;
    END IF;
    PERFORM skill._require_source(name) FROM unnest(ARRAY[a, b]) AS name
    WHERE (name = figure) IS NOT TRUE;
    IF a = b THEN
        RAISE 'a comparison needs two sources, not "%" twice', a
        USING ERRCODE = 'invalid_parameter_value';
    END IF;

    IF NOT of_series THEN
        SELECT *, NULL::float8 AS error_a, NULL::float8 AS error_b INTO t
        FROM skill._paired_tests(ARRAY[nullif(a, figure), nullif(b, figure)], cluster_by);
    ELSIF cluster_by IS NOT NULL THEN
        RAISE 'cluster_by is for questions: forecasts of series are tested in blocks'
        USING ERRCODE = 'invalid_parameter_value';
    ELSE
        PERFORM skill._require_model(a, only_series), skill._require_model(b, only_series);
        SELECT
            coalesce(d.n, 0) AS n, NULL::float8 AS brier_a, NULL::float8 AS brier_b, d.difference,
            d.difference - test.margin AS low, d.difference + test.margin AS high, test.p_value,
            d.std_error, 'block'::text AS clustered_by, d.clusters, d.df, test.obstacle,
            d.error_a, d.error_b
        INTO t
        FROM skill._series_differences(a, b, only_series) AS d,
            skill._t_test(d.n, d.difference, d.std_error, d.df, 'forecast', 'block') AS test;
    END IF;

    RETURN QUERY
    SELECT
        t.n, t.brier_a, t.brier_b, t.difference, t.low, t.high, t.p_value,
        coalesce(t.obstacle, skill._pair_verdict(a, b, t.difference, t.p_value)),
        t.std_error, t.clustered_by, t.clusters, t.df,
        CASE WHEN to_go = 0 THEN CASE WHEN t.difference < 0 THEN a ELSE b END END, to_go,
        t.error_a, t.error_b
    FROM skill._questions_to_go(
        t.n, CASE WHEN t.p_value < 1 THEN t.difference / t.std_error END, t.df,
        (SELECT confidence FROM skill.policy)) AS to_go;
END
$$;

COMMENT ON FUNCTION skill.compare IS
'Two sources on the questions that both answered. difference is brier_a - brier_b: below 0, a did
better. The interval and two-sided p_value allow for questions of one event or one day; cluster_by
takes event, week, month, quarter, year or question instead. If they are NULL, see verdict. They are
for one look. settled names the better source by a test that may be repeated every night, and
questions_to_go is how many more that would take at today''s gap.
The name published stands for skill.published, unless a source has it.
Models of series have error_a and error_b in place of the Briers. series names one, or is '''' for
all; two models that do not both answer questions need neither.';
