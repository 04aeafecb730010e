-- Generated from sql/ at a release, and never edited.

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
        ('cron', '_publishing', 'INSERT, UPDATE'),
        ('engine', '_publishing', 'INSERT, UPDATE'),
        ('engine', 'series_forecast', 'INSERT, UPDATE (actual)'),
        ('engine', 'series_quantile', 'INSERT, UPDATE (actual)')
    ) AS write (access, relname, privilege) USING (relname)
    WHERE write.access = _privileges.access
    UNION ALL
    -- PostgreSQL lets only a VOLATILE function write.
    SELECT format('EXECUTE ON FUNCTION %s', oid::regprocedure)
    FROM pg_proc
    WHERE pronamespace = 'skill'::regnamespace AND pg_has_role(proowner, 'USAGE') AND (
        provolatile <> 'v'
        OR (access, proname) IN (
            ('cron', 'refresh'), ('cron', '_store_verdicts'), ('cron', '_store_fit'),
            ('cron', 'publish'), ('cron', '_store_published'),
            ('engine', 'publish'), ('engine', '_store_published'), ('engine', 'record_actual')))
$$;

COMMENT ON FUNCTION skill._privileges IS
'What a kind of access needs in schema skill, each as the middle of a GRANT statement.';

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

-- file: access/_require_cron
CREATE OR REPLACE FUNCTION skill._require_cron(action text)
RETURNS void
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    caller text := coalesce(nullif(current_setting('role'), 'none'), session_user);
BEGIN
    IF NOT has_table_privilege(caller, 'skill._leaderboard', 'INSERT') THEN
        RAISE '% may not %', caller, action USING ERRCODE = 'insufficient_privilege';
    END IF;
END
$$;

COMMENT ON FUNCTION skill._require_cron IS
'For a SECURITY DEFINER function: GRANT EXECUTE ON ALL FUNCTIONS must not make a reader a judge.';

