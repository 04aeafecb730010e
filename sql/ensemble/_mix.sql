CREATE OR REPLACE FUNCTION skill._mix(weighted_sum float8, total_weight float8, otherwise float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(weighted_sum / nullif(total_weight, 0), otherwise);

COMMENT ON FUNCTION skill._mix IS
'The weighted mean of the members that answered, or that other figure if none has weight.';
