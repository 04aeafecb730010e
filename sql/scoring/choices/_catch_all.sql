CREATE OR REPLACE FUNCTION skill._catch_all(options text[])
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
    SELECT min(option COLLATE "C") FROM unnest(options) AS option
    WHERE skill._as_word(option) = any((SELECT skill._as_words(skill._bound('other')))::text[])
);

COMMENT ON FUNCTION skill._catch_all IS 'The option that stands for all those not named, or NULL.';
