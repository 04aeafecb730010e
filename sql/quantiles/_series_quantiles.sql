CREATE OR REPLACE FUNCTION skill._series_quantiles()
RETURNS SETOF skill.series_quantile
LANGUAGE sql STABLE
AS $$ SELECT * FROM skill.series_quantile $$;

COMMENT ON FUNCTION skill._series_quantiles IS
'The table as the caller sees it. A view would read it as its owner, past any row security.';
