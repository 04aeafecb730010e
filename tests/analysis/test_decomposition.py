import numpy as np
import pandas as pd
import pytest
from pytest import approx


def test_two_forecast_values_by_hand(db):
    db.answer("a", 0.1, [True] * 2 + [False] * 8)
    db.answer("a", 0.9, [True] * 6 + [False] * 4)
    row = db.row("SELECT * FROM skill.decomposition")
    assert (row.reliability, row.resolution, row.uncertainty, row.within_bins) == approx(
        ((0.1**2 + 0.3**2) / 2, 0.2**2, 0.4 * 0.6, 0)
    )


@pytest.mark.parametrize("bins", [1, 3, 10, 1000])
def test_the_terms_add_up_to_the_brier_score(db, bins):
    generator = np.random.default_rng(9)
    said = generator.beta(0.7, 1.5, 300)
    happened = generator.random(300) < said**0.7
    db.answer("a", said, happened)
    db.answer("tiny", [5e-324, 1e-200, 0], [False] * 3, apart=True)
    row, tiny = db.rows("SELECT * FROM skill.decomposition_for(%s)", bins)

    brier = np.mean((said - happened) ** 2)
    assert row.reliability - row.resolution + row.uncertainty == approx(brier, abs=1e-14)
    assert tiny[2:7] == (0, 0, 0, 0, 0)

    frame = pd.DataFrame({"p": said, "y": happened.astype(float)})
    means = frame.groupby(np.floor(said * bins)).transform("mean")
    inside = frame - means
    murphys = row.resolution - row.within_bins
    assert (row.brier, row.reliability, murphys, row.within_bins) == approx(
        (
            brier,
            ((means.p - means.y) ** 2).mean(),
            means.y.var(ddof=0),
            (2 * inside.p * inside.y - inside.p**2).mean(),
        )
    )
