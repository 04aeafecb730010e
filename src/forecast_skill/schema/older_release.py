"""What the older release would misread, or show to the wrong role, after a downgrade."""

from collections.abc import Collection

from forecast_skill.schema.scripts import execute, is_set

# Revision 0004 looks for what 0003 would misread only if it can read the host.
_REQUIRE_A_READABLE_HOST = """
DO $$ BEGIN
    IF coalesce(skill._bound('option'), skill._bound('closes_at')) IS NOT NULL
        AND skill._binding_problem() IS NOT NULL
    THEN
        RAISE 'cannot tell if revision 0003 would misread choice questions or late forecasts, '
            'since %', skill._binding_problem()
        USING ERRCODE = 'FS001', HINT = 'Bind the new name first: forecast-skill bind ROLE=NAME';
    END IF;
END $$"""

#: For each revision, the roles that it added, and rows of the host that use them.
_USES = {
    "0005": {
        "event": "WHERE event IS NOT NULL",
        "withdrawn_at": "WHERE withdrawn_at IS NOT NULL",
        # The catch-all matters only where a forecast leaves out one of its question's options.
        "other": """WHERE is_choice GROUP BY question_id
            HAVING skill._catch_all(array_agg(DISTINCT option)) IS NOT NULL AND count(*)
                < count(DISTINCT option) * count(DISTINCT (forecaster, forecast_at))""",
    },
    "0006": {"question_weight": "WHERE question_weight <> 1"},
}
_FIND_WHAT_IT_MISREADS = """
    BEGIN
        SET LOCAL row_security = off;
        SELECT 'pass over ' || string_agg(role || '=' || skill._bound(role), ' and ')
            || ', which your rows use, and so misjudge sources'
        INTO misread FROM (VALUES {uses}) AS roles (role, is_used) WHERE is_used;
    -- The binding is broken, or some rows are hidden from us.
    EXCEPTION WHEN OTHERS THEN
        SELECT 'pass over ' || string_agg(role || '=' || value, ' and ' ORDER BY role)
            || ', which your rows may use (' || SQLERRM || ')'
        INTO misread
        FROM skill._binding WHERE role IN ({roles}) AND role <> 'other' AND value IS NOT NULL;
    END;"""

_FIND_WHO_WOULD_SEE_TOO_MUCH = """
    SELECT 'show stored results to ' || string_agg(quote_ident(rolname), ', ' ORDER BY rolname)
        || ', from whom row security hides forecasts'
    INTO exposed
    FROM pg_roles AS r
    WHERE CASE WHEN rolname !~ '^pg_' AND has_schema_privilege(r.oid, 'skill', 'USAGE') AND EXISTS (
        SELECT FROM pg_class AS c
        WHERE CASE WHEN relnamespace = 'skill'::regnamespace AND relkind IN ('r', 'v') AND {opened}
            THEN has_any_column_privilege(r.oid, c.oid, 'SELECT') END)
    THEN skill._hidden_from(rolname) IS NOT NULL END;"""
# In revision 0005 these two views are tables. That release takes them from a restricted role only
# if `grant` gave the access.
_OPEN_IN_0005 = """relname IN ('source', 'check_run') AND EXISTS (
    SELECT FROM skill._grants_on(c.oid)
    WHERE skill._inherits(r.oid, grantee)
        AND pg_get_userbyid(grantee) NOT IN (SELECT role FROM skill.grantees))"""

_REFUSE = """
DO $$ DECLARE misread text; exposed text; risks text[]; BEGIN
    {search}
    risks := ARRAY(
        SELECT 'misreading' WHERE misread IS NOT NULL
        UNION ALL
        SELECT 'exposure' WHERE exposed IS NOT NULL);
    IF cardinality(risks) > 0 THEN
        RAISE 'the older release would %', concat_ws('; and would ', misread, exposed)
        USING ERRCODE = 'FS001', HINT = format(
            'Nothing was changed. To accept that, pass --allow-%s to forecast-skill, '
            'or -x allow_%s=true to alembic.',
            array_to_string(risks, ' --allow-'), array_to_string(risks, '=true -x allow_'));
    END IF;
END $$"""


def refuse_to_harm(undone: Collection[str]) -> None:
    """Before a downgrade that leaves some release installed, and undoes these revisions."""
    if "0004" in undone:
        execute(_REQUIRE_A_READABLE_HOST)
    search = []
    lost = {role: rows for step in _USES if step in undone for role, rows in _USES[step].items()}
    if lost and not is_set("allow_misreading"):
        uses = (
            f"('{role}', EXISTS (SELECT FROM skill._host_rows() {lost[role]}))" for role in lost
        )
        roles = ", ".join(f"'{role}'" for role in lost)
        search.append(_FIND_WHAT_IT_MISREADS.format(uses=", ".join(uses), roles=roles))
    if {"0005", "0006"} & set(undone) and not is_set("allow_exposure"):
        opened = "TRUE" if "0005" in undone else _OPEN_IN_0005
        search.append(_FIND_WHO_WOULD_SEE_TOO_MUCH.format(opened=opened))
    execute(_REFUSE.format(search="".join(search)))
