CREATE TABLE skill._published (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    question_id text NOT NULL,
    probability float8 CHECK (probability BETWEEN 0 AND 1),
    members bigint NOT NULL,
    published_at timestamptz NOT NULL,
    by_option jsonb CHECK (
        jsonb_typeof(by_option) = 'object'
        AND NOT by_option @? 'strict $.* ? (@.type() != "number" || @ < 0 || @ > 1)'
    ),
    CHECK (num_nonnulls(probability, by_option) = 1)
);

-- A B-tree would refuse a long question.
CREATE INDEX published_by_question ON skill._published USING hash (question_id);

COMMENT ON TABLE skill._published IS 'The rows behind skill.published. Only ever added to.';

CREATE TABLE skill._publishing (
    only_row boolean PRIMARY KEY DEFAULT TRUE CHECK (only_row),
    turn text NOT NULL DEFAULT pg_current_xact_id()::text
);

COMMENT ON TABLE skill._publishing IS 'The row that each publish writes, so that they take turns.';
