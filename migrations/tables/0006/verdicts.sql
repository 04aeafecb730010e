ALTER TABLE skill._standing
ADD COLUMN cause text,
ADD COLUMN grounds jsonb,
ADD COLUMN mendable text;

COMMENT ON COLUMN skill._standing.cause IS 'Which rule put it out; NULL unless it is out.';
COMMENT ON COLUMN skill._standing.grounds IS
'The figures that its verdict rests on. A final retirement keeps those that made it final.';
COMMENT ON COLUMN skill._standing.mendable IS
'Its diagnosis, if poor skill keeps it out and a correction would mend that.';

UPDATE skill._standing SET cause = 'operator'
WHERE final AND final_n IS NULL;

ALTER TABLE skill._leaderboard ADD COLUMN answered float8;

-- Unlike the stored answers, this cannot be worked out again from the host's rows.
CREATE TABLE skill._seen_resolved (
    fingerprint bigint NOT NULL, -- As in skill._fact_store.
    binding integer NOT NULL, -- A hash of the binding that the rows were read by.
    question_id text NOT NULL,
    resolved_at timestamptz,
    -- For each of its rows, a hash of the source's name, and one of what the row says.
    signers integer[] NOT NULL,
    marks integer[] NOT NULL,
    -- The sources that have answered since it was first seen resolved, and when each was found.
    late text[],
    found_at timestamptz[],
    PRIMARY KEY (fingerprint, binding)
);

-- Hashes do not compress.
ALTER TABLE skill._seen_resolved
ALTER signers SET STORAGE EXTERNAL,
ALTER marks SET STORAGE EXTERNAL;

COMMENT ON TABLE skill._seen_resolved IS
'What was on record of each resolved question at the last refresh or check.';
