CREATE OR REPLACE FUNCTION skill._union(lists jsonb)
RETURNS text[]
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (
    SELECT array_agg(DISTINCT word COLLATE "C" ORDER BY word COLLATE "C")
    FROM jsonb_array_elements_text(jsonb_path_query_array(lists, '$[*][*] ? (@ != null)')) AS word
);

COMMENT ON FUNCTION skill._union IS 'The words of a list of lists, in order; NULL with none.';
