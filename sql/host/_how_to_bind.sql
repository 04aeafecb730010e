CREATE OR REPLACE FUNCTION skill._how_to_bind(host regclass, spec skill._roles)
RETURNS text
LANGUAGE sql STABLE
AS $$
    SELECT concat(
        format(CASE
            WHEN skill._bound('table') IS NULL THEN
                'Bind it: alembic -x bind.%1$s=COLUMN upgrade head, '
                'or forecast-skill upgrade --bind %1$s=COLUMN'
            ELSE 'Bind it: forecast-skill bind %s=COLUMN'
        END, spec.role),
        CASE WHEN NOT spec.required THEN ' (an empty name leaves it unbound)' END,
        CASE WHEN spec.role IN ('probability', 'outcome') THEN format(
            E'\nIf it is in another table or inside JSON, bind a view (docs/binding.md has two):\n'
            '  CREATE SCHEMA scoring;  -- In public, default privileges may open it to anybody.\n'
            '  CREATE VIEW scoring.forecasts AS SELECT f.*, %s;\n'
            '  forecast-skill upgrade --bind table=scoring.forecasts --bind forecaster=COLUMN',
            format(CASE spec.role
                WHEN 'outcome' THEN
                    E'q.COLUMN AS %s\n  FROM %s AS f JOIN QUESTIONS AS q ON q.id = f.question_id'
                ELSE E'CASE jsonb_typeof(f.COLUMN -> ''KEY'')\n'
                    '  WHEN ''number'' THEN (f.COLUMN -> ''KEY'')::numeric END AS %s FROM %s AS f'
            END, spec.by_default, host))
        END)
$$;

COMMENT ON FUNCTION skill._how_to_bind IS 'The way out for a role that has no fitting column.';
