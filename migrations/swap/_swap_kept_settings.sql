CREATE UNLOGGED TABLE skill._swap_kept_settings (name text, kind text, clause text);
