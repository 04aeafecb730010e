ALTER TABLE skill._standing
ADD COLUMN is_series boolean NOT NULL GENERATED ALWAYS AS (series <> '') STORED,
ADD COLUMN reinstated boolean NOT NULL
GENERATED ALWAYS AS (num_nonnulls(fresh_after, fresh_after_row) > 0) STORED;

COMMENT ON COLUMN skill._standing.is_series IS 'Whether its subject is a series, or the questions.';
COMMENT ON COLUMN skill._standing.reinstated IS 'Whether its record was started afresh.';

ALTER TABLE skill.check_run ADD COLUMN warnings jsonb NOT NULL DEFAULT '{}';

COMMENT ON COLUMN skill.check_run.warnings IS 'The detail of each of its probes that was not ok.';
