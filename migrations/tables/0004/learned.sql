ALTER TABLE skill.policy
ADD COLUMN ensemble text NOT NULL DEFAULT 'weighted',
ADD COLUMN newcomers text NOT NULL DEFAULT 'wait';

COMMENT ON COLUMN skill.policy.ensemble IS 'How to mix the members: weighted or learned.';
COMMENT ON COLUMN skill.policy.newcomers IS 'Whether unranked sources are members: wait or admit.';

-- Within the ranges here and below, no exponential in the learned pool can overflow or underflow.
ALTER TABLE skill._standing
ADD COLUMN log_weight float8 NOT NULL DEFAULT 0 CHECK (abs(log_weight) <= 100);

COMMENT ON COLUMN skill._standing.log_weight IS 'From the last fit; 0 if it had no part in that.';

CREATE TABLE skill._fits (
    check_id bigint PRIMARY KEY REFERENCES skill.check_run ON DELETE CASCADE,
    sharpness float8 NOT NULL CHECK (sharpness BETWEEN 0.01 AND 100),
    bias float8 NOT NULL CHECK (abs(bias) <= 100),
    decay float8 NOT NULL CHECK (decay BETWEEN 1e-12 AND 1e6),
    questions bigint NOT NULL
);

COMMENT ON TABLE skill._fits IS 'Every fit of the learned pool that succeeded.';

CREATE TABLE skill._weight_history (
    check_id bigint REFERENCES skill.check_run ON DELETE CASCADE,
    forecaster text,
    weight float8 NOT NULL,
    PRIMARY KEY (check_id, forecaster)
);

COMMENT ON TABLE skill._weight_history IS 'The rows behind skill.weight_history.';
