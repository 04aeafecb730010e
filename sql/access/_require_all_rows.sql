CREATE OR REPLACE FUNCTION skill._require_all_rows(reader name, in_series boolean DEFAULT NULL)
RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE
-- Its caller may have been granted one view, and nothing else.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    secured constant text := skill._hidden_from(reader, in_series);
BEGIN
    IF secured IS NOT NULL THEN
        RAISE 'this comes from all rows of %, and row-level security may hide some from %',
            secured, reader
        USING ERRCODE = 'insufficient_privilege', HINT =
            'Live views, such as skill.leaderboard_for(), score the rows that you may see. To read '
            'this, a role needs a policy USING (true) or BYPASSRLS; or bind a view that is owned '
            'by the table''s owner.';
    END IF;
    RETURN TRUE;
END
$$;

COMMENT ON FUNCTION skill._require_all_rows IS
'Raises an error if rows could be hidden from that role. Returns true, for the WHERE of a view.';

GRANT EXECUTE ON FUNCTION skill._require_all_rows TO public;
