"""Naive answers, in exact arithmetic where ties can occur. Nothing here uses the package."""

import cmath
import math
from collections import Counter
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations, pairwise, permutations, product
from operator import or_

import numpy as np


def exact(points):
    """Integer coordinates with the same orientations."""
    fractions = [(Fraction(x), Fraction(y)) for x, y in np.asarray(points, float).tolist()]
    scale = max((value.denominator for point in fractions for value in point), default=1)
    return [(int(x * scale), int(y * scale)) for x, y in fractions]


def cross(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def in_hull(corners, point):
    """By Caratheodory: on a segment between two of them, or strictly in a triangle of three."""
    for a, b in product(corners, repeat=2):
        if cross(a, b, point) == 0 and min(a, b) <= point <= max(a, b):
            return True
    for a, b, c in combinations(corners, 3):
        sides = cross(a, b, point), cross(b, c, point), cross(c, a, point)
        if min(sides) > 0 or max(sides) < 0:
            return True
    return False


def inside(vertices, points):
    both = exact([*np.asarray(vertices).tolist(), *np.asarray(points).tolist()])
    return np.array([in_hull(both[: len(vertices)], p) for p in both[len(vertices) :]], bool)


def is_proper(vertices):
    """Distinct, counter-clockwise and strictly convex."""
    corners = exact(vertices)
    edges = pairwise(corners + corners[:1])
    return len(set(corners)) == len(corners) and all(
        cross(a, b, c) > 0 for a, b in edges for c in corners if c not in (a, b)
    )


def _hulls(corners, sample, most):
    """For each subset of up to `most` corners, which of the sample its hull holds, as bits."""
    held = {(): 0}
    for size in range(1, most + 1):
        for subset in combinations(corners, size):
            if size <= 3:
                held[subset] = sum(in_hull(subset, p) << i for i, p in enumerate(sample))
            else:  # each triangle lacks one of any four corners
                held[subset] = reduce(or_, (held[subset[:i] + subset[i + 1 :]] for i in range(4)))
    return [
        np.array([bits >> i & 1 for i in range(len(sample))], bool) for bits in {*held.values()}
    ]


def best_island(net, points, weights, most=None):
    """The most weight in the hull of any subset of the net."""
    both = exact([*net.tolist(), *points.tolist()])
    corners, sample = sorted(set(both[: len(net)])), both[len(net) :]
    return max(weights[held].sum() for held in _hulls(corners, sample, most or len(corners)))


def _generic_normals(sample):
    """Three normals strictly between each two consecutive critical ones, and their opposites."""
    slopes = {
        Fraction(b[1] - a[1], b[0] - a[0]) for a, b in combinations(sample, 2) if a[0] != b[0]
    }
    slopes = sorted(slopes | {Fraction(0)})
    slopes = [slopes[0] - 4, *slopes, slopes[-1] + 4]
    between = [a + (b - a) * Fraction(i, 4) for a, b in pairwise(slopes) for i in (1, 2, 3)]
    half = [(-t.numerator, t.denominator) for t in between]
    return half + [(-x, -y) for x, y in half]


def best_kgon(points, weights, corners):
    """The most weight in a bounded k-gon: try each subset, heaviest first."""
    sample = exact(points)
    normals = _generic_normals(set(sample))
    levels = [[x * px + y * py for px, py in sample] for x, y in normals]
    everything = (1 << len(sample)) - 1

    def members(mask):
        return [i for i in range(len(sample)) if mask >> i & 1]

    def weight(mask):
        return sum(int(weights[i]) for i in members(mask))

    for mask in sorted(range(1, everything + 1), key=weight, reverse=True):
        if weight(mask) <= 0:
            break
        tops = [max(row[i] for i in members(mask)) for row in levels]
        cuts = [
            sum(1 << i for i, level in enumerate(row) if level > top)
            for row, top in zip(levels, tops, strict=True)
        ]
        if _sides_can_cut(cuts, everything ^ mask, corners):
            return weight(mask)
    return 0


def _sides_can_cut(cuts, unwanted, corners):
    """Whether k directions, with every turn under half a circle, cut off all that is unwanted."""
    count, half = len(cuts), len(cuts) // 2
    union = 0
    for cut in cuts:
        union |= cut
    if union != unwanted:
        return False
    for start in range(half):
        furthest = {cuts[start]: {start}}
        for _ in range(corners - 1):
            reached = {}
            for done, places in furthest.items():
                allowed = {p for at in places for p in range(at, min(at + half, count))}
                for place in allowed:
                    reached.setdefault(done | cuts[place], set()).add(place)
            furthest = {done: {min(places), max(places)} for done, places in reached.items()}
        if any(start + count - place < half for place in furthest.get(unwanted, ())):
            return True
    return False


def left_of(line, points):
    a, b, *sample = exact([*line.tolist(), *points.tolist()])
    return np.array([cross(a, b, p) >= 0 for p in sample])


def _heights(sample):
    """[point, direction]: how many are lower, for a normal between each two critical ones."""
    pairs = [(a, b) for a in sample for b in sample]
    slopes = [Fraction(b[1] - a[1], b[0] - a[0] or 1) for a, b in pairs]
    place = {slope: index for index, slope in enumerate(sorted(set(slopes)))}
    gaps = np.arange(len(place) + 1)[:, None]
    passed = (gaps > [place[slope] for slope in slopes]) & [a[0] != b[0] for a, b in pairs]
    over = (passed ^ [a > b for a, b in pairs]).reshape(-1, len(sample), len(sample))
    half = over.sum(axis=2, dtype=np.int8).T
    return np.ascontiguousarray(np.hstack([half, -half]))


def halfplane_subsets(points):
    sample = exact(points)
    heights = _heights(sample).T
    return (heights[:, None] <= heights[:, :, None]).reshape(-1, len(sample))


def rectangle_subsets(points):
    across, up = (
        np.array([(low <= axis) & (axis <= high) for low, high in product(set(axis), repeat=2)])
        for axis in points.T
    )
    return (across[:, None] & up).reshape(-1, len(points))


def convex_subsets(points):
    sample = exact(points)
    return _hulls(sorted(set(sample)), sample, len(sample))


def _most_cut_off(cuts, costs, corners):
    """The most cost that k directions cut off, with every turn under half a circle."""
    # Three directions share each column, so that a turn can be just under half a circle.
    count = 3 * cuts.shape[1]
    half = count // 2
    # Turn each side until it would lose a point, or be half a circle after the side before it.
    last = 3 * np.flatnonzero((cuts > np.roll(cuts, -1, axis=1)).any(axis=0)) + 2
    places = np.unique(np.concatenate([last, last + half - 1, last - 2]) % count)
    # The sides that cut off one point are consecutive, so the first of them counts it.
    chosen = cuts[:, places // 3]
    gains, turns = (~chosen.T * costs) @ chosen, places - places[:, None]
    paths = step = np.where((turns >= 0) & (turns < half), gains, -1e9).astype(np.float32)
    for _ in range(corners - 2):
        paths = (paths.T[:, :, None] + step[:, None]).max(axis=0, initial=-1e9)
    return int((paths + np.where(turns + count < half, gains, -1e9).T).max(initial=0))


def best_kgon_by_branching(points, weights, corners):
    """As `best_kgon`, for dozens of points: keep or give up each positive in turn.

    The best k tangents of those kept let in some negatives, and keeping more lets in no fewer.
    """
    totals = Counter()
    for point, weight in zip(exact(points), weights.tolist(), strict=True):
        totals[point] += weight
    heights, weights = _heights(list(totals)), np.array(list(totals.values()))
    negatives, costs = heights[weights < 0], -weights[weights < 0].astype(float)
    order = np.random.default_rng(0).permutation(np.flatnonzero(weights > 0))  # spread out early

    def can_finish(allowed, depth, tops, let_in):
        """Whether the rest can be decided with no more than the allowed loss."""
        if let_in > allowed or depth == len(order):
            return let_in <= allowed
        raised = np.maximum(tops, heights[order[depth]])
        if (raised == tops).all():
            return can_finish(allowed, depth + 1, tops, let_in)
        if (key := raised.tobytes()) not in known:
            known[key] = costs.sum() - _most_cut_off(negatives > raised, costs, corners)
        return can_finish(allowed, depth + 1, raised, known[key]) or can_finish(
            allowed - weights[order[depth]], depth + 1, tops, let_in
        )

    known, loss = {}, 0
    while not can_finish(loss, 0, np.full(heights.shape[1], -128, np.int8), 0):
        loss += 1
    return int(weights[order].sum()) - loss


def best_reference_polygon(net, points, weights, most):
    """Every bounded intersection of up to `most` halfplanes through two net points."""
    both = exact([*net.tolist(), *points.tolist()])
    lines, sample = list(permutations(set(both[: len(net)]), 2)), both[len(net) :]
    holds = np.array([[cross(a, b, p) >= 0 for p in sample] for a, b in lines])
    along = [(b[0] - a[0], b[1] - a[1]) for a, b in lines]
    turns_left = np.array([[cross((0, 0), u, v) > 0 for v in along] for u in along])
    best = best_island(net, points, weights, most=2)
    for count in range(3, min(most, len(lines)) + 1):
        sides = np.array(list(combinations(range(len(lines)), count)))
        bounded = turns_left[sides[:, :, None], sides[:, None]].any(axis=2).all(axis=1)
        best = (holds[sides[bounded]].all(axis=1) @ weights).max(initial=best)
    return best


def edge_weights(net, points, weights):
    """[a, b]: summed counter-clockwise round a polygon, its weight. No point may be on an edge."""
    x, y = points.T
    under = np.zeros((len(net), len(net)))
    for a, (ax, ay) in enumerate(net):
        later = net[:, 0] > ax
        bx, by = net[later].T[:, :, None]
        below = (ax < x) & (x <= bx) & ((bx - ax) * (y - ay) < (by - ay) * (x - ax))
        under[a, later] = below @ weights.astype(float)
    return (under.T - under).astype(int)


def best_closed_walk(net, gains, edges):
    """The heaviest convex polygon made of these edges, on a net in general position."""
    tails, heads = np.concatenate([edges, edges[:, ::-1]]).T
    order = np.argsort(np.arctan2(*(net[heads] - net[tails]).T[::-1]))
    reached = list(np.where(np.eye(len(net)), 0, -np.inf))  # [vertex][start]
    for a, b in zip(tails[order].tolist(), heads[order].tolist(), strict=True):
        reached[b] = np.maximum(reached[b], reached[a] + gains[a, b])
    return int(np.diagonal(reached).max())


def short_edges(net, births, reach):
    """Pairs of distinct points whose distance, times the later one's turn, is within reach."""
    lengths = np.hypot(*(net[:, None] - net).T)
    turns = np.maximum.outer(births, births) + 1
    return np.argwhere(np.triu((lengths > 0) & (lengths * turns <= reach)))


def best_reference_chains(points, weights, steps, split_height):
    """BMR22's recurrence, for points in general position that span the unit square."""
    slack, quarter = 1e-9, 2 * math.ceil(steps * math.pi / 4)
    count = 4 * quarter
    along = [cmath.exp(2j * math.pi * d / count) for d in range(count)]
    # A node is a direction, a line and a position along it.
    span = range(-2 * steps, 2 * steps + 1)
    spots = {
        (d, line, position): along[d] * complex(position, line) / steps - complex(0.5, 0.5)
        for d, line, position in product(range(count), span, span)
    }
    spots = {node: z for node, z in spots.items() if max(abs(z.real), abs(z.imag)) <= 0.5 + slack}
    facing = [[node for node in spots if node[0] == d] for d in range(count)]
    # The grid overhangs the data by a millionth.
    placed = np.array([(z.real, z.imag) for z in spots.values()]).round(12) * (1 + 2e-6) + 0.5
    distinct, rows = np.unique(placed, axis=0, return_inverse=True)
    row = dict(zip(spots, rows.ravel(), strict=True))
    straight = edge_weights(distinct, points, weights).tolist()

    def sees(line, node):
        return ((spots[node] - spots[line]) / along[line[0]]).imag >= -slack

    def middles(a, b):
        turn, chord = (b[0] - a[0]) % count, spots[b] - spots[a]
        for node, other in (((*a[:2], a[2] + 1), b), ((*b[:2], b[2] - 1), a)):
            if turn and node in spots and sees(other, node):
                yield node
        if turn < 2 or abs(chord) < slack:
            return
        apex = along[a[0]] * (chord / along[b[0]]).imag / (along[a[0]] / along[b[0]]).imag
        if -(apex / chord).imag * abs(chord) > split_height / steps + slack:
            nearest = round(cmath.phase(chord / along[a[0]]) * count / (2 * math.pi))
            for node in facing[(a[0] + min(max(nearest, 1), turn - 1)) % count]:
                if sees(a, node) and sees(b, node) and sees(node, a) and sees(node, b):
                    yield node

    @cache
    def chain(a, b):
        return max([straight[row[a]][row[b]], *(chain(a, m) + chain(m, b) for m in middles(a, b))])

    first, *others = (
        np.array([[chain(a, b) if sees(a, b) and sees(b, a) else -np.inf for b in to] for a in of])
        for of, to in pairwise([*facing[::quarter], facing[0]])
    )
    for following in others:
        first = (first[:, :, None] + following).max(axis=1)
    return int(first.diagonal().max())
