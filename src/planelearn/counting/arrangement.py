"""Build the triangle-counting structure of Goswami, Das and Nandy (a reconstruction).

A balanced tree splits the sorted points. Each node holds the cells of its points' dual arrangement;
a cell is a set of points that some line has below it. It stores the weight of that set within the
left child, and links to the matching cell of each child. Turning a line from down to up swaps each
pair of points once, and each swap opens one cell in every node that holds both.

Memory O(s^2). Time O(s^2) after sorting the pairs, which takes O(s^2 log s).
"""

from typing import NamedTuple

import numpy as np

from planelearn.compiled.jit import leaf
from planelearn.compiled.lanes import lane_type
from planelearn.compiled.meter import model, phase
from planelearn.counting.sample import WeightedPoints
from planelearn.geometry.directions import (
    all_pairs,
    aspect_ratio,
    direction_key,
    edges_by_direction,
)
from planelearn.geometry.predicates import at
from planelearn.geometry.types import Floats, Integers, Points

LEFT, RIGHT, LEFT_WEIGHT = 0, 1, 2  # columns of `cells`
TIME, POINT, CELL = 0, 1, 2  # columns of `history`


class Arrangement(NamedTuple):
    points: Points  # (s, 2), sorted
    tails: Integers  # (swaps,) the pairs of points, in order of direction
    heads: Integers  # (swaps,)
    keys: Floats  # (swaps,) their `direction_key` at this aspect
    aspect: float
    cells: Integers  # (cells, 3)
    history: Integers  # (rows, 3) by rising height: who stands there, and the root cell beneath
    bookmarks: Integers  # [t, height]: the row of `history` in force after t * s swaps


def arrangement_bytes(size: int) -> int:
    """Peak of `build_arrangement`."""
    return 36 * size * size


def build_arrangement(sample: WeightedPoints) -> Arrangement:
    points, weights = sample.points, sample.weights.astype(lane_type(sample.mass))
    tree, aspect, pairs = _tree(sample.size), aspect_ratio(points), all_pairs(sample.size)
    with phase("tables"):
        tails, heads, _ = edges_by_direction(points, *pairs, aspect)
        del pairs
        cells, root_cells = _link_cells(tree, weights, tails, heads)
        history, bookmarks = _record_heights(sample.size, tails, heads, root_cells)
        keys = np.empty(len(tails))
        _fill_keys(points, tails, heads, aspect, keys)
        model(len(cells) + len(history) + bookmarks.size)
    return Arrangement(points, tails, heads, keys, aspect, cells, history, bookmarks)


@leaf
def _fill_keys(
    points: Points, tails: Integers, heads: Integers, aspect: float, keys: Floats
) -> None:
    for swap in range(len(tails)):
        keys[swap] = direction_key(at(points, tails[swap]), at(points, heads[swap]), aspect)


class _Tree(NamedTuple):
    """Nodes in heap order. Each has a slot for its sets of 0, 1, ... points."""

    begins: Integers  # (nodes,) the range of points that a node holds
    ends: Integers  # (nodes,)
    slots: Integers  # (nodes + 1,) a node's first slot
    current: Integers  # (slots,) the cell that a slot stands for now
    left_counts: Integers  # (slots,) that set's share of the left child
    left_weights: Integers  # (slots,)
    heights: Integers  # (slots,) where each of the node's points stands


def _tree(size: int) -> _Tree:
    begins, ends = np.zeros((2, 2 << max(0, size - 1).bit_length()), np.int64)
    ends[1], width = size, 1
    while 2 * width < len(ends):
        nodes = width + np.flatnonzero((ends - begins)[width : 2 * width] > 1)
        middles = (begins[nodes] + ends[nodes] + 1) >> 1
        begins[2 * nodes], ends[2 * nodes] = begins[nodes], middles
        begins[2 * nodes + 1], ends[2 * nodes + 1] = middles, ends[nodes]
        width *= 2
    slots = np.append([0, 0], np.cumsum((ends - begins + 1)[1:]))
    return _Tree(begins, ends, slots, np.arange(slots[-1]), *np.zeros((3, slots[-1]), np.int64))


