-- Unlogged, so that no publication sends its rows to a subscriber that has no such table.
CREATE UNLOGGED TABLE skill._swap_kept_grants (LIKE skill._swap_grants);
