CREATE OR REPLACE VIEW skill._choice_offers AS
WITH forecasts AS NOT MATERIALIZED (
    SELECT
        question_id,
        member,
        age,
        merit,
        log_weight,
        forecast_at,
        array_agg(option) AS named,
        array_agg(CASE WHEN counts THEN skill._flushed(probability) END) AS given,
        sum(probability) FILTER (WHERE counts) AS total,
        (
            bool_and(counts OR probability IS NULL)
            AND NOT skill._has_repeats(array_agg(option))
            AND skill._sums_to_one(sum(probability) FILTER (WHERE counts))
        ) IS TRUE AS counts
    FROM skill._offers AS o
    WHERE is_choice AND NOT EXISTS (
            SELECT FROM skill._forecasts() AS ruled_out
            WHERE ruled_out.is_choice
                AND ruled_out.is_resolved
                AND ruled_out.question_id = o.question_id
                AND ruled_out.option = o.option
        )
    GROUP BY question_id, member, age, merit, log_weight, forecast_at
),

-- A forecast that may not be used adds no option, unless there is no other kind.
questions AS (
    SELECT
        f.question_id,
        coalesce(
            array_agg(DISTINCT o.option) FILTER (WHERE f.counts), array_agg(DISTINCT o.option)
        ) AS names
    FROM forecasts AS f, unnest(f.named) AS o (option)
    GROUP BY f.question_id
)

SELECT
    f.question_id,
    o.option,
    f.member,
    f.age,
    f.merit,
    f.log_weight,
    f.forecast_at,
    f.counts AND cardinality(q.names) > 1 AS counts,
    cardinality(q.names) AS options,
    CASE WHEN f.counts THEN coalesce(f.given[array_position(f.named, o.option)] / f.total, 0) END
        AS probability
FROM forecasts AS f
INNER JOIN questions AS q ON f.question_id = q.question_id
CROSS JOIN unnest(q.names) AS o (option);

COMMENT ON VIEW skill._choice_offers IS
'skill._offers for choice questions: a forecast counts whole or not at all, is rescaled, and gives 0
to an option that it leaves out.';