def _link_cells(
    tree: _Tree, weights: Integers, tails: Integers, heads: Integers
) -> tuple[Integers, Integers]:
    """All cells, and the root's cell that each swap opens. Cell c <= s is the first c points."""
    sizes = tree.ends - tree.begins
    cells = np.zeros((tree.slots[-1] + (sizes * (sizes - 1) // 2).sum(), 3), weights.dtype)
    root_cells = np.empty(len(tails), np.int32)
    _open_cells(tree, weights, tails, heads, cells, root_cells)
    return cells, root_cells


@leaf
def _open_cells(
    tree: _Tree,
    weights: Integers,
    tails: Integers,
    heads: Integers,
    cells: Integers,
    root_cells: Integers,
) -> None:
    """Fills cells (cells, 3), first with one for each slot, and root_cells (swaps,)."""
    begins, ends, slots, current, left_counts, left_weights, heights = tree
    for node in range(1, len(begins)):
        size = ends[node] - begins[node]
        half = (size + 1) >> 1
        for below in range(size + 1):
            slot = slots[node] + below
            heights[slot], left_counts[slot] = below, min(below, half)
            if below > 0:
                added = weights[begins[node] + below - 1] if below <= half else 0
                left_weights[slot] = left_weights[slot - 1] + added
            cells[slot, LEFT_WEIGHT] = left_weights[slot]
            if size > 1:
                cells[slot, LEFT] = slots[2 * node] + left_counts[slot]
                cells[slot, RIGHT] = slots[2 * node + 1] + below - left_counts[slot]

    opened = len(current)
    for swap in range(len(tails)):
        rising, sinking = tails[swap], heads[swap]
        node = 1
        while (rising < ends[2 * node]) == (sinking < ends[2 * node]):
            node = 2 * node + (rising >= ends[2 * node])
        while node > 0:  # children first, so that their new cells can be linked to
            own = slots[node] - begins[node]
            below = heights[own + sinking]
            heights[own + rising], heights[own + sinking] = below, below - 1
            slot = slots[node] + below
            rises_left, sinks_left = rising < ends[2 * node], sinking < ends[2 * node]
            left_counts[slot] += sinks_left - rises_left
            left_weights[slot] += sinks_left * weights[sinking] - rises_left * weights[rising]
            cells[opened, LEFT] = current[slots[2 * node] + left_counts[slot]]
            cells[opened, RIGHT] = current[slots[2 * node + 1] + below - left_counts[slot]]
            cells[opened, LEFT_WEIGHT] = left_weights[slot]
            current[slot] = opened
            opened += 1
            node >>= 1
        root_cells[swap] = opened - 1


def _record_heights(
    size: int, tails: Integers, heads: Integers, root_cells: Integers
) -> tuple[Integers, Integers]:
    upper_heights, changes = np.empty(len(tails), np.int32), np.ones(size, np.int64)
    _play_swaps(tails, heads, np.arange(size), upper_heights, changes)
    history = np.empty((changes.sum(), 3), np.int32)
    bookmarks = np.empty((len(tails) // max(1, size) + 2, size), np.int32)
    latest = np.cumsum(changes) - changes
    _write_history(tails, heads, root_cells, upper_heights, latest, history, bookmarks)
    return history, bookmarks


@leaf
def _play_swaps(
    tails: Integers, heads: Integers, heights: Integers, upper_heights: Integers, changes: Integers
) -> None:
    """Moves heights (s,); fills upper_heights (swaps,); counts changes (s,) by height."""
    for swap in range(len(tails)):
        upper = upper_heights[swap] = heights[heads[swap]]
        heights[tails[swap]], heights[heads[swap]] = upper, upper - 1
        changes[upper] += 1
        changes[upper - 1] += 1


@leaf
def _write_history(
    tails: Integers,
    heads: Integers,
    root_cells: Integers,
    upper_heights: Integers,
    latest: Integers,
    history: Integers,
    bookmarks: Integers,
) -> None:
    """Fills history and bookmarks. latest (s,) starts as each height's first row of history."""
    size = len(latest)
    for height in range(size):
        row = latest[height]
        history[row, TIME], history[row, POINT], history[row, CELL] = 0, height, height
    for mark in range(len(bookmarks)):
        for height in range(size):
            bookmarks[mark, height] = latest[height]
        for swap in range(mark * size, min((mark + 1) * size, len(tails))):
            upper = upper_heights[swap]
            latest[upper] += 1
            latest[upper - 1] += 1
            row = latest[upper]
            history[row, TIME], history[row, POINT] = swap + 1, tails[swap]
            history[row, CELL] = root_cells[swap]
            row = latest[upper - 1]
            history[row, TIME], history[row, POINT] = swap + 1, heads[swap]
            history[row, CELL] = history[row - 1, CELL]
