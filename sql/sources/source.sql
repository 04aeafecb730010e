CREATE OR REPLACE VIEW skill.source AS
SELECT
    forecaster,
    kind,
    knowledge_cutoff,
    in_use,
    pinned,
    retired_because,
    replaces
FROM skill._source
WHERE (SELECT skill._require_all_rows(current_user));

COMMENT ON VIEW skill.source IS 'What operators have said of a source. Scoring needs no row here.';
COMMENT ON COLUMN skill.source.forecaster IS 'The source.';
COMMENT ON COLUMN skill.source.kind IS 'model, agent, human, or reference (scored, never judged).';
COMMENT ON COLUMN skill.source.knowledge_cutoff IS 'Answers known by this day''s end do not count.';
COMMENT ON COLUMN skill.source.in_use IS 'Whether the engine uses it, whatever its standing.';
COMMENT ON COLUMN skill.source.pinned IS 'Whether series that it takes up later start pinned.';
COMMENT ON COLUMN skill.source.retired_because IS 'If set, series that it takes up start retired.';
COMMENT ON COLUMN skill.source.replaces IS 'The earlier version, whose place it has taken.';
