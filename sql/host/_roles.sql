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
(23, 'other', 'other', NULL, TRUE, NULL, NULL),
(
    24, 'question_weight', 'question_weight', ARRAY['number'], FALSE,
    'every question weighs 1', 'q.*weight'
);

COMMENT ON VIEW skill._roles IS
'All that can be bound: its default, the types that its column may have, and what a gap costs.';
