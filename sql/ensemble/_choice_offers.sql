CREATE OR REPLACE VIEW skill._choice_offers AS
WITH forecasts AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY question_id, counts, named) = 1 AS is_novel
    FROM skill._offers()
    WHERE is_choice
),

-- A forecast that may not be used adds no option, unless there is no other kind.
offered AS (
    SELECT
        *,
        skill._union(coalesce(
            jsonb_agg(named) FILTER (WHERE counts AND is_novel) OVER question,
            jsonb_agg(named) FILTER (WHERE is_novel) OVER question
        )) AS names
    FROM forecasts
    WINDOW question AS (PARTITION BY question_id)
)

SELECT
    f.question_id,
    o.option,
    f.member,
    f.age,
    f.merit,
    f.log_weight,
    f.copy_group,
    f.priority,
    f.forecast_at,
    f.counts AND cardinality(f.names) > 1 AS counts,
    cardinality(f.names) AS options,
    CASE WHEN f.counts THEN skill._chance_of(o.option, f.named, f.given) / f.total END
        AS probability
FROM offered AS f, unnest(f.names) AS o (option);

COMMENT ON VIEW skill._choice_offers IS
'skill._offers for each option of a choice question. A forecast is rescaled, and gives 0 to an
option that it leaves out.';
