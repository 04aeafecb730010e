-- A figure that is withdrawn is NULL, or null for each of its options.
ALTER TABLE skill._published
DROP CONSTRAINT _published_check,
DROP CONSTRAINT _published_by_option_check,
ADD CONSTRAINT _published_check CHECK (num_nonnulls(probability, by_option) <= 1),
ADD CONSTRAINT _published_by_option_check CHECK (
    jsonb_typeof(by_option) = 'object'
    AND NOT by_option @? 'strict $.* ? (@ != null && (@.type() != "number" || @ < 0 || @ > 1))'
);
