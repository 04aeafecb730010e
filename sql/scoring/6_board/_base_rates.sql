CREATE OR REPLACE FUNCTION skill._base_rates(sums skill._outcome_sums[], min_questions integer)
RETURNS TABLE (result integer, chance float8, reference_loss float8)
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
AS $$
    WITH families AS (
        SELECT
            *, sum(covered) OVER family AS total, sum(covered * covered) OVER family AS squares,
            -- Hindsight would make the rates of a small family nearly perfect.
            options IS NOT NULL AND sum(questions) OVER family < min_questions AS is_small
        FROM unnest(sums)
        WINDOW family AS (PARTITION BY options, family)
    ),
    sizes AS (
        SELECT
            *,
            sum(covered * is_catch_all::integer) FILTER (WHERE is_small) OVER same_size
            / sum(covered) FILTER (WHERE is_small AND is_catch_all IS NOT NULL) OVER same_size
                AS catch_all_rate
        FROM families
        WINDOW same_size AS (PARTITION BY options)
    )
    SELECT
        result, CASE WHEN is_small THEN small_chance ELSE covered / total END,
        CASE
            WHEN NOT is_small THEN skill._rates_loss(covered, total, squares)
            WHEN is_catch_all IS NULL THEN skill._rates_loss(1, options, options)
            ELSE skill._rates_loss(
                small_chance, 1, catch_all_rate ^ 2 + (1 - catch_all_rate) ^ 2 / (options - 1))
        END
    FROM sizes, LATERAL (
        -- In a small family, the options are alike but for the catch-all.
        SELECT CASE
            WHEN is_catch_all THEN catch_all_rate
            WHEN NOT is_catch_all THEN (1 - catch_all_rate) / (options - 1)
            ELSE 1::float8 / options
        END
    ) AS derived (small_chance)
$$;

COMMENT ON FUNCTION skill._base_rates IS
'What the base rates of those sums give each result, and what they lose on it. A result has its
share of the time covered in its family, so that no constant can beat the rates.';
