CREATE OR REPLACE VIEW skill._choice AS
SELECT
    NULL::float8 AS loss,
    NULL::integer AS host_rows,
    NULL::integer AS question,
    NULL::integer AS options,
    NULL::integer AS family,
    NULL::integer AS answer,
    NULL::text AS winner
WHERE FALSE;

COMMENT ON VIEW skill._choice IS
'The type of what a choice forecast has and a yes/no one lacks. Questions, families (the same
options) and answers (the same family and winner) are numbered from 1, for one snapshot.';