-- file: scoring/_reference_rate
CREATE OR REPLACE FUNCTION skill._reference_rate(
    reference text, n float8, yes float8, pool_n float8, pool_yes float8
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE reference
    WHEN 'own' THEN yes / nullif(n, 0)
    WHEN 'pooled' THEN pool_yes / nullif(pool_n, 0)
END;

COMMENT ON FUNCTION skill._reference_rate IS
'What the reference says on a slice of one source, given the same slice of all sources. NULL under
known, which has a rate for each question.';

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

-- file: analysis/_loss_until
CREATE OR REPLACE FUNCTION skill._loss_until(
    moment float8, starts float8[], losses float8[], accrued float8[]
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN accrued[width_bucket(moment, starts)]
+ losses[width_bucket(moment, starts)] * (moment - starts[width_bucket(moment, starts)]);

COMMENT ON FUNCTION skill._loss_until IS
'Share times loss up to a moment of a question''s life. The arrays say of each forecast when it
began to stand, what it loses, and what had accrued by then.';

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

-- file: scoring/_goes_by_time
CREATE OR REPLACE FUNCTION skill._goes_by_time(forecast text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN forecast = any('{average,lead}');

COMMENT ON FUNCTION skill._goes_by_time IS
'Whether that value of the policy''s forecast asks when a forecast stood, not just for the order.';

-- file: sources/_versions
CREATE OR REPLACE VIEW skill._versions AS
WITH RECURSIVE line AS (
    SELECT
        s.forecaster,
        s.forecaster AS newest,
        0 AS age,
        s.replaces
    FROM skill.source AS s
    WHERE s.replaces IS NOT NULL
        AND NOT EXISTS (
            SELECT FROM skill.source AS later
            WHERE later.replaces = s.forecaster
        )
    UNION ALL
    SELECT
        s.forecaster,
        line.newest,
        line.age + 1 AS age,
        s.replaces
    FROM line
    INNER JOIN skill.source AS s ON line.replaces = s.forecaster
)

SELECT
    forecaster,
    newest,
    age
FROM line;

COMMENT ON VIEW skill._versions IS
'Each source that replaces another or was replaced, its newest version, and how many came since.';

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

-- file: breakdowns/_correlation
CREATE OR REPLACE FUNCTION skill._correlation(xx float8, yy float8, xy float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN least(xx, yy) > 1e-12 THEN xy / sqrt(xx * yy) ELSE 0 END;

COMMENT ON FUNCTION skill._correlation IS
'From centred sums of squares and products; 0 if either side does not vary.';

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
    resolved_at timestamptz,
    is_void boolean,
    status text,
    opened_at timestamptz,
    closes_at timestamptz,
    is_choice boolean,
    option text,
    option_order float8
)
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    RAISE 'no host table is bound' USING ERRCODE = 'FS001', HINT = 'Run: forecast-skill bind';
END
$$;

COMMENT ON FUNCTION skill._forecasts IS
'Every host row under fixed names and types. Its key is row_serial if numeric, else row_label.';

-- file: scoring/_flushed
CREATE OR REPLACE FUNCTION skill._flushed(probability float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN probability < 1e-100 THEN 0 ELSE probability END;

COMMENT ON FUNCTION skill._flushed IS
'A probability, or 0 if it is tiny: PostgreSQL raises an error when a product underflows.';

-- file: scoring/_is_named
CREATE OR REPLACE FUNCTION skill._is_named(forecaster text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The first test settles nearly every row, for a fraction of the cost of trimming it.
RETURN forecaster IS NOT NULL AND (ascii(forecaster) > 32 OR btrim(forecaster, E' \t\r\n') <> '');

COMMENT ON FUNCTION skill._is_named IS 'Whether a name is neither NULL nor blank.';

-- file: choices/_family_loss
CREATE OR REPLACE FUNCTION skill._family_loss(alike float8, total float8, squares float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ((total - alike) * (total - alike) + squares - alike * alike) / (2 * total * total);

COMMENT ON FUNCTION skill._family_loss IS
'The loss of giving each option its share of some counts: the winner''s, their sum, and the sum of
their squares.';

-- file: choices/_choice
CREATE OR REPLACE VIEW skill._choice AS
SELECT
    NULL::float8 AS loss,
    NULL::integer AS host_rows,
    NULL::integer AS question,
    NULL::integer AS options,
    NULL::integer AS family,
    NULL::integer AS answer,
    NULL::text AS winner
WHERE FALSE;

COMMENT ON VIEW skill._choice IS
'The type of what a choice forecast has and a yes/no one lacks. Questions, families (the same
options) and answers (the same family and winner) are numbered from 1, for one snapshot.';

-- file: choices/_sums_to_one
CREATE OR REPLACE FUNCTION skill._sums_to_one(total float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN abs(total - 1) <= 0.02::float8 + 1e-9::float8;

COMMENT ON FUNCTION skill._sums_to_one IS
'Whether a choice forecast''s probabilities are near enough to be rescaled.';

-- file: choices/_has_repeats
CREATE OR REPLACE FUNCTION skill._has_repeats(options text[])
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
AS $$
    SELECT count(DISTINCT option COLLATE "C") < count(*) FROM unnest(options) AS option
$$;

COMMENT ON FUNCTION skill._has_repeats IS 'Whether a forecast names an option twice.';

-- file: scoring/_answer_key
CREATE OR REPLACE FUNCTION skill._answer_key(forecaster text, question_id text)
RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN hashtextextended(question_id, hashtextextended(forecaster, 0));

COMMENT ON FUNCTION skill._answer_key IS
'A hash that all forecasts of one source on one question share. A collision only costs time.';

-- file: scoring/_bad_value
CREATE OR REPLACE FUNCTION skill._bad_value(probability float8, has_outcome boolean)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN probability IS NULL THEN 'no_probability'
    -- PostgreSQL sorts NaN above every number, so this catches it too.
    WHEN probability NOT BETWEEN 0 AND 1 THEN 'bad_probability'
    WHEN NOT has_outcome THEN 'bad_outcome'
END;

COMMENT ON FUNCTION skill._bad_value IS 'Why a row''s own values cannot be scored, or NULL.';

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

-- file: scoring/_is_fresh
CREATE OR REPLACE FUNCTION skill._is_fresh(
    dated timestamptz, serial numeric, reinstated boolean, after timestamptz, after_row numeric
)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(dated > after, serial > after_row, reinstated IS NOT TRUE);

COMMENT ON FUNCTION skill._is_fresh IS
'False for a row that dates from before its source was reinstated, by its row of skill._standing.';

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

-- file: ensemble/_decided
CREATE OR REPLACE VIEW skill._decided AS
SELECT forecaster FROM skill._standing
WHERE NOT is_series
UNION ALL
SELECT forecaster FROM skill.source
WHERE kind = 'reference' OR retired_because IS NOT NULL OR replaces IS NOT NULL;

COMMENT ON VIEW skill._decided IS
'Names whose place on questions is for skill._seats to say. Any other is a newcomer that no
check has seen yet.';

-- file: ensemble/_log_odds
CREATE OR REPLACE FUNCTION skill._log_odds(probability float8, options integer)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN probability < 0.02::float8 / options THEN -ln(50::float8 * options - 1)
    WHEN probability > 1 - 0.02::float8 / options THEN ln(50::float8 * options - 1)
    ELSE ln(probability / (1 - probability))
END;

COMMENT ON FUNCTION skill._log_odds IS
'Of a probability kept 0.02 / options from 0 and 1, so that one certain member cannot overrule the
rest. Yes and no are two options.';

-- file: ensemble/_mix
CREATE OR REPLACE FUNCTION skill._mix(weighted_sum float8, total_weight float8, mean float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(weighted_sum / nullif(total_weight, 0), mean);

COMMENT ON FUNCTION skill._mix IS
'The weighted mean of the members that answered, or their plain mean if none of them has weight.';

-- file: ensemble/ensemble_fit
CREATE OR REPLACE VIEW skill.ensemble_fit AS
SELECT
    coalesce(fit.sharpness, 1) AS sharpness,
    coalesce(fit.bias, 0) AS bias,
    coalesce(fit.decay, 1::float8 / 30) AS decay,
    coalesce(fit.questions, 0) AS questions,
    latest.check_id
FROM (SELECT max(f.check_id) AS check_id FROM skill._fits AS f) AS latest
LEFT JOIN skill._fits AS fit ON latest.check_id = fit.check_id;

COMMENT ON VIEW skill.ensemble_fit IS
'One row: what the learned pool applies besides skill.ensemble_weights, from the last good fit.';
COMMENT ON COLUMN skill.ensemble_fit.sharpness IS 'The factor on the members'' mean log odds.';
COMMENT ON COLUMN skill.ensemble_fit.bias IS 'What is then added to the log odds.';
COMMENT ON COLUMN skill.ensemble_fit.decay IS 'Each day of age divides a weight by exp(decay).';
COMMENT ON COLUMN skill.ensemble_fit.questions IS 'How many resolved questions it was fitted on.';
COMMENT ON COLUMN skill.ensemble_fit.check_id IS 'Its row of skill.check_run; NULL before any fit.';

-- file: health/_days_between
CREATE OR REPLACE FUNCTION skill._days_between(earlier timestamptz, later timestamptz)
RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (date_part('epoch', later) - date_part('epoch', earlier)) / 86400;

COMMENT ON FUNCTION skill._days_between IS 'Unlike an interval, this cannot overflow.';

-- file: scoring/_is_future
CREATE OR REPLACE FUNCTION skill._is_future(instant timestamptz)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
-- The first test settles nearly every row, without the arithmetic.
RETURN (instant > now() AND instant > now() + interval '48 hours') IS TRUE;

COMMENT ON FUNCTION skill._is_future IS
'Whether a time is further ahead than a wrong time zone or the end of a day can explain.';

-- file: ensemble/weight_history
CREATE OR REPLACE VIEW skill.weight_history AS
SELECT
    w.check_id,
    run.checked_at,
    w.forecaster,
    w.weight,
    run.policy ->> 'ensemble' AS ensemble
FROM skill._weight_history AS w
INNER JOIN skill.check_run AS run ON w.check_id = run.id
ORDER BY w.check_id ASC, w.weight DESC, w.forecaster ASC;

COMMENT ON VIEW skill.weight_history IS 'skill.ensemble_weights as each check left it.';
COMMENT ON COLUMN skill.weight_history.check_id IS 'The row of skill.check_run.';
COMMENT ON COLUMN skill.weight_history.checked_at IS 'When that check began.';
COMMENT ON COLUMN skill.weight_history.forecaster IS 'A member.';
COMMENT ON COLUMN skill.weight_history.weight IS 'Those of one check sum to 1.';
COMMENT ON COLUMN skill.weight_history.ensemble IS 'The policy''s then: weighted or learned.';

-- file: sources/_visible
CREATE OR REPLACE FUNCTION skill._visible(name text)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN name ~ '^ | $|  ' THEN '"' || name || '"' ELSE name END;

COMMENT ON FUNCTION skill._visible IS
'A name for a sentence: in quotes, if it has spaces that would not show.';

-- file: health/_first_five
CREATE OR REPLACE FUNCTION skill._first_five(findings text[])
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN array_to_string(findings[:5], ', ')
|| coalesce('; ' || nullif(greatest(cardinality(findings) - 5, 0), 0) || ' more', '');

COMMENT ON FUNCTION skill._first_five IS 'A list as text, cut short with a count of the rest.';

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

-- file: sources/_name_key
CREATE OR REPLACE FUNCTION skill._name_key(forecaster text)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(regexp_replace(forecaster, E'[\\s\\u00a0\\u200b\\ufeff]', '', 'g'));

COMMENT ON FUNCTION skill._name_key IS 'A name without its case, and without spaces of any width.';

-- file: health/_probes
-- Each probe is the view of its name with a leading underscore, whose amounts add up to its value.
-- It only warns, whatever its severity, if the view marks every finding as is_mild.
-- If the view names each finding's source, a check also warns of each new one.
CREATE OR REPLACE VIEW skill._probes (
    position, probe, target, severity, reads_host, needs, shown_by, advice
) AS
VALUES
(
    1, 'active_negative_skill', 0, 'fail', TRUE, '{}'::text[], '{}'::text[],
    'worse than the naive reference'
),
(2, 'hours_since_check', 36, 'warn', FALSE, '{}', '{}', 'run forecast-skill check'),
(3, 'empty_ensemble', 0, 'fail', TRUE, '{}', '{}', 'run a check, or pin a source'),
(4, 'new_unattributed', 0, 'warn', TRUE, '{}', '{}', 'fix it, then run forecast-skill attribute'),
(5, 'after_resolution', 0, 'warn', TRUE, '{forecast_at,resolved_at}', '{}', 'the answer was known'),
(
    6, 'conflicting_outcomes', 0, 'warn', TRUE, '{question}', '{leaderboard}',
    'their rows disagree on the answer'
),
(7, 'silent_members', 0, 'warn', TRUE, '{forecast_at}', '{}', 'no forecast for 14 days'),
(
    8, 'unjudged_high_brier', 0, 'warn', TRUE, '{}', '{}',
    'all outcomes are alike, so no rule applies'
),
(
    9, 'unsupported_retirements', 0, 'warn', FALSE, '{}', '{}',
    'outcomes changed; consider reinstating'
),
(10, 'broken_binding', 0, 'fail', FALSE, '{}', '{}', 'run forecast-skill bind'),
(
    11, 'uncounted_rows', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'their newest rows do not count: correct them, or bind the words that they use'
),
(
    12, 'percent_scale', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'if all rows are so, run forecast-skill bind scale=percent (or fraction); else convert these'
),
(
    13, 'future_times', 0, 'warn', TRUE, '{}', '{check}',
    'more than two days ahead: correct the times, and the clock that wrote them'
),
(
    14, 'open_on_resolved', 0, 'warn', TRUE, '{question}', '{check,leaderboard}',
    'open rows on resolved questions are not scored: resolve them'
),
(
    15, 'lookalike_names', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'they differ only in case or spaces, and are judged apart: give a source one name'
),
(
    16, 'repeated_instants', 0, 'warn', TRUE, '{question}', '{check,leaderboard}',
    'several probabilities at one instant, of which one counts: '
    || 'bind option, or question to a column that tells them apart'
),
(
    17, 'repeated_rows', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'each copy counts as a question: run forecast-skill bind question=COLUMN'
),
(
    18, 'unshared_questions', 0, 'ok', TRUE, '{question}', '{leaderboard}',
    'no chain of questions links these groups: compare ranks only within one'
),
(
    19, 'late_forecasts', 0, 'ok', TRUE, '{question,forecast_at,resolved_at}', '{leaderboard}',
    'a later forecast is an easier one: compare with leaderboard --forecast average'
),
(
    20, 'unscheduled_questions', 0, 'ok', TRUE, '{}', '{leaderboard}',
    'without closes_at, a question that ends early weighs more a day, and exaggerating pays'
),
(
    21, 'overlong_questions', 0, 'warn', TRUE, '{}', '{check,leaderboard}',
    'a wrong time changes every source''s score on them: correct it, or make it NULL'
),
(
    22, 'stuck_sources', 0, 'warn', TRUE, '{forecast_at}', '{check}',
    'they repeat a value that they seldom gave before: repair them, or retire them'
),
(
    23, 'inverted_sources', 0, 'warn', TRUE, '{question,forecast_at}', '{check}',
    'they have begun to say the opposite of the others: repair them, or retire them'
);

COMMENT ON VIEW skill._probes IS
'The probes: the most that is healthy, how bad more is, the roles that host rows need, and the
commands besides health that warn of more.';

-- file: host/_as_word
CREATE OR REPLACE FUNCTION skill._as_word(value anyelement)
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT CASE
        WHEN strpos(value::text, '.') = 0 THEN lower(btrim(value::text))
        ELSE rtrim(rtrim(lower(btrim(value::text)), '0'), '.')
    END
$$;

COMMENT ON FUNCTION skill._as_word IS
'A host outcome of any type as text, without case, spaces around it or trailing decimal zeros.';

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

-- file: host/_as_probability
CREATE OR REPLACE FUNCTION skill._as_probability(value float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN value;

CREATE OR REPLACE FUNCTION skill._as_probability(value real)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- Widened as it is, 0.7 would be 0.69999999. A cast through text would take ten times as long, and
-- depend on the session. Four decimals are tried first, since a percentage has no room for six.
RETURN CASE value
    WHEN (round(value * 1e4::float8) / 1e4)::real THEN round(value * 1e4::float8) / 1e4
    WHEN (round(value * 1e6::float8) / 1e6)::real THEN round(value * 1e6::float8) / 1e6
    ELSE value
END;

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
COMMENT ON FUNCTION skill._as_probability(real) IS 'A real one, as the decimal that was written.';
COMMENT ON FUNCTION skill._as_probability(numeric) IS 'A numeric host probability as float8.';

-- file: host/_roles
-- A role is played by a column, whose type is of one of its families. A setting has none.
CREATE OR REPLACE VIEW skill._roles (
    position, role, by_default, families, required, without_it, lookalike
) AS
VALUES
(0, 'table', NULL, NULL, TRUE, NULL, NULL),
(1, 'probability', 'point_probability', ARRAY['number'], TRUE, NULL, 'prob|^p$'),
(2, 'outcome', 'outcome', ARRAY['boolean', 'number', 'text', 'enum'], TRUE, NULL, 'outcome|result'),
(
    3, 'status', 'status', ARRAY['text', 'enum', 'boolean', 'number'], FALSE,
    'a row is resolved if it has an outcome, else open', 'stat'
),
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
),
(9, 'timezone', 'UTC', NULL, TRUE, NULL, NULL),
(10, 'resolved', 'resolved', NULL, TRUE, NULL, NULL),
(11, 'open', 'open,pending', NULL, TRUE, NULL, NULL),
(12, 'forecaster', 'forecaster', ARRAY['text', 'enum', 'number', 'uuid'], TRUE, NULL, NULL),
(13, 'scale', 'fraction', NULL, TRUE, NULL, NULL),
(14, 'yes', 'yes,y,true,t,1', NULL, TRUE, NULL, NULL),
(15, 'no', 'no,n,false,f,0', NULL, TRUE, NULL, NULL),
(16, 'void', '', NULL, TRUE, NULL, NULL),
(
    17, 'opened_at', 'opened_at', ARRAY['time'], FALSE,
    'a question opens with its first forecast', 'open|start|begin|publish|launch'
),
(
    18, 'closes_at', 'closes_at', ARRAY['time'], FALSE,
    'a question closes when it resolves: under forecast = "average", one that ends early '
    || 'weighs more a day, and exaggerating its chance pays',
    'clos|deadline|due|expir|(^|_)end'
),
(
    19, 'option', 'option', ARRAY['text', 'enum', 'number', 'uuid'], FALSE,
    'every question is yes or no', 'option|choice|answer|candidate'
),
(
    20, 'option_order', 'option_order', ARRAY['number'], FALSE,
    'no ranked probability score', 'order|ordinal|position'
);

COMMENT ON VIEW skill._roles IS
'All that can be bound: its default, the types that its column may have, and what a gap costs.';

-- file: host/_is_table
CREATE OR REPLACE FUNCTION skill._is_table(host regclass)
RETURNS boolean
LANGUAGE sql STABLE
AS $$
    SELECT relkind IN ('r', 'p') FROM pg_class WHERE oid = host
$$;

COMMENT ON FUNCTION skill._is_table IS
'Whether the host is a table. A view, a materialized view or a foreign table is only ever read.';

-- file: host/_labels
CREATE OR REPLACE FUNCTION skill._labels(host regclass, name text)
RETURNS text[]
LANGUAGE sql STABLE
AS $$
    SELECT CASE WHEN a.atttypid = 'boolean'::regtype THEN '{true,false}' ELSE (
        SELECT array_agg(enumlabel::text ORDER BY enumsortorder)
        FROM pg_enum WHERE enumtypid = a.atttypid) END
    FROM pg_attribute AS a WHERE a.attrelid = host AND a.attname = name
$$;

COMMENT ON FUNCTION skill._labels IS
'All that an enum or a boolean column can hold. NULL for any other, which would take a scan.';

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

-- file: scoring/_shortcut
CREATE OR REPLACE VIEW skill._shortcut AS
SELECT
    NULL::bigint[] AS repeated,
    NULL::bigint[] AS finalists
WHERE FALSE;

COMMENT ON VIEW skill._shortcut IS
'The type of what spares a pass over all rows most of its sorting, and changes no result. Either may
be NULL. repeated has the answer key of every yes/no row that is not its source''s only one on its
question. finalists has the instant key of every yes/no row that "latest" or "first" might choose.';

-- file: leaderboard/leaderboard
CREATE OR REPLACE VIEW skill.leaderboard AS
WITH last_check AS (
    SELECT policy FROM skill.check_run
    ORDER BY id DESC
    LIMIT 1
)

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
    CASE WHEN c.policy IS NOT NULL THEN s.skill_low END AS skill_low,
    CASE WHEN c.policy IS NOT NULL THEN s.skill_high END AS skill_high,
    s.standing,
    l.time_covered
FROM skill._leaderboard AS l
LEFT JOIN skill._standing AS s ON l.forecaster = s.forecaster AND NOT s.is_series
-- The check's interval is not of this skill after a reinstatement, or under another policy.
LEFT JOIN last_check AS c ON NOT s.reinstated AND l.scored_by <@ c.policy
ORDER BY l.rank, l.forecaster COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.leaderboard IS 'Sources by Brier skill, as of the last refresh or check.';
COMMENT ON COLUMN skill.leaderboard.rank IS '1 is best. Shared by equal skills; NULL without one.';
COMMENT ON COLUMN skill.leaderboard.forecaster IS 'The source.';
COMMENT ON COLUMN skill.leaderboard.n IS 'Scored questions.';
COMMENT ON COLUMN skill.leaderboard.base_rate IS
'The share of its yes/no questions that resolved YES; NULL with none.';
COMMENT ON COLUMN skill.leaderboard.brier IS 'Mean (probability - outcome)^2. Lower is better.';
COMMENT ON COLUMN skill.leaderboard.reference_brier IS 'The base rate''s Brier on the same rows.';
COMMENT ON COLUMN skill.leaderboard.skill IS '1 - brier / reference_brier; NULL if that is 0.';
COMMENT ON COLUMN skill.leaderboard.std_error IS 'Of skill, taking questions as independent.';
COMMENT ON COLUMN skill.leaderboard.brier_index IS '100 * (1 - sqrt(brier)).';
COMMENT ON COLUMN skill.leaderboard.refreshed_at IS 'When the columns before this were computed.';
COMMENT ON COLUMN skill.leaderboard.skill_low IS
'Lower bound of skill at the last check. NULL if that scored by another policy, or once reinstated:
see skill.standing.';
COMMENT ON COLUMN skill.leaderboard.skill_high IS 'Upper bound of skill at the last check.';
COMMENT ON COLUMN skill.leaderboard.standing IS 'The verdict in skill.standing.';
COMMENT ON COLUMN skill.leaderboard.time_covered IS
'The mean of skill.scored.time_covered. In brier, the rest of the time scores as the reference.';

-- file: published/_store_published
CREATE OR REPLACE FUNCTION skill._store_published(
    questions text[], probabilities float8[], members bigint[], by_option jsonb[]
)
RETURNS bigint
LANGUAGE plpgsql
-- The host is read by the caller, so that no one else's code runs with the owner's rights.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    -- Taking the turn needs a right that a mere GRANT EXECUTE ON ALL FUNCTIONS does not give.
    IF NOT EXISTS (SELECT FROM skill._publishing WHERE turn = pg_current_xact_id()::text) THEN
        RAISE 'only skill.publish() may publish' USING ERRCODE = 'insufficient_privilege';
    END IF;

    -- With now(), a transaction that began long ago could date a figure back.
    INSERT INTO skill._published (question_id, probability, members, by_option, published_at)
    SELECT *, (SELECT clock_timestamp()) FROM unnest(questions, probabilities, members, by_option);
    RETURN coalesce(cardinality(questions), 0);
END
$$;

COMMENT ON FUNCTION skill._store_published IS 'Appends figures, at the server''s time.';

REVOKE ALL ON FUNCTION skill._store_published FROM public;

-- file: published/published
CREATE OR REPLACE VIEW skill.published AS
SELECT
    p.question_id,
    coalesce(p.probability, o.value::float8) AS probability,
    p.members,
    p.published_at,
    o.key AS option
FROM skill._published AS p
LEFT JOIN jsonb_each(p.by_option) AS o ON TRUE
ORDER BY p.id, o.key COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.published IS 'Every figure that skill.publish has recorded, oldest first.';
COMMENT ON COLUMN skill.published.question_id IS 'The question, which was open then.';
COMMENT ON COLUMN skill.published.probability IS
'From skill.ensemble_forecast or skill.choice_ensemble_forecast.';
COMMENT ON COLUMN skill.published.members IS 'How many members had answered.';
COMMENT ON COLUMN skill.published.published_at IS 'By the server''s clock.';
COMMENT ON COLUMN skill.published.option IS
'NULL for a yes/no question. A choice question''s options are all recorded together.';

-- file: quantiles/_covers
CREATE OR REPLACE FUNCTION skill._covers(levels integer[], covering bigint, lower_end integer)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The intervals are nested, so those that hold the actual are the widest.
RETURN array_position(levels, lower_end) <= covering;

COMMENT ON FUNCTION skill._covers IS
'Whether a forecast''s central interval from that level holds the actual; NULL if it has none.';

-- file: quantiles/_millionths
CREATE OR REPLACE FUNCTION skill._millionths(level float8)
RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (level * 1000000)::integer;

COMMENT ON FUNCTION skill._millionths IS
'A level as a whole number, so that 1 - 0.975 is 0.025, even if it has been through a real.';

-- file: scoring/_all_alone
CREATE OR REPLACE FUNCTION skill._all_alone(repeated bigint[], choices boolean)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN repeated IS NOT DISTINCT FROM '{}' AND choices IS FALSE;

COMMENT ON FUNCTION skill._all_alone IS
'Whether skill._is_alone holds for every row that is wanted. No shortcut speaks for a choice.';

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
    quantiles bigint;
BEGIN
    UPDATE skill.series_forecast AS f SET actual = value
    WHERE f.series = record_actual.series AND f.target_at = record_actual.target_at;
    GET DIAGNOSTICS filled = ROW_COUNT;

    -- A role with a plain GRANT on the point forecasts alone must still be able to fill those.
    IF has_column_privilege('skill.series_quantile', 'actual', 'UPDATE') THEN
        UPDATE skill.series_quantile AS q SET actual = value
        WHERE q.series = record_actual.series AND q.target_at = record_actual.target_at;
        GET DIAGNOSTICS quantiles = ROW_COUNT;
        filled := filled + quantiles;
    END IF;

    -- No error, since a price feed also reports times that nobody forecast.
    IF filled = 0 THEN
        RAISE WARNING 'no forecast of series "%" has the target %, so nothing was recorded',
            series, target_at;
    END IF;
    RETURN filled;
END
$$;

COMMENT ON FUNCTION skill.record_actual IS
'Fills in or corrects a target''s actual in all point and quantile forecasts; NULL undoes it.
Returns the row count.';

REVOKE ALL ON FUNCTION skill.record_actual FROM public;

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
COMMENT ON COLUMN skill.standing_history.series IS 'The series; NULL for questions.';
COMMENT ON COLUMN skill.standing_history.action IS
'check, register, retire, reinstate, pin or unpin.';
COMMENT ON COLUMN skill.standing_history.from_standing IS 'The standing before; NULL at first.';
COMMENT ON COLUMN skill.standing_history.to_standing IS 'The standing after.';
COMMENT ON COLUMN skill.standing_history.final IS 'Whether that is a final retirement.';
COMMENT ON COLUMN skill.standing_history.reason IS 'The verdict, or the operator''s reason.';
COMMENT ON COLUMN skill.standing_history.changed_by IS 'The database user who was logged in.';
COMMENT ON COLUMN skill.standing_history.changed_at IS 'When.';
COMMENT ON COLUMN skill.standing_history.check_id IS 'The row of skill.check_run, for a check.';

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

-- file: ensemble/_seats
CREATE OR REPLACE VIEW skill._seats AS
WITH versions AS (
    SELECT
        s.is_series,
        s.series,
        s.in_ensemble AS earned,
        s.standing = 'unranked' AND NOT s.is_series AND (
            SELECT p.newcomers = 'admit' FROM skill.policy AS p
        ) AS admitted,
        s.merit,
        s.log_weight,
        coalesce(v.newest, s.forecaster) AS forecaster,
        coalesce(v.age, 0) AS age,
        s.standing <> 'unranked' OR s.reinstated AS judged
    FROM skill._standing AS s
    LEFT JOIN skill._versions AS v ON s.forecaster = v.forecaster
),

claims AS (
    SELECT
        *,
        min(age) FILTER (WHERE judged) OVER (PARTITION BY series, forecaster) AS last_judged
    FROM versions
)

SELECT DISTINCT ON (series, forecaster)
    is_series,
    series,
    forecaster,
    merit,
    log_weight,
    earned
FROM claims
WHERE (earned OR admitted) AND (age > last_judged) IS NOT TRUE
ORDER BY series ASC, forecaster ASC, age DESC;

COMMENT ON VIEW skill._seats IS
'The members. A source''s versions share one seat, in the newest one''s name. Until that has had a
verdict, it keeps the place and the weight of the one before it. An admitted newcomer''s is not
earned.';

-- file: breakdowns/_lately
CREATE OR REPLACE FUNCTION skill._lately(VARIADIC looks integer[])
RETURNS SETOF timestamptz
LANGUAGE sql STABLE
SET work_mem = '64MB'
SET jit = off
AS $$
    WITH questions AS MATERIALIZED (
        SELECT
            max(forecast_at) - CASE WHEN question_id IS NULL THEN 14 ELSE 0 END * interval '24h'
                AS since,
            row_number() OVER (ORDER BY max(forecast_at) DESC) AS age
        FROM skill._forecasts()
        WHERE forecast_at BETWEEN '0001-01-01Z' AND now()
        GROUP BY question_id
        ORDER BY age LIMIT looks[cardinality(looks)]
    )
    SELECT DISTINCT date_trunc('day', min(since), 'UTC')
    FROM unnest(looks) AS look INNER JOIN questions ON age <= look
    GROUP BY look
    ORDER BY 1 DESC
$$;

COMMENT ON FUNCTION skill._lately IS
'For each of those rising numbers, the day since which so many questions were forecast, or two weeks
of rows without one. Those forecasts clear most sources of suspicion, which spares sorting the rest.
No result depends on which days they are.';

-- file: choices/_first_options
CREATE OR REPLACE FUNCTION skill._first_options()
-- One row. As a set, it is found in parallel.
RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1
SET work_mem = '64MB'
SET jit = off
AS $$
BEGIN
    RETURN QUERY
    SELECT jsonb_object_agg(question_id, option)
    FROM (
        SELECT question_id COLLATE "C", min(option COLLATE "C") AS option
        FROM skill._forecasts()
        WHERE is_choice AND question_id IS NOT NULL
        GROUP BY 1
    ) AS questions;
END
$$;

COMMENT ON FUNCTION skill._first_options IS
'Each choice question, with the option whose name comes first. Unlike a join, a look-up in this
leaves a pass over the host free to run in parallel.';

-- file: choices/_has_choices
CREATE OR REPLACE FUNCTION skill._has_choices()
RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE
AS $$
BEGIN
    RETURN EXISTS (SELECT FROM skill._forecasts() WHERE is_choice);
END
$$;

COMMENT ON FUNCTION skill._has_choices IS
'Whether any row has an option. While that role is unbound, the answer takes no scan.';

-- file: scoring/_answers
CREATE OR REPLACE VIEW skill._answers AS
SELECT
    question_id,
    min(resolved_at) AS known_at
FROM skill._forecasts()
-- An option that is ruled out, or void, leaves its question open.
WHERE is_resolved AND (NOT is_choice OR outcome)
GROUP BY question_id;

COMMENT ON VIEW skill._answers IS 'Each question that a resolved row answers, and since when.';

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

-- file: sources/_names
CREATE OR REPLACE VIEW skill._names AS
SELECT forecaster FROM skill.source
UNION ALL
SELECT forecaster FROM skill._standing
UNION ALL
SELECT forecaster FROM skill.series_forecast
UNION ALL
SELECT forecaster FROM skill.series_quantile
UNION ALL
SELECT forecaster FROM skill._forecasts()
WHERE skill._is_named(forecaster);

COMMENT ON VIEW skill._names IS 'Every mention of a source, with repeats, cheapest first.';

-- file: choices/_base_rate_loss
CREATE OR REPLACE FUNCTION skill._base_rate_loss(
    alike float8, total float8, squares float8, options integer, has_enough boolean
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN has_enough THEN skill._family_loss(alike, total, squares)
    ELSE skill._family_loss(1, options, options)
END;

COMMENT ON FUNCTION skill._base_rate_loss IS
'The loss of own or pooled on a choice question. Without enough questions in its family, hindsight
would make the rates nearly perfect, so all options get the same.';

-- file: choices/_packed
CREATE OR REPLACE FUNCTION skill._packed(choice skill._choice)
RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(
    int4send((choice).options) || int4send((choice).family)
    || int4send((choice).answer) || int4send((choice).question),
    decode(repeat('00', 16), 'hex')
);

COMMENT ON FUNCTION skill._packed IS 'The layout is CHOICE in forecast_skill.judging.choices.';

-- file: scoring/_answer_keys
CREATE OR REPLACE VIEW skill._answer_keys AS
SELECT
    question_id,
    skill._answer_key(forecaster, question_id) AS key
FROM skill._forecasts()
WHERE (is_resolved OR is_open) AND NOT is_choice
    AND forecaster IS NOT NULL AND question_id IS NOT NULL;

COMMENT ON VIEW skill._answer_keys IS 'Of each open or resolved yes/no row that has one.';

-- file: scoring/_instant_key
CREATE OR REPLACE FUNCTION skill._instant_key(forecaster text, question_id text, made timestamptz)
RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN hashfloat8extended(
    coalesce(date_part('epoch', made), 0), skill._answer_key(forecaster, question_id)
);

COMMENT ON FUNCTION skill._instant_key IS
'A hash that the rows of one source, question and time share. In scoring, a collision only
costs time.';

-- file: scoring/_is_alone
CREATE OR REPLACE FUNCTION skill._is_alone(forecaster text, question_id text, repeated bigint[])
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- A CASE keeps the planner from estimating each key in turn.
RETURN CASE
    WHEN repeated IS NULL THEN FALSE
    WHEN repeated = '{}' THEN TRUE
    WHEN skill._answer_key(forecaster, question_id) = any(repeated) THEN FALSE
    ELSE TRUE
END;

COMMENT ON FUNCTION skill._is_alone IS
'Whether a shortcut shows a yes/no row to be its source''s only one on its question.';

-- file: choices/_gathered
CREATE OR REPLACE VIEW skill._gathered AS
WITH sorted AS (
    SELECT
        -- Sorting by a number first spares most comparisons of text.
        skill._answer_key(forecaster, question_id) AS answer_key,
        question_id,
        forecaster,
        nullif(forecast_at, '-infinity') AS made,
        option COLLATE "C" AS option,
        row_serial,
        row_label,
        topic,
        probability,
        outcome,
        resolved_at,
        is_void,
        opened_at,
        closes_at,
        -- PostgreSQL raises an error when a square underflows or overflows.
        CASE WHEN probability BETWEEN 1e-30 AND 1 THEN probability ELSE 0 END AS p
    FROM skill._forecasts()
    WHERE is_choice AND is_resolved
    ORDER BY answer_key, question_id, forecaster, made, option
)

SELECT
    forecaster,
    question_id,
    made,
    max(row_serial) AS row_serial,
    max(row_label) AS row_label,
    min(topic) AS topic,
    bool_or(is_void) AS is_void,
    -- An option can be added late, or closed and ruled out early.
    min(opened_at) AS opened_at,
    max(closes_at) AS closes_at,
    min(resolved_at) FILTER (WHERE outcome) AS won_at,
    max(resolved_at) AS ended_at,
    array_agg(option) AS named,
    array_agg(p) AS given,
    min(option) FILTER (WHERE outcome) AS first_winner,
    max(option) FILTER (WHERE outcome) AS last_winner,
    skill._bad_value(
        CASE WHEN min(probability) < 0 THEN -1 ELSE max(probability) END, count(outcome) = count(*)
    ) AS bad_value,
    coalesce(sum(p) FILTER (WHERE outcome), 0) AS on_winner,
    coalesce(sum(p) FILTER (WHERE NOT outcome), 0) AS on_others,
    coalesce(sum(p * p) FILTER (WHERE NOT outcome), 0) AS squares
FROM sorted
GROUP BY answer_key, question_id, forecaster, made;

COMMENT ON VIEW skill._gathered IS
'The resolved rows that have an option, as one row for each source, question and time.';

-- file: scoring/_reference_loss
CREATE OR REPLACE FUNCTION skill._reference_loss(
    n float8, yes float8, rate float8, given float8 DEFAULT NULL
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(given, 0) + coalesce(
    yes * skill.brier_loss(rate, TRUE) + (n - yes) * skill.brier_loss(rate, FALSE), 0
);

COMMENT ON FUNCTION skill._reference_loss IS
'The total loss of saying that rate, if any, on n yes/no questions, of which so many resolved YES,
and that of the rows which came with their reference''s loss.';

-- file: published/_share_of
CREATE OR REPLACE FUNCTION skill._share_of(
    opens timestamptz, closes timestamptz, earlier timestamptz, later timestamptz
)
RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE
RETURN skill._days_between(earlier, later) / nullif(skill._days_between(opens, closes), 0);

COMMENT ON FUNCTION skill._share_of IS 'How much of a question''s life lies between two times.';

-- file: scoring/_is_usable
CREATE OR REPLACE FUNCTION skill._is_usable(
    probability float8, forecast_at timestamptz, resolved_at timestamptz, closes_at timestamptz
)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN skill._bad_value(probability, has_outcome => TRUE) IS NULL
AND (forecast_at < least(resolved_at, closes_at)) IS NOT FALSE
AND NOT skill._is_future(forecast_at);

COMMENT ON FUNCTION skill._is_usable IS
'Whether a forecast could be published, which takes no outcome to tell.';

-- file: scoring/_version_runs
CREATE OR REPLACE FUNCTION skill._version_runs()
RETURNS TABLE (
    forecaster text, newest text, began timestamptz, ended timestamptz, succeeded timestamptz
)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    names text[] := ARRAY(SELECT forecaster FROM skill._versions);
BEGIN
    RETURN QUERY
    WITH runs AS (
        SELECT forecaster, min(forecast_at) AS began, max(forecast_at) AS last
        FROM skill._forecasts()
        WHERE names <> '{}' AND forecaster = ANY (names)
            AND isfinite(forecast_at) AND NOT skill._is_future(forecast_at)
            AND (is_open OR is_resolved) AND NOT is_void
            AND skill._bad_value(probability, has_outcome => TRUE) IS NULL
        GROUP BY forecaster
    )
    SELECT
        forecaster, newest, began,
        CASE WHEN count(*) OVER later > 0 THEN greatest(min(began) OVER later, last) END,
        min(began) OVER later
    FROM runs INNER JOIN skill._versions USING (forecaster)
    WINDOW later AS (
        PARTITION BY newest ORDER BY age ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING);
END
$$;

COMMENT ON FUNCTION skill._version_runs IS
'When each version ran: from its first forecast to a later version''s first, when it was succeeded,
or to its own last if that is later. It has no end until a later version has forecast. A draft or
void row is no forecast.';

-- file: health/_conflicting_outcomes
CREATE OR REPLACE VIEW skill._conflicting_outcomes AS
SELECT
    1 AS amount,
    question_id AS finding,
    question_id
FROM skill._forecasts()
WHERE is_resolved AND NOT is_choice AND question_id IS NOT NULL
GROUP BY question_id
HAVING bool_or(outcome) AND NOT bool_and(outcome)
UNION ALL
SELECT
    1 AS amount,
    question_id AS finding,
    question_id
FROM (
    SELECT
        question_id,
        bool_or(outcome) AS by_some,
        bool_and(outcome) AS by_all
    FROM skill._forecasts()
    WHERE is_resolved AND is_choice AND question_id IS NOT NULL
    GROUP BY question_id, option
) AS options
GROUP BY question_id
HAVING count(*) FILTER (WHERE by_some) > 1 OR bool_or(by_some <> by_all)
UNION ALL
SELECT
    1 AS amount,
    skill._visible(series)
    || to_char(timezone('UTC', target_at), ' "at" YYYY-MM-DD HH24:MI "UTC"') AS finding,
    NULL AS question_id
FROM (
    SELECT
        series,
        target_at,
        actual
    FROM skill.series_forecast
    UNION ALL
    SELECT
        series,
        target_at,
        actual
    FROM skill.series_quantile
) AS actuals
GROUP BY series, target_at
HAVING min(actual) <> max(actual);

COMMENT ON VIEW skill._conflicting_outcomes IS
'Questions resolved both ways or with several winners, and targets with more than one actual.
A filter on question_id spares the pass over the series.';

-- file: health/_future_times
CREATE OR REPLACE VIEW skill._future_times AS
WITH ahead AS (
    SELECT forecaster FROM skill._forecasts()
    -- Until it has an answer, a row may well hold the time at which one is due.
    WHERE skill._is_future(forecast_at)
        OR (skill._is_future(resolved_at) AND is_resolved AND NOT is_void)
    UNION ALL
    SELECT forecaster FROM skill.series_forecast
    WHERE skill._is_future(forecast_at) OR (skill._is_future(target_at) AND actual IS NOT NULL)
    UNION ALL
    SELECT forecaster FROM skill.series_quantile
    WHERE skill._is_future(forecast_at) OR (skill._is_future(target_at) AND actual IS NOT NULL)
)

SELECT
    count(*) AS amount,
    format('%s (%s)', skill._visible(forecaster), count(*)) AS finding
FROM ahead
WHERE skill._is_named(forecaster)
GROUP BY forecaster;

COMMENT ON VIEW skill._future_times IS 'Rows made or resolved in the future, by source.';

-- file: health/_repeated_rows
CREATE OR REPLACE VIEW skill._repeated_rows AS
WITH keyed AS NOT MATERIALIZED (
    SELECT
        forecaster,
        outcome,
        -- Without a time, nothing tells a copy from one more round number.
        coalesce(resolved_at, forecast_at) IS NOT NULL
        OR abs(probability * 20 - round(probability * 20)) > 1e-6 AS is_distinctive,
        hashfloat8extended(probability, hashfloat8extended(
            coalesce(date_part('epoch', coalesce(resolved_at, forecast_at)), 0),
            skill._answer_key(forecaster, coalesce(topic, ''))
        )) AS likeness
    FROM skill._forecasts()
    WHERE question_id IS NULL
        AND is_resolved
        AND NOT is_choice
        AND skill._bad_value(probability, outcome IS NOT NULL) IS NULL
),

repeats AS (
    SELECT count(*) - count(DISTINCT likeness) FILTER (WHERE outcome IS NOT NULL) AS n
    FROM keyed
),

alike AS (
    SELECT
        forecaster,
        count(*) AS n,
        -- Forecasts that merely look alike will soon differ in their outcomes.
        CASE
            WHEN bool_and(is_distinctive) AND bool_and(outcome) = bool_or(outcome) THEN count(*) - 1
            ELSE 0
        END AS copies
    FROM keyed
    WHERE (SELECT r.n >= 10 FROM repeats AS r)
    GROUP BY forecaster, likeness
)

SELECT
    sum(copies) AS amount,
    format('%s (%s of %s rows)', skill._visible(forecaster), sum(copies), sum(n)) AS finding
FROM alike
GROUP BY forecaster
HAVING skill._is_named(forecaster) AND sum(copies) >= greatest(10, sum(n) / 2);

COMMENT ON VIEW skill._repeated_rows IS
'The copies among a source''s rows that name no question, if they are at least half.';

-- file: health/_unsupported_retirements
CREATE OR REPLACE VIEW skill._unsupported_retirements AS
SELECT
    1 AS amount,
    concat_ws(
        ' on ', skill._visible(forecaster), CASE WHEN is_series THEN skill._visible(series) END
    ) AS finding
FROM skill._standing
WHERE unsupported;

COMMENT ON VIEW skill._unsupported_retirements IS
'Final retirements that the last check would not repeat, now that their rows have changed.';

-- file: health/_lookalike_names
CREATE OR REPLACE VIEW skill._lookalike_names AS
-- Not skill._names: a name that has been corrected lives on in the standings.
WITH in_use AS (
    SELECT forecaster FROM skill._forecasts()
    GROUP BY forecaster
    UNION
    SELECT forecaster FROM skill.series_forecast
    GROUP BY forecaster
    UNION
    SELECT forecaster FROM skill.series_quantile
    GROUP BY forecaster
)

SELECT
    1 AS amount,
    string_agg(to_json(forecaster)::text, ' and ' ORDER BY forecaster COLLATE "C") AS finding
FROM in_use
GROUP BY skill._name_key(forecaster)
HAVING count(*) FILTER (WHERE skill._is_named(forecaster)) > 1;

COMMENT ON VIEW skill._lookalike_names IS 'Sets of names that differ only in case or spaces.';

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

CREATE OR REPLACE FUNCTION skill._as_outcome(value anyelement, yes text[], no text[])
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT CASE
        WHEN skill._as_word(value) = ANY (no) THEN FALSE
        WHEN skill._as_word(value) = ANY (yes) THEN TRUE
    END
$$;

COMMENT ON FUNCTION skill._as_outcome(boolean) IS 'A boolean host outcome, as it is.';
COMMENT ON FUNCTION skill._as_outcome(float8) IS 'Exactly 1 or 0 as yes or no, else NULL.';
COMMENT ON FUNCTION skill._as_outcome(numeric) IS 'The same, without rounding to float8 first.';
COMMENT ON FUNCTION skill._as_outcome(text) IS 'A word for yes or no, else NULL.';
COMMENT ON FUNCTION skill._as_outcome(anyenum) IS 'An enum label for yes or no, else NULL.';
COMMENT ON FUNCTION skill._as_outcome(anyelement, text[], text[]) IS
'One of the host''s own words for yes or no, else NULL. Slower than the others.';

-- file: host/_as_words
CREATE OR REPLACE FUNCTION skill._as_words(list text)
RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT ARRAY(SELECT skill._as_word(word) FROM string_to_table(list, ',') AS word)
$$;

COMMENT ON FUNCTION skill._as_words IS 'The setting yes, no or void, as skill._as_word reads each.';

-- file: host/_add_forecaster
CREATE OR REPLACE FUNCTION skill._add_forecaster(host regclass)
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    existing record;
    publications text := (
        SELECT string_agg(DISTINCT quote_ident(pubname), ', ')
        FROM pg_publication_tables
        JOIN pg_class AS c ON c.relname = tablename
        JOIN pg_namespace AS n ON n.nspname = schemaname AND n.oid = c.relnamespace
        WHERE c.oid = host OR pg_partition_root(c.oid) = host);
BEGIN
    SELECT c.family, a.atthasdef AS has_default INTO existing
    FROM skill._host_columns(host) AS c
    JOIN pg_attribute AS a ON a.attrelid = host AND a.attnum = c.ordinal
    WHERE c.name = 'forecaster';

    IF existing.family <> 'text' OR existing.has_default THEN
        RETURN;
    ELSIF existing.family IS NULL AND publications IS NOT NULL THEN
        RAISE WARNING 'Warning: % is in the publication %. Replication waits until each subscriber '
            'has run: ALTER TABLE % ADD COLUMN forecaster text', host, publications, host;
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

-- file: host/_bound
CREATE OR REPLACE FUNCTION skill._bound(role text)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE
AS $$
BEGIN
    -- A binding has no row for a role that came after it. An optional one then stays unbound.
    RETURN coalesce(
        (SELECT b.value FROM skill._binding AS b WHERE b.role = _bound.role),
        (SELECT r.by_default FROM skill._roles AS r WHERE r.role = _bound.role AND r.required));
END
$$;

COMMENT ON FUNCTION skill._bound IS 'What a role is bound to, or NULL.';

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

-- file: ensemble/_voices
CREATE OR REPLACE VIEW skill._voices AS
SELECT
    seat.is_series,
    seat.series,
    seat.forecaster AS member,
    seat.merit,
    seat.log_weight,
    seat.earned,
    coalesce(v.forecaster, seat.forecaster) AS forecaster,
    coalesce(v.age, 0) AS age
FROM skill._seats AS seat
LEFT JOIN skill._versions AS v ON seat.forecaster = v.newest
LEFT JOIN skill._standing AS s ON v.forecaster = s.forecaster AND seat.series = s.series
WHERE (s.standing IN ('shadow', 'retired') AND NOT s.pinned) IS NOT TRUE;

COMMENT ON VIEW skill._voices IS
'Whose forecast may be used for each member: its own, else that of its latest earlier version that
has one and is not out.';

-- file: ensemble/_weights
CREATE OR REPLACE VIEW skill._weights AS
WITH strengths AS (
    SELECT
        *,
        CASE
            WHEN is_series OR (SELECT p.ensemble = 'weighted' FROM skill.policy AS p) THEN merit
            ELSE exp(log_weight)
        END AS strength
    FROM skill._seats
)

SELECT
    is_series,
    series,
    forecaster,
    coalesce(
        strength / nullif(sum(strength) OVER members, 0), 1::float8 / count(*) OVER members
    ) AS weight
FROM strengths
WINDOW members AS (PARTITION BY series);

COMMENT ON VIEW skill._weights IS
'Members by their share of the learned weight or else of the merit; equally if none has any.';

-- file: standing/series_standing
CREATE OR REPLACE VIEW skill.series_standing AS
SELECT
    forecaster,
    series,
    standing,
    final,
    (forecaster, series) IN (
        SELECT
            seat.forecaster,
            seat.series
        FROM skill._seats AS seat
    ) AS in_ensemble,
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
WHERE is_series;

COMMENT ON VIEW skill.series_standing IS 'The current verdict on each model, series by series.';
COMMENT ON COLUMN skill.series_standing.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_standing.series IS 'The series.';
COMMENT ON COLUMN skill.series_standing.standing IS 'As in skill.standing.';
COMMENT ON COLUMN skill.series_standing.final IS 'Whether it stays retired until reinstated.';
COMMENT ON COLUMN skill.series_standing.in_ensemble IS 'As in skill.standing.';
COMMENT ON COLUMN skill.series_standing.reason IS 'What happened, why, and what would change it.';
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

-- file: standing/standing
CREATE OR REPLACE VIEW skill.standing AS
SELECT
    forecaster,
    standing,
    final,
    (forecaster, series) IN (
        SELECT
            seat.forecaster,
            seat.series
        FROM skill._seats AS seat
    ) AS in_ensemble,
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
WHERE NOT is_series;

COMMENT ON VIEW skill.standing IS 'The current verdict on each source of probabilities.';
COMMENT ON COLUMN skill.standing.forecaster IS 'The source.';
COMMENT ON COLUMN skill.standing.standing IS
'promoted, probation, shadow, retired, unranked or reference.';
COMMENT ON COLUMN skill.standing.final IS 'Whether it stays retired until reinstated by hand.';
COMMENT ON COLUMN skill.standing.in_ensemble IS
'Promoted, on probation, pinned or admitted as a newcomer, or in the place of a version that is;
never once replaced.';
COMMENT ON COLUMN skill.standing.reason IS 'What happened, why, and what would change it.';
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

-- file: health/_after_resolution
CREATE OR REPLACE VIEW skill._after_resolution AS
-- Scoring trusts each row's own resolved_at. Here, the question's other rows are witnesses too.
WITH late AS (
    SELECT f.forecaster
    FROM skill._forecasts() AS f
    LEFT JOIN skill._answers AS answers ON f.question_id = answers.question_id
    WHERE f.is_resolved
        AND NOT f.is_void
        AND skill._is_named(f.forecaster)
        AND f.forecast_at
        >= least(CASE WHEN NOT f.is_choice THEN f.resolved_at END, answers.known_at)
    UNION ALL
    SELECT forecaster FROM skill.series_forecast
    WHERE forecast_at >= target_at
    UNION ALL
    SELECT forecaster FROM skill.series_quantile
    WHERE forecast_at >= target_at
    GROUP BY forecaster, series, forecast_at, horizon
)

SELECT
    count(*) AS amount,
    format('%s (%s)', skill._visible(forecaster), count(*)) AS finding
FROM late
GROUP BY forecaster;

COMMENT ON VIEW skill._after_resolution IS
'Forecasts made when the answer was known, by source.';

-- file: scoring/_open_rows
CREATE OR REPLACE VIEW skill._open_rows AS
SELECT
    f.row_serial,
    f.row_label,
    f.forecaster,
    f.question_id,
    f.probability,
    f.forecast_at,
    f.resolved_at,
    f.closes_at,
    a.question_id IS NOT NULL AS is_answered,
    a.known_at,
    f.is_choice,
    f.option
FROM skill._forecasts() AS f
LEFT JOIN skill._answers AS a ON f.question_id = a.question_id
WHERE f.is_open;

COMMENT ON VIEW skill._open_rows IS
'Every open row, and whether another row resolves its question.';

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
            SELECT string_agg(skill._visible(forecaster), ', ') FROM (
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

-- file: scoring/_repeated_keys
CREATE OR REPLACE FUNCTION skill._repeated_keys()
RETURNS SETOF bigint
LANGUAGE sql STABLE PARALLEL SAFE
-- Nearly every key is a group of its own, and sorting bare integers is faster than hashing so many.
SET enable_hashagg = off
AS $$
    SELECT key FROM skill._answer_keys GROUP BY key HAVING count(*) > 1
$$;

COMMENT ON FUNCTION skill._repeated_keys IS 'The answer keys that more than one row has.';

-- file: scoring/_rows_per_answer
CREATE OR REPLACE FUNCTION skill._rows_per_answer()
-- One row. PostgreSQL runs a query in parallel for RETURN QUERY, and not for RETURN.
RETURNS SETOF float8
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    -- A check asks once, and leaves the answer there until its transaction ends.
    known float8 := nullif(current_setting('skill._rows_per_answer', TRUE), '');
BEGIN
    -- A sample of the answers among the first 128,000 rows or so may show that there are many.
    known := coalesce(known, (
        SELECT count(*)::float8 / nullif(count(DISTINCT key), 0)
        FROM (SELECT key FROM skill._answer_keys WHERE key % 64 = 0 LIMIT 2000) AS sample
        HAVING count(*) >= 2 * count(DISTINCT key)));
    RETURN QUERY
    -- Sorting bare integers is twice as fast as hashing them into as many groups. The FILTER
    -- changes no count: without it, PostgreSQL 18 sorts whole rows, and spills to disk.
    SELECT coalesce(known, count(*)::float8 / nullif(
        count(DISTINCT key) FILTER (WHERE question_id IS NOT NULL), 0), 1)
    FROM skill._answer_keys WHERE known IS NULL;
END
$$;

COMMENT ON FUNCTION skill._rows_per_answer IS
'About how many yes/no rows a source has on a question. It is 1 only if none has two.';

-- file: health/_bad_sums
CREATE OR REPLACE FUNCTION skill._bad_sums()
-- One row. As a set, it is found in parallel.
RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1
AS $$
BEGIN
    RETURN QUERY
    SELECT jsonb_object_agg(instant, TRUE)
    FROM (
        SELECT coalesce(skill._instant_key(forecaster, question_id, forecast_at), 0) AS instant
        FROM skill._forecasts()
        WHERE is_choice
        GROUP BY 1
        HAVING skill._sums_to_one(sum(least(abs(probability), 2)) FILTER (WHERE probability <> 0))
            IS NOT TRUE
    ) AS forecasts;
END
$$;

COMMENT ON FUNCTION skill._bad_sums IS
'The instant keys of the choice forecasts, open or not, that do not sum to about 1.';

-- file: choices/_choice_forecasts
CREATE OR REPLACE FUNCTION skill._choice_forecasts(in_full boolean DEFAULT FALSE)
RETURNS TABLE (
    row_serial numeric,
    row_label text,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    forecast_at timestamptz,
    resolved_at timestamptz,
    is_void boolean,
    opened_at timestamptz,
    closes_at timestamptz,
    flaw text,
    choice skill._choice,
    options text[],
    probabilities float8[]
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF NOT skill._has_choices() THEN
        RETURN;
    END IF;

    RETURN QUERY
    WITH forecasts AS MATERIALIZED (
        SELECT
            row_serial, row_label, forecaster, question_id, topic, made, is_void, opened_at,
            closes_at, won_at, ended_at, named, first_winner, last_winner, bad_value,
            CASE WHEN in_full THEN given END AS given, on_winner,
            nullif(on_winner + on_others, 0) AS total, on_others * on_others + squares AS errors
        FROM skill._gathered
    ),
    -- Any row may tell the winner. But a forecast that cannot count must not split a family.
    ballots AS (
        SELECT question_id, first_winner, last_winner, min(won_at) AS won_at, CASE
            WHEN skill._is_named(forecaster) AND NOT is_void AND bad_value IS NULL
                AND skill._sums_to_one(total) AND (made >= least(won_at, closes_at)) IS NOT TRUE
            THEN named
        END AS named
        FROM forecasts
        GROUP BY 1, 2, 3, 5
    ),
    questions AS (
        SELECT
            question_id, min(won_at) AS known_at, count(first_winner) > 0 AS is_won,
            CASE min(first_winner) WHEN max(last_winner) THEN min(first_winner) END AS winner,
            array_remove(array_agg(DISTINCT option ORDER BY option), NULL) AS names
        FROM (SELECT *, unnest(array_append(named, first_winner)) AS option FROM ballots) AS each
        GROUP BY question_id
    ),
    numbered AS (
        SELECT
            *,
            row_number() OVER (ORDER BY names, winner, question_id COLLATE "C") AS question,
            dense_rank() OVER (ORDER BY names, winner) AS answer,
            dense_rank() OVER (ORDER BY names) AS family
        FROM questions
    )
    SELECT
        row_serial, row_label, forecaster, question_id, topic, on_winner / total, made,
        coalesce(won_at, known_at, ended_at), is_void, opened_at, closes_at,
        coalesce(bad_value, CASE
            WHEN question_id IS NULL THEN 'no_question'
            WHEN is_won AND winner IS NULL THEN 'several_winners'
            WHEN NOT is_won OR first_winner IS NULL AND winner = ANY (named) THEN 'no_winner'
            WHEN cardinality(names) = 1 AND named = names THEN 'one_option'
            WHEN named <> names AND skill._has_repeats(named) THEN 'repeated_option'
            WHEN skill._sums_to_one(total) IS NOT TRUE THEN 'bad_sum'
        END),
        ROW(
            errors / (2 * total * total), cardinality(named), question, cardinality(names),
            family, answer, winner COLLATE "default")::skill._choice,
        CASE WHEN in_full THEN names END COLLATE "default",
        CASE WHEN in_full THEN ARRAY(
            SELECT coalesce(given[array_position(named, name)] / total, 0)
            FROM unnest(names) AS name
        ) END
    FROM forecasts LEFT JOIN numbered USING (question_id);
END
$$;

COMMENT ON FUNCTION skill._choice_forecasts IS
'Each resolved choice forecast, rescaled, with any flaw that only its rows together show.
probability is what it gave the winner. in_full adds its question''s options, and what it gave
each.';

-- file: scoring/_ranked_loss
CREATE OR REPLACE FUNCTION skill._ranked_loss(
    loss float8, gap float8, gap_on_yes float8, rate float8
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN loss + skill._reference_loss(gap, gap_on_yes, rate);

COMMENT ON FUNCTION skill._ranked_loss IS
'The loss of a row of skill._ranked_rows, or of a sum of them, with the time that is not covered
scored as the reference''s rate is. The gaps are those of yes/no rows, and a NULL rate adds
nothing.';

-- file: breakdowns/_heard
CREATE OR REPLACE VIEW skill._heard AS
-- Unlike joins, these look-ups leave a pass over the host free to run in parallel.
WITH looked_up AS (
    SELECT
        f.*,
        coalesce(
            (SELECT jsonb_object_agg(v.forecaster, v.newest) FROM skill._versions AS v)
            ->> f.forecaster,
            f.forecaster
        ) AS newest,
        (SELECT jsonb_object_agg(r.forecaster, r.succeeded) FROM skill._version_runs() AS r)
        ->> f.forecaster AS succeeded,
        f.forecaster = any(array(
            SELECT s.forecaster FROM skill.source AS s
            WHERE s.kind = 'reference'
        )) AS is_reference
    FROM skill._forecasts() AS f
)

SELECT
    newest COLLATE "C" AS forecaster,
    forecaster AS version,
    question_id COLLATE "C" AS question_id,
    skill._flushed(probability) AS probability,
    forecast_at,
    timezone('UTC', forecast_at)::date AS day,
    row_serial,
    row_label COLLATE "C" AS row_label,
    jsonb_exists((
        SELECT jsonb_object_agg(s.forecaster, TRUE) FROM skill._standing AS s
        WHERE s.final AND NOT s.pinned AND NOT s.is_series
    ), newest) IS NOT TRUE AS is_watched
FROM looked_up
-- Given these tests one by one, the planner would expect a row in a thousand to pass.
WHERE CASE WHEN (is_open OR is_resolved) AND NOT is_reference
            THEN isfinite(forecast_at)
                AND skill._is_named(forecaster)
                AND skill._is_usable(probability, forecast_at, resolved_at, closes_at)
                AND (forecast_at < succeeded::timestamptz) IS NOT FALSE
                AND (NOT is_choice OR option = (SELECT skill._first_options()) ->> question_id)
    END;

COMMENT ON VIEW skill._heard IS
'Every dated forecast that could be published, open or resolved, but for those of references. A
source''s versions are one forecaster, and each is heard until the next begins. One that is out for
good is no longer watched. Of a choice question, one option is heard.';

-- file: host/_require_outcome_words
CREATE OR REPLACE FUNCTION skill._require_outcome_words(host regclass, outcome text, settings jsonb)
RETURNS void
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    labels text := array_to_string(skill._labels(host, outcome), ', ');
    family text := (SELECT c.family FROM skill._host_columns(host) AS c WHERE c.name = outcome);
    hint constant text := 'Bind lists that share nothing: yes=won,true no=lost void=annulled';
    given record;
BEGIN
    IF '' IN (btrim(settings ->> 'yes'), btrim(settings ->> 'no')) THEN
        RAISE 'yes and no must each name an outcome' USING ERRCODE = 'FS001', HINT = hint;
    END IF;
    FOR given IN
        SELECT
            word,
            array_agg(DISTINCT role) AS meanings,
            bool_or(settings ->> role <> by_default) AS is_own
        FROM skill._roles, unnest(skill._as_words(settings ->> role)) AS word
        WHERE role IN ('yes', 'no', 'void')
        GROUP BY word ORDER BY word
    LOOP
        IF given.word = '' THEN
            RAISE 'yes, no or void has an empty word' USING ERRCODE = 'FS001', HINT = hint;
        ELSIF cardinality(given.meanings) > 1 THEN
            RAISE 'the outcome "%" would mean both %', given.word,
                array_to_string(given.meanings, ' and ')
            USING ERRCODE = 'FS001', HINT = hint;
        ELSIF given.is_own AND (
            given.word <> ALL (skill._as_words(labels)) AND labels IS NOT NULL
            OR given.word !~ '^-?(0|[1-9]\d*)(\.\d+)?$' AND family = 'number')
        THEN
            RAISE 'column "%" can only hold %, but % has "%"', outcome,
                coalesce(labels, 'numbers such as -1 or 0.5'), given.meanings[1], given.word
            USING ERRCODE = 'FS001', HINT = hint;
        END IF;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._require_outcome_words IS
'Raises an error unless each word of yes, no and void has one meaning, and fits the column.';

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
    -- In this order, an INSERT that goes by position fits a table from any release.
    PERFORM skill._add_forecaster(name::regclass);
    EXECUTE format(
        'ALTER TABLE %s ADD opened_at timestamptz, ADD closes_at timestamptz, '
        'ADD option text, ADD option_order integer', name);
    EXECUTE format('CREATE INDEX ON %s (question_id)', name);
    -- With this, learning that there is no choice question takes no scan.
    EXECUTE format('CREATE INDEX ON %s (option_order) WHERE option IS NOT NULL', name);
    RAISE NOTICE 'No schema has a table forecast_resolution, so % was created. '
        'To read a table or view of your own: forecast-skill bind table=NAME', name;
    RETURN name::regclass;
END
$$;

COMMENT ON FUNCTION skill._create_host IS
'Creates forecast_resolution with the default columns, for a database that has no engine.';

REVOKE ALL ON FUNCTION skill._create_host FROM public;

-- file: health/_percent_scale
CREATE OR REPLACE VIEW skill._percent_scale AS
SELECT
    1 AS amount,
    format(
        '%s (looks like percent: up to %s)', skill._visible(forecaster), max(probability)
    ) AS finding
FROM skill._forecasts()
WHERE (SELECT skill._bound('scale') = 'fraction')
    AND EXISTS (
        SELECT FROM skill._forecasts() AS f
        WHERE f.probability >= 2
    )
    AND skill._is_named(forecaster)
    AND probability > 0 AND probability <= 100
GROUP BY forecaster
HAVING count(*) FILTER (WHERE probability >= 2) > count(*) FILTER (WHERE probability < 1)
UNION ALL
SELECT
    1 AS amount,
    format(
        '%s (looks like fractions: %s rows under 1%%)', skill._visible(forecaster), count(*)
    ) AS finding
FROM skill._forecasts()
WHERE (SELECT skill._bound('scale') = 'percent')
    AND skill._is_named(forecaster)
    AND probability > 0 AND probability < 0.01
GROUP BY forecaster
-- The outcomes tell it from a source that forecasts rare events.
HAVING avg(outcome::integer) > 0.1 AND count(*) FILTER (WHERE outcome) >= 3;

COMMENT ON VIEW skill._percent_scale IS
'Sources whose probabilities seem to be on the other scale.';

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
        E'UPDATE %1$s SET %3$I = %4$L
        WHERE %3$I IS NULL AND tableoid = $1 AND ctid = ANY (ARRAY(
            SELECT ctid FROM %1$s
            WHERE tableoid = $1 AND ctid BETWEEN $2 AND $3 AND %3$I IS NULL AND (%2$s\n)
            FOR NO KEY UPDATE SKIP LOCKED))',
        skill._bound('table'), condition, skill._bound('forecaster'), name)
    USING part, first_row, last_row;
    GET DIAGNOSTICS named = ROW_COUNT;
    RETURN named;
END
$$;

COMMENT ON FUNCTION skill._attribute_batch IS
'Names the rows in one of skill._unattributed_batches that nobody has locked, and counts them.';

REVOKE ALL ON FUNCTION skill._attribute_batch FROM public;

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

-- file: host/_bound_family
CREATE OR REPLACE FUNCTION skill._bound_family(role text)
RETURNS text
LANGUAGE sql STABLE
AS $$
    SELECT family FROM skill._host_columns(to_regclass(skill._bound('table')))
    WHERE name = skill._bound(role)
$$;

COMMENT ON FUNCTION skill._bound_family IS 'The family of the type of a role''s column, or NULL.';

-- file: host/_how_to_bind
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
            E'\nIf it is in another table or inside JSON, bind a view (docs/deploy.md has two):\n'
            '  CREATE VIEW forecasts_to_score AS SELECT f.*, %s;\n'
            '  forecast-skill upgrade --bind table=forecasts_to_score --bind forecaster=COLUMN',
            format(CASE spec.role
                WHEN 'outcome' THEN
                    E'q.COLUMN AS %s\n  FROM %s AS f JOIN QUESTIONS AS q ON q.id = f.question_id'
                ELSE E'CASE jsonb_typeof(f.COLUMN -> ''KEY'')\n'
                    '  WHEN ''number'' THEN (f.COLUMN -> ''KEY'')::numeric END AS %s FROM %s AS f'
            END, spec.by_default, host))
        END)
$$;

COMMENT ON FUNCTION skill._how_to_bind IS 'The way out for a role that has no fitting column.';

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

-- file: host/_require_table
CREATE OR REPLACE FUNCTION skill._require_table(command text)
RETURNS void
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    host regclass := skill._bound('table');
BEGIN
    IF NOT skill._is_table(host) THEN
        RAISE '% writes rows, but % is a %, which is only ever read', command,
            skill._bound('table'), (pg_identify_object('pg_class'::regclass, host, 0)).type
        USING ERRCODE = 'FS001', HINT = 'Write to the tables behind it, as the engine does.';
    END IF;
END
$$;

COMMENT ON FUNCTION skill._require_table IS 'Raises an error unless the host is a table.';

-- file: host/_wanted_indexes
CREATE OR REPLACE FUNCTION skill._wanted_indexes()
RETURNS TABLE (host regclass, name text, key text, level integer, partitioned boolean)
LANGUAGE sql STABLE
AS $$
    WITH root AS (
        SELECT host FROM to_regclass(skill._bound('table')) AS host WHERE skill._is_table(host)
    ),
    keys (purpose, key) AS (
        -- The question as a second column would make it no faster and four times the size, and
        -- would make the host's INSERT fail on a question too long for an index entry.
        SELECT 'source', format(CASE family WHEN 'text' THEN '%I' ELSE '(%I::text)' END, name)
        FROM root, skill._host_columns(root.host)
        -- PostgreSQL cannot index an enum as text.
        WHERE name = skill._bound('forecaster') AND family <> 'enum'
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

-- file: host/_zone
CREATE OR REPLACE FUNCTION skill._zone()
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
-- PostgreSQL tries abbreviations first, and CET as one of those has no summer time. After a colon,
-- as in POSIX's TZ, a name can only be a zone's.
RETURN coalesce(':' || nullif(skill._bound('timezone'), 'UTC'), 'UTC');

COMMENT ON FUNCTION skill._zone IS 'The bound time zone, as timezone() must be given it.';

-- file: host/binding
CREATE OR REPLACE VIEW skill.binding AS
WITH columns AS (
    SELECT
        c.ordinal,
        c.name,
        c.type,
        c.family
    FROM skill._host_columns(to_regclass(skill._bound('table'))) AS c
),

roles AS (
    SELECT
        *,
        skill._bound(role) AS value
    FROM skill._roles
)

SELECT
    r.role,
    r.value AS bound_to,
    columns.type,
    CASE WHEN r.value IS NULL THEN r.without_it END AS switched_off,
    (
        SELECT string_agg(c.name, ', ' ORDER BY c.ordinal)
        FROM columns AS c
        WHERE r.value IS NULL
            AND c.family = any(r.families)
            AND c.name ~* r.lookalike
            AND NOT EXISTS (
                SELECT FROM roles AS taken
                WHERE taken.value = c.name AND taken.families IS NOT NULL
            )
    ) AS candidates
FROM roles AS r
LEFT JOIN columns ON r.value = columns.name AND r.families IS NOT NULL
ORDER BY r.position;

COMMENT ON VIEW skill.binding IS 'How the host table is read, and what each gap switches off.';
COMMENT ON COLUMN skill.binding.role IS 'What the toolkit needs to know.';
COMMENT ON COLUMN skill.binding.bound_to IS 'The table, column or setting; NULL if unbound.';
COMMENT ON COLUMN skill.binding.type IS 'The bound column''s type today.';
COMMENT ON COLUMN skill.binding.switched_off IS 'What does not work while the role is unbound.';
COMMENT ON COLUMN skill.binding.candidates IS 'Columns that look right. None is bound unasked.';

-- file: policy/_policy_needs
CREATE OR REPLACE VIEW skill._policy_needs AS
WITH needs (key, value, roles) AS (
    VALUES
    ('reference', '"known"'::jsonb, ARRAY['forecast_at', 'resolved_at']),
    ('rules', '"steady"', ARRAY['forecast_at', 'resolved_at']),
    ('ensemble', '"learned"', ARRAY['question', 'forecast_at', 'resolved_at']),
    ('forecast', '"average"', ARRAY['question', 'forecast_at', 'resolved_at']),
    ('forecast', '"lead"', ARRAY['question', 'forecast_at', 'resolved_at'])
)

SELECT
    needs.key,
    needs.value,
    array(
        SELECT role FROM unnest(needs.roles) AS role
        WHERE skill._bound(role) IS NULL
    ) AS unbound
FROM needs;

COMMENT ON VIEW skill._policy_needs IS
'The values of policy keys that need roles, and which of those the binding lacks.';

-- file: ensemble/series_ensemble_forecast
CREATE OR REPLACE VIEW skill.series_ensemble_forecast AS
WITH latest AS (
    SELECT DISTINCT ON (f.series, f.target_at, coalesce(v.member, f.forecaster))
        f.*,
        v.merit AS weight
    FROM skill.series_forecast AS f
    LEFT JOIN skill._voices AS v ON f.series = v.series AND f.forecaster = v.forecaster
    WHERE f.actual IS NULL
        AND f.forecast_at < f.target_at
        AND NOT skill._is_future(f.forecast_at)
        AND NOT EXISTS (
            SELECT FROM skill.series_forecast AS other
            WHERE other.series = f.series
                AND other.target_at = f.target_at
                AND other.actual IS NOT NULL
        )
    ORDER BY
        f.series ASC, f.target_at ASC, coalesce(v.member, f.forecaster) ASC, v.age ASC,
        f.forecast_at DESC
),

mixed AS (
    SELECT
        series,
        target_at,
        count(weight) AS members,
        avg(predicted) FILTER (WHERE weight IS NOT NULL) AS mean,
        sum(weight * predicted) AS weighted_sum,
        sum(weight) AS total_weight,
        (array_agg(
            last_observed
            ORDER BY weight IS NULL ASC, forecast_at DESC, last_observed ASC
        ))[1] AS last_observed
    FROM latest
    GROUP BY series, target_at
)

SELECT
    series,
    target_at,
    members,
    coalesce(mean, last_observed) AS mean_predicted,
    coalesce(skill._mix(weighted_sum, total_weight, mean), last_observed) AS weighted_predicted,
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

-- file: health/_silent_members
CREATE OR REPLACE VIEW skill._silent_members AS
WITH latest AS (
    SELECT
        skill._visible(v.member) AS subject,
        max(f.forecast_at) AS forecast_at
    FROM skill._forecasts() AS f
    INNER JOIN skill._voices AS v ON f.forecaster = v.forecaster AND NOT v.is_series
    WHERE v.earned AND NOT skill._is_future(f.forecast_at)
    GROUP BY v.member
    UNION ALL
    SELECT
        skill._visible(v.member) || ' on ' || skill._visible(f.series) AS subject,
        max(f.forecast_at) AS forecast_at
    FROM skill.series_forecast AS f
    INNER JOIN skill._voices AS v ON f.forecaster = v.forecaster AND f.series = v.series
    WHERE NOT skill._is_future(f.forecast_at)
    GROUP BY v.member, f.series
)

SELECT
    1 AS amount,
    subject || to_char(timezone('UTC', forecast_at), ' "since" YYYY-MM-DD') AS finding
FROM latest
WHERE forecast_at < now() - interval '336 hours';

COMMENT ON VIEW skill._silent_members IS
'Members, other than newcomers, whose latest forecast in any version is more than 14 days old.';

-- file: ensemble/ensemble_weights
CREATE OR REPLACE VIEW skill.ensemble_weights AS
SELECT
    forecaster,
    weight
FROM skill._weights
WHERE NOT is_series;

COMMENT ON VIEW skill.ensemble_weights IS
'The members of the ensemble of questions, as last checked.';
COMMENT ON COLUMN skill.ensemble_weights.forecaster IS 'A member: see skill.standing.in_ensemble.';
COMMENT ON COLUMN skill.ensemble_weights.weight IS
'They sum to 1. Under "learned", as fitted. Otherwise positive skill, shrunk for a short record, or
equal if no skill is positive.';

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
    WHERE is_series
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
            SELECT FROM skill._seats AS s
            WHERE s.series = models.series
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

-- file: ensemble/_offers
CREATE OR REPLACE VIEW skill._offers AS
SELECT
    f.row_serial,
    f.row_label,
    f.question_id,
    f.probability,
    f.forecast_at,
    f.is_choice,
    f.option,
    v.age,
    coalesce(v.member, f.forecaster) AS member,
    coalesce(v.merit, 0) AS merit,
    coalesce(v.log_weight, 0) AS log_weight,
    skill._is_usable(f.probability, f.forecast_at, f.resolved_at, f.closes_at) AND (
        v.member IS NOT NULL
        -- A newcomer that is admitted need not wait for a check.
        OR (SELECT p.newcomers = 'admit' FROM skill.policy AS p)
        AND skill._is_named(f.forecaster)
        AND f.forecaster NOT IN (SELECT decided.forecaster FROM skill._decided AS decided)
    ) AS counts
FROM skill._open_rows AS f
LEFT JOIN skill._voices AS v ON f.forecaster = v.forecaster AND NOT v.is_series
-- With a plain NOT, the planner expects one row, and goes through all the members for each.
WHERE f.question_id IS NOT NULL AND f.is_answered::integer <> 1;

COMMENT ON VIEW skill._offers IS
'Every forecast on an open question, and whether the ensemble may use it.';

-- file: health/_open_on_resolved
CREATE OR REPLACE VIEW skill._open_on_resolved AS
SELECT
    count(*) AS amount,
    format(
        '%s (%s, such as on %s)',
        skill._visible(forecaster), count(*), min(question_id COLLATE "C")
    ) AS finding
FROM skill._open_rows
WHERE is_answered AND skill._is_named(forecaster)
GROUP BY forecaster;

COMMENT ON VIEW skill._open_on_resolved IS 'Open rows on questions that are resolved, by source.';

-- file: replay/_open_spans
CREATE OR REPLACE VIEW skill._open_spans AS
WITH spans AS (
    SELECT
        forecaster,
        forecast_at,
        resolved_at
    FROM skill._forecasts()
    WHERE is_resolved AND isfinite(resolved_at)
    UNION ALL
    SELECT
        forecaster,
        forecast_at,
        coalesce(known_at, 'infinity') AS resolved_at
    FROM skill._open_rows
    WHERE isfinite(known_at) OR NOT is_answered
)

SELECT
    forecaster,
    resolved_at,
    min(forecast_at) AS forecast_at
FROM spans
WHERE isfinite(forecast_at) AND skill._is_named(forecaster)
GROUP BY forecaster, resolved_at;

COMMENT ON VIEW skill._open_spans IS
'For each source and resolution time, since when it had been waiting on those questions.';

-- file: standing/_subjects
CREATE OR REPLACE VIEW skill._subjects AS
WITH mentions AS (
    SELECT
        forecaster COLLATE "C" AS forecaster,
        '' AS series,
        min(forecast_at) AS first_open
    FROM skill._open_rows
    WHERE isfinite(forecast_at) AND NOT is_answered
    GROUP BY forecaster COLLATE "C"
    UNION ALL
    SELECT
        forecaster COLLATE "C" AS forecaster,
        '' AS series,
        NULL AS first_open
    FROM skill._forecasts()
    GROUP BY forecaster COLLATE "C"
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
    UNION ALL
    SELECT
        v.newest AS forecaster,
        s.series,
        NULL AS first_open
    FROM skill._standing AS s
    INNER JOIN skill._versions AS v ON s.forecaster = v.forecaster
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
    coalesce(source.kind = 'reference', FALSE) AS is_reference,
    coalesce(s.reinstated, FALSE) AS reinstated,
    source.replaces IS NOT NULL AS is_successor
FROM subjects
LEFT JOIN skill._standing AS s
    ON subjects.forecaster = s.forecaster AND subjects.series = s.series
LEFT JOIN skill.source ON subjects.forecaster = source.forecaster
WHERE skill._is_named(subjects.forecaster);

COMMENT ON VIEW skill._subjects IS
'All that a check judges, with its state so far. An empty series stands for the questions.';

-- file: health/_uncounted_rows
CREATE OR REPLACE VIEW skill._uncounted_rows AS
WITH bad_sums AS MATERIALIZED (
    SELECT skill._bad_sums() AS instants
),

marked AS NOT MATERIALIZED (
    SELECT
        forecaster,
        is_resolved OR (is_open IS NOT TRUE AND outcome IS NOT NULL) AS settled,
        coalesce(
            CASE WHEN is_open IS NOT TRUE THEN resolved_at END, forecast_at, '-infinity'
        ) AS dated,
        coalesce(forecast_at, '-infinity') AS made,
        coalesce(row_serial, 0) AS serial,
        is_resolved OR is_open AS has_known_status,
        CASE
            WHEN is_resolved OR is_open
                THEN coalesce(
                        skill._bad_value(
                            CASE WHEN is_choice THEN coalesce(probability, 0) ELSE probability END,
                            is_open OR outcome IS NOT NULL
                        ),
                        CASE
                            WHEN (SELECT b.instants IS NOT NULL FROM bad_sums AS b)
                                AND jsonb_exists(
                                    (SELECT b.instants FROM bad_sums AS b),
                                    skill._instant_key(forecaster, question_id, forecast_at)::text
                                ) THEN 'bad_sum'
                            WHEN (SELECT skill._goes_by_time(p.forecast) FROM skill.policy AS p)
                                AND (
                                    forecast_at IS NULL
                                    OR (is_resolved AND coalesce(resolved_at, closes_at) IS NULL)
                                ) THEN 'no_time'
                        END
                    )
            -- Other statuses, such as "draft" or "annulled", are left out on purpose.
            WHEN status ~* 'annul|void|cancel|ambig|invalid|withdr|delet' THEN NULL
            WHEN outcome IS NOT NULL OR status IS NULL OR ARRAY[skill._as_word(status)] <@ (
                    SELECT skill._as_words(skill._bound('resolved') || ',' || skill._bound('open'))
                ) THEN 'status ' || coalesce(to_json(status)::text, 'NULL')
        END AS trouble
    FROM skill._forecasts()
    WHERE NOT is_void
),

bad AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY forecaster, settled ORDER BY dated DESC, serial DESC, trouble ASC
        ) AS place,
        count(*) OVER (PARTITION BY forecaster, settled ORDER BY dated DESC, serial DESC) AS as_new
    FROM marked
    WHERE trouble IS NOT NULL
),

third_newest AS MATERIALIZED (
    SELECT bad.*
    FROM bad
    LEFT JOIN skill.standing AS s ON bad.forecaster = s.forecaster
    WHERE bad.place = 3 AND skill._is_named(bad.forecaster) AND s.in_ensemble IS NOT FALSE
),

-- A few good rows may be among the bad, as 0 and 1 are among percentages.
recovered AS (
    SELECT
        t.forecaster,
        t.settled
    FROM marked AS good
    INNER JOIN third_newest AS t ON good.forecaster = t.forecaster
    WHERE EXISTS (SELECT FROM third_newest)
        AND good.has_known_status
        AND good.trouble IS NULL
        AND NOT skill._is_future(good.dated)
        -- A sound open row says nothing of whether rows count once they are settled.
        AND (good.settled OR NOT t.settled)
        AND (CASE WHEN t.settled THEN good.dated ELSE good.made END, good.serial)
        >= (t.dated, t.serial)
    GROUP BY t.forecaster, t.settled, t.as_new
    HAVING count(*) >= t.as_new
)

SELECT
    1 AS amount,
    format(
        '%s (%s)', skill._visible(t.forecaster), string_agg(DISTINCT t.trouble, ', ')
    ) AS finding
FROM third_newest AS t
LEFT JOIN recovered AS r ON t.forecaster = r.forecaster AND t.settled = r.settled
WHERE r.forecaster IS NULL
GROUP BY t.forecaster;

COMMENT ON VIEW skill._uncounted_rows IS
'Members, and sources not yet judged, most of whose five newest open or settled rows cannot count.';

-- file: choices/_said
CREATE OR REPLACE VIEW skill._said AS
SELECT
    forecaster,
    question_id,
    coalesce(forecast_at, '-infinity') AS made,
    unnest(options) AS option,
    generate_series(1, cardinality(options)) AS place,
    unnest(probabilities) AS probability,
    unnest(options) = (choice).winner AS outcome
FROM skill._choice_forecasts(in_full => TRUE);

COMMENT ON VIEW skill._said IS
'What each resolved choice forecast gave every option of its question; 0 if it left that out. Join
it to those that count by source, question and made, which is never NULL.';

-- file: scoring/_whole_forecasts
CREATE OR REPLACE VIEW skill._whole_forecasts AS
SELECT
    row_serial,
    row_label,
    forecaster,
    question_id,
    topic,
    probability,
    forecast_at,
    resolved_at,
    is_void,
    opened_at,
    closes_at,
    NULL::text AS flaw,
    NULL::skill._choice AS choice,
    outcome,
    FALSE AS is_choice,
    -- A row without a question has a life of its own, which follows from its times.
    coalesce(question_id, chr(1) || row(
        timezone('UTC', opened_at), timezone('UTC', forecast_at),
        timezone('UTC', closes_at), timezone('UTC', resolved_at)
    )::text) COLLATE "C" AS life_key,
    -- Asked here, this would cost every row another step of the plan.
    is_resolved AND NOT is_choice AS belongs
FROM skill._forecasts()
UNION ALL
SELECT
    row_serial,
    row_label,
    forecaster,
    question_id,
    topic,
    probability,
    forecast_at,
    resolved_at,
    is_void,
    opened_at,
    closes_at,
    flaw,
    choice,
    NULL AS outcome,
    TRUE AS is_choice,
    chr(2) || question_id COLLATE "C" AS life_key,
    TRUE AS belongs
FROM skill._choice_forecasts();

COMMENT ON VIEW skill._whole_forecasts IS
'Those that belong are the resolved forecasts. A yes/no one is a host row. A choice is several, and
from here on is known by having no outcome. Forecasts with one life_key open and close together.';

-- file: breakdowns/_last_words
CREATE OR REPLACE FUNCTION skill._last_words(
    since timestamptz, cleared text[] DEFAULT '{}', questions text[] DEFAULT NULL
)
RETURNS TABLE (
    forecaster text, version text, question_id text, probability float8, day date, age bigint
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT forecaster, version, question_id, probability, day, row_number() OVER (
        PARTITION BY forecaster
        ORDER BY
            forecast_at DESC, row_serial DESC, question_id DESC, row_label DESC, probability DESC)
    FROM (
        SELECT
            *,
            -- A NULL question equals nothing, which makes such a row a question of its own.
            question_id = lead(question_id) OVER (
                PARTITION BY question_id, forecaster
                ORDER BY forecast_at, row_serial, row_label, probability
            ) AS superseded
        FROM skill._heard
        WHERE is_watched AND forecast_at >= since
            -- PostgreSQL 14 looks up = ANY in a hash table, but not <> ALL.
            AND (forecaster = ANY (cleared)) IS NOT TRUE
            AND (questions IS NULL OR question_id = ANY (questions))
    ) AS updates
    WHERE superseded IS NOT TRUE
$$;

COMMENT ON FUNCTION skill._last_words IS
'Of skill._heard, each watched source''s latest on each question; its newest has age 1. The sources
that are cleared are left out.';

-- file: host/_choose_settings
CREATE OR REPLACE FUNCTION skill._choose_settings(host regclass, columns jsonb, chosen jsonb)
RETURNS jsonb
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    settings jsonb := (
        SELECT jsonb_object_agg(
            role, regexp_replace(coalesce(chosen ->> role, by_default), '\s*,\s*', ',', 'g'))
        FROM skill._roles WHERE families IS NULL AND role <> 'table');
    zone text := settings ->> 'timezone';
    resolved text[] := regexp_split_to_array(settings ->> 'resolved', ',');
    open text[] := regexp_split_to_array(settings ->> 'open', ',');
    labels text[] := skill._labels(host, columns ->> 'status');
BEGIN
    -- Names only: PostgreSQL reads an offset such as "+02" with POSIX's reversed sign.
    IF zone <> 'UTC' AND NOT EXISTS (SELECT FROM pg_timezone_names WHERE name = zone) THEN
        RAISE 'there is no time zone "%"', zone
        USING ERRCODE = 'FS001', HINT = 'Give a name from pg_timezone_names, like Europe/Paris.';
    ELSIF settings ->> 'scale' NOT IN ('fraction', 'percent') THEN
        RAISE 'scale must be fraction or percent, not "%"', settings ->> 'scale'
        USING ERRCODE = 'FS001';
    ELSIF '' = ANY (resolved) OR resolved && open THEN
        RAISE 'resolved (%) must name a status, and none that is also open (%)',
            settings ->> 'resolved', settings ->> 'open'
        USING ERRCODE = 'FS001', HINT = 'Bind them as lists: resolved=done,settled open=new';
    ELSIF NOT resolved <@ labels OR (chosen ->> 'open' <> '' AND NOT open <@ labels) THEN
        RAISE 'column "%" can only hold %, but resolved is % and open is %', columns ->> 'status',
            array_to_string(labels, ', '), settings ->> 'resolved', settings ->> 'open'
        USING ERRCODE = 'FS001', HINT = 'Bind them: resolved=STATUS open=STATUS';
    END IF;
    PERFORM skill._require_outcome_words(host, columns ->> 'outcome', settings);
    RETURN settings;
END
$$;

COMMENT ON FUNCTION skill._choose_settings IS
'The validated parts of a binding that are neither the table nor its columns.';

-- file: host/_find_host
CREATE OR REPLACE FUNCTION skill._find_host(wanted text)
RETURNS regclass
LANGUAGE plpgsql
AS $$
DECLARE
    name text := coalesce(wanted, 'forecast_resolution');
    host regclass := to_regclass(quote_ident(name));
    readable constant "char"[] := '{r,p,v,m,f}';
    others text;
BEGIN
    -- A shell strips the quotes from "Forecasts", so the name as typed is tried before SQL's rules.
    host := coalesce(host, (
        SELECT min(c.oid) FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
        WHERE n.nspname || '.' || c.relname = name));
    IF host IS NULL AND name ~ '^("([^"]|"")+"|[^"\s.]+)(\.("([^"]|"")+"|[^"\s.]+))?$' THEN
        host := to_regclass(name);
    END IF;

    IF (SELECT relkind <> ALL (readable) FROM pg_class WHERE oid = host) THEN
        RAISE '% is neither a table nor a view', host
        USING ERRCODE = 'FS001', HINT = 'Bind one that is: table=SCHEMA.NAME';
    ELSIF (SELECT relnamespace = 'skill'::regnamespace FROM pg_class WHERE oid = host) THEN
        RAISE '% is in schema skill, so it would pass for one of our own tables', host
        USING ERRCODE = 'FS001', HINT = 'Bind a table in another schema: table=SCHEMA.NAME';
    ELSIF host IS NOT NULL THEN
        RETURN host;
    END IF;

    SELECT string_agg(format('%I.%I', nspname, relname), ', ' ORDER BY nspname, relname)
    INTO others
    FROM pg_class JOIN pg_namespace AS n ON n.oid = relnamespace
    WHERE relkind = ANY (readable) AND nspname !~ '^(pg_.*|information_schema|skill)$'
        AND (wanted IS NOT NULL OR lower(relname) = name);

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
'The table or view of that name or, given NULL, forecast_resolution, created if no schema has one.';

REVOKE ALL ON FUNCTION skill._find_host FROM public;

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
CREATE OR REPLACE FUNCTION skill._run_probes(command text DEFAULT NULL)
RETURNS TABLE (probe text, value float8, target float8, status text, detail text, by_source jsonb)
LANGUAGE plpgsql STABLE
SET row_security = off
SET jit = off
SET work_mem = '64MB'
AS $$
DECLARE
    -- A plain view over all the probes would fail whole, just when it has most to report.
    broken boolean := skill._binding_problem() IS NOT NULL;
    spec skill._probes;
    findings text[];
    mild boolean;
    unbound text;
BEGIN
    FOR spec IN
        SELECT * FROM skill._probes
        WHERE command IS NULL OR command = ANY (shown_by)
        ORDER BY position
    LOOP
        probe := spec.probe;
        target := spec.target;
        IF broken AND spec.reads_host THEN
            value := NULL;
            mild := FALSE;
            by_source := '[]';
            detail := 'cannot be measured while the binding is broken';
        ELSE
            EXECUTE format(
                'SELECT CASE WHEN count(*) = 0 THEN 0 ELSE sum(amount) END, '
                'array_agg(finding ORDER BY amount DESC, finding COLLATE "C"), '
                'bool_and(extras @> ''{"is_mild": true}''), '
                'jsonb_path_query_array(jsonb_agg(extras), ''$[*] ? (exists (@.source))'') '
                'FROM skill.%I AS found, to_jsonb(found) AS extras',
                '_' || probe)
            INTO value, findings, mild, by_source;
            unbound := (
                SELECT string_agg(role, ' and ') FROM unnest(spec.needs) AS role
                WHERE skill._bound(role) IS NULL);
            detail := concat_ws('; ',
                skill._first_five(findings),
                CASE WHEN (value <= target) IS NOT TRUE THEN spec.advice END,
                'skipped for yes/no questions: bind ' || unbound);
        END IF;
        -- A SQL_ASCII database may hold bytes that no client of ours can be sent.
        BEGIN
            PERFORM convert_to(detail, 'UTF8');
        EXCEPTION WHEN character_not_in_repertoire THEN
            detail := encode(convert_to(detail, 'SQL_ASCII'), 'escape');
        END;
        status := CASE WHEN value <= target THEN 'ok' WHEN mild THEN 'warn' ELSE spec.severity END;
        RETURN NEXT;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._run_probes IS
'Measures every probe, or those that a command shows. by_source has the rows that name a source.';

-- file: host/_has_serial_key
CREATE OR REPLACE FUNCTION skill._has_serial_key()
RETURNS boolean
LANGUAGE sql STABLE
RETURN skill._bound_family('row_key') IS NOT DISTINCT FROM 'number';

COMMENT ON FUNCTION skill._has_serial_key IS
'Whether row_key is a number, and so tells which row came later.';

-- file: host/_choose_column
CREATE OR REPLACE FUNCTION skill._choose_column(host regclass, role text, chosen text)
RETURNS text
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    spec skill._roles := (SELECT r FROM skill._roles AS r WHERE r.role = _choose_column.role);
    wanted text := coalesce(chosen, spec.by_default);
    -- If a renamed status column went unnoticed, annulled rows would start to count.
    needed boolean := spec.required OR chosen <> '' OR (
        role = 'status' AND wanted = skill._bound(role)
        AND host = to_regclass(skill._bound('table')));
    actual record;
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
    IF NOT FOUND AND (role, wanted) = ('forecaster', spec.by_default) AND skill._is_table(host) THEN
        RETURN wanted;
    ELSIF NOT FOUND AND needed THEN
        RAISE '% has no column "%" for the role % (it has: %)', host, wanted, role, columns
        USING ERRCODE = 'FS001', HINT = skill._how_to_bind(host, spec);
    ELSIF actual.family <> ALL (spec.families) THEN
        -- A table that revision 0003 could read must install as it is.
        IF role IN ('opened_at', 'closes_at', 'option', 'option_order') AND chosen IS NULL THEN
            RETURN NULL;
        END IF;
        RAISE 'column "%" of % is %, but the role % needs a % type (the table has: %)', wanted,
            host, actual.type, role, array_to_string(spec.families, ' or '), columns
        USING ERRCODE = 'FS001', HINT = skill._how_to_bind(host, spec);
    END IF;
    RETURN actual.name;
END
$$;

COMMENT ON FUNCTION skill._choose_column IS
'The column for a role: the chosen one, none if that is empty, or the default if it is NULL. Only a
table''s column "forecaster" need not exist yet.';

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

-- file: host/_unattributed_batches
CREATE OR REPLACE FUNCTION skill._unattributed_batches(condition text)
RETURNS TABLE (part oid, first_row tid, last_row tid, matches bigint)
LANGUAGE plpgsql STABLE
SET row_security = off
AS $$
BEGIN
    PERFORM skill._require_table('attribute');
    -- Cut by place on disk, 32 pages at a time, since the host table may have no key.
    RETURN QUERY EXECUTE format(
        E'SELECT tableoid, min(ctid), max(ctid), count(*) FROM %s
        WHERE %I IS NULL AND (%s\n)
        GROUP BY tableoid, (ctid::text::point)[0]::bigint / 32
        ORDER BY 1, 2',
        skill._bound('table'), skill._bound('forecaster'), condition);
END
$$;

COMMENT ON FUNCTION skill._unattributed_batches IS
'Where the host rows lie that have no forecaster and meet an SQL condition, in short stretches.';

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

-- file: health/_repeated_instants
CREATE OR REPLACE VIEW skill._repeated_instants AS
WITH keyed AS NOT MATERIALIZED (
    SELECT
        forecaster,
        question_id,
        probability,
        outcome,
        forecast_at,
        skill._instant_key(forecaster, question_id, forecast_at) AS instant
    FROM skill._forecasts()
    WHERE question_id IS NOT NULL AND (is_resolved OR is_open) AND NOT is_void AND NOT is_choice
),

-- One sort of bare integers clears most tables. skill._rows_per_answer explains the FILTER.
repeats AS (
    SELECT count(*) - count(DISTINCT instant) FILTER (WHERE question_id IS NOT NULL) AS n
    FROM keyed
    WHERE (SELECT skill._rows_per_answer() > 1)
),

ambiguous AS MATERIALIZED (
    SELECT instant FROM keyed
    WHERE (SELECT r.n >= 2 FROM repeats AS r)
    GROUP BY instant
    -- Rows with a day or no time at all may be updates, unless their outcomes differ too.
    HAVING min(probability) <> max(probability)
        AND (
            bool_or(outcome) <> bool_and(outcome)
            OR timezone((SELECT skill._zone()), max(forecast_at))::time <> '00:00'
        )
),

sources AS (
    SELECT
        keyed.forecaster,
        count(DISTINCT keyed.question_id) AS questions,
        count(DISTINCT keyed.question_id) FILTER (WHERE a.instant IS NOT NULL) AS affected
    FROM keyed
    LEFT JOIN ambiguous AS a ON keyed.instant = a.instant
    WHERE (SELECT count(*) >= 2 FROM ambiguous)
    GROUP BY keyed.forecaster
)

SELECT
    affected AS amount,
    format('%s (%s of %s questions)', skill._visible(forecaster), affected, questions) AS finding
FROM sources
WHERE skill._is_named(forecaster) AND affected >= least(10, greatest(2, questions / 5.0));

COMMENT ON VIEW skill._repeated_instants IS
'Questions with several probabilities from one source at one instant, if it has many such.';

-- file: scoring/_cutoffs
CREATE OR REPLACE FUNCTION skill._cutoffs(applies boolean DEFAULT TRUE)
RETURNS TABLE (forecaster text, unknown_from timestamptz)
-- Inlined, it would look up the time zone for every forecast, or else rule out parallel plans.
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10
AS $$
BEGIN
    RETURN QUERY
    SELECT s.forecaster, timezone(skill._zone(), (s.knowledge_cutoff + 1)::timestamp)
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
    needed constant text[] := ARRAY(SELECT bound_to FROM skill.binding WHERE type IS NOT NULL);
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
        IF has_column_privilege(loan.host, loan.name, 'SELECT WITH GRANT OPTION') THEN
            EXECUTE format('GRANT SELECT (%I) ON %s TO %I', loan.name, loan.host, loan.grantee);
            INSERT INTO skill._lent_column VALUES (loan.*) ON CONFLICT DO NOTHING;
        -- Without the right to, as on someone else's view, GRANT would only warn.
        ELSIF NOT has_column_privilege(loan.grantee, loan.host, loan.name, 'SELECT') THEN
            RAISE '% cannot read %, and % may not allow it', loan.grantee, loan.host, current_user
            USING ERRCODE = 'FS004', HINT = format(
                'As its owner, run: GRANT SELECT ON %s TO %I', loan.host, loan.grantee);
        END IF;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._lend_columns IS
'Lets these roles read the bound host columns, and takes back our other grants on the host.';

REVOKE ALL ON FUNCTION skill._lend_columns FROM public;

-- file: policy/_amended_policy
CREATE OR REPLACE FUNCTION skill._amended_policy(changes jsonb)
RETURNS skill.policy
LANGUAGE plpgsql STABLE PARALLEL SAFE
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
            ('forecast', '"latest", "first", "average" or "lead"',
                '$ like_regex "^(latest|first|average|lead)$"'),
            ('lead_days', 'a whole number from 1 to 36500',
                '$ >= 1 && $ <= 36500 && $.floor() == $'),
            ('rules', '"literal" or "steady"', '$ like_regex "^(literal|steady)$"'),
            ('ensemble', '"weighted" or "learned"', '$ like_regex "^(weighted|learned)$"'),
            ('newcomers', '"wait" or "admit"', '$ like_regex "^(wait|admit)$"'),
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

    PERFORM skill._require(format('%s = %s', key, value), VARIADIC unbound)
    FROM skill._policy_needs WHERE to_jsonb(amended) -> key = value;
    RETURN amended;
END
$$;

COMMENT ON FUNCTION skill._amended_policy IS
'The stored policy with these changes, validated. Stores nothing, so a dry run can use it.';

-- file: policy/_presets
CREATE OR REPLACE VIEW skill._presets AS
WITH keys (key, classic, recommended) AS (
    VALUES
    ('forecast', '"latest"'::jsonb, '"average"'::jsonb),
    ('rules', '"literal"', '"steady"'),
    ('ensemble', '"weighted"', '"learned"'),
    ('newcomers', '"wait"', '"admit"')
)

SELECT
    presets.preset,
    keys.key,
    presets.value,
    coalesce(needs.unbound, '{}') AS unbound
FROM keys
CROSS JOIN
    LATERAL (
        VALUES ('classic', keys.classic), ('recommended', keys.recommended)
    ) AS presets (preset, value)
LEFT JOIN skill._policy_needs AS needs ON keys.key = needs.key AND presets.value = needs.value;

COMMENT ON VIEW skill._presets IS
'The keys that each preset sets, with the roles that one needs and the binding lacks.';

-- file: ensemble/_record_weights
CREATE OR REPLACE FUNCTION skill._record_weights(run bigint)
RETURNS void
LANGUAGE sql
AS $$
    DELETE FROM skill._weight_history WHERE check_id = run;
    INSERT INTO skill._weight_history SELECT run, forecaster, weight FROM skill.ensemble_weights;
$$;

COMMENT ON FUNCTION skill._record_weights IS 'Notes the weights in force as those of that check.';

REVOKE ALL ON FUNCTION skill._record_weights FROM public;

-- file: choices/_choice_offers
CREATE OR REPLACE VIEW skill._choice_offers AS
WITH forecasts AS NOT MATERIALIZED (
    SELECT
        question_id,
        member,
        age,
        merit,
        log_weight,
        forecast_at,
        array_agg(option) AS named,
        array_agg(CASE WHEN counts THEN skill._flushed(probability) END) AS given,
        sum(probability) FILTER (WHERE counts) AS total,
        (
            bool_and(counts OR probability IS NULL)
            AND NOT skill._has_repeats(array_agg(option))
            AND skill._sums_to_one(sum(probability) FILTER (WHERE counts))
        ) IS TRUE AS counts
    FROM skill._offers AS o
    WHERE is_choice AND NOT EXISTS (
            SELECT FROM skill._forecasts() AS ruled_out
            WHERE ruled_out.is_choice
                AND ruled_out.is_resolved
                AND ruled_out.question_id = o.question_id
                AND ruled_out.option = o.option
        )
    GROUP BY question_id, member, age, merit, log_weight, forecast_at
),

-- A forecast that may not be used adds no option, unless there is no other kind.
questions AS (
    SELECT
        f.question_id,
        coalesce(
            array_agg(DISTINCT o.option) FILTER (WHERE f.counts), array_agg(DISTINCT o.option)
        ) AS names
    FROM forecasts AS f, unnest(f.named) AS o (option)
    GROUP BY f.question_id
)

SELECT
    f.question_id,
    o.option,
    f.member,
    f.age,
    f.merit,
    f.log_weight,
    f.forecast_at,
    f.counts AND cardinality(q.names) > 1 AS counts,
    cardinality(q.names) AS options,
    CASE WHEN f.counts THEN coalesce(f.given[array_position(f.named, o.option)] / f.total, 0) END
        AS probability
FROM forecasts AS f
INNER JOIN questions AS q ON f.question_id = q.question_id
CROSS JOIN unnest(q.names) AS o (option);

COMMENT ON VIEW skill._choice_offers IS
'skill._offers for choice questions: a forecast counts whole or not at all, is rescaled, and gives 0
to an option that it leaves out.';

-- file: health/_empty_ensemble
CREATE OR REPLACE VIEW skill._empty_ensemble AS
SELECT
    1 AS amount,
    'no source is promoted, on probation or pinned' AS finding
WHERE NOT coalesce(
        (SELECT bool_or(TRUE) FILTER (WHERE s.earned AND NOT s.is_series) FROM skill._seats AS s),
        -- A newcomer keeps its seat after it has left, so it must answer something that is open.
        (SELECT bool_or(o.counts) FROM skill._offers AS o),
        EXISTS (SELECT FROM skill.ensemble_weights)
    ) AND EXISTS (SELECT FROM skill._forecasts());

COMMENT ON VIEW skill._empty_ensemble IS
'A row if there are forecasts of questions to publish and no member to publish them.';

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

-- file: breakdowns/_agreement
CREATE OR REPLACE FUNCTION skill._agreement(since timestamptz, cleared text[] DEFAULT '{}')
RETURNS TABLE (forecaster text, day date, correlation float8, earlier float8)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    questions text[] := ARRAY(
        SELECT DISTINCT question_id FROM skill._heard
        WHERE question_id IS NOT NULL AND is_watched AND forecast_at >= since
            AND (forecaster = ANY (cleared)) IS NOT TRUE);
BEGIN
    RETURN QUERY
    WITH latest AS MATERIALIZED (
        SELECT forecaster, question_id, probability AS x, day
        FROM skill._last_words('-infinity', questions => questions)
        WHERE questions <> '{}'
    ),
    crowds AS (
        SELECT question_id, count(*) AS n, array_agg(x ORDER BY x) AS said
        FROM latest
        GROUP BY question_id
        -- Among only two others, one that inverts would drag a sound source down with it.
        HAVING count(*) > 3
    ),
    middles AS MATERIALIZED (
        SELECT question_id, said[n / 2:n / 2 + 1] AS low, said[(n + 1) / 2:(n + 1) / 2 + 1] AS high
        FROM crowds
    ),
    days AS (
        SELECT
            forecaster, day,
            sum(count(*) - 1) OVER (PARTITION BY forecaster ORDER BY day)::bigint AS freedom,
            regr_sxx(y, x) AS xx, regr_syy(y, x) AS yy, regr_sxy(y, x) AS xy
        FROM latest JOIN middles USING (question_id),
        -- The median of the others: from the source's own forecast on, each moves down a place.
        LATERAL (SELECT (low[1 + (x <= low[1])::int] + high[1 + (x <= high[1])::int]) / 2 AS y) AS m
        WHERE day >= timezone('UTC', since)::date AND (forecaster = ANY (cleared)) IS NOT TRUE
        GROUP BY forecaster, day
        HAVING count(*) > 1
    )
    SELECT
        forecaster, day,
        CASE WHEN freedom >= 9 THEN
            skill._correlation(sum(xx) OVER recent, sum(yy) OVER recent, sum(xy) OVER recent)
        END,
        CASE WHEN max(freedom) OVER before >= 9 THEN
            skill._correlation(sum(xx) OVER before, sum(yy) OVER before, sum(xy) OVER before)
        END
    FROM days
    WINDOW
        in_order AS (PARTITION BY forecaster ORDER BY freedom),
        recent AS (in_order RANGE 8 PRECEDING),
        before AS (in_order RANGE BETWEEN UNBOUNDED PRECEDING AND 9 PRECEDING);
END
$$;

COMMENT ON FUNCTION skill._agreement IS
'How each source''s forecasts correlate with the median of the others'', within days. For each day
with two pairs: over the fewest days to then that give 9 degrees of freedom, and over all before.';

-- file: breakdowns/_stuck_runs
CREATE OR REPLACE FUNCTION skill._stuck_runs()
RETURNS TABLE (forecaster text, probability float8, questions bigint)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    shortest_run constant integer := 20;
    since timestamptz;
    cleared text[] := '{}';
    all_are boolean;
BEGIN
    FOREACH since IN ARRAY ARRAY(SELECT * FROM skill._lately(4, 30)) LOOP
        SELECT cleared || array_agg(forecaster) FILTER (WHERE varies), bool_and(varies)
        INTO cleared, all_are
        FROM (
            SELECT forecaster, min(probability) < max(probability) AS varies
            FROM skill._last_words(since, cleared) WHERE age <= shortest_run GROUP BY forecaster
        ) AS sources;
        EXIT WHEN all_are;
    END LOOP;

    RETURN QUERY
    SELECT version, said[1], run
    FROM (
        SELECT min(version) FILTER (WHERE age = 1) AS version,
            array_agg(probability ORDER BY age) AS said
        FROM skill._last_words('-infinity', cleared) GROUP BY forecaster
    ) AS records,
    LATERAL (
        SELECT
            min(age) FILTER (WHERE p <> said[1]) - 1 AS run,
            count(*) FILTER (WHERE p = said[1]) AS alike,
            count(*) AS total
        FROM unnest(said) WITH ORDINALITY AS s (p, age)
    ) AS counts
    WHERE run >= shortest_run AND total - run >= 25 AND 10 * (alike - run) < total - run
        -- A running base rate settles on a value too, but does not jump there.
        AND EXISTS (SELECT FROM unnest(said[run + 1:run + 25]) AS p WHERE abs(p - said[1]) > 0.05);
END
$$;

COMMENT ON FUNCTION skill._stuck_runs IS
'Sources that have said one probability on their last 20 questions or more, and seldom before. Each
is named by the version that spoke last.';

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
        FROM skill._roles WHERE families IS NOT NULL);
    -- The skill._as_* overloads are picked at planning time, so they follow a retyped column.
    probability text := format('skill._as_probability(%s)', host_column ->> 'probability');
    -- A domain over an enum fits none of the overloads.
    outcome text := concat(host_column ->> 'outcome',
        CASE skill._bound_family('outcome') WHEN 'enum' THEN '::text' END);
    own_words text := (
        SELECT format(', %L::text[], %L::text[]',
            skill._as_words(skill._bound('yes')), skill._as_words(skill._bound('no')))
        FROM skill._roles WHERE role IN ('yes', 'no') AND skill._bound(role) <> by_default LIMIT 1);
    -- A date stands for the whole day.
    from_day_start text := 'skill._as_instant(%s, %L, ''00:00'')';
    to_day_end text := 'skill._as_instant(%s, %L, ''23:59:59.999999'')';
    is_void text := 'FALSE';
    is_resolved text := format('%s::text = ANY (%L::text[])',
        host_column ->> 'status', string_to_array(skill._bound('resolved'), ','));
    is_open text := format('%s::text = ANY (%L::text[])',
        host_column ->> 'status', string_to_array(skill._bound('open'), ','));
BEGIN
    IF skill._bound('scale') = 'percent' THEN
        -- PostgreSQL raises an error when a quotient underflows.
        probability := format(
            'CASE WHEN abs(%1$s) < 1e-300 THEN 0 ELSE %1$s / 100 END', probability);
    END IF;
    IF skill._bound('void') <> '' THEN
        is_void := format('(skill._as_word(%s) = ANY (%L::text[])) IS TRUE',
            outcome, skill._as_words(skill._bound('void')));
    END IF;
    IF skill._bound('status') IS NULL THEN
        is_resolved := format(CASE WHEN skill._bound_family('outcome') IN ('text', 'enum')
            THEN '(skill._as_word(%s) <> ALL (%L::text[])) IS TRUE' ELSE '%s IS NOT NULL'
        END, outcome, skill._as_words(',' || skill._bound('open')));
        is_open := 'NOT ' || is_resolved;
    END IF;

    -- The planner inlines it only while it is STABLE, in SQL, and has no SET or SECURITY DEFINER.
    EXECUTE format(
        'CREATE OR REPLACE FUNCTION skill._forecasts() RETURNS %s '
        'LANGUAGE sql STABLE PARALLEL SAFE AS %L',
        pg_get_function_result('skill._forecasts'::regproc),
        format('SELECT %s FROM %s AS h', concat_ws(E',\n',
            CASE WHEN key_is_serial THEN host_column ->> 'row_key' ELSE 'NULL' END || '::numeric',
            CASE WHEN key_is_serial THEN 'NULL' ELSE host_column ->> 'row_key' END || '::text',
            host_column ->> 'forecaster' || '::text',
            host_column ->> 'question' || '::text',
            host_column ->> 'topic' || '::text',
            probability,
            format('skill._as_outcome(%s%s)', outcome, own_words),
            format('%s OR %s', is_resolved, is_void),
            format('%s AND NOT %s', is_open, is_void),
            format(from_day_start, host_column ->> 'forecast_at', skill._zone()),
            format(to_day_end, host_column ->> 'resolved_at', skill._zone()),
            is_void,
            host_column ->> 'status' || '::text',
            format(from_day_start, host_column ->> 'opened_at', skill._zone()),
            format(to_day_end, host_column ->> 'closes_at', skill._zone()),
            format('%1$s IS NOT NULL AND %1$s::text <> ''''', host_column ->> 'option'),
            format('nullif(%s::text, '''')', host_column ->> 'option'),
            host_column ->> 'option_order' || '::float8'
        ), skill._bound('table')));
END
$$;

COMMENT ON FUNCTION skill._write_adapter IS 'Rewrites skill._forecasts from the stored binding.';

REVOKE ALL ON FUNCTION skill._write_adapter FROM public;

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

-- file: quantiles/_quantile_forecasts
CREATE OR REPLACE VIEW skill._quantile_forecasts AS
WITH quantiles AS (
    SELECT
        *,
        skill._millionths(level) AS place,
        predicted - actual AS miss
    FROM skill.series_quantile
),

forecasts AS (
    SELECT
        forecaster,
        series,
        horizon,
        forecast_at,
        min(target_at) AS target_at,
        max(target_at) AS last_target_at,
        min(actual) AS actual,
        max(actual) AS highest_actual,
        count(*) AS size,
        count(actual) AS filled,
        array_agg(place ORDER BY place) AS levels,
        array_agg(1000000 - place ORDER BY 1000000 - place) AS mirrored,
        array_agg(predicted ORDER BY level) <> array_agg(predicted ORDER BY predicted) AS crosses,
        -- Each end of an interval adds its own part of the width, so no row needs its partner.
        sum(CASE
            WHEN place < 500000 THEN -2 * level * miss
            WHEN place > 500000 THEN 2 * (1 - level) * miss
        END) AS width,
        sum(2 * miss) FILTER (WHERE miss > 0 AND place < 500000) AS too_high,
        sum(-2 * miss) FILTER (WHERE miss < 0 AND place > 500000) AS too_low,
        min(miss) FILTER (WHERE place = 500000) AS median_miss,
        least(count(*) FILTER (WHERE miss <= 0), count(*) FILTER (WHERE miss >= 0)) AS covering
    FROM quantiles
    GROUP BY forecaster, series, forecast_at, horizon
),

parts AS (
    SELECT
        *,
        greatest(width, 0) / size AS dispersion,
        (coalesce(too_high, 0) + greatest(median_miss, 0)) / size AS overprediction,
        (coalesce(too_low, 0) + greatest(-median_miss, 0)) / size AS underprediction
    FROM forecasts
)

SELECT
    f.forecaster,
    f.series,
    f.horizon,
    f.forecast_at,
    f.target_at,
    f.actual,
    f.levels,
    f.covering,
    f.dispersion + f.overprediction + f.underprediction AS wis,
    f.dispersion,
    f.overprediction,
    f.underprediction,
    skill._covers(f.levels, f.covering, 250000) AS covered_50,
    skill._covers(f.levels, f.covering, 50000) AS covered_90,
    CASE
        WHEN f.target_at <> f.last_target_at THEN 'mixed_targets'
        WHEN f.forecast_at >= f.target_at THEN 'after_target'
        WHEN f.target_at < cutoff.unknown_from THEN 'before_cutoff'
        WHEN 500000 <> all(f.levels) THEN 'no_median'
        WHEN f.levels <> f.mirrored THEN 'unpaired_level'
        WHEN f.crosses THEN 'crossing'
        WHEN f.actual <> f.highest_actual THEN 'mixed_actuals'
        WHEN f.filled NOT IN (0, f.size) THEN 'partly_filled'
    END AS fault
FROM parts AS f
LEFT JOIN skill._cutoffs() AS cutoff ON f.forecaster = cutoff.forecaster;

COMMENT ON VIEW skill._quantile_forecasts IS
'Every quantile forecast with its first fault. Its scores hold only with an actual and no fault.
levels is in millionths, and covering counts its intervals, from the widest, that hold the actual.';

-- file: scoring/_resolved
CREATE OR REPLACE VIEW skill._resolved AS
SELECT
    *,
    coalesce(own_fault, CASE
        WHEN NOT is_choice AND jsonb_exists((SELECT skill._first_options()), question_id)
            THEN 'no_option'
    END) AS fault
FROM (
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
        f.opened_at,
        f.closes_at,
        f.is_choice,
        f.choice,
        f.life_key,
        coalesce(
            CASE
                WHEN NOT skill._is_named(f.forecaster) THEN 'unattributed'
                WHEN f.is_void THEN 'void'
                WHEN f.is_choice THEN f.flaw
                ELSE skill._bad_value(f.probability, f.outcome IS NOT NULL)
            END,
            CASE
                WHEN f.forecast_at >= f.resolved_at THEN 'after_resolution'
                WHEN f.forecast_at >= f.closes_at THEN 'after_close'
                -- A row cannot slip past its source's cutoff by leaving resolved_at empty.
                WHEN coalesce(f.resolved_at, '-infinity') < cutoff.unknown_from THEN 'before_cutoff'
            END
        ) AS own_fault
    FROM skill._whole_forecasts AS f
    LEFT JOIN skill._cutoffs(applies => skill._bound('resolved_at') IS NOT NULL) AS cutoff
        ON f.forecaster = cutoff.forecaster
    WHERE f.belongs
) AS forecasts;

COMMENT ON VIEW skill._resolved IS
'Every resolved forecast, with the first fault that it has. own_fault leaves out no_option, whose
look-up keeps a sum over the rows from running in parallel.';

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
        resamples, seed, series_error, lead_days, rules, ensemble, newcomers
    ) = (SELECT * FROM skill._amended_policy(changes))
    RETURNING *;
$$;

COMMENT ON FUNCTION skill.apply_policy IS
'Stores the given policy keys, as in skill.apply_policy(''{"window_size": 80}''); others stay.';

REVOKE ALL ON FUNCTION skill.apply_policy FROM public;

-- file: ensemble/_store_fit
CREATE OR REPLACE FUNCTION skill._store_fit(
    sharpness float8, bias float8, decay float8, questions bigint, log_weights jsonb
)
RETURNS void
LANGUAGE plpgsql
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    run bigint;
BEGIN
    PERFORM skill._require_cron('store a fit');
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    -- Of two checks that overlap, the later one has whichever fit is stored last.
    run := (SELECT max(id) FROM skill.check_run);
    DELETE FROM skill._fits WHERE check_id = run;
    INSERT INTO skill._fits VALUES (run, sharpness, bias, decay, questions);
    UPDATE skill._standing SET log_weight = coalesce((log_weights -> forecaster)::float8, 0)
    WHERE NOT is_series;
    PERFORM skill._record_weights(run);
END
$$;

COMMENT ON FUNCTION skill._store_fit IS 'Puts a fit of the learned pool in force.';

REVOKE ALL ON FUNCTION skill._store_fit FROM public;

-- file: standing/_store_verdicts
CREATE OR REPLACE FUNCTION skill._store_verdicts(
    verdicts json, unattributed bigint, warnings jsonb, warned_of jsonb DEFAULT '{}'
)
RETURNS void
LANGUAGE plpgsql
-- Cron's only way to these tables. It reads nothing of the host's, so it runs no one else's code.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
#variable_conflict use_column
DECLARE
    given skill._standing[] := ARRAY(
        SELECT jsonb_populate_record(v, jsonb_build_object('series', coalesce(v.series, '')))
        FROM json_populate_recordset(NULL::skill._standing, verdicts) AS v);
    lifted text;
    run bigint;
BEGIN
    PERFORM skill._require_cron('store a check');
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    SELECT min(forecaster) INTO lifted
    FROM unnest(given) AS v
    LEFT JOIN skill._standing AS was USING (forecaster, series)
    LEFT JOIN skill.source USING (forecaster)
    WHERE coalesce(was.final, source.retired_because IS NOT NULL)
        AND source.kind IS DISTINCT FROM 'reference'
        AND (v.final, v.reason) IS DISTINCT FROM (TRUE, coalesce(was.reason, retired_because));
    IF lifted IS NOT NULL THEN
        RAISE 'the retirement of "%" is final, and no check can change it', lifted
        USING ERRCODE = 'insufficient_privilege', HINT = 'Run: forecast-skill source reinstate';
    END IF;

    INSERT INTO skill.check_run (policy, unattributed, warnings, warned_of)
    SELECT
        to_jsonb(p), _store_verdicts.unattributed, _store_verdicts.warnings,
        _store_verdicts.warned_of
    FROM skill.policy AS p
    RETURNING id INTO run;

    INSERT INTO skill._history (
        forecaster, series, action, from_standing, to_standing, final, reason, check_id)
    SELECT forecaster, series, 'check', was.standing, v.standing, v.final, v.reason, run
    FROM unnest(given) AS v
    LEFT JOIN skill._standing AS was USING (forecaster, series)
    WHERE (was.standing, was.final) IS DISTINCT FROM (v.standing, v.final)
    ORDER BY series COLLATE "C", forecaster COLLATE "C";

    INSERT INTO skill._standing (
        forecaster, series, pinned, standing, final, window_fired, final_n, final_loss,
        unsupported, reason, merit, n, skill, skill_low, skill_high, window_skill, window_low,
        window_high, evidence, tolerance, checked_at)
    SELECT
        forecaster, series, source.pinned IS TRUE, standing, final, window_fired, final_n,
        final_loss, unsupported, reason, merit, n, skill, skill_low, skill_high, window_skill,
        window_low, window_high, evidence, tolerance, now()
    FROM unnest(given) LEFT JOIN skill.source USING (forecaster)
    ON CONFLICT (forecaster, series) DO UPDATE SET (
        standing, final, window_fired, final_n, final_loss, unsupported, reason, merit, n, skill,
        skill_low, skill_high, window_skill, window_low, window_high, evidence, tolerance,
        checked_at
    ) = (
        excluded.standing, excluded.final, excluded.window_fired, excluded.final_n,
        excluded.final_loss, excluded.unsupported, excluded.reason, excluded.merit, excluded.n,
        excluded.skill, excluded.skill_low, excluded.skill_high, excluded.window_skill,
        excluded.window_low, excluded.window_high, excluded.evidence, excluded.tolerance,
        excluded.checked_at
    );

    PERFORM skill._record_weights(run);
END
$$;

COMMENT ON FUNCTION skill._store_verdicts IS
'Writes a check: the run, every verdict, a line of history for each change, and the weights. The
server supplies the user, the time, the policy and the pins, and holds every final retirement.';

REVOKE ALL ON FUNCTION skill._store_verdicts FROM public;

-- file: ensemble/_mixes
CREATE OR REPLACE FUNCTION skill._mixes(choices boolean)
RETURNS TABLE (
    question_id text, option text, members bigint, mean float8, weighted float8, probability float8
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH offers AS (
        SELECT
            question_id, NULL AS option, member, age, merit, log_weight, forecast_at, counts,
            2 AS options, probability, row_serial, row_label, is_choice AS is_other_kind
        FROM skill._offers WHERE NOT choices
        UNION ALL
        SELECT *, NULL, NULL, FALSE FROM skill._choice_offers WHERE choices
    ),
    latest AS (
        SELECT DISTINCT ON (question_id, option, member)
            question_id, option, options, is_other_kind,
            CASE WHEN counts THEN merit END AS merit,
            CASE WHEN counts THEN skill._flushed(probability) END AS said,
            CASE WHEN counts THEN log_weight END
            + (SELECT decay FROM skill.ensemble_fit)
            * CASE WHEN isfinite(forecast_at) THEN skill._days_between('epoch', forecast_at)
                ELSE 0 END AS trust
        FROM offers
        ORDER BY
            question_id, option, member, is_other_kind DESC, counts DESC, age,
            forecast_at DESC NULLS LAST, row_serial DESC, row_label COLLATE "C" DESC,
            probability DESC
    ),
    shared AS (
        SELECT
            *,
            -- Only differences in age matter. Beside the most trusted one, no share underflows.
            exp(greatest(trust - max(trust) OVER (PARTITION BY question_id, option), -100))
                AS share,
            skill._log_odds(said, options) AS log_odds
        FROM latest
    ),
    mixed AS (
        SELECT
            question_id, option, count(said) AS members, avg(said) AS mean,
            skill._mix(sum(merit * said), sum(merit), avg(said)) AS weighted,
            sum(share * log_odds) / sum(share) FILTER (WHERE log_odds IS NOT NULL) AS log_odds
        FROM shared
        GROUP BY question_id, option
        HAVING NOT bool_or(is_other_kind)
    )
    SELECT question_id, option, members, mean, weighted, CASE (SELECT ensemble FROM skill.policy)
        WHEN 'weighted' THEN weighted
        ELSE 1 / (1 + exp(
            -- The bias is towards YES, which a choice does not have.
            CASE WHEN choices THEN 0 ELSE -(SELECT bias FROM skill.ensemble_fit) END
            - (SELECT sharpness FROM skill.ensemble_fit) * log_odds))
    END
    FROM mixed
$$;

COMMENT ON FUNCTION skill._mixes IS
'The mix of each member''s latest valid forecast: on each open yes/no question or, with choices, on
each option as if it were one.';

-- file: sources/_set_pin
CREATE OR REPLACE FUNCTION skill._set_pin(name text, only_series text, reason text, pin boolean)
RETURNS SETOF skill.standing_history
LANGUAGE plpgsql
AS $$
DECLARE
    before skill._standing[] := skill._begin_override(name, only_series, reason);
    successor text := (SELECT newest FROM skill._versions WHERE forecaster = name AND age > 0);
    earlier text;
BEGIN
    IF pin AND successor IS NOT NULL THEN
        RAISE '"%" has been replaced by "%"', name, successor
        USING ERRCODE = 'FS004', HINT = 'Pin that one.';
    END IF;
    UPDATE skill.source SET pinned = pin WHERE forecaster = name AND only_series IS NULL;
    UPDATE skill._standing SET pinned = pin
    WHERE forecaster = name AND series = coalesce(only_series, series);
    IF pin AND before IS NULL THEN
        RAISE NOTICE 'It has no forecast yet. It joins at the first check after it has one.';
    END IF;

    RETURN QUERY SELECT * FROM skill._log_override(
        CASE WHEN pin THEN 'pin' ELSE 'unpin' END, name, before, reason);

    -- A pin that it inherited lies on an earlier version.
    FOR earlier IN
        SELECT DISTINCT forecaster
        FROM skill._versions INNER JOIN skill._standing USING (forecaster)
        WHERE NOT pin AND newest = name AND age > 0
            AND pinned AND series = coalesce(only_series, series)
        ORDER BY 1
    LOOP
        RETURN QUERY SELECT * FROM skill._set_pin(earlier, only_series, reason, pin);
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._set_pin IS 'Pins or unpins a source, and logs it.';

REVOKE ALL ON FUNCTION skill._set_pin FROM public;

-- file: sources/_set_predecessor
CREATE OR REPLACE FUNCTION skill._set_predecessor(name text, predecessor text)
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    before skill._standing[];
    rival text;
BEGIN
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;
    SELECT forecaster INTO rival FROM skill.source WHERE replaces = predecessor;
    IF rival <> name THEN
        RAISE '"%" is replaced by "%" already', predecessor, rival
        USING ERRCODE = 'FS004', HINT = 'Replace the newest version.';
    ELSIF predecessor IN (name, (SELECT newest FROM skill._versions WHERE forecaster = name)) THEN
        RAISE '"%" cannot replace itself, or a version that came after it', name
        USING ERRCODE = 'FS004';
    ELSIF predecessor IS NOT NULL THEN
        before := skill._begin_override(predecessor, NULL, 'replaced');
        PERFORM skill._log_override('register', predecessor, before, 'replaced by ' || name);
    END IF;
    UPDATE skill.source SET replaces = predecessor WHERE forecaster = name;
END
$$;

COMMENT ON FUNCTION skill._set_predecessor IS
'Makes a source the next version of another or, given NULL, of none.';

REVOKE ALL ON FUNCTION skill._set_predecessor FROM public;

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

-- file: breakdowns/_inversions
CREATE OR REPLACE FUNCTION skill._inversions()
RETURNS TABLE (forecaster text, correlation float8)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    opposed constant float8 := -0.6;
    since timestamptz := coalesce((SELECT * FROM skill._lately(30)), now());
    cleared text[] := ARRAY(
        SELECT forecaster FROM skill._agreement(since)
        GROUP BY forecaster
        HAVING max(day) FILTER (WHERE correlation >= 0)
            > coalesce(max(day) FILTER (WHERE correlation <= opposed), '-infinity'));
BEGIN
    RETURN QUERY
    WITH inverted AS (
        SELECT
            forecaster, max(day) AS last_paired,
            (array_agg(correlation ORDER BY day DESC))[1] AS correlation
        FROM skill._agreement('-infinity', cleared)
        GROUP BY forecaster
        HAVING max(day) FILTER (WHERE correlation <= opposed AND earlier >= 0.3)
            > coalesce(max(day) FILTER (WHERE correlation >= 0), '-infinity')
    )
    SELECT (array_agg(version ORDER BY forecast_at DESC))[1], correlation
    FROM inverted JOIN skill._heard USING (forecaster)
    WHERE EXISTS (SELECT FROM inverted)
    GROUP BY forecaster, correlation
    HAVING count(*) FILTER (WHERE day > last_paired) < 25;
END
$$;

COMMENT ON FUNCTION skill._inversions IS
'Sources that turned against the others after agreeing with them, and have neither turned back nor
gone 25 forecasts without a pair. Each is named by the version that spoke last.';

-- file: health/_stuck_sources
CREATE OR REPLACE VIEW skill._stuck_sources AS
SELECT
    1 AS amount,
    format(
        '%s (%s on its last %s questions)', skill._visible(forecaster), probability, questions
    ) AS finding,
    forecaster AS source,
    probability,
    questions
FROM skill._stuck_runs();

COMMENT ON VIEW skill._stuck_sources IS 'Sources that are stuck on one value.';

-- file: quantiles/quantile_coverage
CREATE OR REPLACE FUNCTION skill.quantile_coverage(
    series text DEFAULT NULL,
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL
)
RETURNS TABLE (forecaster text, nominal float8, n bigint, coverage float8)
-- Planned without its arguments, it would sort the rows that the primary key has in order.
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH alike AS (
        SELECT f.forecaster, f.levels, f.covering, count(*) AS n
        FROM skill._quantile_forecasts AS f
        WHERE f.actual IS NOT NULL AND f.fault IS NULL
            AND (quantile_coverage.horizon IS NULL OR f.horizon = quantile_coverage.horizon)
            AND (quantile_coverage.series IS NULL OR f.series = quantile_coverage.series)
            AND skill._in_slice(f.target_at, NULL, since, until, NULL)
        GROUP BY f.forecaster, f.levels, f.covering
    )
    SELECT
        forecaster, (1000000 - 2 * lower_end)::float8 / 1000000, sum(n)::bigint,
        sum(n * skill._covers(levels, covering, lower_end)::integer)::float8 / sum(n)
    FROM alike, unnest(levels) AS lower_end
    WHERE lower_end < 500000
    GROUP BY forecaster, lower_end
    ORDER BY forecaster COLLATE "C", lower_end DESC;
END
$$;

COMMENT ON FUNCTION skill.quantile_coverage IS
'For each model and central interval: the share of actuals that it should hold (nominal), the scored
forecasts that have it (n), and the share that it held, ends included (coverage).';

-- file: quantiles/quantile_excluded
CREATE OR REPLACE VIEW skill.quantile_excluded AS
SELECT
    q.forecaster,
    q.series,
    q.horizon,
    q.forecast_at,
    q.target_at,
    q.level,
    q.predicted,
    q.actual,
    f.fault AS reason
FROM skill.series_quantile AS q
INNER JOIN skill._quantile_forecasts AS f
    ON q.forecaster = f.forecaster AND q.series = f.series
        AND q.forecast_at = f.forecast_at AND q.horizon = f.horizon
WHERE f.fault IS NOT NULL;

COMMENT ON VIEW skill.quantile_excluded IS
'Every row of a quantile forecast that cannot be scored, and why, even before its actual. Live.';
COMMENT ON COLUMN skill.quantile_excluded.forecaster IS 'The model.';
COMMENT ON COLUMN skill.quantile_excluded.series IS 'The series.';
COMMENT ON COLUMN skill.quantile_excluded.horizon IS 'Steps ahead.';
COMMENT ON COLUMN skill.quantile_excluded.forecast_at IS 'The origin.';
COMMENT ON COLUMN skill.quantile_excluded.target_at IS 'The time whose value was forecast.';
COMMENT ON COLUMN skill.quantile_excluded.level IS 'The level, such as 0.5 for the median.';
COMMENT ON COLUMN skill.quantile_excluded.predicted IS 'The model''s quantile at that level.';
COMMENT ON COLUMN skill.quantile_excluded.actual IS 'What came, if it is known.';
COMMENT ON COLUMN skill.quantile_excluded.reason IS
'Of the whole forecast, the first that applies of mixed_targets, after_target, before_cutoff,
no_median, unpaired_level, crossing, mixed_actuals and partly_filled.';

-- file: quantiles/quantile_scored
CREATE OR REPLACE VIEW skill.quantile_scored AS
SELECT
    forecaster,
    series,
    horizon,
    forecast_at,
    target_at,
    actual,
    cardinality(levels) AS levels,
    wis,
    dispersion,
    overprediction,
    underprediction,
    covered_50,
    covered_90
FROM skill._quantile_forecasts
WHERE actual IS NOT NULL AND fault IS NULL;

COMMENT ON VIEW skill.quantile_scored IS 'The quantile forecasts that count, a row each. Live.';
COMMENT ON COLUMN skill.quantile_scored.forecaster IS 'The model.';
COMMENT ON COLUMN skill.quantile_scored.series IS 'The series.';
COMMENT ON COLUMN skill.quantile_scored.horizon IS 'Steps ahead.';
COMMENT ON COLUMN skill.quantile_scored.forecast_at IS 'The origin.';
COMMENT ON COLUMN skill.quantile_scored.target_at IS 'The time whose value was forecast.';
COMMENT ON COLUMN skill.quantile_scored.actual IS 'What came.';
COMMENT ON COLUMN skill.quantile_scored.levels IS 'How many quantiles it gave.';
COMMENT ON COLUMN skill.quantile_scored.wis IS
'The weighted interval score: the mean over levels of twice the pinball loss.';
COMMENT ON COLUMN skill.quantile_scored.dispersion IS 'The part of wis for the intervals'' width.';
COMMENT ON COLUMN skill.quantile_scored.overprediction IS 'The part for being too high.';
COMMENT ON COLUMN skill.quantile_scored.underprediction IS 'The part for being too low.';
COMMENT ON COLUMN skill.quantile_scored.covered_50 IS
'Whether the actual is from its 0.25 to its 0.75 quantile; NULL without those.';
COMMENT ON COLUMN skill.quantile_scored.covered_90 IS 'The same, from 0.05 to 0.95.';

-- file: quantiles/quantile_scores_for
CREATE OR REPLACE FUNCTION skill.quantile_scores_for(
    series text DEFAULT NULL,
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL
)
RETURNS TABLE (
    forecaster text,
    n bigint,
    wis float8,
    dispersion float8,
    overprediction float8,
    underprediction float8,
    coverage_50 float8,
    coverage_90 float8,
    relative_wis float8,
    rank bigint,
    excluded bigint,
    open bigint,
    caveat text
)
-- Planned without its arguments, it would sort the rows that the primary key has in order.
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
-- The planner takes nearly every forecast for faulty, and so would pair them in a loop.
SET enable_nestloop = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH slice AS MATERIALIZED (
        SELECT
            forecaster, f.series, f.horizon, target_at, actual, levels, fault,
            wis, dispersion, overprediction, underprediction, covered_50, covered_90
        FROM skill._quantile_forecasts AS f
        WHERE (quantile_scores_for.horizon IS NULL OR f.horizon = quantile_scores_for.horizon)
            AND (quantile_scores_for.series IS NULL OR f.series = quantile_scores_for.series)
            AND skill._in_slice(target_at, NULL, since, until, NULL)
    ),
    scored AS NOT MATERIALIZED (SELECT * FROM slice WHERE actual IS NOT NULL AND fault IS NULL),
    means AS (
        SELECT
            forecaster, count(*) AS n, avg(wis) AS wis, avg(dispersion) AS dispersion,
            avg(overprediction) AS overprediction, avg(underprediction) AS underprediction,
            avg(covered_50::integer::float8) AS coverage_50,
            avg(covered_90::integer::float8) AS coverage_90
        FROM scored
        GROUP BY forecaster
    ),
    unscored AS (
        SELECT
            forecaster, count(fault) AS excluded, count(*) - count(fault) AS open,
            string_agg(DISTINCT fault, ', ' ORDER BY fault) AS faults
        FROM slice
        WHERE actual IS NULL OR fault IS NOT NULL
        GROUP BY forecaster
    ),
    -- WIS depends on the levels, so only forecasts that give the same ones meet in a contest. Their
    -- forecast_at may differ, as models seldom run at the same instant.
    contests AS (
        SELECT
            array_agg(forecaster ORDER BY forecaster COLLATE "C") AS names,
            array_agg(wis ORDER BY forecaster COLLATE "C") AS scores,
            count(*) OVER (PARTITION BY s.series, target_at, s.horizon) > 1 AS levels_differ,
            min(min(actual)) OVER target <> max(max(actual)) OVER target AS actuals_differ
        FROM scored AS s
        GROUP BY s.series, target_at, s.horizon, levels
        WINDOW target AS (PARTITION BY s.series, target_at)
    ),
    -- Most contests are among the same models. Added up first, those leave few rows to pair.
    lineups AS (
        SELECT
            row_number() OVER () AS lineup, names, array_agg(scores) AS scores,
            count(*) FILTER (WHERE levels_differ) AS other_levels,
            count(*) FILTER (WHERE actuals_differ) AS other_actuals
        FROM contests
        GROUP BY names
    ),
    -- A model that entered a contest twice has two seats, and gets their mean.
    entries AS (
        SELECT
            lineup, names[seat] AS forecaster, avg(total) AS total,
            sum(other_levels) AS other_levels, sum(other_actuals) AS other_actuals
        FROM lineups, LATERAL (
            SELECT (k - 1) % cardinality(names) + 1, sum(score)
            FROM unnest(scores) WITH ORDINALITY AS flat (score, k)
            GROUP BY 1
        ) AS seats (seat, total)
        GROUP BY 1, 2
    ),
    pairs AS (
        SELECT a.forecaster, b.forecaster AS rival, sum(a.total) AS own, sum(b.total) AS theirs
        FROM entries AS a INNER JOIN entries AS b USING (lineup)
        GROUP BY a.forecaster, b.forecaster
    ),
    compared AS (
        SELECT
            m.forecaster,
            CASE
                WHEN count(own) = 1 AND count(*) > 1 THEN NULL
                -- As with skill, a ratio to a perfect rival is undefined, not infinite.
                WHEN bool_or(theirs = 0 AND own > 0) THEN NULL
                WHEN bool_or(own = 0 AND theirs > 0) THEN 0
                ELSE exp(avg(CASE WHEN own = 0 OR theirs = 0 THEN 0 ELSE ln(own / theirs) END))
            END AS relative_wis,
            array_agg(skill._visible(r.forecaster) ORDER BY r.forecaster COLLATE "C")
                FILTER (WHERE own IS NULL) AS strangers,
            array_agg(skill._visible(r.forecaster) ORDER BY r.forecaster COLLATE "C")
                FILTER (WHERE theirs = 0 AND own > 0) AS perfect
        FROM means AS m
        CROSS JOIN means AS r
        LEFT JOIN pairs AS p ON p.forecaster = m.forecaster AND p.rival = r.forecaster
        GROUP BY m.forecaster
    ),
    doubts AS (
        SELECT forecaster, sum(other_levels) AS other_levels, sum(other_actuals) AS other_actuals
        FROM entries
        GROUP BY forecaster
    )
    SELECT
        forecaster, coalesce(n, 0), wis, dispersion, overprediction, underprediction,
        coverage_50, coverage_90, relative_wis,
        CASE WHEN relative_wis IS NOT NULL THEN
            rank() OVER (ORDER BY skill._rank_key(relative_wis)) END AS rank,
        coalesce(excluded, 0),
        coalesce(open, 0),
        nullif(concat_ws('; ',
            excluded || ' excluded (' || faults || ')',
            'shares no forecast with ' || skill._first_five(strangers),
            nullif(other_levels, 0) || ' not compared with forecasts that give other levels',
            'no ratio to the WIS of 0 of ' || skill._first_five(perfect),
            nullif(other_actuals, 0) || ' on a target that has more than one actual'), '')
    FROM means
    INNER JOIN compared USING (forecaster)
    INNER JOIN doubts USING (forecaster)
    FULL JOIN unscored USING (forecaster)
    ORDER BY rank, forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.quantile_scores_for IS
'skill.quantile_scores for one series or horizon, or targets in [since, until). NULL means all.';

-- file: health/_overlong_questions
CREATE OR REPLACE VIEW skill._overlong_questions AS
SELECT
    1 AS amount,
    format('%s (%s years)', question_id, round(max(years))) AS finding
FROM (
    SELECT
        question_id,
        skill._days_between(
            CASE WHEN isfinite(opened_at) THEN opened_at ELSE forecast_at END,
            CASE WHEN isfinite(closes_at) THEN closes_at ELSE resolved_at END
        ) / 365.25 AS years
    FROM skill._resolved
    WHERE (SELECT skill._goes_by_time(p.forecast) FROM skill.policy AS p) AND own_fault IS NULL
) AS lives
WHERE years > 30 AND years < 'infinity'
GROUP BY question_id;

COMMENT ON VIEW skill._overlong_questions IS
'Questions that a row gives more than 30 years, as a stand-in such as 1970 or 9999 does.';

-- file: health/_unscheduled_questions
CREATE OR REPLACE VIEW skill._unscheduled_questions AS
SELECT
    1 AS amount,
    question_id AS finding
FROM skill._resolved
WHERE (SELECT p.forecast = 'average' FROM skill.policy AS p) AND question_id IS NOT NULL
GROUP BY question_id
HAVING bool_or(fault IS NULL) AND bool_or(isfinite(closes_at)) IS NOT TRUE;

COMMENT ON VIEW skill._unscheduled_questions IS
'Questions that are averaged over their actual life, for want of a scheduled close.';

-- file: scoring/_find_shortcut
CREATE OR REPLACE FUNCTION skill._find_shortcut(forecast text)
-- One row. As a set, it is found in parallel.
RETURNS SETOF skill._shortcut
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    -- The planner and each worker get a copy of the keys.
    too_many constant integer := 500000;
    rows_per_answer float8 := (SELECT skill._rows_per_answer());
    neither boolean := rows_per_answer >= 2 AND skill._goes_by_time(forecast);
BEGIN
    -- A row that takes a shortcut is not searched for that fault.
    IF skill._has_choices() AND NOT neither THEN
        neither := EXISTS (SELECT FROM skill._resolved WHERE NOT is_choice AND fault = 'no_option');
    END IF;

    IF neither THEN
        RETURN QUERY SELECT NULL::bigint[], NULL::bigint[];
    ELSIF rows_per_answer < 2 THEN
        RETURN QUERY
        SELECT CASE WHEN count(*) < too_many THEN coalesce(array_agg(key), '{}') END, NULL::bigint[]
        FROM (
            SELECT key FROM skill._repeated_keys() AS key WHERE rows_per_answer > 1 LIMIT too_many
        ) AS repeated;
    ELSE
        RETURN QUERY
        -- skill._faultless goes by the time first, and settles ties among these.
        SELECT NULL::bigint[], CASE WHEN count(*) < too_many THEN array_agg(key) END
        FROM (
            SELECT skill._instant_key(forecaster COLLATE "C", question_id COLLATE "C", CASE forecast
                WHEN 'latest' THEN max(coalesce(forecast_at, '-infinity'))
                ELSE min(coalesce(forecast_at, '-infinity'))
            END) AS key
            FROM skill._resolved
            WHERE num_nulls(own_fault) <> 0 AND NOT is_choice AND question_id IS NOT NULL
            GROUP BY forecaster COLLATE "C", question_id COLLATE "C" LIMIT too_many
        ) AS finalists;
    END IF;
END
$$;

COMMENT ON FUNCTION skill._find_shortcut IS
'The one that suits the rows: few repeats are listed, and among many the finalists are.';

-- file: scoring/_spans
CREATE OR REPLACE FUNCTION skill._spans(
    forecast text, lead_days integer, choices boolean, repeated bigint[]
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
    fate text,
    question_key text,
    stands_from float8,
    stands_until float8,
    opens_at timestamptz,
    closes_at timestamptz,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- Two passes follow. Gathering the options costs more than keeping them; reading a row does not.
    WITH gathered AS MATERIALIZED (SELECT * FROM skill._resolved WHERE is_choice),
    keyed AS NOT MATERIALIZED (
        SELECT
            forecaster COLLATE "C" AS source,
            date_part('epoch', forecast_at) AS made,
            NOT is_choice
                AND (question_id IS NULL OR skill._is_alone(forecaster, question_id, repeated))
                AS is_alone,
            *
        FROM (
            SELECT *, FALSE AS is_gathered FROM skill._resolved WHERE NOT is_choice
            UNION ALL
            SELECT *, TRUE FROM gathered
        ) AS either
        WHERE choices IS NULL OR is_gathered = choices
    ),
    lives AS (
        SELECT
            life_key,
            coalesce(
                min(opened_at) FILTER (WHERE isfinite(opened_at)),
                min(forecast_at) FILTER (WHERE isfinite(forecast_at) AND own_fault IS NULL)
            ) AS opens,
            coalesce(
                min(closes_at) FILTER (WHERE isfinite(closes_at)),
                min(resolved_at) FILTER (WHERE isfinite(resolved_at))
            ) AS closes,
            min(resolved_at) FILTER (WHERE isfinite(resolved_at)) AS resolves
        FROM keyed
        GROUP BY life_key
    ),
    -- Turning a time into seconds is dear, so it is done once for each question.
    measured AS (
        SELECT
            *,
            date_part('epoch', opens) AS first_second,
            date_part('epoch', least(closes, resolves)) AS last_second,
            nullif(date_part('epoch', closes) - date_part('epoch', opens), 0) AS seconds
        FROM lives
        -- The fault no_option, asked here so that the sort can run in parallel.
        WHERE jsonb_exists((SELECT skill._first_options()), life_key) IS NOT TRUE
        OFFSET 0
    ),
    followed AS (
        SELECT
            life_key, source, forecast_at, row_serial, row_label, probability, outcome, made,
            question_id, topic, choice,
            NULL::timestamptz AS next_at, NULL::float8 AS next_made, outcome AS last_outcome
        FROM keyed
        WHERE num_nulls(own_fault) <> 0 AND is_alone
        UNION ALL
        SELECT * FROM (
            SELECT
                life_key, source, forecast_at, row_serial, row_label, probability, outcome, made,
                question_id, topic, choice, lead(forecast_at) OVER answer, lead(made) OVER answer,
                last_value(outcome) OVER answer
            FROM keyed
            WHERE num_nulls(own_fault) <> 0 AND NOT is_alone
            WINDOW answer AS (
                PARTITION BY life_key, source
                ORDER BY
                    forecast_at NULLS FIRST, row_serial, row_label COLLATE "C", probability,
                    outcome, resolved_at
                ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
        ) AS in_order
        WHERE NOT skill._all_alone(repeated, choices)
    ),
    versions AS MATERIALIZED (
        SELECT jsonb_object_agg(forecaster, ended) AS ends FROM skill._version_runs()
    ),
    fated AS (
        SELECT
            f.*, opens, closes, resolves,
            CASE
                WHEN isfinite(forecast_at) IS NOT TRUE OR closes IS NULL THEN 'no_time'
                WHEN forecast_at >= resolves THEN 'after_resolution'
                WHEN forecast_at >= closes THEN 'after_close'
                WHEN opens >= closes OR opens >= resolves THEN 'never_open'
                WHEN resolves <= closes - ahead THEN 'resolved_before_lead'
                WHEN begins > closes - ahead THEN 'after_lead'
                -- To count, it must stand at the lead time or, without one, for any time at all.
                WHEN next_at <= coalesce(closes - ahead, begins) THEN 'superseded'
                WHEN replaced_at <= coalesce(closes - ahead, begins) THEN 'replaced'
                WHEN ahead IS NULL AND next_at < least(closes, resolves, replaced_at) THEN 'updated'
                ELSE 'scored'
            END AS fate,
            (greatest(made, first_second) - first_second) / seconds AS stands_from,
            (least(next_made, last_second, date_part('epoch', replaced_at)) - first_second)
                / seconds AS stands_until
        FROM followed AS f
        INNER JOIN measured USING (life_key),
        LATERAL (
            SELECT
                CASE forecast WHEN 'lead' THEN lead_days * interval '24 hours' END AS ahead,
                greatest(forecast_at, opens) AS begins,
                ((SELECT ends FROM versions) ->> source)::timestamptz AS replaced_at
        ) AS derived
        OFFSET 0
    )
    SELECT
        row_serial, row_label, source, question_id, topic, probability,
        CASE WHEN fate IN ('scored', 'updated') THEN last_outcome ELSE outcome END,
        forecast_at, resolves, fate,
        CASE forecast WHEN 'average' THEN
            coalesce(question_id, gen_random_uuid()::text) COLLATE "C" END,
        CASE forecast WHEN 'average' THEN stands_from ELSE 0 END,
        CASE forecast WHEN 'average' THEN stands_until ELSE 1 END,
        opens, closes, choice
    FROM fated
$$;

COMMENT ON FUNCTION skill._spans IS
'Resolved rows without a fault, with when each stood and its question''s life, under "average" or
"lead". repeated is as in skill._shortcut.';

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

    IF binding ->> 'status' IS NULL AND NOT choices ? 'status' THEN
        RAISE WARNING 'Warning: no status is bound, so every row with an outcome is scored. If one '
            'can be open or annulled even so, bind status=COLUMN%; if not, bind status=',
            (SELECT coalesce(' (perhaps ' || b.candidates || ')', '')
            FROM skill.binding AS b WHERE b.role = 'status');
    END IF;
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
END
$$;

COMMENT ON FUNCTION skill.bind IS
'Says which host column plays which role, as in skill.bind(''{"question": "qid"}'').';

REVOKE ALL ON FUNCTION skill.bind FROM public;

-- file: choices/choice_ensemble_forecast
CREATE OR REPLACE VIEW skill.choice_ensemble_forecast AS
SELECT
    question_id,
    option,
    members,
    probability / sum(probability) OVER (PARTITION BY question_id) AS probability
FROM skill._mixes(choices => TRUE);

COMMENT ON VIEW skill.choice_ensemble_forecast IS
'For each open choice question, the mix of each member''s latest valid forecast. Live.';
COMMENT ON COLUMN skill.choice_ensemble_forecast.question_id IS 'It has open rows, and no winner.';
COMMENT ON COLUMN skill.choice_ensemble_forecast.option IS 'One that a valid forecast has named.';
COMMENT ON COLUMN skill.choice_ensemble_forecast.members IS 'How many answered the question.';
COMMENT ON COLUMN skill.choice_ensemble_forecast.probability IS
'The one to publish under the policy. A question''s sum to 1, or are NULL with no member.';

-- file: ensemble/ensemble_forecast
CREATE OR REPLACE VIEW skill.ensemble_forecast AS
SELECT
    question_id,
    members,
    mean AS mean_probability,
    weighted AS weighted_probability,
    probability
FROM skill._mixes(choices => FALSE)
UNION ALL
-- This adds no row. Without a question column, it raises the error that the planner would otherwise
-- optimise away along with the branch above, whatever the caller selects or filters on.
SELECT
    bound::text AS question_id,
    bound AS members,
    bound AS mean_probability,
    bound AS weighted_probability,
    bound AS probability
FROM (SELECT skill._require('the ensemble forecast', 'question')::integer AS bound) AS guard
WHERE bound = 0;

COMMENT ON VIEW skill.ensemble_forecast IS
'For each open yes/no question, the mix of each member''s latest valid forecast. Live.';
COMMENT ON COLUMN skill.ensemble_forecast.question_id IS 'It has open rows, and none resolved.';
COMMENT ON COLUMN skill.ensemble_forecast.members IS 'How many members answered it.';
COMMENT ON COLUMN skill.ensemble_forecast.mean_probability IS 'Their plain mean; NULL with none.';
COMMENT ON COLUMN skill.ensemble_forecast.weighted_probability IS
'Their mean by positive skill, shrunk for a short record; the plain mean if none has any.';
COMMENT ON COLUMN skill.ensemble_forecast.probability IS
'The one to publish: weighted_probability or, under ensemble = "learned", the pool of log odds.';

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

-- file: health/_inverted_sources
CREATE OR REPLACE VIEW skill._inverted_sources AS
SELECT
    1 AS amount,
    format(
        '%s (correlation %s)', skill._visible(forecaster), round(correlation::numeric, 2)
    ) AS finding,
    forecaster AS source,
    correlation
FROM skill._inversions();

COMMENT ON VIEW skill._inverted_sources IS 'Sources that have turned against the others.';

-- file: quantiles/quantile_scores
CREATE OR REPLACE VIEW skill.quantile_scores AS
SELECT
    forecaster,
    n,
    wis,
    dispersion,
    overprediction,
    underprediction,
    coverage_50,
    coverage_90,
    relative_wis,
    rank,
    excluded,
    open,
    caveat
FROM skill.quantile_scores_for();

COMMENT ON VIEW skill.quantile_scores IS
'Every model of quantiles over all series, however few its forecasts. Live.';
COMMENT ON COLUMN skill.quantile_scores.forecaster IS 'The model.';
COMMENT ON COLUMN skill.quantile_scores.n IS 'Scored forecasts, each of one or more levels.';
COMMENT ON COLUMN skill.quantile_scores.wis IS
'Its mean weighted interval score, in the series'' unit. Lower is better.';
COMMENT ON COLUMN skill.quantile_scores.dispersion IS 'The part of wis for the intervals'' width.';
COMMENT ON COLUMN skill.quantile_scores.overprediction IS 'The part for being too high.';
COMMENT ON COLUMN skill.quantile_scores.underprediction IS 'The part for being too low.';
COMMENT ON COLUMN skill.quantile_scores.coverage_50 IS
'The share of actuals from the 0.25 to the 0.75 quantile, among the forecasts that give those.';
COMMENT ON COLUMN skill.quantile_scores.coverage_90 IS 'The same, from 0.05 to 0.95.';
COMMENT ON COLUMN skill.quantile_scores.relative_wis IS
'The geometric mean, over itself and each model that shares forecasts with it, of the ratio of mean
WIS on those. Below 1 is better than the field. If it is NULL though n is not 0, caveat says why.';
COMMENT ON COLUMN skill.quantile_scores.rank IS '1 has the lowest relative_wis; NULL without one.';
COMMENT ON COLUMN skill.quantile_scores.excluded IS 'Its forecasts in skill.quantile_excluded.';
COMMENT ON COLUMN skill.quantile_scores.open IS 'Sound forecasts that have no actual yet.';
COMMENT ON COLUMN skill.quantile_scores.caveat IS
'In words, what was left out of this row or could mislead in it; NULL if nothing.';

-- file: ensemble/_question_lives
CREATE OR REPLACE FUNCTION skill._question_lives(forecasters text[], fresh_only boolean)
RETURNS TABLE (question bytea, forecasts bytea)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    repeated bigint[] := (SELECT s.repeated FROM skill._find_shortcut('average') AS s);
    has_choices boolean := skill._has_choices();
BEGIN
    RETURN QUERY
    -- The layouts are QUESTION and FORECAST in forecast_skill.pooling.lives.
    SELECT
        timestamptz_send(min(opens_at)) || timestamptz_send(min(closes_at))
        || timestamptz_send(min(resolved_at)) || boolsend(bool_or(happened)) || int4send(f.place)
        || skill._packed((array_agg(choice) FILTER (WHERE outcome IS NULL))[1]),
        string_agg(
            int4send(wanted.place::integer - 1) || timestamptz_send(forecast_at)
            || float8send(said), '')
    FROM (
        SELECT *, 1 AS place, probability AS said, outcome AS happened
        FROM skill._spans('average', NULL, FALSE, repeated)
        UNION ALL
        SELECT c.*, o.place, o.probability, o.outcome
        FROM skill._spans('average', NULL, TRUE, NULL) AS c
        INNER JOIN skill._said AS o
            ON (o.forecaster, o.question_id, o.made) = (c.forecaster, c.question_id, c.forecast_at)
        WHERE has_choices
    ) AS f
    LEFT JOIN skill._standing AS s ON s.forecaster = f.forecaster AND s.series = '' AND fresh_only
    LEFT JOIN unnest(forecasters) WITH ORDINALITY AS wanted (forecaster, place)
        ON wanted.forecaster = f.forecaster AND (resolved_at <= s.fresh_after) IS NOT TRUE
    -- The ensemble uses a replaced version's forecast for as long as the new one has given none.
    WHERE fate IN ('scored', 'updated', 'replaced')
        AND question_id IS NOT NULL AND resolved_at IS NOT NULL
    GROUP BY question_id COLLATE "C", f.place
    HAVING bool_or(happened) = bool_and(happened) AND count(wanted.place) > 0
    ORDER BY min(resolved_at), question_id COLLATE "C", f.place;
END
$$;

COMMENT ON FUNCTION skill._question_lives IS
'Each question with one outcome, or each of its options, in order of resolution, and those sources''
forecasts that stood on it, packed. With fresh_only, a reinstated source starts afresh.';

-- file: scoring/_timed_rows
CREATE OR REPLACE FUNCTION skill._timed_rows(forecast text, lead_days integer, choices boolean)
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
    fate text,
    question_key text,
    stands_from float8,
    stands_until float8,
    choice skill._choice
)
-- Inlined, it would be planned for every query, whatever the policy.
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'forecast', forecast, 'lead_days', lead_days)));
    shortcut skill._shortcut := (SELECT skill._find_shortcut(policy.forecast));
    kind boolean := coalesce(choices, nullif(skill._has_choices(), TRUE));
BEGIN
    RETURN QUERY
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at, fate, question_key, stands_from, stands_until, choice
    FROM skill._spans(policy.forecast, policy.lead_days, kind, shortcut.repeated);
END
$$;

COMMENT ON FUNCTION skill._timed_rows IS
'skill._spans under "average" and "lead", for a query that brings no shortcut.';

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

-- file: sources/register_source
CREATE OR REPLACE FUNCTION skill.register_source(
    forecaster text,
    kind text DEFAULT NULL,
    knowledge_cutoff date DEFAULT NULL,
    in_use boolean DEFAULT NULL,
    is_new boolean DEFAULT FALSE,
    replaces text DEFAULT NULL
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
    ELSIF is_new OR replaces <> '' THEN
        LOCK TABLE skill._lock IN EXCLUSIVE MODE;
        INSERT INTO skill.source VALUES (name) ON CONFLICT DO NOTHING;
    END IF;
    PERFORM skill._set_predecessor(name, nullif(replaces, '')) WHERE replaces IS NOT NULL;
    before := skill._begin_override(name, NULL, 'registered');
    IF isfinite(knowledge_cutoff) AND EXISTS (SELECT FROM unnest(before) WHERE NOT is_series) THEN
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
    IF EXISTS (
        SELECT FROM skill._versions AS v INNER JOIN skill.source AS s USING (forecaster)
        WHERE s.kind = 'reference')
    THEN
        RAISE 'a reference has no place in the ensemble, so it neither replaces nor is replaced'
        USING ERRCODE = 'FS004';
    END IF;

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
        CASE WHEN source.in_use THEN 'in use' END,
        'replaces ' || source.replaces));

    RETURN (
        SELECT coalesce(sum(coalesce((r.choice).host_rows, 1)), 0) FROM skill._resolved AS r
        WHERE r.forecaster = name AND r.fault = 'before_cutoff'
    ) + (
        SELECT count(*) FROM skill.series_excluded AS r
        WHERE r.forecaster = name AND r.reason = 'before_cutoff'
    ) + (
        SELECT count(*) FROM skill.quantile_excluded AS r
        WHERE r.forecaster = name AND r.reason = 'before_cutoff');
END
$$;

COMMENT ON FUNCTION skill.register_source IS
'Describes a source, and returns how many rows its cutoff excludes. NULL keeps a value, a cutoff of
-infinity removes it, and is_new allows a name that has no forecasts yet. So does replaces, which
names the version whose place it takes; empty text undoes that.';

REVOKE ALL ON FUNCTION skill.register_source FROM public;

-- file: published/publish
CREATE OR REPLACE FUNCTION skill.publish()
RETURNS bigint
LANGUAGE sql
SET row_security = off
SET jit = off
AS $$
    -- A lock alone would let a REPEATABLE READ caller go on without seeing the publish before it.
    INSERT INTO skill._publishing DEFAULT VALUES
    ON CONFLICT (only_row) DO UPDATE SET turn = DEFAULT;

    SELECT skill._store_published(
        array_agg(f.question_id), array_agg(f.probability), array_agg(f.members),
        array_agg(f.by_option))
    FROM (
        SELECT question_id, probability, members, NULL::jsonb AS by_option
        FROM skill.ensemble_forecast WHERE probability IS NOT NULL
        UNION ALL
        SELECT question_id, NULL, min(members), jsonb_object_agg(option, probability)
        FROM skill.choice_ensemble_forecast WHERE probability IS NOT NULL
        GROUP BY question_id
    ) AS f
    LEFT JOIN LATERAL (
        SELECT p.probability, p.by_option FROM skill._published AS p
        WHERE p.question_id = f.question_id COLLATE "default"
        -- With a bare id, the planner may walk the whole key for a question that has no row.
        ORDER BY p.id + 0 DESC LIMIT 1
    ) AS last ON TRUE
    -- The order of a sum can move its last digits, which is no news.
    WHERE coalesce(abs(f.probability - last.probability), (
        SELECT max(coalesce(abs(value::float8 - (last.by_option -> key)::float8), 1))
        FROM jsonb_each(f.by_option)
    ), 1) >= 1e-9;
$$;

COMMENT ON FUNCTION skill.publish IS
'Adds each open question whose figure has changed to skill.published. Returns how many.';

REVOKE ALL ON FUNCTION skill.publish FROM public;

-- file: scoring/_faultless
CREATE OR REPLACE FUNCTION skill._faultless(
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    shortcut skill._shortcut DEFAULT NULL,
    choices boolean DEFAULT NULL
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
    fate text,
    question_key text,
    stands_from float8,
    stands_until float8,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at,
        -- The latest forecast has no row of its question after it, and the first none before it.
        -- A NULL question equals nothing, which makes such a row a question of its own.
        CASE WHEN question_id = lead(question_id, (
            SELECT CASE coalesce(_faultless.forecast, p.forecast) WHEN 'latest' THEN 1 ELSE -1 END
            FROM skill.policy AS p
        )) OVER in_order THEN 'superseded' ELSE 'scored' END,
        NULL::text, 0::float8, 1::float8, choice
    FROM skill._resolved
    -- "fault IS NULL", in a form that the planner expects most rows to pass rather than 0.5%.
    WHERE num_nulls(fault) <> 0 AND (choices IS NULL OR is_choice = choices)
        AND (is_choice OR NOT skill._is_alone(forecaster, question_id, (shortcut).repeated))
        AND CASE
            WHEN (shortcut).finalists IS NULL OR is_choice OR question_id IS NULL THEN TRUE
            ELSE skill._instant_key(forecaster, question_id, coalesce(forecast_at, '-infinity'))
                = ANY ((shortcut).finalists)
        END
        AND NOT skill._goes_by_time(coalesce(forecast, (SELECT p.forecast FROM skill.policy AS p)))
    WINDOW in_order AS (
        PARTITION BY forecaster
        ORDER BY
            question_id COLLATE "C", forecast_at NULLS FIRST, row_serial, row_label COLLATE "C",
            probability, outcome, resolved_at
        ROWS CURRENT ROW
    )
    UNION ALL
    SELECT * FROM skill._timed_rows(forecast, lead_days, choices)
    WHERE num_nulls(shortcut) = 1
        AND skill._goes_by_time(coalesce(forecast, (SELECT p.forecast FROM skill.policy AS p)))
    UNION ALL
    SELECT * FROM (
        SELECT
            row_serial, row_label, forecaster, question_id, topic, probability, outcome,
            forecast_at, resolved_at, fate, question_key, stands_from, stands_until, choice
        FROM skill._spans(forecast, lead_days, choices, (shortcut).repeated)
        -- This spares planning it where it is not wanted.
        OFFSET 0
    ) AS timed
    WHERE num_nulls(shortcut) = 0 AND skill._goes_by_time(forecast)
$$;

COMMENT ON FUNCTION skill._faultless IS
'Resolved rows without a fault. fate is scored for the last that counts on its question, updated for
those that counted before it, and else the reason. Only under "average" does a row stand for less
than the whole life, from 0 to 1, and have a question_key, which a row without a question has too.
Under "latest" and "first", a shortcut leaves out rows that need no choosing, or cannot be chosen.';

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

-- file: series/series_warnings
CREATE OR REPLACE FUNCTION skill.series_warnings(
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    series_error text DEFAULT NULL,
    min_questions integer DEFAULT NULL,
    series text DEFAULT NULL
)
RETURNS TABLE (warning text, detail text)
LANGUAGE sql STABLE
SET jit = off
AS $$
    WITH slice AS NOT MATERIALIZED (
        SELECT * FROM skill._series_rows(series_error) AS r
        WHERE r.actual IS NOT NULL
            AND (series_warnings.horizon IS NULL OR r.horizon = series_warnings.horizon)
            AND skill._in_slice(r.target_at, r.series, since, until, series_warnings.series)
    ),
    ranked AS NOT MATERIALIZED (
        SELECT * FROM slice
        WHERE fault IS NULL AND (forecaster, series) IN (
            SELECT forecaster, series
            FROM skill.series_leaderboard_for(horizon => series_warnings.horizon,
                since => since, until => until, series_error => series_error,
                min_questions => min_questions))
    ),
    -- All forecasts of one target are divided by the same actual.
    targets AS (
        SELECT
            forecaster, series, target_at, sum(error) AS error, sum(naive_error) AS naive_error,
            sum(sum(error)) OVER model AS all_error,
            sum(sum(naive_error)) OVER model AS all_naive_error,
            count(*) OVER model - 1 AS others
        FROM ranked
        WHERE coalesce(series_error, (SELECT p.series_error FROM skill.policy AS p)) = 'mape'
        GROUP BY forecaster, series, target_at
        WINDOW model AS (PARTITION BY forecaster, series)
    ),
    covered AS (
        SELECT series, forecaster, array_agg(DISTINCT horizon) AS horizons
        FROM ranked
        GROUP BY series, forecaster
    ),
    findings (position, warning, advice, finding) AS (
        SELECT
            1, 'zero_actuals', 'MAPE leaves out rows whose actual is 0: try --error mae',
            format('%s (%s of %s rows left out)', skill._visible(series),
                count(*) FILTER (WHERE fault = 'zero_actual'), count(*))
        FROM slice
        GROUP BY series
        HAVING count(*) FILTER (WHERE fault = 'zero_actual') >= count(*) / 10.0
        UNION ALL
        SELECT
            2, 'one_row_decides', 'MAPE swells where an actual is near 0: try --error mae',
            format('%s on %s (skill %s without %s)',
                skill._visible(forecaster), skill._visible(series),
                coalesce(to_char(
                    skill.skill_score(all_error - error, all_naive_error - naive_error),
                    'FMS9999999990.000'), 'undefined'),
                to_char(timezone('UTC', target_at), 'YYYY-MM-DD HH24:MI "UTC"'))
        FROM targets
        -- More than all the other targets together, and than ten times their mean.
        WHERE others >= 2 AND (error + naive_error) * least(1, others / 10.0)
            > all_error + all_naive_error - error - naive_error
        UNION ALL
        SELECT
            3, 'different_horizons', 'skill depends on the horizon: compare models at one',
            format('%s (%s)', skill._visible(series), coalesce('try --horizon ' || (
                SELECT min(h) FROM (
                    SELECT unnest(c.horizons) AS h FROM covered AS c WHERE c.series = covered.series
                ) AS each GROUP BY h HAVING count(*) > 1 ORDER BY count(*) DESC, h LIMIT 1
            ), 'no two models share one'))
        FROM covered
        GROUP BY series
        HAVING count(DISTINCT horizons) > 1
        UNION ALL
        SELECT
            4, 'last_observed_copies_actual',
            'the random walk then makes no error: store the last value known at forecast_at',
            format('%s on %s (equal in all %s rows)',
                skill._visible(forecaster), skill._visible(series), count(*))
        FROM slice
        GROUP BY forecaster, series
        HAVING bool_and(last_observed = actual) AND min(actual) <> max(actual)
        UNION ALL
        SELECT
            5, 'last_observed_varies', 'it should be the one last value known at forecast_at',
            format('%s on %s (origins with several: %s)',
                skill._visible(forecaster), skill._visible(series), count(*))
        FROM (
            SELECT forecaster, series FROM slice
            GROUP BY forecaster, series, forecast_at
            HAVING min(last_observed) <> max(last_observed)
        ) AS origins
        GROUP BY forecaster, series
    )
    SELECT
        warning,
        skill._first_five(array_agg(finding ORDER BY finding COLLATE "C")) || '; ' || advice
    FROM findings
    GROUP BY position, warning, advice
    ORDER BY position
$$;

COMMENT ON FUNCTION skill.series_warnings IS
'What could mislead a reader of skill.series_leaderboard_for, for all series or for one.';

-- file: choices/_choice_fates
CREATE OR REPLACE FUNCTION skill._choice_fates()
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
    fate text,
    option text
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET work_mem = '64MB'
SET enable_nestloop = off
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF NOT skill._has_choices() THEN
        RETURN;
    END IF;

    RETURN QUERY
    WITH fates AS (
        SELECT forecaster, question_id, forecast_at, fault AS fate
        FROM skill._resolved WHERE is_choice AND fault IS NOT NULL
        UNION ALL
        SELECT forecaster, question_id, forecast_at, fate FROM skill._faultless(choices => TRUE)
    )
    SELECT
        f.row_serial, f.row_label, f.forecaster, f.question_id, f.topic, f.probability, f.outcome,
        f.forecast_at, f.resolved_at, fate, f.option
    FROM skill._forecasts() AS f
    -- In an array, NULL equals NULL.
    INNER JOIN fates
        ON ARRAY[f.forecaster, f.question_id] COLLATE "C"
            = ARRAY[fates.forecaster, fates.question_id]
        AND coalesce(f.forecast_at, '-infinity') = coalesce(fates.forecast_at, '-infinity')
    WHERE f.is_choice AND f.is_resolved;
END
$$;

COMMENT ON FUNCTION skill._choice_fates IS
'Each resolved host row that has an option, with the fault or the fate of its whole forecast.';

-- file: scoring/_counted
CREATE OR REPLACE FUNCTION skill._counted(
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    shortcut skill._shortcut DEFAULT NULL,
    choices boolean DEFAULT NULL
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
    is_last boolean,
    question_key text,
    stands_from float8,
    stands_until float8,
    share float8,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at, coalesce((choice).loss, skill.brier_loss(probability, outcome)),
        fate = 'scored', question_key, stands_from, stands_until,
        -- A microsecond of a life that runs to the year 9999 would round to no weight at all.
        greatest(stands_until - stands_from, 1e-18), choice
    FROM (
        -- A source's only forecast on a question counts, with no choosing.
        SELECT
            row_serial, row_label, forecaster, question_id, topic, probability, outcome,
            forecast_at, resolved_at, 'scored'::text AS fate, NULL::text AS question_key,
            0::float8 AS stands_from, 1::float8 AS stands_until, choice
        FROM skill._resolved
        WHERE num_nulls(own_fault) <> 0 AND NOT is_choice AND choices IS NOT TRUE
            AND NOT skill._goes_by_time(forecast)
            AND skill._is_alone(forecaster, question_id, (shortcut).repeated)
        UNION ALL
        SELECT * FROM skill._faultless(forecast, lead_days, shortcut, choices)
        -- In this form, the planner expects many rows to pass, and so hashes rather than sorts.
        WHERE CASE WHEN fate IN ('scored', 'updated') THEN TRUE END
            -- Even on no rows, its window would keep the whole query from running in parallel.
            AND (skill._goes_by_time(forecast)
                OR NOT skill._all_alone((shortcut).repeated, choices))
    ) AS counted
$$;

COMMENT ON FUNCTION skill._counted IS
'Which forecasts count, with their loss and their share of the question: every rank, analysis and
verdict starts here. With all of its arguments given as constants, the shortcut gives the same rows,
faster if all are wanted. choices keeps only choice questions, or if false only yes/no ones.';

-- file: scoring/coverage
CREATE OR REPLACE VIEW skill.coverage AS
WITH fates AS (
    SELECT
        forecaster,
        fate,
        coalesce((choice).host_rows, 1) AS n
    FROM skill._faultless()
    UNION ALL
    SELECT
        forecaster,
        fault AS fate,
        coalesce((choice).host_rows, 1) AS n
    FROM skill._resolved
    WHERE fault IS NOT NULL
    UNION ALL
    SELECT
        forecaster,
        CASE WHEN is_open THEN 'open' ELSE 'other_status' END AS fate,
        1 AS n
    FROM skill._forecasts()
    WHERE is_resolved IS NOT TRUE
    UNION ALL
    SELECT
        forecaster,
        NULL AS fate,
        0 AS n
    FROM skill.source
)

SELECT
    CASE WHEN skill._is_named(forecaster) THEN forecaster END AS forecaster,
    count(*) FILTER (WHERE fate = 'scored') AS scored,
    coalesce(sum(n) FILTER (WHERE fate = 'open'), 0) AS open,
    coalesce(sum(n) FILTER (WHERE fate NOT IN ('scored', 'updated', 'open', 'other_status')), 0)
        AS excluded,
    coalesce(sum(n) FILTER (WHERE fate = 'unattributed'), 0) AS unattributed,
    coalesce(sum(n) FILTER (WHERE fate = 'no_probability'), 0) AS no_probability,
    coalesce(sum(n) FILTER (WHERE fate = 'bad_probability'), 0) AS bad_probability,
    coalesce(sum(n) FILTER (WHERE fate = 'bad_outcome'), 0) AS bad_outcome,
    coalesce(sum(n) FILTER (WHERE fate = 'after_resolution'), 0) AS after_resolution,
    coalesce(sum(n) FILTER (WHERE fate = 'before_cutoff'), 0) AS before_cutoff,
    coalesce(sum(n) FILTER (WHERE fate = 'superseded'), 0) AS superseded,
    coalesce(sum(n) FILTER (WHERE fate = 'other_status'), 0) AS other_status,
    CASE
        WHEN bool_or(skill._is_named(forecaster))
            THEN greatest(
                    (SELECT p.min_questions FROM skill.policy AS p)
                    - count(*) FILTER (WHERE fate = 'scored'),
                    0
                )
    END AS questions_needed,
    coalesce(sum(n) FILTER (WHERE fate = 'void'), 0) AS void,
    coalesce(sum(n) FILTER (WHERE fate = 'after_close'), 0) AS after_close,
    coalesce(sum(n) FILTER (WHERE fate = 'no_time'), 0) AS no_time,
    coalesce(sum(n) FILTER (WHERE fate = 'never_open'), 0) AS never_open,
    coalesce(sum(n) FILTER (WHERE fate = 'replaced'), 0) AS replaced,
    coalesce(sum(n) FILTER (WHERE fate = 'resolved_before_lead'), 0) AS resolved_before_lead,
    coalesce(sum(n) FILTER (WHERE fate = 'after_lead'), 0) AS after_lead,
    coalesce(sum(n) FILTER (WHERE fate IN ('scored', 'updated')), 0) AS updates,
    coalesce(sum(n) FILTER (WHERE fate = 'no_option'), 0) AS no_option,
    coalesce(sum(n) FILTER (WHERE fate = 'no_question'), 0) AS no_question,
    coalesce(sum(n) FILTER (WHERE fate = 'repeated_option'), 0) AS repeated_option,
    coalesce(sum(n) FILTER (WHERE fate = 'bad_sum'), 0) AS bad_sum,
    coalesce(sum(n) FILTER (WHERE fate = 'several_winners'), 0) AS several_winners,
    coalesce(sum(n) FILTER (WHERE fate = 'no_winner'), 0) AS no_winner,
    coalesce(sum(n) FILTER (WHERE fate = 'one_option'), 0) AS one_option
FROM fates
GROUP BY 1;

COMMENT ON VIEW skill.coverage IS 'What became of every host row, by source, ranked or not. Live.';
COMMENT ON COLUMN skill.coverage.forecaster IS 'The source; NULL gathers the unattributed rows.';
COMMENT ON COLUMN skill.coverage.scored IS 'Questions that count.';
COMMENT ON COLUMN skill.coverage.open IS 'Rows whose question is still open.';
COMMENT ON COLUMN skill.coverage.excluded IS
'Resolved rows that do not count: the next seven, void to after_lead, and no_option onwards.';
COMMENT ON COLUMN skill.coverage.unattributed IS 'Rows whose forecaster is NULL or blank.';
COMMENT ON COLUMN skill.coverage.no_probability IS 'Rows whose probability is NULL.';
COMMENT ON COLUMN skill.coverage.bad_probability IS 'Rows with NaN, or a number outside 0..1.';
COMMENT ON COLUMN skill.coverage.bad_outcome IS 'Rows whose outcome is neither yes nor no.';
COMMENT ON COLUMN skill.coverage.after_resolution IS 'Rows made when the answer was known.';
COMMENT ON COLUMN skill.coverage.before_cutoff IS 'Rows resolved by the knowledge cutoff.';
COMMENT ON COLUMN skill.coverage.superseded IS 'Rows of a question on which another row counts.';
COMMENT ON COLUMN skill.coverage.other_status IS 'Rows neither open nor resolved, as if annulled.';
COMMENT ON COLUMN skill.coverage.questions_needed IS 'Scored questions still needed for a rank.';
COMMENT ON COLUMN skill.coverage.void IS 'Rows whose outcome is one that is bound as void.';
COMMENT ON COLUMN skill.coverage.after_close IS 'Rows made when the question had closed.';
COMMENT ON COLUMN skill.coverage.no_time IS 'Rows without a time, or whose question has no end.';
COMMENT ON COLUMN skill.coverage.never_open IS 'Rows of a question that ended before it opened.';
COMMENT ON COLUMN skill.coverage.replaced IS 'Rows that gave way to a later version of the source.';
COMMENT ON COLUMN skill.coverage.resolved_before_lead IS 'Rows resolved by the lead time.';
COMMENT ON COLUMN skill.coverage.after_lead IS 'Rows that did not stand yet at the lead time.';
COMMENT ON COLUMN skill.coverage.updates IS 'The rows behind the scored questions.';
COMMENT ON COLUMN skill.coverage.no_option IS 'Rows without an option, on a choice question.';
COMMENT ON COLUMN skill.coverage.no_question IS 'Rows with an option and no question.';
COMMENT ON COLUMN skill.coverage.repeated_option IS 'Rows of a forecast that has an option twice.';
COMMENT ON COLUMN skill.coverage.bad_sum IS 'Rows of a forecast that does not sum to about 1.';
COMMENT ON COLUMN skill.coverage.several_winners IS 'Rows of a question with two winners or more.';
COMMENT ON COLUMN skill.coverage.no_winner IS 'Rows by which no option happened.';
COMMENT ON COLUMN skill.coverage.one_option IS 'Rows of a question that offers no choice.';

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
    coalesce(row_label, row_serial::text) AS row_key,
    NULL::text AS option
FROM skill._resolved
WHERE fault IS NOT NULL AND NOT is_choice
UNION ALL
SELECT
    forecaster,
    question_id,
    probability,
    outcome,
    forecast_at,
    resolved_at,
    fate AS reason,
    topic,
    coalesce(row_label, row_serial::text) AS row_key,
    option
FROM (
    SELECT
        row_serial,
        row_label,
        forecaster,
        question_id,
        topic,
        probability,
        outcome,
        forecast_at,
        resolved_at,
        fate,
        NULL AS option
    FROM skill._faultless(choices => FALSE)
    UNION ALL
    SELECT c.* FROM skill._choice_fates() AS c
) AS fates
WHERE fate NOT IN ('scored', 'updated');

COMMENT ON VIEW skill.excluded IS
'Every resolved row that is not behind skill.scored, and why. Live.';
COMMENT ON COLUMN skill.excluded.forecaster IS 'The source, if the row names one.';
COMMENT ON COLUMN skill.excluded.question_id IS 'The question.';
COMMENT ON COLUMN skill.excluded.probability IS 'The probability as a fraction, valid or not.';
COMMENT ON COLUMN skill.excluded.outcome IS 'Whether it happened; NULL if neither yes nor no.';
COMMENT ON COLUMN skill.excluded.forecast_at IS 'When the forecast was made.';
COMMENT ON COLUMN skill.excluded.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.excluded.reason IS
'The first that applies of unattributed, void, no_probability, bad_probability, bad_outcome,
after_resolution, after_close, before_cutoff and superseded. "average" and "lead" add no_time,
never_open and replaced, and "lead" resolved_before_lead and after_lead. Choice questions add
no_option, no_question, several_winners, no_winner, one_option, repeated_option and bad_sum.';
COMMENT ON COLUMN skill.excluded.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.excluded.row_key IS 'The key of the host row.';
COMMENT ON COLUMN skill.excluded.option IS 'Its option, if it has one.';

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
    zone text := skill._zone();
    chosen text := (SELECT forecast FROM skill.policy);
    averaged boolean := chosen = 'average';
    -- Where a replaced version's forecasts do not lapse, it would lose merely for being older.
    by_version boolean := NOT skill._goes_by_time(chosen)
        AND EXISTS (SELECT FROM skill._versions WHERE forecaster = ANY (sources));
BEGIN
    RETURN QUERY
    WITH counted AS NOT MATERIALIZED (
        SELECT
            array_position(sources, c.forecaster) AS source,
            question_id COLLATE "C" AS question_id,
            CASE WHEN clustered_by <> 'question'
                THEN skill._period_start(resolved_at, clustered_by, zone) END AS period,
            loss, share, stands_from, stands_until, forecast_at, runs.newest, runs.began, runs.ended
        FROM skill._counted(chosen) AS c
        LEFT JOIN skill._version_runs() AS runs ON by_version AND runs.forecaster = c.forecaster
        WHERE c.forecaster = ANY (sources)
    ),
    whole AS MATERIALIZED (
        SELECT source, question_id, period, loss, forecast_at, newest, began, ended FROM counted
    ),
    courses AS MATERIALIZED (
        SELECT
            source, question_id, period, min(stands_from) AS since, max(stands_until) AS until,
            array_agg(stands_from ORDER BY stands_from) AS starts,
            array_agg(loss ORDER BY stands_from) AS losses,
            array_agg(coalesce(accrued, 0) ORDER BY stands_from) AS accrued
        FROM (
            SELECT *, sum(share * loss) OVER (
                PARTITION BY source, question_id ORDER BY stands_from
                ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
            ) AS accrued
            FROM counted
        ) AS accruing
        GROUP BY source, question_id, period
    ),
    shared AS (
        SELECT
            a.source AS a, b.source AS b, a.question_id, greatest(a.period, b.period) AS period,
            1::float8 AS weight, a.loss AS loss_a, b.loss AS loss_b
        FROM whole AS a
        INNER JOIN whole AS b ON a.question_id = b.question_id AND a.source < b.source
        WHERE NOT averaged AND (NOT by_version OR (a.newest = b.newest AND (
            least(a.forecast_at, b.forecast_at) < greatest(a.began, b.began)
            OR greatest(a.forecast_at, b.forecast_at) > least(a.ended, b.ended))) IS NOT TRUE)
        UNION ALL
        SELECT
            a.source, b.source, a.question_id, greatest(a.period, b.period), upper - lower,
            skill._loss_until(upper, a.starts, a.losses, a.accrued)
            - skill._loss_until(lower, a.starts, a.losses, a.accrued),
            skill._loss_until(upper, b.starts, b.losses, b.accrued)
            - skill._loss_until(lower, b.starts, b.losses, b.accrued)
        FROM courses AS a
        INNER JOIN courses AS b ON a.question_id = b.question_id AND a.source < b.source
        CROSS JOIN LATERAL (
            SELECT greatest(a.since, b.since) AS lower, least(a.until, b.until) AS upper) AS overlap
        WHERE averaged AND lower < upper
    ),
    by_cluster AS MATERIALIZED (
        SELECT
            a, b, count(*) AS n, sum(weight) AS weight,
            sum(loss_a) AS loss_a, sum(loss_b) AS loss_b, sum(loss_a - loss_b) AS gap
        FROM shared
        -- A question that is in no period is a cluster of its own.
        GROUP BY a, b, period, CASE WHEN period IS NULL THEN question_id END
    ),
    centred AS (
        SELECT *, gap - weight * sum(gap) OVER pair / sum(weight) OVER pair AS residual
        FROM by_cluster
        WINDOW pair AS (PARTITION BY a, b)
    )
    SELECT
        sources[a], sources[b], sum(n)::bigint,
        sum(loss_a) / sum(weight), sum(loss_b) / sum(weight), sum(gap) / sum(weight),
        sqrt(sum(residual ^ 2) * count(*) / nullif(count(*) - 1, 0)) / sum(weight),
        count(*),
        -- Kish's effective number, less one: a few large clusters are few, however many small
        -- ones there are beside them. Equal clusters give the usual clusters - 1, rounding or not.
        floor(sum(weight) ^ 2 / sum(weight ^ 2) * (1 + 1e-12))::bigint - 1
    FROM centred
    GROUP BY a, b;
END
$$;

COMMENT ON FUNCTION skill._paired_differences IS
'For each pair that shares a question, in the order given: the mean difference of their losses, and
its cluster-robust standard error. Under "average", both are over the time in which both stood.';

-- file: analysis/log_scores
CREATE OR REPLACE VIEW skill.log_scores AS
WITH answers AS (
    SELECT
        forecaster,
        (choice).family AS family,
        (choice).options AS options,
        count(*) FILTER (WHERE is_last) AS n,
        sum(share * skill.log_loss(probability, outcome IS NOT FALSE)) AS covered_loss,
        sum(is_last::integer - share) AS gap,
        count(*) FILTER (
            WHERE skill.log_loss(probability, outcome IS NOT FALSE) = skill.log_loss(0, TRUE)
        ) AS clipped
    FROM skill._counted()
    GROUP BY forecaster, outcome, (choice).family, (choice).options, (choice).answer
),

referenced AS (
    SELECT
        *,
        skill.log_loss(CASE
            WHEN sum(n) OVER own < (SELECT p.min_questions FROM skill.policy AS p) AND options > 0
                THEN 1 / options::float8
            ELSE n / (sum(n) OVER own)::float8
        END, TRUE) AS on_each
    FROM answers
    WINDOW own AS (PARTITION BY forecaster, family)
),

means AS (
    SELECT
        forecaster,
        sum(n)::bigint AS n,
        sum(covered_loss + gap * on_each) / sum(n) AS log_loss,
        sum(n * on_each) / sum(n) AS reference_log_loss,
        sum(clipped)::bigint AS clipped
    FROM referenced
    GROUP BY forecaster
)

SELECT
    forecaster,
    n,
    log_loss,
    reference_log_loss,
    skill.skill_score(log_loss, reference_log_loss) AS log_skill,
    clipped
FROM means
ORDER BY log_skill DESC NULLS LAST, forecaster COLLATE "C" ASC;

COMMENT ON VIEW skill.log_scores IS 'Every source by the log score. No verdict uses it. Live.';
COMMENT ON COLUMN skill.log_scores.forecaster IS 'The source.';
COMMENT ON COLUMN skill.log_scores.n IS 'Scored questions.';
COMMENT ON COLUMN skill.log_scores.log_loss IS
'The mean of skill.log_loss. Lower is better. Time that is not covered scores as the reference.';
COMMENT ON COLUMN skill.log_scores.reference_log_loss IS
'The same for the source''s own base rate, whatever the policy''s reference.';
COMMENT ON COLUMN skill.log_scores.log_skill IS '1 - log_loss / reference_log_loss.';
COMMENT ON COLUMN skill.log_scores.clipped IS 'Forecasts that gave what happened 1e-6 or less.';

-- file: choices/_counted_options
CREATE OR REPLACE FUNCTION skill._counted_options(forecast text DEFAULT NULL)
RETURNS TABLE (
    forecaster text,
    question_id text,
    option text,
    probability float8,
    outcome boolean,
    forecast_at timestamptz,
    resolved_at timestamptz,
    is_last boolean,
    question_key text,
    stands_from float8,
    stands_until float8,
    share float8
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF NOT skill._has_choices() THEN
        RETURN;
    END IF;

    RETURN QUERY
    SELECT
        c.forecaster, c.question_id, s.option, s.probability, s.outcome, forecast_at, resolved_at,
        is_last, question_key, stands_from, stands_until, share
    FROM skill._counted(_counted_options.forecast, choices => TRUE) AS c
    INNER JOIN skill._said AS s
        ON (s.forecaster, s.question_id, s.made)
        = (c.forecaster, c.question_id, coalesce(c.forecast_at, '-infinity'));
END
$$;

COMMENT ON FUNCTION skill._counted_options IS
'The choice forecasts of skill._counted, as a yes/no forecast of each option. Half the sum of their
Brier losses is the forecast''s loss.';

-- file: scoring/_averaged
CREATE OR REPLACE FUNCTION skill._averaged(choices boolean)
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
    time_covered float8,
    updates bigint,
    choice skill._choice
)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    shortcut skill._shortcut := (SELECT skill._find_shortcut('average'));
    kind boolean := coalesce(choices, nullif(skill._has_choices(), TRUE));
BEGIN
    RETURN QUERY
    SELECT
        min(row_serial) FILTER (WHERE is_last),
        min(row_label) FILTER (WHERE is_last),
        forecaster,
        min(question_id) FILTER (WHERE is_last),
        min(topic) FILTER (WHERE is_last),
        sum(share * skill._flushed(probability)) / sum(share),
        bool_or(outcome),
        min(forecast_at),
        min(resolved_at),
        sum(share * loss) / sum(share),
        -- Each forecast stands until the next. Unlike a sum, this cannot round to more than 1.
        max(stands_until) - min(stands_from),
        sum(coalesce((choice).host_rows, 1)),
        -- The planner takes array_agg to need so much memory that it would sort again.
        (min(ARRAY[choice]) FILTER (WHERE outcome IS NULL AND is_last))[1]
    FROM skill._counted('average', NULL, shortcut, kind)
    GROUP BY question_key, forecaster;
END
$$;

COMMENT ON FUNCTION skill._averaged IS 'The rows of skill._scored under "average".';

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
                WHEN d.n IS NULL THEN 'they share no scored question' || CASE
                    WHEN (SELECT forecast = 'average' FROM skill.policy) OR (
                        SELECT count(*) > count(DISTINCT newest) FROM skill._versions
                        WHERE forecaster IN (a.name, b.name)
                    ) THEN ' at the same time' ELSE '' END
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

-- file: analysis/_bins
CREATE OR REPLACE FUNCTION skill._bins(source text, bins integer, with_choices boolean)
RETURNS TABLE (
    forecaster text,
    bin integer,
    n bigint,
    effective_n float8,
    weight float8,
    yes float8,
    mean_probability float8,
    loss float8,
    ended bigint,
    ended_yes bigint
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF (bins BETWEEN 1 AND 1000) IS NOT TRUE THEN
        RAISE 'bins must be from 1 to 1000, not %', bins USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    -- Updates of one question are one observation. Rows without a key are a question each.
    WITH cells AS (
        SELECT
            forecaster,
            -- In binary, 0.29 * 100 falls just short of 29, the edge on which 0.29 belongs.
            least(floor(probability * bins + 1e-9)::integer + 1, bins) AS bin,
            outcome::integer AS yes,
            CASE WHEN question_key IS NULL THEN count(*) ELSE 1 END AS n,
            sum(share) AS weight,
            -- As in skill.brier_loss, a probability whose square would underflow is zero.
            sum(share * CASE WHEN probability < 1e-30 THEN 0 ELSE probability END) AS said,
            sum(share * loss) AS loss,
            count(*) FILTER (WHERE is_last) AS ended
        FROM (
            SELECT
                forecaster, question_key, NULL AS option, probability, outcome, is_last, share, loss
            FROM skill._counted(choices => FALSE)
            UNION ALL
            SELECT forecaster, question_key, option, probability, outcome, is_last, share, NULL
            FROM skill._counted_options() WHERE with_choices
        ) AS said
        WHERE source IS NULL OR forecaster = source
        GROUP BY 1, 2, outcome, question_key, CASE WHEN question_key IS NOT NULL THEN option END
    )
    SELECT
        forecaster, bin, sum(n)::bigint, sum(weight) ^ 2 / sum(weight ^ 2 / n), sum(weight),
        sum(weight * yes), sum(said) / sum(weight), sum(loss),
        sum(ended)::bigint, sum(ended * yes)::bigint
    FROM cells
    GROUP BY forecaster, bin;
END
$$;

COMMENT ON FUNCTION skill._bins IS
'Counted forecasts of one source, or of all, in equal bins of probability numbered from 1, each
weighted by its share. n questions had one there, and ended had their last. effective_n is Kish''s.';

-- file: choices/_ranked_probability
CREATE OR REPLACE FUNCTION skill._ranked_probability()
RETURNS TABLE (forecaster text, n bigint, rps float8)
LANGUAGE sql STABLE
SET work_mem = '64MB'
SET enable_nestloop = off
SET jit = off
AS $$
    WITH said AS MATERIALIZED (SELECT * FROM skill._counted_options()),
    places AS (
        SELECT question_id, option, CASE
            WHEN min(option_order) = max(option_order) THEN min(option_order)
        END AS place
        FROM skill._forecasts()
        WHERE is_choice AND is_resolved AND (question_id, option) IN (
            SELECT question_id, option FROM said)
        GROUP BY question_id, option
    ),
    ordered AS (
        SELECT question_id, count(*) - 1 AS steps FROM places
        GROUP BY question_id HAVING count(DISTINCT place) = count(*)
    ),
    errors AS (
        SELECT
            forecaster, outcome, is_last, share, steps,
            sum(probability - outcome::integer) OVER one_forecast AS so_far
        FROM said
        INNER JOIN places USING (question_id, option)
        INNER JOIN ordered USING (question_id)
        -- The same questions as the Brier beside it.
        WHERE isfinite(forecast_at) OR (SELECT p.reference <> 'known' FROM skill.policy AS p)
        WINDOW one_forecast AS (
            PARTITION BY question_id COLLATE "C", forecaster COLLATE "C", forecast_at
            ORDER BY place)
    )
    SELECT
        forecaster, count(*) FILTER (WHERE outcome AND is_last),
        sum(share * skill.brier_loss(abs(so_far), FALSE) / steps)
        / sum(share) FILTER (WHERE outcome)
    FROM errors
    GROUP BY forecaster
$$;

COMMENT ON FUNCTION skill._ranked_probability IS
'Each source''s mean ranked probability score, on the n questions whose options have an order.';

-- file: published/_published_losses
CREATE OR REPLACE FUNCTION skill._published_losses()
RETURNS TABLE (
    ensemble text,
    forecaster text,
    outcome boolean,
    choice skill._choice,
    loss float8,
    time_covered float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := (SELECT p FROM skill.policy AS p);
    averaged boolean := policy.forecast = 'average';
    ahead interval := policy.lead_days * interval '24 hours';
    with_choices boolean := skill._has_choices();
BEGIN
    IF NOT EXISTS (SELECT FROM skill._published) THEN
        RETURN;
    END IF;
    PERFORM skill._require('the published score', 'question');

    RETURN QUERY
    WITH began AS (
        SELECT question_id, min(published_at) AS began FROM skill._published GROUP BY question_id
    ),
    -- As in skill._spans, but a question stays on the record whatever becomes of its sources' rows.
    lives AS (
        SELECT
            began.question_id, began,
            CASE WHEN NOT bool_or(is_choice) AND bool_or(outcome) = bool_and(outcome)
                THEN bool_or(outcome) END AS outcome,
            (array_agg(choice) FILTER (WHERE is_choice))[1] AS choice,
            min(opened_at) FILTER (WHERE isfinite(opened_at)) AS opened,
            min(forecast_at) FILTER (WHERE isfinite(forecast_at) AND fault IS NULL) AS answered,
            min(closes_at) FILTER (WHERE isfinite(closes_at)) AS closed,
            min(resolved_at) FILTER (WHERE isfinite(resolved_at)) AS resolved
        FROM skill._resolved AS r
        INNER JOIN began ON began.question_id = r.question_id COLLATE "default"
        GROUP BY began.question_id, began
    ),
    questions AS (
        SELECT
            question_id, outcome, choice, began,
            coalesce(opened, least(answered, began)) AS opens,
            coalesce(opened, answered) AS opens_for_sources,
            coalesce(closed, resolved) AS closes,
            least(closed, resolved, 'infinity') AS ends
        FROM lives
        WHERE num_nonnulls(outcome, (choice).winner) <> 0
    ),
    said AS (
        SELECT
            question_id, probability, opens, closes,
            -- A winner that was not named then had no chance.
            CASE WHEN outcome IS NULL THEN jsonb_build_object((choice).winner, 0) || by_option END
                AS by_option,
            greatest(published_at, opens) AS begins,
            lead(published_at, 1, ends) OVER in_order AS until,
            lag(id) OVER in_order IS NULL AS is_first,
            lead(id) OVER in_order IS NULL AS is_last
        FROM skill._published INNER JOIN questions USING (question_id)
        -- A figure counts only if its question resolved as the kind that it was published as.
        WHERE published_at < ends AND num_nulls(outcome, probability) <> 1
        WINDOW in_order AS (PARTITION BY question_id ORDER BY id)
    ),
    published AS (
        SELECT question_id, probability, by_option, share
        FROM said, LATERAL (
            SELECT CASE policy.forecast
                WHEN 'latest' THEN is_last::integer
                WHEN 'first' THEN is_first::integer
                WHEN 'lead' THEN (begins <= closes - ahead AND closes - ahead < until)::integer
                ELSE skill._share_of(opens, closes, begins, until)
            END AS share) AS stood
        WHERE share > 0
    ),
    -- The rivals start when the record does, so that all three are scored on the same time.
    rivals AS (
        SELECT
            q.question_id, option, forecaster, skill._flushed(probability) AS probability,
            greatest(early + stands_from * (1 - early), unpublished) AS stands_from,
            early + stands_until * (1 - early) AS stands_until
        FROM (
            SELECT question_id, NULL AS option, forecaster, probability, stands_from, stands_until
            FROM skill._counted(policy.forecast, policy.lead_days, choices => FALSE)
            UNION ALL
            SELECT question_id, option, forecaster, probability, stands_from, stands_until
            FROM skill._counted_options() WHERE with_choices
        ) AS c
        INNER JOIN (
            SELECT
                question_id,
                CASE WHEN averaged THEN skill._share_of(opens, closes, opens, opens_for_sources)
                    ELSE 0 END AS early,
                CASE WHEN averaged THEN skill._share_of(opens, closes, opens, began)
                    ELSE 0 END AS unpublished
            FROM questions
        ) AS q ON q.question_id = c.question_id COLLATE "default"
        WHERE forecaster NOT IN (SELECT forecaster FROM skill.source WHERE kind = 'reference')
            AND early + stands_until * (1 - early) > unpublished
    ),
    -- The mean of everyone moves whenever a forecast starts or stops standing.
    everyone AS (
        SELECT
            question_id, option,
            sum(sum(step * probability)) OVER so_far / nullif(sum(sum(step)) OVER so_far, 0)
                AS probability,
            lead(at) OVER so_far - at AS share
        FROM rivals, LATERAL (VALUES (stands_from, 1), (stands_until, -1)) AS event (at, step)
        GROUP BY question_id, option, at
        WINDOW so_far AS (PARTITION BY question_id, option ORDER BY at)
    )
    SELECT
        ensemble, forecaster, outcome, choice,
        sum(share * coalesce(
            skill.brier_loss(probability, outcome),
            skill.brier_loss(probability, option = (choice).winner) / 2)),
        least(sum(share) FILTER (WHERE option IS NOT DISTINCT FROM (choice).winner), 1)
    FROM (
        SELECT
            'published' AS ensemble, NULL AS forecaster, question_id, NULL AS option, probability,
            share
        FROM published WHERE by_option IS NULL
        UNION ALL
        SELECT 'published', NULL, question_id, key, value::float8, share
        FROM published, jsonb_each(by_option) WHERE with_choices
        UNION ALL
        SELECT 'everyone_equally', NULL, * FROM everyone WHERE probability IS NOT NULL
        UNION ALL
        SELECT
            'best_in_hindsight', forecaster, question_id, option, probability,
            stands_until - stands_from
        FROM rivals
    ) AS forecasts
    INNER JOIN questions USING (question_id)
    WHERE question_id IN (SELECT question_id FROM published)
    GROUP BY ensemble, forecaster, question_id, outcome, choice;
END
$$;

COMMENT ON FUNCTION skill._published_losses IS
'A row for each question on which a published figure counts: for it, for the mean of everyone, and
for each source. loss is over the time covered alone, as in skill._ranked_rows.';

-- file: scoring/_scored
CREATE OR REPLACE FUNCTION skill._scored(
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    shortcut skill._shortcut DEFAULT NULL,
    choices boolean DEFAULT NULL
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
    time_covered float8,
    updates bigint,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        row_serial, row_label, forecaster, question_id, topic, probability, outcome,
        forecast_at, resolved_at, loss, time_covered, updates, choice
    FROM (
        SELECT
            row_serial, row_label, forecaster, question_id, topic, probability, outcome,
            forecast_at, resolved_at, loss, stands_until - stands_from AS time_covered,
            coalesce((choice).host_rows, 1)::bigint AS updates, choice, FALSE AS averaged
        FROM skill._counted(forecast, lead_days, shortcut, choices)
        UNION ALL
        SELECT *, TRUE FROM skill._averaged(choices)
    ) AS either
    -- Asked inside each branch, this would cost every row another step of the plan.
    WHERE averaged = (
        coalesce(forecast, (SELECT p.forecast FROM skill.policy AS p)) = 'average'
        -- Where each answer is one forecast, that is its mean.
        AND NOT skill._all_alone((shortcut).repeated, choices))
$$;

COMMENT ON FUNCTION skill._scored IS
'skill._counted as one row for each source and question. A NULL argument means the policy''s.';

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
        rate,
        -- Exactly 0 and 1, so that rounding never leaves the rate outside its own interval.
        CASE WHEN rate = 0 THEN 0 ELSE (centre - margin) / (b.effective_n + z ^ 2) END,
        CASE WHEN rate = 1 THEN 1 ELSE (centre + margin) / (b.effective_n + z ^ 2) END
    FROM
        skill._bins(calibration.forecaster, bins, with_choices => TRUE) AS b,
        LATERAL (SELECT b.yes / b.weight AS rate) AS observed,
        LATERAL (
            SELECT
                b.effective_n * rate + z ^ 2 / 2 AS centre,
                z * sqrt(b.effective_n * rate * (1 - rate) + z ^ 2 / 4) AS margin
        ) AS wilson
    ORDER BY b.bin;
END
$$;

COMMENT ON FUNCTION skill.calibration IS
'What a source said against how often it happened, for each bin [bin_low, bin_high) that it used.
The last bin includes 1. rate_low to rate_high is Wilson''s interval at the policy''s confidence.
Under "average", a forecast weighs as long as it stood, and n counts questions that had one there.
Each option of a choice question counts as one forecast.';

-- file: published/published_score
CREATE OR REPLACE VIEW skill.published_score AS
WITH answers AS (
    SELECT
        ensemble,
        forecaster,
        (choice).family AS family,
        (choice).options AS options,
        count(*) AS n,
        sum(loss) AS loss,
        sum(1 - time_covered) AS gap
    FROM skill._published_losses()
    GROUP BY ensemble, forecaster, outcome, (choice).family, (choice).options, (choice).answer
),

-- Yes and no are one more family, which always has enough questions.
referenced AS (
    SELECT
        *,
        skill._base_rate_loss(
            n, sum(n) OVER own, sum(n * n) OVER own, options,
            options IS NULL OR sum(n) OVER own >= (SELECT p.min_questions FROM skill.policy AS p)
        ) AS on_each
    FROM answers
    WINDOW own AS (PARTITION BY ensemble, forecaster, family)
),

scores AS (
    SELECT
        ensemble,
        forecaster,
        sum(n)::bigint AS n,
        sum(gap) AS gap,
        sum(loss + gap * on_each) / sum(n) AS brier,
        sum(n * on_each) / sum(n) AS reference_brier,
        array_position('{published,everyone_equally,best_in_hindsight}', ensemble) AS place,
        max(sum(n)) OVER (PARTITION BY ensemble) AS most
    FROM referenced
    GROUP BY ensemble, forecaster
)

SELECT DISTINCT ON (place)
    ensemble,
    forecaster,
    n,
    brier,
    reference_brier,
    skill.skill_score(brier, reference_brier) AS skill,
    1 - gap / n AS time_covered
FROM scores
-- A source that answered only a few easy questions is not the best.
WHERE n >= 0.9 * most
ORDER BY place, brier, forecaster COLLATE "C";

COMMENT ON VIEW skill.published_score IS
'skill.published, scored as a source is under the policy''s forecast, and its two rivals. Live.';
COMMENT ON COLUMN skill.published_score.ensemble IS
'published; everyone_equally, the mean of all sources but references; or best_in_hindsight.';
COMMENT ON COLUMN skill.published_score.forecaster IS
'The best source, among those with at least 90% as many of these questions as the most active.';
COMMENT ON COLUMN skill.published_score.n IS
'The questions on which a published figure counts; for the best source, those that it answered.';
COMMENT ON COLUMN skill.published_score.brier IS 'The mean loss, as on the leaderboard.';
COMMENT ON COLUMN skill.published_score.reference_brier IS 'That of those questions'' base rate.';
COMMENT ON COLUMN skill.published_score.skill IS '1 - brier / reference_brier.';
COMMENT ON COLUMN skill.published_score.time_covered IS
'The mean share of a question''s life for which a forecast stood; 1 unless under "average".';

-- file: analysis/decomposition_for
CREATE OR REPLACE FUNCTION skill.decomposition_for(bins integer DEFAULT 10)
RETURNS TABLE (
    forecaster text,
    n bigint,
    brier float8,
    reliability float8,
    resolution float8,
    uncertainty float8,
    within_bins float8,
    left_out bigint
)
LANGUAGE sql STABLE
AS $$
    WITH said AS (
        SELECT * FROM skill._bins(NULL, bins, with_choices => FALSE)
    ),
    sources AS (
        SELECT
            forecaster,
            sum(ended)::bigint AS n,
            sum(ended_yes) / sum(ended)::float8 AS base_rate,
            sum(ended) - sum(weight) AS gap,
            sum(ended_yes) - sum(yes) AS gap_on_yes
        FROM said
        GROUP BY forecaster
    ),
    binned AS (
        SELECT forecaster, weight, yes, mean_probability, loss FROM said
        UNION ALL
        -- Time that is not covered is one more bin, which says the base rate.
        SELECT
            forecaster, gap, gap_on_yes, base_rate,
            skill._reference_loss(gap, gap_on_yes, base_rate)
        FROM sources
        WHERE gap > 1e-9
    ),
    sums AS (
        SELECT
            forecaster,
            base_rate,
            n,
            sum(loss) AS loss,
            sum(weight * (mean_probability - yes / weight) ^ 2) AS reliability,
            sum(weight * (yes / weight - base_rate) ^ 2) AS between_bins,
            -- Murphy's terms add up to the loss of forecasts rounded to their bin's mean. What the
            -- unrounded ones gain on that is resolution too, and makes the sum exact.
            sum(skill._reference_loss(weight, yes, mean_probability) - loss) AS within_bins
        FROM binned INNER JOIN sources USING (forecaster)
        GROUP BY forecaster, base_rate, n
    )
    SELECT
        forecaster, coalesce(n, 0), loss / n, reliability / n, (between_bins + within_bins) / n,
        base_rate * (1 - base_rate), within_bins / n, coalesce(left_out, 0)
    FROM sums
    FULL JOIN (
        SELECT forecaster, count(*) AS left_out FROM skill._scored(choices => TRUE) GROUP BY 1
    ) AS choices USING (forecaster)
    ORDER BY forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.decomposition_for IS 'skill.decomposition with another number of bins.';

-- file: choices/_known_choices
CREATE OR REPLACE FUNCTION skill._known_choices(forecast text, lead_days integer)
RETURNS TABLE (
    row_serial numeric,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    forecast_at timestamptz,
    resolved_at timestamptz,
    loss float8,
    time_covered float8,
    reference_loss float8,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- The events are those of skill._known_rates. Every option's count starts at 1.
    WITH events AS (
        SELECT s.*, event.*, 1 + count(*) FILTER (WHERE event.resolves) OVER (
            PARTITION BY s.forecaster COLLATE "C", (s.choice).answer
            ORDER BY event.at, event.resolves ROWS UNBOUNDED PRECEDING
        ) AS alike
        FROM
            skill._scored(forecast, lead_days, choices => TRUE) AS s,
            LATERAL (VALUES (s.forecast_at, FALSE), (s.resolved_at, TRUE)) AS event (at, resolves)
        WHERE isfinite(event.at)
    ),
    rated AS (
        -- A count that rises to c adds 2c - 1 to the sum of squares.
        SELECT *, skill._family_loss(
            alike,
            (choice).options + sum(resolves::integer) OVER so_far,
            (choice).options + sum(resolves::integer * (2 * alike - 1)::float8) OVER so_far
        ) AS reference_loss
        FROM events
        WINDOW so_far AS (
            PARTITION BY forecaster COLLATE "C", (choice).family
            ORDER BY at, resolves ROWS UNBOUNDED PRECEDING)
    )
    SELECT
        row_serial, forecaster, question_id, topic, probability, forecast_at, resolved_at,
        loss, time_covered, reference_loss, choice
    FROM rated
    WHERE NOT resolves
$$;

COMMENT ON FUNCTION skill._known_choices IS
'Scored choice questions that have a forecast time, with the loss of the rates that their source
knew by then.';

-- file: replay/_past_questions
CREATE OR REPLACE VIEW skill._past_questions AS
WITH latest AS (
    SELECT
        forecaster,
        question_id,
        NULL AS option,
        probability,
        outcome,
        forecast_at,
        resolved_at
    FROM skill._scored('latest', choices => FALSE)
    UNION ALL
    SELECT
        forecaster,
        question_id,
        option,
        probability,
        outcome,
        forecast_at,
        resolved_at
    FROM skill._counted_options('latest')
),

answers AS (
    SELECT
        *,
        min(resolved_at) OVER (PARTITION BY question_id) AS known_at
    FROM latest
    WHERE question_id IS NOT NULL AND isfinite(resolved_at)
)

SELECT
    timezone('UTC', answers.known_at)::date - date '2000-01-01' AS day,
    CASE WHEN answers.option IS NOT NULL THEN answers.question_id END AS option_of,
    bool_or(answers.outcome) AS outcome,
    array_agg(answers.forecaster) AS forecasters,
    array_agg(answers.probability) AS probabilities
FROM answers
LEFT JOIN skill.source ON answers.forecaster = source.forecaster
WHERE source.kind IS DISTINCT FROM 'reference'
    AND (answers.forecast_at < answers.known_at) IS NOT FALSE
GROUP BY answers.question_id, answers.known_at, answers.option
HAVING bool_or(answers.outcome) = bool_and(answers.outcome);

COMMENT ON VIEW skill._past_questions IS
'What an ensemble could have been made of on each question with one outcome, or on each of its
options. Days count from 2000.';

-- file: scoring/_known_rates
CREATE OR REPLACE FUNCTION skill._known_rates(
    forecast text, lead_days integer, shortcut skill._shortcut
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
    time_covered float8,
    known_rate float8
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- A question is two events: it is forecast, and later it is resolved. In time order, a running
    -- count of resolutions is what the source knew. At the same instant the forecast comes first.
    WITH events AS (
        SELECT
            s.*,
            event.resolves,
            (count(*) FILTER (WHERE event.resolves AND s.outcome) OVER so_far + 1)::float8
            / (count(*) FILTER (WHERE event.resolves) OVER so_far + 2) AS known_rate
        FROM
            skill._scored(forecast, lead_days, shortcut, choices => FALSE) AS s,
            LATERAL (VALUES (s.forecast_at, FALSE), (s.resolved_at, TRUE)) AS event (at, resolves)
        WHERE isfinite(event.at)
        WINDOW so_far AS (
            PARTITION BY s.forecaster ORDER BY event.at, event.resolves ROWS UNBOUNDED PRECEDING
        )
    )
    SELECT
        row_serial, forecaster, question_id, topic, probability, outcome, forecast_at, resolved_at,
        loss, time_covered, known_rate
    FROM events
    WHERE NOT resolves
$$;

COMMENT ON FUNCTION skill._known_rates IS
'Scored yes/no rows that have a forecast time, with the base rate that their source knew by then.';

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
    coalesce(row_label, row_serial::text) AS row_key,
    time_covered,
    updates,
    (choice).winner AS option,
    (choice).options AS options
FROM skill._scored();

COMMENT ON VIEW skill.scored IS
'What counts for each source and question: one forecast or, under "average", their mean. Live.';
COMMENT ON COLUMN skill.scored.forecaster IS 'The source.';
COMMENT ON COLUMN skill.scored.question_id IS 'The question; NULL makes the row its own question.';
COMMENT ON COLUMN skill.scored.probability IS
'The probability given to YES, or to the option that happened, weighted by time.';
COMMENT ON COLUMN skill.scored.outcome IS 'Whether it happened; NULL for a choice question.';
COMMENT ON COLUMN skill.scored.forecast_at IS 'When the first forecast behind it was made.';
COMMENT ON COLUMN skill.scored.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.scored.loss IS
'(probability - outcome)^2, or half the sum of that over the options, weighted by time.';
COMMENT ON COLUMN skill.scored.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.scored.row_key IS 'The key of the last host row behind it.';
COMMENT ON COLUMN skill.scored.time_covered IS
'The share of the question''s life for which a forecast stood; 1 unless under "average".';
COMMENT ON COLUMN skill.scored.updates IS
'The host rows behind it; for a yes/no question, 1 unless under "average".';
COMMENT ON COLUMN skill.scored.option IS 'The option that happened; NULL for a yes/no question.';
COMMENT ON COLUMN skill.scored.options IS 'How many options a choice question has.';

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
        SELECT was.series, coalesce(r.resolved_at, r.forecast_at) AS at, r.row_serial
        FROM unnest(retired) AS was, skill._scored() AS r
        WHERE NOT was.is_series AND r.forecaster = name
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
        fresh_after = ends.at, fresh_after_row = ends.row_serial, n = 0, merit = 0, log_weight = 0,
        final_n = NULL, final_loss = NULL, skill = NULL, skill_low = NULL, skill_high = NULL,
        window_skill = NULL, window_low = NULL, window_high = NULL, evidence = NULL
    FROM ends
    WHERE s.forecaster = name AND s.series = ends.series;

    IF NOT (has_times OR skill._has_serial_key())
        AND EXISTS (SELECT FROM unnest(retired) WHERE NOT is_series)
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
CREATE OR REPLACE FUNCTION skill._question_records(forecast text, lead_days integer)
RETURNS TABLE (forecaster text, questions bytea, ordered boolean, with_choices boolean)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
AS $$
#variable_conflict use_column
DECLARE
    has_choices boolean := skill._has_choices();
    shortcut skill._shortcut := (SELECT skill._find_shortcut(forecast));
BEGIN
    RETURN QUERY
    SELECT
        forecaster,
        string_agg(
            packed, ''::bytea
            ORDER BY at NULLS FIRST, serial NULLS FIRST, question_id COLLATE "C", packed),
        bool_or(at IS NOT NULL OR serial IS NOT NULL),
        has_choices
    FROM (
        SELECT
            r.forecaster COLLATE "C",
            question_id,
            at,
            CASE WHEN at IS NULL OR question_id IS NULL THEN row_serial END AS serial,
            -- The layout is ROW, or one of its longer forms, in forecast_skill.judging.questions.
            float8send(time_covered * loss)
            || timestamptz_send(coalesce(forecast_at, '-infinity'))
            || timestamptz_send(coalesce(resolved_at, '-infinity'))
            || CASE
                WHEN has_choices THEN
                    boolsend(outcome IS NOT FALSE) || boolsend(fresh) || float8send(gap)
                    || float8send(probability) || skill._packed(choice)
                WHEN forecast = 'average' THEN
                    boolsend(outcome) || boolsend(fresh) || float8send(gap)
                    || float8send(probability)
                ELSE boolsend(outcome) || boolsend(fresh)
            END AS packed
        -- Under any reference: the check works out its loss for less.
        FROM skill._scored(forecast, lead_days, shortcut, nullif(has_choices, TRUE)) AS r
        LEFT JOIN skill._standing AS s
            ON s.forecaster = r.forecaster AND s.series = '' AND s.reinstated,
        LATERAL (SELECT coalesce(resolved_at, forecast_at) AS at) AS dated,
        LATERAL (
            SELECT
                skill._is_fresh(at, row_serial, reinstated, fresh_after, fresh_after_row) AS fresh,
                1 - time_covered AS gap
        ) AS derived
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

-- file: analysis/decomposition
CREATE OR REPLACE VIEW skill.decomposition AS
SELECT
    forecaster,
    n,
    brier,
    reliability,
    resolution,
    uncertainty,
    within_bins,
    left_out
FROM skill.decomposition_for();

COMMENT ON VIEW skill.decomposition IS
'brier = reliability - resolution + uncertainty, exactly, for every source, in ten bins. Live.';
COMMENT ON COLUMN skill.decomposition.forecaster IS 'The source.';
COMMENT ON COLUMN skill.decomposition.n IS 'Scored yes/no questions.';
COMMENT ON COLUMN skill.decomposition.brier IS
'Mean (probability - outcome)^2. Time that is not covered says the source''s own base rate.';
COMMENT ON COLUMN skill.decomposition.reliability IS 'The loss from miscalibration. 0 is best.';
COMMENT ON COLUMN skill.decomposition.resolution IS 'The gain from telling YES and NO apart.';
COMMENT ON COLUMN skill.decomposition.uncertainty IS 'The Brier of its questions'' base rate.';
COMMENT ON COLUMN skill.decomposition.within_bins IS
'The part of resolution that comes from differences inside bins. The rest is Murphy''s resolution.';
COMMENT ON COLUMN skill.decomposition.left_out IS
'Its choice questions, which are in no figure here.';

-- file: choices/_referenced_choices
CREATE OR REPLACE FUNCTION skill._referenced_choices(
    reference text DEFAULT NULL,
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    apart_by text DEFAULT NULL,
    fewest integer DEFAULT NULL
)
RETURNS TABLE (
    row_serial numeric,
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    forecast_at timestamptz,
    resolved_at timestamptz,
    loss float8,
    time_covered float8,
    reference_loss float8,
    choice skill._choice
)
-- In a parallel worker, it could start none of its own.
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := (SELECT p FROM skill.policy AS p);
    chosen text := coalesce(reference, policy.reference);
    counting text := coalesce(forecast, policy.forecast);
BEGIN
    IF NOT skill._has_choices() THEN
        RETURN;
    ELSIF chosen = 'known' THEN
        RETURN QUERY SELECT * FROM skill._known_choices(counting, lead_days);
        RETURN;
    END IF;

    RETURN QUERY
    WITH sliced AS (
        SELECT
            r.*, (choice).question, (choice).family, (choice).answer,
            CASE chosen WHEN 'own' THEN r.forecaster ELSE '' END COLLATE "C" AS whose,
            CASE
                WHEN apart_by = 'topic' THEN quote_nullable(topic)
                WHEN apart_by = 'fresh' AND chosen = 'own' THEN skill._is_fresh(
                    coalesce(resolved_at, forecast_at), row_serial,
                    s.reinstated, s.fresh_after, s.fresh_after_row)::text
                ELSE ''
            END COLLATE "C" AS part
        FROM skill._scored(counting, lead_days, choices => TRUE) AS r
        LEFT JOIN skill._standing AS s ON s.forecaster = r.forecaster AND s.series = ''
        WHERE skill._in_slice(resolved_at, topic, since, until, only_topic)
    ),
    counts AS (
        SELECT
            *, count(*) OVER same_answer AS alike,
            question IS DISTINCT FROM lag(question) OVER same_answer AS is_another
        FROM sliced
        WINDOW same_answer AS (
            PARTITION BY family, whose, part, answer ORDER BY question
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    )
    SELECT
        row_serial, forecaster, question_id, topic, probability, forecast_at, resolved_at,
        loss, time_covered,
        skill._base_rate_loss(
            alike, count(*) OVER same_family, sum(alike::float8) OVER same_family, (choice).options,
            count(*) FILTER (WHERE is_another) OVER same_family
                >= coalesce(fewest, policy.min_questions)),
        choice
    FROM counts
    WINDOW same_family AS (PARTITION BY family, whose, part);
END
$$;

COMMENT ON FUNCTION skill._referenced_choices IS
'Scored choice questions, each with its reference''s loss. own and pooled take their rates from that
slice, and apart for each topic, or for what is fresh, if apart_by says so.';

-- file: choices/choice_scores
CREATE OR REPLACE VIEW skill.choice_scores AS
WITH briers AS (
    SELECT
        forecaster,
        count(*) AS n,
        avg(time_covered * loss + (1 - time_covered) * reference_loss) AS brier,
        avg(reference_loss) AS reference_brier,
        avg(time_covered) AS time_covered
    FROM skill._referenced_choices()
    GROUP BY forecaster
)

SELECT
    b.forecaster,
    b.n,
    b.brier,
    b.reference_brier,
    skill.skill_score(b.brier, b.reference_brier) AS skill,
    r.rps,
    b.n - coalesce(r.n, 0) AS unordered,
    b.time_covered
FROM briers AS b
LEFT JOIN skill._ranked_probability() AS r ON b.forecaster = r.forecaster
ORDER BY skill DESC NULLS LAST, b.forecaster COLLATE "C" ASC; -- noqa: RF02

COMMENT ON VIEW skill.choice_scores IS
'Every source on its choice questions alone, with no minimum. Live.';
COMMENT ON COLUMN skill.choice_scores.forecaster IS 'The source.';
COMMENT ON COLUMN skill.choice_scores.n IS 'Scored choice questions.';
COMMENT ON COLUMN skill.choice_scores.brier IS
'The mean of half the sum of squared errors over the options, as on the leaderboard.';
COMMENT ON COLUMN skill.choice_scores.reference_brier IS 'That of the policy''s reference.';
COMMENT ON COLUMN skill.choice_scores.skill IS '1 - brier / reference_brier.';
COMMENT ON COLUMN skill.choice_scores.rps IS
'The mean ranked probability score, divided by options - 1, over the time covered. 0 is best.';
COMMENT ON COLUMN skill.choice_scores.unordered IS
'Questions left out of rps, because option_order does not give each option a place of its own.';
COMMENT ON COLUMN skill.choice_scores.time_covered IS 'The mean of skill.scored.time_covered.';

-- file: scoring/_ranked_rows
CREATE OR REPLACE FUNCTION skill._ranked_rows(
    reference text DEFAULT NULL,
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    shortcut skill._shortcut DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    apart_by text DEFAULT NULL,
    with_choices boolean DEFAULT TRUE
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
    gap float8,
    reference_loss float8,
    fresh boolean,
    choice skill._choice
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        r.row_serial, r.forecaster, r.question_id, r.topic, r.probability, r.outcome,
        r.forecast_at, r.resolved_at, r.loss, 1 - r.time_covered, r.reference_loss,
        skill._is_fresh(
            coalesce(r.resolved_at, r.forecast_at), r.row_serial,
            s.reinstated, s.fresh_after, s.fresh_after_row),
        r.choice
    FROM (
        SELECT
            row_serial, forecaster, question_id, topic, probability, outcome, forecast_at,
            resolved_at, time_covered * loss AS loss, time_covered, NULL::float8 AS reference_loss,
            choice, FALSE AS under_known
        FROM skill._scored(forecast, lead_days, shortcut, choices => FALSE)
        UNION ALL
        SELECT
            row_serial, forecaster, question_id, topic, probability, outcome, forecast_at,
            resolved_at,
            skill._ranked_loss(
                time_covered * loss, 1 - time_covered, (1 - time_covered) * outcome::integer,
                known_rate),
            time_covered, skill.brier_loss(known_rate, outcome), NULL, TRUE
        FROM skill._known_rates(forecast, lead_days, shortcut)
        UNION ALL
        SELECT
            row_serial, forecaster, question_id, topic, probability, NULL, forecast_at,
            resolved_at, time_covered * loss + (1 - time_covered) * reference_loss, time_covered,
            reference_loss, choice, NULL
        FROM skill._referenced_choices(
            reference, forecast, lead_days, since, until, only_topic, apart_by)
        WHERE with_choices
    ) AS r
    -- On the whole key, not on is_series, so that the planner drops the join if nobody reads fresh.
    LEFT JOIN skill._standing AS s ON s.forecaster = r.forecaster AND s.series = '' AND s.reinstated
    -- Asked inside each branch, this would cost every row two more steps of the plan.
    WHERE (under_known IS NULL OR under_known
            = (coalesce(reference, (SELECT p.reference FROM skill.policy AS p)) = 'known'))
        AND skill._in_slice(r.resolved_at, r.topic, since, until, only_topic)
$$;

COMMENT ON FUNCTION skill._ranked_rows IS
'The scored rows of a slice that this reference, or the policy''s, can rank. A choice question, and
any under known, comes with its reference''s loss. The others'' follows from a rate, and their loss
leaves out the gap in time_covered: see skill._ranked_loss.';

-- file: analysis/_adjusted_scores
CREATE OR REPLACE FUNCTION skill._adjusted_scores(since timestamptz, until timestamptz, topic text)
RETURNS TABLE (
    forecaster text,
    n bigint,
    shared bigint,
    brier float8,
    adjusted_brier float8,
    peer_score float8,
    linked_to integer,
    time_covered float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := (SELECT p FROM skill.policy AS p);
    averaged boolean := policy.forecast = 'average';
    -- A reference matters only where there are gaps for it to fill.
    reference text := CASE WHEN averaged THEN policy.reference ELSE 'own' END;
BEGIN
    RETURN QUERY
    WITH losses AS MATERIALIZED (
        SELECT
            s.forecaster,
            (dense_rank() OVER (ORDER BY s.forecaster))::integer AS source,
            s.question_id COLLATE "C" AS question_id,
            CASE WHEN averaged THEN
                skill._ranked_loss(s.loss, s.gap, s.gap * outcome::integer, skill._reference_rate(
                    reference, count(outcome) OVER own, sum(outcome::integer) OVER own,
                    count(outcome) OVER (), sum(outcome::integer) OVER ()))
            ELSE s.loss END AS loss,
            s.gap
        FROM skill._ranked_rows(
            reference, policy.forecast, NULL, NULL, since, until, _adjusted_scores.topic) AS s
        WINDOW own AS (PARTITION BY s.forecaster)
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
    -- questions. So always saying 0.5 scores 0.25 only for a source that answered them all.
    difficulty AS (
        SELECT
            linked[members[1]] AS linked_to,
            sum(loss - questions * (SELECT avg(effect[m]) FROM unnest(members) AS m))
                / sum(questions) AS mean_effect
        FROM panels, fit
        GROUP BY 1
    )
    SELECT
        forecaster, n, shared, brier, effect[source] + mean_effect, peer_score, linked_to, 1 - gap
    FROM sources
    INNER JOIN (
        SELECT source, forecaster, avg(gap) AS gap FROM losses GROUP BY source, forecaster
    ) AS names USING (source)
    CROSS JOIN fit
    INNER JOIN difficulty ON linked_to = linked[source];
END
$$;

COMMENT ON FUNCTION skill._adjusted_scores IS
'Fits loss = source effect + question effect to the scored rows of a slice, whoever gave them.';

-- file: analysis/_rows_to_score
CREATE OR REPLACE FUNCTION skill._rows_to_score(source text)
RETURNS TABLE (
    forecaster text,
    question_id text,
    topic text,
    probability float8,
    outcome boolean,
    resolved_at timestamptz,
    loss float8,
    gap float8,
    reference_loss float8,
    option text
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH ranked AS NOT MATERIALIZED (
        SELECT
            forecaster, question_id, topic, probability, outcome, resolved_at, loss, gap,
            reference_loss, (choice).winner
        FROM skill._ranked_rows()
    )
    -- With OR in place of UNION, one source's rows would cost a sort of everyone's.
    SELECT * FROM ranked WHERE forecaster = source
    UNION ALL
    SELECT * FROM ranked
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
        count(outcome) AS yes_or_no,
        count(*) FILTER (WHERE outcome) AS yes,
        sum(loss) AS loss,
        sum(gap) FILTER (WHERE outcome IS NOT NULL) AS gap,
        sum(gap * outcome::integer) AS gap_on_yes,
        sum(reference_loss) AS given_loss
    FROM skill._ranked_rows(apart_by => 'topic')
    GROUP BY forecaster, topic
),

rated AS (
    SELECT
        *,
        skill._reference_rate(
            (SELECT p.reference FROM skill._amended_policy('{}') AS p),
            yes_or_no, yes, sum(yes_or_no) OVER pool, sum(yes) OVER pool
        ) AS rate
    FROM topics
    WINDOW pool AS (PARTITION BY topic)
)

SELECT
    forecaster,
    topic,
    n,
    yes::float8 / nullif(yes_or_no, 0) AS base_rate,
    skill._ranked_loss(loss, gap, gap_on_yes, rate) / n AS brier,
    skill.skill_score(
        skill._ranked_loss(loss, gap, gap_on_yes, rate),
        skill._reference_loss(yes_or_no, yes, rate, given_loss)
    ) AS skill
FROM rated
WHERE skill._require('skill by topic', 'topic');

COMMENT ON VIEW skill.skill_by_topic IS
'Every source on every topic, as skill.leaderboard_for would score it, with no minimum. Live.';
COMMENT ON COLUMN skill.skill_by_topic.forecaster IS 'The source.';
COMMENT ON COLUMN skill.skill_by_topic.topic IS 'The topic; NULL gathers questions without one.';
COMMENT ON COLUMN skill.skill_by_topic.n IS 'Scored questions.';
COMMENT ON COLUMN skill.skill_by_topic.base_rate IS 'The share of YES among the yes/no ones.';
COMMENT ON COLUMN skill.skill_by_topic.brier IS 'Mean (probability - outcome)^2.';
COMMENT ON COLUMN skill.skill_by_topic.skill IS 'Against the policy''s reference on this topic.';

-- file: leaderboard/_loss_sums
CREATE OR REPLACE FUNCTION skill._loss_sums(
    policy skill.policy, since timestamptz, until timestamptz, topic text, fresh_only boolean
)
RETURNS TABLE (
    forecaster text,
    n bigint,
    base_rate float8,
    loss float8,
    loss_squared float8,
    reference_loss float8,
    reference_squared float8,
    loss_by_reference float8,
    gap float8
)
LANGUAGE plpgsql STABLE
-- Planned for the arguments at hand, the branches and filters that they do not use fall away.
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET enable_nestloop = off
SET enable_mergejoin = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    reference text := policy.reference;
    averaged boolean := policy.forecast = 'average';
    with_choices boolean := skill._has_choices();
    given boolean := reference = 'known' OR with_choices;
    shortcut skill._shortcut := (SELECT skill._find_shortcut(policy.forecast));
BEGIN
    RETURN QUERY
    -- A constant reference has one loss for YES and one for NO. So two cells a source are enough,
    -- and the base rate needs no second pass over the forecasts. Rows that are not wanted still
    -- belong to the pool, and gather under NULL. Choice questions make a third cell.
    WITH cells AS (
        SELECT
            CASE WHEN fresh OR NOT fresh_only THEN forecaster END COLLATE "C" AS forecaster,
            outcome,
            count(*) AS n,
            count(*) * num_nonnulls(outcome) AS yes_or_no,
            count(*) * outcome::integer AS yes,
            sum(loss) AS loss,
            sum(loss * loss) AS loss_squared,
            CASE WHEN averaged THEN sum(gap) ELSE 0 END AS gap,
            CASE WHEN averaged THEN sum(gap * gap) ELSE 0 END AS gap_squared,
            CASE WHEN averaged THEN sum(loss * gap) ELSE 0 END AS loss_by_gap,
            CASE WHEN given THEN sum(reference_loss) END AS given_loss,
            CASE WHEN given THEN sum(reference_loss * reference_loss) END AS given_squared,
            CASE WHEN given THEN sum(loss * reference_loss) END AS loss_by_given
        FROM skill._ranked_rows(
            reference, policy.forecast, policy.lead_days, shortcut, since, until, _loss_sums.topic,
            CASE WHEN fresh_only THEN 'fresh' END, with_choices)
        GROUP BY 1, outcome
    ),
    rated AS (
        SELECT *, skill._reference_rate(
            reference, sum(yes_or_no) OVER own, sum(yes) OVER own,
            sum(yes_or_no) OVER (), sum(yes) OVER ()
        ) AS rate
        FROM cells
        WINDOW own AS (PARTITION BY forecaster)
    )
    SELECT
        forecaster, sum(n)::bigint, sum(yes)::float8 / nullif(sum(yes_or_no), 0), sum(ranked_loss),
        sum(loss_squared + 2 * on_each * loss_by_gap + on_each ^ 2 * gap_squared),
        sum(skill._reference_loss(n, yes, rate, given_loss)),
        sum(coalesce(given_squared, n * on_each ^ 2)),
        sum(coalesce(loss_by_given, ranked_loss * on_each)),
        sum(gap)
    FROM rated, LATERAL (
        SELECT
            skill._reference_loss(1, outcome::integer, rate) AS on_each,
            skill._ranked_loss(loss, gap, gap * outcome::integer, rate) AS ranked_loss
    ) AS cell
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
    note text,
    time_covered float8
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
        END,
        time_covered
    FROM listed
    ORDER BY 1, 2, forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.adjusted_leaderboard_for IS
'skill.adjusted_leaderboard, fitted to a slice. The arguments are as in skill.leaderboard_for.';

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
    skill_gain float8,
    option text
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    source text := forecaster;
    reference text := (skill._amended_policy('{}')).reference;
BEGIN
    PERFORM skill._require_source(source);
    IF (top >= 1) IS NOT TRUE THEN
        RAISE 'top must be 1 or more, not %', top USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    WITH answers AS MATERIALIZED (
        SELECT * FROM skill._rows_to_score(source)
    ),
    rated AS MATERIALIZED (
        SELECT skill._reference_rate(
            reference,
            count(outcome) FILTER (WHERE forecaster = source),
            count(*) FILTER (WHERE forecaster = source AND outcome),
            count(outcome),
            count(*) FILTER (WHERE outcome)) AS rate
        FROM answers
    ),
    referenced AS (
        SELECT
            question_id, topic, resolved_at, probability, outcome, option,
            skill._ranked_loss(loss, gap, gap * outcome::integer, rate) AS loss,
            skill._reference_loss(1, outcome::integer, rate, reference_loss) AS reference_loss
        FROM answers, rated
        WHERE forecaster = source
    ),
    gains AS (
        SELECT
            *,
            reference_loss - loss AS gain,
            (reference_loss - loss) / nullif(sum(reference_loss) OVER (), 0) AS skill_gain
        FROM referenced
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
        gain, skill_gain, option
    FROM placed
    WHERE place <= top
    ORDER BY 1, place;
END
$$;

COMMENT ON FUNCTION skill.best_and_worst IS
'The questions on which a source gained most on the reference, and those on which it lost most.
gain is reference_loss - loss. Over all its questions, skill_gain adds up to the source''s skill.
Of a choice question, option is the one that happened, and probability what it was given.';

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
            skill._period_start(r.resolved_at, period, (SELECT skill._zone())) AS start,
            count(*) AS n,
            count(r.outcome) AS yes_or_no,
            count(*) FILTER (WHERE r.outcome) AS yes,
            sum(r.loss) AS loss,
            sum(r.gap) FILTER (WHERE r.outcome IS NOT NULL) AS gap,
            sum(r.gap * r.outcome::integer) AS gap_on_yes,
            sum(r.reference_loss) AS given_loss
        FROM skill._rows_to_score(skill_over_time.forecaster) AS r
        WHERE isfinite(r.resolved_at)
        GROUP BY 1, 2
    ),
    rated AS (
        SELECT
            p.*,
            skill._reference_rate(
                (SELECT reference FROM policy), yes_or_no, yes,
                sum(yes_or_no) OVER pool, sum(yes) OVER pool
            ) AS rate,
            skill._reference_rate(
                (SELECT reference FROM policy), sum(yes_or_no) OVER so_far, sum(yes) OVER so_far,
                sum(yes_or_no) OVER pool_so_far, sum(yes) OVER pool_so_far
            ) AS rate_so_far
        FROM periods AS p
        WINDOW
            pool AS (PARTITION BY start),
            pool_so_far AS (ORDER BY start),
            so_far AS (PARTITION BY p.forecaster ORDER BY start)
    ),
    running AS (
        SELECT
            p.forecaster, start, n,
            skill._ranked_loss(loss, gap, gap_on_yes, rate) AS loss,
            skill._reference_loss(yes_or_no, yes, rate, given_loss) AS reference_loss,
            sum(n) OVER so_far AS total_n,
            skill._ranked_loss(
                sum(loss) OVER so_far, sum(gap) OVER so_far, sum(gap_on_yes) OVER so_far,
                rate_so_far
            ) AS total_loss,
            skill._reference_loss(
                sum(yes_or_no) OVER so_far, sum(yes) OVER so_far, rate_so_far,
                sum(given_loss) OVER so_far
            ) AS total_reference_loss
        FROM rated AS p
        WINDOW so_far AS (PARTITION BY p.forecaster ORDER BY start)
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
skill.leaderboard_for would give them, but a choice question keeps the reference of the whole
record. Periods are in the bound time zone. NULL means everyone.';

-- file: health/_active_negative_skill
CREATE OR REPLACE VIEW skill._active_negative_skill AS
WITH skills AS (
    SELECT
        sums.forecaster,
        '' AS series,
        sums.n,
        skill.skill_score(sums.loss, sums.reference_loss) AS skill
    FROM skill.policy AS p,
        skill._loss_sums(p, NULL, NULL, NULL, fresh_only => TRUE) AS sums
    UNION ALL
    SELECT
        scores.forecaster,
        scores.series,
        scores.n,
        scores.skill
    FROM skill._series_scores(fresh_only => TRUE) AS scores
)

SELECT
    1 AS amount,
    format(
        '%s (%s)', skill._visible(skills.forecaster), string_agg(
            concat_ws(
                ' ', skill._visible(nullif(skills.series, '')), round(skills.skill::numeric, 3)
            ),
            ', ' ORDER BY skills.skill
        )
    ) AS finding,
    bool_and((s.standing IN ('probation', 'promoted') AND skills.skill >= -s.tolerance) IS TRUE)
        AS is_mild
FROM skills
LEFT JOIN skill.source ON skills.forecaster = source.forecaster
LEFT JOIN skill._standing AS s ON skills.forecaster = s.forecaster AND skills.series = s.series
LEFT JOIN skill._voices AS v ON skills.forecaster = v.forecaster AND skills.series = v.series
WHERE skills.skill < 0
    AND skills.n >= (SELECT p.min_questions FROM skill.policy AS p)
    AND (v.member IS NOT NULL OR (s.forecaster IS NULL AND source.pinned) OR source.in_use)
GROUP BY skills.forecaster;

COMMENT ON VIEW skill._active_negative_skill IS
'Sources in use whose skill is negative now, on enough questions since any reinstatement. That is
mild for a member inside the band of the steady rules.';

-- file: leaderboard/leaderboard_for
CREATE OR REPLACE FUNCTION skill.leaderboard_for(
    reference text DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    topic text DEFAULT NULL,
    min_questions integer DEFAULT NULL,
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL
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
    brier_index float8,
    time_covered float8
)
LANGUAGE plpgsql STABLE
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'reference', reference,
        'forecast', coalesce(forecast, CASE WHEN lead_days IS NOT NULL THEN 'lead' END),
        'lead_days', lead_days,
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
        s.base_rate,
        s.loss / s.n,
        s.reference_loss / s.n,
        score,
        -- The delta method for a ratio of sums: the spread of loss - ratio * reference loss.
        sqrt(greatest(
            s.loss_squared - 2 * ratio * s.loss_by_reference + ratio ^ 2 * s.reference_squared, 0
        ) * s.n / nullif(s.n - 1, 0)) / nullif(s.reference_loss, 0),
        skill.brier_index(s.loss / s.n),
        1 - s.gap / s.n
    FROM
        skill._loss_sums(policy, since, until, topic, fresh_only => false) AS s,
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
'The live leaderboard, for questions resolved in [since, until). NULL means the policy, or all.
lead_days without a forecast implies "lead".';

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
    note,
    time_covered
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
COMMENT ON COLUMN skill.adjusted_leaderboard.time_covered IS 'As in skill.leaderboard.';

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
    format('%s (Brier %s)', skill._visible(forecaster), round(brier::numeric, 3)) AS finding
FROM skill.leaderboard_for()
WHERE skill IS NULL AND brier > 0.25;

COMMENT ON VIEW skill._unjudged_high_brier IS
'Sources that no rule can reach, as their skill is NULL, and that do worse than saying 0.5.';

-- file: leaderboard/_ranked_sources
CREATE OR REPLACE FUNCTION skill._ranked_sources()
RETURNS text[]
LANGUAGE sql STABLE
AS $$
    SELECT ARRAY(SELECT forecaster FROM skill.leaderboard_for() WHERE rank IS NOT NULL)
$$;

COMMENT ON FUNCTION skill._ranked_sources IS
'Who has a live rank. Asked in a subquery, it costs nothing until a row needs the answer.';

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
        SELECT
            rank, forecaster, n, base_rate, brier, reference_brier, skill, std_error, brier_index,
            now(), time_covered, (
                SELECT jsonb_strip_nulls(jsonb_build_object(
                    'reference', reference, 'forecast', forecast,
                    'lead_days', CASE forecast WHEN 'lead' THEN lead_days END))
                FROM skill.policy)
        FROM skill.leaderboard_for()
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

-- file: health/_late_forecasts
CREATE OR REPLACE VIEW skill._late_forecasts AS
-- Nobody can be late where all forecasts on a question are made at about one time.
WITH spread_out AS (
    SELECT question_id FROM skill._forecasts()
    WHERE is_resolved AND isfinite(forecast_at) AND isfinite(resolved_at)
    GROUP BY question_id
    HAVING skill._days_between(min(forecast_at), max(resolved_at))
        >= 3 * skill._days_between(max(forecast_at), min(resolved_at))
),

leads AS (
    SELECT
        forecaster,
        question_id,
        -- On this scale, a mean is not decided by the few questions that ran for years.
        ln(greatest(skill._days_between(forecast_at, resolved_at), 1e-9)) AS log_days
    FROM skill.scored
    WHERE (SELECT p.forecast = 'latest' FROM skill.policy AS p)
        AND (SELECT count(s.question_id) > 0 FROM spread_out AS s)
        AND question_id IS NOT NULL
        AND isfinite(forecast_at)
        AND isfinite(resolved_at)
),

compared AS (
    SELECT
        forecaster,
        log_days,
        (sum(log_days) OVER question - log_days) / nullif(count(*) OVER question - 1, 0) AS others
    FROM leads
    WINDOW question AS (PARTITION BY question_id COLLATE "C")
),

late AS MATERIALIZED (
    SELECT
        forecaster,
        round(exp(avg(log_days))::numeric, 1) AS days,
        round(exp(avg(others))::numeric, 1) AS others
    FROM compared
    WHERE others IS NOT NULL
    GROUP BY forecaster
    HAVING count(*) >= 10 AND avg(others - log_days) >= ln(3)
)

SELECT
    1 AS amount,
    format(
        '%s (%s days ahead, the others %s)', skill._visible(forecaster), days, others
    ) AS finding
FROM late
WHERE forecaster = any((SELECT skill._ranked_sources())::text[]);

COMMENT ON VIEW skill._late_forecasts IS
'Ranked sources whose counted forecasts have at most a third of the others'' time to go.';

-- file: health/_unshared_questions
CREATE OR REPLACE VIEW skill._unshared_questions AS
WITH answered AS NOT MATERIALIZED (
    SELECT
        forecaster COLLATE "C" AS forecaster,
        question_id
    FROM skill._resolved
    WHERE num_nulls(fault) <> 0 AND question_id IS NOT NULL
),

-- It is enough to link each of a question's sources to the first of them.
firsts AS (
    SELECT
        question_id,
        min(forecaster) AS partner
    FROM answered
    GROUP BY question_id
),

links AS MATERIALIZED (
    SELECT
        answered.forecaster,
        firsts.partner
    FROM answered
    INNER JOIN firsts ON answered.question_id = firsts.question_id
    GROUP BY answered.forecaster, firsts.partner
),

sources AS MATERIALIZED (
    SELECT
        forecaster,
        (row_number() OVER (ORDER BY forecaster))::integer AS source
    FROM links
    GROUP BY forecaster
),

seats AS (
    SELECT
        unnest(ARRAY[a.source, b.source]) AS member,
        (row_number() OVER ())::integer AS panel
    FROM links
    INNER JOIN sources AS a ON links.forecaster = a.forecaster
    INNER JOIN sources AS b ON links.partner = b.forecaster
),

linked AS MATERIALIZED (
    SELECT skill._linked_groups(max(member), array_agg(member), array_agg(panel)) AS group_of
    FROM seats
),

ranked AS (
    SELECT
        array_agg(skill._visible(sources.forecaster) ORDER BY sources.forecaster) AS members,
        count(*) OVER () AS groups
    FROM sources, linked
    WHERE (SELECT 1 < any(l.group_of) FROM linked AS l)
        AND sources.forecaster = any((SELECT skill._ranked_sources())::text[])
    GROUP BY linked.group_of[sources.source]
)

SELECT
    1 AS amount,
    format('(%s)', skill._first_five(members)) AS finding
FROM ranked
WHERE groups > 1;

COMMENT ON VIEW skill._unshared_questions IS
'The groups of ranked sources that no chain of scored questions links, if there are several.';
