-- Both tables are derived from the host's rows, and either may be emptied at any time.
CREATE TABLE skill._fact_store (
    fingerprint bigint PRIMARY KEY, -- Of its rows.
    question text NOT NULL, -- As in skill._rows.
    question_id text,
    topic text,
    event text,
    is_choice boolean,
    is_resolved boolean,
    reason text, -- Why it counts for nobody, once it is resolved.
    outcome boolean,
    opened_at timestamptz,
    first_at timestamptz, -- Of the first forecast that can count.
    closes_at timestamptz,
    resolved_at timestamptz,
    options text[],
    winner text,
    is_catch_all boolean, -- Whether the winner is; NULL if no option is.
    ruled_out text[],
    is_asked_again boolean, -- A forecast came after its resolution, with a later one of its own.
    weight float8,
    has_percent_sources boolean, -- Anywhere in the office.
    has_repeated_instants boolean -- NULL until it is stored.
);

COMMENT ON TABLE skill._fact_store IS 'Each question''s facts, as of the last refresh or check.';

CREATE TYPE skill._span AS (
    -- Parts of its question's life, from 0 to 1. These three are NULL unless it counts.
    stands_from float8,
    stands_until float8,
    loss float8,
    probability float8, -- Of YES, or of the winner.
    forecast_at timestamptz,
    withdrawn_at timestamptz,
    is_last boolean, -- Of those that count.
    has_stood boolean, -- So that an ensemble could have used it.
    -- Of each of the question's options.
    chances float8[] -- noqa: LT01
);

COMMENT ON TYPE skill._span IS 'One forecast of a stored answer.';

CREATE TABLE skill._answer_store (
    fingerprint bigint NOT NULL, -- Of its question's rows and schedule.
    key bigint NOT NULL, -- A hash of the next two, which can be NULL or too long for an index.
    forecaster text,
    copy bigint, -- Tells apart rows that have no question.
    -- Of the forecasts that count, without a tail. The next two are sums, weighted by share.
    covered float8,
    loss float8,
    probability float8,
    forecast_at timestamptz, -- Of the first.
    forecasts integer,
    host_rows integer,
    -- Of the last of those. Its source's whole record can lengthen it, or leave it out.
    last_loss float8,
    last_probability float8,
    last_rows integer,
    longest_tail float8, -- In seconds; NULL unless a forecast stood at an early resolution.
    -- What the answer shows of its source's habits. Times are in seconds.
    stood float8,
    first_stood float8,
    updates integer,
    is_first_updated boolean,
    is_first_standing boolean, -- At an early resolution.
    -- Of all its rows.
    first_at timestamptz,
    reasons text[], -- For each forecast that does not count.
    reason_rows integer[], -- The host rows of each of those.
    -- The keys of the last row that counts and, if they count equally, of the one before it.
    row_serial numeric,
    row_label text,
    earlier_serial numeric,
    earlier_label text,
    spans skill._span[],
    PRIMARY KEY (fingerprint, key)
);

-- Compressing would take longer than scoring.
ALTER TABLE skill._answer_store ALTER spans SET STORAGE EXTERNAL;

COMMENT ON TABLE skill._answer_store IS
'What each source said on each question, as of the last refresh or check.';
