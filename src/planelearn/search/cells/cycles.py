"""The heaviest cycle of at most k sides through each edge between cells.

Edge f may come before edge e if it ends in e's first cell, and LOW(f) < HIGH(e). At one cell, the
edges that agree on that order share a slot, and each slot leads on to the cell's later ones. For a
first cell, with j sides used,

    ahead[j][target of e]  = max of ahead[j - 1][source of e] + gain(e)     (j for a free edge)
    behind[j][source of e] = max of behind[j + 1][target of e] + gain(e)

and a cycle through e weighs ahead + gain + behind. Sixteen first cells run side by side in lanes.
Time O(k E V / 16) for E edges and V first cells.
"""

from typing import NamedTuple

import numpy as np

from planelearn.compiled.jit import inline, leaf
from planelearn.compiled.lanes import WIDTH, aligned_empty, highest_sum, load, max_plus, store
from planelearn.compiled.meter import count, model
from planelearn.compiled.threads import map_with_space, stop_if_abandoned
from planelearn.geometry.types import Booleans, Integers
from planelearn.search.cells.edges import HEAD, HIGH, KIND, LOW, SIDE, TAIL, TURN, CellEdges


class Graph(NamedTuple):
    """Arcs are the edges in order of kind, then source. A run of them shares both."""

    edges: Integers  # (E,): the edge of each arc
    targets: Integers  # (E,): slots
    gains: Integers  # (E,)
    runs: Integers  # (R + 1,): each run's first arc
    sources: Integers  # (R,): its slot
    kinds: Integers  # (6,): the first run of each kind
    firsts: Integers  # (V + 1,): each cell's first slot
    later: Integers  # the slots that are not a cell's first; those of border cells come first
    bordering: int  # how many those are


def _slots(edges: CellEdges) -> tuple[Integers, Integers, Integers]:
    """Each edge's source and target, and each slot's cell."""
    table, size = edges.table, len(edges.table)
    events = np.empty((2, size), np.int64)
    for arrives, (cell, angle) in enumerate(((TAIL, HIGH), (HEAD, LOW))):
        events[arrives] = (table[:, cell] * np.int64(TURN + 1) + table[:, angle]) * 2 + arrives
    order = np.argsort(events.reshape(-1))  # equal events get the same slot, in any order
    cells, is_arrival = (
        (events.reshape(-1)[order] // (2 * TURN + 2)).astype(np.int32),
        order >= size,
    )
    del events
    is_new = np.r_[True, (cells[1:] != cells[:-1]) | (is_arrival[1:] & ~is_arrival[:-1])]
    slots = np.empty(2 * size, np.int32)
    slots[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return slots[:size], slots[size:], cells[is_new]


def graph_of(edges: CellEdges, gains: Integers) -> Graph:
    (sources, targets, cells), table = _slots(edges), edges.table
    stop_if_abandoned()
    # The number of the edge is packed into its key, so that a quick sort is a stable one.
    keys = np.sort((table[:, KIND] * np.int64(len(cells)) + sources) << 32 | np.arange(len(table)))
    order, keys = (keys & 0xFFFFFFFF).astype(np.int32), keys >> 32
    runs = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True])
    kinds = np.searchsorted(keys[runs[:-1]], np.arange(SIDE + 2) * len(cells))
    on_border = np.zeros(len(edges.cells), bool)
    on_border[table[table[:, KIND] < SIDE, :2]] = True
    later = np.flatnonzero(cells[1:] == cells[:-1]) + 1
    is_near = on_border[cells[later]]
    model(4 * len(table))
    return Graph(
        *(order, targets[order], gains[order], runs, sources[order[runs[:-1]]], kinds),
        firsts=np.searchsorted(cells, np.arange(len(edges.cells) + 1)),
        later=np.r_[later[is_near], later[~is_near]],
        bordering=int(is_near.sum()),
    )


class _Space(NamedTuple):
    ahead: Integers  # (k + 1, slots * WIDTH)
    behind: Integers  # (2, slots * WIDTH): for j and j + 1, by parity
    through: Integers  # (E,), by arc
    zeros: Integers  # (WIDTH,)
    lowest: int  # stands for minus infinity; twice that does not overflow


def space_bytes(graph: Graph, sides: int) -> int:
    return int(((sides + 3) * graph.firsts[-1] * WIDTH + len(graph.gains)) * graph.gains.itemsize)


def _new_space(graph: Graph, sides: int) -> _Space:
    dtype, width = graph.gains.dtype, int(graph.firsts[-1]) * WIDTH
    rows = aligned_empty((sides + 3) * width, dtype).reshape(-1, width)
    lowest = -(1 << (8 * dtype.itemsize - 3))
    through = np.full(len(graph.gains), lowest, dtype)
    return _Space(rows[2:], rows[:2], through, np.zeros(WIDTH, dtype), lowest)


@inline
def _lead_on(row: Integers, later: Integers, forwards: bool) -> None:
    for index in range(len(later)):
        slot = later[index if forwards else len(later) - 1 - index] * WIDTH
        source, target = (slot - WIDTH, slot) if forwards else (slot, slot - WIDTH)
        store(row, target, max_plus(load(row, target), load(row, source), 0))


