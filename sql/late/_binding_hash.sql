CREATE OR REPLACE VIEW skill._binding_hash AS
SELECT hashtext(string_agg(role || '=' || value, ' ' ORDER BY role)) AS binding
FROM skill._binding;

COMMENT ON VIEW skill._binding_hash IS 'One row: a number that changes with the binding.';
