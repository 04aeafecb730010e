"""Writing quantile forecasts, and reading their scores."""

from tests.support.office import day

HEADER = "forecaster,series,horizon,forecast_at,target_at,level,predicted,actual\n"
QUARTILES = {0.25: 8, 0.5: 10, 0.75: 14}


def predict(db, forecaster, quantiles, actual, *, target=1, series="gold", horizon=1, made=None):
    """One forecast, from level to value. It is made `horizon` days before its target."""
    made = target - horizon if made is None else made
    for level, value in quantiles.items():
        db.execute(
            "INSERT INTO skill.series_quantile VALUES (%s, %s, %s, %s, %s, %s, %s, %s)",
            *(forecaster, series, horizon, day(made), day(target), level, value, actual),
        )


def miss_by(db, forecaster, errors, first=1):
    """Medians alone, of consecutive targets, so that each WIS is that error."""
    for target, error in enumerate(errors, first):
        predict(db, forecaster, {0.5: 100 + error}, 100, target=target)


def as_rows(forecaster, pairs, actual=11):
    """One forecast as lines of a file, from pairs of level and value."""
    start = f"{forecaster},gold,1,2020-01-01T12:00Z,2020-01-02T12:00Z"
    return "".join(f"{start},{level},{value},{actual}\n" for level, value in pairs)


def scores(db, arguments=""):
    rows = db.rows(f"SELECT * FROM skill.quantile_scores_for({arguments})")
    return {row.forecaster: row for row in rows}


def reasons(db):
    return dict(db.rows("SELECT DISTINCT forecaster, reason FROM skill.quantile_excluded"))
