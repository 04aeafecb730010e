-- Generated from sql/ at a release, and never edited.

-- file: access/_policies_show_all
CREATE OR REPLACE FUNCTION skill._policies_show_all(secured oid, reader oid)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        bool_or(polpermissive AND shows_all) IS TRUE
        AND bool_and(polpermissive OR shows_all) IS NOT FALSE
    FROM pg_policy, LATERAL (SELECT pg_get_expr(polqual, polrelid) = 'true') AS policy (shows_all)
    WHERE polrelid = secured AND polcmd IN ('r', '*') AND EXISTS (
        SELECT FROM unnest(polroles) AS role
        WHERE CASE role WHEN 0 THEN TRUE ELSE pg_has_role(reader, role, 'USAGE') END)
$$;

COMMENT ON FUNCTION skill._policies_show_all IS
'Whether that role has a policy USING (true) on the table, and no restrictive one.';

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

-- file: access/_stored_tables
CREATE OR REPLACE VIEW skill._stored_tables AS
SELECT
    oid::regclass AS stored,
    relname AS name,
    relrowsecurity AS has_own_policies
FROM pg_class
WHERE relnamespace = 'skill'::regnamespace AND relname IN (
        'source', 'check_run', '_standing', '_history', '_leaderboard', '_published', '_fits',
        '_weight_history'
    );

COMMENT ON VIEW skill._stored_tables IS
'The tables that hold what we learnt from the forecasts. Code reads them through views that ask
skill._hidden_from.';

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

-- file: scoring/4_scored/_in_slice
CREATE OR REPLACE FUNCTION skill._in_slice(
    due_at timestamptz, topic text, since timestamptz, until timestamptz, only_topic text
)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (since IS NULL OR due_at >= since)
AND (until IS NULL OR due_at < until)
AND (only_topic IS NULL OR topic = only_topic);

COMMENT ON FUNCTION skill._in_slice IS
'Whether a question fell due in [since, until) and has that topic. A NULL limit admits all.';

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

-- file: scoring/3_spans/brier_loss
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

-- file: host/_host_rows
-- The adapter. This file fixes its columns; skill._write_adapter gives it a body for the host.
-- A view in its place would stop the host from changing the types of its own columns.
CREATE OR REPLACE FUNCTION skill._host_rows()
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
    option_order float8,
    event text,
    withdrawn_at timestamptz
)
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    RAISE 'no host table is bound' USING ERRCODE = 'FS001', HINT = 'Run: forecast-skill bind';
END
$$;

COMMENT ON FUNCTION skill._host_rows IS
'Every host row under fixed names and types. Its key is row_serial if numeric, else row_label.';

-- file: analysis/_period_start
CREATE OR REPLACE FUNCTION skill._period_start(instant timestamptz, period text, zone text)
RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN date_trunc(period, timezone(zone, instant))::date;

COMMENT ON FUNCTION skill._period_start IS
'The first day of the period that holds an instant, in that zone.';

-- file: scoring/5_summaries/_rank_key
CREATE OR REPLACE FUNCTION skill._rank_key(score float8)
RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN round(score::numeric, 12);

COMMENT ON FUNCTION skill._rank_key IS
'A score without the last digits that the order of summing decides, so that equals share a rank.';

-- file: analysis/_spread
CREATE OR REPLACE FUNCTION skill._spread(
    losses float8[], reference_losses float8[], ratio float8, forecast_times timestamptz[],
    due_times timestamptz[], events integer[], OUT error float8, OUT df bigint
)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
BEGIN
    WITH answers AS (
        SELECT
            unnest(losses) - ratio * unnest(reference_losses) AS x, unnest(events) AS event,
            date_bin('1 day', unnest(forecast_times), '2000-01-01Z') AS asked,
            date_bin('1 day', unnest(due_times), '2000-01-01Z') AS due
    ),
    groupings (groups, variance) AS (
        SELECT count(*), var_samp(x) FROM answers
        -- A single day, as in a contest, says nothing of how questions move together.
        UNION ALL
        SELECT count(*), var_samp(x) FROM (SELECT sum(x) FROM answers GROUP BY asked) AS days (x)
        HAVING count(*) > 1
        UNION ALL
        SELECT count(*), var_samp(x) FROM (SELECT sum(x) FROM answers GROUP BY due) AS days (x)
        HAVING count(*) > 1
        UNION ALL
        SELECT count(*), var_samp(x) FROM (
            SELECT x FROM answers WHERE event IS NULL
            UNION ALL
            SELECT sum(x) FROM answers WHERE event IS NOT NULL GROUP BY event
        ) AS by_event
    )
    SELECT max(sqrt(groups * variance)), nullif(min(groups) - 1, 0) INTO error, df FROM groupings;
END
$$;

COMMENT ON FUNCTION skill._spread IS
'The standard error of the sum of loss - ratio * reference loss: the largest that questions give
alone, by either UTC day or by event. df is one less than the fewest groups among those.';

