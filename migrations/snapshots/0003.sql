-- Generated from sql/ at a release, and never edited.

-- file: host/_bound
CREATE OR REPLACE FUNCTION skill._bound(role text)
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT b.value FROM skill._binding AS b WHERE b.role = _bound.role
$$;

COMMENT ON FUNCTION skill._bound IS 'What a role is bound to, or NULL.';

-- file: host/_roles
CREATE OR REPLACE VIEW skill._roles (
    position, role, default_column, families, required, without_it, lookalike
) AS
VALUES
(1, 'probability', 'point_probability', ARRAY['number'], TRUE, NULL, 'prob|^p$'),
(2, 'outcome', 'outcome', ARRAY['boolean', 'number', 'text', 'enum'], TRUE, NULL, 'outcome|result'),
(3, 'status', 'status', ARRAY['text', 'enum', 'boolean', 'number'], TRUE, NULL, 'stat'),
(
    4, 'row_key', NULL, ARRAY['number', 'text', 'uuid'], FALSE,
    'ties fall to the forecast''s own values', '^id$|key|serial|seq'
),
(
    5, 'question', 'question_id', ARRAY['text', 'number', 'uuid', 'enum'], FALSE,
    'each row is its own question; no head-to-head, no ensemble forecast',
    'question|^q_?id|event|market'
),
(
    6, 'forecast_at', 'forecast_at', ARRAY['time'], FALSE,
    'no after_resolution check, known reference or evidence',
    'forecast|creat|insert|made|issue|submit|predict'
),
(
    7, 'resolved_at', 'resolved_at', ARRAY['time'], FALSE,
    'no after_resolution or cutoff check, known reference or evidence; '
    || 'order is by forecast_at, else a numeric row_key',
    'resol|settle|clos|decid'
),
(
    8, 'topic', 'topic', ARRAY['text', 'enum', 'number', 'uuid'], FALSE,
    'no slices by topic', 'topic|categ|domain|subject|tag'
);

COMMENT ON VIEW skill._roles IS
'What a host column can be bound as: its usual name, the types it may have, and what a gap costs.';

-- file: host/_host_columns
CREATE OR REPLACE FUNCTION skill._host_columns(host regclass)
RETURNS TABLE (ordinal smallint, name text, type text, family text)
LANGUAGE sql STABLE
AS $$
    SELECT
        a.attnum,
        a.attname::text,
        format_type(a.atttypid, a.atttypmod),
        CASE
            WHEN base.typname IN ('int2', 'int4', 'int8', 'float4', 'float8', 'numeric')
                THEN 'number'
            WHEN base.typname IN ('timestamptz', 'timestamp', 'date') THEN 'time'
            WHEN base.typname = 'uuid' THEN 'uuid'
            WHEN base.typcategory = 'B' THEN 'boolean'
            WHEN base.typcategory = 'S' THEN 'text'
            WHEN base.typcategory = 'E' THEN 'enum'
            ELSE 'other'
        END
    FROM pg_attribute AS a
    JOIN pg_type AS declared ON declared.oid = a.atttypid
    -- A domain is as good as the type under it.
    JOIN pg_type AS base ON base.oid = coalesce(nullif(declared.typbasetype, 0), declared.oid)
    WHERE a.attrelid = host AND a.attnum > 0 AND NOT a.attisdropped
$$;

COMMENT ON FUNCTION skill._host_columns IS
'A table''s columns, each with the family of its type as skill._roles names it.';

-- file: access/_open_schema
CREATE OR REPLACE FUNCTION skill._open_schema(schema regnamespace, role text)
RETURNS void
LANGUAGE plpgsql
AS $$
BEGIN
    IF has_schema_privilege(role, schema, 'USAGE') THEN
        RETURN;
    -- Without the right to, GRANT would only warn.
    ELSIF NOT has_schema_privilege(schema, 'USAGE WITH GRANT OPTION') THEN
        RAISE '% cannot use schema %, and % may not allow it', role, schema, current_user
        USING ERRCODE = 'FS004', HINT = format(
            'As the schema''s owner, run: GRANT USAGE ON SCHEMA %s TO %I', schema, role);
    END IF;
    EXECUTE format('GRANT USAGE ON SCHEMA %s TO %I', schema, role);
END
$$;

COMMENT ON FUNCTION skill._open_schema IS 'Lets a role use a schema, or says who can allow that.';

REVOKE ALL ON FUNCTION skill._open_schema FROM public;

-- file: access/grantees
CREATE OR REPLACE VIEW skill.grantees AS
SELECT
    r.rolname::text AS role,
    a.attname::text AS access
FROM pg_attribute AS a
INNER JOIN pg_class AS c ON a.attrelid = c.oid
CROSS JOIN LATERAL aclexplode(a.attacl) AS acl
INNER JOIN pg_roles AS r ON acl.grantee = r.oid
WHERE a.attrelid = 'skill._access'::regclass AND r.oid <> c.relowner;

COMMENT ON VIEW skill.grantees IS 'Who was given access with skill.grant_access.';
COMMENT ON COLUMN skill.grantees.role IS 'The database role.';
COMMENT ON COLUMN skill.grantees.access IS 'analyst, cron or engine.';

-- file: scoring/_in_slice
CREATE OR REPLACE FUNCTION skill._in_slice(
    resolved_at timestamptz, topic text, since timestamptz, until timestamptz, only_topic text
)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (since IS NULL OR resolved_at >= since)
AND (until IS NULL OR resolved_at < until)
AND (only_topic IS NULL OR topic = only_topic);

COMMENT ON FUNCTION skill._in_slice IS
'Whether a question resolved in [since, until) and has that topic. A NULL limit admits all.';

-- file: analysis/_source_effects
CREATE OR REPLACE FUNCTION skill._source_effects(
    excess float8[], linked integer[], member integer[], panel integer[],
    panel_size integer[], panel_questions float8[]
)
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
-- Taking out the question effects leaves L * effect = excess, where L is the Laplacian of the graph
-- of shared questions. Conjugate gradients solve that in about as many steps as the graph is wide;
-- alternating between source and question means would take the square of that.
DECLARE
    sources integer := cardinality(excess);
    zeros constant float8[] := array_fill(0, ARRAY[sources]);
    effect float8[] := zeros;
    residual float8[] := excess;
    direction float8[] := zeros;
    diagonal float8[] := zeros;
    group_size float8[] := zeros;
    drift float8[];
    image float8[];
    panel_sum float8[];
    unexplained float8;
    energy float8;
    last_energy float8 := 'infinity';
    curvature float8;
BEGIN
    FOR seat IN 1..cardinality(member) LOOP
        diagonal[member[seat]] := diagonal[member[seat]]
            + panel_questions[panel[seat]] * (1 - 1::float8 / panel_size[panel[seat]]);
    END LOOP;
    FOR s IN 1..sources LOOP
        group_size[linked[s]] := group_size[linked[s]] + 1;
        -- Only a source that shares nothing has less, and it has nothing to solve.
        diagonal[s] := greatest(diagonal[s], 0.5);
    END LOOP;

    FOR step IN 1..10 * sources + 100 LOOP
        -- A group's residuals sum to zero but for rounding, which no effect could ever explain.
        drift := zeros;
        FOR s IN 1..sources LOOP
            drift[linked[s]] := drift[linked[s]] + residual[s];
        END LOOP;
        unexplained := 0;
        energy := 0;
        FOR s IN 1..sources LOOP
            residual[s] := residual[s] - drift[linked[s]] / group_size[linked[s]];
            IF abs(residual[s]) < 1e-40 THEN
                residual[s] := 0;  -- Its square must not underflow.
            END IF;
            unexplained := unexplained + abs(residual[s]);
            energy := energy + residual[s] * residual[s] / diagonal[s];
        END LOOP;
        -- No chain is longer than there are sources, so this bounds the error of any gap between
        -- two effects, however weakly they are linked.
        IF unexplained * sources < 1e-8 THEN
            RETURN effect;
        END IF;

        FOR s IN 1..sources LOOP
            direction[s] := residual[s] / diagonal[s] + energy / last_energy * direction[s];
        END LOOP;
        last_energy := energy;

        panel_sum := array_fill(0, ARRAY[cardinality(panel_size)]);
        FOR seat IN 1..cardinality(member) LOOP
            panel_sum[panel[seat]] := panel_sum[panel[seat]] + direction[member[seat]];
        END LOOP;
        image := zeros;
        FOR seat IN 1..cardinality(member) LOOP
            image[member[seat]] := image[member[seat]] + panel_questions[panel[seat]]
                * (direction[member[seat]] - panel_sum[panel[seat]] / panel_size[panel[seat]]);
        END LOOP;

        curvature := 0;
        FOR s IN 1..sources LOOP
            curvature := curvature + direction[s] * image[s];
        END LOOP;
        FOR s IN 1..sources LOOP
            effect[s] := effect[s] + energy / curvature * direction[s];
            residual[s] := residual[s] - energy / curvature * image[s];
        END LOOP;
    END LOOP;
    RAISE 'the adjustment for difficulty did not converge for these % sources', sources
    USING HINT = 'Fit a shorter period or one topic with skill.adjusted_leaderboard_for.';
END
$$;

COMMENT ON FUNCTION skill._source_effects IS
'The least-squares effect of each source, up to a constant in each linked group, from how much more
it lost than the means of its questions. The arrays are as in skill._linked_groups.';

-- file: analysis/_linked_groups
CREATE OR REPLACE FUNCTION skill._linked_groups(sources integer, member integer[], panel integer[])
RETURNS integer[]
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
-- Union-find, in which a parent always has a lower number than its child.
DECLARE
    parent integer[] := ARRAY(SELECT generate_series(1, sources));
    here integer;
    there integer;
BEGIN
    FOR seat IN 2..cardinality(member) LOOP
        CONTINUE WHEN panel[seat] <> panel[seat - 1];
        here := parent[member[seat]];
        there := parent[member[seat - 1]];
        CONTINUE WHEN here = there;
        WHILE parent[here] <> here OR parent[there] <> there LOOP
            parent[here] := parent[parent[here]];
            parent[there] := parent[parent[there]];
            here := parent[here];
            there := parent[there];
        END LOOP;
        parent[greatest(here, there)] := least(here, there);
        parent[member[seat]] := least(here, there);
    END LOOP;

    FOR source IN 1..sources LOOP
        parent[source] := parent[parent[source]];
    END LOOP;
    RETURN parent;
END
$$;

COMMENT ON FUNCTION skill._linked_groups IS
'For each source, the lowest-numbered one that a chain of shared questions leads to. Source
member[i] sits on panel[i], and the seats of one panel are adjacent.';

-- file: scoring/brier_loss
CREATE OR REPLACE FUNCTION skill.brier_loss(probability float8, outcome boolean)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN outcome THEN (1 - probability) * (1 - probability)
    WHEN outcome IS NULL THEN NULL
    -- PostgreSQL raises an error on underflow, and standard errors square the loss once more.
    WHEN probability < 1e-30::float8 THEN 0
    ELSE probability * probability
END;

COMMENT ON FUNCTION skill.brier_loss IS '(probability - outcome)^2: 0 is perfect, 1 is the worst.';

-- file: analysis/_log_beta_half
CREATE OR REPLACE FUNCTION skill._log_beta_half(a float8)
RETURNS float8
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    ratio float8 := 1;
BEGIN
    -- B(a, 1/2) = B(a + 1, 1/2) * (a + 1/2) / a moves a up to where Stirling's series is exact.
    WHILE a < 25 LOOP
        ratio := ratio * (a + 0.5) / a;
        a := a + 1;
    END LOOP;
    RETURN ln(ratio * sqrt(pi() / a)) + 1 / (8 * a) - 1 / (192 * a ^ 3) + 1 / (640 * a ^ 5);
END
$$;

COMMENT ON FUNCTION skill._log_beta_half IS 'ln B(a, 1/2). PostgreSQL has no lgamma() before 18.';

-- file: analysis/_pair_verdict
CREATE OR REPLACE FUNCTION skill._pair_verdict(a text, b text, difference float8, p_value float8)
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT CASE
        WHEN p_value >= 1 - p.confidence THEN 'no clear difference'
        WHEN difference < 0 THEN a || ' is better'
        ELSE b || ' is better'
    END
    FROM skill.policy AS p
$$;

COMMENT ON FUNCTION skill._pair_verdict IS 'A test in words, at the policy''s confidence.';

-- file: analysis/_period_start
CREATE OR REPLACE FUNCTION skill._period_start(instant timestamptz, period text, zone text)
RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN isfinite(instant) THEN date_trunc(period, timezone(zone, instant))::date END;

COMMENT ON FUNCTION skill._period_start IS
'The first day of the period that holds an instant, in that zone. NULL for an infinite one.';

