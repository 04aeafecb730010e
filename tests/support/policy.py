"""The default policy, for code that runs without a database."""

from forecast_skill.db.policy import Policy

DEFAULT_POLICY = Policy(
    *(25, "own", "latest", 50, 100, "with_evidence", 0.95, 10_000, 0, "mape"),
    *(7, "literal", "weighted", "wait"),
)