-- file: scoring/5_summaries/brier_index
CREATE OR REPLACE FUNCTION skill.brier_index(brier float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 100 * (1 - sqrt(brier));

COMMENT ON FUNCTION skill.brier_index IS
'100 * (1 - sqrt(Brier)): 100 is perfect, and always saying 0.5 gives 50.';

-- file: scoring/5_summaries/skill_score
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

-- file: breakdowns/_correlation
CREATE OR REPLACE FUNCTION skill._correlation(xx float8, yy float8, xy float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN least(xx, yy) > 1e-12 THEN xy / sqrt(xx * yy) ELSE 0 END;

COMMENT ON FUNCTION skill._correlation IS
'From centred sums of squares and products; 0 if either side does not vary.';

-- file: health/_is_future
CREATE OR REPLACE FUNCTION skill._is_future(instant timestamptz)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
-- The first test settles nearly every row, without the arithmetic.
RETURN (instant > now() AND instant > now() + interval '48 hours') IS TRUE;

COMMENT ON FUNCTION skill._is_future IS
'Whether a time is further ahead than a wrong time zone or the end of a day can explain.';

-- file: scoring/1_forecasts/_flushed
CREATE OR REPLACE FUNCTION skill._flushed(probability float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN probability < 1e-100 THEN 0 ELSE probability END;

COMMENT ON FUNCTION skill._flushed IS
'A probability, or 0 if it is tiny: PostgreSQL raises an error when a product underflows.';

-- file: scoring/1_forecasts/_is_percent
CREATE OR REPLACE FUNCTION skill._is_percent(probability float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN probability BETWEEN 2 AND 100;

COMMENT ON FUNCTION skill._is_percent IS 'Whether a probability can only be a percentage.';

-- file: scoring/1_forecasts/_sums_to_one
CREATE OR REPLACE FUNCTION skill._sums_to_one(total float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN abs(total - 1) <= 0.02::float8 + 1e-9::float8;

COMMENT ON FUNCTION skill._sums_to_one IS
'Whether a choice forecast''s probabilities are near enough to be rescaled.';

-- file: scoring/2_questions/_union
CREATE OR REPLACE FUNCTION skill._union(lists jsonb)
RETURNS text[]
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (
    SELECT array_agg(DISTINCT word COLLATE "C" ORDER BY word COLLATE "C")
    FROM jsonb_array_elements_text(jsonb_path_query_array(lists, '$[*][*] ? (@ != null)')) AS word
);

COMMENT ON FUNCTION skill._union IS 'The words of a list of lists, in order; NULL with none.';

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
CREATE OR REPLACE FUNCTION skill._mix(weighted_sum float8, total_weight float8, otherwise float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(weighted_sum / nullif(total_weight, 0), otherwise);

COMMENT ON FUNCTION skill._mix IS
'The weighted mean of the members that answered, or that other figure if none has weight.';

-- file: health/_days_between
CREATE OR REPLACE FUNCTION skill._days_between(earlier timestamptz, later timestamptz)
RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (date_part('epoch', later) - date_part('epoch', earlier)) / 86400;

COMMENT ON FUNCTION skill._days_between IS 'Unlike an interval, this cannot overflow.';

-- file: health/_probes
-- A probe's value is the sum of the amounts that skill._findings has for it.
CREATE OR REPLACE VIEW skill._probes (
    position, probe, target, severity, pass, needs, shown_by, advice
) AS
VALUES
(
    1, 'active_negative_skill', 0, 'fail', 'scores', '{}'::text[], '{}'::text[],
    'worse than the naive reference'
),
(2, 'hours_since_check', 36, 'warn', 'state', '{}', '{}', 'run forecast-skill check'),
(3, 'empty_ensemble', 0, 'fail', 'offers', '{}', '{}', 'run a check, or pin a source'),
(
    4, 'new_unattributed', 0, 'warn', 'rows', '{}', '{}',
    'fix it, then run forecast-skill attribute'
),
(
    5, 'after_resolution', 0, 'warn', 'scores', '{forecast_at,resolved_at}', '{}',
    'the answer was known'
),
(
    6, 'conflicting_outcomes', 0, 'warn', 'scores', '{question}', '{leaderboard}',
    'their rows disagree on the answer; such a question counts for nobody'
),
(7, 'silent_members', 0, 'warn', 'rows', '{forecast_at}', '{}', 'no forecast for 14 days'),
(
    8, 'unjudged_high_brier', 0, 'warn', 'scores', '{}', '{}',
    'all outcomes are alike, so no rule applies'
),
(9, 'broken_binding', 0, 'fail', 'state', '{}', '{}', 'run forecast-skill bind'),
(
    10, 'uncounted_rows', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'their newest rows do not count: correct them, or bind the words that they use'
),
(
    11, 'percent_scale', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'if all rows are so, run forecast-skill bind scale=percent (or fraction); else convert these'
),
(
    12, 'future_times', 0, 'warn', 'rows', '{}', '{check}',
    'more than two days ahead: correct the times, and the clock that wrote them'
),
(
    13, 'lookalike_names', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'they look alike, and are judged apart: give a source one name'
),
(
    14, 'repeated_instants', 0, 'warn', 'rows', '{question}', '{check,leaderboard}',
    'several probabilities at one instant, of which one counts at most: '
    || 'bind option, or question to a column that tells them apart'
),
(
    15, 'repeated_rows', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'each copy counts as a question: run forecast-skill bind question=COLUMN'
),
(
    16, 'unshared_questions', 0, 'ok', 'scores', '{question}', '{leaderboard}',
    'no chain of questions links these groups: compare ranks only within one'
),
(
    17, 'overlong_questions', 0, 'warn', 'rows', '{}', '{check,leaderboard}',
    'a life of over 30 years changes every source''s score: correct the time, or make it NULL'
),
(
    18, 'stuck_sources', 0, 'warn', 'rows', '{forecast_at}', '{check}',
    'they repeat a value that they seldom gave before: repair them, or retire them'
),
(
    19, 'inverted_sources', 0, 'warn', 'rows', '{question,forecast_at}', '{check}',
    'they have begun to say the opposite of the others: repair them, or retire them'
);

COMMENT ON VIEW skill._probes IS
'The probes: the most that is healthy, how bad more is, the pass that measures it, the roles that
host rows need, and the commands besides health that warn of more.';

-- file: health/_first_five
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

-- file: sources/_visible
CREATE OR REPLACE FUNCTION skill._visible(name text)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN name ~ '^ | $|  ' THEN '"' || name || '"' ELSE name END;

COMMENT ON FUNCTION skill._visible IS
'A name for a sentence: in quotes, if it has spaces that would not show.';

-- file: series/_series_forecasts
CREATE OR REPLACE FUNCTION skill._series_forecasts()
RETURNS SETOF skill.series_forecast
LANGUAGE sql STABLE PARALLEL SAFE
AS $$ SELECT * FROM skill.series_forecast $$;

COMMENT ON FUNCTION skill._series_forecasts IS
'The table as the caller sees it. A view would read it as its owner, past any row security.';

-- file: quantiles/_series_quantiles
CREATE OR REPLACE FUNCTION skill._series_quantiles()
RETURNS SETOF skill.series_quantile
LANGUAGE sql STABLE PARALLEL SAFE
AS $$ SELECT * FROM skill.series_quantile $$;

COMMENT ON FUNCTION skill._series_quantiles IS
'The table as the caller sees it. A view would read it as its owner, past any row security.';

-- file: scoring/1_forecasts/_is_blank
CREATE OR REPLACE FUNCTION skill._is_blank(words text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The second test settles nearly every row, for a fraction of the cost of trimming it.
RETURN words IS NULL OR (ascii(words) <= 32 AND btrim(words, E' \t\r\n') = '');

COMMENT ON FUNCTION skill._is_blank IS 'Whether a text is NULL, empty or only white space.';

-- file: sources/_name_key
CREATE OR REPLACE FUNCTION skill._name_key(forecaster text)
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN rtrim(lower(regexp_replace(
    CASE getdatabaseencoding() WHEN 'UTF8' THEN normalize(forecaster, nfkc) ELSE forecaster END,
    E'[\\s\\u00a0\\u200b\\ufeff]', '', 'g'
)), '.');

COMMENT ON FUNCTION skill._name_key IS
'A name without its case, its spaces, a final full stop, or the width of its letters.';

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
    'a question closes when it resolves, or an early YES when the median NO does',
    'clos|deadline|due|expir|(^|_)end'
),
(
    19, 'option', 'option', ARRAY['text', 'enum', 'number', 'uuid'], FALSE,
    'every question is yes or no', 'option|choice|answer|candidate'
),
(
    20, 'option_order', 'option_order', ARRAY['number'], FALSE,
    'no ranked probability score', 'order|ordinal|position'
),
(
    21, 'event', 'event', ARRAY['text', 'enum', 'number', 'uuid'], FALSE,
    'questions move together only within a day', 'event|cluster|parent'
),
(
    22, 'withdrawn_at', 'withdrawn_at', ARRAY['time'], FALSE,
    'a forecast stands until its source''s next', 'withdr|retract'
),
(23, 'other', 'other', NULL, TRUE, NULL, NULL);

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

-- file: host/_close_host
-- Supabase gives every new table in public to anon and authenticated, who are anyone on the web.
CREATE OR REPLACE FUNCTION skill._close_host(host regclass)
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    strangers text := (
        SELECT concat_ws(', ', 'public', string_agg(rolname, ', ')) FROM pg_roles
        WHERE rolname IN ('anon', 'authenticated')
            AND oid <> (SELECT relowner FROM pg_class WHERE oid = host));
    others text;
BEGIN
    EXECUTE format('REVOKE ALL ON %s, %s FROM %s',
        host, pg_get_serial_sequence(host::text, 'id'), strangers);
    SELECT string_agg(DISTINCT grantee::regrole::text, ', ') INTO others
    FROM pg_class, aclexplode(relacl) WHERE oid = host AND grantee <> relowner;
    IF others IS NOT NULL THEN
        RAISE WARNING 'Warning: these roles have access to %: %. To end that, run: '
            'REVOKE ALL ON % FROM %', host, others, host, others;
    END IF;
END
$$;

COMMENT ON FUNCTION skill._close_host IS
'Takes a table that we created from PUBLIC, anon and authenticated, and names who else may use it.';

REVOKE ALL ON FUNCTION skill._close_host FROM public;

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

-- file: host/_real_date
CREATE OR REPLACE FUNCTION skill._real_date(instant timestamptz)
RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- Each stand-in is as wide as the time zones in which it may have been written.
RETURN CASE
    WHEN instant >= '9998-12-31 10:00Z' THEN NULL
    WHEN instant >= '1970-01-02 12:00Z' THEN instant
    WHEN instant >= '1969-12-31 10:00Z' THEN NULL
    WHEN instant >= '1900-01-02 12:00Z' THEN instant
    WHEN instant >= '1899-12-31 10:00Z' THEN NULL
    WHEN instant >= '0002-01-01 12:00Z' THEN instant
END;

COMMENT ON FUNCTION skill._real_date IS
'NULL for what programs write when they have no date: infinity, the years 1 and 9999, and the first
day of 1900 or 1970.';

-- file: scoring/3_spans/_span
CREATE OR REPLACE VIEW skill._span AS
SELECT
    -- Together, these three are an answer. Only a row without a question has a copy.
    NULL::text AS forecaster,
    NULL::integer AS number, -- Of the question.
    NULL::uuid AS copy,
    -- The last forecast of an answer that counts is scored, and those before it are updated.
    NULL::text AS fate,
    NULL::boolean AS stood, -- Whether it could count under some policy.
    -- NULL unless it counts. The first four are parts of its question's life, from 0 to 1.
    NULL::float8 AS stands_from,
    NULL::float8 AS stands_until,
    NULL::float8 AS share,
    NULL::float8 AS weight, -- In a base rate: its share, had it not been withdrawn.
    NULL::float8 AS loss,
    -- Of the forecast.
    NULL::float8 AS probability, -- Of YES, or of the winner.
    NULL::float8[] AS chances, -- Of each of the question's options, rescaled.
    NULL::timestamptz AS forecast_at,
    NULL::timestamptz AS withdrawn_at, -- If that was before its question ended.
    NULL::numeric AS row_serial,
    NULL::text AS row_label,
    NULL::integer AS host_rows,
    NULL::boolean AS own_outcome,
    NULL::text[] AS named,
    NULL::float8[] AS probabilities,
    NULL::boolean[] AS outcomes,
    NULL::text[] AS row_keys,
    -- Of the question.
    NULL::text AS question_id,
    NULL::text AS topic,
    NULL::boolean AS outcome,
    NULL::text[] AS options,
    NULL::text AS winner,
    NULL::timestamptz AS resolved_at,
    NULL::timestamptz AS due_at
WHERE FALSE;

COMMENT ON VIEW skill._span IS 'The type of the rows of skill._spans.';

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

-- file: quantiles/_covers
CREATE OR REPLACE FUNCTION skill._covers(levels integer[], misses float8[], lower_end integer)
RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (misses[array_position(levels, lower_end)] <= 0)::integer
* (misses[array_position(levels, 1000000 - lower_end)] >= 0)::integer;

COMMENT ON FUNCTION skill._covers IS
'1 if a forecast''s central interval from that level holds the actual, else 0; NULL without one.';

-- file: quantiles/_millionths
CREATE OR REPLACE FUNCTION skill._millionths(level float8)
RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (level * 1000000)::integer;

COMMENT ON FUNCTION skill._millionths IS
'A level as a whole number, so that 1 - 0.975 is 0.025, even if it has been through a real.';

-- file: scoring/2_questions/_could_know
CREATE OR REPLACE FUNCTION skill._could_know(unknown_from timestamptz, resolved_at timestamptz)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- A question cannot slip past a cutoff by having no resolution time.
RETURN (coalesce(resolved_at, '-infinity') < unknown_from) IS TRUE;

COMMENT ON FUNCTION skill._could_know IS
'Whether a source with that knowledge cutoff may have read a question''s answer.';

-- file: standing/_packed_forecast
CREATE OR REPLACE FUNCTION skill._packed_forecast(
    question integer, place bigint, made timestamptz, withdrawn timestamptz, probability float8
)
RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN int8send((question::bigint << 32) + place)
|| timestamptz_send(coalesce(made, '-infinity'))
|| timestamptz_send(coalesce(withdrawn, 'infinity')) || float8send(probability);

COMMENT ON FUNCTION skill._packed_forecast IS
'The layout is FORECAST in forecast_skill.judging.scored. Places of options count from 1.';

-- file: scoring/4_scored/_rates_loss
CREATE OR REPLACE FUNCTION skill._rates_loss(alike float8, total float8, squares float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    -- Rounding must not spoil a perfect rate.
    WHEN alike > total * (1 - 1e-7::float8) THEN 0
    ELSE ((total - alike) * (total - alike) + squares - alike * alike) / (2 * total * total)
END;

COMMENT ON FUNCTION skill._rates_loss IS
'The loss of giving each option, or yes and no, its share of some weights. The arguments are the
weight of what happened, the sum of all weights, and the sum of their squares.';

-- file: scoring/5_summaries/_store_leaderboard
CREATE OR REPLACE FUNCTION skill._store_leaderboard(board json)
RETURNS bigint
LANGUAGE sql
AS $$
    -- Unlike TRUNCATE, this leaves readers with the old rows until the commit.
    DELETE FROM skill._leaderboard;

    INSERT INTO skill._leaderboard
    SELECT
        rank, forecaster, n, base_rate, brier, reference_brier, skill, std_error, brier_index,
        now(), time_covered, (
            SELECT jsonb_strip_nulls(jsonb_build_object(
                'reference', reference, 'forecast', forecast,
                'lead_days', CASE forecast WHEN 'lead' THEN lead_days END))
            FROM skill.policy)
    FROM json_populate_recordset(NULL::skill._leaderboard, board);

    SELECT coalesce(json_array_length(board), 0)::bigint;
$$;

COMMENT ON FUNCTION skill._store_leaderboard IS
'Replaces skill.leaderboard by those rows of skill._summaries, and counts them.';

REVOKE ALL ON FUNCTION skill._store_leaderboard FROM public;

-- file: standing/_packed_answer
CREATE OR REPLACE FUNCTION skill._packed_answer(
    question integer, fresh boolean, loss float8, time_covered float8, weight float8,
    probability float8, forecast_at timestamptz, first_at timestamptz
)
RETURNS bytea
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN int4send(question) || boolsend(fresh) || float8send(coalesce(loss, 'NaN'))
|| float8send(coalesce(time_covered, 0)) || float8send(coalesce(weight, 0))
|| float8send(coalesce(probability, 0))
|| timestamptz_send(coalesce(forecast_at, '-infinity'))
|| timestamptz_send(coalesce(first_at, 'infinity'));

COMMENT ON FUNCTION skill._packed_answer IS
'The layout is ANSWER in forecast_skill.judging.scored.';

-- file: series/_beats_naive
CREATE OR REPLACE FUNCTION skill._beats_naive(skill float8, low float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN skill IS NOT NULL THEN coalesce(low > 0, FALSE) END;

COMMENT ON FUNCTION skill._beats_naive IS
'Whether a skill has an interval, and that is above zero.';

-- file: series/series_error
CREATE OR REPLACE FUNCTION skill.series_error(
    kind text, predicted float8, actual float8, scale float8 DEFAULT NULL
)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE kind
    WHEN 'auto' THEN 100 * abs(predicted - actual) / nullif(coalesce(scale, abs(actual)), 0)
    WHEN 'mape' THEN 100 * abs(predicted - actual) / nullif(abs(actual), 0)
    WHEN 'mae' THEN abs(predicted - actual)
    -- Predicting 0 when it is 0 is no error, rather than 0 / 0.
    WHEN 'smape' THEN 200 * abs(predicted - actual) / greatest(abs(predicted) + abs(actual), 1e-300)
END;

COMMENT ON FUNCTION skill.series_error IS
'One forecast''s error: mape (percent of the actual), mae, smape (percent, 0 to 200), or auto
(percent of the scale, or else of the actual).';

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

-- file: access/_privileges
CREATE OR REPLACE FUNCTION skill._privileges(access text)
RETURNS SETOF text
LANGUAGE sql STABLE
AS $$
    WITH relations AS (
        SELECT oid, relname FROM pg_class
        WHERE relnamespace = 'skill'::regnamespace AND relkind IN ('r', 'v')
            AND pg_has_role(relowner, 'USAGE')
    )
    -- Our functions run with their caller's rights, so a reader needs the private views too.
    SELECT format('SELECT ON skill.%I', relname) FROM relations
    WHERE oid NOT IN (SELECT stored FROM skill._stored_tables)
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
            ('cron', 'refresh'), ('cron', '_store_leaderboard'),
            ('cron', '_store_verdicts'), ('cron', '_store_fit'),
            ('cron', 'publish'), ('cron', '_store_published'),
            ('engine', 'publish'), ('engine', '_store_published'), ('engine', 'record_actual')))
$$;

COMMENT ON FUNCTION skill._privileges IS
'What a kind of access needs in schema skill, each as the middle of a GRANT statement.';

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

-- file: analysis/_loss_of_rate
CREATE OR REPLACE FUNCTION skill._loss_of_rate(n float8, yes float8, rate float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(
    yes * skill.brier_loss(rate, TRUE) + (n - yes) * skill.brier_loss(rate, FALSE), 0
);

COMMENT ON FUNCTION skill._loss_of_rate IS
'The total loss of saying that rate, if any, on n questions, of which so many resolved YES.';

-- file: sources/_has_rows
CREATE OR REPLACE FUNCTION skill._has_rows(name text)
RETURNS boolean
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
SET row_security = on
AS $$
BEGIN
    RETURN EXISTS (SELECT FROM skill.series_forecast WHERE forecaster = name)
        OR EXISTS (SELECT FROM skill.series_quantile WHERE forecaster = name)
        OR EXISTS (SELECT FROM skill._host_rows() WHERE forecaster = name);
END
$$;

COMMENT ON FUNCTION skill._has_rows IS 'Whether the caller can see any forecast by that source.';

GRANT EXECUTE ON FUNCTION skill._has_rows TO public;

-- file: breakdowns/_lately
CREATE OR REPLACE FUNCTION skill._lately()
RETURNS TABLE (since timestamptz, questions text[])
LANGUAGE sql STABLE ROWS 1
SET work_mem = '64MB'
SET jit = off
AS $$
    WITH questions AS (
        SELECT question_id, max(forecast_at) AS last FROM skill._host_rows()
        WHERE NOT skill._is_future(forecast_at) GROUP BY question_id
    ),
    newest AS (
        SELECT last - CASE WHEN question_id IS NULL THEN 14 ELSE 0 END * interval '24h' AS since
        FROM questions ORDER BY last DESC NULLS LAST LIMIT 30
    )
    SELECT since, ARRAY(SELECT question_id FROM questions WHERE last >= since)
    FROM (SELECT date_trunc('day', min(since), 'UTC') AS since FROM newest) AS day
$$;

COMMENT ON FUNCTION skill._lately IS
'The day since which 30 questions were forecast, or two weeks of rows without one, and all the
questions that were. No result depends on which day it is.';

-- file: scoring/3_spans/_chance_of
CREATE OR REPLACE FUNCTION skill._chance_of(option text, options text[], probabilities float8[])
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN skill._flushed(coalesce(probabilities[array_position(options, option)], 0));

COMMENT ON FUNCTION skill._chance_of IS 'What a choice forecast gave an option; 0 if left out.';

-- file: breakdowns/_percent_days
CREATE OR REPLACE FUNCTION skill._percent_days()
RETURNS TABLE (forecaster text, day date, is_percent boolean)
LANGUAGE sql STABLE
AS $$
    WITH counted AS (
        SELECT
            forecaster, coalesce(timezone('UTC', forecast_at)::date, 'epoch') AS day,
            row_number() OVER in_order AS place,
            count(*) FILTER (WHERE skill._is_percent(probability)) OVER in_order AS percentages
        FROM skill._host_rows()
        WHERE (is_open OR is_resolved) AND NOT skill._is_future(forecast_at) AND forecaster IN (
            SELECT forecaster FROM skill._host_rows() WHERE skill._is_percent(probability))
        WINDOW in_order AS (
            PARTITION BY forecaster
            ORDER BY forecast_at NULLS FIRST, row_serial, row_label COLLATE "C", probability
            ROWS 9 PRECEDING)
    )
    SELECT DISTINCT ON (forecaster, day) forecaster, day, percentages >= 3
    FROM counted ORDER BY forecaster, day, place DESC
$$;

COMMENT ON FUNCTION skill._percent_days IS
'For each source that ever gave a percentage, and each day on which it forecast: whether three of
its ten newest rows were percentages by the end of that day.';

-- file: health/_tallies
CREATE OR REPLACE VIEW skill._tallies AS
SELECT
    forecaster COLLATE "C" AS forecaster,
    count(*) AS rows,
    count(*) FILTER (
        WHERE forecast_at > (SELECT i.installed_at FROM skill._installation AS i)
    ) AS since_install,
    max(forecast_at) FILTER (WHERE NOT skill._is_future(forecast_at)) AS last_at,
    -- Until it has an answer, a row may well hold the time at which one is due.
    count(*) FILTER (
        WHERE skill._is_future(forecast_at)
        OR (skill._is_future(resolved_at) AND is_resolved AND NOT is_void)
    ) AS ahead,
    count(*) FILTER (WHERE skill._is_percent(probability)) AS like_percent,
    count(*) FILTER (WHERE probability > 0 AND probability < 1) AS like_fraction,
    max(probability) FILTER (WHERE probability <= 100) AS largest,
    count(*) FILTER (WHERE probability > 0 AND probability < 0.01) AS tiny,
    avg(outcome::integer::float8) FILTER (WHERE probability > 0 AND probability < 0.01)
        AS tiny_rate,
    count(*) FILTER (WHERE probability > 0 AND probability < 0.01 AND outcome) AS tiny_yes,
    min(question_id) FILTER (
        WHERE coalesce(closes_at, resolved_at) - coalesce(opened_at, forecast_at) > '30 years'
        AND is_resolved
    ) AS overlong,
    -- These say whose rows call for a closer look.
    count(*) FILTER (
        WHERE (
            probability BETWEEN 0 AND 1 AND forecast_at IS NOT NULL
            AND (is_open OR (is_resolved AND outcome IS NOT NULL AND resolved_at IS NOT NULL))
        ) IS NOT TRUE
    ) AS doubtful,
    count(*) FILTER (WHERE question_id IS NULL) AS without_question,
    count(option) AS with_option
FROM skill._host_rows()
GROUP BY 1;

COMMENT ON VIEW skill._tallies IS
'What one pass over the host counts of each name, for the probes of rows and for a check.';

-- file: scoring/1_forecasts/_mostly_percent
CREATE OR REPLACE FUNCTION skill._mostly_percent()
RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT ARRAY(
        SELECT forecaster FROM skill._host_rows() GROUP BY forecaster
        HAVING 2 * count(*) FILTER (WHERE skill._is_percent(probability)) > count(probability))
$$;

COMMENT ON FUNCTION skill._mostly_percent IS
'The sources most of whose rows are percentages, so that their 1 means 1%.';

-- file: health/_unshared_groups
CREATE OR REPLACE FUNCTION skill._unshared_groups(a text[], b text[], ranked text[])
RETURNS SETOF text
LANGUAGE sql STABLE
AS $$
    WITH seats AS (
        SELECT name, link::integer, dense_rank() OVER (ORDER BY name COLLATE "C")::integer AS source
        FROM unnest(a, b) WITH ORDINALITY AS links (one, other, link),
            unnest(ARRAY[one, other]) AS name
    ),
    linked AS MATERIALIZED (
        SELECT skill._linked_groups(
            max(source), array_agg(source ORDER BY link), array_agg(link ORDER BY link)) AS group_of
        FROM seats
    ),
    groups AS (
        SELECT array_agg(skill._visible(name) ORDER BY source) AS members, count(*) OVER () AS n
        FROM (SELECT DISTINCT name, source FROM seats WHERE name IN (SELECT unnest(ranked))) AS own
        GROUP BY (SELECT group_of[source] FROM linked)
    )
    SELECT format('(%s)', skill._first_five(members)) FROM groups WHERE n > 1
$$;

COMMENT ON FUNCTION skill._unshared_groups IS
'The groups of ranked sources that no chain of links from a[i] to b[i] joins, if several.';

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
AS $$
    WITH copies AS (
        SELECT format('%s on %s (equal in all %s rows)',
            skill._visible(forecaster), skill._visible(f.series), count(*)) AS finding
        FROM skill.series_forecast AS f
        WHERE actual IS NOT NULL AND f.horizon = coalesce(series_warnings.horizon, f.horizon)
            AND skill._in_slice(target_at, f.series, since, until, series_warnings.series)
        GROUP BY forecaster, f.series
        HAVING bool_and(last_observed = actual) AND min(actual) <> max(actual)
    )
    SELECT
        'last_observed_copies_actual',
        skill._first_five(array_agg(finding ORDER BY finding COLLATE "C"))
            || '; the random walk then knows the answer: store the last value known at forecast_at'
    FROM copies
    HAVING count(*) > 0
$$;

COMMENT ON FUNCTION skill.series_warnings IS
'What could mislead a reader of skill.series_leaderboard_for, for all series or for one.';

-- file: series/_series
CREATE OR REPLACE VIEW skill._series AS
WITH targets AS (
    SELECT
        series,
        target_at,
        max(actual) AS actual
    FROM skill._series_forecasts()
    GROUP BY series, target_at
)

SELECT
    series,
    array_agg(target_at ORDER BY target_at) FILTER (WHERE actual IS NOT NULL) AS times,
    array_agg(actual ORDER BY target_at) FILTER (WHERE actual IS NOT NULL) AS actuals,
    max(target_at) FILTER (
        WHERE actual IS NOT NULL AND NOT skill._is_future(target_at)
    ) AS known_until,
    CASE
        WHEN min(abs(actual)) = 0
            OR min(abs(actual)) < percentile_cont(0.5) WITHIN GROUP (ORDER BY abs(actual)) / 10
            THEN avg(abs(actual))
    END AS scale
FROM targets
GROUP BY series;

COMMENT ON VIEW skill._series IS
'Each series'' actuals in order of time. Only one that comes near zero has a scale: its mean size.';

-- file: scoring/1_forecasts/_is_named
CREATE OR REPLACE FUNCTION skill._is_named(forecaster text)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
-- The name is the key of what a check stores, and an index entry holds 2,704 bytes in all.
RETURN NOT skill._is_blank(forecaster) AND octet_length(forecaster) <= 2600;

COMMENT ON FUNCTION skill._is_named IS 'Whether a text can name a source: not blank, nor too long.';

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

COMMENT ON FUNCTION skill._as_words IS 'A setting that is a list, as skill._as_word reads each.';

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

-- file: analysis/_settles
CREATE OR REPLACE FUNCTION skill._settles(t float8, df float8, confidence float8)
RETURNS boolean
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
AS $$
    -- The boundary of Waudby-Smith and others' asymptotic confidence sequence, in standard errors,
    -- after df + 1 clusters. It is lowest near 100 of them. Student's t is held to the normal tail
    -- beyond it, since the error is estimated.
    SELECT skill._t_tail(t, df) < skill._t_tail(sqrt((1 + 1 / u) * ln((1 + u) / alpha ^ 2)), 1e8)
    FROM
        (SELECT 1 - confidence AS alpha) AS level,
        LATERAL (SELECT (df + 1) / 100 * (ln(1 - 2 * ln(alpha)) - 2 * ln(alpha)) AS u) AS tuned
$$;

COMMENT ON FUNCTION skill._settles IS
'Whether a difference of t standard errors is real, by a test that may be repeated without end.';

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

-- file: health/_repeated_rows
CREATE OR REPLACE VIEW skill._repeated_rows AS
WITH alike AS (
    SELECT
        forecaster,
        count(*) AS n,
        -- Forecasts that merely look alike will soon differ in their outcomes. And without a time,
        -- nothing tells a copy from one more round number.
        CASE
            WHEN bool_and(outcome) = bool_or(outcome) AND (
                    coalesce(resolved_at, forecast_at) IS NOT NULL
                    OR abs(probability * 20 - round(probability * 20)) > 1e-6
                ) THEN count(*) - 1
            ELSE 0
        END AS copies
    FROM skill._host_rows()
    WHERE question_id IS NULL AND is_resolved AND NOT is_choice
        AND probability BETWEEN 0 AND 1 AND outcome IS NOT NULL
    GROUP BY probability, coalesce(resolved_at, forecast_at), forecaster, topic
)

SELECT
    sum(copies) AS amount,
    format('%s (%s of %s rows)', skill._visible(forecaster), sum(copies), sum(n)) AS finding
FROM alike
GROUP BY forecaster
HAVING skill._is_named(forecaster) AND sum(copies) >= greatest(10, sum(n) / 2);

COMMENT ON VIEW skill._repeated_rows IS
'The copies among a source''s rows that name no question, if they are at least half.';

-- file: scoring/1_forecasts/_own_fault
CREATE OR REPLACE FUNCTION skill._own_fault(
    forecaster text, is_void boolean, probability float8, has_outcome boolean
)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN NOT skill._is_named(forecaster)
        THEN CASE WHEN skill._is_blank(forecaster) THEN 'unattributed' ELSE 'long_name' END
    WHEN is_void THEN 'void'
    WHEN probability IS NULL THEN 'no_probability'
    -- PostgreSQL sorts NaN above every number, so this catches it too.
    WHEN probability NOT BETWEEN 0 AND 1 THEN 'bad_probability'
    WHEN NOT has_outcome THEN 'bad_outcome'
END;

COMMENT ON FUNCTION skill._own_fault IS 'Why a forecast''s own values cannot be scored, or NULL.';

-- file: sources/_require_name
CREATE OR REPLACE FUNCTION skill._require_name(name text)
RETURNS void
LANGUAGE plpgsql IMMUTABLE
AS $$
BEGIN
    IF skill._is_blank(name) THEN
        RAISE 'the source''s name is blank'
        USING ERRCODE = 'FS004', HINT = 'Give the name that its rows carry.';
    ELSIF NOT skill._is_named(name) THEN
        RAISE 'the source''s name is too long: it has % bytes', octet_length(name)
        USING ERRCODE = 'FS004', HINT = 'Give it one of at most 2,600.';
    END IF;
END
$$;

COMMENT ON FUNCTION skill._require_name IS 'Raises an error unless the text can name a source.';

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
        'ADD option text, ADD option_order integer, ADD event text, ADD withdrawn_at timestamptz',
        name);
    EXECUTE format('CREATE INDEX ON %s (question_id)', name);
    -- With this, learning that there is no choice question takes no scan.
    EXECUTE format('CREATE INDEX ON %s (option_order) WHERE option IS NOT NULL', name);
    RAISE NOTICE 'No schema has a table forecast_resolution, so % was created. '
        'To read a table or view of your own: forecast-skill bind table=NAME', name;
    PERFORM skill._close_host(name::regclass);
    RETURN name::regclass;
END
$$;

COMMENT ON FUNCTION skill._create_host IS
'Creates forecast_resolution with the default columns, for a database that has no engine.';

REVOKE ALL ON FUNCTION skill._create_host FROM public;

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

-- file: access/_hidden_from
-- What we store was worked out from all rows, and cannot be traced back to single ones. So the only
-- question is whether any row could be hidden, which the catalog answers without reading one.
CREATE OR REPLACE FUNCTION skill._hidden_from(reader name, in_series boolean DEFAULT NULL)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE
-- Its caller may have been granted one view, and nothing else.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    asker constant oid := (SELECT oid FROM pg_roles WHERE rolname = reader);
    our_owner constant oid := (SELECT relowner FROM pg_class WHERE oid = 'skill._lock'::regclass);
    bound text[];
    host oid;
BEGIN
    IF pg_has_role(asker, our_owner, 'USAGE') THEN
        RETURN NULL;
    END IF;
    bound := parse_ident(skill._bound('table'));
    host := (
        SELECT c.oid FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
        WHERE n.nspname = bound[1]::name AND c.relname = bound[2]::name);
    RETURN (
        WITH RECURSIVE read (class, object, as_role) AS (
            SELECT 'pg_class'::regclass::oid, object, asker
            FROM (VALUES
                (host, FALSE),
                ('skill.series_forecast'::regclass::oid, TRUE),
                ('skill.series_quantile'::regclass::oid, TRUE)
            ) AS roots (object, is_series)
            WHERE is_series = coalesce(in_series, is_series)
            UNION
            SELECT d.refclassid, d.refobjid, CASE
                WHEN (
                    SELECT option_value::boolean FROM pg_options_to_table(v.reloptions)
                    WHERE option_name = 'security_invoker'
                ) THEN asker ELSE v.relowner END
            FROM read
            JOIN pg_class AS v ON (v.tableoid, v.oid) = (class, object) AND v.relkind = 'v'
            JOIN pg_rewrite AS rule ON rule.ev_class = v.oid
            JOIN pg_depend AS d ON (d.classid, d.objid) = (rule.tableoid, rule.oid)
        ),
        tables AS (
            SELECT object, as_role FROM read WHERE class = 'pg_class'::regclass
            UNION ALL
            -- A host that was renamed could be any table.
            SELECT oid, asker FROM pg_class
            WHERE relrowsecurity AND bound IS NOT NULL AND host IS NULL AND in_series IS NOT TRUE
            UNION ALL
            -- A function that a bound view takes its rows from could read any that its caller may.
            SELECT oid, asker FROM pg_class
            WHERE relrowsecurity AND has_any_column_privilege(asker, oid, 'SELECT') AND EXISTS (
                SELECT FROM read JOIN pg_proc AS f ON (f.tableoid, f.oid) = (class, object)
                WHERE f.proretset AND f.provolatile <> 'i' AND NOT f.prosecdef)
        )
        SELECT min(object::regclass::text)
        FROM tables
        JOIN pg_class AS t ON t.oid = object AND t.relrowsecurity
        JOIN pg_roles AS r ON r.oid = as_role AND NOT (r.rolsuper OR r.rolbypassrls)
        WHERE (t.relforcerowsecurity OR NOT pg_has_role(as_role, t.relowner, 'USAGE'))
            AND NOT skill._policies_show_all(t.oid, as_role));
END
$$;

COMMENT ON FUNCTION skill._hidden_from IS
'A table in which row security could hide forecasts from that role, or NULL. in_series narrows the
question to those of series, or to those of questions.';

GRANT EXECUTE ON FUNCTION skill._hidden_from TO public;

-- file: host/_binding_problem
CREATE OR REPLACE FUNCTION skill._binding_problem()
RETURNS text
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    PERFORM FROM skill._host_rows() LIMIT 0;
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
            E'\nIf it is in another table or inside JSON, bind a view (docs/binding.md has two):\n'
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

-- file: host/_likely_columns
CREATE OR REPLACE VIEW skill._likely_columns AS
SELECT
    r.position,
    r.role,
    c.ordinal,
    c.name,
    b.chosen IS TRUE AS is_declined
FROM skill._roles AS r
INNER JOIN skill._host_columns(to_regclass(skill._bound('table'))) AS c
    ON c.family = any(r.families) AND c.name ~* r.lookalike
LEFT JOIN skill._binding AS b ON r.role = b.role
WHERE b.value IS NULL AND NOT EXISTS (
        SELECT FROM skill._roles AS taken
        WHERE skill._bound(taken.role) = c.name AND taken.families IS NOT NULL
            -- A column named event may well hold the question.
            AND (r.role, taken.role) <> ('question', 'event')
    );

COMMENT ON VIEW skill._likely_columns IS
'The free columns that look right for each unbound role, and whether it was left empty on purpose.';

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

-- file: policy/_policy_needs
CREATE OR REPLACE VIEW skill._policy_needs AS
WITH needs (key, value, roles) AS (
    VALUES
    ('reference', '"known"'::jsonb, ARRAY['forecast_at', 'resolved_at']),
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

-- file: scoring/2_questions/_catch_all
CREATE OR REPLACE FUNCTION skill._catch_all(options text[])
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
    SELECT min(option COLLATE "C") FROM unnest(options) AS option
    WHERE skill._as_word(option) = any((SELECT skill._as_words(skill._bound('other')))::text[])
);

COMMENT ON FUNCTION skill._catch_all IS 'The option that stands for all those not named, or NULL.';

-- file: analysis/_questions_to_go
CREATE OR REPLACE FUNCTION skill._questions_to_go(n bigint, t float8, df float8, confidence float8)
RETURNS bigint
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    growth float8 := 1;
BEGIN
    -- At the same gap, t grows with the root of the record.
    WHILE NOT skill._settles(t * sqrt(growth), (df + 1) * growth - 1, confidence) LOOP
        growth := growth * 1.02;
        IF n * growth > 1e7 THEN
            RETURN NULL;
        END IF;
    END LOOP;
    RETURN ceil(n * (growth - 1));
END
$$;

COMMENT ON FUNCTION skill._questions_to_go IS
'How many questions more than n would settle that difference, within 2% of the total. 0 if it is
settled, and NULL past ten million.';

-- file: series/_series_margin
CREATE OR REPLACE FUNCTION skill._series_margin(
    origins timestamptz[], errors float8[], naive_errors float8[], longest interval
)
RETURNS float8
LANGUAGE sql STABLE STRICT PARALLEL SAFE
AS $$
    WITH days AS (
        SELECT floor(date_part('epoch', origin) / 86400) AS day, error, naive_error
        FROM unnest(origins, errors, naive_errors) AS given (origin, error, naive_error)
    ),
    blocks AS (
        SELECT
            sum(error) AS error, sum(naive_error) AS naive_error,
            sum(sum(error)) OVER () / nullif(sum(sum(naive_error)) OVER (), 0) AS ratio
        FROM days
        GROUP BY floor(
            (day - (SELECT min(day) FROM days)) / ceil(date_part('epoch', longest) / 86400))
    )
    SELECT skill._t_critical((SELECT confidence FROM skill.policy), nullif(count(*) - 1, 0))
        * sqrt(count(*) * var_samp(error - ratio * naive_error)) / nullif(sum(naive_error), 0)
    FROM blocks
$$;

COMMENT ON FUNCTION skill._series_margin IS
'Half the interval of these forecasts'' skill. Those that overlap or share a day err together, so it
is Student''s t on blocks of whole UTC days, as long as the longest span. One block gives none.';

-- file: scoring/1_forecasts/_choice_forecasts
CREATE OR REPLACE VIEW skill._choice_forecasts AS
WITH options AS (
    SELECT
        *,
        -- PostgreSQL raises an error when a square underflows or overflows.
        CASE WHEN probability <= 1 THEN skill._flushed(probability) ELSE 0 END AS p,
        is_resolved AND outcome IS TRUE AS has_won
    FROM skill._host_rows()
    WHERE is_choice AND (is_open OR is_resolved)
)

SELECT
    coalesce(chr(2) || question_id, chr(1)) AS question,
    question_id,
    forecaster,
    forecast_at,
    min(withdrawn_at) AS withdrawn_at,
    NULL::float8 AS probability,
    coalesce(
        skill._own_fault(
            forecaster, bool_or(is_void),
            CASE WHEN min(probability) < 0 THEN -1 ELSE max(probability) END,
            bool_and(is_open OR outcome IS NOT NULL)
        ),
        CASE
            WHEN question_id IS NULL THEN 'no_question'
            WHEN count(DISTINCT option COLLATE "C") < count(*) THEN 'repeated_option'
            WHEN NOT skill._sums_to_one(sum(p)) THEN 'bad_sum'
            WHEN min(withdrawn_at) <= forecast_at THEN 'withdrawn'
        END
    ) AS fault,
    max(row_serial) AS row_serial,
    max(row_label) AS row_label,
    NULL::text AS status,
    NOT bool_and(is_resolved) AS is_open,
    NULL::boolean AS outcome,
    min(topic) AS topic,
    min(event) AS event,
    -- An option can be added late, or closed and ruled out early.
    min(opened_at) AS opened_at,
    max(closes_at) AS closes_at,
    min(resolved_at) FILTER (WHERE has_won) AS answered_at,
    max(resolved_at) AS resolved_at,
    array_agg(option) AS options,
    array_agg(probability) AS probabilities,
    array_agg(outcome) AS outcomes,
    array_agg(coalesce(row_label, row_serial::text)) AS row_keys,
    sum(p) AS total,
    sum(p * p) AS squares,
    array_agg(option) FILTER (WHERE has_won) AS winners,
    array_agg(option) FILTER (WHERE is_resolved AND NOT has_won) AS ruled_out
FROM options
GROUP BY question_id, forecaster, forecast_at;

COMMENT ON VIEW skill._choice_forecasts IS
'The rows that have an option, as one forecast for each source, question and time. The first four
arrays have an element for each of those rows; total and squares sum the probabilities.';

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
    resolved text[] := skill._as_words(settings ->> 'resolved');
    open text[] := skill._as_words(settings ->> 'open');
    labels text[] := skill._labels(host, columns ->> 'status');
    words text[] := (SELECT array_agg(skill._as_word(label)) FROM unnest(labels) AS label);
BEGIN
    -- Names only: PostgreSQL reads an offset such as "+02" with POSIX's reversed sign.
    IF zone <> 'UTC' AND NOT EXISTS (SELECT FROM pg_timezone_names WHERE name = zone) THEN
        RAISE 'there is no time zone "%"', zone
        USING ERRCODE = 'FS001', HINT = 'Give a name from pg_timezone_names, like Europe/Paris.';
    ELSIF settings ->> 'scale' NOT IN ('fraction', 'percent') THEN
        RAISE 'scale must be fraction or percent, not "%"', settings ->> 'scale'
        USING ERRCODE = 'FS001';
    ELSIF resolved = '{}' OR '' = ANY (resolved) OR resolved && open THEN
        RAISE 'resolved (%) must name a status, and none that is also open (%)',
            settings ->> 'resolved', settings ->> 'open'
        USING ERRCODE = 'FS001', HINT = 'Bind them as lists: resolved=done,settled open=new';
    ELSIF NOT resolved <@ words OR (chosen ->> 'open' <> '' AND NOT open <@ words) THEN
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

-- file: access/_lend_stored_tables
-- A table cannot ask who reads it, as a view does, without row security of its own; and that would
-- fail the backups of every host. So the grants follow instead, whenever something is stored.
CREATE OR REPLACE FUNCTION skill._lend_stored_tables()
RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        WITH readers AS MATERIALIZED (
            SELECT g.oid, g.rolname, EXISTS (
                SELECT FROM pg_roles AS member
                WHERE CASE WHEN pg_has_role(member.oid, g.oid, 'USAGE')
                    THEN skill._hidden_from(member.rolname) IS NOT NULL END
            ) AS is_restricted
            FROM pg_roles AS g WHERE g.rolname IN (SELECT role FROM skill.grantees)
        ),
        tables AS (
            SELECT *, NOT starts_with(name, '_') OR EXISTS (
                SELECT FROM pg_depend AS d
                JOIN pg_rewrite AS rule ON (rule.tableoid, rule.oid) = (d.classid, d.objid)
                JOIN pg_class AS v ON v.oid = rule.ev_class
                CROSS JOIN pg_options_to_table(v.reloptions)
                WHERE (d.refclassid, d.refobjid) = (v.tableoid, stored)
                    AND v.relnamespace = 'skill'::regnamespace AND option_name = 'security_invoker'
            ) AS is_needed
            FROM skill._stored_tables
        )
        SELECT format(
            CASE WHEN is_held THEN 'REVOKE SELECT ON %s FROM %I' ELSE 'GRANT SELECT ON %s TO %I'
            END, stored, rolname)
        FROM readers, tables, LATERAL (
            SELECT has_own_policies OR NOT is_restricted AS is_safe, EXISTS (
                SELECT FROM pg_class AS c, aclexplode(c.relacl)
                WHERE c.oid = stored AND grantee = readers.oid AND privilege_type = 'SELECT'
            ) AS is_held
        ) AS state
        WHERE CASE WHEN is_held THEN NOT is_safe ELSE is_safe AND is_needed END
        ORDER BY rolname, name
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._lend_stored_tables IS
'Lets grantees read the stored tables that are public, or behind a view that the owner has made
security_invoker. Takes all of them from one whom row security restricts.';

REVOKE ALL ON FUNCTION skill._lend_stored_tables FROM public;

-- file: access/_require_all_rows
CREATE OR REPLACE FUNCTION skill._require_all_rows(reader name, in_series boolean DEFAULT NULL)
RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE
-- Its caller may have been granted one view, and nothing else.
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    secured constant text := skill._hidden_from(reader, in_series);
BEGIN
    IF secured IS NOT NULL THEN
        RAISE 'this comes from all rows of %, and row-level security may hide some from %',
            secured, reader
        USING ERRCODE = 'insufficient_privilege', HINT =
            'Live views, such as skill.leaderboard_for(), score the rows that you may see. To read '
            'this, a role needs a policy USING (true) or BYPASSRLS; or bind a view that is owned '
            'by the table''s owner.';
    END IF;
    RETURN TRUE;
END
$$;

COMMENT ON FUNCTION skill._require_all_rows IS
'Raises an error if rows could be hidden from that role. Returns true, for the WHERE of a view.';

GRANT EXECUTE ON FUNCTION skill._require_all_rows TO public;

-- file: sources/_sources
CREATE OR REPLACE VIEW skill._sources WITH (security_barrier) AS
SELECT
    forecaster,
    kind,
    knowledge_cutoff,
    in_use,
    pinned,
    retired_because,
    replaces IS NOT NULL AS is_successor
FROM skill.source
WHERE (SELECT skill._hidden_from(current_user) IS NULL) OR skill._has_rows(forecaster);

COMMENT ON VIEW skill._sources IS
'skill.source, without the names that row security hides from the reader. Cutoffs so hold in the
live views of anyone.';

-- file: sources/_versions
CREATE OR REPLACE VIEW skill._versions WITH (security_barrier) AS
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
FROM line
WHERE (SELECT skill._hidden_from(current_user) IS NULL)
    OR (skill._has_rows(forecaster) AND skill._has_rows(newest));

COMMENT ON VIEW skill._versions IS
'Each source that replaces another or was replaced, its newest version, and how many came since.';

-- file: standing/_fresh_starts
-- Not over skill._verdicts: a series joins this to every row, and the planner cannot drop an
-- unused join to a security barrier.
CREATE OR REPLACE VIEW skill._fresh_starts AS
SELECT
    forecaster,
    series,
    reinstated,
    fresh_after,
    fresh_after_row
FROM skill._standing
WHERE reinstated AND (SELECT skill._hidden_from(current_user) IS NULL);

COMMENT ON VIEW skill._fresh_starts IS
'Where the record of each reinstated source starts, for a reader of all rows: no other can judge.';

-- file: standing/_verdicts
CREATE OR REPLACE VIEW skill._verdicts WITH (security_barrier) AS
SELECT * FROM skill._standing -- noqa: AM04
WHERE CASE
        WHEN is_series THEN (SELECT skill._hidden_from(current_user, in_series => TRUE) IS NULL)
        ELSE (SELECT skill._hidden_from(current_user, in_series => FALSE) IS NULL)
    END;

COMMENT ON VIEW skill._verdicts IS
'The verdicts on questions, and those on series, if the reader may see all the rows behind them.';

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
        -- A table that revision 0003 could read must install as it is, whatever roles came later.
        IF role IN ('opened_at', 'closes_at', 'option', 'option_order', 'event', 'withdrawn_at')
            AND chosen IS NULL
        THEN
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
        FROM skill._likely_columns AS c
        WHERE c.role = r.role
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
SELECT
    min(forecaster) AS forecaster,
    count(*) - 1 AS surplus
FROM skill._host_rows()
WHERE question_id IS NOT NULL AND (is_resolved OR is_open) AND NOT is_void AND NOT is_choice
-- Sorting by a number spares comparing texts. A collision could only miscount a warning.
GROUP BY
    hashfloat8extended(
        coalesce(date_part('epoch', forecast_at), 0),
        hashtextextended(question_id, hashtext(forecaster))
    )
-- Rows with a day or no time at all may be updates, unless their outcomes differ too.
HAVING min(probability) <> max(probability)
    AND (
        bool_or(outcome) <> bool_and(outcome)
        OR timezone((SELECT skill._zone()), max(forecast_at))::time <> '00:00'
    );

COMMENT ON VIEW skill._repeated_instants IS
'A row for each instant at which a source gave one yes/no question several probabilities.';

-- file: host/_require_true_record
CREATE OR REPLACE FUNCTION skill._require_true_record()
RETURNS void
LANGUAGE plpgsql STABLE
SET row_security = off
AS $$
DECLARE
    host text := skill._bound('table');
    doubt record;
    is_shown boolean;
    causes text[];
    pairs text[];
BEGIN
    FOR doubt IN
        WITH columns AS (
            SELECT role, name, name AS likely FROM skill._likely_columns WHERE NOT is_declined
            UNION ALL
            SELECT role, value, NULL FROM skill._binding WHERE value IS NOT NULL
        )
        SELECT
            format('"%s" shows a source answering one question many times', name) AS cause,
            ARRAY['question=' || name] AS pairs,
            format(
                'SELECT 10 * sum(n) > 11 * count(*) FROM (SELECT count(*) AS n FROM %s '
                'WHERE %2$I IS NOT NULL AND %3$I IS NOT NULL GROUP BY %2$I, %3$I) AS answers',
                host, name, skill._bound('forecaster')) AS test
        -- A column such as question_type repeats by its nature.
        FROM columns WHERE role = 'question' AND likely !~* 'type|kind|categ|group|source|status'
        UNION ALL
        SELECT
            format('"%s" shows forecasts made after "%s"', made.name, known.name),
            array_remove(ARRAY['forecast_at=' || made.likely, 'resolved_at=' || known.likely], NULL),
            format('SELECT EXISTS (SELECT FROM %s WHERE %s > %s)', host,
                format('skill._real_date(skill._as_instant(%I, %L, ''00:00''))', made.name, zone),
                format('skill._real_date(skill._as_instant(%I, %L, ''23:59:59.999999''))', known.name, zone))
        FROM columns AS made, columns AS known, skill._zone() AS zone
        WHERE (made.role, known.role) = ('forecast_at', 'resolved_at')
            AND coalesce(made.likely, known.likely) IS NOT NULL AND made.name <> known.name
        ORDER BY pairs DESC
    LOOP
        BEGIN
            EXECUTE doubt.test INTO is_shown;
        -- Cron is lent the bound columns only.
        EXCEPTION WHEN insufficient_privilege THEN
            is_shown := TRUE;
            doubt.cause := format('%s may not see whether %s', current_user, doubt.cause);
        END;
        IF is_shown THEN
            causes := causes || doubt.cause;
            pairs := pairs || doubt.pairs;
        END IF;
    END LOOP;

    IF causes IS NOT NULL THEN
        RAISE 'a column that is not bound puts the record in doubt: %', array_to_string(causes, '; ')
        USING ERRCODE = 'FS001', HINT = format(
            E'Run: forecast-skill bind %s\nIf a column means something else, leave its name out: %s=',
            array_to_string(pairs, ' '), split_part(pairs[1], '=', 1));
    END IF;
END
$$;

COMMENT ON FUNCTION skill._require_true_record IS
'Raises an error if the likely column of an unbound role shows that questions are counted many times
over, or were answered after they resolved.';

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
            ('retire_after', 'a whole number from 0 to 1000000000',
                '$ >= 0 && $ <= 1000000000 && $.floor() == $'),
            ('resamples', 'a whole number from 100 to 1000000',
                '$ >= 100 && $ <= 1000000 && $.floor() == $'),
            ('seed', 'a whole number from 0 to 2147483647',
                '$ >= 0 && $ <= 2147483647 && $.floor() == $'),
            ('confidence', 'a number from 0.5 to 0.9999', '$ >= 0.5 && $ <= 0.9999'),
            ('band', 'a number from 0 to 10', '$ >= 0 && $ <= 10'),
            ('allowance', 'a number from 1 to 100', '$ >= 1 && $ <= 100'),
            ('retire_evidence', 'a number from 2 to 1000000', '$ >= 2 && $ <= 1000000'),
            ('promotion_days', 'a whole number from 2 to 10000',
                '$ >= 2 && $ <= 10000 && $.floor() == $'),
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
            ('series_error', '"auto", "mape", "mae" or "smape"',
                '$ like_regex "^(auto|mape|mae|smape)$"')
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

-- file: ensemble/ensemble_fit
CREATE OR REPLACE VIEW skill.ensemble_fit AS
SELECT
    coalesce(fit.sharpness, 1) AS sharpness,
    coalesce(fit.bias, 0) AS bias,
    coalesce(fit.decay, 1::float8 / 30) AS decay,
    coalesce(fit.questions, 0) AS questions,
    latest.check_id
FROM (SELECT max(f.check_id) AS check_id FROM skill._fits AS f) AS latest
LEFT JOIN skill._fits AS fit ON latest.check_id = fit.check_id
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill.ensemble_fit IS
'One row: what the learned pool applies besides skill.ensemble_weights, from the last good fit.';
COMMENT ON COLUMN skill.ensemble_fit.sharpness IS 'The factor on the members'' mean log odds.';
COMMENT ON COLUMN skill.ensemble_fit.bias IS 'What is then added to the log odds.';
COMMENT ON COLUMN skill.ensemble_fit.decay IS 'Each day of age divides a weight by exp(decay).';
COMMENT ON COLUMN skill.ensemble_fit.questions IS 'How many resolved questions it was fitted on.';
COMMENT ON COLUMN skill.ensemble_fit.check_id IS 'Its row of skill.check_run; NULL before any fit.';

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
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE))
ORDER BY w.check_id ASC, w.weight DESC, w.forecaster ASC;

COMMENT ON VIEW skill.weight_history IS 'skill.ensemble_weights as each check left it.';
COMMENT ON COLUMN skill.weight_history.check_id IS 'The row of skill.check_run.';
COMMENT ON COLUMN skill.weight_history.checked_at IS 'When that check began.';
COMMENT ON COLUMN skill.weight_history.forecaster IS 'A member.';
COMMENT ON COLUMN skill.weight_history.weight IS 'Those of one check sum to 1.';
COMMENT ON COLUMN skill.weight_history.ensemble IS 'The policy''s then: weighted or learned.';

-- file: published/_figures
CREATE OR REPLACE VIEW skill._figures AS
SELECT * FROM skill._published -- noqa: AM04
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill._figures IS 'skill._published, for a reader of all rows.';

-- file: published/published
CREATE OR REPLACE VIEW skill.published AS
SELECT
    p.question_id,
    coalesce(p.probability, o.value::float8) AS probability,
    p.members,
    p.published_at,
    o.key AS option
FROM skill._published AS p
LEFT JOIN jsonb_each_text(p.by_option) AS o ON TRUE
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE))
ORDER BY p.id, o.key COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.published IS 'Every figure that skill.publish has recorded, oldest first.';
COMMENT ON COLUMN skill.published.question_id IS 'The question, which was open then.';
COMMENT ON COLUMN skill.published.probability IS
'From skill.ensemble_forecast or skill.choice_ensemble_forecast. NULL withdraws the figure.';
COMMENT ON COLUMN skill.published.members IS 'How many members had answered.';
COMMENT ON COLUMN skill.published.published_at IS 'By the server''s clock.';
COMMENT ON COLUMN skill.published.option IS
'NULL for a yes/no question. A choice question''s options are all recorded together.';

-- file: scoring/5_summaries/_scored_by
CREATE OR REPLACE VIEW skill._scored_by AS
SELECT DISTINCT scored_by FROM skill._leaderboard
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill._scored_by IS 'The keys of the policy behind the stored leaderboard, if any.';

-- file: scoring/5_summaries/leaderboard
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
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE))
ORDER BY l.rank, l.forecaster COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.leaderboard IS 'Sources by Brier skill, as of the last refresh or check.';
COMMENT ON COLUMN skill.leaderboard.rank IS '1 is best. Shared by equal skills; NULL without one.';
COMMENT ON COLUMN skill.leaderboard.forecaster IS 'The source.';
COMMENT ON COLUMN skill.leaderboard.n IS 'Scored questions.';
COMMENT ON COLUMN skill.leaderboard.base_rate IS
'The share of its yes/no questions that resolved YES, weighted by time; NULL with none.';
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

