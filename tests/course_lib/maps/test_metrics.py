import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from course_lib import heatmap_metrics, hotspots, morans_i
from course_lib.maps.moran import moran_variance

NINE = np.arange(1, 10).reshape(3, 3)


def test_three_cells_match_the_reference():
    m = heatmap_metrics([100, 40, 10], [108, 35, 18], top_k=1)
    assert (m.mae, round(m.rmse, 3), m.spearman, m.top_k_overlap) == (7, 7.141, 1, 1)
    assert round(m.kl, 5) == 0.01588


def test_40_by_40_matches_the_reference():
    rng = np.random.default_rng(0)
    true = rng.poisson(60, (40, 40))
    noisy = true + rng.normal(0, 21.2, (40, 40))
    m = heatmap_metrics(true, noisy, clamp=True)
    assert (round(m.mae, 3), round(m.rmse, 3), round(m.kl, 5)) == (17.059, 21.079, 0.13793)
    assert (round(m.spearman, 4), m.top_k_overlap, m.clamped_share) == (0.3535, 0.2, 5 / 1600)
    assert (round(m.moran_true, 4), round(m.moran_noisy, 4)) == (0.0311, -0.0214)
    binary = [round(morans_i(each, weights="binary"), 4) for each in (true, noisy.clip(0))]
    assert binary == [0.0304, -0.0196]
    kl = [heatmap_metrics(true, noisy, clamp=True, smoothing=s).kl for s in (1e-15, 1e-3, 1)]
    assert np.round(kl, 3).tolist() == [0.172, 0.104, 0.082]


@pytest.mark.parametrize(
    ("neighbours", "weights", "value"),
    [
        ("rook", "binary", 0.5),
        ("rook", "row", 5 / 9),
        ("queen", "binary", 0.3),
        ("queen", "row", 16 / 45),
    ],
)
def test_morans_i_matches_esda(neighbours, weights, value):
    assert morans_i(NINE, neighbours=neighbours, weights=weights) == pytest.approx(value)
    assert morans_i(-3.5 * NINE, neighbours=neighbours, weights=weights) == pytest.approx(value)


def test_moran_variance_and_cell_order():
    assert moran_variance((3, 3), "rook", "binary") == pytest.approx(0.053125)
    assert round(morans_i([[1, 2, 3], [4, 5, 6]], weights="binary"), 5) == 0.20816


@pytest.mark.parametrize("shape", [(1, 5), (4, 1), (2, 2), (3, 5)])
@pytest.mark.parametrize("weights", ["row", "binary"])
@pytest.mark.parametrize(("neighbours", "reach"), [("rook", 1), ("queen", 1.5)])
def test_moran_matches_the_full_matrix_of_weights(shape, weights, neighbours, reach):
    places = np.argwhere(np.ones(shape))
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    w = ((apart > 0) & (apart <= reach)).astype(float)
    if weights == "row":
        w /= w.sum(axis=1, keepdims=True)
    grid = np.random.default_rng(0).normal(size=shape)
    n, z, s0 = grid.size, (grid - grid.mean()).ravel(), w.sum()
    found = morans_i(grid, neighbours=neighbours, weights=weights)
    assert found == pytest.approx(n / s0 * (z @ w @ z) / (z @ z))
    s1, s2 = ((w + w.T) ** 2).sum() / 2, ((w.sum(axis=0) + w.sum(axis=1)) ** 2).sum()
    variance = (n**2 * s1 - n * s2 + 3 * s0**2) / ((n**2 - 1) * s0**2) - 1 / (n - 1) ** 2
    assert moran_variance(shape, neighbours, weights) == pytest.approx(variance)


def test_spearman_corrects_for_ties():
    assert heatmap_metrics([0, 0, 0, 1, 2], [0, 0, 1, 0, 2]).spearman == 0.5


def test_lost_mass_shows_in_the_totals_and_not_in_kl():
    m = heatmap_metrics([2, 6], [1, 3])
    assert (m.kl, m.true_total, m.noisy_total) == (pytest.approx(0, abs=1e-12), 8, 4)


