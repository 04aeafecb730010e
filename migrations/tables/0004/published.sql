CREATE TABLE skill._published (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    question_id text NOT NULL,
    probability float8 NOT NULL CHECK (probability BETWEEN 0 AND 1),
    members bigint NOT NULL,
    published_at timestamptz NOT NULL
);

-- A B-tree would refuse a long question.
CREATE INDEX published_by_question ON skill._published USING hash (question_id);

COMMENT ON TABLE skill._published IS 'The rows behind skill.published. Only ever added to.';

CREATE TABLE skill._publishing (
    only_row boolean PRIMARY KEY DEFAULT TRUE CHECK (only_row),
    turn text NOT NULL DEFAULT pg_current_xact_id()::text
);

COMMENT ON TABLE skill._publishing IS 'The row that each publish writes, so that they take turns.';
