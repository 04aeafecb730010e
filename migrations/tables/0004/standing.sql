ALTER TABLE skill._standing
ADD COLUMN is_series boolean NOT NULL GENERATED ALWAYS AS (series <> '') STORED;

COMMENT ON COLUMN skill._standing.is_series IS 'Whether its subject is a series, or the questions.';