-- file: standing/_checks
CREATE OR REPLACE VIEW skill._checks AS
SELECT * FROM skill.check_run -- noqa: AM04
WHERE (SELECT skill._require_all_rows(current_user));

COMMENT ON VIEW skill._checks IS 'skill.check_run, for a reader of all rows.';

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
WHERE (SELECT skill._require_all_rows(current_user))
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

-- file: scoring/1_forecasts/_cutoffs
CREATE OR REPLACE FUNCTION skill._cutoffs()
RETURNS TABLE (forecaster text, unknown_from timestamptz)
-- Inlined, it would look up the time zone for every forecast, or else rule out parallel plans.
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10
AS $$
BEGIN
    RETURN QUERY
    SELECT s.forecaster, timezone(skill._zone(), (s.knowledge_cutoff + 1)::timestamp)
    FROM skill._sources AS s
    WHERE s.knowledge_cutoff IS NOT NULL;
END
$$;

COMMENT ON FUNCTION skill._cutoffs IS
'The first instant after each knowledge cutoff: answers from then on were unknown to the source.';

-- file: sources/_version_runs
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
        FROM skill._host_rows()
        WHERE names <> '{}' AND forecaster = ANY (names)
            AND forecast_at IS NOT NULL AND NOT skill._is_future(forecast_at)
            AND (is_open OR is_resolved) AND NOT is_void AND probability BETWEEN 0 AND 1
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

-- file: ensemble/_decided
CREATE OR REPLACE VIEW skill._decided AS
SELECT forecaster FROM skill._verdicts
WHERE NOT is_series
UNION ALL
SELECT forecaster FROM skill._sources
WHERE kind = 'reference' OR retired_because IS NOT NULL OR is_successor;

COMMENT ON VIEW skill._decided IS
'Names whose place on questions is for skill._seats to say. Any other is a newcomer that no
check has seen yet.';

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
        s.pinned,
        -- With a 95% interval, this reaches 1 at a skill of 2.8 standard errors.
        CASE
            WHEN s.skill > 0 AND s.skill_low IS NOT NULL
                THEN s.skill / greatest(s.skill, (s.skill - s.skill_low) / 0.7)
            ELSE 0
        END AS trust,
        coalesce(v.newest, s.forecaster) AS forecaster,
        coalesce(v.age, 0) AS age,
        s.standing <> 'unranked' OR s.reinstated AS judged
    FROM skill._verdicts AS s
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
    earned,
    pinned,
    trust
FROM claims
WHERE (earned OR admitted) AND (age > last_judged) IS NOT TRUE
ORDER BY series ASC, forecaster ASC, age DESC;

COMMENT ON VIEW skill._seats IS
'The members. A source''s versions share one seat, in the newest one''s name. Until that has had a
verdict, it keeps the place and the weight of the one before it. An admitted newcomer''s is not
earned.';

-- file: sources/_names
CREATE OR REPLACE VIEW skill._names AS
SELECT forecaster FROM skill._sources
UNION ALL
SELECT forecaster FROM skill._verdicts
UNION ALL
SELECT forecaster FROM skill._series_forecasts()
UNION ALL
SELECT forecaster FROM skill._series_quantiles()
UNION ALL
SELECT forecaster FROM skill._host_rows()
WHERE skill._is_named(forecaster);

COMMENT ON VIEW skill._names IS 'Every mention of a source, with repeats, cheapest first.';

-- file: standing/_subjects
CREATE OR REPLACE FUNCTION skill._subjects(names text[])
RETURNS TABLE (
    forecaster text,
    series text,
    standing text,
    reason text,
    final boolean,
    window_fired boolean,
    member_n bigint,
    is_reference boolean,
    is_successor boolean,
    reinstated boolean,
    pinned boolean,
    final_n bigint,
    final_loss float8
)
LANGUAGE sql STABLE
SET enable_nestloop = off
AS $$
    SELECT skill._require_all_rows(current_user);

    SELECT
        forecaster, series, s.standing, coalesce(s.reason, source.retired_because),
        coalesce(s.final, source.retired_because IS NOT NULL), s.window_fired IS TRUE,
        coalesce(s.member_n, 0), source.kind IS NOT DISTINCT FROM 'reference',
        source.is_successor IS TRUE, s.reinstated IS TRUE, coalesce(s.pinned, source.pinned, FALSE),
        s.final_n, s.final_loss
    FROM (
        SELECT forecaster, '' AS series FROM unnest(names) AS forecaster
        WHERE skill._is_named(forecaster)
        UNION
        SELECT DISTINCT forecaster, series FROM skill._series_forecasts()
        UNION
        SELECT forecaster, series FROM skill._verdicts
        UNION
        SELECT newest, series FROM skill._verdicts INNER JOIN skill._versions USING (forecaster)
    ) AS subjects
    LEFT JOIN skill._verdicts AS s USING (forecaster, series)
    LEFT JOIN skill._sources AS source USING (forecaster);
$$;

COMMENT ON FUNCTION skill._subjects IS
'All that a check judges, given the names in the host, with its state so far. An empty series stands
for the questions.';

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
    -- The host's own collation might take two names for one.
    as_text text := '%s::text COLLATE "default"';
    -- A date stands for the whole day.
    from_day_start text := 'skill._real_date(skill._as_instant(%s, %L, ''00:00''))';
    to_day_end text := 'skill._real_date(skill._as_instant(%s, %L, ''23:59:59.999999''))';
    is_void text := 'FALSE';
    -- A status matches whatever its case or outer spaces. Most are as bound, which is quicker.
    has_status text := 'CASE WHEN %1$s = ANY (%2$L::text[]) THEN TRUE WHEN %1$s = ANY (%3$L::text[]) '
        'THEN FALSE ELSE skill._as_word(%1$s) = ANY (%4$L::text[]) END';
    status text := format(as_text, host_column ->> 'status');
    resolved text[] := string_to_array(skill._bound('resolved'), ',');
    open text[] := string_to_array(skill._bound('open'), ',');
    is_resolved text :=
        format(has_status, status, resolved, open, skill._as_words(skill._bound('resolved')));
    is_open text :=
        format(has_status, status, open, resolved, skill._as_words(skill._bound('open')));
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
        -- An outcome that cannot be NULL has some value while its question is open.
        IF skill._bound('resolved_at') IS NOT NULL AND EXISTS (
            SELECT FROM pg_attribute
            WHERE attrelid = to_regclass(skill._bound('table'))
                AND attname = skill._bound('outcome') AND attnotnull)
        THEN
            is_resolved := format('%s AND %s IS NOT NULL',
                is_resolved, format(to_day_end, host_column ->> 'resolved_at', skill._zone()));
        END IF;
        is_open := format('NOT (%s)', is_resolved);
    END IF;

    -- The planner inlines it only while it is STABLE, in SQL, and has no SET or SECURITY DEFINER.
    EXECUTE format(
        'CREATE OR REPLACE FUNCTION skill._host_rows() RETURNS %s '
        'LANGUAGE sql STABLE PARALLEL SAFE AS %L',
        pg_get_function_result('skill._host_rows'::regproc),
        format('SELECT %s FROM %s AS h', concat_ws(E',\n',
            CASE WHEN key_is_serial THEN host_column ->> 'row_key' ELSE 'NULL' END || '::numeric',
            CASE WHEN key_is_serial THEN 'NULL' ELSE host_column ->> 'row_key' END || '::text',
            format(as_text, host_column ->> 'forecaster'),
            format(as_text, host_column ->> 'question'),
            format(as_text, host_column ->> 'topic'),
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
            format('nullif(%s, '''')', format(as_text, host_column ->> 'option')),
            host_column ->> 'option_order' || '::float8',
            format('nullif(%s, '''')', format(as_text, host_column ->> 'event')),
            format(to_day_end, host_column ->> 'withdrawn_at', skill._zone())
        ), skill._bound('table')));
END
$$;

COMMENT ON FUNCTION skill._write_adapter IS 'Rewrites skill._host_rows from the stored binding.';

REVOKE ALL ON FUNCTION skill._write_adapter FROM public;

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

-- file: host/_attribute_batch
CREATE OR REPLACE FUNCTION skill._attribute_batch(
    name text, condition text, part oid, first_row tid, last_row tid
)
RETURNS bigint
LANGUAGE plpgsql
SET row_security = off
AS $$
DECLARE
    host text := skill._bound('table');
    forecaster text := skill._bound('forecaster');
    triggers text := (
        SELECT string_agg(DISTINCT quote_ident(tgname), ', ') FROM pg_trigger
        WHERE tgrelid IN (part, host::regclass) AND NOT tgisinternal);
    -- Without a trigger there is nothing to watch.
    watched text := (
        SELECT format('jsonb_build_object(%s)', string_agg(format('%L, %1$I', bound_to), ', '))
        FROM skill.binding WHERE type IS NOT NULL AND triggers IS NOT NULL);
    typed_name text := (
        SELECT format('%L::%s', name, type) FROM skill.binding WHERE role = 'forecaster');
    named bigint;
    written jsonb;
    overwritten text;
BEGIN
    SET CONSTRAINTS ALL IMMEDIATE;
    -- Waiting for one row while holding others could deadlock, with the host as the victim.
    EXECUTE format(
        E'WITH chosen AS MATERIALIZED (
            SELECT ctid AS place, %5$s || jsonb_build_object(%2$L, %6$s) AS expected FROM %1$s
            WHERE tableoid = $1 AND ctid BETWEEN $2 AND $3 AND %2$I IS NULL AND (%4$s\n)
            FOR NO KEY UPDATE SKIP LOCKED),
        named AS (
            UPDATE %1$s AS h SET %2$I = %3$L FROM chosen
            WHERE h.tableoid = $1 AND h.ctid = chosen.place AND h.%2$I IS NULL
            RETURNING h.tableoid AS part, h.ctid AS place, chosen.expected)
        SELECT count(*), jsonb_agg(named) FILTER (WHERE $4) FROM named',
        host, forecaster, name, condition, watched, typed_name)
    INTO named, written USING part, first_row, last_row, triggers IS NOT NULL;

    -- Read again, because RETURNING does not show the work of an AFTER trigger.
    EXECUTE format(
        'SELECT string_agg(DISTINCT CASE WHEN h.ctid IS NULL THEN ''the row again''
            ELSE format(''the bound column "%%s"'', key) END, '' and '')
        FROM jsonb_to_recordset($1) AS named (part oid, place tid, expected jsonb)
        LEFT JOIN LATERAL (
            SELECT h.ctid, %s AS stored FROM %s AS h
            WHERE h.tableoid = named.part AND h.ctid = named.place OFFSET 0) AS h ON TRUE
        CROSS JOIN jsonb_each(named.expected)
        WHERE h.stored IS DISTINCT FROM expected AND h.stored -> key IS DISTINCT FROM value',
        watched, host)
    INTO overwritten USING written;
    IF overwritten IS NOT NULL THEN
        RAISE 'when a row of % is updated, a trigger writes %', host, overwritten
        USING ERRCODE = 'FS004', HINT = format(
            'Disable it while this runs, or have it skip rows whose forecaster changes. '
            'The table''s triggers are: %s', triggers);
    END IF;
    RETURN named;
END
$$;

COMMENT ON FUNCTION skill._attribute_batch IS
'Names the rows in one of skill._unattributed_batches that nobody has locked, and counts them. It
fails if that changes any other bound value.';

REVOKE ALL ON FUNCTION skill._attribute_batch FROM public;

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
    PERFORM skill._require('clusters by event', 'event') WHERE cluster_by = 'event';
    PERFORM skill._require_period('cluster_by, unless it is "question" or "event",', cluster_by)
    WHERE cluster_by NOT IN ('question', 'event');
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
        resamples, seed, series_error, lead_days, rules, ensemble, newcomers, band, allowance,
        retire_evidence, promotion_days
    ) = (SELECT * FROM skill._amended_policy(changes))
    RETURNING *;
$$;

COMMENT ON FUNCTION skill.apply_policy IS
'Stores the given policy keys, as in skill.apply_policy(''{"window_size": 80}''); others stay.';

REVOKE ALL ON FUNCTION skill.apply_policy FROM public;

-- file: scoring/5_summaries/_rank_minimum
CREATE OR REPLACE FUNCTION skill._rank_minimum(min_questions integer)
RETURNS integer
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
    'min_questions', CASE min_questions WHEN 0 THEN 1 ELSE min_questions END
)))).min_questions;

COMMENT ON FUNCTION skill._rank_minimum IS
'How long a record a rank needs: as given, if that is valid, or as the policy has it.';

-- file: series/_error_kind
CREATE OR REPLACE FUNCTION skill._error_kind(kind text, overall boolean)
RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT CASE WHEN overall AND series_error = 'mae' THEN 'auto' ELSE series_error END
    FROM skill._amended_policy(jsonb_strip_nulls(jsonb_build_object('series_error', kind)))
$$;

COMMENT ON FUNCTION skill._error_kind IS
'That kind of error, if it is valid, or the policy''s. mae does not add up over series.';

-- file: published/_published_forecasts
CREATE OR REPLACE VIEW skill._published_forecasts AS
SELECT
    CASE WHEN f.by_option IS NULL THEN f.question_id ELSE chr(2) || f.question_id END AS question,
    f.question_id,
    '' AS forecaster,
    f.published_at AS forecast_at,
    NULL::timestamptz AS withdrawn_at,
    f.probability,
    NULL::text AS fault,
    f.id::numeric AS row_serial,
    NULL::text AS row_label,
    NULL::text AS status,
    TRUE AS is_open,
    NULL::boolean AS outcome,
    NULL::text AS topic,
    NULL::text AS event,
    NULL::timestamptz AS opened_at,
    NULL::timestamptz AS closes_at,
    NULL::timestamptz AS answered_at,
    NULL::timestamptz AS resolved_at,
    choice.options,
    choice.probabilities,
    NULL::boolean[] AS outcomes,
    NULL::text[] AS row_keys,
    choice.total,
    choice.squares,
    NULL::text[] AS winners,
    NULL::text[] AS ruled_out
FROM skill._figures AS f,
    LATERAL (
        SELECT
            array_agg(said.key) AS options,
            array_agg(p) AS probabilities,
            sum(p) AS total,
            sum(p * p) AS squares
        FROM jsonb_each_text(f.by_option) AS said, skill._flushed(said.value::float8) AS p
    ) AS choice;

COMMENT ON VIEW skill._published_forecasts IS
'The published figures as open forecasts, in the form of skill._forecasts. Their source has the
empty name, which no other can.';

-- file: health/_hours_since_check
CREATE OR REPLACE VIEW skill._hours_since_check AS
SELECT
    round(extract(EPOCH FROM now() - max(checked_at)) / 3600, 1) AS amount,
    coalesce(
        to_char(timezone('UTC', max(checked_at)), '"the last was at" YYYY-MM-DD HH24:MI "UTC"'),
        'none has run'
    ) AS finding
FROM skill._checks;

COMMENT ON VIEW skill._hours_since_check IS
'The age of the last check; NULL before the first.';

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

-- file: quantiles/_quantile_forecasts
CREATE OR REPLACE VIEW skill._quantile_forecasts AS
WITH quantiles AS (
    SELECT
        *,
        skill._millionths(level) AS place,
        predicted - actual AS miss
    FROM skill._series_quantiles()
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
        array_agg(miss ORDER BY place) AS misses,
        array_agg(miss ORDER BY place) = array_agg(miss ORDER BY miss) AS rises,
        sum(2 * ((miss > 0)::integer - level) * miss) / count(*) AS wis,
        -- Each end of an interval adds its own part, so no row needs its partner.
        sum(2 * least(level, 1 - level) * miss * sign(place - 500000)) / count(*) AS width,
        sum(greatest(miss, 0) * (1 + sign(500000 - place))) / count(*) AS too_high,
        sum(greatest(-miss, 0) * (1 + sign(place - 500000))) / count(*) AS too_low
    FROM quantiles
    GROUP BY forecaster, series, forecast_at, horizon
)

SELECT
    f.forecaster,
    f.series,
    f.horizon,
    f.forecast_at,
    f.target_at,
    f.actual,
    f.levels,
    f.misses,
    f.levels = f.mirrored AND 500000 = any(f.levels) AS is_complete,
    f.wis,
    CASE WHEN f.levels = f.mirrored AND f.rises THEN greatest(f.width, 0) END AS dispersion,
    CASE WHEN f.levels = f.mirrored AND f.rises THEN f.too_high END AS overprediction,
    CASE WHEN f.levels = f.mirrored AND f.rises THEN f.too_low END AS underprediction,
    skill._covers(f.levels, f.misses, 250000) AS covered_50,
    skill._covers(f.levels, f.misses, 50000) AS covered_90,
    CASE
        WHEN f.target_at <> f.last_target_at THEN 'mixed_targets'
        WHEN f.forecast_at >= f.target_at AND f.horizon > 0 THEN 'after_target'
        WHEN f.target_at < cutoff.unknown_from THEN 'before_cutoff'
        WHEN f.actual <> f.highest_actual THEN 'mixed_actuals'
        WHEN f.filled NOT IN (0, f.size) THEN 'partly_filled'
    END AS fault
FROM forecasts AS f
LEFT JOIN skill._cutoffs() AS cutoff ON f.forecaster = cutoff.forecaster;

COMMENT ON VIEW skill._quantile_forecasts IS
'Every quantile forecast with its first fault. Its scores hold only with an actual and no fault.
levels is in millionths, and misses has each one''s quantile minus the actual.';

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
    scale float8,
    error float8,
    naive_error float8,
    fault text,
    is_over boolean,
    counts boolean,
    fresh boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH chosen AS NOT MATERIALIZED (
        SELECT coalesce(kind, series_error) AS error FROM skill.policy
    )
    SELECT
        f.forecaster, s.series, f.horizon, f.forecast_at, f.target_at,
        f.walk, f.predicted, f.actual, s.scale, scored.error, scored.naive_error, first.fault,
        f.actual IS NOT NULL OR (f.target_at <= s.known_until) IS TRUE,
        f.actual IS NOT NULL AND first.fault IS NULL,
        coalesce(f.forecast_at > start.fresh_after, true)
    FROM skill._series AS s
    CROSS JOIN LATERAL (
        -- Of an origin's values, the nearest to the latest actual by then, or else to the first.
        SELECT *, first_value(last_observed) OVER (
            PARTITION BY forecast_at
            ORDER BY
                abs(last_observed - s.actuals[greatest(width_bucket(forecast_at, s.times), 1)]),
                last_observed
        ) AS walk
        FROM skill.series_forecast WHERE series = s.series
    ) AS f
    CROSS JOIN LATERAL (
        SELECT
            skill.series_error((SELECT error FROM chosen), f.predicted, f.actual, s.scale),
            skill.series_error((SELECT error FROM chosen), f.walk, f.actual, s.scale)
    ) AS scored (error, naive_error)
    LEFT JOIN skill._cutoffs() AS cutoff ON cutoff.forecaster = f.forecaster
    LEFT JOIN skill._fresh_starts AS start
        ON start.forecaster = f.forecaster AND start.series = s.series
    CROSS JOIN LATERAL (
        SELECT CASE
            WHEN f.forecast_at >= f.target_at THEN 'after_target'
            WHEN f.target_at < cutoff.unknown_from THEN 'before_cutoff'
            WHEN f.actual IS NULL AND f.target_at <= s.known_until THEN 'no_actual'
            WHEN f.actual = 0 AND scored.error IS NULL THEN 'zero_actual'
        END
    ) AS first (fault)
$$;

COMMENT ON FUNCTION skill._series_rows IS
'Every series forecast with its errors and first fault, under that kind of error or the policy''s.
last_observed is the random walk''s forecast: one for all the rows of a series and origin. A row
is over once it has an actual, or its series has one from then on.';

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

