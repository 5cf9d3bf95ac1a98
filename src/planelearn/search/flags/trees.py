"""The transition between two pivots' flags in about n steps, where the plain one takes n^2.

A pair of pivots has a table of gains, with a row for each later flag and a column for each earlier
one. A binary tree over the columns keeps the best of `source + gain` in each node's range, counted
from the range's first column. From one row to the next, a node goes stale only if the *offset*
between its halves changes, here or below. So offsets are rounded: each keeps its value until it is
off by more than a tolerance. The proof is in docs/theory.md, section 14.

    place     1   2   3   4   5   6   7       Column c is the leaf 2c + 1. A node at place i, whose
    size      1   2   1   4   1   2   1       lowest set bit is `size`, covers that many columns,
    columns   0  0-1  1  0-3  2  2-3  3       and has its children at i - size/2 and i + size/2.
"""

from typing import NamedTuple

import numpy as np

from planelearn.compiled.jit import inline, leaf
from planelearn.compiled.lanes import WIDTH, load, max_plus, store
from planelearn.compiled.meter import model
from planelearn.compiled.threads import map_pieces
from planelearn.counting.corners import CornerWeights
from planelearn.counting.flags import Flags
from planelearn.geometry.types import Integers


class Changes(NamedTuple):
    """How each row of each table differs from the one before. It is far smaller than they are."""

    firsts: Integers  # (P, P, H + 1): row r of table [q, p] has the entries firsts[q, p, r : r + 2]
    entries: (
        Integers  # (count, 2): (0, gain of column 0), then stale (place, offset), children first
    )


class Tree(NamedTuple):
    nodes: Integers  # (4H * WIDTH,): by place, with a lane for each first flag
    offsets: Integers  # (2H,): by a node's middle column, which is half its place


def round_gains(flags: Flags, gains: CornerWeights, tolerance: int, threads: int) -> Changes:
    """Rounds gains.apart in place. Each entry moves by at most the tolerance times log2(2H)."""
    pivots, widest = gains.apart.shape[1:3]
    firsts = np.zeros((pivots, pivots, widest + 1), np.int64)

    def round_tables(q: int) -> Integers:
        entries = np.empty((2 * pivots * widest**2 + 1, 2), gains.apart.dtype)
        space = np.zeros((2, 4 * widest), np.int64)
        listed = _round(flags.halves, q, gains.apart[q], tolerance, firsts[q], entries, space)
        return entries[:listed].copy()

    lists = map_pieces(round_tables, range(pivots), threads)
    firsts += np.cumsum([0, *map(len, lists[:-1])])[:, None, None]
    model(int(flags.halves.sum()) ** 2)
    return Changes(firsts, np.concatenate(lists))


@leaf
def _round(
    halves: Integers,
    q: int,
    tables: Integers,
    tolerance: int,
    firsts: Integers,
    entries: Integers,
    space: Integers,
) -> int:
    """Rounds q's tables (P, H, H), and fills its firsts (P, H + 1) and entries. Returns how many.

    The rows of space (2, 4H) go by a node's middle column.
    """
    offsets, is_stale, listed = space[0], space[1], 0
    for p in range(len(halves)):
        columns = halves[p]
        for index in range(halves[q] * (p != q)):
            row, changes = tables[p, index], 0
            firsts[p, index] = listed
            entries[listed, 0], entries[listed, 1] = 0, row[0]
            listed += 1
            for middle in range(1, columns):
                offset = row[middle] - row[middle & (middle - 1)]
                is_stale[middle] = index > 0 and abs(offset - offsets[middle]) > tolerance
                offsets[middle] = offset if is_stale[middle] or index == 0 else offsets[middle]
                changes += is_stale[middle]
            for middle in range(1, columns):
                row[middle] = row[middle & (middle - 1)] + offsets[middle]
            half = 1
            while changes and half < columns:
                for middle in range(half, columns + half, 2 * half):
                    stale = middle < columns and is_stale[middle] != 0
                    if half > 1:
                        stale |= is_stale[middle - half // 2] != 0
                        stale |= middle < columns and is_stale[middle + half // 2] != 0
                    is_stale[middle] = stale
                    entries[listed, 0], entries[listed, 1] = 2 * middle, offsets[middle]
                    listed += stale
                half *= 2
        firsts[p, halves[q]] = listed
    return listed


@inline
def _join(nodes: Integers, place: int, size: int, offset: int, limit: int) -> None:
    """A right child that lies past the limit is left out."""
    left = place - (size >> 1)
    right, gain = (left + size, offset) if place < 2 * limit else (left, offset - offset)
    joined = max_plus(load(nodes, left * WIDTH), load(nodes, right * WIDTH), gain)
    store(nodes, place * WIDTH, joined)


@inline
def plant(tree: Tree, source: Integers, shift: int, row: Integers, low: int, limit: int) -> int:
    """Fills the nodes that begin in columns low..limit - 1. Column c is the flag c + shift."""
    nodes, offsets = tree
    for column in range(1, limit):
        offsets[column] = row[column] - row[column & (column - 1)]
    for column in range(low, limit):
        store(nodes, (2 * column + 1) * WIDTH, load(source, (column + shift) * WIDTH))
    size, steps = 2, 0
    while size < limit:
        for first in range((low + size - 1) & -size, limit, size):
            _join(nodes, 2 * first + size, size, offsets[first + (size >> 1)], limit)
            steps += 1
        size *= 2
    return steps


@inline
def refresh(tree: Tree, entries: Integers, low: int, limit: int) -> int:
    """Brings the tree from the row before to the one that has these entries."""
    nodes, offsets = tree
    for index in range(1, len(entries)):
        place, offset = int(entries[index, 0]), entries[index, 1]
        offsets[np.uint64(place >> 1)], size = offset, place & -place
        if 2 * low <= place - size < 2 * limit:
            _join(nodes, place, size, offset, limit)
    return len(entries)


@inline
def offer(tree: Tree, gain: int, low: int, limit: int, target: Integers, flag: int) -> int:
    """Raises the target's flag to the best of the columns. `gain` is that of column 0."""
    nodes, offsets = tree
    best, ahead, size, steps = load(nodes, (2 * low + 1) * WIDTH), 0, 1, 1
    while size < limit:  # upwards, with `ahead` the gain of `low` over its ancestor's first column
        middle = (low | size) & -size
        if low & size:
            ahead += offsets[np.uint64(middle)]
        elif middle < limit:
            sibling = load(nodes, (2 * middle + size) * WIDTH)
            best = max_plus(best, sibling, offsets[np.uint64(middle)] - ahead)
        size, steps = 2 * size, steps + 1
    store(target, flag * WIDTH, max_plus(load(target, flag * WIDTH), best, gain + ahead))
    return steps
