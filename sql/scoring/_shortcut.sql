CREATE OR REPLACE VIEW skill._shortcut AS
SELECT
    NULL::bigint[] AS repeated,
    NULL::bigint[] AS finalists
WHERE FALSE;

COMMENT ON VIEW skill._shortcut IS
'The type of what spares a pass over all rows most of its sorting, and changes no result. Either may
be NULL. repeated has the answer key of every yes/no row that is not its source''s only one on its
question. finalists has the instant key of every yes/no row that "latest" or "first" might choose.';
