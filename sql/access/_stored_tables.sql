CREATE OR REPLACE VIEW skill._stored_tables AS
SELECT
    oid::regclass AS stored,
    relrowsecurity AS has_own_policies
FROM pg_class
WHERE relnamespace = 'skill'::regnamespace AND relname IN (
        '_source', '_check_run', '_standing', '_history', '_leaderboard', '_published', '_fits',
        '_weight_history', '_fact_store', '_answer_store', '_seen_resolved'
    );

COMMENT ON VIEW skill._stored_tables IS
'The tables that hold what we learnt from the forecasts. Code reads them through views that ask
skill._hidden_from.';