-- file: breakdowns/_heard
CREATE OR REPLACE FUNCTION skill._heard(
    questions text[] DEFAULT NULL, since timestamptz DEFAULT NULL
)
RETURNS TABLE (
    forecaster text,
    version text,
    question_id text,
    probability float8,
    forecast_at timestamptz,
    day date,
    row_serial numeric,
    row_label text,
    is_last boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH heard AS (
        SELECT
            coalesce(
                (SELECT jsonb_object_agg(v.forecaster, v.newest) FROM skill._versions AS v)
                ->> forecaster, forecaster) COLLATE "C" AS newest,
            question_id COLLATE "C" AS question, row_label COLLATE "C" AS label, *
        FROM skill._host_rows()
        WHERE (questions IS NULL OR question_id = ANY (questions)
                OR question_id IS NULL AND forecast_at >= since)
            AND (is_open OR is_resolved)
            AND skill._own_fault(forecaster, FALSE, probability, TRUE) IS NULL
            AND forecast_at IS NOT NULL AND NOT skill._is_future(forecast_at)
            AND (forecast_at < least(resolved_at, closes_at, ((
                SELECT jsonb_object_agg(r.forecaster, r.succeeded) FROM skill._version_runs() AS r
            ) ->> forecaster)::timestamptz)) IS NOT FALSE
            AND forecaster <> ALL (ARRAY(
                SELECT s.forecaster FROM skill._sources AS s WHERE s.kind = 'reference'))
    ),
    followed AS (
        SELECT
            *, min(option COLLATE "C") OVER (PARTITION BY question) AS first_option,
            lead(question) OVER (
                PARTITION BY question, newest, option
                ORDER BY forecast_at, row_serial, label, probability) IS NULL AS is_last
        FROM heard
    )
    SELECT
        newest, forecaster, question, skill._flushed(probability), forecast_at,
        timezone('UTC', forecast_at)::date, row_serial, label, is_last
    FROM followed
    WHERE option IS NULL OR option = first_option AND question IS NOT NULL
$$;

COMMENT ON FUNCTION skill._heard IS
'Every dated forecast that could be published, open or resolved, but for those of references; or
those on some questions, and since a time those without one. A source''s versions are one
forecaster, and each is heard until the next begins. Of a choice question, one option is heard.';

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
LEFT JOIN skill._verdicts AS s ON v.forecaster = s.forecaster AND seat.series = s.series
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
        END AS strength,
        (earned = bool_or(earned) OVER (PARTITION BY series))::integer::float8 AS heard,
        CASE WHEN is_series AND NOT pinned THEN max(trust) OVER (PARTITION BY series) ELSE 1 END
            AS kept
    FROM skill._seats
)

SELECT
    is_series,
    series,
    forecaster,
    kept * heard * coalesce(
        strength / nullif(sum(heard * strength) OVER members, 0), 1 / sum(heard) OVER members
    ) AS weight
FROM strengths
WINDOW members AS (PARTITION BY series);

COMMENT ON VIEW skill._weights IS
'Members by their share of the learned weight or else of the merit; equally if none has any. Beside
a judged member, a newcomer has none. The models of a series keep only as much of their shares as
the surest of them has earned, unless they are pinned.';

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
WHERE is_series AND (SELECT skill._require_all_rows(current_user, in_series => TRUE));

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
WHERE NOT is_series AND (SELECT skill._require_all_rows(current_user, in_series => FALSE));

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
    PERFORM skill._lend_stored_tables();
    PERFORM skill._lend_columns(ARRAY(SELECT role FROM skill.grantees));
END
$$;

COMMENT ON FUNCTION skill._renew_grants IS
'Extends each grantee''s access to today''s objects and binding. Migrations and bind end with it.';

REVOKE ALL ON FUNCTION skill._renew_grants FROM public;

