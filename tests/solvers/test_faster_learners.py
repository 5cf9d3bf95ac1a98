"""The learners of Theorems 14 to 16, and each of their lemmas that can be computed."""

import numpy as np
import oracles
import pytest
import shapely
from examples import KINDS, signs, small_examples
from test_multiscale import fit_on, on_cell_centres

import planelearn
from planelearn.search.sweep import multiscale
from planelearn.solvers.convex import short_edges


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("corners", [3, 4])
def test_with_a_whole_net_the_cycles_match_the_oracle(kind, corners):
    for seed in range(4):
        points, labels = small_examples(kind, 9, seed)
        best, wider = (
            oracles.best_kgon_by_branching(points, signs(labels), k) for k in (corners, corners + 1)
        )
        proper, cut = (
            planelearn.fit(points, labels, f"{corners}-gon", method=method)
            for method in ("tree-cycle", "cut-cycle")
        )
        assert (labels.sum() - proper.errors, proper.optimal) == (best, True)
        assert best <= labels.sum() - cut.errors <= wider
        assert cut.shape == f"{corners + 1}-gon"


@pytest.mark.parametrize("seed", range(2))
def test_short_edges_finds_the_best_walk_within_its_own_reach(monkeypatch, seed):
    monkeypatch.setattr(multiscale, "_BAND", 0)
    net, points, labels = on_cell_centres(160, seed)
    gains = oracles.edge_weights(net, points, signs(labels))
    reach = short_edges.reach(160) * 160 ** (2 / 3)
    best = oracles.best_closed_walk(net, gains, oracles.short_edges(net, np.arange(160), reach))
    assert labels.sum() - fit_on(net, "short-edges", points, labels).errors >= best > 0


_RIGHT = np.pi / 2 + 1e-6
BODIES = {
    "square": shapely.box(0, 0, 1, 1),
    "disc": shapely.Point(0.5, 0.5).buffer(0.5),
    "sliver": shapely.Polygon([(0, 0), (1, 0.97), (0.97, 1)]),
    "lens": shapely.Point(0.5, -3).buffer(3.6, 400) & shapely.Point(0.5, 4).buffer(3.6, 400),
}


def shaved(body, points, chord, later):
    """As in Lemma 16.1, over 200 directions and those at which a later point changes sides."""
    held, rest = points[shapely.intersects_xy(body, *points.T)], body
    hull, angles = shapely.multipoints(held).convex_hull, [np.arange(200) * np.pi / 100]
    for point in later[shapely.intersects_xy(body - hull, *later.T)]:
        towards = (held - point) @ [1, 1j]
        turns = np.angle(towards / towards[0])
        angles.append(np.angle(towards[0]) + np.array([turns.max() + _RIGHT, turns.min() - _RIGHT]))
    for normal in np.exp(1j * np.concatenate(angles)):
        level = (held @ [normal.real, normal.imag]).max() + 1e-9
        ends = normal * (level + np.array([-3j, 3j, 3 + 3j, 3 - 3j]))
        corners = np.c_[ends.real, ends.imag]
        if body.intersection(shapely.LineString(corners[:2])).length > chord:
            rest -= shapely.Polygon(corners)
    return rest


@pytest.mark.parametrize("name", BODIES)
def test_shaving_leaves_short_edges_and_most_of_the_area(name):
    body, sizes, reach = BODIES[name] & BODIES["square"], [125, 250, 500, 1000, 2000], 400
    net = np.random.default_rng(0).random((2000, 2))
    for size in sizes[:-1]:
        before, chord = body, reach / (4 * size)
        body = shaved(body, net[:size], chord, net[size : 2 * size])
        assert before.area - body.area <= 16 / (size * chord)  # the lemma allows 512
    born = np.flatnonzero(shapely.intersects_xy(body, *net.T))
    hull = shapely.get_coordinates(shapely.multipoints(net[born]).convex_hull)
    births = 1 + np.array([np.flatnonzero((net == corner).all(axis=1))[0] for corner in hull])
    lengths = np.hypot(*np.diff(hull, axis=0).T)
    assert (lengths * np.maximum(births[1:], births[:-1]) <= reach / 2).all()


@pytest.mark.parametrize("seed", range(5))
def test_short_edges_keeps_the_outer_rows_of_a_thin_mask(seed):
    pixels = np.argwhere(np.ones((300, 5))).astype(float)
    net = np.random.default_rng(seed).permutation(pixels)[:420]
    fit = fit_on(net, "short-edges", pixels, np.ones(len(pixels), bool))
    assert fit.predict(pixels).reshape(300, 5).mean(axis=0).min() > 0.95
