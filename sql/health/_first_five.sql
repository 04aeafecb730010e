CREATE OR REPLACE FUNCTION skill._first_five(findings text[], total bigint DEFAULT NULL)
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN array_to_string(findings[:5], ', ')
|| coalesce(
    '; ' || nullif(greatest(coalesce(total, cardinality(findings)) - 5, 0), 0) || ' more',
    ''
);

COMMENT ON FUNCTION skill._first_five IS
'A list as text, cut short with a count of the rest. Given its total, its start is enough.';