-- file: scoring/brier_index
CREATE OR REPLACE FUNCTION skill.brier_index(brier float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 100 * (1 - sqrt(brier));

COMMENT ON FUNCTION skill.brier_index IS
'100 * (1 - sqrt(Brier)): 100 is perfect, and always saying 0.5 gives 50.';

-- file: leaderboard/_rank_key
CREATE OR REPLACE FUNCTION skill._rank_key(score float8)
RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN round(score::numeric, 12);

COMMENT ON FUNCTION skill._rank_key IS
'A score without the last digits that the order of summing decides, so that equals share a rank.';

-- file: analysis/log_loss
CREATE OR REPLACE FUNCTION skill.log_loss(probability float8, outcome boolean)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    -- greatest() passes over NULL, and would turn a missing forecast into the worst one.
    WHEN num_nulls(probability, outcome) = 0
        THEN -ln(greatest(CASE WHEN outcome THEN probability ELSE 1 - probability END, 1e-6))
END;

COMMENT ON FUNCTION skill.log_loss IS
'-ln(the probability given to what happened), which is clipped at 1e-6: from 0 to 13.8.';

-- file: scoring/skill_score
CREATE OR REPLACE FUNCTION skill.skill_score(loss float8, reference_loss float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN reference_loss = 0 THEN NULL
    -- Rounding error must not make a source that equals its reference look worse than it.
    WHEN abs(1 - loss / reference_loss) <= 1e-9 THEN 0
    ELSE 1 - loss / reference_loss
END;

COMMENT ON FUNCTION skill.skill_score IS
'1 - loss / reference loss; 0 within 1e-9 of zero, and NULL against a perfect reference.';

-- file: ensemble/_weights
CREATE OR REPLACE VIEW skill._weights AS
SELECT
    series,
    forecaster,
    coalesce(
        merit / nullif(sum(merit) OVER members, 0), 1::float8 / count(*) OVER members
    ) AS weight
FROM skill._standing
WHERE in_ensemble
WINDOW members AS (PARTITION BY series);

COMMENT ON VIEW skill._weights IS
'Members by their share of the merit, or equally if none has any. The empty series is yes/no.';

-- file: host/_forecasts
-- The adapter. This file fixes its columns; skill._write_adapter gives it a body for the host.
-- A view in its place would stop the host from changing the types of its own columns.
CREATE OR REPLACE FUNCTION skill._forecasts()
RETURNS TABLE (
    row_serial numeric,
    row_label text,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    is_resolved boolean,
    is_open boolean,
    forecast_at timestamptz,
    resolved_at timestamptz
)
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    RAISE 'no host table is bound' USING ERRCODE = 'FS001', HINT = 'Run: forecast-skill bind';
END
$$;

COMMENT ON FUNCTION skill._forecasts IS
'Every host row under fixed names and types. Its key is row_serial if numeric, else row_label.';

-- file: scoring/_is_named
CREATE OR REPLACE FUNCTION skill._is_named(forecaster text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The first test settles nearly every row, for a fraction of the cost of trimming it.
RETURN forecaster IS NOT NULL AND (ascii(forecaster) > 32 OR btrim(forecaster, E' \t\r\n') <> '');

COMMENT ON FUNCTION skill._is_named IS 'Whether a name is neither NULL nor blank.';

-- file: health/_hours_since_check
CREATE OR REPLACE VIEW skill._hours_since_check AS
SELECT
    round(extract(EPOCH FROM now() - max(checked_at)) / 3600, 1) AS amount,
    coalesce(
        to_char(timezone('UTC', max(checked_at)), '"the last was at" YYYY-MM-DD HH24:MI "UTC"'),
        'none has run'
    ) AS finding
FROM skill.check_run;

COMMENT ON VIEW skill._hours_since_check IS
'The age of the last check; NULL before the first.';

-- file: health/_probes
-- Each probe is the view of its name with a leading underscore, whose amounts add up to its value.
CREATE OR REPLACE VIEW skill._probes (
    position, probe, target, severity, reads_host, needs, advice
) AS
VALUES
(1, 'active_negative_skill', 0, 'fail', TRUE, '{}'::text[], 'worse than the naive reference'),
(2, 'hours_since_check', 36, 'warn', FALSE, '{}', 'run forecast-skill check'),
(3, 'empty_ensemble', 0, 'fail', TRUE, '{}', 'run a check, or pin a source'),
(4, 'new_unattributed', 0, 'warn', TRUE, '{}', 'fix it, then run forecast-skill attribute'),
(5, 'after_resolution', 0, 'warn', TRUE, '{forecast_at,resolved_at}', 'the answer was known'),
(6, 'conflicting_outcomes', 0, 'warn', TRUE, '{question}', 'their rows disagree on the answer'),
(7, 'silent_members', 0, 'warn', TRUE, '{forecast_at}', 'no forecast for 14 days'),
(8, 'unjudged_high_brier', 0, 'warn', TRUE, '{}', 'all outcomes are alike, so no rule applies'),
(9, 'unsupported_retirements', 0, 'warn', FALSE, '{}', 'outcomes changed; consider reinstating'),
(10, 'broken_binding', 0, 'fail', FALSE, '{}', 'run forecast-skill bind');

COMMENT ON VIEW skill._probes IS
'The probes: the most that is healthy, how bad more is, and the roles that yes/no rows need.';

-- file: health/_unsupported_retirements
CREATE OR REPLACE VIEW skill._unsupported_retirements AS
SELECT
    1 AS amount,
    concat_ws(' on ', forecaster, nullif(series, '')) AS finding
FROM skill._standing
WHERE unsupported;

COMMENT ON VIEW skill._unsupported_retirements IS
'Final retirements that the last check would not repeat, now that their rows have changed.';

-- file: host/_lock_host
CREATE OR REPLACE FUNCTION skill._lock_host(host regclass)
RETURNS void
LANGUAGE plpgsql
-- Naming the setting here makes PostgreSQL restore the caller's value on return.
SET lock_timeout = 0
AS $$
DECLARE
    attempts constant integer := 6;
    parts regclass[] := host || ARRAY(
        SELECT relid FROM pg_partition_tree(host) JOIN pg_class ON oid = relid
        WHERE level > 0 AND relkind <> 'f' ORDER BY level, relid);
    part regclass;
    deadline timestamptz;
BEGIN
    FOR attempt IN 1..attempts LOOP
        BEGIN
            -- This mode blocks no reads or writes, so it can wait until autovacuum gives way.
            SET LOCAL lock_timeout = '2s';
            EXECUTE format('LOCK TABLE %s IN SHARE UPDATE EXCLUSIVE MODE', host);
            -- From here on the host's queries queue behind us. A timeout starts afresh for each
            -- lock, so the partitions share one deadline.
            deadline := clock_timestamp() + interval '500ms';
            FOREACH part IN ARRAY parts LOOP
                EXECUTE format('SET LOCAL lock_timeout = %s',
                    greatest(1, ceil(1000 * extract(epoch FROM deadline - clock_timestamp()))));
                EXECUTE format('LOCK TABLE ONLY %s IN ACCESS EXCLUSIVE MODE', part);
            END LOOP;
            -- Foreign partitions and heirs can be locked only through their parent.
            EXECUTE format('LOCK TABLE %s IN ACCESS EXCLUSIVE MODE', host);
            -- A deploy that freezes or loses its network must not keep the lock.
            SET LOCAL idle_in_transaction_session_timeout = '1s';
            RETURN;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            RAISE NOTICE '% is busy (attempt % of %).', host, attempt, attempts;
            PERFORM pg_sleep(1) WHERE attempt < attempts;
        END;
    END LOOP;
    RAISE 'could not lock %: another transaction keeps using it (process %)', host, (
        SELECT coalesce(string_agg(DISTINCT pid::text, ', '), 'unknown')
        FROM pg_locks
        WHERE granted AND pid <> pg_backend_pid() AND relation = ANY (parts)
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
    USING ERRCODE = 'FS002', HINT = 'Nothing was changed. Run this again when it has ended.';
END
$$;

COMMENT ON FUNCTION skill._lock_host IS
'Locks the host table for a change of definition, stalling the host for half a second at a time.';

REVOKE ALL ON FUNCTION skill._lock_host FROM public;

-- file: host/_as_instant
CREATE OR REPLACE FUNCTION skill._as_instant(value timestamptz, zone text, time_of_day time)
RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN value;

CREATE OR REPLACE FUNCTION skill._as_instant(value timestamp, zone text, time_of_day time)
RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN timezone(zone, value);

CREATE OR REPLACE FUNCTION skill._as_instant(value date, zone text, time_of_day time)
RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN timezone(zone, value + time_of_day);

COMMENT ON FUNCTION skill._as_instant(timestamptz, text, time) IS 'An instant, as it is.';
COMMENT ON FUNCTION skill._as_instant(timestamp, text, time) IS 'A clock time, read in the zone.';
COMMENT ON FUNCTION skill._as_instant(date, text, time) IS 'A date, at that time in the zone.';

-- file: host/_as_outcome
CREATE OR REPLACE FUNCTION skill._as_outcome(value boolean)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN value;

CREATE OR REPLACE FUNCTION skill._as_outcome(value float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE value WHEN 1 THEN TRUE WHEN 0 THEN FALSE END;

CREATE OR REPLACE FUNCTION skill._as_outcome(value numeric)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE value WHEN 1 THEN TRUE WHEN 0 THEN FALSE END;

CREATE OR REPLACE FUNCTION skill._as_outcome(value text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN lower(btrim(value)) IN ('yes', 'y', 'true', 't', '1', '1.0') THEN TRUE
    WHEN lower(btrim(value)) IN ('no', 'n', 'false', 'f', '0', '0.0') THEN FALSE
END;

CREATE OR REPLACE FUNCTION skill._as_outcome(value anyenum)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
AS 'SELECT skill._as_outcome(value::text)';

COMMENT ON FUNCTION skill._as_outcome(boolean) IS 'A boolean host outcome, as it is.';
COMMENT ON FUNCTION skill._as_outcome(float8) IS 'Exactly 1 or 0 as yes or no, else NULL.';
COMMENT ON FUNCTION skill._as_outcome(numeric) IS 'The same, without rounding to float8 first.';
COMMENT ON FUNCTION skill._as_outcome(text) IS 'A word for yes or no, else NULL.';
COMMENT ON FUNCTION skill._as_outcome(anyenum) IS 'An enum label for yes or no, else NULL.';

-- file: host/_as_probability
CREATE OR REPLACE FUNCTION skill._as_probability(value float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN value;

CREATE OR REPLACE FUNCTION skill._as_probability(value numeric)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- One numeric beyond float8's range would otherwise fail every query.
RETURN CASE
    WHEN value BETWEEN 1e-300 AND 1e300 OR value BETWEEN -1e300 AND -1e-300 THEN value::float8
    WHEN abs(value) < 1 THEN 0
    WHEN value IS NOT NULL THEN 'NaN'::float8
END;

COMMENT ON FUNCTION skill._as_probability(float8) IS 'A host probability as float8.';
COMMENT ON FUNCTION skill._as_probability(numeric) IS 'A numeric host probability as float8.';

-- file: host/_choose_settings
CREATE OR REPLACE FUNCTION skill._choose_settings(host regclass, status_column text, chosen jsonb)
RETURNS TABLE (role text, value text)
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    zone text := coalesce(chosen ->> 'timezone', 'UTC');
    comma constant text := '\s*,\s*';
    resolved text[] := regexp_split_to_array(coalesce(chosen ->> 'resolved', 'resolved'), comma);
    open text[] := regexp_split_to_array(coalesce(chosen ->> 'open', 'open,pending'), comma);
    -- Only an enum or a boolean says which statuses exist without a scan of the table.
    labels text[] := (
        SELECT CASE WHEN a.atttypid = 'boolean'::regtype THEN '{true,false}' ELSE (
            SELECT array_agg(enumlabel::text ORDER BY enumsortorder)
            FROM pg_enum WHERE enumtypid = a.atttypid) END
        FROM pg_attribute AS a WHERE a.attrelid = host AND a.attname = status_column);
BEGIN
    -- Names only: PostgreSQL reads an offset such as "+02" with POSIX's reversed sign.
    IF zone <> 'UTC' AND NOT EXISTS (SELECT FROM pg_timezone_names WHERE name = zone) THEN
        RAISE 'there is no time zone "%"', zone
        USING ERRCODE = 'FS001', HINT = 'Give a name from pg_timezone_names, like Europe/Paris.';
    ELSIF '' = ANY (resolved) OR resolved && open THEN
        RAISE 'resolved (%) must name a status, and none that is also open (%)',
            array_to_string(resolved, ','), array_to_string(open, ',')
        USING ERRCODE = 'FS001', HINT = 'Bind them as lists: resolved=done,settled open=new';
    ELSIF NOT resolved <@ labels OR (chosen ->> 'open' <> '' AND NOT open <@ labels) THEN
        RAISE 'column "%" can only hold %, but resolved is % and open is %', status_column,
            array_to_string(labels, ', '), array_to_string(resolved, ','),
            array_to_string(open, ',')
        USING ERRCODE = 'FS001', HINT = 'Bind them: resolved=STATUS open=STATUS';
    END IF;
    RETURN QUERY VALUES
        ('timezone', zone),
        ('resolved', array_to_string(resolved, ',')),
        ('open', array_to_string(open, ','));
END
$$;

COMMENT ON FUNCTION skill._choose_settings IS
'The validated parts of a binding that are not columns: timezone, resolved and open.';

-- file: host/_create_host
CREATE OR REPLACE FUNCTION skill._create_host()
RETURNS regclass
LANGUAGE plpgsql
AS $$
DECLARE
    -- For a role named "skill" our schema leads the search path, but the table is the host's.
    name text := format(
        '%I.forecast_resolution', coalesce(nullif(current_schema(), 'skill'), 'public'));
BEGIN
    EXECUTE format(
        'CREATE TABLE %s (
            id bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
            question_id text,
            topic text,
            point_probability float8,
            outcome boolean,
            status text NOT NULL DEFAULT ''open'',
            forecast_at timestamptz,
            resolved_at timestamptz
        )', name);
    EXECUTE format('CREATE INDEX ON %s (question_id)', name);
    RAISE NOTICE 'No schema has a table forecast_resolution, so % was created.', name;
    RETURN name::regclass;
END
$$;

COMMENT ON FUNCTION skill._create_host IS
'Creates forecast_resolution with the default columns, for a database that has no engine.';

REVOKE ALL ON FUNCTION skill._create_host FROM public;

-- file: host/_our_indexes
CREATE OR REPLACE VIEW skill._our_indexes AS
SELECT
    i.indrelid::regclass AS host,
    c.relname::text AS name,
    format('%s.%I', c.relnamespace::regnamespace, c.relname) AS full_name,
    c.relkind = 'I' AS partitioned,
    -- A restored index over foreign partitions stays invalid, though each of its parts works.
    i.indisvalid OR c.relkind = 'I' AS usable
FROM pg_index AS i
INNER JOIN pg_class AS c ON i.indexrelid = c.oid
WHERE c.relname ~ '^forecast_skill_(source|question)_[0-9a-f]{12}$' AND NOT c.relispartition;

COMMENT ON VIEW skill._our_indexes IS
'The indexes that we built on host tables, finished or not, without those attached to a parent.';

-- file: leaderboard/leaderboard
CREATE OR REPLACE VIEW skill.leaderboard AS
SELECT
    l.rank,
    l.forecaster,
    l.n,
    l.base_rate,
    l.brier,
    l.reference_brier,
    l.skill,
    l.std_error,
    l.brier_index,
    l.refreshed_at,
    -- After a reinstatement the check's interval is of the fresh record, not of this skill.
    CASE WHEN num_nonnulls(s.fresh_after, s.fresh_after_row) = 0 THEN s.skill_low END AS skill_low,
    CASE WHEN num_nonnulls(s.fresh_after, s.fresh_after_row) = 0 THEN s.skill_high END
        AS skill_high,
    s.standing
FROM skill._leaderboard AS l
LEFT JOIN skill._standing AS s ON l.forecaster = s.forecaster AND s.series = ''
ORDER BY l.rank, l.forecaster COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.leaderboard IS 'Sources by Brier skill, as of the last refresh or check.';
COMMENT ON COLUMN skill.leaderboard.rank IS '1 is best. Shared by equal skills; NULL without one.';
COMMENT ON COLUMN skill.leaderboard.forecaster IS 'The source.';
COMMENT ON COLUMN skill.leaderboard.n IS 'Scored questions.';
COMMENT ON COLUMN skill.leaderboard.base_rate IS 'The share of those questions that resolved YES.';
COMMENT ON COLUMN skill.leaderboard.brier IS 'Mean (probability - outcome)^2. Lower is better.';
COMMENT ON COLUMN skill.leaderboard.reference_brier IS 'The base rate''s Brier on the same rows.';
COMMENT ON COLUMN skill.leaderboard.skill IS '1 - brier / reference_brier; NULL if that is 0.';
COMMENT ON COLUMN skill.leaderboard.std_error IS 'Of skill, taking questions as independent.';
COMMENT ON COLUMN skill.leaderboard.brier_index IS '100 * (1 - sqrt(brier)).';
COMMENT ON COLUMN skill.leaderboard.refreshed_at IS 'When the columns before this were computed.';
COMMENT ON COLUMN skill.leaderboard.skill_low IS
'Lower bound of skill at the last check. NULL once reinstated: see skill.standing.';
COMMENT ON COLUMN skill.leaderboard.skill_high IS 'Upper bound of skill at the last check.';
COMMENT ON COLUMN skill.leaderboard.standing IS 'The verdict in skill.standing.';

-- file: scoring/_answer_key
CREATE OR REPLACE FUNCTION skill._answer_key(forecaster text, question_id text)
RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN hashtextextended(question_id, hashtextextended(forecaster, 0));

COMMENT ON FUNCTION skill._answer_key IS
'A hash that all forecasts of one source on one question share. A collision only costs time.';

-- file: series/series_error
CREATE OR REPLACE FUNCTION skill.series_error(kind text, predicted float8, actual float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE kind
    WHEN 'mape' THEN 100 * abs(predicted - actual) / nullif(abs(actual), 0)
    WHEN 'mae' THEN abs(predicted - actual)
    -- Predicting 0 when it is 0 is no error, rather than 0 / 0.
    WHEN 'smape' THEN 200 * abs(predicted - actual) / greatest(abs(predicted) + abs(actual), 1e-300)
END;

COMMENT ON FUNCTION skill.series_error IS
'One forecast''s error: mape (percent of the actual), mae, or smape (percent, 0 to 200).';

-- file: series/record_actual
CREATE OR REPLACE FUNCTION skill.record_actual(series text, target_at timestamptz, value float8)
RETURNS bigint
LANGUAGE plpgsql
AS $$
DECLARE
    filled bigint;
BEGIN
    UPDATE skill.series_forecast AS f SET actual = value
    WHERE f.series = record_actual.series AND f.target_at = record_actual.target_at;
    GET DIAGNOSTICS filled = ROW_COUNT;

    -- No error, since a price feed also reports times that nobody forecast.
    IF filled = 0 THEN
        RAISE WARNING 'no forecast of series "%" has the target %, so nothing was recorded',
            series, target_at;
    END IF;
    RETURN filled;
END
$$;

COMMENT ON FUNCTION skill.record_actual IS
'Fills in or corrects a target''s actual for every model; NULL undoes it. Returns the row count.';

REVOKE ALL ON FUNCTION skill.record_actual FROM public;

-- file: standing/series_standing
CREATE OR REPLACE VIEW skill.series_standing AS
SELECT
    forecaster,
    series,
    standing,
    final,
    in_ensemble,
    reason,
    n,
    skill,
    skill_low,
    skill_high,
    window_skill,
    window_low,
    window_high,
    evidence,
    checked_at,
    pinned
FROM skill._standing
WHERE series <> '';

COMMENT ON VIEW skill.series_standing IS 'The current verdict on each model, series by series.';
COMMENT ON COLUMN skill.series_standing.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_standing.series IS 'The series.';
COMMENT ON COLUMN skill.series_standing.standing IS 'As in skill.standing.';
COMMENT ON COLUMN skill.series_standing.final IS 'Whether it stays retired until reinstated.';
COMMENT ON COLUMN skill.series_standing.in_ensemble IS 'Promoted, on probation, or pinned.';
COMMENT ON COLUMN skill.series_standing.reason IS 'The verdict as a sentence, with its figures.';
COMMENT ON COLUMN skill.series_standing.n IS 'Fully resolved origins in the record.';
COMMENT ON COLUMN skill.series_standing.skill IS 'Skill against the random walk on those origins.';
COMMENT ON COLUMN skill.series_standing.skill_low IS 'Lower bound, by Student''s t on blocks.';
COMMENT ON COLUMN skill.series_standing.skill_high IS 'Upper bound, by Student''s t on blocks.';
COMMENT ON COLUMN skill.series_standing.window_skill IS
'Skill on the last non-overlapping forecasts at the shortest horizon; NULL until there are enough.';
COMMENT ON COLUMN skill.series_standing.window_low IS 'Lower bound of the window''s interval.';
COMMENT ON COLUMN skill.series_standing.window_high IS 'Upper bound of the window''s interval.';
COMMENT ON COLUMN skill.series_standing.evidence IS 'An e-value for trailing the random walk.';
COMMENT ON COLUMN skill.series_standing.checked_at IS 'When the figures were computed.';
COMMENT ON COLUMN skill.series_standing.pinned IS 'Whether it is kept in the ensemble by hand.';

-- file: sources/_likeness
CREATE OR REPLACE FUNCTION skill._likeness(name text, other text)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
AS $$
    SELECT 2 * count(*)::float8 / (length(name) + length(other) + 2)
    FROM generate_series(1, length(name) + 1) AS position
    WHERE strpos(lower(' ' || other || ' '), substr(lower(' ' || name || ' '), position, 2)) > 0
$$;

COMMENT ON FUNCTION skill._likeness IS
'The share of letter pairs that two names have in common. pg_trgm would need an extension.';

-- file: standing/standing_history
CREATE OR REPLACE VIEW skill.standing_history AS
SELECT
    id,
    forecaster,
    nullif(series, '') AS series,
    action,
    from_standing,
    to_standing,
    final,
    reason,
    changed_by,
    changed_at,
    check_id
FROM skill._history
ORDER BY id;

COMMENT ON VIEW skill.standing_history IS 'Every change of standing, and every override.';
COMMENT ON COLUMN skill.standing_history.id IS 'Grows with each entry.';
COMMENT ON COLUMN skill.standing_history.forecaster IS 'The source.';
COMMENT ON COLUMN skill.standing_history.series IS 'The series; NULL for yes/no questions.';
COMMENT ON COLUMN skill.standing_history.action IS
'check, register, retire, reinstate, pin or unpin.';
COMMENT ON COLUMN skill.standing_history.from_standing IS 'The standing before; NULL at first.';
COMMENT ON COLUMN skill.standing_history.to_standing IS 'The standing after.';
COMMENT ON COLUMN skill.standing_history.final IS 'Whether that is a final retirement.';
COMMENT ON COLUMN skill.standing_history.reason IS 'The verdict, or the operator''s reason.';
COMMENT ON COLUMN skill.standing_history.changed_by IS 'The database user who was logged in.';
COMMENT ON COLUMN skill.standing_history.changed_at IS 'When.';
COMMENT ON COLUMN skill.standing_history.check_id IS 'The row of skill.check_run, for a check.';

-- file: standing/standing
CREATE OR REPLACE VIEW skill.standing AS
SELECT
    forecaster,
    standing,
    final,
    in_ensemble,
    reason,
    n,
    skill,
    skill_low,
    skill_high,
    window_skill,
    window_low,
    window_high,
    evidence,
    checked_at,
    pinned
FROM skill._standing
WHERE series = '';

COMMENT ON VIEW skill.standing IS 'The current verdict on each source of yes/no forecasts.';
COMMENT ON COLUMN skill.standing.forecaster IS 'The source.';
COMMENT ON COLUMN skill.standing.standing IS
'promoted, probation, shadow, retired, unranked or reference.';
COMMENT ON COLUMN skill.standing.final IS 'Whether it stays retired until reinstated by hand.';
COMMENT ON COLUMN skill.standing.in_ensemble IS 'Promoted, on probation, or pinned.';
COMMENT ON COLUMN skill.standing.reason IS 'The verdict as a sentence, with its figures.';
COMMENT ON COLUMN skill.standing.n IS 'Questions in the record, which restarts on reinstatement.';
COMMENT ON COLUMN skill.standing.skill IS 'Skill over the record.';
COMMENT ON COLUMN skill.standing.skill_low IS 'Lower bound of the record''s interval.';
COMMENT ON COLUMN skill.standing.skill_high IS 'Upper bound of the record''s interval.';
COMMENT ON COLUMN skill.standing.window_skill IS 'Skill over the last questions; NULL until full.';
COMMENT ON COLUMN skill.standing.window_low IS 'Lower bound of the window''s interval.';
COMMENT ON COLUMN skill.standing.window_high IS 'Upper bound of the window''s interval.';
COMMENT ON COLUMN skill.standing.evidence IS 'An e-value for being worse than the known base rate.';
COMMENT ON COLUMN skill.standing.checked_at IS 'When the figures were computed.';
COMMENT ON COLUMN skill.standing.pinned IS 'Whether it is kept in the ensemble by hand.';

-- file: host/_attribute_batch
CREATE OR REPLACE FUNCTION skill._attribute_batch(
    name text, condition text, part oid, first_row tid, last_row tid
)
RETURNS bigint
LANGUAGE plpgsql
SET row_security = off
AS $$
DECLARE
    named bigint;
BEGIN
    -- Waiting for one row while holding others could deadlock, with the host as the victim.
    EXECUTE format(
        E'UPDATE %1$s SET forecaster = $1
        WHERE forecaster IS NULL AND tableoid = $2 AND ctid = ANY (ARRAY(
            SELECT ctid FROM %1$s
            WHERE tableoid = $2 AND ctid BETWEEN $3 AND $4 AND forecaster IS NULL AND (%2$s\n)
            FOR NO KEY UPDATE SKIP LOCKED))',
        skill._bound('table'), condition)
    USING name, part, first_row, last_row;
    GET DIAGNOSTICS named = ROW_COUNT;
    RETURN named;
END
$$;

COMMENT ON FUNCTION skill._attribute_batch IS
'Names the rows in one of skill._unattributed_batches that nobody has locked, and counts them.';

REVOKE ALL ON FUNCTION skill._attribute_batch FROM public;

-- file: host/_require
CREATE OR REPLACE FUNCTION skill._require(feature text, VARIADIC roles text[])
RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE
AS $$
DECLARE
    role text;
BEGIN
    FOREACH role IN ARRAY roles LOOP
        IF skill._bound(role) IS NULL THEN
            RAISE '% needs the role %, which is bound to no column of %', feature, role,
                skill._bound('table')
            USING ERRCODE = 'FS001', HINT = format('Bind it: forecast-skill bind %s=COLUMN', role);
        END IF;
    END LOOP;
    RETURN true;
END
$$;

COMMENT ON FUNCTION skill._require IS
'Raises an error unless the roles are bound. Returns true, so that a view can ask in its WHERE.';

-- file: host/_unattributed_batches
CREATE OR REPLACE FUNCTION skill._unattributed_batches(condition text)
RETURNS TABLE (part oid, first_row tid, last_row tid, matches bigint)
LANGUAGE plpgsql STABLE
SET row_security = off
AS $$
BEGIN
    -- Cut by place on disk, 32 pages at a time, since the host table may have no key.
    RETURN QUERY EXECUTE format(
        E'SELECT tableoid, min(ctid), max(ctid), count(*) FROM %s
        WHERE forecaster IS NULL AND (%s\n)
        GROUP BY tableoid, (ctid::text::point)[0]::bigint / 32
        ORDER BY 1, 2',
        skill._bound('table'), condition);
END
$$;

COMMENT ON FUNCTION skill._unattributed_batches IS
'Where the host rows lie that have no forecaster and meet an SQL condition, in short stretches.';

-- file: scoring/_cutoffs
CREATE OR REPLACE FUNCTION skill._cutoffs(applies boolean DEFAULT TRUE)
RETURNS TABLE (forecaster text, unknown_from timestamptz)
-- Inlined, it would look up the time zone for every forecast, or else rule out parallel plans.
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10
AS $$
BEGIN
    RETURN QUERY
    SELECT s.forecaster, timezone(skill._bound('timezone'), (s.knowledge_cutoff + 1)::timestamp)
    FROM skill.source AS s
    WHERE s.knowledge_cutoff IS NOT NULL AND applies;
END
$$;

COMMENT ON FUNCTION skill._cutoffs IS
'The first instant after each knowledge cutoff: answers from then on were unknown to the source.';

-- file: access/_lend_columns
CREATE OR REPLACE FUNCTION skill._lend_columns(grantees text[])
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    bound_table constant text := skill._bound('table');
    needed constant text[] := 'forecaster'::text || ARRAY(
        SELECT value FROM skill._binding JOIN skill._roles USING (role) WHERE value IS NOT NULL);
    loan skill._lent_column;
BEGIN
    FOR loan IN
        DELETE FROM skill._lent_column
        WHERE NOT (grantee = ANY (grantees) AND host = bound_table AND name = ANY (needed))
        RETURNING *
    LOOP
        -- The role, the table or the column may be gone by now.
        IF to_regrole(quote_ident(loan.grantee)) IS NOT NULL AND loan.name IN (
            SELECT name FROM skill._host_columns(to_regclass(loan.host)))
        THEN
            EXECUTE format('REVOKE SELECT (%I) ON %s FROM %I', loan.name, loan.host, loan.grantee);
        END IF;
    END LOOP;

    FOR loan IN
        SELECT rolname, bound_table, attname
        FROM pg_roles AS r, pg_attribute AS a
        WHERE rolname = ANY (grantees)
            AND attrelid = to_regclass(bound_table) AND attname = ANY (needed)
            AND NOT EXISTS (
                SELECT FROM aclexplode(a.attacl)
                WHERE grantee = r.oid AND privilege_type = 'SELECT')
        ORDER BY rolname, attnum
    LOOP
        EXECUTE format('GRANT SELECT (%I) ON %s TO %I', loan.name, loan.host, loan.grantee);
        INSERT INTO skill._lent_column VALUES (loan.*) ON CONFLICT DO NOTHING;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._lend_columns IS
'Lets these roles read the bound host columns, and takes back our other grants on the host.';

REVOKE ALL ON FUNCTION skill._lend_columns FROM public;

-- file: access/_privileges
CREATE OR REPLACE FUNCTION skill._privileges(access text)
RETURNS SETOF text
LANGUAGE sql STABLE
AS $$
    WITH relations AS (
        SELECT oid, relname FROM pg_class
        WHERE relnamespace = 'skill'::regnamespace AND relkind IN ('r', 'v', 'S')
            AND pg_has_role(relowner, 'USAGE')
    )
    -- Our functions run with their caller's rights, so a reader needs the private tables too.
    SELECT format('SELECT ON skill.%I', relname) FROM relations
    UNION ALL
    SELECT format('%s ON skill.%I', write.privilege, relname)
    FROM relations
    JOIN (VALUES
        ('cron', '_lock', 'UPDATE'),
        ('cron', '_leaderboard', 'INSERT, DELETE'),
        ('cron', 'check_run', 'INSERT'),
        ('cron', '_history', 'INSERT'),
        ('cron', '_standing', 'INSERT, UPDATE (' || (
            SELECT string_agg(quote_ident(name), ', ')
            FROM skill._host_columns('skill._standing')
            WHERE name NOT IN ('forecaster', 'series', 'pinned', 'fresh_after', 'fresh_after_row')
        ) || ')'),
        ('engine', 'series_forecast', 'INSERT, UPDATE (actual)')
    ) AS write (access, relname, privilege) USING (relname)
    WHERE write.access = _privileges.access
    UNION ALL
    -- PostgreSQL lets only a VOLATILE function write.
    SELECT format('EXECUTE ON FUNCTION %s', oid::regprocedure)
    FROM pg_proc
    WHERE pronamespace = 'skill'::regnamespace AND pg_has_role(proowner, 'USAGE') AND (
        provolatile <> 'v'
        OR (access, proname) IN (
            ('cron', 'refresh'), ('cron', '_store_verdicts'), ('engine', 'record_actual')))
$$;

COMMENT ON FUNCTION skill._privileges IS
'What a kind of access needs in schema skill, each as the middle of a GRANT statement.';

-- file: host/_choose_column
CREATE OR REPLACE FUNCTION skill._choose_column(host regclass, role text, chosen text)
RETURNS text
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    spec skill._roles := (SELECT r FROM skill._roles AS r WHERE r.role = _choose_column.role);
    wanted text := coalesce(chosen, spec.default_column);
    actual record;
    hint text := CASE
        WHEN skill._bound('table') IS NULL THEN format(
            'Bind it: alembic -x bind.%1$s=COLUMN upgrade head, '
            'or forecast-skill upgrade --bind %1$s=COLUMN', role)
        ELSE format('Bind it: forecast-skill bind %s=COLUMN', role)
    END || CASE WHEN spec.required THEN '' ELSE ' (an empty name leaves it unbound)' END;
    columns text := (
        SELECT string_agg(c.name || ' ' || c.type, ', ' ORDER BY c.ordinal)
        FROM skill._host_columns(host) AS c);
BEGIN
    IF role = 'row_key' AND chosen IS NULL THEN
        RETURN (
            SELECT c.name
            FROM pg_constraint AS k
            JOIN skill._host_columns(host) AS c ON k.conkey = ARRAY[c.ordinal]
            WHERE k.conrelid = host AND k.contype = 'p' AND c.family = ANY (spec.families));
    END IF;

    SELECT * INTO actual FROM skill._host_columns(host) AS c WHERE c.name = wanted;
    IF NOT FOUND AND (spec.required OR chosen <> '') THEN
        RAISE '% has no column "%" for the role % (it has: %)', host, wanted, role, columns
        USING ERRCODE = 'FS001', HINT = hint;
    ELSIF actual.family <> ALL (spec.families) THEN
        RAISE 'column "%" of % is %, but the role % needs a % type (the table has: %)', wanted,
            host, actual.type, role, array_to_string(spec.families, ' or '), columns
        USING ERRCODE = 'FS001', HINT = hint;
    END IF;
    RETURN actual.name;
END
$$;

COMMENT ON FUNCTION skill._choose_column IS
'The column for a role: the chosen one, none if that is empty, or the default if it is NULL.';

-- file: host/_has_serial_key
CREATE OR REPLACE FUNCTION skill._has_serial_key()
RETURNS boolean
LANGUAGE sql STABLE
AS $$
    SELECT EXISTS (
        SELECT FROM skill._host_columns(to_regclass(skill._bound('table')))
        WHERE name = skill._bound('row_key') AND family = 'number')
$$;

COMMENT ON FUNCTION skill._has_serial_key IS
'Whether row_key is a number, and so tells which row came later.';

-- file: host/_wanted_indexes
CREATE OR REPLACE FUNCTION skill._wanted_indexes()
RETURNS TABLE (host regclass, name text, key text, level integer, partitioned boolean)
LANGUAGE sql STABLE
AS $$
    WITH root AS (SELECT to_regclass(skill._bound('table')) AS host),
    keys (purpose, key) AS (
        -- The question as a second column would make it no faster and four times the size, and
        -- would make the host's INSERT fail on a question too long for an index entry.
        SELECT 'source', 'forecaster'
        UNION ALL
        -- The adapter reads the question as text, which hides the host's own index on it.
        SELECT 'question', format('(%I::text)', c.name)
        FROM root, skill._host_columns(root.host) AS c
        WHERE c.name = skill._bound('question') AND c.family IN ('number', 'uuid')
            AND EXISTS (SELECT FROM pg_index WHERE indrelid = root.host AND indkey[0] = c.ordinal)
    ),
    parts AS (
        SELECT host, 0 AS level FROM root
        UNION ALL
        SELECT relid, level FROM root, pg_partition_tree(root.host) WHERE isleaf AND level > 0
    )
    SELECT
        host,
        format('forecast_skill_%s_%s', purpose,
            left(encode(sha256(convert_to(relname || ' ' || key, 'UTF8')), 'hex'), 12)),
        key, level, relkind = 'p'
    FROM keys, parts JOIN pg_class ON oid = host
    WHERE relkind <> 'f'
$$;

COMMENT ON FUNCTION skill._wanted_indexes IS
'The indexes that the binding calls for: on the host table at level 0, and on its partitions.';

-- file: host/binding
CREATE OR REPLACE VIEW skill.binding AS
WITH columns AS (
    SELECT
        c.ordinal,
        c.name,
        c.type,
        c.family
    FROM skill._host_columns(to_regclass(skill._bound('table'))) AS c
)

SELECT
    b.role,
    b.value AS bound_to,
    columns.type,
    CASE WHEN b.value IS NULL THEN r.without_it END AS switched_off,
    (
        SELECT string_agg(c.name, ', ' ORDER BY c.ordinal)
        FROM columns AS c
        WHERE b.value IS NULL
            AND c.family = any(r.families)
            AND c.name ~* r.lookalike
            AND NOT EXISTS (
                SELECT FROM skill._binding AS taken
                WHERE taken.value = c.name
            )
    ) AS candidates
FROM skill._binding AS b
LEFT JOIN skill._roles AS r ON b.role = r.role
LEFT JOIN columns ON b.value = columns.name AND r.role IS NOT NULL
ORDER BY b.role <> 'table', r.position ASC, b.role DESC;

COMMENT ON VIEW skill.binding IS 'How the host table is read, and what each gap switches off.';
COMMENT ON COLUMN skill.binding.role IS 'What the toolkit needs to know.';
COMMENT ON COLUMN skill.binding.bound_to IS 'The table, column or setting; NULL if unbound.';
COMMENT ON COLUMN skill.binding.type IS 'The bound column''s type today.';
COMMENT ON COLUMN skill.binding.switched_off IS 'What does not work while the role is unbound.';
COMMENT ON COLUMN skill.binding.candidates IS 'Columns that look right. None is bound unasked.';

-- file: analysis/_constant_loss
CREATE OR REPLACE FUNCTION skill._constant_loss(n numeric, yes numeric, rate float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN yes * skill.brier_loss(rate, TRUE) + (n - yes) * skill.brier_loss(rate, FALSE);

COMMENT ON FUNCTION skill._constant_loss IS
'The total loss of always saying one rate on n questions, of which so many resolved YES.';

-- file: analysis/_t_tail
CREATE OR REPLACE FUNCTION skill._t_tail(t float8, df float8)
RETURNS float8
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
-- The tail is the incomplete beta function I_x(df / 2, 1 / 2) at x = df / (df + t^2).
DECLARE
    a float8 := df / 2;
    b float8 := 0.5;
    x float8;
    mirrored boolean;
    log_front float8;
    term float8;
    c float8 := 1;
    d float8 := 0;
    fraction float8 := 1;
BEGIN
    IF abs(t) < 1e-20 THEN
        RETURN 1;
    END IF;
    x := df / (df + t * t);
    log_front := a * ln(x) + b * ln(t * t / (df + t * t)) - skill._log_beta_half(a);
    -- PostgreSQL raises an error where exp() would underflow.
    IF log_front < -650 THEN
        RETURN 0;
    END IF;

    -- The continued fraction converges fast on one side only; I_x(a, b) = 1 - I_(1-x)(b, a).
    mirrored := x > (a + 1) / (a + b + 2);
    IF mirrored THEN
        a := 0.5;
        b := df / 2;
        x := t * t / (df + t * t);
    END IF;

    -- Lentz's method for 1 + term_1 / (1 + term_2 / (1 + ...)).
    FOR k IN 1..10000 LOOP
        term := x / ((a + k - 1) * (a + k)) * CASE k % 2
            WHEN 1 THEN -(a + k / 2) * (a + b + k / 2)
            ELSE (k / 2) * (b - k / 2)
        END;
        d := 1 / (1 + term * d);
        c := 1 + term / c;
        fraction := fraction * c * d;
        IF k % 2 = 1 AND abs(c * d - 1) < 1e-14 THEN
            RETURN abs(mirrored::integer - exp(log_front) / (a * fraction));
        END IF;
    END LOOP;
    RAISE 'the tail of t = % on % degrees of freedom did not converge', t, df;
END
$$;

COMMENT ON FUNCTION skill._t_tail IS 'The two-sided p-value of Student''s t.';

-- file: ensemble/ensemble_weights
CREATE OR REPLACE VIEW skill.ensemble_weights AS
SELECT
    forecaster,
    weight
FROM skill._weights
WHERE series = '';

COMMENT ON VIEW skill.ensemble_weights IS 'The members of the yes/no ensemble, as last checked.';
COMMENT ON COLUMN skill.ensemble_weights.forecaster IS 'A promoted, probation or pinned source.';
COMMENT ON COLUMN skill.ensemble_weights.weight IS
'Positive skill, shrunk for a short record, scaled to a sum of 1. Equal if no skill is positive.';

-- file: ensemble/series_ensemble_forecast
CREATE OR REPLACE VIEW skill.series_ensemble_forecast AS
WITH latest AS (
    SELECT DISTINCT ON (f.series, f.target_at, f.forecaster) f.*
    FROM skill.series_forecast AS f
    WHERE f.actual IS NULL
        AND f.forecast_at < f.target_at
        AND NOT EXISTS (
            SELECT FROM skill.series_forecast AS other
            WHERE other.series = f.series
                AND other.target_at = f.target_at
                AND other.actual IS NOT NULL
        )
    ORDER BY f.series ASC, f.target_at ASC, f.forecaster ASC, f.forecast_at DESC
),

mixed AS (
    SELECT
        latest.series,
        latest.target_at,
        count(w.weight) AS members,
        avg(latest.predicted) FILTER (WHERE w.weight IS NOT NULL) AS mean,
        sum(w.weight * latest.predicted) / nullif(sum(w.weight), 0) AS weighted,
        (array_agg(
            latest.last_observed
            ORDER BY w.weight IS NULL ASC, latest.forecast_at DESC, latest.last_observed ASC
        ))[1] AS last_observed
    FROM latest
    LEFT JOIN skill._weights AS w ON latest.series = w.series AND latest.forecaster = w.forecaster
    GROUP BY latest.series, latest.target_at
)

SELECT
    series,
    target_at,
    members,
    coalesce(mean, last_observed) AS mean_predicted,
    coalesce(weighted, mean, last_observed) AS weighted_predicted,
    last_observed
FROM mixed;

COMMENT ON VIEW skill.series_ensemble_forecast IS
'For each target without an actual, the mean of each member''s latest forecast. Live.';
COMMENT ON COLUMN skill.series_ensemble_forecast.series IS 'The series.';
COMMENT ON COLUMN skill.series_ensemble_forecast.target_at IS 'The time whose value is forecast.';
COMMENT ON COLUMN skill.series_ensemble_forecast.members IS 'How many members forecast it.';
COMMENT ON COLUMN skill.series_ensemble_forecast.mean_predicted IS
'Their plain mean; last_observed with none.';
COMMENT ON COLUMN skill.series_ensemble_forecast.weighted_predicted IS
'Their mean by skill.series_weights, rescaled over them; otherwise as mean_predicted.';
COMMENT ON COLUMN skill.series_ensemble_forecast.last_observed IS
'The random walk''s forecast: from the latest row of a member or, with none, of any model.';

-- file: ensemble/series_weights
CREATE OR REPLACE VIEW skill.series_weights AS
WITH models AS NOT MATERIALIZED (
    SELECT DISTINCT
        series,
        forecaster
    FROM skill.series_forecast
),

shares AS (
    SELECT
        series,
        forecaster,
        weight
    FROM skill._weights
    WHERE series <> ''
    UNION ALL
    SELECT
        series,
        forecaster,
        0 AS weight
    FROM models
    UNION ALL
    SELECT DISTINCT
        models.series,
        'random_walk' AS forecaster,
        1 AS weight
    FROM models
    WHERE NOT EXISTS (
            SELECT FROM skill._standing AS s
            WHERE s.series = models.series AND s.in_ensemble
        )
)

SELECT
    series,
    forecaster,
    sum(weight) AS weight
FROM shares
GROUP BY series, forecaster;

COMMENT ON VIEW skill.series_weights IS 'How to mix the models of each series, as last checked.';
COMMENT ON COLUMN skill.series_weights.series IS 'The series.';
COMMENT ON COLUMN skill.series_weights.forecaster IS
'Each of its models, and random_walk (predict last_observed) where none is a member.';
COMMENT ON COLUMN skill.series_weights.weight IS 'Sums to 1 over a series; 0 for a non-member.';

-- file: health/_conflicting_outcomes
CREATE OR REPLACE VIEW skill._conflicting_outcomes AS
SELECT
    1 AS amount,
    question_id AS finding
FROM skill._forecasts()
WHERE is_resolved AND question_id IS NOT NULL
GROUP BY question_id
HAVING bool_or(outcome) AND NOT bool_and(outcome)
UNION ALL
SELECT
    1 AS amount,
    series || to_char(timezone('UTC', target_at), ' "at" YYYY-MM-DD HH24:MI "UTC"') AS finding
FROM skill.series_forecast
GROUP BY series, target_at
HAVING min(actual) <> max(actual);

COMMENT ON VIEW skill._conflicting_outcomes IS
'Questions resolved both ways, and targets with more than one actual.';

-- file: health/_silent_members
CREATE OR REPLACE VIEW skill._silent_members AS
WITH latest AS (
    SELECT
        forecaster,
        '' AS series,
        max(forecast_at) AS forecast_at
    FROM skill._forecasts()
    GROUP BY forecaster
    UNION ALL
    SELECT
        forecaster,
        series,
        max(forecast_at) AS forecast_at
    FROM skill.series_forecast
    GROUP BY forecaster, series
)

SELECT
    1 AS amount,
    concat_ws(' on ', latest.forecaster, nullif(latest.series, ''))
    || to_char(timezone('UTC', latest.forecast_at), ' "since" YYYY-MM-DD') AS finding
FROM latest
INNER JOIN skill._standing AS s ON latest.forecaster = s.forecaster AND latest.series = s.series
WHERE s.in_ensemble AND latest.forecast_at < now() - interval '336 hours';

COMMENT ON VIEW skill._silent_members IS
'Members whose latest forecast is more than 14 days old.';

-- file: host/_binding_problem
CREATE OR REPLACE FUNCTION skill._binding_problem()
RETURNS text
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    PERFORM FROM skill._forecasts() LIMIT 0;
    RETURN NULL;
EXCEPTION
    WHEN undefined_table OR undefined_column OR undefined_function OR cannot_coerce
        OR invalid_schema_name OR SQLSTATE 'FS001'
    THEN RETURN format(
        'the binding no longer fits %s: %s', skill._bound('table'), SQLERRM);
END
$$;

COMMENT ON FUNCTION skill._binding_problem IS
'Why the adapter cannot read the host table, as after a rename; NULL if it can.';

-- file: health/_after_resolution
CREATE OR REPLACE VIEW skill._after_resolution AS
WITH answers AS (
    SELECT
        question_id,
        min(resolved_at) AS known_at
    FROM skill._forecasts()
    WHERE is_resolved
    GROUP BY question_id
),

-- Scoring trusts each row's own resolved_at. Here, the question's other rows are witnesses too.
late AS (
    SELECT f.forecaster
    FROM skill._forecasts() AS f
    LEFT JOIN answers ON f.question_id = answers.question_id
    WHERE f.is_resolved
        AND skill._is_named(f.forecaster)
        AND f.forecast_at >= least(f.resolved_at, answers.known_at)
    UNION ALL
    SELECT forecaster FROM skill.series_forecast
    WHERE forecast_at >= target_at
)

SELECT
    count(*) AS amount,
    format('%s (%s)', forecaster, count(*)) AS finding
FROM late
GROUP BY forecaster;

COMMENT ON VIEW skill._after_resolution IS
'Forecasts made when the answer was known, by source.';

-- file: health/_new_unattributed
CREATE OR REPLACE VIEW skill._new_unattributed AS
WITH counted AS (
    SELECT
        greatest(
            count(*) FILTER (
                WHERE f.forecast_at > (SELECT i.installed_at FROM skill._installation AS i)
            ),
            count(*) - (SELECT min(c.unattributed) FROM skill.check_run AS c)
        ) AS amount
    FROM skill._forecasts() AS f
    WHERE NOT skill._is_named(f.forecaster)
)

SELECT
    amount,
    'a component does not sign its rows' AS finding
FROM counted
WHERE amount > 0;

COMMENT ON VIEW skill._new_unattributed IS
'Rows without a source that are dated after the install, or came after the check with the fewest.';

-- file: replay/_open_spans
CREATE OR REPLACE VIEW skill._open_spans AS
SELECT
    forecaster,
    CASE WHEN is_resolved THEN resolved_at ELSE 'infinity' END AS resolved_at,
    min(forecast_at) AS forecast_at
FROM skill._forecasts()
WHERE (is_open OR (is_resolved AND isfinite(resolved_at)))
    AND isfinite(forecast_at)
    AND skill._is_named(forecaster)
GROUP BY 1, 2;

COMMENT ON VIEW skill._open_spans IS
'For each source and resolution time, since when it had been waiting on those questions.';

-- file: sources/_names
CREATE OR REPLACE VIEW skill._names AS
SELECT forecaster FROM skill.source
UNION ALL
SELECT forecaster FROM skill._standing
UNION ALL
SELECT forecaster FROM skill.series_forecast
UNION ALL
SELECT forecaster FROM skill._forecasts()
WHERE skill._is_named(forecaster);

COMMENT ON VIEW skill._names IS 'Every mention of a source, with repeats, cheapest first.';

-- file: standing/_store_verdicts
CREATE OR REPLACE FUNCTION skill._store_verdicts(policy jsonb, verdicts json)
RETURNS void
LANGUAGE sql
AS $$
    WITH run AS (
        INSERT INTO skill.check_run (policy, unattributed)
        SELECT policy, count(*) FROM skill._forecasts() WHERE NOT skill._is_named(forecaster)
        RETURNING id
    ),
    verdict AS (
        SELECT
            forecaster, coalesce(series, '') AS series, standing, final, pinned, window_fired,
            final_n, final_loss, unsupported, reason, merit, n, skill, skill_low, skill_high,
            window_skill, window_low, window_high, evidence
        FROM json_populate_recordset(NULL::skill._standing, verdicts)
    ),
    history AS (
        INSERT INTO skill._history (
            forecaster, series, action, from_standing, to_standing, final, reason, check_id)
        SELECT
            v.forecaster, v.series, 'check', was.standing, v.standing, v.final, v.reason,
            (SELECT id FROM run)
        FROM verdict AS v
        LEFT JOIN skill._standing AS was USING (forecaster, series)
        WHERE (was.standing, was.final) IS DISTINCT FROM (v.standing, v.final)
        ORDER BY v.series COLLATE "C", v.forecaster COLLATE "C"
    )
    INSERT INTO skill._standing (
        forecaster, series, standing, final, pinned, window_fired, final_n, final_loss,
        unsupported, reason, merit, n, skill, skill_low, skill_high, window_skill, window_low,
        window_high, evidence, checked_at)
    SELECT *, now() FROM verdict
    ON CONFLICT (forecaster, series) DO UPDATE SET (
        standing, final, window_fired, final_n, final_loss, unsupported, reason, merit, n, skill,
        skill_low, skill_high, window_skill, window_low, window_high, evidence, checked_at
    ) = (
        excluded.standing, excluded.final, excluded.window_fired, excluded.final_n,
        excluded.final_loss, excluded.unsupported, excluded.reason, excluded.merit, excluded.n,
        excluded.skill, excluded.skill_low, excluded.skill_high, excluded.window_skill,
        excluded.window_low, excluded.window_high, excluded.evidence, excluded.checked_at
    );
$$;

COMMENT ON FUNCTION skill._store_verdicts IS
'Writes a check: the run with its policy, every verdict, and a line of history for each change.';

REVOKE ALL ON FUNCTION skill._store_verdicts FROM public;

-- file: standing/_subjects
CREATE OR REPLACE VIEW skill._subjects AS
WITH mentions AS (
    SELECT
        forecaster,
        '' AS series,
        min(forecast_at) FILTER (WHERE is_open AND isfinite(forecast_at)) AS first_open
    FROM skill._forecasts()
    GROUP BY forecaster
    UNION ALL
    SELECT DISTINCT
        forecaster,
        series,
        NULL::timestamptz AS first_open
    FROM skill.series_forecast
    UNION ALL
    SELECT
        forecaster,
        series,
        NULL AS first_open
    FROM skill._standing
),

subjects AS (
    SELECT
        forecaster,
        series,
        min(first_open) AS first_open
    FROM mentions
    GROUP BY forecaster, series
)

SELECT
    subjects.forecaster,
    subjects.series,
    timestamptz_send(coalesce(subjects.first_open, 'infinity')) AS first_open,
    s.standing,
    coalesce(s.reason, source.retired_because) AS reason,
    coalesce(s.final, source.retired_because IS NOT NULL) AS final,
    coalesce(s.pinned, source.pinned, FALSE) AS pinned,
    coalesce(s.window_fired, FALSE) AS window_fired,
    s.final_n,
    s.final_loss,
    coalesce(source.kind = 'reference', FALSE) AS is_reference
FROM subjects
LEFT JOIN skill._standing AS s
    ON subjects.forecaster = s.forecaster AND subjects.series = s.series
LEFT JOIN skill.source ON subjects.forecaster = source.forecaster
WHERE skill._is_named(subjects.forecaster);

COMMENT ON VIEW skill._subjects IS
'All that a check judges, with its state so far. An empty series stands for the yes/no questions.';

-- file: host/_add_forecaster
CREATE OR REPLACE FUNCTION skill._add_forecaster(host regclass)
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    existing record;
BEGIN
    SELECT c.type, c.family, a.atthasdef AS has_default INTO existing
    FROM skill._host_columns(host) AS c
    JOIN pg_attribute AS a ON a.attrelid = host AND a.attnum = c.ordinal
    WHERE c.name = 'forecaster';

    IF existing.family <> 'text' THEN
        RAISE '% already has a column "forecaster" of type %, and it must be text', host,
            existing.type
        USING ERRCODE = 'FS001', HINT = 'Rename that column, or change its type to text.';
    ELSIF existing.has_default THEN
        RETURN;
    END IF;

    PERFORM skill._lock_host(host);
    -- Two steps, because a default given with the column would sign every old row.
    IF existing.family IS NULL THEN
        EXECUTE format('ALTER TABLE %s ADD COLUMN forecaster text', host);
        EXECUTE format('COMMENT ON COLUMN %s.forecaster IS %L', host,
            'Who gave this probability. Defaults to the setting skill.forecaster.');
    END IF;
    EXECUTE format(
        'ALTER TABLE %s ALTER COLUMN forecaster '
        'SET DEFAULT nullif(current_setting(''skill.forecaster'', true), '''')', host);
END
$$;

COMMENT ON FUNCTION skill._add_forecaster IS
'Gives the host table its forecaster column and default, unless it has them. Touches no row.';

REVOKE ALL ON FUNCTION skill._add_forecaster FROM public;

-- file: host/_find_host
CREATE OR REPLACE FUNCTION skill._find_host(wanted text)
RETURNS regclass
LANGUAGE plpgsql
AS $$
DECLARE
    name text := coalesce(wanted, 'forecast_resolution');
    host regclass := to_regclass(quote_ident(name));
    others text;
BEGIN
    -- A shell strips the quotes from "Forecasts", so the name as typed is tried before SQL's rules.
    host := coalesce(host, (
        SELECT min(c.oid) FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
        WHERE n.nspname || '.' || c.relname = name));
    IF host IS NULL AND name ~ '^("([^"]|"")+"|[^"\s.]+)(\.("([^"]|"")+"|[^"\s.]+))?$' THEN
        host := to_regclass(name);
    END IF;

    IF (SELECT relkind NOT IN ('r', 'p') FROM pg_class WHERE oid = host) THEN
        RAISE '% is not a table, so it cannot take a forecaster column', host
        USING ERRCODE = 'FS001', HINT = 'Bind the table behind it: table=SCHEMA.NAME';
    ELSIF (SELECT relnamespace = 'skill'::regnamespace FROM pg_class WHERE oid = host) THEN
        RAISE '% is in schema skill, so it would pass for one of our own tables', host
        USING ERRCODE = 'FS001', HINT = 'Bind a table in another schema: table=SCHEMA.NAME';
    ELSIF host IS NOT NULL THEN
        RETURN host;
    END IF;

    SELECT string_agg(format('%I.%I', schemaname, tablename), ', ' ORDER BY schemaname, tablename)
    INTO others
    FROM pg_tables
    WHERE schemaname !~ '^(pg_.*|information_schema|skill)$'
        AND (wanted IS NOT NULL OR lower(tablename) = name);

    IF wanted IS NOT NULL THEN
        RAISE 'there is no table % (the database has: %)', wanted, coalesce(others, 'none')
        USING ERRCODE = 'FS001', HINT = 'Bind one of them: table=SCHEMA.NAME';
    ELSIF others IS NOT NULL THEN
        RAISE 'forecast_resolution is not on the search path, but there is %', others
        USING ERRCODE = 'FS001', HINT = format(
            'Bind it: alembic -x bind.table=%1$s upgrade head, '
            'or forecast-skill upgrade --bind table=%1$s',
            split_part(others, ', ', 1));
    END IF;
    RETURN skill._create_host();
END
$$;

COMMENT ON FUNCTION skill._find_host IS
'The table of that name or, given NULL, forecast_resolution, created if no schema has one.';

REVOKE ALL ON FUNCTION skill._find_host FROM public;

-- file: host/_drop_indexes
CREATE OR REPLACE FUNCTION skill._drop_indexes()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    ours record;
BEGIN
    FOR ours IN SELECT * FROM skill._our_indexes LOOP
        PERFORM skill._lock_host(ours.host);
        EXECUTE format('DROP INDEX %s', ours.full_name);
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._drop_indexes IS
'Drops our indexes on the host, which is locked from then until the commit.';

REVOKE ALL ON FUNCTION skill._drop_indexes FROM public;

-- file: scoring/_repeated_keys
CREATE OR REPLACE FUNCTION skill._repeated_keys()
-- One row. PostgreSQL runs a query in parallel for RETURN QUERY, and not for RETURN.
RETURNS SETOF bigint[]
LANGUAGE plpgsql STABLE
-- Sorting bare integers is twice as fast as hashing them into as many groups.
SET enable_hashagg = off
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    too_many constant integer := 50000;
BEGIN
    -- Learning that there are none takes half as long as listing none. The FILTER changes no count:
    -- without it, PostgreSQL 18 sorts whole rows in place of the keys, and spills to disk.
    IF (
        SELECT count(question_id) = count(DISTINCT skill._answer_key(forecaster, question_id))
            FILTER (WHERE question_id IS NOT NULL)
        FROM skill._forecasts() WHERE is_resolved AND forecaster IS NOT NULL
    ) THEN
        RETURN NEXT '{}';
        RETURN;
    END IF;

    RETURN QUERY
    SELECT CASE WHEN count(*) < too_many THEN coalesce(array_agg(key), '{}') END
    FROM (
        SELECT skill._answer_key(forecaster, question_id) AS key
        FROM skill._forecasts()
        WHERE is_resolved AND forecaster IS NOT NULL AND question_id IS NOT NULL
        GROUP BY 1
        HAVING count(*) > 1
        LIMIT too_many
    ) AS repeated;
END
$$;

COMMENT ON FUNCTION skill._repeated_keys IS
'The answer keys that more than one resolved row has; NULL if they are too many to be worth listing.
Choosing among repeats takes most of the time of scoring, and this spares the other rows.';

-- file: sources/_log_override
CREATE OR REPLACE FUNCTION skill._log_override(
    action text, name text, before skill._standing[], reason text
)
RETURNS SETOF skill.standing_history
LANGUAGE plpgsql
AS $$
DECLARE
    last_entry bigint := (SELECT coalesce(max(id), 0) FROM skill._history);
BEGIN
    -- A source that has no forecasts yet has no standings, and still gets its entry.
    INSERT INTO skill._history (
        forecaster, series, action, from_standing, to_standing, final, reason)
    SELECT
        name, coalesce(was.series, ''), action, was.standing,
        coalesce(s.standing, CASE
            WHEN source.kind = 'reference' THEN 'reference'
            WHEN source.retired_because IS NOT NULL THEN 'retired'
            ELSE 'unranked'
        END),
        coalesce(s.final, action = 'retire'), _log_override.reason
    FROM skill.source
    LEFT JOIN unnest(before) AS was ON true
    LEFT JOIN skill._standing AS s ON s.forecaster = name AND s.series = was.series
    WHERE source.forecaster = name
    ORDER BY was.series COLLATE "C";

    RETURN QUERY SELECT * FROM skill.standing_history WHERE id > last_entry;
END
$$;

COMMENT ON FUNCTION skill._log_override IS
'Writes an override into the history, an entry for each standing, and returns those entries.';

REVOKE ALL ON FUNCTION skill._log_override FROM public;

-- file: analysis/_require_period
CREATE OR REPLACE FUNCTION skill._require_period(feature text, period text)
RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE
AS $$
BEGIN
    IF (period IN ('day', 'week', 'month', 'quarter', 'year')) IS NOT TRUE THEN
        RAISE '% needs a period of day, week, month, quarter or year, not "%"', feature, period
        USING ERRCODE = 'invalid_parameter_value';
    END IF;
    RETURN skill._require(feature, 'resolved_at');
END
$$;

COMMENT ON FUNCTION skill._require_period IS
'Raises an error unless questions can be grouped by this period. Otherwise returns true.';

-- file: policy/_amended_policy
CREATE OR REPLACE FUNCTION skill._amended_policy(changes jsonb)
RETURNS skill.policy
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    stored skill.policy := (SELECT p FROM skill.policy AS p);
    amended skill.policy := stored;
    change record;
BEGIN
    FOR change IN
        SELECT key, value, rule.allowed, rule.test
        FROM jsonb_each(changes)
        LEFT JOIN (VALUES
            ('min_questions', 'a whole number from 1 to 1000000',
                '$ >= 1 && $ <= 1000000 && $.floor() == $'),
            ('window_size', 'a whole number from 2 to 10000',
                '$ >= 2 && $ <= 10000 && $.floor() == $'),
            ('retire_after', 'a whole number from 1 to 1000000000',
                '$ >= 1 && $ <= 1000000000 && $.floor() == $'),
            ('resamples', 'a whole number from 100 to 1000000',
                '$ >= 100 && $ <= 1000000 && $.floor() == $'),
            ('seed', 'a whole number from 0 to 2147483647',
                '$ >= 0 && $ <= 2147483647 && $.floor() == $'),
            ('confidence', 'a number from 0.5 to 0.9999', '$ >= 0.5 && $ <= 0.9999'),
            ('reference', '"own", "pooled" or "known"', '$ like_regex "^(own|pooled|known)$"'),
            ('forecast', '"latest" or "first"', '$ like_regex "^(latest|first)$"'),
            ('final', '"with_evidence", "always" or "never"',
                '$ like_regex "^(with_evidence|always|never)$"'),
            ('series_error', '"mape", "mae" or "smape"', '$ like_regex "^(mape|mae|smape)$"')
        ) AS rule (key, allowed, test) USING (key)
    LOOP
        IF change.test IS NULL THEN
            RAISE 'the policy has no key "%"', change.key
            USING ERRCODE = 'FS003', HINT = 'Its keys are: '
                || (SELECT string_agg(key, ', ') FROM json_object_keys(to_json(stored)) AS key);
        ELSIF (change.value @@ ('strict ' || change.test)::jsonpath) IS NOT TRUE THEN
            RAISE 'policy key % must be %, not %', change.key, change.allowed, change.value
            USING ERRCODE = 'FS003';
        END IF;
        amended := jsonb_populate_record(amended, jsonb_build_object(change.key,
            CASE jsonb_typeof(change.value)
                WHEN 'number' THEN to_jsonb(trim_scale(change.value::numeric))
                ELSE change.value
            END));
    END LOOP;

    IF amended.reference = 'known' THEN
        PERFORM skill._require('reference = "known"', 'forecast_at', 'resolved_at');
    END IF;
    RETURN amended;
END
$$;

COMMENT ON FUNCTION skill._amended_policy IS
'The stored policy with these changes, validated. Stores nothing, so a dry run can use it.';

-- file: scoring/_resolved
CREATE OR REPLACE VIEW skill._resolved AS
SELECT
    f.row_serial,
    f.row_label,
    f.forecaster,
    f.question_id,
    f.topic,
    f.probability,
    f.outcome,
    f.forecast_at,
    f.resolved_at,
    CASE
        WHEN NOT skill._is_named(f.forecaster) THEN 'unattributed'
        WHEN f.probability IS NULL THEN 'no_probability'
        -- PostgreSQL sorts NaN above every number, so this catches it too.
        WHEN f.probability NOT BETWEEN 0 AND 1 THEN 'bad_probability'
        WHEN f.outcome IS NULL THEN 'bad_outcome'
        WHEN f.forecast_at >= f.resolved_at THEN 'after_resolution'
        -- A row cannot slip past its source's cutoff by leaving resolved_at empty.
        WHEN coalesce(f.resolved_at, '-infinity') < cutoff.unknown_from THEN 'before_cutoff'
    END AS fault
FROM skill._forecasts() AS f
LEFT JOIN skill._cutoffs(applies => skill._bound('resolved_at') IS NOT NULL) AS cutoff
    ON f.forecaster = cutoff.forecaster
WHERE f.is_resolved;

COMMENT ON VIEW skill._resolved IS 'Every resolved host row, with the first fault that it has.';

-- file: series/_series_rows
CREATE OR REPLACE FUNCTION skill._series_rows(kind text DEFAULT NULL)
RETURNS TABLE (
    forecaster text,
    series text,
    horizon integer,
    forecast_at timestamptz,
    target_at timestamptz,
    last_observed float8,
    predicted float8,
    actual float8,
    error float8,
    naive_error float8,
    fault text,
    fresh boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH chosen AS NOT MATERIALIZED (
        SELECT coalesce(kind, series_error) AS error FROM skill.policy
    )
    SELECT
        f.forecaster, f.series, f.horizon, f.forecast_at, f.target_at,
        f.last_observed, f.predicted, f.actual,
        skill.series_error((SELECT error FROM chosen), f.predicted, f.actual),
        skill.series_error((SELECT error FROM chosen), f.last_observed, f.actual),
        CASE
            WHEN f.forecast_at >= f.target_at THEN 'after_target'
            WHEN f.target_at < cutoff.unknown_from THEN 'before_cutoff'
            WHEN f.actual = 0 AND (SELECT error FROM chosen) = 'mape' THEN 'zero_actual'
        END,
        coalesce(f.forecast_at > s.fresh_after, true)
    FROM skill.series_forecast AS f
    LEFT JOIN skill._cutoffs() AS cutoff ON cutoff.forecaster = f.forecaster
    LEFT JOIN skill._standing AS s
        ON s.forecaster = f.forecaster AND s.series = f.series AND s.fresh_after IS NOT NULL
$$;

COMMENT ON FUNCTION skill._series_rows IS
'Every series forecast with its errors and first fault, under that kind of error or the policy''s.';

-- file: access/_renew_grants
CREATE OR REPLACE FUNCTION skill._renew_grants()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    grantee record;
    privilege text;
BEGIN
    FOR grantee IN SELECT * FROM skill.grantees ORDER BY role, access LOOP
        PERFORM skill._open_schema(relnamespace, grantee.role)
        FROM pg_class WHERE oid IN ('skill._access'::regclass, to_regclass(skill._bound('table')));
        FOR privilege IN SELECT * FROM skill._privileges(grantee.access) LOOP
            EXECUTE format('GRANT %s TO %I', privilege, grantee.role);
        END LOOP;
    END LOOP;
    PERFORM skill._lend_columns(ARRAY(SELECT role FROM skill.grantees));
END
$$;

COMMENT ON FUNCTION skill._renew_grants IS
'Extends each grantee''s access to today''s objects and binding. Migrations and bind end with it.';

REVOKE ALL ON FUNCTION skill._renew_grants FROM public;

-- file: host/_write_adapter
CREATE OR REPLACE FUNCTION skill._write_adapter()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    key_is_serial boolean := skill._has_serial_key();
    host_column jsonb := (
        SELECT jsonb_object_agg(role, coalesce('h.' || quote_ident(skill._bound(role)),
            CASE WHEN families = '{time}' THEN 'NULL::timestamptz' ELSE 'NULL' END))
        FROM skill._roles);
    -- The skill._as_* overloads are picked at planning time, so they follow a retyped column.
    body text := format(
        $body$
        SELECT
            %1$s::numeric,
            %2$s::text,
            h.forecaster::text,
            %3$s::text,
            %4$s::text,
            skill._as_probability(%5$s),
            skill._as_outcome(%6$s),
            %7$s::text = ANY (%8$L::text[]),
            %7$s::text = ANY (%9$L::text[]),
            skill._as_instant(%10$s, %12$L, '00:00'),
            skill._as_instant(%11$s, %12$L, '23:59:59.999999')
        FROM %13$s AS h
        $body$,
        CASE WHEN key_is_serial THEN host_column ->> 'row_key' ELSE 'NULL' END,
        CASE WHEN key_is_serial THEN 'NULL' ELSE host_column ->> 'row_key' END,
        host_column ->> 'question',
        host_column ->> 'topic',
        host_column ->> 'probability',
        -- A domain over an enum fits none of the overloads.
        (host_column ->> 'outcome') || (
            SELECT CASE family WHEN 'enum' THEN '::text' ELSE '' END
            FROM skill._host_columns(skill._bound('table')::regclass)
            WHERE name = skill._bound('outcome')),
        host_column ->> 'status',
        string_to_array(skill._bound('resolved'), ','),
        string_to_array(skill._bound('open'), ','),
        host_column ->> 'forecast_at',
        host_column ->> 'resolved_at',
        skill._bound('timezone'),
        skill._bound('table'));
BEGIN
    -- The planner inlines it only while it is STABLE, in SQL, and has no SET or SECURITY DEFINER.
    EXECUTE format(
        'CREATE OR REPLACE FUNCTION skill._forecasts() RETURNS %s '
        'LANGUAGE sql STABLE PARALLEL SAFE AS %L',
        pg_get_function_result('skill._forecasts'::regproc), body);
END
$$;

COMMENT ON FUNCTION skill._write_adapter IS 'Rewrites skill._forecasts from the stored binding.';

REVOKE ALL ON FUNCTION skill._write_adapter FROM public;

-- file: standing/_skipped_rules
CREATE OR REPLACE VIEW skill._skipped_rules AS
SELECT
    'counting repeated forecasts once' AS name,
    'question' AS needs
WHERE skill._bound('question') IS NULL
UNION ALL
SELECT
    'the after_resolution check and evidence' AS name,
    string_agg(role, ' and ' ORDER BY role) AS needs
FROM skill._binding
WHERE role IN ('forecast_at', 'resolved_at') AND value IS NULL
HAVING count(*) > 0
UNION ALL
SELECT
    'the knowledge cutoff' AS name,
    'resolved_at' AS needs
WHERE skill._bound('resolved_at') IS NULL AND EXISTS (SELECT FROM skill._cutoffs())
UNION ALL
SELECT
    'the window rule' AS name,
    'resolved_at, forecast_at or a numeric row_key' AS needs
WHERE coalesce(skill._bound('resolved_at'), skill._bound('forecast_at')) IS NULL
    AND NOT skill._has_serial_key();

COMMENT ON VIEW skill._skipped_rules IS 'The automatic rules that lack a column, and which.';

-- file: host/_index_statements
CREATE OR REPLACE FUNCTION skill._index_statements()
RETURNS SETOF text
LANGUAGE sql STABLE
AS $$
    WITH wanted AS (SELECT * FROM skill._wanted_indexes()),
    missing AS (
        SELECT * FROM wanted AS w
        WHERE NOT EXISTS (
            -- Once the parent has its index, PostgreSQL gives one to each new partition.
            SELECT FROM wanted AS cover JOIN skill._our_indexes AS ours USING (host, name)
            WHERE ours.usable AND cover.key = w.key AND (cover.level = 0 OR host = w.host))
    )
    SELECT statement FROM (
        SELECT 1 AS step, name, CASE
            WHEN partitioned
            THEN format('SELECT skill._lock_host(%L); DROP INDEX %s', host, full_name)
            ELSE format('DROP INDEX CONCURRENTLY %s', full_name)
        END AS statement
        FROM skill._our_indexes
        WHERE NOT usable OR (host, name) NOT IN (SELECT host, name FROM wanted)
        UNION ALL
        SELECT 2, name, format('CREATE INDEX CONCURRENTLY %I ON %s (%s)', name, host, key)
        FROM missing WHERE NOT partitioned
        UNION ALL
        -- This only adopts the partitions' indexes. ON ONLY and ATTACH would lock once for each,
        -- and leave the parent's index invalid for good where a partition is foreign. The timeout
        -- is for a large partition that joined since, whose index would be built under the lock.
        SELECT 3, name, format(
            'SELECT skill._lock_host(%2$L); SET LOCAL statement_timeout = ''1s''; '
            'CREATE INDEX %1$I ON %2$s (%3$s)', name, host, key)
        FROM missing WHERE partitioned
    ) AS work
    ORDER BY step, name
$$;

COMMENT ON FUNCTION skill._index_statements IS
'What remains to be run, in order and outside a transaction, for the host to have our indexes.';

-- file: analysis/_reference_loss
CREATE OR REPLACE FUNCTION skill._reference_loss(
    reference text, n numeric, yes numeric, pool_n numeric, pool_yes numeric, known_loss float8
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE reference
    WHEN 'own' THEN skill._constant_loss(n, yes, yes::float8 / nullif(n, 0))
    WHEN 'pooled' THEN skill._constant_loss(n, yes, pool_yes::float8 / pool_n)
    WHEN 'known' THEN known_loss
END;

COMMENT ON FUNCTION skill._reference_loss IS
'The reference''s total loss on a slice of one source, given the same slice of all sources.';

-- file: analysis/_t_critical
CREATE OR REPLACE FUNCTION skill._t_critical(confidence float8, df float8)
RETURNS float8
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    peak float8;
    t float8 := 0;
    step float8;
BEGIN
    -- From here on, t is the normal distribution to seven digits, and rounding would cost more.
    df := least(df, 1e8);
    peak := exp(-skill._log_beta_half(df / 2)) / sqrt(df);
    -- The tail is convex, so Newton's method climbs from 0 to the root without passing it.
    LOOP
        step := (skill._t_tail(t, df) - (1 - confidence))
            / (2 * peak * (1 + t * t / df) ^ (-(df + 1) / 2));
        t := t + step;
        EXIT WHEN step < 1e-7 * t;
    END LOOP;
    RETURN t;
END
$$;

COMMENT ON FUNCTION skill._t_critical IS
'The half-width of a two-sided interval in standard errors. An infinite df gives the normal one.';

-- file: ensemble/ensemble_forecast
CREATE OR REPLACE VIEW skill.ensemble_forecast AS
WITH open_rows AS (
    SELECT
        f.*,
        (f.probability BETWEEN 0 AND 1 AND (f.forecast_at < f.resolved_at) IS NOT FALSE) AS valid
    FROM skill._forecasts() AS f
    WHERE f.is_open AND f.question_id IS NOT NULL
),

latest AS (
    SELECT DISTINCT ON (question_id, forecaster)
        question_id,
        forecaster,
        valid,
        -- PostgreSQL raises an error when a product underflows.
        CASE WHEN probability < 1e-100 THEN 0 ELSE probability END AS probability
    FROM open_rows
    ORDER BY
        question_id ASC, forecaster ASC, valid DESC NULLS LAST, forecast_at DESC NULLS LAST,
        row_serial DESC, row_label COLLATE "C" DESC, probability DESC
)

SELECT
    latest.question_id,
    count(w.weight) AS members,
    avg(latest.probability) FILTER (WHERE w.weight IS NOT NULL) AS mean_probability,
    coalesce(
        sum(w.weight * latest.probability) / nullif(sum(w.weight), 0),
        avg(latest.probability) FILTER (WHERE w.weight IS NOT NULL)
    ) AS weighted_probability
FROM latest
LEFT JOIN skill.ensemble_weights AS w ON latest.forecaster = w.forecaster AND latest.valid
WHERE NOT EXISTS (
        SELECT FROM skill._forecasts() AS other
        WHERE other.question_id = latest.question_id AND other.is_resolved
    )
GROUP BY latest.question_id
UNION ALL
-- This adds no row. Without a question column, it raises the error that the planner would otherwise
-- optimise away along with the branch above, whatever the caller selects or filters on.
SELECT
    skill._require('the ensemble forecast', 'question')::text AS question_id,
    0 AS members,
    NULL AS mean_probability,
    NULL AS weighted_probability
WHERE NOT skill._require('the ensemble forecast', 'question');

COMMENT ON VIEW skill.ensemble_forecast IS
'For each open question, the mean of each member''s latest valid forecast. Live.';
COMMENT ON COLUMN skill.ensemble_forecast.question_id IS 'It has open rows, and none resolved.';
COMMENT ON COLUMN skill.ensemble_forecast.members IS 'How many members answered it.';
COMMENT ON COLUMN skill.ensemble_forecast.mean_probability IS 'Their plain mean; NULL with none.';
COMMENT ON COLUMN skill.ensemble_forecast.weighted_probability IS
'Their mean by skill.ensemble_weights, rescaled over them; the plain mean if all those are 0.';

-- file: health/_empty_ensemble
CREATE OR REPLACE VIEW skill._empty_ensemble AS
SELECT
    1 AS amount,
    'no source is promoted, on probation or pinned' AS finding
WHERE NOT EXISTS (SELECT FROM skill.ensemble_weights) AND EXISTS (SELECT FROM skill._forecasts());

COMMENT ON VIEW skill._empty_ensemble IS
'A row if there are yes/no forecasts to publish and no member to publish them.';

-- file: health/_broken_binding
CREATE OR REPLACE VIEW skill._broken_binding AS
SELECT
    1 AS amount,
    problem.finding
FROM skill._binding_problem() AS problem (finding)
WHERE problem.finding IS NOT NULL;

COMMENT ON VIEW skill._broken_binding IS
'A row if the adapter cannot read the host table.';

-- file: health/_run_probes
CREATE OR REPLACE FUNCTION skill._run_probes()
RETURNS TABLE (probe text, value float8, target float8, status text, detail text)
LANGUAGE plpgsql STABLE
SET row_security = off
SET jit = off
AS $$
DECLARE
    -- A plain view over all the probes would fail whole, just when it has most to report.
    broken boolean := skill._binding_problem() IS NOT NULL;
    spec skill._probes;
    findings text[];
    unbound text;
BEGIN
    FOR spec IN SELECT * FROM skill._probes ORDER BY position LOOP
        probe := spec.probe;
        target := spec.target;
        IF broken AND spec.reads_host THEN
            value := NULL;
            detail := 'cannot be measured while the binding is broken';
        ELSE
            EXECUTE format(
                'SELECT CASE WHEN count(*) = 0 THEN 0 ELSE sum(amount) END, '
                'array_agg(finding ORDER BY amount DESC, finding COLLATE "C") FROM skill.%I',
                '_' || probe)
            INTO value, findings;
            unbound := (
                SELECT string_agg(role, ' and ') FROM unnest(spec.needs) AS role
                WHERE skill._bound(role) IS NULL);
            detail := concat_ws('; ',
                array_to_string(findings[:5], ', '),
                CASE WHEN cardinality(findings) > 5 THEN cardinality(findings) - 5 || ' more' END,
                CASE WHEN (value <= target) IS NOT TRUE THEN spec.advice END,
                'skipped for yes/no questions: bind ' || unbound);
        END IF;
        status := CASE WHEN value <= target THEN 'ok' ELSE spec.severity END;
        RETURN NEXT;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._run_probes IS 'Measures every row of skill._probes.';

-- file: sources/_require_source
CREATE OR REPLACE FUNCTION skill._require_source(name text)
RETURNS boolean
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
AS $$
BEGIN
    IF EXISTS (SELECT FROM skill._names WHERE forecaster = name) THEN
        RETURN true;
    END IF;
    RAISE 'there is no source "%"', name USING ERRCODE = 'FS004', HINT = coalesce(
        'The nearest names are: ' || (
            SELECT string_agg(forecaster, ', ') FROM (
                SELECT forecaster FROM skill._names
                GROUP BY forecaster
                ORDER BY skill._likeness(left(name, 100), forecaster) DESC, forecaster COLLATE "C"
                LIMIT 3
            ) AS nearest),
        'No forecast names its source yet.');
END
$$;

COMMENT ON FUNCTION skill._require_source IS
'Raises an error with the nearest names unless the source is known. Otherwise returns true.';

-- file: analysis/_clustering
CREATE OR REPLACE FUNCTION skill._clustering(cluster_by text)
RETURNS text
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    PERFORM skill._require('a head-to-head comparison', 'question');
    IF cluster_by IS NULL THEN
        RETURN CASE WHEN skill._bound('resolved_at') IS NULL THEN 'question' ELSE 'day' END;
    END IF;
    PERFORM skill._require_period('cluster_by, unless it is "question",', cluster_by)
    WHERE cluster_by <> 'question';
    RETURN cluster_by;
END
$$;

COMMENT ON FUNCTION skill._clustering IS
'What a comparison takes as independent: as asked, else days of resolution, else questions.';

-- file: policy/_guard_policy
CREATE OR REPLACE FUNCTION skill._guard_policy()
RETURNS trigger
LANGUAGE plpgsql
AS $$
BEGIN
    IF TG_OP <> 'UPDATE' THEN
        RAISE 'skill.policy must keep its one row' USING ERRCODE = 'FS003', HINT = 'UPDATE it.';
    END IF;
    RETURN skill._amended_policy(to_jsonb(NEW));
END
$$;

COMMENT ON FUNCTION skill._guard_policy IS
'Holds a direct UPDATE of skill.policy to the same rules as a policy file.';

CREATE OR REPLACE TRIGGER stays_valid BEFORE UPDATE OR DELETE ON skill.policy
FOR EACH ROW EXECUTE FUNCTION skill._guard_policy();

CREATE OR REPLACE TRIGGER stays_filled BEFORE TRUNCATE ON skill.policy
FOR EACH STATEMENT EXECUTE FUNCTION skill._guard_policy();

-- file: policy/apply_policy
CREATE OR REPLACE FUNCTION skill.apply_policy(changes jsonb)
RETURNS SETOF skill.policy
LANGUAGE sql
AS $$
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    UPDATE skill.policy
    SET (
        min_questions, reference, forecast, window_size, retire_after, final, confidence,
        resamples, seed, series_error
    ) = (SELECT * FROM skill._amended_policy(changes))
    RETURNING *;
$$;

COMMENT ON FUNCTION skill.apply_policy IS
'Stores the given policy keys, as in skill.apply_policy(''{"window_size": 80}''); others stay.';

REVOKE ALL ON FUNCTION skill.apply_policy FROM public;

-- file: scoring/_faultless
CREATE OR REPLACE FUNCTION skill._faultless(
    forecast text DEFAULT NULL, only_keys bigint[] DEFAULT NULL
)
RETURNS TABLE (
    row_serial numeric,
    row_label text,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    forecast_at timestamptz,
    resolved_at timestamptz,
    loss float8,
    counts boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at,
        skill.brier_loss(probability, outcome),
        -- The latest forecast has no row of its question after it, and the first none before it.
        -- A NULL question equals nothing, which makes such a row a question of its own.
        (question_id = lead(question_id, (
            SELECT CASE coalesce(_faultless.forecast, p.forecast) WHEN 'latest' THEN 1 ELSE -1 END
            FROM skill.policy AS p
        )) OVER in_order) IS NOT TRUE
    FROM skill._resolved
    -- "fault IS NULL", in a form that the planner expects most rows to pass rather than 0.5%.
    WHERE num_nulls(fault) <> 0
        AND (only_keys IS NULL OR skill._answer_key(forecaster, question_id) = ANY (only_keys))
    WINDOW in_order AS (
        PARTITION BY forecaster
        ORDER BY
            question_id COLLATE "C", forecast_at NULLS FIRST, row_serial, row_label COLLATE "C",
            probability, outcome, resolved_at
        ROWS CURRENT ROW
    )
$$;

COMMENT ON FUNCTION skill._faultless IS
'Resolved rows without a fault, and whether each counts under "latest", "first" or the policy.';

-- file: series/_series_scores
CREATE OR REPLACE FUNCTION skill._series_scores(
    kind text DEFAULT NULL,
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    fresh_only boolean DEFAULT FALSE
)
RETURNS TABLE (
    forecaster text,
    series text,
    n bigint,
    error float8,
    naive_error float8,
    skill float8,
    beats_naive boolean,
    excluded bigint,
    open bigint
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        forecaster, series, n, error, naive_error,
        skill.skill_score(error, naive_error), skill.skill_score(error, naive_error) > 0,
        resolved - n, open
    FROM (
        SELECT
            forecaster,
            series,
            count(actual) FILTER (WHERE fault IS NULL) AS n,
            avg(error) FILTER (WHERE fault IS NULL) AS error,
            avg(naive_error) FILTER (WHERE fault IS NULL) AS naive_error,
            count(actual) AS resolved,
            count(*) - count(actual) AS open
        FROM skill._series_rows(kind) AS r
        WHERE (_series_scores.horizon IS NULL OR r.horizon = _series_scores.horizon)
            AND (since IS NULL OR r.target_at >= since)
            AND (until IS NULL OR r.target_at < until)
            AND (r.fresh OR NOT fresh_only)
        GROUP BY forecaster, series
    ) AS means
$$;

COMMENT ON FUNCTION skill._series_scores IS 'Each model against the random walk, on any slice.';

-- file: series/series_excluded
CREATE OR REPLACE VIEW skill.series_excluded AS
SELECT
    forecaster,
    series,
    horizon,
    forecast_at,
    target_at,
    predicted,
    actual,
    fault AS reason
FROM skill._series_rows()
WHERE actual IS NOT NULL AND fault IS NOT NULL;

COMMENT ON VIEW skill.series_excluded IS
'Every series forecast that has its actual and is not in skill.series_scored, and why. Live.';
COMMENT ON COLUMN skill.series_excluded.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_excluded.series IS 'The series.';
COMMENT ON COLUMN skill.series_excluded.horizon IS 'Steps ahead.';
COMMENT ON COLUMN skill.series_excluded.forecast_at IS 'The origin.';
COMMENT ON COLUMN skill.series_excluded.target_at IS 'The time whose value was forecast.';
COMMENT ON COLUMN skill.series_excluded.predicted IS 'What the model predicted.';
COMMENT ON COLUMN skill.series_excluded.actual IS 'What came.';
COMMENT ON COLUMN skill.series_excluded.reason IS
'The first that applies of after_target, before_cutoff and zero_actual.';

-- file: series/series_scored
CREATE OR REPLACE VIEW skill.series_scored AS
SELECT
    forecaster,
    series,
    horizon,
    forecast_at,
    target_at,
    last_observed,
    predicted,
    actual,
    error,
    naive_error
FROM skill._series_rows()
WHERE actual IS NOT NULL AND fault IS NULL;

COMMENT ON VIEW skill.series_scored IS 'The series forecasts that count, with their errors. Live.';
COMMENT ON COLUMN skill.series_scored.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_scored.series IS 'The series.';
COMMENT ON COLUMN skill.series_scored.horizon IS 'Steps ahead.';
COMMENT ON COLUMN skill.series_scored.forecast_at IS 'The origin.';
COMMENT ON COLUMN skill.series_scored.target_at IS 'The time whose value was forecast.';
COMMENT ON COLUMN skill.series_scored.last_observed IS 'What the random walk predicted.';
COMMENT ON COLUMN skill.series_scored.predicted IS 'What the model predicted.';
COMMENT ON COLUMN skill.series_scored.actual IS 'What came.';
COMMENT ON COLUMN skill.series_scored.error IS 'The model''s error, of the policy''s kind.';
COMMENT ON COLUMN skill.series_scored.naive_error IS 'The random walk''s error.';

-- file: standing/_series_records
CREATE OR REPLACE FUNCTION skill._series_records(kind text)
RETURNS TABLE (forecaster text, series text, forecasts bytea)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        forecaster,
        series,
        -- The layout is ROW in forecast_skill.judging.series.
        string_agg(
            timestamptz_send(forecast_at)
            || timestamptz_send(target_at)
            || float8send(coalesce(error, 0))
            || float8send(coalesce(naive_error, 0))
            || float8send(coalesce(abs(predicted - actual) - abs(last_observed - actual), 0))
            || float8send(abs(predicted - last_observed))
            || (int4send(horizon) || boolsend(actual IS NOT NULL) || boolsend(fault IS NULL)
                || boolsend(fresh)),
            ''::bytea
            ORDER BY forecast_at, horizon
        )
    FROM skill._series_rows(kind)
    -- A row with an actual of 0 stays, because its origin was not resolved before that was known.
    WHERE coalesce(fault, 'zero_actual') = 'zero_actual'
    GROUP BY forecaster, series
$$;

COMMENT ON FUNCTION skill._series_records IS
'Each model''s forecasts of each series, open ones too, by origin and horizon, packed.';

-- file: access/grant_access
CREATE OR REPLACE FUNCTION skill.grant_access(role text, access text[])
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    grantee oid := (SELECT oid FROM pg_roles WHERE rolname = role);
    owner oid := (SELECT relowner FROM pg_class WHERE oid = 'skill._access'::regclass);
    kinds text[] := ARRAY(SELECT name FROM skill._host_columns('skill._access') ORDER BY ordinal);
    kind text;
BEGIN
    IF grantee IS NULL THEN
        RAISE 'there is no role "%"', role
        USING ERRCODE = 'FS004', HINT = format('Create it first: CREATE ROLE %I LOGIN', role);
    ELSIF (access <@ kinds) IS NOT TRUE THEN
        RAISE 'access must be among %, not %', kinds, access USING ERRCODE = 'FS004';
    ELSIF grantee = owner OR (access <> '{}' AND pg_has_role(grantee, owner, 'USAGE')) THEN
        RAISE '% has the owner''s rights, which no grant can narrow', role
        USING ERRCODE = 'FS004', HINT = 'Give the access to a role of its own.';
    END IF;
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    EXECUTE format(
        'REVOKE ALL ON ALL TABLES IN SCHEMA skill FROM %1$I;
        REVOKE ALL ON ALL SEQUENCES IN SCHEMA skill FROM %1$I;
        REVOKE ALL ON ALL FUNCTIONS IN SCHEMA skill FROM %1$I', role);
    IF access = '{}' AND has_schema_privilege('skill', 'USAGE WITH GRANT OPTION') THEN
        EXECUTE format('REVOKE USAGE ON SCHEMA skill FROM %I', role);
    END IF;
    FOREACH kind IN ARRAY access LOOP
        EXECUTE format('GRANT SELECT (%I) ON skill._access TO %I', kind, role);
    END LOOP;
    PERFORM skill._renew_grants();
END
$$;

COMMENT ON FUNCTION skill.grant_access IS
'Replaces a role''s access, as in skill.grant_access(''ana'', ''{analyst}''); ''{}'' ends it.';

REVOKE ALL ON FUNCTION skill.grant_access FROM public;

-- file: host/bind
CREATE OR REPLACE FUNCTION skill.bind(changes jsonb DEFAULT '{}')
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    roles text[] := ARRAY(SELECT role FROM skill._roles ORDER BY position)
        || '{table,timezone,resolved,open}';
    unknown text := (
        SELECT min(key) FROM jsonb_object_keys(changes) AS key WHERE key <> ALL (roles));
    choices jsonb;
    host regclass;
    binding jsonb;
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
    INTO binding FROM skill._roles;
    SELECT binding || jsonb_object_agg(role, value) INTO binding
    FROM skill._choose_settings(host, binding ->> 'status', choices);
    SELECT binding || jsonb_build_object(
        'table', format('%s.%I', relnamespace::regnamespace, relname))
    INTO binding FROM pg_class WHERE oid = host;

    DELETE FROM skill._binding;
    INSERT INTO skill._binding (role, value, chosen)
    SELECT key, value, choices ? key FROM jsonb_each_text(binding);

    PERFORM skill._add_forecaster(host);
    PERFORM skill._write_adapter();
    PERFORM skill._renew_grants();
END
$$;

COMMENT ON FUNCTION skill.bind IS
'Says which host column plays which role, as in skill.bind(''{"question": "qid"}'').';

REVOKE ALL ON FUNCTION skill.bind FROM public;

-- file: health/system_health
CREATE OR REPLACE VIEW skill.system_health AS
SELECT
    probe,
    value,
    target,
    status,
    detail
FROM skill._run_probes();

COMMENT ON VIEW skill.system_health IS 'Whether the ensemble and its data can be trusted. Live.';
COMMENT ON COLUMN skill.system_health.probe IS 'What is measured.';
COMMENT ON COLUMN skill.system_health.value IS 'The measurement; NULL if there can be none.';
COMMENT ON COLUMN skill.system_health.target IS 'The most that is healthy.';
COMMENT ON COLUMN skill.system_health.status IS 'ok, warn or fail.';
COMMENT ON COLUMN skill.system_health.detail IS 'The first five findings, and what to do.';

-- file: sources/_begin_override
CREATE OR REPLACE FUNCTION skill._begin_override(name text, only_series text, reason text)
RETURNS skill._standing[]
LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    before skill._standing[];
BEGIN
    IF NOT skill._is_named(reason) THEN
        RAISE 'an override needs a reason, for the history' USING ERRCODE = 'FS004';
    END IF;
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;
    PERFORM skill._require_source(name);

    -- An override takes effect at once, even on what no check has seen yet.
    INSERT INTO skill._standing (forecaster, series, standing, final, pinned, reason)
    SELECT
        s.forecaster, s.series,
        CASE WHEN s.is_reference THEN 'reference' WHEN s.final THEN 'retired' ELSE 'unranked' END,
        s.final AND NOT s.is_reference, s.pinned, coalesce(s.reason, 'not checked yet')
    FROM skill._subjects AS s
    WHERE s.forecaster = name AND s.standing IS NULL;
    INSERT INTO skill.source (forecaster) VALUES (name) ON CONFLICT DO NOTHING;

    SELECT array_agg(s) INTO before FROM skill._standing AS s
    WHERE s.forecaster = name AND s.series = coalesce(only_series, s.series);
    IF before IS NULL AND only_series IS NOT NULL THEN
        RAISE '"%" forecasts no series "%"', name, only_series
        USING ERRCODE = 'FS004', HINT = coalesce('The nearest names are: ' || nullif(
            array_to_string(ARRAY(
                SELECT series FROM skill.series_standing WHERE forecaster = name
                ORDER BY skill._likeness(left(only_series, 100), series) DESC LIMIT 3), ', '),
            ''), 'It forecasts no series at all.');
    END IF;
    RETURN before;
END
$$;

COMMENT ON FUNCTION skill._begin_override IS
'Validates an override, waits for any check, and returns the standings that it is about.';

REVOKE ALL ON FUNCTION skill._begin_override FROM public;

-- file: scoring/_record
CREATE OR REPLACE FUNCTION skill._record(
    forecast text DEFAULT NULL, repeated bigint[] DEFAULT NULL
)
RETURNS TABLE (
    row_serial numeric,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    forecast_at timestamptz,
    resolved_at timestamptz,
    loss float8,
    fresh boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        f.row_serial, f.forecaster, f.question_id, f.topic, f.probability, f.outcome,
        f.forecast_at, f.resolved_at, f.loss,
        coalesce(
            coalesce(f.resolved_at, f.forecast_at) > s.fresh_after,
            f.row_serial > s.fresh_after_row,
            s.forecaster IS NULL)
    FROM (
        SELECT
            row_serial, forecaster, question_id, topic, probability, outcome, forecast_at,
            resolved_at, skill.brier_loss(probability, outcome) AS loss
        FROM skill._resolved
        WHERE num_nulls(fault) <> 0 AND repeated IS NOT NULL AND (
            repeated = '{}'
            OR (skill._answer_key(forecaster, question_id) = ANY (repeated)) IS NOT TRUE)
        UNION ALL
        SELECT
            row_serial, forecaster, question_id, topic, probability, outcome, forecast_at,
            resolved_at, loss
        FROM skill._faultless(forecast, only_keys => repeated)
        WHERE counts AND repeated IS DISTINCT FROM '{}'
    ) AS f
    LEFT JOIN skill._standing AS s
        ON s.forecaster = f.forecaster AND s.series = ''
        AND (s.fresh_after IS NOT NULL OR s.fresh_after_row IS NOT NULL)
$$;

COMMENT ON FUNCTION skill._record IS
'The scored rows, each marked fresh unless it dates from before its source was reinstated. Passing
skill._repeated_keys() as a constant gives the same rows, faster if all of them are wanted.';

-- file: scoring/coverage
CREATE OR REPLACE VIEW skill.coverage AS
WITH fates AS (
    SELECT
        forecaster,
        CASE WHEN counts THEN 'scored' ELSE 'superseded' END AS fate
    FROM skill._faultless()
    UNION ALL
    SELECT
        forecaster,
        fault AS fate
    FROM skill._resolved
    WHERE fault IS NOT NULL
    UNION ALL
    SELECT
        forecaster,
        CASE WHEN is_open THEN 'open' ELSE 'other_status' END AS fate
    FROM skill._forecasts()
    WHERE is_resolved IS NOT TRUE
    UNION ALL
    SELECT
        forecaster,
        NULL AS fate
    FROM skill.source
)

SELECT
    CASE WHEN skill._is_named(forecaster) THEN forecaster END AS forecaster,
    count(*) FILTER (WHERE fate = 'scored') AS scored,
    count(*) FILTER (WHERE fate = 'open') AS open,
    count(*) FILTER (WHERE fate NOT IN ('scored', 'open', 'other_status')) AS excluded,
    count(*) FILTER (WHERE fate = 'unattributed') AS unattributed,
    count(*) FILTER (WHERE fate = 'no_probability') AS no_probability,
    count(*) FILTER (WHERE fate = 'bad_probability') AS bad_probability,
    count(*) FILTER (WHERE fate = 'bad_outcome') AS bad_outcome,
    count(*) FILTER (WHERE fate = 'after_resolution') AS after_resolution,
    count(*) FILTER (WHERE fate = 'before_cutoff') AS before_cutoff,
    count(*) FILTER (WHERE fate = 'superseded') AS superseded,
    count(*) FILTER (WHERE fate = 'other_status') AS other_status,
    CASE
        WHEN bool_or(skill._is_named(forecaster))
            THEN greatest(
                    (SELECT p.min_questions FROM skill.policy AS p)
                    - count(*) FILTER (WHERE fate = 'scored'),
                    0
                )
    END AS questions_needed
FROM fates
GROUP BY 1;

COMMENT ON VIEW skill.coverage IS 'What became of every host row, by source, ranked or not. Live.';
COMMENT ON COLUMN skill.coverage.forecaster IS 'The source; NULL gathers the unattributed rows.';
COMMENT ON COLUMN skill.coverage.scored IS 'Questions that count.';
COMMENT ON COLUMN skill.coverage.open IS 'Rows whose question is still open.';
COMMENT ON COLUMN skill.coverage.excluded IS 'Resolved rows that do not count: the next seven.';
COMMENT ON COLUMN skill.coverage.unattributed IS 'Rows whose forecaster is NULL or blank.';
COMMENT ON COLUMN skill.coverage.no_probability IS 'Rows whose probability is NULL.';
COMMENT ON COLUMN skill.coverage.bad_probability IS 'Rows with NaN, or a number outside 0..1.';
COMMENT ON COLUMN skill.coverage.bad_outcome IS 'Rows whose outcome is neither yes nor no.';
COMMENT ON COLUMN skill.coverage.after_resolution IS 'Rows made when the answer was known.';
COMMENT ON COLUMN skill.coverage.before_cutoff IS 'Rows resolved by the knowledge cutoff.';
COMMENT ON COLUMN skill.coverage.superseded IS 'Rows of a question on which another row counts.';
COMMENT ON COLUMN skill.coverage.other_status IS 'Rows neither open nor resolved, as if annulled.';
COMMENT ON COLUMN skill.coverage.questions_needed IS 'Scored questions still needed for a rank.';

-- file: scoring/excluded
CREATE OR REPLACE VIEW skill.excluded AS
SELECT
    forecaster,
    question_id,
    probability,
    outcome,
    forecast_at,
    resolved_at,
    fault AS reason,
    topic,
    coalesce(row_label, row_serial::text) AS row_key
FROM skill._resolved
WHERE fault IS NOT NULL
UNION ALL
SELECT
    forecaster,
    question_id,
    probability,
    outcome,
    forecast_at,
    resolved_at,
    'superseded' AS reason,
    topic,
    coalesce(row_label, row_serial::text) AS row_key
FROM skill._faultless()
WHERE NOT counts;

COMMENT ON VIEW skill.excluded IS 'Every resolved row that is not in skill.scored, and why. Live.';
COMMENT ON COLUMN skill.excluded.forecaster IS 'The source, if the row names one.';
COMMENT ON COLUMN skill.excluded.question_id IS 'The question.';
COMMENT ON COLUMN skill.excluded.probability IS 'The probability as stored, valid or not.';
COMMENT ON COLUMN skill.excluded.outcome IS 'Whether it happened; NULL if neither yes nor no.';
COMMENT ON COLUMN skill.excluded.forecast_at IS 'When the forecast was made.';
COMMENT ON COLUMN skill.excluded.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.excluded.reason IS
'The first that applies of unattributed, no_probability, bad_probability, bad_outcome,
after_resolution, before_cutoff and superseded.';
COMMENT ON COLUMN skill.excluded.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.excluded.row_key IS 'The key of the host row.';

-- file: scoring/scored
CREATE OR REPLACE VIEW skill.scored AS
SELECT
    forecaster,
    question_id,
    probability,
    outcome,
    forecast_at,
    resolved_at,
    loss,
    topic,
    coalesce(row_label, row_serial::text) AS row_key
FROM skill._faultless()
WHERE counts;

COMMENT ON VIEW skill.scored IS 'The one forecast that counts for each source and question. Live.';
COMMENT ON COLUMN skill.scored.forecaster IS 'The source.';
COMMENT ON COLUMN skill.scored.question_id IS 'The question; NULL makes the row its own question.';
COMMENT ON COLUMN skill.scored.probability IS 'The probability given to YES.';
COMMENT ON COLUMN skill.scored.outcome IS 'Whether it happened.';
COMMENT ON COLUMN skill.scored.forecast_at IS 'When the forecast was made.';
COMMENT ON COLUMN skill.scored.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.scored.loss IS '(probability - outcome)^2.';
COMMENT ON COLUMN skill.scored.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.scored.row_key IS 'The key of the host row.';

-- file: series/series_leaderboard_for
CREATE OR REPLACE FUNCTION skill.series_leaderboard_for(
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    series_error text DEFAULT NULL,
    min_questions integer DEFAULT NULL
)
RETURNS TABLE (
    rank bigint,
    forecaster text,
    series text,
    n bigint,
    error float8,
    naive_error float8,
    skill float8,
    beats_naive boolean
)
LANGUAGE sql STABLE
AS $$
    SELECT
        CASE WHEN s.skill IS NOT NULL THEN rank() OVER (
            PARTITION BY s.series ORDER BY skill._rank_key(s.skill) DESC NULLS LAST) END AS rank,
        s.forecaster, s.series, s.n, s.error, s.naive_error, s.skill, s.beats_naive
    FROM skill._series_scores(series_error, horizon, since, until) AS s
    WHERE s.n >= (SELECT p.min_questions FROM skill._amended_policy(jsonb_strip_nulls(
        jsonb_build_object(
            'series_error', series_error,
            'min_questions', CASE min_questions WHEN 0 THEN 1 ELSE min_questions END))) AS p)
    ORDER BY s.series COLLATE "C", rank, s.forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.series_leaderboard_for IS
'Models ranked within each series, for targets in [since, until). NULL means the policy, or all.';

-- file: series/series_scores
CREATE OR REPLACE VIEW skill.series_scores AS
SELECT
    forecaster,
    series,
    n,
    error,
    naive_error,
    skill,
    beats_naive,
    excluded,
    open
FROM skill._series_scores();

COMMENT ON VIEW skill.series_scores IS 'Every model on every series, however few its rows. Live.';
COMMENT ON COLUMN skill.series_scores.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_scores.series IS 'The series.';
COMMENT ON COLUMN skill.series_scores.n IS 'Scored rows.';
COMMENT ON COLUMN skill.series_scores.error IS 'Its mean error, of the policy''s kind.';
COMMENT ON COLUMN skill.series_scores.naive_error IS 'The random walk''s, on the same rows.';
COMMENT ON COLUMN skill.series_scores.skill IS '1 - error / naive_error; NULL if that is 0.';
COMMENT ON COLUMN skill.series_scores.beats_naive IS 'Whether skill is above zero.';
COMMENT ON COLUMN skill.series_scores.excluded IS 'Its rows in skill.series_excluded.';
COMMENT ON COLUMN skill.series_scores.open IS 'Rows that have no actual yet.';

-- file: sources/_set_pin
CREATE OR REPLACE FUNCTION skill._set_pin(name text, only_series text, reason text, pin boolean)
RETURNS SETOF skill.standing_history
LANGUAGE plpgsql
AS $$
DECLARE
    before skill._standing[] := skill._begin_override(name, only_series, reason);
BEGIN
    UPDATE skill.source SET pinned = pin WHERE forecaster = name AND only_series IS NULL;
    UPDATE skill._standing SET pinned = pin
    WHERE forecaster = name AND series = coalesce(only_series, series);
    IF pin AND before IS NULL THEN
        RAISE NOTICE 'It has no forecast yet. It joins at the first check after it has one.';
    END IF;

    RETURN QUERY SELECT * FROM skill._log_override(
        CASE WHEN pin THEN 'pin' ELSE 'unpin' END, name, before, reason);
END
$$;

COMMENT ON FUNCTION skill._set_pin IS 'Pins or unpins a source, and logs it.';

REVOKE ALL ON FUNCTION skill._set_pin FROM public;

-- file: sources/register_source
CREATE OR REPLACE FUNCTION skill.register_source(
    forecaster text,
    kind text DEFAULT NULL,
    knowledge_cutoff date DEFAULT NULL,
    in_use boolean DEFAULT NULL,
    is_new boolean DEFAULT FALSE
)
RETURNS bigint
LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    name constant text := forecaster;
    before skill._standing[];
    source skill.source;
BEGIN
    IF NOT skill._is_named(name) THEN
        RAISE 'a source needs a name' USING ERRCODE = 'FS004';
    ELSIF kind NOT IN ('model', 'agent', 'human', 'reference') THEN
        RAISE 'kind must be model, agent, human or reference, not "%"', kind
        USING ERRCODE = 'FS004';
    ELSIF is_new THEN
        LOCK TABLE skill._lock IN EXCLUSIVE MODE;
        INSERT INTO skill.source VALUES (name) ON CONFLICT DO NOTHING;
    END IF;
    before := skill._begin_override(name, NULL, 'registered');
    IF isfinite(knowledge_cutoff) AND '' IN (SELECT s.series FROM unnest(before) AS s) THEN
        PERFORM skill._require('a knowledge cutoff', 'resolved_at');
    END IF;

    UPDATE skill.source AS s
    SET kind = coalesce(register_source.kind, s.kind),
        pinned = s.pinned AND register_source.kind IS DISTINCT FROM 'reference',
        in_use = coalesce(register_source.in_use, s.in_use),
        knowledge_cutoff = nullif(
            coalesce(register_source.knowledge_cutoff, s.knowledge_cutoff), '-infinity')
    WHERE s.forecaster = name
    RETURNING s.* INTO source;

    UPDATE skill._standing AS s
    SET standing = 'reference', final = false, pinned = false, unsupported = false,
        reason = 'registered as a reference: scored, never judged'
    WHERE s.forecaster = name AND register_source.kind = 'reference';
    UPDATE skill._standing AS s
    SET standing = CASE WHEN source.retired_because IS NULL THEN 'unranked' ELSE 'retired' END,
        final = source.retired_because IS NOT NULL,
        reason = coalesce(source.retired_because, 'not checked yet')
    WHERE s.forecaster = name AND s.standing = 'reference' AND source.kind <> 'reference';

    PERFORM skill._log_override('register', name, before, concat_ws(', ',
        'registered' || coalesce(' as ' || source.kind, ''),
        'knowledge cutoff ' || to_char(source.knowledge_cutoff, 'YYYY-MM-DD'),
        CASE WHEN source.in_use THEN 'in use' END));

    RETURN (
        SELECT count(*) FROM skill._resolved AS r
        WHERE r.forecaster = name AND r.fault = 'before_cutoff'
    ) + (
        SELECT count(*) FROM skill.series_excluded AS r
        WHERE r.forecaster = name AND r.reason = 'before_cutoff');
END
$$;

COMMENT ON FUNCTION skill.register_source IS
'Describes a source, and returns how many rows its cutoff excludes. NULL keeps a value, a cutoff of
-infinity removes it, and is_new allows a name that has no forecasts yet.';

REVOKE ALL ON FUNCTION skill.register_source FROM public;

-- file: sources/retire_source
CREATE OR REPLACE FUNCTION skill.retire_source(
    forecaster text, reason text, series text DEFAULT NULL
)
RETURNS SETOF skill.standing_history
LANGUAGE plpgsql
AS $$
DECLARE
    name constant text := forecaster;
    before skill._standing[] := skill._begin_override(name, series, reason);
    verdict text := format('retired by hand: %s; final until `source reinstate`', reason);
BEGIN
    IF EXISTS (SELECT FROM skill.source AS s WHERE s.forecaster = name AND kind = 'reference') THEN
        RAISE '"%" is a reference, which is never judged', name
        USING ERRCODE = 'FS004', HINT = 'Register it as another kind first.';
    END IF;

    UPDATE skill.source AS s SET retired_because = verdict, pinned = false
    WHERE s.forecaster = name AND series IS NULL;
    UPDATE skill._standing AS s
    SET standing = 'retired', final = true, reason = verdict, pinned = false,
        final_n = NULL, final_loss = NULL, unsupported = false
    FROM unnest(before) AS was
    WHERE s.forecaster = name AND s.series = was.series;

    RETURN QUERY SELECT * FROM skill._log_override('retire', name, before, reason);
END
$$;

COMMENT ON FUNCTION skill.retire_source IS
'Retires and unpins a source, everywhere or on one series, until it is reinstated.';

REVOKE ALL ON FUNCTION skill.retire_source FROM public;

-- file: replay/_past_questions
CREATE OR REPLACE VIEW skill._past_questions AS
WITH answers AS (
    SELECT
        r.*,
        min(r.resolved_at) OVER (PARTITION BY r.question_id) AS known_at
    FROM skill._record('latest') AS r
    WHERE r.question_id IS NOT NULL AND isfinite(r.resolved_at)
)

SELECT
    timezone('UTC', answers.known_at)::date - date '2000-01-01' AS day,
    bool_or(answers.outcome) AS outcome,
    array_agg(answers.forecaster) AS forecasters,
    array_agg(answers.probability) AS probabilities
FROM answers
LEFT JOIN skill.source ON answers.forecaster = source.forecaster
WHERE source.kind IS DISTINCT FROM 'reference'
    AND (answers.forecast_at < answers.known_at) IS NOT FALSE
GROUP BY answers.question_id, answers.known_at
HAVING bool_or(answers.outcome) = bool_and(answers.outcome);

COMMENT ON VIEW skill._past_questions IS
'What an ensemble could have been made of on each question with one outcome. Days count from 2000.';

-- file: scoring/_known_rates
CREATE OR REPLACE VIEW skill._known_rates AS
-- A question is two events: it is forecast, and later it is resolved. In time order, a running
-- count of resolutions is what the source knew. At the same instant the forecast comes first.
WITH events AS (
    SELECT
        r.forecaster,
        r.question_id,
        r.topic,
        r.probability,
        r.outcome,
        r.resolved_at,
        r.loss,
        r.fresh,
        event.resolves,
        (count(*) FILTER (WHERE event.resolves AND r.outcome) OVER so_far + 1)::float8
        / (count(*) FILTER (WHERE event.resolves) OVER so_far + 2) AS known_rate
    FROM skill._record() AS r
    CROSS JOIN
        LATERAL (VALUES (r.forecast_at, FALSE), (r.resolved_at, TRUE)) AS event (at, resolves)
    WHERE isfinite(event.at)
    WINDOW so_far AS (
        PARTITION BY r.forecaster ORDER BY event.at, event.resolves ROWS UNBOUNDED PRECEDING
    )
)

SELECT
    forecaster,
    question_id,
    topic,
    probability,
    outcome,
    resolved_at,
    loss,
    fresh,
    known_rate
FROM events
WHERE NOT resolves;

COMMENT ON VIEW skill._known_rates IS
'Scored rows that have a forecast time, with the base rate that their source knew by then.';

-- file: sources/reinstate_source
CREATE OR REPLACE FUNCTION skill.reinstate_source(
    forecaster text, reason text, series text DEFAULT NULL
)
RETURNS SETOF skill.standing_history
LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    name constant text := forecaster;
    standings skill._standing[] := skill._begin_override(name, series, reason);
    retired skill._standing[] := (
        SELECT array_agg(s) FROM unnest(standings) AS s WHERE s.standing = 'retired');
    has_times boolean := num_nonnulls(skill._bound('forecast_at'), skill._bound('resolved_at')) > 0;
BEGIN
    UPDATE skill.source AS s SET retired_because = NULL
    WHERE s.forecaster = name AND s.retired_because IS NOT NULL AND series IS NULL;
    IF retired IS NULL AND NOT FOUND THEN
        RAISE '"%" is not retired, so there is nothing to reinstate', name USING ERRCODE = 'FS004';
    END IF;

    -- The fresh record begins where the scored one ends. A row dated next year cannot delay it.
    WITH scored AS (
        SELECT '' AS series, coalesce(r.resolved_at, r.forecast_at) AS at, r.row_serial
        FROM skill._record() AS r WHERE r.forecaster = name
        UNION ALL
        SELECT r.series, r.forecast_at, NULL
        FROM skill.series_scored AS r WHERE r.forecaster = name
    ),
    ends AS (
        SELECT
            was.series,
            coalesce(
                max(at) FILTER (WHERE at < now() + interval '1 day'),
                CASE WHEN count(scored.series) > 0 AND has_times THEN '-infinity'::timestamptz END
            ) AS at,
            max(row_serial) AS row_serial
        FROM unnest(retired) AS was
        LEFT JOIN scored ON scored.series = was.series
        GROUP BY was.series
    )
    UPDATE skill._standing AS s
    SET standing = 'unranked', final = false, window_fired = false, unsupported = false,
        reason = format('reinstated: %s; not checked since', reinstate_source.reason),
        fresh_after = ends.at, fresh_after_row = ends.row_serial, n = 0, merit = 0,
        final_n = NULL, final_loss = NULL, skill = NULL, skill_low = NULL, skill_high = NULL,
        window_skill = NULL, window_low = NULL, window_high = NULL, evidence = NULL
    FROM ends
    WHERE s.forecaster = name AND s.series = ends.series;

    IF NOT (has_times OR skill._has_serial_key()) AND '' IN (SELECT s.series FROM unnest(retired) s)
    THEN
        RAISE WARNING 'Its old questions still count, so a check may retire it again: telling them '
            'from new ones needs forecast_at, resolved_at or a numeric row_key to be bound.';
    END IF;
    RETURN QUERY
    SELECT * FROM skill._log_override('reinstate', name, coalesce(retired, standings), reason);
END
$$;

COMMENT ON FUNCTION skill.reinstate_source IS
'Gives a source a fresh record for decisions wherever it is retired, or on one series.';

REVOKE ALL ON FUNCTION skill.reinstate_source FROM public;

-- file: standing/_question_records
CREATE OR REPLACE FUNCTION skill._question_records(forecast text)
RETURNS TABLE (forecaster text, questions bytea, ordered boolean)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
DECLARE
    repeated bigint[] := (SELECT skill._repeated_keys());
BEGIN
    RETURN QUERY
    SELECT
        forecaster,
        string_agg(
            packed, ''::bytea
            ORDER BY at NULLS FIRST, serial NULLS FIRST, question_id COLLATE "C", packed),
        bool_or(at IS NOT NULL OR serial IS NOT NULL)
    FROM (
        SELECT
            forecaster COLLATE "C",
            question_id,
            at,
            CASE WHEN at IS NULL OR question_id IS NULL THEN row_serial END AS serial,
            -- The layout is ROW in forecast_skill.judging.questions.
            float8send(loss)
            || timestamptz_send(coalesce(forecast_at, '-infinity'))
            || timestamptz_send(coalesce(resolved_at, '-infinity'))
            || (boolsend(outcome) || boolsend(fresh)) AS packed
        FROM
            skill._record(forecast, repeated),
            LATERAL (SELECT coalesce(resolved_at, forecast_at) AS at) AS dated
        -- Sorting here leaves the packing to parallel workers.
        ORDER BY 1
    ) AS questions
    GROUP BY forecaster
    ORDER BY count(*);
END
$$;

COMMENT ON FUNCTION skill._question_records IS
'Each source''s scored questions, oldest first, packed; ordered says whether any row has an age.
Short records come first, so that those of equal length can share their resampling weights.';

-- file: analysis/_adjusted_scores
CREATE OR REPLACE FUNCTION skill._adjusted_scores(since timestamptz, until timestamptz, topic text)
RETURNS TABLE (
    forecaster text,
    n bigint,
    shared bigint,
    brier float8,
    adjusted_brier float8,
    peer_score float8,
    linked_to integer
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH losses AS MATERIALIZED (
        SELECT
            s.forecaster,
            (dense_rank() OVER (ORDER BY s.forecaster))::integer AS source,
            s.question_id COLLATE "C" AS question_id,
            s.loss
        FROM skill.scored AS s
        WHERE skill._in_slice(s.resolved_at, s.topic, since, until, _adjusted_scores.topic)
    ),
    questions AS MATERIALIZED (
        SELECT array_agg(source) AS members, array_agg(loss) AS losses, avg(loss) AS mean_loss
        FROM (SELECT * FROM losses WHERE question_id IS NOT NULL ORDER BY question_id, source) AS l
        GROUP BY question_id
        UNION ALL
        SELECT ARRAY[source], ARRAY[loss], loss FROM losses WHERE question_id IS NULL
    ),
    sources AS (
        SELECT
            source,
            count(*) AS n,
            count(*) FILTER (WHERE peers > 0) AS shared,
            avg(loss) AS brier,
            sum(loss - mean_loss) AS excess,
            avg((mean_loss - loss) * (peers + 1) / nullif(peers, 0)) AS peer_score
        FROM (
            SELECT
                unnest(members) AS source, unnest(losses) AS loss,
                mean_loss, cardinality(members) - 1 AS peers
            FROM questions
        ) AS answers
        GROUP BY source
    ),
    -- A panel is a set of sources. To the solver, all questions that one panel answered are one.
    panels AS MATERIALIZED (
        SELECT members, count(*)::float8 AS questions, sum(mean_loss) AS loss
        FROM questions
        GROUP BY members
    ),
    -- A panel of k equals all its pairs at 2 / k of the weight. Where sources come and go, the
    -- solver needs many steps, but the same pairs recur and make each step short.
    pairs AS MATERIALIZED (
        SELECT ARRAY[a, b] AS members, sum(weight) AS questions
        FROM (
            SELECT a, unnest(members[place + 1:]) AS b, weight
            FROM (
                SELECT
                    unnest(members) AS a, generate_series(1, cardinality(members)) AS place,
                    members, 2 * questions / cardinality(members) AS weight
                FROM panels
                WHERE cardinality(members) <= 30
            ) AS firsts
        ) AS paired
        GROUP BY a, b
        UNION ALL
        SELECT members, questions FROM panels WHERE cardinality(members) > 30
    ),
    form AS MATERIALIZED (
        SELECT (SELECT sum(cardinality(members)) FROM pairs)
            < (SELECT sum(cardinality(members)) FROM panels) AS as_pairs
    ),
    links AS MATERIALIZED (
        SELECT (row_number() OVER ())::integer AS panel, *
        FROM (
            SELECT members, questions FROM pairs WHERE (SELECT as_pairs FROM form)
            UNION ALL
            SELECT members, questions FROM panels WHERE (SELECT as_pairs IS NOT TRUE FROM form)
        ) AS shorter
    ),
    seats AS (
        SELECT array_agg(member) AS member, array_agg(panel) AS panel
        FROM (SELECT unnest(members) AS member, panel FROM links) AS seated
    ),
    fit AS MATERIALIZED (
        SELECT linked, skill._source_effects(
            ARRAY(SELECT excess FROM sources ORDER BY source), linked, member, panel,
            ARRAY(SELECT cardinality(members) FROM links ORDER BY links.panel),
            ARRAY(SELECT questions FROM links ORDER BY links.panel)) AS effect
        FROM seats, skill._linked_groups((SELECT max(source) FROM sources), member, panel) AS linked
    ),
    -- An effect plus its group's mean question effect is the Brier expected on all the group's
    -- questions. That is the shift under which always saying 0.5 scores 0.25.
    difficulty AS (
        SELECT
            linked[members[1]] AS linked_to,
            sum(loss - questions * (SELECT avg(effect[m]) FROM unnest(members) AS m))
                / sum(questions) AS mean_effect
        FROM panels, fit
        GROUP BY 1
    )
    SELECT forecaster, n, shared, brier, effect[source] + mean_effect, peer_score, linked_to
    FROM sources
    INNER JOIN (SELECT DISTINCT source, forecaster FROM losses) AS names USING (source)
    CROSS JOIN fit
    INNER JOIN difficulty ON linked_to = linked[source];
END
$$;

COMMENT ON FUNCTION skill._adjusted_scores IS
'Fits loss = source effect + question effect to the scored rows of a slice, whoever gave them.';

-- file: analysis/_bins
CREATE OR REPLACE FUNCTION skill._bins(source text, bins integer)
RETURNS TABLE (
    forecaster text,
    bin integer,
    n bigint,
    yes bigint,
    mean_probability float8,
    loss float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
BEGIN
    IF (bins BETWEEN 1 AND 1000) IS NOT TRUE THEN
        RAISE 'bins must be from 1 to 1000, not %', bins USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    SELECT
        s.forecaster,
        -- In binary, 0.29 * 100 falls just short of 29, the edge on which 0.29 belongs.
        least(floor(s.probability * bins + 1e-9)::integer + 1, bins),
        count(*),
        count(*) FILTER (WHERE s.outcome),
        -- As in skill.brier_loss, a probability whose square would underflow is zero.
        avg(CASE WHEN s.probability < 1e-30 THEN 0 ELSE s.probability END),
        sum(s.loss)
    FROM skill.scored AS s
    WHERE source IS NULL OR s.forecaster = source
    GROUP BY 1, 2;
END
$$;

COMMENT ON FUNCTION skill._bins IS
'Scored forecasts of one source, or of all, in equal bins of probability numbered from 1.';

-- file: analysis/_paired_differences
CREATE OR REPLACE FUNCTION skill._paired_differences(sources text[], clustered_by text)
RETURNS TABLE (
    a text,
    b text,
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    std_error float8,
    clusters bigint,
    df bigint
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
-- The planner cannot estimate the join. It would loop over it, or sort its millions of rows.
SET enable_nestloop = off
SET enable_sort = off
AS $$
#variable_conflict use_column
DECLARE
    zone text := skill._bound('timezone');
BEGIN
    RETURN QUERY
    WITH losses AS MATERIALIZED (
        SELECT
            array_position(sources, forecaster) AS source,
            question_id COLLATE "C" AS question_id,
            loss,
            CASE WHEN clustered_by <> 'question'
                THEN skill._period_start(resolved_at, clustered_by, zone) END AS period
        FROM skill.scored
        WHERE forecaster = ANY (sources)
    ),
    by_cluster AS MATERIALIZED (
        SELECT
            a.source AS a, b.source AS b,
            count(*) AS n, sum(a.loss) AS loss_a, sum(b.loss) AS loss_b, sum(a.loss - b.loss) AS gap
        FROM losses AS a
        INNER JOIN losses AS b ON a.question_id = b.question_id AND a.source < b.source
        GROUP BY
            a.source, b.source, greatest(a.period, b.period),
            -- A question that is in no period is a cluster of its own.
            CASE WHEN greatest(a.period, b.period) IS NULL THEN a.question_id END
    ),
    centred AS (
        SELECT *, gap - n * sum(gap) OVER pair / sum(n::float8) OVER pair AS residual
        FROM by_cluster
        WINDOW pair AS (PARTITION BY a, b)
    )
    SELECT
        sources[a], sources[b], sum(n)::bigint,
        sum(loss_a) / sum(n), sum(loss_b) / sum(n), sum(gap) / sum(n),
        sqrt(sum(residual ^ 2) * count(*) / nullif(count(*) - 1, 0)) / sum(n),
        count(*),
        -- Kish's effective number, less one: a few large clusters are few, however many small
        -- ones there are beside them. Equal clusters give the usual clusters - 1.
        div(sum(n) ^ 2, sum(n * n))::bigint - 1
    FROM centred
    GROUP BY a, b;
END
$$;

COMMENT ON FUNCTION skill._paired_differences IS
'For each pair that shares a question, in the order given: the mean difference of their losses, and
its cluster-robust standard error.';

-- file: analysis/log_scores
CREATE OR REPLACE VIEW skill.log_scores AS
WITH sums AS (
    SELECT
        forecaster,
        count(*) AS n,
        avg(outcome::integer::float8) AS base_rate,
        avg(skill.log_loss(probability, outcome)) AS log_loss,
        count(*) FILTER (
            WHERE skill.log_loss(probability, outcome) = skill.log_loss(0, TRUE)
        ) AS clipped
    FROM skill.scored
    GROUP BY forecaster
),

referenced AS (
    SELECT
        *,
        base_rate * skill.log_loss(base_rate, TRUE)
        + (1 - base_rate) * skill.log_loss(base_rate, FALSE) AS reference_log_loss
    FROM sums
)

SELECT
    forecaster,
    n,
    log_loss,
    reference_log_loss,
    skill.skill_score(log_loss, reference_log_loss) AS log_skill,
    clipped
FROM referenced
ORDER BY log_skill DESC NULLS LAST, forecaster COLLATE "C" ASC;

COMMENT ON VIEW skill.log_scores IS 'Every source by the log score. No verdict uses it. Live.';
COMMENT ON COLUMN skill.log_scores.forecaster IS 'The source.';
COMMENT ON COLUMN skill.log_scores.n IS 'Scored questions.';
COMMENT ON COLUMN skill.log_scores.log_loss IS 'The mean of skill.log_loss. Lower is better.';
COMMENT ON COLUMN skill.log_scores.reference_log_loss IS
'The same for the source''s own base rate, whatever the policy''s reference.';
COMMENT ON COLUMN skill.log_scores.log_skill IS '1 - log_loss / reference_log_loss.';
COMMENT ON COLUMN skill.log_scores.clipped IS 'Forecasts that gave what happened 1e-6 or less.';

-- file: series/series_leaderboard
CREATE OR REPLACE VIEW skill.series_leaderboard AS
SELECT
    l.rank,
    l.forecaster,
    l.series,
    l.n,
    l.error,
    l.naive_error,
    l.skill,
    l.beats_naive,
    s.standing
FROM skill.series_leaderboard_for() AS l
LEFT JOIN skill._standing AS s ON l.forecaster = s.forecaster AND l.series = s.series
ORDER BY l.series COLLATE "C", l.rank, l.forecaster COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.series_leaderboard IS
'Models with at least min_questions scored rows, ranked within each series. Live.';
COMMENT ON COLUMN skill.series_leaderboard.rank IS '1 is its series'' best; NULL without skill.';
COMMENT ON COLUMN skill.series_leaderboard.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_leaderboard.series IS 'The series.';
COMMENT ON COLUMN skill.series_leaderboard.n IS 'Scored rows.';
COMMENT ON COLUMN skill.series_leaderboard.error IS 'Its mean error, of the policy''s kind.';
COMMENT ON COLUMN skill.series_leaderboard.naive_error IS 'The random walk''s, on the same rows.';
COMMENT ON COLUMN skill.series_leaderboard.skill IS '1 - error / naive_error; NULL if that is 0.';
COMMENT ON COLUMN skill.series_leaderboard.beats_naive IS 'Whether skill is above zero.';
COMMENT ON COLUMN skill.series_leaderboard.standing IS 'The verdict in skill.series_standing.';

-- file: sources/pin_source
CREATE OR REPLACE FUNCTION skill.pin_source(forecaster text, reason text, series text DEFAULT NULL)
RETURNS SETOF skill.standing_history
LANGUAGE sql
AS $$
    SELECT * FROM skill._set_pin(forecaster, series, reason, pin => true)
$$;

COMMENT ON FUNCTION skill.pin_source IS
'Keeps a source in the ensemble whatever its standing, everywhere or on one series.';

REVOKE ALL ON FUNCTION skill.pin_source FROM public;

-- file: sources/unpin_source
CREATE OR REPLACE FUNCTION skill.unpin_source(
    forecaster text, reason text DEFAULT NULL, series text DEFAULT NULL
)
RETURNS SETOF skill.standing_history
LANGUAGE sql
AS $$
    SELECT * FROM skill._set_pin(forecaster, series, coalesce(reason, 'unpinned'), pin => false)
$$;

COMMENT ON FUNCTION skill.unpin_source IS
'Lets a source''s standing decide its membership again, everywhere or on one series.';

REVOKE ALL ON FUNCTION skill.unpin_source FROM public;

-- file: analysis/_ranked_rows
CREATE OR REPLACE VIEW skill._ranked_rows AS
SELECT
    forecaster,
    question_id,
    topic,
    probability,
    outcome,
    resolved_at,
    loss,
    NULL::float8 AS known_rate
FROM skill.scored
WHERE (SELECT p.reference FROM skill.policy AS p) <> 'known'
UNION ALL
SELECT
    forecaster,
    question_id,
    topic,
    probability,
    outcome,
    resolved_at,
    loss,
    known_rate
FROM skill._known_rates
WHERE (SELECT p.reference FROM skill.policy AS p) = 'known';

COMMENT ON VIEW skill._ranked_rows IS
'The rows behind the leaderboard. known_rate costs a sort: it is NULL unless the policy uses it.';

-- file: leaderboard/_loss_sums
CREATE OR REPLACE FUNCTION skill._loss_sums(
    reference text, since timestamptz, until timestamptz, topic text, fresh_only boolean
)
RETURNS TABLE (
    forecaster text,
    n bigint,
    yes bigint,
    loss float8,
    loss_squared float8,
    reference_loss float8,
    reference_squared float8,
    loss_by_reference float8
)
LANGUAGE plpgsql STABLE
-- Planned for the arguments at hand, the branches and filters that they do not use fall away.
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    repeated bigint[];
BEGIN
    IF reference = 'known' THEN
        RETURN QUERY
        SELECT
            forecaster, count(*), count(*) FILTER (WHERE outcome), sum(loss), sum(loss * loss),
            sum(known_loss), sum(known_loss * known_loss), sum(loss * known_loss)
        FROM
            skill._known_rates AS r,
            LATERAL (SELECT skill.brier_loss(known_rate, outcome) AS known_loss) AS derived
        WHERE skill._in_slice(resolved_at, r.topic, since, until, _loss_sums.topic)
            AND (fresh OR NOT fresh_only)
        GROUP BY forecaster;
        RETURN;
    END IF;

    repeated := (SELECT skill._repeated_keys());
    RETURN QUERY
    -- A constant reference has one loss for YES and one for NO. So two cells a source are enough,
    -- and the base rate needs no second pass over the forecasts. Rows that are not wanted still
    -- belong to the pool, and gather under NULL.
    WITH cells AS (
        SELECT
            CASE WHEN fresh OR NOT fresh_only THEN forecaster END COLLATE "C" AS forecaster,
            outcome, count(*) AS n, sum(loss) AS loss, sum(loss * loss) AS loss_squared
        FROM skill._record(repeated => repeated) AS r
        WHERE skill._in_slice(resolved_at, r.topic, since, until, _loss_sums.topic)
        GROUP BY 1, outcome
    ),
    rated AS (
        SELECT *, skill.brier_loss(CASE reference
            WHEN 'own' THEN sum(n * outcome::int) OVER own / (sum(n) OVER own)::float8
            WHEN 'pooled' THEN sum(n * outcome::int) OVER () / (sum(n) OVER ())::float8
        END, outcome) AS reference_loss
        FROM cells
        WINDOW own AS (PARTITION BY forecaster)
    )
    SELECT
        forecaster, sum(n)::bigint, sum(n * outcome::int)::bigint, sum(loss), sum(loss_squared),
        sum(n * reference_loss), sum(n * reference_loss ^ 2), sum(loss * reference_loss)
    FROM rated
    WHERE forecaster IS NOT NULL
    GROUP BY forecaster;
END
$$;

COMMENT ON FUNCTION skill._loss_sums IS
'For each source, the sums from which its skill and that skill''s standard error follow.';

-- file: analysis/adjusted_leaderboard_for
CREATE OR REPLACE FUNCTION skill.adjusted_leaderboard_for(
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    topic text DEFAULT NULL,
    min_questions integer DEFAULT NULL
)
RETURNS TABLE (
    comparison_group bigint,
    rank bigint,
    forecaster text,
    n bigint,
    shared bigint,
    brier float8,
    adjusted_brier float8,
    brier_index float8,
    peer_score float8,
    note text
)
LANGUAGE plpgsql STABLE
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'min_questions', CASE min_questions WHEN 0 THEN 1 ELSE min_questions END)));
BEGIN
    PERFORM skill._require('the adjusted leaderboard', 'question');
    PERFORM skill._require('a slice by period', 'resolved_at') WHERE num_nonnulls(since, until) > 0;
    PERFORM skill._require('a slice by topic', 'topic') WHERE topic IS NOT NULL;

    RETURN QUERY
    WITH listed AS (
        SELECT
            *,
            -- The solver's last digits must neither part equals nor take a perfect score below 0.
            round(adjusted_brier::numeric, 10)::float8 AS score,
            count(*) OVER () AS everyone,
            count(*) OVER linked AS comparable,
            min(forecaster COLLATE "C") OVER linked AS first_name
        FROM skill._adjusted_scores(since, until, topic)
        WHERE n >= policy.min_questions
        WINDOW linked AS (PARTITION BY linked_to)
    )
    SELECT
        dense_rank() OVER (ORDER BY comparable DESC, first_name),
        CASE WHEN comparable > 1 THEN rank() OVER (PARTITION BY linked_to ORDER BY score) END,
        forecaster, n, shared, brier, score,
        CASE WHEN score >= 0 THEN skill.brier_index(score) END,
        peer_score,
        CASE
            WHEN comparable = 1 THEN 'not comparable: no question links it to another source here'
            WHEN comparable < everyone THEN 'not comparable with other groups: no shared question'
        END
    FROM listed
    ORDER BY 1, 2, forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.adjusted_leaderboard_for IS
'skill.adjusted_leaderboard, fitted to a slice. The arguments are as in skill.leaderboard_for.';

-- file: analysis/calibration
CREATE OR REPLACE FUNCTION skill.calibration(forecaster text, bins integer DEFAULT 10)
RETURNS TABLE (
    bin integer,
    bin_low float8,
    bin_high float8,
    n bigint,
    mean_probability float8,
    observed_rate float8,
    rate_low float8,
    rate_high float8
)
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    z float8 := skill._t_critical((SELECT confidence FROM skill.policy), 'infinity');
BEGIN
    PERFORM skill._require_source(forecaster);

    RETURN QUERY
    SELECT
        b.bin,
        (b.bin - 1)::float8 / bins,
        b.bin::float8 / bins,
        b.n,
        b.mean_probability,
        b.yes::float8 / b.n,
        -- Exactly 0 and 1, so that rounding never leaves the rate outside its own interval.
        CASE WHEN b.yes = 0 THEN 0 ELSE (wilson.centre - wilson.margin) / (b.n + z ^ 2) END,
        CASE WHEN b.yes = b.n THEN 1 ELSE (wilson.centre + wilson.margin) / (b.n + z ^ 2) END
    FROM
        skill._bins(calibration.forecaster, bins) AS b,
        LATERAL (
            SELECT
                b.yes + z ^ 2 / 2 AS centre,
                z * sqrt(b.yes::float8 * (b.n - b.yes) / b.n + z ^ 2 / 4) AS margin
        ) AS wilson
    ORDER BY b.bin;
END
$$;

COMMENT ON FUNCTION skill.calibration IS
'What a source said against how often it happened, for each bin [bin_low, bin_high) that it used.
The last bin includes 1. rate_low to rate_high is Wilson''s interval at the policy''s confidence.';

-- file: analysis/decomposition_for
CREATE OR REPLACE FUNCTION skill.decomposition_for(bins integer DEFAULT 10)
RETURNS TABLE (
    forecaster text,
    n bigint,
    brier float8,
    reliability float8,
    resolution float8,
    uncertainty float8,
    within_bins float8
)
LANGUAGE sql STABLE
AS $$
    WITH rated AS (
        SELECT
            *,
            yes::float8 / n AS rate,
            sum(yes) OVER own / (sum(n) OVER own)::float8 AS base_rate
        FROM skill._bins(NULL, bins)
        WINDOW own AS (PARTITION BY forecaster)
    ),
    sums AS (
        SELECT
            forecaster,
            base_rate,
            sum(n)::bigint AS n,
            sum(loss) AS loss,
            sum(n * (mean_probability - rate) ^ 2) AS reliability,
            sum(n * (rate - base_rate) ^ 2) AS between_bins,
            -- Murphy's terms add up to the loss of forecasts rounded to their bin's mean. What the
            -- unrounded ones gain on that is resolution too, and makes the sum exact.
            sum(skill._constant_loss(n, yes, mean_probability) - loss) AS within_bins
        FROM rated
        GROUP BY forecaster, base_rate
    )
    SELECT
        forecaster, n, loss / n, reliability / n, (between_bins + within_bins) / n,
        base_rate * (1 - base_rate), within_bins / n
    FROM sums
    ORDER BY forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.decomposition_for IS 'skill.decomposition with another number of bins.';

-- file: analysis/_paired_tests
CREATE OR REPLACE FUNCTION skill._paired_tests(sources text[], clustered_by text)
RETURNS TABLE (
    a text,
    b text,
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    low float8,
    high float8,
    p_value float8,
    std_error float8,
    clusters bigint,
    df bigint,
    obstacle text
)
LANGUAGE sql STABLE
SET jit = off
AS $$
    WITH pairs AS (
        SELECT
            a.name AS a, b.name AS b, coalesce(d.n, 0) AS n, d.brier_a, d.brier_b, d.difference,
            d.std_error, coalesce(d.clusters, 0) AS clusters, d.df,
            CASE
                WHEN d.n IS NULL THEN 'they share no scored question'
                WHEN d.n < (SELECT min_questions FROM skill.policy) THEN format(
                    'too few shared questions: %s, and a test needs %s',
                    d.n, (SELECT min_questions FROM skill.policy))
                WHEN d.df < 1 THEN format(
                    'too few independent results: one %s holds all or most shared questions',
                    clustered_by)
                WHEN d.std_error < 1e-12 AND abs(d.difference) >= 1e-12 THEN format(
                    'no spread to test: every %s gives the same difference', clustered_by)
            END AS obstacle
        FROM unnest(sources) WITH ORDINALITY AS a (name, place)
        INNER JOIN unnest(sources) WITH ORDINALITY AS b (name, place) ON a.place < b.place
        -- Every difference has its pair, but only FULL rules out a quadratic nested loop.
        FULL JOIN skill._paired_differences(sources, clustered_by) AS d
            ON d.a = a.name AND d.b = b.name
    ),
    tested AS MATERIALIZED (
        SELECT
            *,
            CASE WHEN obstacle IS NULL THEN
                std_error * skill._t_critical((SELECT confidence FROM skill.policy), df)
            END AS margin,
            CASE
                WHEN obstacle IS NOT NULL THEN NULL
                WHEN std_error < 1e-12 THEN 1
                ELSE skill._t_tail(difference / std_error, df)
            END AS p_value
        FROM pairs
    )
    SELECT
        a, b, n, brier_a, brier_b, difference, difference - margin, difference + margin, p_value,
        std_error, clusters, df, obstacle
    FROM tested
$$;

COMMENT ON FUNCTION skill._paired_tests IS
'For every pair, in the order given: a t-test of their difference, or the obstacle to one.';

-- file: analysis/_rows_to_score
CREATE OR REPLACE FUNCTION skill._rows_to_score(source text)
RETURNS SETOF skill._ranked_rows
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- With OR in place of UNION, one source's rows would cost a sort of everyone's.
    SELECT * FROM skill._ranked_rows WHERE forecaster = source
    UNION ALL
    SELECT * FROM skill._ranked_rows
    WHERE forecaster IS DISTINCT FROM source
        AND (source IS NULL OR (SELECT p.reference FROM skill.policy AS p) = 'pooled')
$$;

COMMENT ON FUNCTION skill._rows_to_score IS
'The rows on which a source''s skill depends: its own, or all under pooled. NULL means all.';

-- file: analysis/skill_by_topic
CREATE OR REPLACE VIEW skill.skill_by_topic AS
WITH topics AS (
    SELECT
        forecaster,
        topic,
        count(*) AS n,
        count(*) FILTER (WHERE outcome) AS yes,
        sum(loss) AS loss,
        sum(skill.brier_loss(known_rate, outcome)) AS known_loss
    FROM skill._ranked_rows
    GROUP BY forecaster, topic
)

SELECT
    forecaster,
    topic,
    n,
    yes::float8 / n AS base_rate,
    loss / n AS brier,
    skill.skill_score(loss, skill._reference_loss(
        (SELECT p.reference FROM skill._amended_policy('{}') AS p),
        n, yes, sum(n) OVER pool, sum(yes) OVER pool, known_loss
    )) AS skill
FROM topics
WHERE skill._require('skill by topic', 'topic')
WINDOW pool AS (PARTITION BY topic);

COMMENT ON VIEW skill.skill_by_topic IS
'Every source on every topic, as skill.leaderboard_for would score it, with no minimum. Live.';
COMMENT ON COLUMN skill.skill_by_topic.forecaster IS 'The source.';
COMMENT ON COLUMN skill.skill_by_topic.topic IS 'The topic; NULL gathers questions without one.';
COMMENT ON COLUMN skill.skill_by_topic.n IS 'Scored questions.';
COMMENT ON COLUMN skill.skill_by_topic.base_rate IS 'The share of them that resolved YES.';
COMMENT ON COLUMN skill.skill_by_topic.brier IS 'Mean (probability - outcome)^2.';
COMMENT ON COLUMN skill.skill_by_topic.skill IS 'Against the policy''s reference on this topic.';

-- file: health/_active_negative_skill
CREATE OR REPLACE VIEW skill._active_negative_skill AS
WITH skills AS (
    SELECT
        sums.forecaster,
        '' AS series,
        sums.n,
        skill.skill_score(sums.loss, sums.reference_loss) AS skill
    FROM skill.policy,
        skill._loss_sums(policy.reference, NULL, NULL, NULL, fresh_only => TRUE) AS sums
    UNION ALL
    SELECT
        forecaster,
        series,
        n,
        skill
    FROM skill._series_scores(fresh_only => TRUE)
)

SELECT
    1 AS amount,
    format(
        '%s (%s)', skills.forecaster, string_agg(
            concat_ws(' ', nullif(skills.series, ''), round(skills.skill::numeric, 3)),
            ', ' ORDER BY skills.skill
        )
    ) AS finding
FROM skills
LEFT JOIN skill._standing AS s ON skills.forecaster = s.forecaster AND skills.series = s.series
LEFT JOIN skill.source ON skills.forecaster = source.forecaster
WHERE skills.skill < 0
    AND skills.n >= (SELECT p.min_questions FROM skill.policy AS p)
    AND (coalesce(s.in_ensemble, source.pinned) OR source.in_use)
GROUP BY skills.forecaster;

COMMENT ON VIEW skill._active_negative_skill IS
'Sources in use whose skill is negative now, on enough questions since any reinstatement.';

-- file: leaderboard/leaderboard_for
CREATE OR REPLACE FUNCTION skill.leaderboard_for(
    reference text DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    topic text DEFAULT NULL,
    min_questions integer DEFAULT NULL
)
RETURNS TABLE (
    rank bigint,
    forecaster text,
    n bigint,
    base_rate float8,
    brier float8,
    reference_brier float8,
    skill float8,
    std_error float8,
    brier_index float8
)
LANGUAGE plpgsql STABLE
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'reference', reference,
        'min_questions', CASE min_questions WHEN 0 THEN 1 ELSE min_questions END)));
BEGIN
    PERFORM skill._require('a slice by period', 'resolved_at') WHERE num_nonnulls(since, until) > 0;
    PERFORM skill._require('a slice by topic', 'topic') WHERE topic IS NOT NULL;

    RETURN QUERY
    SELECT
        CASE WHEN score IS NOT NULL THEN
            rank() OVER (ORDER BY skill._rank_key(score) DESC NULLS LAST) END,
        s.forecaster,
        s.n,
        s.yes::float8 / s.n,
        s.loss / s.n,
        s.reference_loss / s.n,
        score,
        -- The delta method for a ratio of sums: the spread of loss - ratio * reference loss.
        sqrt(greatest(
            s.loss_squared - 2 * ratio * s.loss_by_reference + ratio ^ 2 * s.reference_squared, 0
        ) * s.n / nullif(s.n - 1, 0)) / nullif(s.reference_loss, 0),
        skill.brier_index(s.loss / s.n)
    FROM
        skill._loss_sums(policy.reference, since, until, topic, fresh_only => false) AS s,
        LATERAL (
            SELECT
                skill.skill_score(s.loss, s.reference_loss) AS score,
                s.loss / nullif(s.reference_loss, 0) AS ratio
        ) AS derived
    WHERE s.n >= policy.min_questions
    ORDER BY 1, s.forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.leaderboard_for IS
'The live leaderboard, for questions resolved in [since, until). NULL means the policy, or all.';

-- file: analysis/adjusted_leaderboard
CREATE OR REPLACE VIEW skill.adjusted_leaderboard AS
SELECT
    comparison_group,
    rank,
    forecaster,
    n,
    shared,
    brier,
    adjusted_brier,
    brier_index,
    peer_score,
    note
FROM skill.adjusted_leaderboard_for();

COMMENT ON VIEW skill.adjusted_leaderboard IS
'Sources by Brier, adjusted for how hard their questions were. Fitted anew each time it is read.';
COMMENT ON COLUMN skill.adjusted_leaderboard.comparison_group IS
'Sources linked by shared questions, largest group first. Scores compare within a group only.';
COMMENT ON COLUMN skill.adjusted_leaderboard.rank IS 'Within the group; NULL if alone in it.';
COMMENT ON COLUMN skill.adjusted_leaderboard.forecaster IS 'The source.';
COMMENT ON COLUMN skill.adjusted_leaderboard.n IS 'Scored questions.';
COMMENT ON COLUMN skill.adjusted_leaderboard.shared IS
'Those that another source answered too. Only they tell its skill from their difficulty.';
COMMENT ON COLUMN skill.adjusted_leaderboard.brier IS 'Mean (probability - outcome)^2, unadjusted.';
COMMENT ON COLUMN skill.adjusted_leaderboard.adjusted_brier IS
'The Brier expected had it answered every question of its group. A fit, so it can leave 0..1.';
COMMENT ON COLUMN skill.adjusted_leaderboard.brier_index IS
'100 * (1 - sqrt(adjusted_brier)); NULL if that is negative.';
COMMENT ON COLUMN skill.adjusted_leaderboard.peer_score IS
'The others'' mean loss less its own, averaged over its shared questions. Above 0 is better.';
COMMENT ON COLUMN skill.adjusted_leaderboard.note IS 'What it cannot be compared with, if any.';

-- file: analysis/decomposition
CREATE OR REPLACE VIEW skill.decomposition AS
SELECT
    forecaster,
    n,
    brier,
    reliability,
    resolution,
    uncertainty,
    within_bins
FROM skill.decomposition_for();

COMMENT ON VIEW skill.decomposition IS
'brier = reliability - resolution + uncertainty, exactly, for every source, in ten bins. Live.';
COMMENT ON COLUMN skill.decomposition.forecaster IS 'The source.';
COMMENT ON COLUMN skill.decomposition.n IS 'Scored questions.';
COMMENT ON COLUMN skill.decomposition.brier IS 'Mean (probability - outcome)^2.';
COMMENT ON COLUMN skill.decomposition.reliability IS 'The loss from miscalibration. 0 is best.';
COMMENT ON COLUMN skill.decomposition.resolution IS 'The gain from telling YES and NO apart.';
COMMENT ON COLUMN skill.decomposition.uncertainty IS 'The Brier of its questions'' base rate.';
COMMENT ON COLUMN skill.decomposition.within_bins IS
'The part of resolution that comes from differences inside bins. The rest is Murphy''s resolution.';

-- file: analysis/compare
CREATE OR REPLACE FUNCTION skill.compare(a text, b text, cluster_by text DEFAULT NULL)
RETURNS TABLE (
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    low float8,
    high float8,
    p_value float8,
    verdict text,
    std_error float8,
    clustered_by text,
    clusters bigint,
    df bigint
)
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    unit text := skill._clustering(cluster_by);
BEGIN
    PERFORM skill._require_source(a), skill._require_source(b);
    IF a = b THEN
        RAISE 'a comparison needs two sources, not "%" twice', a
        USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    SELECT
        t.n, t.brier_a, t.brier_b, t.difference, t.low, t.high, t.p_value,
        coalesce(t.obstacle, skill._pair_verdict(t.a, t.b, t.difference, t.p_value)),
        t.std_error, unit, t.clusters, t.df
    FROM skill._paired_tests(ARRAY[a, b], unit) AS t;
END
$$;

COMMENT ON FUNCTION skill.compare IS
'Two sources on the questions that both answered. difference is brier_a - brier_b: below 0, a did
better. The interval and two-sided p_value allow for questions that resolve together: by default on
one day; cluster_by takes week, month, quarter, year or question. If they are NULL, see verdict.';

-- file: analysis/best_and_worst
CREATE OR REPLACE FUNCTION skill.best_and_worst(forecaster text, top integer DEFAULT 5)
RETURNS TABLE (
    side text,
    question_id text,
    topic text,
    resolved_at timestamptz,
    probability float8,
    outcome boolean,
    loss float8,
    reference_loss float8,
    gain float8,
    skill_gain float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    source text := forecaster;
BEGIN
    PERFORM skill._require_source(source), skill._amended_policy('{}');
    IF (top >= 1) IS NOT TRUE THEN
        RAISE 'top must be 1 or more, not %', top USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    WITH referenced AS (
        -- The rows are the source's own, or under pooled everyone's, and so is their base rate.
        SELECT *, skill.brier_loss(
            coalesce(known_rate, avg(outcome::integer::float8) OVER ()), outcome) AS reference_loss
        FROM skill._rows_to_score(source)
    ),
    gains AS (
        SELECT
            *,
            reference_loss - loss AS gain,
            (reference_loss - loss) / nullif(sum(reference_loss) OVER (), 0) AS skill_gain
        FROM referenced
        WHERE forecaster = source
    ),
    placed AS (
        SELECT *, row_number() OVER (
            PARTITION BY gain > 0
            ORDER BY skill._rank_key(abs(gain)) DESC, question_id COLLATE "C", resolved_at
        ) AS place
        FROM gains
        WHERE skill._rank_key(gain) <> 0
    )
    SELECT
        CASE WHEN gain > 0 THEN 'best' ELSE 'worst' END,
        question_id, topic, resolved_at, probability, outcome, loss, reference_loss,
        gain, skill_gain
    FROM placed
    WHERE place <= top
    ORDER BY 1, place;
END
$$;

COMMENT ON FUNCTION skill.best_and_worst IS
'The questions on which a source gained most on the reference, and those on which it lost most.
gain is reference_loss - loss. Over all its questions, skill_gain adds up to the source''s skill.';

-- file: analysis/skill_over_time
-- In SQL, since PL/pgSQL allows no argument to share its name with a column of the result.
CREATE OR REPLACE FUNCTION skill.skill_over_time(
    forecaster text DEFAULT NULL, period text DEFAULT 'month'
)
RETURNS TABLE (
    forecaster text,
    period_start date,
    n bigint,
    brier float8,
    skill float8,
    cumulative_n bigint,
    cumulative_brier float8,
    cumulative_skill float8
)
LANGUAGE sql STABLE
SET jit = off
AS $$
    SELECT skill._require_period('skill over time', period);
    SELECT skill._require_source(forecaster) WHERE forecaster IS NOT NULL;

    WITH policy AS (
        SELECT reference FROM skill._amended_policy('{}')
    ),
    periods AS (
        SELECT
            r.forecaster,
            skill._period_start(r.resolved_at, period, (SELECT skill._bound('timezone'))) AS start,
            count(*) AS n,
            count(*) FILTER (WHERE r.outcome) AS yes,
            sum(r.loss) AS loss,
            sum(skill.brier_loss(r.known_rate, r.outcome)) AS known_loss
        FROM skill._rows_to_score(skill_over_time.forecaster) AS r
        WHERE isfinite(r.resolved_at)
        GROUP BY 1, 2
    ),
    running AS (
        SELECT
            p.forecaster, start, n, loss,
            skill._reference_loss(
                (SELECT reference FROM policy), n, yes,
                sum(n) OVER pool, sum(yes) OVER pool, known_loss
            ) AS reference_loss,
            sum(n) OVER so_far AS total_n,
            sum(loss) OVER so_far AS total_loss,
            skill._reference_loss(
                (SELECT reference FROM policy), sum(n) OVER so_far, sum(yes) OVER so_far,
                sum(n) OVER pool_so_far, sum(yes) OVER pool_so_far, sum(known_loss) OVER so_far
            ) AS total_reference_loss
        FROM periods AS p
        WINDOW
            pool AS (PARTITION BY start),
            pool_so_far AS (ORDER BY start),
            so_far AS (PARTITION BY p.forecaster ORDER BY start)
    )
    SELECT
        r.forecaster, start, n, loss / n, skill.skill_score(loss, reference_loss),
        total_n::bigint, total_loss / total_n, skill.skill_score(total_loss, total_reference_loss)
    FROM running AS r
    WHERE r.forecaster = coalesce(skill_over_time.forecaster, r.forecaster)
    ORDER BY r.forecaster COLLATE "C", start;
$$;

COMMENT ON FUNCTION skill.skill_over_time IS
'Skill in each day, week, month, quarter or year of resolution, and up to its end, as
skill.leaderboard_for would give them. Periods are in the bound time zone. NULL means everyone.';

-- file: analysis/head_to_head_for
CREATE OR REPLACE FUNCTION skill.head_to_head_for(
    forecasters text[] DEFAULT NULL, cluster_by text DEFAULT NULL
)
RETURNS TABLE (
    a text,
    b text,
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    low float8,
    high float8,
    p_value float8,
    p_holm float8,
    verdict text,
    clustered_by text
)
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    most_sources constant integer := 100;
    most_differences constant bigint := 20000000;
    unit text := skill._clustering(cluster_by);
    sources text[];
    differences numeric;
BEGIN
    -- A source shares at most its own questions with each one that has more.
    SELECT array_agg(forecaster ORDER BY rank, forecaster COLLATE "C"), sum(questions * longer)
    INTO sources, differences
    FROM (
        SELECT
            l.rank, l.forecaster, l.n AS questions,
            row_number() OVER (ORDER BY l.n DESC) - 1 AS longer
        FROM skill.leaderboard_for(
            min_questions => CASE WHEN forecasters IS NOT NULL THEN 1 END) AS l
        WHERE l.forecaster = ANY (forecasters) OR (forecasters IS NULL AND l.rank IS NOT NULL)
    ) AS chosen;

    IF forecasters IS NOT NULL THEN
        -- The rest have no scored question yet, or do not exist.
        sources := sources || ARRAY(
            SELECT name
            FROM (SELECT unnest(forecasters) EXCEPT SELECT unnest(sources)) AS rest (name)
            WHERE skill._require_source(name)
            ORDER BY name COLLATE "C");
    END IF;

    IF cardinality(sources) > most_sources OR differences > most_differences THEN
        RAISE 'too many pairs to compare: % sources, with up to % shared questions over all pairs',
            cardinality(sources), coalesce(differences, 0)
        USING ERRCODE = 'program_limit_exceeded', HINT = format(
            'The limits are %s and %s. Choose sources: skill.head_to_head_for(ARRAY[...])',
            most_sources, most_differences);
    END IF;

    RETURN QUERY
    WITH scaled AS (
        -- Holm: of m p-values the smallest counts m times, the next m - 1 times, and so on.
        SELECT t.*, t.p_value * row_number() OVER (ORDER BY t.p_value DESC NULLS LAST) AS scaled
        FROM skill._paired_tests(sources, unit) AS t
    ),
    corrected AS (
        SELECT s.*, CASE WHEN s.obstacle IS NULL
            THEN least(max(s.scaled) OVER (ORDER BY s.p_value), 1) END AS holm
        FROM scaled AS s
    )
    SELECT
        c.a, c.b, c.n, c.brier_a, c.brier_b, c.difference, c.low, c.high, c.p_value, c.holm,
        coalesce(c.obstacle, skill._pair_verdict(c.a, c.b, c.difference, c.holm)), unit
    FROM corrected AS c
    ORDER BY array_position(sources, c.a), array_position(sources, c.b);
END
$$;

COMMENT ON FUNCTION skill.head_to_head_for IS
'skill.head_to_head among these sources, ranked or not, with cluster_by as in skill.compare.';

-- file: health/_unjudged_high_brier
CREATE OR REPLACE VIEW skill._unjudged_high_brier AS
SELECT
    1 AS amount,
    format('%s (Brier %s)', forecaster, round(brier::numeric, 3)) AS finding
FROM skill.leaderboard_for()
WHERE skill IS NULL AND brier > 0.25;

COMMENT ON VIEW skill._unjudged_high_brier IS
'Sources that no rule can reach, as their skill is NULL, and that do worse than saying 0.5.';

-- file: leaderboard/refresh
CREATE OR REPLACE FUNCTION skill.refresh()
RETURNS bigint
LANGUAGE sql
-- Off means an error wherever a policy would hide rows, instead of a ranking of the rest.
SET row_security = off
AS $$
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    -- Unlike TRUNCATE, this leaves readers with the old rows until the commit.
    DELETE FROM skill._leaderboard;

    WITH stored AS (
        INSERT INTO skill._leaderboard
        SELECT *, now() FROM skill.leaderboard_for()
        RETURNING forecaster
    )
    SELECT count(*) FROM stored;
$$;

COMMENT ON FUNCTION skill.refresh IS
'Recomputes skill.leaderboard without blocking its readers. Returns the number of sources on it.';

REVOKE ALL ON FUNCTION skill.refresh FROM public;

-- file: analysis/head_to_head
CREATE OR REPLACE VIEW skill.head_to_head AS
SELECT
    a,
    b,
    n,
    brier_a,
    brier_b,
    difference,
    low,
    high,
    p_value,
    p_holm,
    verdict,
    clustered_by
FROM skill.head_to_head_for();

COMMENT ON VIEW skill.head_to_head IS
'skill.compare for each pair of ranked sources. Live. Refuses more than 100 sources, or records so
long that the pairs could share more than 20 million questions in all.';
COMMENT ON COLUMN skill.head_to_head.a IS 'The source that comes first on the leaderboard.';
COMMENT ON COLUMN skill.head_to_head.b IS 'The other source.';
COMMENT ON COLUMN skill.head_to_head.n IS 'Questions on which both are scored.';
COMMENT ON COLUMN skill.head_to_head.brier_a IS 'The Brier of a on those questions.';
COMMENT ON COLUMN skill.head_to_head.brier_b IS 'The Brier of b on those questions.';
COMMENT ON COLUMN skill.head_to_head.difference IS 'brier_a - brier_b: below 0, a did better.';
COMMENT ON COLUMN skill.head_to_head.low IS 'Lower bound of the difference, for this pair alone.';
COMMENT ON COLUMN skill.head_to_head.high IS 'Upper bound of the difference, for this pair alone.';
COMMENT ON COLUMN skill.head_to_head.p_value IS 'Two-sided, for this pair alone.';
COMMENT ON COLUMN skill.head_to_head.p_holm IS 'With Holm''s correction for all pairs tested.';
COMMENT ON COLUMN skill.head_to_head.verdict IS 'What p_holm says, or why there is no test.';
COMMENT ON COLUMN skill.head_to_head.clustered_by IS 'day; question if resolved_at is not bound.';
