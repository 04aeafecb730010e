CREATE OR REPLACE FUNCTION skill._require_one_round(reused bigint, resolved bigint, example text)
RETURNS boolean
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    -- Fewer are mistakes, which count for nobody. To leave out so many would keep only the rounds
    -- that happen to agree.
    IF reused >= greatest(5, resolved / 10.0) THEN
        RAISE '% of % question ids, such as %, are asked again once resolved, and end another way',
            reused, resolved, to_json(example)
        USING ERRCODE = 'FS001', HINT = format(
            E'Give each round an id of its own. If a column tells the rounds apart, bind a view:\n'
            '  CREATE SCHEMA scoring;\n'
            '  CREATE VIEW scoring.rounds AS '
            'SELECT *, concat_ws('' '', %I, COLUMN) AS round_id FROM %s;\n'
            '  forecast-skill bind table=scoring.rounds question=round_id',
            skill._bound('question'), skill._bound('table'));
    END IF;
    RETURN TRUE;
END
$$;

COMMENT ON FUNCTION skill._require_one_round IS
'Raises an error if so many ids stand for a new question in each round.';