-- file: scoring/1_forecasts/_forecasts
CREATE OR REPLACE FUNCTION skill._forecasts(with_published boolean DEFAULT FALSE)
RETURNS TABLE (
    question text, -- Never NULL. The same for all forecasts that share one truth.
    question_id text,
    forecaster text,
    forecast_at timestamptz,
    withdrawn_at timestamptz,
    probability float8,
    fault text, -- What is wrong with it, whatever its question's other forecasts say.
    row_serial numeric,
    row_label text,
    status text,
    -- Its own account of its question.
    is_open boolean, -- NULL for a status that is neither open nor resolved.
    outcome boolean,
    topic text,
    event text,
    opened_at timestamptz,
    closes_at timestamptz,
    answered_at timestamptz, -- Its resolved_at, if it tells the answer.
    resolved_at timestamptz,
    -- As in skill._choice_forecasts; NULL for yes or no.
    options text[],
    probabilities float8[],
    outcomes boolean[],
    row_keys text[],
    total float8,
    squares float8,
    winners text[],
    ruled_out text[],
    made float8, -- In seconds. Without a time, it comes before all others.
    unknown_from timestamptz -- Its source's knowledge cutoff.
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        f.*,
        coalesce(date_part('epoch', forecast_at), '-infinity') AS made,
        ((
            SELECT jsonb_object_agg(forecaster, unknown_from) FROM skill._cutoffs()
            WHERE skill._bound('resolved_at') IS NOT NULL
        ) ->> f.forecaster)::timestamptz AS unknown_from
    FROM (
        SELECT
            -- Without a question, a row's own account is all the truth that there is.
            coalesce(question_id, chr(1) || row(
                is_open, outcome, topic, timezone('UTC', opened_at), timezone('UTC', forecast_at),
                timezone('UTC', closes_at), timezone('UTC', resolved_at), event
            )::text) AS question,
            question_id, forecaster, forecast_at, withdrawn_at, probability,
            CASE WHEN is_resolved OR is_open THEN coalesce(
                skill._own_fault(forecaster, is_void, probability, outcome IS NOT NULL OR is_open),
                CASE WHEN withdrawn_at <= forecast_at THEN 'withdrawn' END)
            ELSE 'other_status' END AS fault,
            row_serial, row_label, status,
            CASE WHEN is_resolved THEN FALSE WHEN is_open THEN TRUE END AS is_open,
            CASE WHEN NOT is_void AND (is_resolved OR is_open IS NOT TRUE) THEN outcome END,
            topic, event, opened_at, closes_at,
            CASE WHEN is_resolved AND NOT is_void THEN resolved_at END AS answered_at, resolved_at,
            NULL::text[], NULL::float8[], NULL::boolean[], NULL::text[], NULL::float8, NULL::float8,
            NULL::text[], NULL::text[]
        FROM skill._host_rows()
        WHERE (is_choice AND (is_open OR is_resolved)) IS NOT TRUE
        UNION ALL
        SELECT * FROM skill._choice_forecasts
        UNION ALL
        SELECT * FROM skill._published_forecasts WHERE with_published
    ) AS f
$$;

COMMENT ON FUNCTION skill._forecasts IS
'One row for each forecast, open or not: a host row, or the rows of a choice''s options.';

-- file: quantiles/_quantile_models
CREATE OR REPLACE FUNCTION skill._quantile_models(
    only_series text, only_horizon integer, since timestamptz, until timestamptz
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
    excluded bigint,
    open bigint,
    caveat text,
    balanced_wis float8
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
            forecaster, series, horizon, target_at, actual, levels, is_complete, fault,
            wis, dispersion, overprediction, underprediction, covered_50, covered_90
        FROM skill._quantile_forecasts
        WHERE (only_horizon IS NULL OR horizon = only_horizon)
            AND (only_series IS NULL OR series = only_series)
            AND skill._in_slice(target_at, NULL, since, until, NULL)
    ),
    scored AS NOT MATERIALIZED (SELECT * FROM slice WHERE actual IS NOT NULL AND fault IS NULL),
    means AS (
        SELECT
            forecaster, count(*) AS n, count(*) - count(dispersion) AS without_parts,
            avg(wis) AS wis, avg(dispersion) AS dispersion, avg(overprediction) AS overprediction,
            avg(underprediction) AS underprediction,
            avg(covered_50::float8) AS coverage_50, avg(covered_90::float8) AS coverage_90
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
    usual AS (
        SELECT DISTINCT ON (forecaster, series) forecaster, series, levels AS usual_levels
        FROM scored WHERE is_complete
        GROUP BY forecaster, series, levels
        ORDER BY forecaster, series, count(*) DESC, levels
    ),
    -- WIS depends on the levels, so only forecasts that give the same ones meet in a contest. One
    -- that has lost a level stays in its model's usual contest. Their forecast_at may differ, as
    -- models seldom run at the same instant.
    contests AS (
        SELECT
            series, array_agg(forecaster ORDER BY forecaster COLLATE "C") AS names,
            array_agg(wis ORDER BY forecaster COLLATE "C") AS scores,
            count(*) OVER (PARTITION BY series, target_at, horizon) > 1 AS levels_differ,
            min(min(actual)) OVER target <> max(max(actual)) OVER target AS actuals_differ
        FROM scored LEFT JOIN usual USING (forecaster, series)
        GROUP BY series, target_at, horizon,
            coalesce(CASE WHEN NOT is_complete THEN usual_levels END, levels)
        WINDOW target AS (PARTITION BY series, target_at)
    ),
    -- Most contests are among the same models. Added up first, those leave few rows to pair.
    lineups AS (
        SELECT
            row_number() OVER () AS lineup, series, names, array_agg(scores) AS scores,
            count(*) FILTER (WHERE levels_differ) AS other_levels,
            count(*) FILTER (WHERE actuals_differ) AS other_actuals
        FROM contests
        GROUP BY series, names
    ),
    -- A model that entered a contest twice has two seats, and gets their mean.
    entries AS (
        SELECT
            lineup, series, names[seat] AS forecaster, avg(total) AS total,
            sum(other_levels) AS other_levels, sum(other_actuals) AS other_actuals
        FROM lineups, LATERAL (
            SELECT (k - 1) % cardinality(names) + 1, sum(score)
            FROM unnest(scores) WITH ORDINALITY AS flat (score, k)
            GROUP BY 1
        ) AS seats (seat, total)
        GROUP BY 1, 2, 3
    ),
    -- On each series, and with a NULL series over all. A model is one of its own rivals.
    pairs AS (
        SELECT
            a.forecaster, a.series, b.forecaster AS rival,
            sum(a.total) AS own, sum(b.total) AS theirs
        FROM entries AS a INNER JOIN entries AS b USING (lineup)
        GROUP BY a.forecaster, b.forecaster, ROLLUP (a.series)
    ),
    ratios AS (
        SELECT
            forecaster, series, count(*) AS field,
            CASE
                -- As with skill, a ratio to a perfect rival is undefined, not infinite.
                WHEN bool_or(theirs = 0 AND own > 0) THEN NULL
                WHEN bool_or(own = 0 AND theirs > 0) THEN 0
                ELSE exp(avg(CASE WHEN own = 0 OR theirs = 0 THEN 0 ELSE ln(own / theirs) END))
            END AS ratio,
            array_agg(rival) FILTER (WHERE series IS NULL) AS rivals,
            array_agg(skill._visible(rival) ORDER BY rival COLLATE "C")
                FILTER (WHERE theirs = 0 AND own > 0) AS perfect
        FROM pairs
        GROUP BY forecaster, series
    ),
    -- A single ratio of 0 would decide the geometric mean.
    balanced AS (
        SELECT
            forecaster, exp(avg(ln(nullif(ratio, 0)))) AS mean,
            count(*) - count(nullif(ratio, 0)) AS left_out
        FROM ratios WHERE series IS NOT NULL AND field > 1
        GROUP BY forecaster
    ),
    everyone AS (SELECT array_agg(forecaster ORDER BY forecaster COLLATE "C") AS names FROM means),
    compared AS (
        SELECT
            forecaster, perfect, (SELECT count(*) FROM means) - field AS strangers,
            CASE WHEN field > 1 OR (SELECT count(*) FROM means) = 1 THEN ratio END AS relative_wis,
            ARRAY(
                SELECT skill._visible(name) FROM (
                    SELECT unnest((SELECT names FROM everyone)[:field + 5])
                    EXCEPT SELECT unnest(rivals)
                ) AS others (name) ORDER BY name COLLATE "C"
            ) AS first_strangers
        FROM ratios WHERE series IS NULL
    ),
    doubts AS (
        SELECT forecaster, sum(other_levels) AS other_levels, sum(other_actuals) AS other_actuals
        FROM entries
        GROUP BY forecaster
    )
    SELECT
        forecaster, coalesce(n, 0), wis,
        CASE without_parts WHEN 0 THEN dispersion END,
        CASE without_parts WHEN 0 THEN overprediction END,
        CASE without_parts WHEN 0 THEN underprediction END,
        coverage_50, coverage_90, relative_wis, coalesce(excluded, 0), coalesce(open, 0),
        nullif(concat_ws('; ',
            nullif(excluded, 0) || ' excluded (' || faults || ')',
            nullif(without_parts, 0) || ' with crossing or unpaired levels, so wis has no parts',
            'shares no forecast with ' || nullif(skill._first_five(first_strangers, strangers), ''),
            nullif(other_levels, 0) || ' not compared with forecasts that give other levels',
            'no ratio to the WIS of 0 of ' || skill._first_five(perfect),
            CASE WHEN mean IS NOT NULL THEN nullif(left_out, 0) END
                || ' series left out of balanced_wis for a WIS of 0',
            nullif(other_actuals, 0) || ' on a target that has more than one actual'), ''),
        coalesce(mean, relative_wis)
    FROM means
    INNER JOIN compared USING (forecaster)
    INNER JOIN doubts USING (forecaster)
    LEFT JOIN balanced USING (forecaster)
    FULL JOIN unscored USING (forecaster);
END
$$;

COMMENT ON FUNCTION skill._quantile_models IS
'Each model''s mean scores, and its ratios to those with which it shares forecasts.';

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
    SELECT
        forecaster, (1000000 - 2 * lower_end)::float8 / 1000000, count(*),
        avg(skill._covers(levels, misses, lower_end)::float8)
    FROM skill._quantile_forecasts AS f, unnest(levels) AS lower_end
    WHERE f.actual IS NOT NULL AND f.fault IS NULL
        AND lower_end < 500000 AND 1000000 - lower_end = ANY (levels)
        AND (quantile_coverage.horizon IS NULL OR f.horizon = quantile_coverage.horizon)
        AND (quantile_coverage.series IS NULL OR f.series = quantile_coverage.series)
        AND skill._in_slice(f.target_at, NULL, since, until, NULL)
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
FROM skill._series_quantiles() AS q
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
mixed_actuals and partly_filled.';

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
    covered_50 = 1 AS covered_50,
    covered_90 = 1 AS covered_90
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
COMMENT ON COLUMN skill.quantile_scored.dispersion IS
'The part of wis for the intervals'' width. Parts are NULL if levels cross or lack their mirrors.';
COMMENT ON COLUMN skill.quantile_scored.overprediction IS 'The part for being too high.';
COMMENT ON COLUMN skill.quantile_scored.underprediction IS 'The part for being too low.';
COMMENT ON COLUMN skill.quantile_scored.covered_50 IS
'Whether the actual is from its 0.25 to its 0.75 quantile; NULL without those.';
COMMENT ON COLUMN skill.quantile_scored.covered_90 IS 'The same, from 0.05 to 0.95.';

-- file: series/_shared_horizons
CREATE OR REPLACE FUNCTION skill._shared_horizons(
    overall boolean, only_horizon integer, since timestamptz, until timestamptz, kind text,
    fewest integer
)
RETURNS TABLE (
    board text,
    forecaster text,
    series text,
    is_compared boolean,
    longest interval,
    origins timestamptz[],
    errors float8[],
    naive_errors float8[]
)
LANGUAGE sql STABLE
AS $$
    WITH horizons AS (
        SELECT
            CASE WHEN NOT overall THEN series END AS board, forecaster, series, horizon,
            count(*) AS n, max(target_at - forecast_at) AS longest,
            array_agg(forecast_at) AS origins, array_agg(error) AS errors,
            array_agg(naive_error) AS naive_errors
        FROM skill._series_rows(skill._error_kind(kind, overall))
        WHERE counts AND horizon = coalesce(only_horizon, horizon)
            AND skill._in_slice(target_at, NULL, since, until, NULL)
        GROUP BY series, forecaster, horizon
    ),
    sized AS (
        SELECT
            *, sum(n) OVER (PARTITION BY board, forecaster) AS total,
            n::float8 / max(n) OVER (PARTITION BY board, series, forecaster) AS share
        FROM horizons
    ),
    -- A few stray rows do not cover a horizon that another model forecasts every time.
    covered AS (
        SELECT *, share >= max(share) OVER (PARTITION BY board, series, horizon) / 2 AS covers
        FROM sized WHERE total >= (SELECT fewest) -- A subquery, to be worked out once.
    ),
    counted AS (
        SELECT *, sum(covers::integer) OVER (PARTITION BY board, series, horizon) AS models
        FROM covered
    ),
    shared AS (
        SELECT *, covers AND models = max(models) OVER (PARTITION BY board, series) AS is_shared
        FROM counted
    ),
    -- Each shared horizon adds up to 1 over its models.
    compared AS (
        SELECT *, sum(is_shared::integer) OVER (PARTITION BY board, series, forecaster)
            = round(sum(is_shared::integer::numeric / models) OVER (PARTITION BY board, series))
            AS is_compared
        FROM shared
    )
    SELECT board, forecaster, series, is_compared, longest, origins, errors, naive_errors
    FROM compared WHERE is_shared OR NOT is_compared
$$;

COMMENT ON FUNCTION skill._shared_horizons IS
'The scored forecasts of each model that has enough on its board: one series, or NULL for all. A
series'' shared horizons are those that the most models cover. A model that covers them all is
compared on those, and any other keeps its own.';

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
WHERE is_over AND NOT counts;

COMMENT ON VIEW skill.series_excluded IS
'Every series forecast that is neither open nor in skill.series_scored, and why. Live.';
COMMENT ON COLUMN skill.series_excluded.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_excluded.series IS 'The series.';
COMMENT ON COLUMN skill.series_excluded.horizon IS 'Steps ahead.';
COMMENT ON COLUMN skill.series_excluded.forecast_at IS 'The origin.';
COMMENT ON COLUMN skill.series_excluded.target_at IS 'The time whose value was forecast.';
COMMENT ON COLUMN skill.series_excluded.predicted IS 'What the model predicted.';
COMMENT ON COLUMN skill.series_excluded.actual IS 'What came, if anything.';
COMMENT ON COLUMN skill.series_excluded.reason IS
'The first that applies of after_target, before_cutoff, no_actual and zero_actual.';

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
WHERE counts;

COMMENT ON VIEW skill.series_scored IS 'The series forecasts that count, with their errors. Live.';
COMMENT ON COLUMN skill.series_scored.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_scored.series IS 'The series.';
COMMENT ON COLUMN skill.series_scored.horizon IS 'Steps ahead.';
COMMENT ON COLUMN skill.series_scored.forecast_at IS 'The origin.';
COMMENT ON COLUMN skill.series_scored.target_at IS 'The time whose value was forecast.';
COMMENT ON COLUMN skill.series_scored.last_observed IS
'What the random walk predicted: one value for all the models of an origin.';
COMMENT ON COLUMN skill.series_scored.predicted IS 'What the model predicted.';
COMMENT ON COLUMN skill.series_scored.actual IS 'What came.';
COMMENT ON COLUMN skill.series_scored.error IS 'The model''s error, of the policy''s kind.';
COMMENT ON COLUMN skill.series_scored.naive_error IS 'The random walk''s error.';

-- file: series/series_scores
CREATE OR REPLACE VIEW skill.series_scores AS
WITH models AS (
    SELECT
        forecaster,
        series,
        count(*) FILTER (WHERE counts) AS n,
        avg(error) FILTER (WHERE counts) AS error,
        avg(naive_error) FILTER (WHERE counts) AS naive_error,
        skill.skill_score(
            avg(error) FILTER (WHERE counts), avg(naive_error) FILTER (WHERE counts)
        ) AS skill,
        skill._series_margin(
            array_agg(forecast_at) FILTER (WHERE counts),
            array_agg(error) FILTER (WHERE counts),
            array_agg(naive_error) FILTER (WHERE counts),
            max(target_at - forecast_at) FILTER (WHERE counts)
        ) AS margin,
        count(*) FILTER (WHERE is_over AND NOT counts) AS excluded,
        count(*) FILTER (WHERE NOT is_over) AS open
    FROM skill._series_rows()
    GROUP BY series, forecaster
)

SELECT
    forecaster,
    series,
    n,
    error,
    naive_error,
    skill,
    skill._beats_naive(skill, skill - margin) AS beats_naive,
    excluded,
    open
FROM models;

COMMENT ON VIEW skill.series_scores IS
'Every model on every series, at all its horizons and however few its rows. Live.';
COMMENT ON COLUMN skill.series_scores.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_scores.series IS 'The series.';
COMMENT ON COLUMN skill.series_scores.n IS 'Scored rows.';
COMMENT ON COLUMN skill.series_scores.error IS 'Its mean error, of the policy''s kind.';
COMMENT ON COLUMN skill.series_scores.naive_error IS 'The random walk''s, on the same rows.';
COMMENT ON COLUMN skill.series_scores.skill IS '1 - error / naive_error; NULL if that is 0.';
COMMENT ON COLUMN skill.series_scores.beats_naive IS 'Whether the interval of skill is above zero.';
COMMENT ON COLUMN skill.series_scores.excluded IS 'Its rows in skill.series_excluded.';
COMMENT ON COLUMN skill.series_scores.open IS 'Rows that may still get an actual.';

-- file: standing/_series_records
CREATE OR REPLACE FUNCTION skill._series_records(kind text)
RETURNS TABLE (forecaster text, series text, forecasts bytea)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- One series at a time, so that the caller can judge it while the next is scored.
    SELECT models.* FROM (SELECT DISTINCT series FROM skill.series_forecast) AS one, LATERAL (
        SELECT
            forecaster,
            one.series,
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
            )
        FROM skill._series_rows(kind) AS r
        -- An actual of 0 stays, because its origin was not resolved before that was known.
        WHERE r.series = one.series AND coalesce(fault, 'zero_actual') = 'zero_actual'
        GROUP BY forecaster
    ) AS models
$$;

COMMENT ON FUNCTION skill._series_records IS
'Each model''s forecasts of each series, open ones too, packed in no order.';

-- file: breakdowns/_symptoms
CREATE OR REPLACE FUNCTION skill._symptoms(questions text[], since timestamptz, cleared text[])
RETURNS TABLE (
    forecaster text,
    version text, -- The one that spoke last.
    is_sound boolean, -- Whatever it said before `since`.
    stuck_on float8,
    run bigint,
    correlation float8 -- If it is inverted.
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    shortest_run constant integer := 20;
    near constant float8 := 0.05;
    opposed constant float8 := -0.6;
BEGIN
    RETURN QUERY
    WITH heard AS (
        SELECT *, forecast_at >= since AND (forecaster = ANY (cleared)) IS NOT TRUE AS is_wanted
        FROM skill._heard(questions, since)
        -- One that is out for good is no longer watched.
        WHERE forecaster NOT IN (
            SELECT forecaster FROM skill._verdicts WHERE final AND NOT pinned AND NOT is_series)
    ),
    middles AS MATERIALIZED (
        SELECT
            question_id, n, said[n / 2:n / 2 + 1] AS low, said[(n + 1) / 2:(n + 1) / 2 + 1] AS high
        FROM (
            SELECT question_id, count(*) AS n, array_agg(probability ORDER BY probability) AS said
            FROM heard WHERE is_last GROUP BY question_id
        ) AS crowds
        WHERE n > 1
    ),
    -- Its own forecast, x, and the median of the others, y. From x on, each moves down a place.
    pairs AS NOT MATERIALIZED (
        SELECT *, (low[1 + (x <= low[1])::int] + high[1 + (x <= high[1])::int]) / 2 AS y
        FROM (SELECT *, probability AS x FROM heard WHERE is_wanted) AS own
        LEFT JOIN middles USING (question_id)
    ),
    -- The last words on each question, and the days of all its forecasts, newest first.
    records AS (
        SELECT
            forecaster, (array_agg(version))[1] AS version, array_agg(day) AS days,
            array_agg(x) FILTER (WHERE is_last) AS said,
            array_agg(y) FILTER (WHERE is_last) AS others
        FROM (
            SELECT forecaster, version, day, is_last, x, y FROM pairs
            ORDER BY
                forecaster, forecast_at DESC, row_serial DESC, question_id DESC, row_label DESC,
                x DESC
        ) AS newest_first
        GROUP BY forecaster
    ),
    -- Each day with two pairs.
    days AS (
        SELECT
            forecaster, day,
            sum(count(*) - 1) OVER (PARTITION BY forecaster ORDER BY day)::bigint AS freedom,
            regr_sxx(y, x) AS xx, regr_syy(y, x) AS yy, regr_sxy(y, x) AS xy
        -- Among only two others, one that inverts would drag a sound source down with it.
        FROM pairs WHERE is_last AND n > 3
        GROUP BY forecaster, day
        HAVING count(*) > 1
    ),
    -- Over the fewest days to then that give 9 degrees of freedom, and over all before those.
    agreement AS (
        SELECT
            forecaster, day,
            CASE WHEN freedom >= 9 THEN
                skill._correlation(sum(xx) OVER recent, sum(yy) OVER recent, sum(xy) OVER recent)
            END AS lately,
            CASE WHEN max(freedom) OVER before >= 9 THEN
                skill._correlation(sum(xx) OVER before, sum(yy) OVER before, sum(xy) OVER before)
            END AS earlier
        FROM days
        WINDOW
            in_order AS (PARTITION BY forecaster ORDER BY freedom),
            recent AS (in_order RANGE 8 PRECEDING),
            before AS (in_order RANGE BETWEEN UNBOUNDED PRECEDING AND 9 PRECEDING)
    ),
    turns AS (
        SELECT
            forecaster, max(day) AS last_paired, (array_agg(lately ORDER BY day DESC))[1] AS lately,
            coalesce(max(day) FILTER (WHERE lately >= 0), '-infinity') AS agreed,
            coalesce(max(day) FILTER (WHERE lately <= opposed), '-infinity') AS differed,
            max(day) FILTER (WHERE lately <= opposed AND earlier >= 0.3) AS turned
        FROM agreement
        GROUP BY forecaster
    )
    SELECT
        forecaster, version, run < shortest_run AND agreed > differed,
        CASE
            WHEN run >= shortest_run AND total - run >= 25 AND 10 * (alike - run) < total - run
                -- A running base rate settles on a value too, but does not jump there.
                AND EXISTS (
                    SELECT FROM unnest(said[run + 1:run + 25]) AS p WHERE abs(p - said[1]) > near)
                -- On a run of long shots, everyone says the same.
                AND (
                    SELECT 2 * count(*) FILTER (WHERE abs(p - said[1]) <= near) <= count(p)
                    FROM unnest(others[:shortest_run]) AS p)
            THEN said[1]
        END,
        run,
        CASE WHEN turned > agreed AND (days[25] > last_paired) IS NOT TRUE THEN lately END
    FROM records LEFT JOIN turns USING (forecaster), LATERAL (
        SELECT
            min(age) FILTER (WHERE p <> said[1]) - 1 AS run,
            count(*) FILTER (WHERE p = said[1]) AS alike,
            count(*) AS total
        FROM unnest(said) WITH ORDINALITY AS s (p, age)
    ) AS counts;
END
$$;

COMMENT ON FUNCTION skill._symptoms IS
'What the forecasts on those questions show of each source that is not cleared. It is stuck if it
has said one probability on its last 20 questions, and seldom before, while the others did not. It is
inverted if it turned against the others after agreeing, and has neither turned back nor gone 25
forecasts unpaired.';

-- file: health/_silent_members
CREATE OR REPLACE FUNCTION skill._silent_members(tallies skill._tallies[])
RETURNS SETOF text
LANGUAGE sql STABLE
AS $$
    WITH latest AS (
        SELECT skill._visible(v.member) AS subject, max(t.last_at) AS forecast_at
        FROM unnest(tallies) AS t
        INNER JOIN skill._voices AS v ON t.forecaster = v.forecaster AND NOT v.is_series
        WHERE v.earned
        GROUP BY v.member
        UNION ALL
        SELECT skill._visible(v.member) || ' on ' || skill._visible(f.series), max(f.forecast_at)
        FROM skill._series_forecasts() AS f
        INNER JOIN skill._voices AS v ON f.forecaster = v.forecaster AND f.series = v.series
        WHERE NOT skill._is_future(f.forecast_at)
        GROUP BY v.member, f.series
    )
    SELECT subject || to_char(timezone('UTC', forecast_at), ' "since" YYYY-MM-DD')
    FROM latest
    WHERE forecast_at < now() - interval '336 hours'
$$;

COMMENT ON FUNCTION skill._silent_members IS
'Members, other than newcomers, whose latest forecast in any version is more than 14 days old.';

-- file: ensemble/ensemble_weights
CREATE OR REPLACE VIEW skill.ensemble_weights AS
SELECT
    forecaster,
    weight
FROM skill._weights
WHERE NOT is_series AND (SELECT skill._require_all_rows(current_user, in_series => FALSE));

COMMENT ON VIEW skill.ensemble_weights IS
'The members of the ensemble of questions, as last checked.';
COMMENT ON COLUMN skill.ensemble_weights.forecaster IS 'A member: see skill.standing.in_ensemble.';
COMMENT ON COLUMN skill.ensemble_weights.weight IS
'They sum to 1. Under "learned", as fitted. Otherwise positive skill, shrunk for a short record, or
equal if no skill is positive.';

-- file: ensemble/series_ensemble_forecast
-- It reads the table and not skill._series_rows, so that a grant on this view alone is enough.
CREATE OR REPLACE VIEW skill.series_ensemble_forecast AS
WITH shares AS (
    SELECT
        *,
        greatest(1 - sum(weight) OVER (PARTITION BY series), 0) AS rest
    FROM skill._weights
),

latest AS (
    SELECT DISTINCT ON (f.series, f.target_at, coalesce(v.member, f.forecaster))
        f.*,
        w.weight,
        w.rest,
        abs(f.last_observed - known.actual) AS staleness
    FROM (SELECT DISTINCT s.series FROM skill.series_forecast AS s) AS one
    LEFT JOIN LATERAL (
        SELECT
            k.target_at,
            k.actual
        FROM skill.series_forecast AS k
        WHERE k.series = one.series AND k.actual IS NOT NULL AND NOT skill._is_future(k.target_at)
        ORDER BY k.target_at DESC LIMIT 1
    ) AS known ON TRUE
    INNER JOIN skill.series_forecast AS f
        ON one.series = f.series AND f.target_at > coalesce(known.target_at, '-infinity')
    LEFT JOIN skill._voices AS v ON f.series = v.series AND f.forecaster = v.forecaster
    LEFT JOIN shares AS w ON f.series = w.series AND v.member = w.forecaster
    WHERE f.actual IS NULL AND f.forecast_at < f.target_at AND NOT skill._is_future(f.forecast_at)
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
        max(rest) AS rest,
        (array_agg(
            last_observed
            ORDER BY forecast_at DESC, staleness ASC, last_observed ASC
        ))[1] AS walk
    FROM latest
    GROUP BY series, target_at
)

SELECT
    series,
    target_at,
    members,
    coalesce(mean, walk) AS mean_predicted,
    skill._mix(weighted_sum + rest * walk, total_weight + rest, walk) AS weighted_predicted,
    walk AS last_observed
FROM mixed
WHERE (SELECT skill._require_all_rows(current_user, in_series => TRUE));

COMMENT ON VIEW skill.series_ensemble_forecast IS
'For each target after its series'' latest actual, the mix of members'' latest forecasts. Live.';
COMMENT ON COLUMN skill.series_ensemble_forecast.series IS 'The series.';
COMMENT ON COLUMN skill.series_ensemble_forecast.target_at IS 'The time whose value is forecast.';
COMMENT ON COLUMN skill.series_ensemble_forecast.members IS 'How many members forecast it.';
COMMENT ON COLUMN skill.series_ensemble_forecast.mean_predicted IS
'Their plain mean; last_observed with none.';
COMMENT ON COLUMN skill.series_ensemble_forecast.weighted_predicted IS
'Their mean with the random walk by skill.series_weights, rescaled over those; else last_observed.';
COMMENT ON COLUMN skill.series_ensemble_forecast.last_observed IS
'The random walk''s forecast: of the latest origin''s values, the nearest to the latest actual.';

-- file: ensemble/series_weights
CREATE OR REPLACE VIEW skill.series_weights AS
WITH shares AS NOT MATERIALIZED (
    SELECT
        series,
        forecaster,
        weight
    FROM skill._weights
    WHERE is_series
    UNION ALL
    SELECT DISTINCT
        series,
        forecaster,
        0 AS weight
    FROM skill.series_forecast
),

with_the_rest AS (
    SELECT * FROM shares
    UNION ALL
    SELECT
        series,
        'random_walk' AS forecaster,
        1 - sum(weight) AS weight
    FROM shares
    GROUP BY series
    HAVING sum(weight) < 1 - 1e-12
)

SELECT
    series,
    forecaster,
    sum(weight) AS weight
FROM with_the_rest
WHERE (SELECT skill._require_all_rows(current_user, in_series => TRUE))
GROUP BY series, forecaster;

COMMENT ON VIEW skill.series_weights IS 'How to mix the models of each series, as last checked.';
COMMENT ON COLUMN skill.series_weights.series IS 'The series.';
COMMENT ON COLUMN skill.series_weights.forecaster IS
'Each of its models, and random_walk (predict last_observed) with what they have not earned.';
COMMENT ON COLUMN skill.series_weights.weight IS 'Sums to 1 over a series; 0 for a non-member.';

-- file: sources/_begin_override
CREATE OR REPLACE FUNCTION skill._begin_override(name text, only_series text, reason text)
RETURNS skill._standing[]
LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    before skill._standing[];
BEGIN
    IF skill._is_blank(reason) THEN
        RAISE 'an override needs a reason, for the history' USING ERRCODE = 'FS004';
    END IF;
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;
    PERFORM skill._require_source(name);
    PERFORM skill._lend_stored_tables();

    -- An override takes effect at once, even on what no check has seen yet.
    INSERT INTO skill._standing (forecaster, series, standing, final, pinned, reason)
    SELECT
        s.forecaster, s.series,
        CASE WHEN s.is_reference THEN 'reference' WHEN s.final THEN 'retired' ELSE 'unranked' END,
        s.final AND NOT s.is_reference, s.pinned, coalesce(s.reason, 'not checked yet')
    FROM skill._subjects(ARRAY(
        SELECT forecaster FROM skill._host_rows() WHERE forecaster = name LIMIT 1)) AS s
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

-- file: health/_uncounted_rows
CREATE OR REPLACE FUNCTION skill._uncounted_rows(doubted text[])
RETURNS SETOF text
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
AS $$
DECLARE
    needs_times boolean := (SELECT forecast = 'lead' FROM skill.policy);
BEGIN
    RETURN QUERY
    WITH timed AS (
        SELECT jsonb_object_agg(DISTINCT question_id, TRUE) FROM skill._host_rows()
        WHERE forecast_at IS NOT NULL AND question_id IS NOT NULL
    ),
    marked AS (
        SELECT
            forecaster, is_other,
            CASE WHEN is_other THEN outcome IS NOT NULL ELSE NOT is_open END AS settled,
            coalesce(CASE WHEN is_open IS NOT TRUE THEN resolved_at END, forecast_at, '-infinity')
                AS dated,
            coalesce(forecast_at, '-infinity') AS made,
            coalesce(row_serial, 0) AS serial,
            CASE
                WHEN fault IN ('no_probability', 'bad_probability', 'bad_outcome', 'bad_sum')
                    THEN fault
                WHEN NOT is_other THEN CASE
                    WHEN forecast_at IS NULL AND (needs_times OR (TABLE timed) ? question_id)
                        OR needs_times AND NOT is_open AND coalesce(resolved_at, closes_at) IS NULL
                    THEN 'no_time'
                END
                -- Other statuses, such as "draft" or "annulled", are left out on purpose.
                WHEN status ~* 'annul|void|cancel|ambig|invalid|withdr|delet' THEN NULL
                WHEN outcome IS NOT NULL OR status IS NULL
                    THEN 'status ' || coalesce(to_json(status)::text, 'NULL')
            END AS trouble
        FROM skill._forecasts(),
            LATERAL (SELECT fault IS NOT DISTINCT FROM 'other_status' AS is_other) AS derived
        -- No single row shows whether a choice sums to 1.
        WHERE (options IS NOT NULL OR doubted <> '{}' AND forecaster = ANY (doubted))
            AND fault IS DISTINCT FROM 'void'
    ),
    bad AS (
        SELECT
            *,
            row_number() OVER (
                PARTITION BY forecaster, settled ORDER BY dated DESC, serial DESC, trouble
            ) AS place,
            count(*) OVER (PARTITION BY forecaster, settled ORDER BY dated DESC, serial DESC)
                AS as_new
        FROM marked
        WHERE trouble IS NOT NULL
    ),
    third_newest AS (
        SELECT bad.* FROM bad LEFT JOIN skill.standing AS s USING (forecaster)
        WHERE place = 3 AND s.in_ensemble IS NOT FALSE
    ),
    -- A few good rows may be among the bad, as 0 and 1 are among percentages.
    recovered AS (
        SELECT forecaster, t.settled
        FROM marked AS good INNER JOIN third_newest AS t USING (forecaster)
        WHERE NOT good.is_other AND good.trouble IS NULL AND NOT skill._is_future(good.dated)
            -- A sound open row says nothing of whether rows count once they are settled.
            AND (good.settled OR NOT t.settled)
            AND (CASE WHEN t.settled THEN good.dated ELSE good.made END, good.serial)
                >= (t.dated, t.serial)
        GROUP BY forecaster, t.settled, t.as_new
        HAVING count(*) >= t.as_new
    )
    SELECT format('%s (%s)', skill._visible(forecaster), string_agg(DISTINCT trouble, ', '))
    FROM third_newest LEFT JOIN recovered USING (forecaster, settled)
    WHERE recovered.forecaster IS NULL AND skill._is_named(forecaster)
    GROUP BY forecaster;
END
$$;

COMMENT ON FUNCTION skill._uncounted_rows IS
'Members, and sources not yet judged, most of whose five newest open or settled forecasts cannot
count. Of yes/no rows, it reads only those of the doubted sources.';

-- file: scoring/2_questions/_questions
CREATE OR REPLACE VIEW skill._questions AS
-- Forecasts that are alike give one account of their question.
WITH accounts AS (
    SELECT
        question,
        question_id,
        fault,
        options,
        winners,
        ruled_out,
        unknown_from,
        bool_or(is_open) AS some_open,
        bool_and(is_open) AS all_open,
        bool_or(outcome) AS some_yes,
        bool_and(outcome) AS all_yes,
        min(topic COLLATE "C") AS topic,
        min(event COLLATE "C") AS event,
        min(forecast_at) AS first_at,
        max(forecast_at) AS last_at,
        min(opened_at) AS opened_at,
        min(closes_at) AS closes_at,
        min(answered_at) AS answered_at,
        min(resolved_at) FILTER (WHERE NOT is_open) AS resolved_at
    FROM skill._forecasts()
    WHERE is_open IS NOT NULL
    GROUP BY question, question_id, fault, options, winners, ruled_out, unknown_from
),

-- The earliest time counts. That of a void row, or of a ruled-out option, is a last resort.
dated AS (
    SELECT
        *,
        min(closes_at) OVER same AS closes,
        coalesce(min(answered_at) OVER same, min(resolved_at) OVER same) AS resolves,
        options IS NULL AND question_id IS NOT NULL
        AND count(options) OVER (PARTITION BY question_id) > 0 AS lacks_option
    FROM accounts
    WINDOW same AS (PARTITION BY question_id, question)
),

facts AS (
    SELECT
        question,
        question_id,
        closes,
        resolves,
        lacks_option,
        min(topic) AS topic,
        min(event) AS event,
        min(opened_at) AS opened_at,
        min(first_at) FILTER (
            WHERE fault IS NULL AND NOT skill._could_know(unknown_from, resolves)
        ) AS first_at,
        max(last_at) FILTER (WHERE fault IS NULL) AS last_at,
        count(options) > 0 AS is_choice,
        bool_or(some_open) AS some_open,
        bool_and(all_open) AS all_open,
        bool_or(some_yes) AS some_yes,
        bool_and(all_yes) AS all_yes,
        bool_or(fault = 'void') AS is_void,
        bool_or(fault = 'bad_probability') IS TRUE AS has_bad_probability,
        skill._union(jsonb_agg(winners) FILTER (WHERE winners IS NOT NULL)) AS claimed,
        max(cardinality(winners)) AS most_claimed,
        skill._union(jsonb_agg(ruled_out) FILTER (WHERE ruled_out IS NOT NULL)) AS ruled_out,
        skill._union(jsonb_agg(ruled_out) FILTER (
            WHERE ruled_out IS NOT NULL AND (fault IN ('void', 'bad_outcome')) IS NOT TRUE
        )) AS losers,
        -- A forecast that cannot count adds no option, but any may tell the winner.
        skill._union(jsonb_agg(winners || CASE
            WHEN fault IS NULL AND (first_at >= least(closes, resolves)) IS NOT TRUE THEN options
        END) FILTER (WHERE options IS NOT NULL)) AS options
    FROM dated
    GROUP BY question, question_id, closes, resolves, lacks_option
),

-- The rows of a forecast that is older than the winning option may say that the catch-all won.
won AS (
    SELECT
        *,
        CASE
            WHEN most_claimed = 1 AND cardinality(claimed) = 2
                THEN array_remove(claimed, skill._catch_all(claimed))
            ELSE claimed
        END AS winners
    FROM facts
)

SELECT
    question,
    question_id,
    topic,
    event,
    -- An option that is ruled out leaves its question open.
    CASE
        WHEN is_choice THEN winners IS NOT NULL OR NOT some_open
        ELSE lacks_option OR NOT all_open
    END AS is_resolved,
    CASE
        WHEN lacks_option THEN 'no_option'
        WHEN cardinality(winners) > 1 THEN 'several_winners'
        WHEN some_yes <> all_yes OR winners && losers THEN 'conflicting_outcome'
        WHEN some_yes IS NOT NULL OR winners IS NOT NULL THEN NULL
        WHEN is_choice THEN 'no_winner'
        WHEN is_void THEN 'void'
        ELSE 'bad_outcome'
    END AS fault,
    CASE WHEN some_yes = all_yes THEN some_yes END AS outcome,
    opened_at,
    first_at,
    last_at,
    closes AS closes_at,
    resolves AS resolved_at,
    options,
    winners[1] AS winner,
    ruled_out,
    has_bad_probability
FROM won;

COMMENT ON VIEW skill._questions IS
'One row for each question, with the one truth that all of its forecasts are held to. Once it is
resolved, a fault says why it counts for nobody. first_at and last_at are of sound forecasts.';

-- file: quantiles/quantile_scores_for
CREATE OR REPLACE FUNCTION skill.quantile_scores_for(
    series text DEFAULT NULL,
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    min_questions integer DEFAULT NULL,
    against text DEFAULT NULL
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
    caveat text,
    balanced_wis float8
)
LANGUAGE plpgsql STABLE
AS $$
#variable_conflict use_column
DECLARE
    fewest constant integer := skill._rank_minimum(min_questions);
BEGIN
    RETURN QUERY
    WITH models AS (SELECT * FROM skill._quantile_models(series, horizon, since, until)),
    units AS (
        SELECT relative_wis AS relative_unit, balanced_wis AS balanced_unit FROM models
        WHERE forecaster = against AND relative_wis > 0
        UNION ALL
        SELECT 1, 1 WHERE against IS NULL
    )
    SELECT
        forecaster, n, wis, dispersion, overprediction, underprediction, coverage_50, coverage_90,
        relative_wis / relative_unit,
        CASE WHEN n >= fewest AND balanced_wis IS NOT NULL THEN
            rank() OVER (ORDER BY n < fewest, skill._rank_key(balanced_wis)) END AS rank,
        excluded, open, caveat, balanced_wis / balanced_unit
    FROM models CROSS JOIN units
    ORDER BY rank, skill._rank_key(balanced_wis), forecaster COLLATE "C";

    IF NOT FOUND AND against IS NOT NULL THEN
        PERFORM skill._require_source(against);
        RAISE '"%" has no relative WIS above 0 here, so nothing can be divided by it', against
        USING ERRCODE = 'FS004', HINT = 'Choose a model that shares forecasts with the others.';
    END IF;
END
$$;

COMMENT ON FUNCTION skill.quantile_scores_for IS
'skill.quantile_scores for one series or horizon, or targets in [since, until); NULL means all. With
against, relative_wis and balanced_wis are divided by that model''s.';

-- file: series/_series_ranking
CREATE OR REPLACE FUNCTION skill._series_ranking(
    overall boolean, horizon integer, since timestamptz, until timestamptz, kind text,
    fewest integer
)
RETURNS TABLE (
    rank bigint,
    forecaster text,
    board text,
    series bigint,
    n bigint,
    error float8,
    naive_error float8,
    skill float8,
    skill_low float8,
    skill_high float8
)
LANGUAGE sql STABLE
AS $$
    WITH models AS (
        SELECT
            board, forecaster, count(DISTINCT series) AS series, count(*) AS n,
            avg(error) AS error, avg(naive_error) AS naive_error,
            skill.skill_score(sum(error), sum(naive_error)) AS skill,
            skill._series_margin(
                array_agg(origin), array_agg(error), array_agg(naive_error), max(longest)
            ) AS margin,
            bool_or(is_compared) AND count(*) >= (SELECT fewest) AND sum(naive_error) > 0
                AS is_ranked
        FROM skill._shared_horizons(overall, horizon, since, until, kind, fewest),
            unnest(origins, errors, naive_errors) AS given (origin, error, naive_error)
        GROUP BY board, forecaster
    )
    SELECT
        CASE WHEN is_ranked THEN rank() OVER (
            PARTITION BY board ORDER BY is_ranked DESC, skill._rank_key(skill) DESC) END,
        forecaster, board, series, n, error, naive_error, skill,
        skill - margin, CASE WHEN margin IS NOT NULL THEN least(skill + margin, 1) END
    FROM models
$$;

COMMENT ON FUNCTION skill._series_ranking IS
'Models against the random walk on the horizons that they share, within each series or over all.';

-- file: breakdowns/_breakdowns
CREATE OR REPLACE FUNCTION skill._breakdowns(sources text[])
RETURNS TABLE (source text, probability float8, questions bigint, correlation float8)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    cleared text[];
    suspects text[];
BEGIN
    -- The latest forecasts clear most sources, which spares sorting the rest.
    SELECT coalesce(array_agg(s.forecaster), '{}') INTO cleared
    FROM skill._lately() AS lately, skill._symptoms(lately.questions, lately.since, '{}') AS s
    WHERE s.is_sound;

    suspects := ARRAY(
        SELECT forecaster FROM unnest(sources) AS forecaster
        LEFT JOIN skill._versions USING (forecaster)
        WHERE (coalesce(newest, forecaster) = ANY (cleared)) IS NOT TRUE
        EXCEPT SELECT forecaster FROM skill._sources WHERE kind = 'reference'
        EXCEPT SELECT forecaster FROM skill._verdicts LEFT JOIN skill._versions USING (forecaster)
        WHERE final AND NOT pinned AND NOT is_series AND newest IS NULL);

    RETURN QUERY
    SELECT s.version, s.stuck_on, s.run, s.correlation
    FROM skill._symptoms(CASE WHEN cardinality(suspects) < cardinality(cleared) THEN ARRAY(
        SELECT DISTINCT question_id FROM skill._host_rows() WHERE forecaster = ANY (suspects)
    ) END, '-infinity', cleared) AS s
    WHERE suspects <> '{}' AND num_nonnulls(s.stuck_on, s.correlation) > 0;
END
$$;

COMMENT ON FUNCTION skill._breakdowns IS
'Who is stuck on a probability, or inverted, given all who have rows. Each is named by the version
that spoke last.';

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
        final_n = NULL, final_loss = NULL
    FROM unnest(before) AS was
    WHERE s.forecaster = name AND s.series = was.series;

    RETURN QUERY SELECT * FROM skill._log_override('retire', name, before, reason);
END
$$;

COMMENT ON FUNCTION skill.retire_source IS
'Retires and unpins a source, everywhere or on one series, until it is reinstated.';

REVOKE ALL ON FUNCTION skill.retire_source FROM public;

-- file: ensemble/_offers
CREATE OR REPLACE VIEW skill._offers AS
WITH open_forecasts AS (
    SELECT * FROM skill._forecasts() -- noqa: AM04
    WHERE is_open
),

offers AS (
    SELECT
        f.*,
        q.ruled_out AS out_already,
        v.age,
        v.member,
        v.merit,
        v.log_weight,
        v.earned,
        -- A choice is judged on the options that are left, in skill._choice_offers.
        (f.fault IS NULL OR f.options IS NOT NULL)
        AND (f.forecast_at < least(q.closes_at, f.withdrawn_at)) IS NOT FALSE
        AND (f.forecast_at < f.resolved_at OR f.ruled_out IS NOT NULL) IS NOT FALSE
        AND NOT skill._is_future(f.forecast_at)
        -- A withdrawal does not bring back the forecasts before it.
        AND bool_or(
            f.withdrawn_at <= now() AND (f.withdrawn_at < q.closes_at) IS NOT FALSE
            AND (f.fault IS NULL OR (f.options IS NOT NULL AND f.fault <> 'withdrawn'))
        ) OVER this_and_later IS NOT TRUE
        AND (
            v.member IS NOT NULL
            -- A newcomer that is admitted need not wait for a check.
            OR (SELECT p.newcomers = 'admit' FROM skill.policy AS p)
            AND skill._is_named(f.forecaster)
            AND f.forecaster NOT IN (SELECT decided.forecaster FROM skill._decided AS decided)
        ) AS is_usable
    -- Where its statistics are stale, the planner expects one open row, and would work out the
    -- other sides anew for each. It cannot loop over a FULL JOIN, which a plain test would undo.
    FROM open_forecasts AS f
    FULL JOIN skill._questions AS q ON f.question = q.question AND f.question_id = q.question_id
    FULL JOIN skill._voices AS v ON f.forecaster = v.forecaster AND NOT v.is_series
    WHERE coalesce(f.is_open AND NOT q.is_resolved, FALSE)
    WINDOW this_and_later AS (
        PARTITION BY f.question_id, f.forecaster
        ORDER BY f.made DESC, f.row_serial DESC, f.row_label COLLATE "C" DESC
    )
)

SELECT
    row_serial,
    row_label,
    question_id,
    probability,
    forecast_at,
    CASE WHEN options IS NULL THEN 'yes or no' ELSE 'choice' END AS kind,
    options,
    probabilities,
    out_already AS ruled_out,
    age,
    coalesce(member, forecaster) AS member,
    coalesce(merit, 0) AS merit,
    coalesce(log_weight, 0) AS log_weight,
    -- A newcomer is heard only where no judged member has answered.
    is_usable AND (
        earned IS TRUE
        OR 0 = count(*) FILTER (
            WHERE is_usable AND earned AND (fault IS NULL OR out_already <> '{}')
        ) OVER (PARTITION BY question_id)
    ) AS counts
FROM offers;

COMMENT ON VIEW skill._offers IS
'Every forecast on an open question, and whether the ensemble may use it.';

-- file: scoring/2_questions/_lives
CREATE OR REPLACE FUNCTION skill._lives(with_published boolean DEFAULT FALSE)
RETURNS TABLE (
    question text,
    number integer, -- From 0, in the order of the keys.
    question_id text,
    topic text,
    event integer, -- From 1, for the questions that turn on one thing.
    is_resolved boolean,
    is_due boolean, -- False until its scheduled close.
    fault text,
    outcome boolean,
    options text[],
    winner text,
    closes_at timestamptz,
    resolved_at timestamptz,
    due_at timestamptz, -- The later of its resolution and its scheduled close.
    -- In seconds. Where it has no opening or no close, no time can be shared out.
    opens float8,
    closes float8,
    ends float8, -- No forecast is heard from then on.
    lapses float8, -- The last one stands until then.
    any_bad_probability boolean -- On any question.
)
-- The planner takes skill._questions to have a row for each forecast, and would sort them all. With
-- 200 rows, its default number of distinct keys, it expects one question for each forecast.
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 200
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH questions AS (
        SELECT
            *, date_part('epoch', coalesce(opened_at, first_at)) AS opened,
            date_part('epoch', resolved_at) AS resolved,
            date_part('epoch', least(closes_at, resolved_at, 'infinity')) AS ends
        FROM skill._questions
    ),
    -- "By June?" resolves YES at once and NO in June. So where YES comes much sooner, and by more
    -- than chance would have it, the NOs tell the schedule that closes_at does not.
    deadline AS (
        SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY life) FILTER (WHERE NOT outcome) AS life
        FROM (
            SELECT outcome, resolved - opened AS life, rank() OVER (ORDER BY resolved - opened)
            FROM questions WHERE closes_at IS NULL AND outcome IS NOT NULL AND resolved > opened
        ) AS unscheduled
        HAVING corr(rank, outcome::integer) * sqrt(count(*)) < -1.6
            AND percentile_cont(0.5) WITHIN GROUP (ORDER BY life) FILTER (WHERE outcome)
            < 0.75 * percentile_cont(0.5) WITHIN GROUP (ORDER BY life) FILTER (WHERE NOT outcome)
    ),
    scheduled AS (
        SELECT *, coalesce(date_part('epoch', closes_at), CASE
            WHEN outcome AND opened + (TABLE deadline) > resolved THEN opened + (TABLE deadline)
        END) AS schedule
        FROM questions
    ),
    updated AS (
        SELECT DISTINCT question_id, TRUE AS is_updated
        FROM skill._host_rows() AS h INNER JOIN questions USING (question_id)
        WHERE date_part('epoch', forecast_at) < ends AND probability BETWEEN 0 AND 1
            AND (h.is_open OR h.is_resolved) AND first_at < last_at
            -- It matters only to a question that resolved early, or at no known time.
            AND EXISTS (
                SELECT FROM scheduled
                WHERE is_resolved AND (resolved < schedule OR ends = 'infinity'))
        GROUP BY question_id, forecaster, option
        HAVING min(probability) < max(probability) AND min(forecast_at) < max(forecast_at)
    )
    SELECT
        question, (row_number() OVER (ORDER BY question COLLATE "C") - 1)::integer, question_id,
        topic, CASE WHEN event IS NOT NULL THEN dense_rank() OVER (ORDER BY event) END::integer,
        is_resolved, (to_timestamp(schedule) > now()) IS NOT TRUE, fault, outcome, options,
        winner, closes_at, resolved_at,
        CASE WHEN resolved < schedule THEN to_timestamp(schedule) ELSE resolved_at END,
        -- Overwriting a forecast must not hide the figure that was published from it.
        CASE WHEN last_at IS NOT NULL THEN
            date_part('epoch', coalesce(opened_at, least(first_at, published.at)))
        END,
        closes, ends,
        -- Where nobody updates, a forecast is meant for the whole life, however soon YES comes.
        -- That is asked of the office: of one question, it would depend on the outcome.
        CASE
            WHEN 10 * count(is_updated) FILTER (WHERE is_resolved) OVER ()
                >= count(*) FILTER (WHERE is_resolved) OVER () THEN least(closes, ends)
            ELSE closes
        END,
        bool_or(has_bad_probability) OVER ()
    FROM scheduled
    LEFT JOIN updated USING (question_id)
    LEFT JOIN (
        SELECT question, min(forecast_at) AS at FROM skill._published_forecasts
        WHERE with_published GROUP BY question
    ) AS published USING (question),
    -- With no other end, the last update is often the answer.
    coalesce(schedule, resolved, CASE WHEN is_updated THEN date_part('epoch', last_at) END)
        AS closes;
END
$$;

COMMENT ON FUNCTION skill._lives IS
'skill._questions for a pass over all forecasts: numbered, and with the times of each one''s life.';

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
    caveat,
    balanced_wis
FROM skill.quantile_scores_for();

COMMENT ON VIEW skill.quantile_scores IS
'Every model of quantiles over all series, however few its forecasts. Live.';
COMMENT ON COLUMN skill.quantile_scores.forecaster IS 'The model.';
COMMENT ON COLUMN skill.quantile_scores.n IS 'Scored forecasts, each of one or more levels.';
COMMENT ON COLUMN skill.quantile_scores.wis IS
'Its mean weighted interval score, in the series'' unit. Lower is better.';
COMMENT ON COLUMN skill.quantile_scores.dispersion IS
'The part of wis for the intervals'' width. Parts are NULL if any of its forecasts has none.';
COMMENT ON COLUMN skill.quantile_scores.overprediction IS 'The part for being too high.';
COMMENT ON COLUMN skill.quantile_scores.underprediction IS 'The part for being too low.';
COMMENT ON COLUMN skill.quantile_scores.coverage_50 IS
'The share of actuals from the 0.25 to the 0.75 quantile, among the forecasts that give those.';
COMMENT ON COLUMN skill.quantile_scores.coverage_90 IS 'The same, from 0.05 to 0.95.';
COMMENT ON COLUMN skill.quantile_scores.relative_wis IS
'The geometric mean, over itself and each model that shares forecasts with it, of the ratio of mean
WIS on those. Below 1 is better than the field. If it is NULL though n is not 0, caveat says why.';
COMMENT ON COLUMN skill.quantile_scores.rank IS
'1 has the lowest balanced_wis; NULL without one, or with fewer than min_questions forecasts.';
COMMENT ON COLUMN skill.quantile_scores.excluded IS 'Its forecasts in skill.quantile_excluded.';
COMMENT ON COLUMN skill.quantile_scores.open IS 'Sound forecasts that have no actual yet.';
COMMENT ON COLUMN skill.quantile_scores.caveat IS
'In words, what was left out of this row or could mislead in it; NULL if nothing.';
COMMENT ON COLUMN skill.quantile_scores.balanced_wis IS
'The geometric mean of its relative_wis on each series, so that large series weigh no more.';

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
    beats_naive boolean,
    skill_low float8,
    skill_high float8
)
LANGUAGE sql STABLE
AS $$
    SELECT
        rank, forecaster, board, n, error, naive_error, skill,
        skill._beats_naive(skill, skill_low), skill_low, skill_high
    FROM skill._series_ranking(FALSE, horizon, since, until, series_error,
        skill._rank_minimum(min_questions))
    ORDER BY board COLLATE "C", rank, forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.series_leaderboard_for IS