@pytest.mark.parametrize(
    ("true", "noisy", "k", "overlap"),
    [
        ([3, 2, 1], [3, 2, 1], 10, 1),
        ([5, 0, 0, 0], [0, 9, 1, 1], 3, 0),
        ([9, 8, 1, 1], [5, 5, 5, 5], 2, 0.5),
        ([9, 5, 5, 5], [0, 7, 7, 1], 2, 0.5),
        ([5, 5, 5, 1], [1, 7, 7, 0], 2, 1),
        ([9, 8, 7, 1, 1], [9, 4, 4, 4, 0], 3, 7 / 9),
    ],
)
def test_overlap_shares_tied_places(true, noisy, k, overlap):
    assert heatmap_metrics(true, noisy, top_k=k).top_k_overlap == overlap


CELLS = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2, max_size=30)


@given(CELLS.filter(lambda cells: any(true for true, _ in cells)), st.integers(1, 8), st.data())
def test_cell_order_changes_nothing_but_morans_i(cells, k, data):
    one, other = (
        heatmap_metrics(*np.transpose(each), top_k=k)
        for each in (cells, data.draw(st.permutations(cells)))
    )
    assert one.top_k_overlap == other.top_k_overlap <= 1
    for name in ("mae", "rmse", "spearman", "kl"):
        assert getattr(one, name) == pytest.approx(getattr(other, name), nan_ok=True)


@given(st.integers(0, 10**6), st.sampled_from([1, 0.5, 10**9]))
def test_spearman_and_kl_agree_with_scipy(seed, unit):
    true, noisy = np.random.default_rng(seed).poisson(2, (2, 60)) * unit
    m = heatmap_metrics(true, noisy)
    assert m.spearman == pytest.approx(stats.spearmanr(true, noisy).statistic)
    assert m.kl == pytest.approx(stats.entropy(true + 1e-9, noisy + 1e-9))


def test_min_count_applies_to_spearman_alone():
    m = heatmap_metrics([0, 10, 20, 30], [99, 10, 20, 30], min_count=1, top_k=1)
    assert (m.spearman, m.rmse, m.top_k_overlap) == (1, 49.5, 0)


@pytest.mark.filterwarnings("error")
def test_undefined_is_nan():
    m = heatmap_metrics([1, 2, 3], [0.1, 0.1, 0.1])
    assert math.isnan(m.spearman) and math.isnan(m.moran_noisy)
    assert math.isnan(heatmap_metrics([1, 2], [1, 2], min_count=9).spearman)
    assert heatmap_metrics([1, 2], [0, 0], smoothing=0).kl == math.inf


def test_hotspots_keep_ties_and_leave_out_empty_cells():
    assert hotspots([9, 5, 5, 1], 2).tolist() == [[True, True, True, False]]
    assert hotspots([9, 0, 0]).tolist() == [[True, False, False]]


@pytest.mark.parametrize(
    ("true", "noisy", "options", "message"),
    [
        ([3, 1], [4, -1], {}, "clamp=True, or denoise"),
        ([3, -1], [4, 1], {"clamp": True}, "true has negative"),
        ([3, 1], [4, np.nan], {}, "noisy has NaN"),
        ([3, 1], [4, -np.inf], {"clamp": True}, "infinite"),
        ([0, 0], [4, 1], {}, "all zeros"),
        (np.ones((2, 3)), np.ones((3, 2)), {}, "Transpose"),
        ([1, 2], [1, 2, 3], {}, "shapes differ"),
        ([], [], {}, "empty"),
        (["a"], [1], {}, "numbers"),
        ([3, 1], [4, 1], {"top_k": 0}, "top_k"),
        ([3, 1], [4, 1], {"smoothing": -1}, "smoothing"),
    ],
)
def test_bad_input_names_the_cause(true, noisy, options, message):
    with pytest.raises(ValueError, match=message):
        heatmap_metrics(true, noisy, **options)


@pytest.mark.parametrize("options", [{"neighbours": "king"}, {"weights": "r"}])
def test_unknown_weighting_lists_the_choices(options):
    with pytest.raises(ValueError, match=r"must be '\w+' or '\w+'"):
        morans_i(NINE, **options)
