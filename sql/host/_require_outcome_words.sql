CREATE OR REPLACE FUNCTION skill._require_outcome_words(host regclass, outcome text, settings jsonb)
RETURNS void
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    labels text := array_to_string(skill._labels(host, outcome), ', ');
    family text := (SELECT c.family FROM skill._host_columns(host) AS c WHERE c.name = outcome);
    hint constant text := 'Bind lists that share nothing: yes=won,true no=lost void=annulled';
    given record;
BEGIN
    IF '' IN (btrim(settings ->> 'yes'), btrim(settings ->> 'no')) THEN
        RAISE 'yes and no must each name an outcome' USING ERRCODE = 'FS001', HINT = hint;
    END IF;
    FOR given IN
        SELECT
            word,
            array_agg(DISTINCT role) AS meanings,
            bool_or(settings ->> role <> by_default) AS is_own
        FROM skill._roles, unnest(skill._as_words(settings ->> role)) AS word
        WHERE role IN ('yes', 'no', 'void')
        GROUP BY word ORDER BY word
    LOOP
        IF given.word = '' THEN
            RAISE 'yes, no or void has an empty word' USING ERRCODE = 'FS001', HINT = hint;
        ELSIF cardinality(given.meanings) > 1 THEN
            RAISE 'the outcome "%" would mean both %', given.word,
                array_to_string(given.meanings, ' and ')
            USING ERRCODE = 'FS001', HINT = hint;
        ELSIF given.is_own AND (
            given.word <> ALL (skill._as_words(labels)) AND labels IS NOT NULL
            OR given.word !~ '^-?(0|[1-9][0-9]*)([.][0-9]+)?$' AND family = 'number')
        THEN
            RAISE 'column "%" can only hold %, but % has "%"', outcome,
                coalesce(labels, 'numbers such as -1 or 0.5'), given.meanings[1], given.word
            USING ERRCODE = 'FS001', HINT = hint;
        END IF;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._require_outcome_words IS
'Raises an error unless each word of yes, no and void has one meaning, and fits the column.';
