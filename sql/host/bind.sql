CREATE OR REPLACE FUNCTION skill.bind(changes jsonb DEFAULT '{}')
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    roles text[] := ARRAY(SELECT role FROM skill._roles ORDER BY position);
    unknown text := (
        SELECT min(key) FROM jsonb_object_keys(changes) AS key WHERE key <> ALL (roles));
    choices jsonb;
    host regclass;
    binding jsonb;
    need record;
BEGIN
    IF unknown IS NOT NULL THEN
        RAISE 'there is no role "%" to bind (there are: %)', unknown, array_to_string(roles, ', ')
        USING ERRCODE = 'FS001';
    END IF;
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    -- What was chosen before still holds; every other role looks for its default again.
    SELECT coalesce(jsonb_object_agg(role, coalesce(value, '')), '{}') || changes INTO choices
    FROM skill._binding WHERE chosen OR role = 'table';
    host := skill._find_host(choices ->> 'table');

    SELECT jsonb_object_agg(
        role, skill._choose_column(host, role, choices ->> role) ORDER BY position)
    INTO binding FROM skill._roles WHERE families IS NOT NULL;
    SELECT binding || skill._choose_settings(host, binding, choices) || jsonb_build_object(
        'table', format('%s.%I', relnamespace::regnamespace, relname))
    INTO binding FROM pg_class WHERE oid = host;

    DELETE FROM skill._binding;
    INSERT INTO skill._binding (role, value, chosen)
    SELECT key, value, choices ? key FROM jsonb_each_text(binding);

    FOR need IN
        SELECT key, value, role FROM skill._policy_needs AS n, unnest(n.unbound) AS role
        WHERE (SELECT to_jsonb(p) FROM skill.policy AS p) -> key = value
    LOOP
        RAISE WARNING 'Warning: the policy''s % = % needs the role %. Nothing can be scored until '
            'you bind it or change the policy.', need.key, need.value, need.role;
    END LOOP;
    PERFORM skill._add_forecaster(host)
    WHERE skill._is_table(host) AND binding ->> 'forecaster' = 'forecaster';
    PERFORM skill._write_adapter();
    PERFORM skill._renew_grants();
    PERFORM skill._warn_of_exposure();
END
$$;

COMMENT ON FUNCTION skill.bind IS
'Says which host column plays which role, as in skill.bind(''{"question": "qid"}'').';

REVOKE ALL ON FUNCTION skill.bind FROM public;
