"""`multiscale` on its own path, and apart from that its fallback to the edge sweep."""

import numpy as np
import oracles
import pytest
from examples import KINDS, signs, small_examples, small_points

from planelearn.learning.method import choose_method
from planelearn.search.sweep import multiscale


def fit_on(net, method, points, labels):
    rng = np.random.default_rng(0)
    return choose_method("convex", method, len(net), 1).fit(points, labels, rng, net)


def own_fit(net, points, labels):
    fit = fit_on(net, "multiscale", points, labels)
    assert fit.operations != fit_on(net, "edge-sweep", points, labels).operations, "it fell back"
    return fit


def on_cell_centres(net_size, seed):
    """A net that spans the unit square, and a noisy disc that 64 cells a side weigh exactly."""
    rng = np.random.default_rng(seed)
    net = rng.permutation(np.r_[[[0.0, 0.0], [1.0, 1.0]], rng.random((net_size - 2, 2))])
    points = (rng.integers(0, 64, (700, 2)) + 0.5) / 64
    # The net's own diagonal would pass through these.
    points = points[points[:, 0] != points[:, 1]]
    inside = np.hypot(*(points - rng.uniform(0.4, 0.6, 2)).T) < 0.35
    return net, points, inside ^ (rng.random(len(points)) < 0.15)


def all_pairs(net):
    return np.column_stack(np.triu_indices(len(net), 1))


@pytest.mark.parametrize("kind", ["general", "grid", "two lines"])
@pytest.mark.parametrize("reach", [1, 12, 60])
def test_the_short_edges_are_those_of_a_naive_listing(kind, reach):
    # On a grid many lengths are exactly at the limit.
    rng = np.random.default_rng(0)
    net = small_points(kind, 200, rng)
    net, births = net[np.lexsort(net.T[::-1])], rng.permutation(200)
    listed = sorted(np.column_stack(multiscale._short_edges(net, births, reach, 1)).tolist())
    assert listed == oracles.short_edges(net, births, reach).tolist()


@pytest.mark.parametrize("seed", range(6))
def test_it_finds_the_best_island_of_a_net_that_its_band_holds_whole(seed):
    net, points, labels = on_cell_centres(60, seed)
    gains = oracles.edge_weights(net, points, signs(labels))
    best = oracles.best_closed_walk(net, gains, all_pairs(net))
    assert labels.sum() - own_fit(net, points, labels).errors == best > 0


@pytest.mark.parametrize("seed", range(3))
def test_on_a_larger_net_it_is_between_the_best_on_short_edges_and_on_all(seed):
    net, points, labels = on_cell_centres(160, seed)
    gains = oracles.edge_weights(net, points, signs(labels))
    short = oracles.short_edges(net, np.arange(len(net)), len(net) ** (2 / 3))
    low, high = (oracles.best_closed_walk(net, gains, edges) for edges in (short, all_pairs(net)))
    assert max(low, 0.98 * high) <= labels.sum() - own_fit(net, points, labels).errors <= high


def test_its_first_sweep_finds_the_best_on_short_edges(monkeypatch):
    monkeypatch.setattr(multiscale, "_BAND", 0)  # or the second sweep would mend its mistakes
    for seed in range(3):
        net, points, labels = on_cell_centres(160, seed)
        gains = oracles.edge_weights(net, points, signs(labels))
        short = oracles.short_edges(net, np.arange(len(net)), len(net) ** (2 / 3))
        best = oracles.best_closed_walk(net, gains, short)
        assert labels.sum() - own_fit(net, points, labels).errors >= best > 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_small_sample_falls_back_to_the_best_island(kind):
    points, labels = small_examples(kind, 12, 5)
    fit, swept = (fit_on(points, method, points, labels) for method in ("multiscale", "edge-sweep"))
    assert fit.operations == swept.operations
    assert labels.sum() - fit.errors == oracles.best_island(points[labels], points, signs(labels))


def test_one_far_point_crowds_the_grid_and_it_falls_back():
    net, points, labels = on_cell_centres(60, 0)
    points[np.argmin(labels)] = 1e6
    fit, swept = (fit_on(net, method, points, labels) for method in ("multiscale", "edge-sweep"))
    assert fit.operations == swept.operations
    gains = oracles.edge_weights(net, points, signs(labels))
    assert labels.sum() - fit.errors == oracles.best_closed_walk(net, gains, all_pairs(net)) > 0
