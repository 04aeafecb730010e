-- A table cannot ask who reads it, as a view does, without row security of its own; and that would
-- fail the backups of every host. So views take over these two names.
ALTER TABLE skill.source RENAME TO _source;
ALTER TABLE skill.check_run RENAME TO _check_run;