'Models ranked within each series, for targets in [since, until). NULL means the policy, or all.';

-- file: series/series_overall_for
CREATE OR REPLACE FUNCTION skill.series_overall_for(
    horizon integer DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    series_error text DEFAULT NULL,
    min_questions integer DEFAULT NULL
)
RETURNS TABLE (
    rank bigint,
    forecaster text,
    series bigint,
    n bigint,
    error float8,
    naive_error float8,
    skill float8,
    skill_low float8,
    skill_high float8
)
LANGUAGE sql STABLE
AS $$
    SELECT rank, forecaster, series, n, error, naive_error, skill, skill_low, skill_high
    FROM skill._series_ranking(TRUE, horizon, since, until, series_error,
        skill._rank_minimum(min_questions))
    ORDER BY rank, forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.series_overall_for IS
'Models ranked over all series, for targets in [since, until). NULL means the policy, or all.';

-- file: health/_row_findings
CREATE OR REPLACE FUNCTION skill._row_findings(tallies skill._tallies[])
RETURNS TABLE (probe text, amount float8, finding text, extras jsonb)
LANGUAGE sql STABLE
AS $$
    WITH sources AS (SELECT * FROM unnest(tallies) WHERE skill._is_named(forecaster)),
    series AS NOT MATERIALIZED (
        SELECT forecaster, forecast_at, target_at, actual FROM skill._series_forecasts()
        UNION ALL
        SELECT forecaster, forecast_at, target_at, actual FROM skill._series_quantiles()
    ),
    models AS (
        SELECT forecaster COLLATE "C", count(*) FILTER (
            WHERE skill._is_future(forecast_at)
                OR (skill._is_future(target_at) AND actual IS NOT NULL)
        ) AS ahead
        FROM series GROUP BY 1
    ),
    -- Not skill._names: a name that has been corrected lives on in the standings.
    everyone AS (
        SELECT forecaster, sum(ahead) AS ahead
        FROM (SELECT forecaster, ahead FROM sources UNION ALL SELECT * FROM models) AS either
        WHERE skill._is_named(forecaster)
        GROUP BY forecaster
    ),
    -- Rows dated after the install, or that came after the check with the fewest.
    unsigned AS (
        SELECT
            greatest(sum(since_install), sum(rows) - (SELECT min(unattributed) FROM skill._checks))
                AS amount,
            bool_and(skill._is_blank(forecaster)) AS are_blank
        FROM unnest(tallies) WHERE NOT skill._is_named(forecaster)
    ),
    in_percent AS (
        SELECT DISTINCT ON (forecaster) forecaster, is_percent FROM skill._percent_days()
        WHERE EXISTS (SELECT FROM sources WHERE like_percent >= 3)
        ORDER BY forecaster, day DESC
    ),
    broken AS (SELECT * FROM skill._breakdowns(ARRAY(SELECT forecaster FROM sources)))
    SELECT 'new_unattributed', amount::float8, CASE
        WHEN are_blank THEN 'a component does not sign its rows'
        ELSE 'a component signs its rows with more than 2,600 bytes, or not at all'
    END, NULL::jsonb
    FROM unsigned WHERE amount > 0
    UNION ALL
    SELECT 'future_times', ahead, format('%s (%s)', skill._visible(forecaster), ahead), NULL
    FROM everyone WHERE ahead > 0
    UNION ALL
    SELECT
        'lookalike_names', 1, string_agg(to_json(forecaster)::text, ' and ' ORDER BY forecaster),
        NULL
    FROM everyone GROUP BY skill._name_key(forecaster COLLATE "default") HAVING count(*) > 1
    UNION ALL
    SELECT 'percent_scale', 1, format(
        '%s (looks like percent: up to %s)', skill._visible(forecaster), largest),
        CASE WHEN is_percent THEN jsonb_build_object('source', forecaster) END
    FROM sources LEFT JOIN in_percent USING (forecaster)
    WHERE is_percent OR (SELECT skill._bound('scale') = 'fraction') AND like_percent > like_fraction
    UNION ALL
    -- The outcomes tell it from a source that forecasts rare events.
    SELECT 'percent_scale', 1, format(
        '%s (looks like fractions: %s rows under 1%%)', skill._visible(forecaster), tiny), NULL
    FROM sources
    WHERE (SELECT skill._bound('scale') = 'percent') AND tiny_rate > 0.1 AND tiny_yes >= 3
    UNION ALL
    SELECT
        'overlong_questions', 1, format('%s (such as %s)', skill._visible(forecaster), overlong),
        NULL
    FROM sources WHERE overlong IS NOT NULL
    UNION ALL
    SELECT 'silent_members', 1, finding, NULL FROM skill._silent_members(tallies) AS finding
    UNION ALL
    SELECT 'uncounted_rows', 1, finding, NULL
    FROM skill._uncounted_rows(ARRAY(SELECT forecaster FROM sources WHERE doubtful >= 3)) AS finding
    UNION ALL
    SELECT 'repeated_instants', count(*), format(
        '%s (%s of %s forecasts)', skill._visible(forecaster), count(*), rows - sum(surplus)), NULL
    FROM skill._repeated_instants INNER JOIN sources USING (forecaster)
    WHERE EXISTS (SELECT FROM sources WHERE rows > without_question + with_option)
    GROUP BY forecaster, rows HAVING count(*) >= least(10, greatest(2, (rows - sum(surplus)) / 5))
    UNION ALL
    SELECT 'repeated_rows', amount, finding, NULL FROM skill._repeated_rows
    WHERE EXISTS (SELECT FROM sources WHERE without_question > 10)
    UNION ALL
    SELECT 'stuck_sources', 1, format(
        '%s (%s on its last %s questions)', skill._visible(source), probability, questions
    ), to_jsonb(broken)
    FROM broken WHERE probability IS NOT NULL
    UNION ALL
    SELECT 'inverted_sources', 1, format(
        '%s (correlation %s)', skill._visible(source), round(correlation::numeric, 2)
    ), to_jsonb(broken)
    FROM broken WHERE correlation IS NOT NULL
$$;

COMMENT ON FUNCTION skill._row_findings IS
'What the probes find in the rows as they are written, with no need to score them.';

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
        -- Only one that a check made has its record's length.
        AND was.final_n IS NULL AND source.kind IS DISTINCT FROM 'reference'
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
        member_n, reason, merit, n, skill, skill_low, skill_high, window_skill, window_low,
        window_high, evidence, tolerance, checked_at)
    SELECT
        forecaster, series, source.pinned IS TRUE, standing, final, window_fired, final_n,
        final_loss, member_n, reason, merit, n, skill, skill_low, skill_high, window_skill,
        window_low, window_high, evidence, tolerance, now()
    FROM unnest(given) LEFT JOIN skill.source USING (forecaster)
    ON CONFLICT (forecaster, series) DO UPDATE SET (
        standing, final, window_fired, final_n, final_loss, member_n, reason, merit, n, skill,
        skill_low, skill_high, window_skill, window_low, window_high, evidence, tolerance,
        checked_at
    ) = (
        excluded.standing, excluded.final, excluded.window_fired, excluded.final_n,
        excluded.final_loss, excluded.member_n, excluded.reason, excluded.merit, excluded.n,
        excluded.skill, excluded.skill_low, excluded.skill_high, excluded.window_skill,
        excluded.window_low, excluded.window_high, excluded.evidence, excluded.tolerance,
        excluded.checked_at
    );

    PERFORM skill._record_weights(run);
    PERFORM skill._lend_stored_tables();
END
$$;

COMMENT ON FUNCTION skill._store_verdicts IS
'Writes a check: the run, every verdict, a line of history for each change, and the weights. The
server supplies the user, the time, the policy and the pins, and holds operators'' retirements.';

REVOKE ALL ON FUNCTION skill._store_verdicts FROM public;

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

-- file: ensemble/_choice_offers
CREATE OR REPLACE VIEW skill._choice_offers AS
WITH forecasts AS (
    SELECT
        o.question_id,
        o.member,
        o.age,
        o.merit,
        o.log_weight,
        o.forecast_at,
        rest.named,
        rest.given,
        rest.total,
        (o.counts AND rest.is_sound AND skill._sums_to_one(rest.total)) IS TRUE AS counts
    FROM skill._offers AS o,
        LATERAL (
            SELECT
                array_agg(option) AS named,
                array_agg(p) AS given,
                sum(p) FILTER (WHERE p BETWEEN 0 AND 1) AS total,
                bool_and(p BETWEEN 0 AND 1) AND count(DISTINCT option) = count(*) AS is_sound
            FROM unnest(o.options, o.probabilities) AS said (option, p)
            WHERE (option = any(o.ruled_out)) IS NOT TRUE
        ) AS rest
    WHERE o.kind = 'choice'
),

-- A forecast that may not be used adds no option, unless there is no other kind.
offered AS (
    SELECT
        *,
        skill._union(coalesce(
            jsonb_agg(named) FILTER (WHERE counts AND is_novel) OVER question,
            jsonb_agg(named) FILTER (WHERE is_novel) OVER question
        )) AS names
    FROM (
        SELECT
            *,
            row_number() OVER (PARTITION BY question_id, counts, named) = 1 AS is_novel
        FROM forecasts
    ) AS lists -- noqa: ST05
    WINDOW question AS (PARTITION BY question_id)
)

SELECT
    f.question_id,
    o.option,
    f.member,
    f.age,
    f.merit,
    f.log_weight,
    f.forecast_at,
    f.counts AND cardinality(f.names) > 1 AS counts,
    cardinality(f.names) AS options,
    CASE WHEN f.counts THEN skill._chance_of(o.option, f.named, f.given) / f.total END
        AS probability
FROM offered AS f, unnest(f.names) AS o (option);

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
    ) AND EXISTS (SELECT FROM skill._host_rows());

COMMENT ON VIEW skill._empty_ensemble IS
'A row if there are forecasts of questions to publish and no member to publish them.';

-- file: scoring/2_questions/_events
CREATE OR REPLACE VIEW skill._events AS
SELECT
    number,
    event
FROM skill._lives()
-- Where no row names an event, one quick look spares working out the questions again.
WHERE EXISTS (
        SELECT FROM skill._host_rows() AS h
        WHERE h.event IS NOT NULL
    );

COMMENT ON VIEW skill._events IS 'The events of questions, to be left-joined by number.';

-- file: scoring/3_spans/_spans
CREATE OR REPLACE FUNCTION skill._spans(
    policy skill.policy DEFAULT NULL, with_published boolean DEFAULT FALSE
)
RETURNS SETOF skill._span
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    -- Each forecast learns when its source's next one was made. Times are in seconds here.
    WITH followed AS (
        SELECT
            *,
            CASE WHEN question_id IS NULL THEN 'infinity'
                ELSE lead(made, 1, 'infinity') OVER answer END AS next,
            question_id IS NULL OR row_number() OVER answer = 1 AS is_first
        FROM skill._forecasts(with_published)
        WINDOW answer AS (
            -- Sorting by a number first spares most comparisons of text.
            PARTITION BY
                hashtextextended(question, hashtext(forecaster)), question, forecaster, fault
            ORDER BY made, row_serial, row_label COLLATE "C", probability ROWS CURRENT ROW)
    )
    SELECT
        forecaster, number, copy, fate, stood,
        CASE WHEN counts THEN since END,
        CASE WHEN counts THEN least(until, left_at) END,
        -- A microsecond of a life of centuries would round to no weight at all.
        CASE WHEN counts THEN greatest(least(until, left_at) - since, 1e-18) END,
        CASE WHEN counts THEN greatest(until - since, 1e-18) END,
        CASE
            WHEN NOT counts THEN NULL
            WHEN named IS NULL THEN skill.brier_loss(probability, outcome)
            ELSE (skill.brier_loss(won / total, TRUE) + (squares - won * won) / total ^ 2) / 2
        END,
        CASE WHEN named IS NULL THEN probability WHEN counts THEN won / total END,
        CASE WHEN named IS NOT NULL AND stood THEN ARRAY(
            SELECT skill._chance_of(option, meant, probabilities) / total
            FROM unnest(options) AS option
        ) END,
        forecast_at, withdrawn_at, row_serial, row_label, coalesce(cardinality(named), 1),
        own_outcome, named, probabilities, outcomes, row_keys, question_id, topic, outcome, options,
        winner, resolved_at, due_at
    FROM (
        SELECT
            f.forecaster, f.probability, f.forecast_at, f.row_serial, f.row_label,
            f.outcome AS own_outcome, f.options AS named, f.probabilities, f.outcomes, f.row_keys,
            f.total, f.squares, f.question_id, q.number, q.topic, q.outcome, q.options, q.winner,
            q.resolved_at, q.due_at,
            CASE WHEN withdrawn < ends THEN f.withdrawn_at END AS withdrawn_at,
            -- Where it gave the winner no probability, its catch-all meant the winner.
            CASE WHEN f.probabilities[array_position(f.options, q.winner)] IS NOT NULL
                OR f.options IS NULL OR q.winner IS NULL THEN f.options
            ELSE array_replace(
                array_replace(f.options, q.winner, NULL), skill._catch_all(f.options), q.winner)
            END AS meant,
            CASE WHEN f.question_id IS NULL THEN gen_random_uuid() END AS copy,
            flaw IS NULL AND next > made AS stood,
            coalesce(flaw, CASE
                WHEN rule = 'latest' THEN CASE
                    WHEN next < ends THEN 'superseded' WHEN withdrawn < ends THEN 'withdrawn'
                    ELSE 'scored' END
                WHEN rule = 'first' THEN CASE WHEN is_first THEN 'scored' ELSE 'superseded' END
                WHEN opens + closes IS NULL THEN 'no_time'
                WHEN opens >= ends THEN 'never_open'
                WHEN begins >= closes THEN 'after_close'
                WHEN ends <= closes - ahead THEN 'resolved_before_lead'
                WHEN begins > closes - ahead THEN 'after_lead'
                -- To count, it must stand at the lead time or, without one, for any time at all.
                WHEN next <= coalesce(closes - ahead, begins) THEN 'superseded'
                WHEN replaced <= coalesce(closes - ahead, begins) THEN 'replaced'
                WHEN withdrawn <= coalesce(closes - ahead, begins) THEN 'withdrawn'
                WHEN rule = 'average' AND next < least(ends, closes, replaced) THEN 'updated'
                ELSE 'scored'
            END) AS fate,
            CASE rule WHEN 'average' THEN (begins - opens) / life ELSE 0 END AS since,
            CASE rule WHEN 'average' THEN (stops - opens) / life ELSE 1 END AS until,
            CASE WHEN rule = 'average' AND withdrawn < ends THEN (withdrawn - opens) / life END
                AS left_at
        FROM followed AS f
        LEFT JOIN skill._lives(with_published) AS q USING (question),
        LATERAL (
            SELECT
                coalesce((policy).forecast, (SELECT p.forecast FROM skill.policy AS p)) AS asked,
                ((
                    SELECT jsonb_object_agg(forecaster, extract(epoch FROM ended))
                    FROM skill._version_runs()
                ) ->> f.forecaster)::float8 AS replaced,
                date_part('epoch', f.withdrawn_at) AS withdrawn
        ) AS chosen,
        LATERAL (
            SELECT
                -- A question with no life to share out is scored on the last row, in full.
                CASE WHEN asked = 'average' AND opens + closes IS NULL THEN 'latest' ELSE asked END
                    AS rule,
                CASE
                    WHEN f.fault = 'other_status' THEN f.fault
                    WHEN q.is_resolved IS NOT TRUE THEN 'open'
                    WHEN cardinality(q.options) = 1 AND f.options = q.options THEN 'one_option'
                    WHEN f.fault IS NOT NULL THEN f.fault
                    WHEN q.fault IS NOT NULL THEN q.fault
                    WHEN any_bad_probability
                        AND f.forecaster = ANY ((SELECT skill._mostly_percent())::text[])
                        THEN 'percent_scale'
                    WHEN f.forecast_at IS NULL AND opens IS NOT NULL THEN 'no_time'
                    WHEN f.forecast_at >= q.resolved_at THEN 'after_resolution'
                    WHEN f.forecast_at >= q.closes_at THEN 'after_close'
                    WHEN skill._could_know(f.unknown_from, q.resolved_at) THEN 'before_cutoff'
                    WHEN NOT q.is_due THEN 'not_yet_due'
                END AS flaw,
                CASE asked WHEN 'lead' THEN 86400::float8
                    * coalesce((policy).lead_days, (SELECT p.lead_days FROM skill.policy AS p))
                END AS ahead,
                greatest(made, opens) AS begins,
                CASE WHEN least(next, replaced) < ends THEN least(next, replaced, closes)
                    ELSE lapses END AS stops,
                nullif(closes - opens, 0) AS life
        ) AS derived
    ) AS fated, LATERAL (
        SELECT
            fate IN ('updated', 'scored') AS counts,
            skill._chance_of(winner, meant, probabilities) AS won
    ) AS derived
$$;

COMMENT ON FUNCTION skill._spans IS
'One row for each forecast: why it does not count, or its share of its question and its loss. The
values of the policy''s forecast differ only here. NULL means the stored policy.';

-- file: standing/_packed_questions
CREATE OR REPLACE VIEW skill._packed_questions AS
WITH numbered AS (
    SELECT
        *,
        dense_rank() OVER (ORDER BY options)::integer AS family,
        dense_rank() OVER (ORDER BY options, winner)::integer AS answer
    FROM skill._lives()
)

SELECT
    string_agg(
        boolsend(question_id IS NOT NULL) || boolsend(is_resolved AND is_due)
        || boolsend(outcome IS NOT FALSE)
        || timestamptz_send(coalesce(to_timestamp(opens), '-infinity'))
        || timestamptz_send(coalesce(to_timestamp(closes), '-infinity'))
        || timestamptz_send(to_timestamp(ends))
        || timestamptz_send(coalesce(to_timestamp(lapses), '-infinity'))
        || timestamptz_send(coalesce(due_at, '-infinity'))
        || int4send(coalesce(event, 0))
        || int4send(coalesce(array_position(options, winner), 0))
        || int4send(coalesce(cardinality(options), 0))
        || int4send(family) || int4send(answer) || int4send(number),
        ''
        ORDER BY number
    ) AS questions
FROM numbered;

COMMENT ON VIEW skill._packed_questions IS
'All questions by number. The layout is QUESTION in forecast_skill.judging.scored.';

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
    s.standing,
    l.skill_low,
    l.skill_high
FROM skill.series_leaderboard_for() AS l
LEFT JOIN skill._standing AS s
    ON l.forecaster = s.forecaster AND l.series = s.series
        AND (SELECT skill._hidden_from(current_user, in_series => TRUE) IS NULL)
ORDER BY l.series COLLATE "C", l.rank, l.forecaster COLLATE "C"; -- noqa: RF02

COMMENT ON VIEW skill.series_leaderboard IS
'Models with at least min_questions scored rows, ranked within each series. Live.';
COMMENT ON COLUMN skill.series_leaderboard.rank IS
'1 is the best. NULL without skill, or without min_questions rows at the shared horizons.';
COMMENT ON COLUMN skill.series_leaderboard.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_leaderboard.series IS 'The series.';
COMMENT ON COLUMN skill.series_leaderboard.n IS 'Scored rows, at the horizons that models share.';
COMMENT ON COLUMN skill.series_leaderboard.error IS 'Its mean error, of the policy''s kind.';
COMMENT ON COLUMN skill.series_leaderboard.naive_error IS 'The random walk''s, on the same rows.';
COMMENT ON COLUMN skill.series_leaderboard.skill IS '1 - error / naive_error; NULL if that is 0.';
COMMENT ON COLUMN skill.series_leaderboard.beats_naive IS 'Whether skill_low is above zero.';
COMMENT ON COLUMN skill.series_leaderboard.standing IS 'The verdict in skill.series_standing.';
COMMENT ON COLUMN skill.series_leaderboard.skill_low IS
'Lower bound, by Student''s t on blocks of days; NULL with one block.';
COMMENT ON COLUMN skill.series_leaderboard.skill_high IS 'Upper bound.';

-- file: series/series_overall
CREATE OR REPLACE VIEW skill.series_overall AS
SELECT
    rank,
    forecaster,
    series,
    n,
    error,
    naive_error,
    skill,
    skill_low,
    skill_high
FROM skill.series_overall_for();

