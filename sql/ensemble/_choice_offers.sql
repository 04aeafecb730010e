CREATE OR REPLACE VIEW skill._choice_offers AS
WITH forecasts AS (
    SELECT
        o.question_id,
        o.member,
        o.age,
        o.merit,
        o.log_weight,
        o.forecast_at,
        rest.named,
        rest.given,
        rest.total,
        (o.counts AND rest.is_sound AND skill._sums_to_one(rest.total)) IS TRUE AS counts
    FROM skill._offers AS o,
        LATERAL (
            SELECT
                array_agg(option) AS named,
                array_agg(p) AS given,
                sum(p) FILTER (WHERE p BETWEEN 0 AND 1) AS total,
                bool_and(p BETWEEN 0 AND 1) AND count(DISTINCT option) = count(*) AS is_sound
            FROM unnest(o.options, o.probabilities) AS said (option, p)
            WHERE (option = any(o.ruled_out)) IS NOT TRUE
        ) AS rest
    WHERE o.kind = 'choice'
),

-- A forecast that may not be used adds no option, unless there is no other kind.
offered AS (
    SELECT
        *,
        skill._union(coalesce(
            jsonb_agg(named) FILTER (WHERE counts AND is_novel) OVER question,
            jsonb_agg(named) FILTER (WHERE is_novel) OVER question
        )) AS names
    FROM (
        SELECT
            *,
            row_number() OVER (PARTITION BY question_id, counts, named) = 1 AS is_novel
        FROM forecasts
    ) AS lists -- noqa: ST05
    WINDOW question AS (PARTITION BY question_id)
)

SELECT
    f.question_id,
    o.option,
    f.member,
    f.age,
    f.merit,
    f.log_weight,
    f.forecast_at,
    f.counts AND cardinality(f.names) > 1 AS counts,
    cardinality(f.names) AS options,
    CASE WHEN f.counts THEN skill._chance_of(o.option, f.named, f.given) / f.total END
        AS probability
FROM offered AS f, unnest(f.names) AS o (option);

COMMENT ON VIEW skill._choice_offers IS
'skill._offers for choice questions: a forecast counts whole or not at all, is rescaled, and gives 0
to an option that it leaves out.';