@leaf
def _forwards(graph: Graph, space: _Space, starts: Integers, tops: Integers) -> int:
    """Fill `ahead` for up to WIDTH first cells, and their heaviest cycles, tops. Returns steps."""
    ahead, zeros, steps = space.ahead, load(space.zeros, 0), 0
    for j in range(len(ahead)):
        row = ahead[j]
        for index in range(len(row)):
            row[index] = space.lowest
        for lane in range(len(starts) * (j == 0)):
            for slot in range(graph.firsts[starts[lane]], graph.firsts[starts[lane] + 1]):
                row[slot * WIDTH + lane] = 0
        for kind in (SIDE, 0, 1, 2, 3):
            if kind == SIDE and j == 0:
                continue
            before = ahead[j - (kind == SIDE)]
            for run in range(graph.kinds[kind], graph.kinds[kind + 1]):
                source = load(before, graph.sources[run] * WIDTH)
                if highest_sum(source, zeros) > space.lowest // 2:
                    for arc in range(np.uint64(graph.runs[run]), np.uint64(graph.runs[run + 1])):
                        target = graph.targets[arc] * WIDTH
                        store(row, target, max_plus(load(row, target), source, graph.gains[arc]))
                    steps += graph.runs[run + 1] - graph.runs[run]
            _lead_on(
                row, graph.later[: len(graph.later) if kind == SIDE else graph.bordering], True
            )
        for lane in range(len(starts)):
            tops[lane] = max(tops[lane], row[(graph.firsts[starts[lane] + 1] - 1) * WIDTH + lane])
    return steps * len(starts)


@leaf
def _backwards(graph: Graph, space: _Space, starts: Integers, threshold: int) -> None:
    """Raise `through` for the arcs of the cycles that weigh more than the threshold."""
    sides, zeros, through = len(space.ahead) - 1, load(space.zeros, 0), space.through
    for j in range(sides, -1, -1):
        row = space.behind[j & 1]
        for index in range(len(row)):
            row[index] = space.lowest
        for lane in range(len(starts)):
            for slot in range(graph.firsts[starts[lane]], graph.firsts[starts[lane] + 1]):
                row[slot * WIDTH + lane] = 0
        for kind in range(SIDE - (j == sides), -1, -1):
            after = space.behind[(j + (kind == SIDE)) & 1]
            for run in range(graph.kinds[kind], graph.kinds[kind + 1]):
                slot = graph.sources[run] * WIDTH
                before, best = load(space.ahead[j], slot), load(row, slot)
                if highest_sum(before, zeros) <= space.lowest // 2:
                    continue
                begin, end = np.uint64(graph.runs[run]), np.uint64(graph.runs[run + 1])
                for arc in range(begin, end):
                    best = max_plus(best, load(after, graph.targets[arc] * WIDTH), graph.gains[arc])
                store(row, slot, best)
                if highest_sum(before, best) > threshold:
                    for arc in range(begin, end):
                        rest = highest_sum(before, load(after, graph.targets[arc] * WIDTH))
                        through[arc] = max(through[arc], rest + graph.gains[arc])
            _lead_on(
                row, graph.later[: len(graph.later) if kind == SIDE else graph.bordering], False
            )


def first_cells(edges: CellEdges, allowed: Booleans) -> Integers:
    """A polygon's leftmost corner is left rightwards, and is reached leftwards."""
    table, leaves, returns = edges.table, *np.zeros((2, len(edges.cells)), bool)
    leaves[table[table[:, LOW] < TURN // 2, TAIL]] = True
    returns[table[table[:, HIGH] > TURN // 2, HEAD]] = True
    return np.flatnonzero(leaves & returns & allowed)


def heaviest_cycles(
    graph: Graph, starts: Integers, sides: int, threshold: int | None, threads: int
) -> tuple[Integers, Integers]:
    """The heaviest from each first cell, and through each edge if that passes the threshold."""
    tops = np.zeros(len(starts), np.int64)

    def search(block: slice, space: _Space) -> int:
        steps = _forwards(graph, space, starts[block], tops[block])
        if threshold is None or tops[block].max() <= threshold:
            return steps
        _backwards(graph, space, starts[block], threshold)
        return 2 * steps

    blocks = [slice(begin, begin + WIDTH) for begin in range(0, len(starts), WIDTH)]
    steps, spaces = map_with_space(search, blocks, lambda: _new_space(graph, sides), threads)
    count(sum(steps))
    through = np.zeros(len(graph.edges), graph.gains.dtype)
    through[graph.edges] = np.max([space.through for space in spaces], axis=0) if spaces else 0
    return tops, through


def trace(graph: Graph, start: int, sides: int) -> list[int]:
    """The edges of the heaviest cycle from one first cell."""
    space = _new_space(graph, sides)
    _forwards(graph, space, np.array([start]), np.zeros(1, np.int64))
    ahead, sources = space.ahead[:, ::WIDTH], np.repeat(graph.sources, np.diff(graph.runs))
    costs = (np.arange(len(sources)) >= graph.runs[graph.kinds[SIDE]]).astype(int)
    slot, edges = graph.firsts[start + 1] - 1, list[int]()
    j = int(ahead[:, slot].argmax())
    while True:
        first = graph.firsts[np.searchsorted(graph.firsts, slot, "right") - 1]
        arcs = np.flatnonzero((graph.targets >= first) & (graph.targets <= slot) & (costs <= j))
        arcs = arcs[ahead[j - costs[arcs], sources[arcs]] + graph.gains[arcs] == ahead[j, slot]]
        if len(arcs) == 0:
            return edges[::-1]
        edges.append(int(graph.edges[arcs[0]]))
        j, slot = j - costs[arcs[0]], sources[arcs[0]]