COMMENT ON VIEW skill.series_overall IS
'Models with at least min_questions scored rows in all, ranked over all their series. Live.';
COMMENT ON COLUMN skill.series_overall.rank IS 'As in skill.series_leaderboard.';
COMMENT ON COLUMN skill.series_overall.forecaster IS 'The model.';
COMMENT ON COLUMN skill.series_overall.series IS 'How many series it is scored on.';
COMMENT ON COLUMN skill.series_overall.n IS 'Scored rows, at each series'' shared horizons.';
COMMENT ON COLUMN skill.series_overall.error IS 'Its mean error, in percent.';
COMMENT ON COLUMN skill.series_overall.naive_error IS 'The random walk''s, on the same rows.';
COMMENT ON COLUMN skill.series_overall.skill IS '1 - error / naive_error; NULL if that is 0.';
COMMENT ON COLUMN skill.series_overall.skill_low IS
'Lower bound, by Student''s t on blocks of days that hold all series; NULL with one block.';
COMMENT ON COLUMN skill.series_overall.skill_high IS 'Upper bound.';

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
            2 AS options, probability, row_serial, row_label
        FROM skill._offers WHERE NOT choices AND kind = 'yes or no'
        UNION ALL
        SELECT *, NULL, NULL FROM skill._choice_offers WHERE choices
    ),
    latest AS (
        SELECT DISTINCT ON (question_id, option, member)
            question_id, option, options,
            CASE WHEN counts THEN merit END AS merit,
            CASE WHEN counts THEN skill._flushed(probability) END AS said,
            CASE WHEN counts THEN log_weight END
            + (SELECT decay FROM skill.ensemble_fit)
            * coalesce(skill._days_between('epoch', forecast_at), 0) AS trust
        FROM offers
        ORDER BY
            question_id, option, member, counts DESC, age,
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

-- file: analysis/_option_spans
CREATE OR REPLACE VIEW skill._option_spans AS
SELECT
    s.forecaster,
    s.number,
    s.copy,
    s.question_id,
    s.forecast_at,
    s.share,
    s.weight,
    s.loss,
    o.option,
    s.fate = 'scored' AS is_last,
    coalesce(o.chance, s.probability) AS probability,
    coalesce(o.option = s.winner, s.outcome) AS outcome
FROM skill._spans() AS s
LEFT JOIN unnest(s.options, s.chances) AS o (option, chance) ON TRUE
WHERE s.share > 0;

COMMENT ON VIEW skill._option_spans IS
'The spans that count, with a choice as a yes/no forecast of each option. The loss is that of the
whole forecast.';

-- file: analysis/_shared
CREATE OR REPLACE FUNCTION skill._shared(policy skill.policy, sources text[], rival text)
RETURNS TABLE (
    a text,
    b text,
    weight float8, -- The share of the question's life in which both had a forecast standing.
    -- Share times loss, in that time.
    loss_a float8,
    loss_b float8,
    forecast_at timestamptz, -- Of a's first.
    -- Of the question.
    number integer,
    topic text,
    outcome boolean,
    due_at timestamptz
)
LANGUAGE sql STABLE
AS $$
    WITH spans AS (
        SELECT
            *, sum(share * loss) OVER answer - share * loss AS accrued,
            stands_from > lag(stands_until) OVER answer AS follows_a_gap
        FROM skill._spans(policy)
        WHERE share > 0 AND question_id IS NOT NULL
            AND (sources IS NULL OR forecaster = ANY (sources))
        WINDOW answer AS (PARTITION BY number, forecaster COLLATE "C" ORDER BY stands_from)
    ),
    -- Forecasts that follow one another without a gap.
    stretches AS MATERIALIZED (
        SELECT
            forecaster COLLATE "C", array_position(sources, min(forecaster)) AS place, number,
            min(stands_from) AS since, max(stands_until) AS until,
            array_agg(stands_from ORDER BY stands_from) AS starts,
            array_agg(loss ORDER BY stands_from) AS losses,
            array_agg(accrued ORDER BY stands_from) AS accrued,
            min(forecast_at) AS forecast_at, min(topic) AS topic, bool_or(outcome) AS outcome,
            min(due_at) AS due_at
        FROM (
            SELECT *, count(*) FILTER (WHERE follows_a_gap) OVER answer AS gaps FROM spans
            WINDOW answer AS (PARTITION BY number, forecaster COLLATE "C" ORDER BY stands_from)
        ) AS counted
        GROUP BY number, 1, gaps
    ),
    -- Where a replaced version's forecasts do not lapse, it would lose merely for being older.
    versioned AS NOT MATERIALIZED (
        SELECT s.*, newest, began, ended
        FROM stretches AS s LEFT JOIN skill._version_runs() AS runs
            ON (policy).forecast IN ('latest', 'first') AND runs.forecaster = s.forecaster
    )
    SELECT
        a.forecaster, b.forecaster, sum(upper - lower),
        sum(skill._loss_until(upper, a.starts, a.losses, a.accrued)
            - skill._loss_until(lower, a.starts, a.losses, a.accrued)),
        sum(skill._loss_until(upper, b.starts, b.losses, b.accrued)
            - skill._loss_until(lower, b.starts, b.losses, b.accrued)),
        min(a.forecast_at), number, min(a.topic), bool_or(a.outcome), min(a.due_at)
    FROM versioned AS a INNER JOIN versioned AS b USING (number),
        LATERAL (SELECT greatest(a.since, b.since), least(a.until, b.until)) AS lap (lower, upper)
    WHERE lower < upper
        AND CASE WHEN rival IS NULL THEN a.place < b.place ELSE b.forecaster = rival END
        AND (a.newest = b.newest AND a.forecaster <> b.forecaster AND (
            least(a.forecast_at, b.forecast_at) < greatest(a.began, b.began)
            OR greatest(a.forecast_at, b.forecast_at) > least(a.ended, b.ended))) IS NOT TRUE
    GROUP BY number, a.forecaster, b.forecaster
$$;

COMMENT ON FUNCTION skill._shared IS
'One row for each question and pair that had forecasts standing on it at the same time: every pair
of those sources, in the order given, or else every source and the rival.';

-- file: analysis/log_scores
CREATE OR REPLACE VIEW skill.log_scores AS
WITH answers AS (
    SELECT
        forecaster,
        options,
        count(*) FILTER (WHERE fate = 'scored') AS n,
        sum(share * skill.log_loss(probability, outcome IS NOT FALSE)) AS covered_loss,
        sum(share) AS covered,
        sum(weight) AS weight,
        count(*) FILTER (
            WHERE skill.log_loss(probability, outcome IS NOT FALSE) = skill.log_loss(0, TRUE)
        ) AS clipped
    FROM skill._spans()
    WHERE share > 0
    GROUP BY forecaster, options, outcome, winner
),

referenced AS (
    SELECT
        *,
        skill.log_loss(CASE
            WHEN sum(n) OVER own < (SELECT p.min_questions FROM skill.policy AS p)
                AND options IS NOT NULL THEN 1 / cardinality(options)::float8
            ELSE weight / sum(weight) OVER own
        END, TRUE) AS on_each
    FROM answers
    WINDOW own AS (PARTITION BY forecaster, options)
),

means AS (
    SELECT
        forecaster,
        sum(n)::bigint AS n,
        sum(covered_loss + (n - covered) * on_each) / sum(n) AS log_loss,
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

-- file: published/_published_spans
CREATE OR REPLACE FUNCTION skill._published_spans()
RETURNS SETOF skill._span
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED
SET enable_nestloop = off
SET work_mem = '64MB'
SET jit = off
-- A span is altered through JSON, which then holds every digit.
SET extra_float_digits = 1
AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM skill._figures) THEN
        RETURN;
    END IF;
    PERFORM skill._require('the published score', 'question');

    RETURN QUERY
    WITH spans AS (
        SELECT
            span, span.*,
            min(stands_from) FILTER (WHERE forecaster = '') OVER (PARTITION BY number) AS began
        FROM skill._spans(with_published => TRUE) AS span
        -- A withdrawal has no loss: it only ends the figure before it.
        WHERE loss IS NOT NULL AND question_id IN (SELECT question_id FROM skill._figures)
    ),
    -- The rivals start when the record does, so that all are scored on the same time.
    rivals AS (
        SELECT *, greatest(stands_from, began) AS since FROM spans
        WHERE forecaster <> '' AND stands_until > began
            AND forecaster NOT IN (SELECT forecaster FROM skill._sources WHERE kind = 'reference')
    ),
    -- The mean of everyone moves whenever a forecast starts or stops standing.
    means AS (
        SELECT
            number, option, at AS since, lead(at) OVER so_far AS until,
            sum(sum(step * said)) OVER so_far / nullif(sum(sum(step)) OVER so_far, 0) AS said
        FROM rivals,
            unnest(options, coalesce(chances, ARRAY[probability])) AS each (option, said),
            LATERAL (VALUES (since, 1), (stands_until, -1)) AS event (at, step)
        GROUP BY number, option, at
        WINDOW so_far AS (PARTITION BY number, option ORDER BY at)
    ),
    altered (span, forecaster, since, until, loss) AS (
        SELECT span, forecaster, stands_from, stands_until, loss FROM spans WHERE forecaster = ''
        UNION ALL
        SELECT span, forecaster, since, stands_until, loss FROM rivals
        UNION ALL
        SELECT span, ' ', since, until, sum(coalesce(
            skill.brier_loss(said, outcome), skill.brier_loss(said, option = winner) / 2))
        FROM means INNER JOIN spans USING (number)
        WHERE forecaster = '' AND stands_from = began AND said IS NOT NULL
        GROUP BY span, since, until
    )
    SELECT rewritten.*
    FROM altered, jsonb_populate_record(span, jsonb_build_object(
        'forecaster', forecaster, 'stands_from', since, 'stands_until', until,
        'share', greatest(until - since, 1e-18), 'weight', greatest(until - since, 1e-18),
        'loss', loss
    )) AS rewritten;
END
$$;

COMMENT ON FUNCTION skill._published_spans IS
'The spans of the published figure, under the empty name, and of its rivals: each source, and the
mean of them all under the name of one space. Only questions on which the figure counts have any.';

-- file: scoring/3_spans/coverage
CREATE OR REPLACE VIEW skill.coverage AS
WITH fates AS (
    SELECT
        forecaster,
        fate,
        host_rows AS n
    FROM skill._spans()
    UNION ALL
    SELECT
        forecaster,
        NULL AS fate,
        0 AS n
    FROM skill.source
    WHERE (SELECT skill._hidden_from(current_user) IS NULL)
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
    coalesce(sum(n) FILTER (WHERE fate = 'one_option'), 0) AS one_option,
    coalesce(sum(n) FILTER (WHERE fate = 'long_name'), 0) AS long_name,
    coalesce(sum(n) FILTER (WHERE fate = 'conflicting_outcome'), 0) AS conflicting_outcome,
    coalesce(sum(n) FILTER (WHERE fate = 'not_yet_due'), 0) AS not_yet_due,
    coalesce(sum(n) FILTER (WHERE fate = 'percent_scale'), 0) AS percent_scale,
    coalesce(sum(n) FILTER (WHERE fate = 'withdrawn'), 0) AS withdrawn
FROM fates
GROUP BY 1;

COMMENT ON VIEW skill.coverage IS 'What became of every host row, by source, ranked or not. Live.';
COMMENT ON COLUMN skill.coverage.forecaster IS 'The source; NULL gathers rows with no valid name.';
COMMENT ON COLUMN skill.coverage.scored IS 'Questions that count.';
COMMENT ON COLUMN skill.coverage.open IS 'Rows whose question is still open.';
COMMENT ON COLUMN skill.coverage.excluded IS
'Rows of resolved questions that do not count. Each reason of skill.excluded has a column.';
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
COMMENT ON COLUMN skill.coverage.no_time IS 'Rows without a time, where one is needed.';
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
COMMENT ON COLUMN skill.coverage.no_winner IS 'Rows of a question on which no option happened.';
COMMENT ON COLUMN skill.coverage.one_option IS 'Rows of a question that offers no choice.';
COMMENT ON COLUMN skill.coverage.long_name IS 'Rows whose forecaster has more than 2,600 bytes.';
COMMENT ON COLUMN skill.coverage.conflicting_outcome IS 'Rows of a question resolved both ways.';
COMMENT ON COLUMN skill.coverage.not_yet_due IS 'Rows that wait for their scheduled close.';
COMMENT ON COLUMN skill.coverage.percent_scale IS 'Rows of a source that mostly gives percentages.';
COMMENT ON COLUMN skill.coverage.withdrawn IS 'Rows that were taken back before they could count.';

-- file: scoring/3_spans/excluded
CREATE OR REPLACE VIEW skill.excluded AS
SELECT
    s.forecaster,
    s.question_id,
    CASE WHEN s.named IS NULL THEN s.probability ELSE own.probability END AS probability,
    coalesce(own.outcome, s.own_outcome) AS outcome,
    s.forecast_at,
    s.resolved_at,
    s.fate AS reason,
    s.topic,
    coalesce(own.row_key, s.row_label, s.row_serial::text) AS row_key,
    own.option
FROM skill._spans() AS s
LEFT JOIN
    unnest(s.named, s.probabilities, s.outcomes, s.row_keys)
        AS own (option, probability, outcome, row_key)
    ON TRUE
WHERE s.fate NOT IN ('scored', 'updated', 'open', 'other_status');

COMMENT ON VIEW skill.excluded IS
'Every row of a resolved question that is not behind skill.scored, and why. Live.';
COMMENT ON COLUMN skill.excluded.forecaster IS 'The source, if the row names one.';
COMMENT ON COLUMN skill.excluded.question_id IS 'The question.';
COMMENT ON COLUMN skill.excluded.probability IS 'The probability as a fraction, valid or not.';
COMMENT ON COLUMN skill.excluded.outcome IS 'Whether it happened; NULL if neither yes nor no.';
COMMENT ON COLUMN skill.excluded.forecast_at IS 'When the forecast was made.';
COMMENT ON COLUMN skill.excluded.resolved_at IS 'When the answer became known.';
COMMENT ON COLUMN skill.excluded.reason IS 'The column of skill.coverage that counts it.';
COMMENT ON COLUMN skill.excluded.topic IS 'The question''s topic.';
COMMENT ON COLUMN skill.excluded.row_key IS 'The key of the host row.';
COMMENT ON COLUMN skill.excluded.option IS 'Its option, if it has one.';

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
    PERFORM skill._require_name(name);
    IF kind NOT IN ('model', 'agent', 'human', 'reference') THEN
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
    SET standing = 'reference', final = false, pinned = false,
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
        SELECT coalesce(sum(r.host_rows), 0) FROM skill._spans() AS r
        WHERE r.forecaster = name AND r.fate = 'before_cutoff'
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

-- file: ensemble/choice_ensemble_forecast
CREATE OR REPLACE VIEW skill.choice_ensemble_forecast AS
SELECT
    question_id,
    option,
    members,
    probability / sum(probability) OVER (PARTITION BY question_id) AS probability
FROM skill._mixes(choices => TRUE)
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE));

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
WHERE (SELECT skill._require_all_rows(current_user, in_series => FALSE))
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
    ended_yes bigint,
    -- For a base rate, as in skill._span.
    meant float8,
    meant_yes float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF (bins BETWEEN 1 AND 1000) IS NOT TRUE THEN
        RAISE 'bins must be from 1 to 1000, not %', bins USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    -- Updates of one question are one observation.
    WITH cells AS (
        SELECT
            forecaster, min(event) AS event,
            -- In binary, 0.29 * 100 falls just short of 29, the edge on which 0.29 belongs.
            CASE WHEN with_choices OR option IS NULL THEN
                least(floor(probability * bins + 1e-9)::integer + 1, bins) END AS bin,
            outcome::integer AS yes,
            sum(share) AS weight,
            sum(weight) AS meant,
            -- As in skill.brier_loss, a probability whose square would underflow is zero.
            sum(share * CASE WHEN probability < 1e-30 THEN 0 ELSE probability END) AS said,
            sum(share * loss) AS loss,
            count(*) FILTER (WHERE is_last) AS ended
        FROM skill._option_spans LEFT JOIN skill._events USING (number)
        WHERE source IS NULL OR forecaster = source
        GROUP BY 1, bin, outcome, number, copy, option
    ),
    -- So are the questions of one event.
    weighed AS (
        SELECT *, CASE WHEN event IS NULL THEN weight
            ELSE sum(weight) OVER (PARTITION BY forecaster, bin, event) END AS together
        FROM cells
    )
    SELECT
        forecaster, bin, count(*), sum(weight) ^ 2 / sum(weight * together), sum(weight),
        sum(weight * yes), sum(said) / sum(weight), sum(loss),
        sum(ended)::bigint, sum(ended * yes)::bigint, sum(meant), sum(meant * yes)
    FROM weighed
    GROUP BY forecaster, bin;
END
$$;

COMMENT ON FUNCTION skill._bins IS
'Counted forecasts of one source, or of all, in equal bins of probability numbered from 1, each
weighted by its share. n questions had one there, and ended had their last. effective_n is Kish''s.
Options that are not wanted gather in the bin NULL.';

-- file: analysis/_ranked_probability
CREATE OR REPLACE FUNCTION skill._ranked_probability()
RETURNS TABLE (forecaster text, n bigint, rps float8)
LANGUAGE sql STABLE
SET work_mem = '64MB'
SET enable_nestloop = off
SET jit = off
AS $$
    WITH said AS MATERIALIZED (SELECT * FROM skill._option_spans WHERE option IS NOT NULL),
    places AS (
        SELECT question_id, option, CASE
            WHEN min(option_order) = max(option_order) THEN min(option_order)
        END AS place
        FROM skill._host_rows()
        WHERE (is_open OR is_resolved) AND (question_id, option) IN (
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
        WHERE forecast_at IS NOT NULL OR (SELECT p.reference <> 'known' FROM skill.policy AS p)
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

-- file: analysis/_against
CREATE OR REPLACE FUNCTION skill._against(
    policy skill.policy, rival text, since timestamptz, until timestamptz, only_topic text
)
RETURNS TABLE (
    -- As in skill._scored.
    forecaster text,
    ranked_loss float8,
    reference_loss float8,
    time_covered float8,
    weight float8,
    forecast_at timestamptz,
    number integer,
    outcome boolean,
    due_at timestamptz
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    -- Scaled so that their plain means are means over the time that is shared.
    SELECT
        a, loss_a / avg(weight) OVER source, loss_b / avg(weight) OVER source, weight, weight,
        forecast_at, number, outcome, due_at
    FROM skill._shared(policy, NULL, rival)
    WHERE skill._in_slice(due_at, topic, since, until, only_topic)
    WINDOW source AS (PARTITION BY a);
END
$$;

COMMENT ON FUNCTION skill._against IS
'The answers of a slice with the rival as their reference, in the time that they share with it.';

-- file: analysis/_paired_differences
CREATE OR REPLACE FUNCTION skill._paired_differences(sources text[], cluster_by text)
RETURNS TABLE (
    a text,
    b text,
    n bigint,
    brier_a float8,
    brier_b float8,
    difference float8,
    std_error float8,
    clustered_by text,
    clusters bigint,
    df bigint
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET jit = off
SET work_mem = '64MB'
-- The planner cannot estimate the joins, and would loop over them.
SET enable_nestloop = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := (SELECT p FROM skill.policy AS p);
    zone text := skill._zone();
    units text[] := ARRAY[skill._clustering(cluster_by)];
BEGIN
    IF cluster_by IS NULL AND EXISTS (SELECT FROM skill._host_rows() WHERE event IS NOT NULL) THEN
        units := units || 'event'::text;
    END IF;

    RETURN QUERY
    WITH by_cluster AS (
        SELECT
            a, b, unit, count(*) AS n, sum(weight) AS weight,
            sum(loss_a) AS loss_a, sum(loss_b) AS loss_b, sum(loss_a - loss_b) AS gap
        FROM skill._shared(policy, sources, NULL) LEFT JOIN skill._events USING (number),
            unnest(units) AS unit,
            LATERAL (
                SELECT
                    CASE WHEN unit NOT IN ('question', 'event')
                        THEN skill._period_start(due_at, unit, zone) END AS period,
                    CASE unit WHEN 'event' THEN event END AS of_event
            ) AS cluster
        -- A question that is in no period, or of no event, is a cluster of its own.
        GROUP BY
            a, b, unit, period, of_event, CASE WHEN num_nulls(period, of_event) = 2 THEN number END
    ),
    centred AS (
        SELECT *, gap - weight * sum(gap) OVER pair / sum(weight) OVER pair AS residual
        FROM by_cluster
        WINDOW pair AS (PARTITION BY a, b, unit)
    ),
    by_unit AS (
        SELECT
            a, b, sum(n)::bigint AS n, sum(loss_a) / sum(weight) AS brier_a,
            sum(loss_b) / sum(weight) AS brier_b, sum(gap) / sum(weight) AS difference,
            sqrt(sum(residual ^ 2) * count(*) / nullif(count(*) - 1, 0)) / sum(weight) AS std_error,
            unit, count(*) AS clusters,
            -- Kish's effective number, less one: a few large clusters are few, however many small
            -- ones there are beside them. Equal clusters give clusters - 1, rounding or not.
            floor(sum(weight) ^ 2 / sum(weight ^ 2) * (1 + 1e-12))::bigint - 1 AS df
        FROM centred
        GROUP BY a, b, unit
        HAVING unit = units[1] OR count(*) < sum(n)
    )
    SELECT DISTINCT ON (a, b)
        a, b, n, brier_a, brier_b, difference, std_error, unit, clusters,
        min(df) OVER (PARTITION BY a, b)
    FROM by_unit
    ORDER BY a, b, df > 0, skill._rank_key(std_error) DESC, unit;
END
$$;

COMMENT ON FUNCTION skill._paired_differences IS
'For each pair that shares a question, in the order given: the mean difference of their losses, and
its cluster-robust standard error. By default, days or events give that, whichever makes it larger.';

-- file: scoring/4_scored/_answers
CREATE OR REPLACE FUNCTION skill._answers(
    policy skill.policy DEFAULT NULL, published boolean DEFAULT FALSE
)
RETURNS TABLE (
    forecaster text,
    -- Of the forecasts that count; NULL with none. The means are weighted by share.
    loss float8,
    probability float8,
    time_covered float8,
    weight float8,
    forecast_at timestamptz,
    updates bigint,
    row_serial numeric,
    row_label text,
    -- Of all its forecasts.
    first_at timestamptz,
    fates text[],
    stood bytea,
    -- Of the question.
    number integer,
    question_id text,
    topic text,
    outcome boolean,
    options text[],
    winner text,
    resolved_at timestamptz,
    due_at timestamptz
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        forecaster COLLATE "C",
        sum(share * loss) / sum(share),
        sum(share * probability) / sum(share),
        CASE WHEN sum(share) > 1 - 1e-12 THEN 1 ELSE sum(share) END,
        CASE WHEN sum(weight) > 1 - 1e-12 THEN 1 ELSE sum(weight) END,
        min(forecast_at) FILTER (WHERE share > 0),
        sum(host_rows) FILTER (WHERE share > 0),
        min(row_serial) FILTER (WHERE fate = 'scored'),
        min(row_label) FILTER (WHERE fate = 'scored'),
        min(forecast_at) FILTER (WHERE fate <> 'other_status'),
        array_agg(fate) FILTER (WHERE share IS NULL),
        string_agg(CASE
            WHEN chances IS NULL
                THEN skill._packed_forecast(number, 1, forecast_at, withdrawn_at, probability)
            ELSE (
                SELECT string_agg(
                    skill._packed_forecast(number, place, forecast_at, withdrawn_at, chance), '')
                FROM unnest(chances) WITH ORDINALITY AS option (chance, place))
        END, '') FILTER (WHERE stood),
        number, min(question_id), min(topic), outcome, options, winner, min(resolved_at),
        min(due_at)
    FROM (
        SELECT * FROM skill._spans(policy) WHERE NOT published
        UNION ALL
        SELECT * FROM skill._published_spans() WHERE published
    ) AS spans
    GROUP BY 1, options, outcome, winner, number, copy
$$;

COMMENT ON FUNCTION skill._answers IS
'One row for each source and question that it has forecast. fates are those of the forecasts that do
not count, and stood has those that an ensemble could have used, packed for its fit.';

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
        FROM skill.ensemble_forecast WHERE question_id IS NOT NULL
        UNION ALL
        SELECT question_id, NULL, min(members), jsonb_object_agg(option, probability)
        FROM skill.choice_ensemble_forecast WHERE question_id IS NOT NULL
        GROUP BY question_id
    ) AS f
    LEFT JOIN LATERAL (
        SELECT p.probability, p.by_option FROM skill._figures AS p
        WHERE p.question_id = f.question_id COLLATE "default"
        -- With a bare id, the planner may walk the whole key for a question that has no row.
        ORDER BY p.id + 0 DESC LIMIT 1
    ) AS last ON TRUE
    -- The order of a sum can move its last digits, which is no news. No figure counts as -1.
    WHERE abs(coalesce(f.probability, -1) - coalesce(last.probability, -1)) >= 1e-9 OR EXISTS (
        SELECT FROM jsonb_each_text(f.by_option)
        WHERE abs(coalesce(value::float8, -1) - coalesce((last.by_option ->> key)::float8, -1))
            >= 1e-9);
$$;

COMMENT ON FUNCTION skill.publish IS
'Adds each open question whose figure has changed, even to NULL, to skill.published. Counts them.';

REVOKE ALL ON FUNCTION skill.publish FROM public;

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
    WITH cells AS (SELECT * FROM skill._bins(NULL, bins, with_choices => FALSE)),
    said AS (SELECT * FROM cells WHERE bin IS NOT NULL),
    sources AS (
        SELECT
            forecaster,
            sum(ended)::bigint AS n,
            sum(ended_yes) AS all_yes,
            sum(meant_yes) / sum(meant) AS base_rate,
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
            skill._loss_of_rate(gap, gap_on_yes, base_rate)
        FROM sources
        WHERE gap > 1e-9
    ),
    sums AS (
        SELECT
            forecaster,
            n,
            skill._loss_of_rate(n, all_yes, base_rate) AS uncertainty,
            sum(loss) AS loss,
            sum(weight * (mean_probability - yes / weight) ^ 2) AS reliability,
            sum(weight * (yes / weight - base_rate) ^ 2) AS between_bins,
            -- Murphy's terms add up to the loss of forecasts rounded to their bin's mean. What the
            -- unrounded ones gain on that is resolution too, and makes the sum exact.
            sum(skill._loss_of_rate(weight, yes, mean_probability) - loss) AS within_bins
        FROM binned INNER JOIN sources USING (forecaster)
        GROUP BY forecaster, base_rate, n, all_yes
    )
    SELECT
        forecaster, coalesce(n, 0), loss / n, reliability / n, (between_bins + within_bins) / n,
        uncertainty / n, within_bins / n, coalesce(left_out, 0)
    FROM sums
    FULL JOIN (
        SELECT forecaster, ended_yes AS left_out FROM cells WHERE bin IS NULL
    ) AS choices USING (forecaster)
    ORDER BY forecaster COLLATE "C"
$$;

COMMENT ON FUNCTION skill.decomposition_for IS 'skill.decomposition with another number of bins.';

-- file: analysis/_paired_tests
CREATE OR REPLACE FUNCTION skill._paired_tests(sources text[], cluster_by text)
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
    clustered_by text,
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
            d.std_error, coalesce(d.clustered_by, skill._clustering(cluster_by)) AS clustered_by,
            coalesce(d.clusters, 0) AS clusters, d.df,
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
                    d.clustered_by)
                WHEN d.std_error < 1e-12 AND abs(d.difference) >= 1e-12 THEN format(
                    'no spread to test: every %s gives the same difference', d.clustered_by)
            END AS obstacle
        FROM unnest(sources) WITH ORDINALITY AS a (name, place)
        INNER JOIN unnest(sources) WITH ORDINALITY AS b (name, place) ON a.place < b.place
        -- Every difference has its pair, but only FULL rules out a quadratic nested loop.
        FULL JOIN skill._paired_differences(sources, cluster_by) AS d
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
        std_error, clustered_by, clusters, df, obstacle
    FROM tested
$$;

COMMENT ON FUNCTION skill._paired_tests IS
'For every pair, in the order given: a t-test of their difference, or the obstacle to one.';

-- file: scoring/4_scored/_scored
CREATE OR REPLACE FUNCTION skill._scored(
    policy skill.policy DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    only_source text DEFAULT NULL,
    apart_by text DEFAULT NULL,
    published boolean DEFAULT FALSE,
    with_unscored boolean DEFAULT FALSE
)
RETURNS TABLE (
    -- What is ranked: time that is not covered scores as the reference does.
    ranked_loss float8,
    reference_loss float8,
    fresh boolean, -- Unless it dates from before its source was reinstated.
    -- As in skill._answers.
    forecaster text,
    loss float8,
    probability float8,
    time_covered float8,
    weight float8,
    forecast_at timestamptz,
    row_serial numeric,
    first_at timestamptz,
    fates text[],
    stood bytea,
    number integer,
    question_id text,
    topic text,
    outcome boolean,
    options text[],
    winner text,
    resolved_at timestamptz,
    due_at timestamptz
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH answers AS NOT MATERIALIZED (
        SELECT
            *, loss IS NOT NULL AS counts, coalesce(cardinality(options), 2) AS choices,
            skill._in_slice(due_at, topic, since, until, only_topic) AS in_slice,
            forecaster NOT IN (SELECT s.forecaster FROM skill._fresh_starts AS s WHERE series = '')
            OR (
                SELECT coalesce(
                    coalesce(due_at, forecast_at) > fresh_after, row_serial > fresh_after_row,
                    FALSE)
                FROM skill._fresh_starts AS s WHERE s.forecaster = a.forecaster AND series = ''
            ) AS fresh
        FROM skill._answers(policy, published) AS a, LATERAL (
            SELECT coalesce(
                (policy).reference, (SELECT p.reference FROM skill._amended_policy('{}') AS p))
        ) AS chosen (reference)
        WHERE only_source IS NULL OR forecaster = only_source OR reference = 'pooled'
    ),
    -- "own" and "pooled" give each outcome its share of a family's questions in the slice.
    -- Questions with the same options are a family, and so are all yes/no questions.
    -- Each weighs as long as it was meant to stand, so that no constant can beat the rate.
    pools AS (
        SELECT
            *,
            CASE
                WHEN apart_by = 'topic' THEN row(whose, topic)::text
                WHEN apart_by = 'fresh' AND reference = 'own' THEN row(whose, fresh)::text
                ELSE whose
            END COLLATE "C" AS pool
        FROM answers, LATERAL (SELECT CASE reference WHEN 'own' THEN forecaster END AS whose) AS own
        WHERE reference <> 'known' AND in_slice
    ),
    counted AS (
        SELECT
            *, sum(weight) OVER (PARTITION BY pool, options, outcome, winner) AS alike,
            reference = 'own' OR row_number() OVER (PARTITION BY number, counts) = 1 AS is_another
        FROM pools
    ),
    -- "known" counts only what was due when the forecast was made, from 1 for each outcome.
    -- So an answer is two events in time, and at one instant the forecast comes first.
    events AS (
        SELECT *, 1 + sum(added) OVER (
            PARTITION BY forecaster COLLATE "C", options, outcome, winner
            ORDER BY at, resolves ROWS UNBOUNDED PRECEDING
        ) AS alike
        FROM answers, LATERAL (
            VALUES (forecast_at, FALSE, 0), (due_at, TRUE, weight)
        ) AS event (at, resolves, added)
        WHERE reference = 'known' AND (NOT resolves OR counts)
    ),
    referenced AS (
        SELECT
            CASE
                WHEN NOT counts THEN NULL
                WHEN options IS NULL
                    OR count(loss) FILTER (WHERE is_another) OVER family >= coalesce(
                        (policy).min_questions, (SELECT p.min_questions FROM skill.policy AS p))
                THEN skill._rates_loss(
                    alike, sum(weight) OVER family, sum(weight * alike) OVER family)
                -- Hindsight would make the rates of a short family nearly perfect.
                ELSE skill._rates_loss(1, choices, choices)
            END AS reference_loss,
            TRUE AS is_wanted, fresh, forecaster, loss, probability, time_covered, weight,
            forecast_at, row_serial, first_at, fates, stood, number, question_id, topic, outcome,
            options, winner, resolved_at, due_at
        FROM counted
        WINDOW family AS (PARTITION BY pool, options)
        UNION ALL
        SELECT
            -- A weight that rises by w to c adds w (2c - w) to the sum of squares.
            CASE WHEN forecast_at IS NOT NULL THEN skill._rates_loss(
                alike, choices + sum(added) OVER so_far,
                choices + sum(added * (2 * alike - added)) OVER so_far)
            END,
            in_slice AND NOT resolves, fresh, forecaster, loss, probability, time_covered, weight,
            forecast_at, row_serial, first_at, fates, stood, number, question_id, topic, outcome,
            options, winner, resolved_at, due_at
        FROM events
        WINDOW so_far AS (
            PARTITION BY forecaster COLLATE "C", options
            ORDER BY at, resolves ROWS UNBOUNDED PRECEDING)
    )
    SELECT
        time_covered * loss + (1 - time_covered) * reference_loss, reference_loss, fresh,
        forecaster, loss, probability, time_covered, weight, forecast_at, row_serial, first_at,
        fates, stood, number, question_id, topic, outcome, options, winner, resolved_at, due_at
    FROM referenced
    WHERE is_wanted AND (with_unscored OR reference_loss IS NOT NULL)
        AND (only_source IS NULL OR forecaster = only_source)
$$;

COMMENT ON FUNCTION skill._scored IS
'The answers of a slice that can be ranked, each with its reference''s loss. apart_by takes the base
rate apart for each topic, or for what is fresh. with_unscored adds the rest, with no such loss.';

-- file: scoring/4_scored/scored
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
    winner AS option,
    cardinality(options) AS options,
    due_at
FROM skill._answers()
WHERE loss IS NOT NULL;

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
COMMENT ON COLUMN skill.scored.due_at IS
'When it began to count: the later of its resolution and its scheduled close.';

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
        SELECT was.series, coalesce(r.due_at, r.forecast_at) AS at, r.row_serial
        FROM unnest(retired) AS was, skill._answers() AS r
        WHERE NOT was.is_series AND r.forecaster = name AND r.loss IS NOT NULL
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
    SET standing = 'unranked', final = false, window_fired = false, member_n = 0,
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
    df bigint,
    settled text,
    questions_to_go bigint
)
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    PERFORM skill._clustering(cluster_by), skill._require_source(a), skill._require_source(b);
    IF a = b THEN
        RAISE 'a comparison needs two sources, not "%" twice', a
        USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    SELECT
        t.n, t.brier_a, t.brier_b, t.difference, t.low, t.high, t.p_value,
        coalesce(t.obstacle, skill._pair_verdict(t.a, t.b, t.difference, t.p_value)),
        t.std_error, t.clustered_by, t.clusters, t.df,
        CASE WHEN to_go = 0 THEN CASE WHEN t.difference < 0 THEN t.a ELSE t.b END END, to_go
    FROM
        skill._paired_tests(ARRAY[a, b], cluster_by) AS t,
        skill._questions_to_go(
            t.n, CASE WHEN t.p_value < 1 THEN t.difference / t.std_error END, t.df,
            (SELECT confidence FROM skill.policy)) AS to_go;
END
$$;

COMMENT ON FUNCTION skill.compare IS
'Two sources on the questions that both answered. difference is brier_a - brier_b: below 0, a did
better. The interval and two-sided p_value allow for questions of one event or one day; cluster_by
takes event, week, month, quarter, year or question instead. If they are NULL, see verdict. They are
for one look. settled names the better source by a test that may be repeated every night, and
questions_to_go is how many more that would take at today''s gap.';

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
BEGIN
    -- A reference matters only where there are gaps for it to fill.
    IF policy.forecast <> 'average' THEN
        policy.reference := 'own';
    END IF;

    RETURN QUERY
    WITH losses AS MATERIALIZED (
        SELECT
            forecaster, (dense_rank() OVER (ORDER BY forecaster))::integer AS source,
            question_id COLLATE "C" AS question_id, ranked_loss AS loss, 1 - time_covered AS gap
        FROM skill._scored(policy, since, until, _adjusted_scores.topic)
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

-- file: analysis/_periods
CREATE OR REPLACE FUNCTION skill._periods(source text, period text)
RETURNS TABLE (
    forecaster text, start date, is_cumulative boolean, n float8, loss float8, reference_loss float8
)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy('{}');
    pooled boolean := policy.reference = 'pooled';
    zone text := skill._zone();
BEGIN
    RETURN QUERY
    -- The base rate of yes/no questions is that of each slice, so it is applied to their sums.
    WITH periods AS (
        SELECT
            forecaster, skill._period_start(due_at, period, zone) AS start,
            count(*)::float8 AS n,
            sum(CASE WHEN moves THEN time_covered * loss ELSE ranked_loss END) AS loss,
            sum(CASE WHEN moves THEN 0 ELSE reference_loss END) AS fixed,
            count(*) FILTER (WHERE moves)::float8 AS asked,
            count(*) FILTER (WHERE moves AND outcome)::float8 AS yes,
            sum(1 - time_covered) FILTER (WHERE moves) AS gap,
            sum((1 - time_covered) * outcome::integer) FILTER (WHERE moves) AS gap_on_yes,
            sum(weight) FILTER (WHERE moves) AS weight,
            sum(weight * outcome::integer) FILTER (WHERE moves) AS weight_of_yes
        FROM
            skill._scored(policy, only_source => CASE WHEN NOT pooled THEN source END),
            LATERAL (SELECT options IS NULL AND policy.reference <> 'known' AS moves) AS rate
        WHERE due_at IS NOT NULL
        GROUP BY 1, 2
    ),
    slices AS (
        SELECT
            forecaster, start, n, loss, fixed, asked, yes, gap, gap_on_yes, FALSE AS is_cumulative,
            sum(weight_of_yes) OVER pool / sum(weight) OVER pool AS rate
        FROM periods
        WINDOW pool AS (PARTITION BY CASE WHEN NOT pooled THEN forecaster END, start)
        UNION ALL
        SELECT
            forecaster, start, sum(n) OVER own, sum(loss) OVER own, sum(fixed) OVER own,
            sum(asked) OVER own, sum(yes) OVER own, sum(gap) OVER own, sum(gap_on_yes) OVER own,
            TRUE, sum(weight_of_yes) OVER pool / sum(weight) OVER pool
        FROM periods
        WINDOW
            own AS (PARTITION BY forecaster ORDER BY start),
            pool AS (PARTITION BY CASE WHEN NOT pooled THEN forecaster END ORDER BY start)
    )
    SELECT
        forecaster, start, is_cumulative, n, loss + skill._loss_of_rate(gap, gap_on_yes, rate),
        fixed + skill._loss_of_rate(asked, yes, rate)
    FROM slices
    WHERE source IS NULL OR forecaster = source;
END
$$;

COMMENT ON FUNCTION skill._periods IS
'The total losses of one source, or of all, in each period and up to its end.';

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
    policy skill.policy := skill._amended_policy('{}');
BEGIN
    PERFORM skill._require_source(source);
    IF (top >= 1) IS NOT TRUE THEN
        RAISE 'top must be 1 or more, not %', top USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    WITH gains AS (
        SELECT
            question_id, topic, resolved_at, probability, outcome, winner AS option,
            ranked_loss AS loss, reference_loss, reference_loss - ranked_loss AS gain,
            (reference_loss - ranked_loss) / nullif(sum(reference_loss) OVER (), 0) AS skill_gain
        FROM skill._scored(policy, only_source => source)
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

-- file: analysis/choice_scores
CREATE OR REPLACE VIEW skill.choice_scores AS
WITH briers AS (
    SELECT
        forecaster,
        count(*) AS n,
        avg(ranked_loss) AS brier,
        avg(reference_loss) AS reference_brier,
        avg(time_covered) AS time_covered
    FROM skill._scored()
    WHERE options IS NOT NULL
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

-- file: analysis/skill_by_topic
CREATE OR REPLACE VIEW skill.skill_by_topic AS
SELECT
    forecaster,
    topic,
    count(*) AS n,
    avg(outcome::integer::float8) AS base_rate,
    avg(ranked_loss) AS brier,
    skill.skill_score(sum(ranked_loss), sum(reference_loss)) AS skill
FROM skill._scored(apart_by => 'topic')
WHERE skill._require('skill by topic', 'topic')
GROUP BY forecaster, topic;

COMMENT ON VIEW skill.skill_by_topic IS
'Every source on every topic, as skill.leaderboard_for would score it, with no minimum. Live.';
COMMENT ON COLUMN skill.skill_by_topic.forecaster IS 'The source.';
COMMENT ON COLUMN skill.skill_by_topic.topic IS 'The topic; NULL gathers questions without one.';
COMMENT ON COLUMN skill.skill_by_topic.n IS 'Scored questions.';
COMMENT ON COLUMN skill.skill_by_topic.base_rate IS 'The share of YES among the yes/no ones.';
COMMENT ON COLUMN skill.skill_by_topic.brier IS 'Mean (probability - outcome)^2.';
COMMENT ON COLUMN skill.skill_by_topic.skill IS 'Against the policy''s reference on this topic.';

-- file: health/_score_findings
CREATE OR REPLACE FUNCTION skill._score_findings(policy skill.policy)
RETURNS TABLE (probe text, amount float8, finding text, extras jsonb)
LANGUAGE sql STABLE
AS $$
    WITH answers AS (
        SELECT forecaster COLLATE "C", number, question_id, fates, fresh, ranked_loss, reference_loss
        FROM skill._scored(policy, apart_by => 'fresh', with_unscored => TRUE)
    ),
    skills AS (
        SELECT
            forecaster, '' AS series, avg(ranked_loss) AS brier,
            skill.skill_score(sum(ranked_loss), sum(reference_loss)) AS skill
        FROM answers WHERE fresh
        GROUP BY forecaster HAVING count(ranked_loss) >= (policy).min_questions
        UNION ALL
        SELECT forecaster, series, NULL, skill.skill_score(sum(error), sum(naive_error))
        FROM skill._series_rows() WHERE counts AND fresh
        GROUP BY forecaster, series HAVING count(*) >= (policy).min_questions
    ),
    ranked AS (SELECT forecaster FROM skills WHERE series = '' AND skill IS NOT NULL),
    -- It is enough to link each of a question's sources to the first of them.
    links AS (
        SELECT DISTINCT forecaster, min(forecaster) OVER (PARTITION BY number) AS partner
        FROM answers WHERE question_id IS NOT NULL AND ranked_loss IS NOT NULL
    ),
    late AS (
        SELECT forecaster, cardinality(array_positions(fates, 'after_resolution')) AS n FROM answers
        WHERE 'after_resolution' = ANY (fates)
        UNION ALL
        SELECT forecaster, 1 FROM skill._series_forecasts() WHERE forecast_at >= target_at
        UNION ALL
        SELECT forecaster, 1 FROM skill._series_quantiles()
        WHERE forecast_at >= target_at AND horizon > 0
        GROUP BY forecaster, series, forecast_at, horizon
    ),
    actuals AS (
        SELECT series, target_at, actual FROM skill._series_forecasts()
        UNION ALL
        SELECT series, target_at, actual FROM skill._series_quantiles()
    )
    SELECT
        'active_negative_skill', 1::float8,
        format('%s (%s)', skill._visible(forecaster), string_agg(
            concat_ws(' ', skill._visible(nullif(series, '')), round(skills.skill::numeric, 3)),
            ', ' ORDER BY skills.skill)),
        NULL::jsonb
    FROM skills
    LEFT JOIN skill._sources AS source USING (forecaster)
    LEFT JOIN skill._verdicts AS s USING (forecaster, series)
    LEFT JOIN skill._voices AS v USING (forecaster, series)
    -- Only a member has a tolerance: the band of the steady rules.
    WHERE skills.skill < -coalesce(s.tolerance, 0)
        AND (v.member IS NOT NULL OR (s.forecaster IS NULL AND source.pinned) OR source.in_use)
    GROUP BY forecaster
    UNION ALL
    SELECT 'unjudged_high_brier', 1, format(
        '%s (Brier %s)', skill._visible(forecaster), round(brier::numeric, 3)), NULL
    FROM skills WHERE skill IS NULL AND brier > 0.25
    UNION ALL
    SELECT 'after_resolution', sum(n), format('%s (%s)', skill._visible(forecaster), sum(n)), NULL
    FROM late GROUP BY forecaster
    UNION ALL
    SELECT 'conflicting_outcomes', 1, question_id, NULL
    FROM answers WHERE fates && '{conflicting_outcome,several_winners}' GROUP BY question_id
    UNION ALL
    SELECT 'conflicting_outcomes', 1, skill._visible(series)
        || to_char(timezone('UTC', target_at), ' "at" YYYY-MM-DD HH24:MI "UTC"'), NULL
    FROM actuals GROUP BY series, target_at HAVING min(actual) <> max(actual)
    UNION ALL
    SELECT 'unshared_questions', 1, finding, NULL
    FROM (SELECT array_agg(forecaster) AS a, array_agg(partner) AS b FROM links) AS linked,
        skill._unshared_groups(a, b, ARRAY(TABLE ranked)) AS finding
$$;

COMMENT ON FUNCTION skill._score_findings IS
'What the probes find in one pass of scoring. A reinstated source has its fresh record here.';

-- file: scoring/5_summaries/_summaries
CREATE OR REPLACE FUNCTION skill._summaries(
    policy skill.policy,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    only_topic text DEFAULT NULL,
    fewest integer DEFAULT NULL,
    published boolean DEFAULT FALSE,
    with_answers boolean DEFAULT FALSE,
    with_forecasts boolean DEFAULT FALSE,
    with_spread boolean DEFAULT FALSE,
    against text DEFAULT NULL
)
RETURNS TABLE (
    forecaster text,
    is_listed boolean,
    rank bigint,
    n bigint,
    base_rate float8,
    brier float8,
    reference_brier float8,
    skill float8,
    std_error float8,
    brier_index float8,
    time_covered float8,
    -- For an interval: the error of skill where questions move together.
    spread float8,
    df bigint,
    -- For a check and a replay, packed.
    answers bytea,
    is_ordered boolean,
    forecasts bytea
)
LANGUAGE plpgsql STABLE
-- Planned for the arguments at hand, all that they do not ask for falls away.
SET plan_cache_mode = force_custom_plan
SET work_mem = '64MB'
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH scored AS (
        SELECT
            forecaster, ranked_loss, reference_loss, time_covered, weight, forecast_at, number,
            outcome, due_at, question_id, fresh, loss, probability, first_at, row_serial, stood
        FROM skill._scored(
            policy, since, until, only_topic, published => published, with_unscored => with_answers)
        WHERE against IS NULL
        UNION ALL
        SELECT *, NULL, NULL, NULL, NULL, NULL, NULL, NULL
        FROM skill._against(policy, against, since, until, only_topic) WHERE against IS NOT NULL
    ),
    sums AS (
        SELECT
            forecaster COLLATE "C",
            count(ranked_loss) AS n,
            sum(weight * outcome::integer) FILTER (WHERE ranked_loss IS NOT NULL)
            / sum(weight) FILTER (WHERE ranked_loss IS NOT NULL AND outcome IS NOT NULL)
                AS base_rate,
            avg(time_covered) FILTER (WHERE ranked_loss IS NOT NULL) AS time_covered,
            regr_avgy(ranked_loss, reference_loss) AS brier,
            regr_avgx(ranked_loss, reference_loss) AS reference,
            regr_syy(ranked_loss, reference_loss) AS yy,
            regr_sxy(ranked_loss, reference_loss) AS xy,
            regr_sxx(ranked_loss, reference_loss) AS xx,
            CASE WHEN with_spread THEN array_agg(ranked_loss) END AS losses,
            CASE WHEN with_spread THEN array_agg(reference_loss) END AS reference_losses,
            CASE WHEN with_spread THEN array_agg(forecast_at) END AS asked,
            CASE WHEN with_spread THEN array_agg(due_at) END AS due,
            CASE WHEN with_spread THEN array_agg(event) END AS events,
            -- Oldest first. Where times cannot tell, the host's own order does.
            CASE WHEN with_answers THEN string_agg(
                skill._packed_answer(
                    number, fresh, loss, time_covered, weight, probability, forecast_at, first_at),
                ''
                ORDER BY
                    at NULLS FIRST,
                    CASE WHEN at IS NULL OR question_id IS NULL THEN row_serial END NULLS FIRST,
                    number, loss
            ) END AS answers,
            CASE WHEN with_answers THEN
                bool_or(num_nonnulls(at, row_serial) > 0) FILTER (WHERE loss IS NOT NULL)
            END AS is_ordered,
            CASE WHEN with_forecasts THEN string_agg(stood, '') END AS forecasts
        FROM scored LEFT JOIN skill._events AS e (question) ON with_spread AND question = number,
            LATERAL (SELECT coalesce(due_at, forecast_at) AS at) AS dated
        GROUP BY 1
    )
    SELECT
        forecaster, is_listed,
        CASE WHEN is_listed AND score IS NOT NULL THEN
            rank() OVER (PARTITION BY is_listed ORDER BY skill._rank_key(score) DESC NULLS LAST)
        END,
        n, base_rate, brier, reference, score,
        -- The delta method for a ratio of means: the spread of loss - ratio * reference loss.
        sqrt(greatest(yy - 2 * ratio * xy + ratio ^ 2 * xx, 0) / nullif(n * (n - 1), 0))
            / nullif(reference, 0),
        skill.brier_index(brier), time_covered, error / nullif(n * reference, 0), df,
        answers, is_ordered, forecasts
    FROM sums, LATERAL (
        SELECT
            n >= coalesce(fewest, policy.min_questions) AS is_listed,
            skill.skill_score(brier, reference) AS score,
            brier / nullif(reference, 0) AS ratio
    ) AS derived, skill._spread(losses, reference_losses, ratio, asked, due, events)
    WHERE n > 0 OR skill._is_named(forecaster);
END
$$;

COMMENT ON FUNCTION skill._summaries IS
'One row for each source: its place on the leaderboard if it has fewest questions, or the policy''s
minimum, and for a check all else that it needs of this one pass.';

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
        'min_questions', skill._rank_minimum(min_questions))));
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
AS $$
    SELECT skill._require_period('skill over time', period);
    SELECT skill._require_source(forecaster) WHERE forecaster IS NOT NULL;

    SELECT
        p.forecaster, start,
        min(n) FILTER (WHERE NOT is_cumulative)::bigint,
        min(loss / n) FILTER (WHERE NOT is_cumulative),
        min(skill.skill_score(loss, reference_loss)) FILTER (WHERE NOT is_cumulative),
        min(n) FILTER (WHERE is_cumulative)::bigint,
        min(loss / n) FILTER (WHERE is_cumulative),
        min(skill.skill_score(loss, reference_loss)) FILTER (WHERE is_cumulative)
    FROM skill._periods(skill_over_time.forecaster, period) AS p
    GROUP BY p.forecaster, start
    ORDER BY p.forecaster COLLATE "C", start;
$$;

COMMENT ON FUNCTION skill.skill_over_time IS
'Skill in each day, week, month, quarter or year of resolution, and up to its end, as
skill.leaderboard_for would give them, but a choice question keeps the reference of the whole
record. Periods are in the bound time zone. NULL means everyone.';

-- file: health/_findings
CREATE OR REPLACE FUNCTION skill._findings(wanted text[], tallies skill._tallies[])
RETURNS TABLE (probe text, amount float8, finding text, extras jsonb)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_custom_plan
SET enable_nestloop = off
AS $$
#variable_conflict use_column
DECLARE
    passes text[] := ARRAY(SELECT pass FROM skill._probes WHERE probe = ANY (wanted));
    policy skill.policy := (SELECT p FROM skill.policy AS p);
BEGIN
    IF 'state' = ANY (passes) THEN
        RETURN QUERY
        SELECT 'hours_since_check', amount::float8, finding, NULL::jsonb
        FROM skill._hours_since_check
        UNION ALL
        SELECT 'broken_binding', 1, finding, NULL FROM skill._binding_problem() AS finding
        WHERE finding IS NOT NULL;
    END IF;
    IF 'offers' = ANY (passes) THEN
        RETURN QUERY
        SELECT 'empty_ensemble', amount::float8, finding, NULL::jsonb FROM skill._empty_ensemble;
    END IF;
    IF 'scores' = ANY (passes) THEN
        RETURN QUERY SELECT * FROM skill._score_findings(policy) WHERE probe = ANY (wanted);
    END IF;
    IF 'rows' = ANY (passes) THEN
        tallies := coalesce(tallies, ARRAY(SELECT t FROM skill._tallies AS t));
        RETURN QUERY SELECT * FROM skill._row_findings(tallies) WHERE probe = ANY (wanted);
    END IF;
END
$$;

COMMENT ON FUNCTION skill._findings IS
'Runs each pass that those probes need, once. If a probe''s findings have a source among their
extras, a check warns of each new one.';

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
    sources text[];
    differences numeric;
BEGIN
    PERFORM skill._clustering(cluster_by);

    -- A source shares at most its own questions with each one that has more.
    SELECT array_agg(forecaster ORDER BY rank, forecaster COLLATE "C"), sum(questions * longer)
    INTO sources, differences
    FROM (
        SELECT
            l.rank, l.forecaster, l.n AS questions,
            row_number() OVER (ORDER BY l.n DESC) - 1 AS longer
        FROM skill._summaries(
            skill._amended_policy('{}'), fewest => CASE WHEN forecasters IS NOT NULL THEN 1 END
        ) AS l
        WHERE l.is_listed AND (
            l.forecaster = ANY (forecasters) OR (forecasters IS NULL AND l.rank IS NOT NULL))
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
        FROM skill._paired_tests(sources, cluster_by) AS t
    ),
    corrected AS (
        SELECT s.*, CASE WHEN s.obstacle IS NULL
            THEN least(max(s.scaled) OVER (ORDER BY s.p_value), 1) END AS holm
        FROM scaled AS s
    )
    SELECT
        c.a, c.b, c.n, c.brier_a, c.brier_b, c.difference, c.low, c.high, c.p_value, c.holm,
        coalesce(c.obstacle, skill._pair_verdict(c.a, c.b, c.difference, c.holm)), c.clustered_by
    FROM corrected AS c
    ORDER BY array_position(sources, c.a), array_position(sources, c.b);
END
$$;

COMMENT ON FUNCTION skill.head_to_head_for IS
'skill.head_to_head among these sources, ranked or not, with cluster_by as in skill.compare.';

-- file: published/published_score
CREATE OR REPLACE VIEW skill.published_score AS
WITH places AS (
    SELECT
        *,
        CASE forecaster WHEN '' THEN 1 WHEN ' ' THEN 2 ELSE 3 END AS place,
        max(n) OVER (PARTITION BY skill._is_named(forecaster)) AS most
    FROM skill._summaries(skill._amended_policy('{"reference": "own"}'), published => TRUE)
)

SELECT DISTINCT ON (place)
    ('{published,everyone_equally,best_in_hindsight}'::text[])[place] AS ensemble,
    CASE place WHEN 3 THEN forecaster END AS forecaster,
    n,
    brier,
    reference_brier,
    skill,
    time_covered
FROM places
-- A source that answered only a few easy questions is not the best.
WHERE place < 3 OR n >= 0.9 * most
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

-- file: scoring/5_summaries/leaderboard_for
CREATE OR REPLACE FUNCTION skill.leaderboard_for(
    reference text DEFAULT NULL,
    since timestamptz DEFAULT NULL,
    until timestamptz DEFAULT NULL,
    topic text DEFAULT NULL,
    min_questions integer DEFAULT NULL,
    forecast text DEFAULT NULL,
    lead_days integer DEFAULT NULL,
    against text DEFAULT NULL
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
    time_covered float8,
    skill_low float8,
    skill_high float8
)
LANGUAGE plpgsql STABLE
AS $$
#variable_conflict use_column
DECLARE
    policy skill.policy := skill._amended_policy(jsonb_strip_nulls(jsonb_build_object(
        'reference', reference,
        'forecast', coalesce(forecast, CASE WHEN lead_days IS NOT NULL THEN 'lead' END),
        'lead_days', lead_days)));
    -- This minimum is for a rank alone: a family's rates keep the policy's.
    fewest integer := skill._rank_minimum(min_questions);
BEGIN
    PERFORM skill._require('a slice by period', 'resolved_at') WHERE num_nonnulls(since, until) > 0;
    PERFORM skill._require('a slice by topic', 'topic') WHERE topic IS NOT NULL;
    PERFORM skill._require('skill against a source', 'question'), skill._require_source(against)
    WHERE against IS NOT NULL;
    IF num_nonnulls(reference, against) = 2 THEN
        RAISE 'give a reference or a source to score against, not both'
        USING ERRCODE = 'invalid_parameter_value';
    END IF;

    RETURN QUERY
    WITH board AS (
        SELECT * FROM skill._summaries(
            policy, since, until, topic, fewest, with_spread => TRUE, against => against)
        WHERE is_listed
    ),
    student AS MATERIALIZED (
        SELECT df, skill._t_critical(policy.confidence, df) AS t FROM board GROUP BY df
    )
    SELECT
        rank, forecaster, n, base_rate, brier, reference_brier, skill, std_error, brier_index,
        time_covered, skill - t * spread,
        CASE WHEN t * spread >= 0 THEN least(skill + t * spread, 1) END
    FROM board LEFT JOIN student USING (df)
    ORDER BY rank, forecaster COLLATE "C";
END
$$;

COMMENT ON FUNCTION skill.leaderboard_for IS
'The live leaderboard, for questions due in [since, until). NULL means the policy, or all.
lead_days without a forecast implies "lead". against makes that source the reference, on the
questions and the time that each shares with it.';

-- file: scoring/5_summaries/refresh
CREATE OR REPLACE FUNCTION skill.refresh()
RETURNS bigint
LANGUAGE sql
-- Off means an error wherever a policy would hide rows, instead of a ranking of the rest.
SET row_security = off
-- JSON then holds every digit, whatever the session's setting.
SET extra_float_digits = 1
AS $$
    LOCK TABLE skill._lock IN EXCLUSIVE MODE;

    SELECT skill._store_leaderboard(json_agg(board))
    FROM skill._summaries(skill._amended_policy('{}')) AS board WHERE is_listed;
$$;

COMMENT ON FUNCTION skill.refresh IS
'Recomputes skill.leaderboard without blocking its readers. Returns the number of sources on it.';

REVOKE ALL ON FUNCTION skill.refresh FROM public;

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

-- file: health/_run_probes
CREATE OR REPLACE FUNCTION skill._run_probes(
    command text DEFAULT NULL, tallies skill._tallies[] DEFAULT NULL
)
RETURNS TABLE (probe text, value float8, target float8, status text, detail text, by_source jsonb)
LANGUAGE plpgsql STABLE
SET row_security = off
SET jit = off
SET work_mem = '64MB'
AS $$
#variable_conflict use_column
DECLARE
    -- A plain view over all the probes would fail whole, just when it has most to report.
    broken boolean := skill._binding_problem() IS NOT NULL;
    measured text[] := ARRAY(
        SELECT probe FROM skill._probes
        WHERE (command IS NULL OR command = ANY (shown_by)) AND (pass = 'state' OR NOT broken));
BEGIN
    FOR probe, value, target, status, detail, by_source IN
        WITH found AS (
            SELECT
                probe, sum(amount) AS total,
                array_agg(finding ORDER BY amount DESC, finding COLLATE "C") AS findings,
                jsonb_agg(extras) FILTER (WHERE extras ? 'source') AS by_source
            FROM skill._findings(measured, tallies)
            GROUP BY probe
        )
        SELECT
            probe, value, target,
            CASE WHEN value <= target THEN 'ok' ELSE severity END,
            CASE WHEN probe = ANY (measured) THEN concat_ws('; ',
                skill._first_five(findings),
                CASE WHEN (value <= target) IS NOT TRUE THEN advice END,
                'skipped for yes/no questions: bind ' || (
                    SELECT string_agg(role, ' and ') FROM unnest(needs) AS role
                    WHERE skill._bound(role) IS NULL)
            ) ELSE 'cannot be measured while the binding is broken' END,
            coalesce(by_source, '[]')
        FROM skill._probes LEFT JOIN found USING (probe), LATERAL (
            SELECT CASE WHEN findings IS NULL AND probe = ANY (measured) THEN 0 ELSE total END
        ) AS derived (value)
        WHERE command IS NULL OR command = ANY (shown_by)
        ORDER BY position
    LOOP
        -- A SQL_ASCII database may hold bytes that no client of ours can be sent.
        BEGIN
            PERFORM convert_to(detail, 'UTF8');
        EXCEPTION WHEN character_not_in_repertoire THEN
            detail := encode(convert_to(detail, 'SQL_ASCII'), 'escape');
        END;
        RETURN NEXT;
    END LOOP;
END
$$;

COMMENT ON FUNCTION skill._run_probes IS
'Measures every probe, or those that a command shows. by_source has the findings that name a source.
Whoever has read skill._tallies in this snapshot may pass them on.';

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
