"""Read the events of a flow cytometry file as the columns of a table."""

import struct
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from planelearn.io.columns import LABEL, Columns, choose_columns
from planelearn.limits import MAX_BYTES, MAX_EXAMPLES, TooLargeError


def read_events(
    path: str,
    wanted: Mapping[str, str | None],
    skip_missing: bool = False,
    every_number: bool = False,
    copy: Callable[[list[list[str]]], object] | None = None,
) -> Columns:
    """As `read_columns`. A channel goes by its own name or its marker's. Gains are undone."""
    try:
        import flowio
    except ImportError:
        raise ImportError("FCS files need FlowIO; install the extra `fcs`") from None
    if Path(path).stat().st_size > MAX_BYTES / 2:
        raise TooLargeError(f"{path} is too large; the limit is {MAX_BYTES // 2**31} GiB")
    try:
        data = flowio.FlowData(path)
        events, header = data.as_array(), list(data.pnn_labels)
    except (
        flowio.exceptions.FlowIOException,
        ValueError,
        LookupError,
        EOFError,
        struct.error,
    ) as e:
        raise ValueError(f"{path} is not an FCS file that can be read: {e}") from None
    if not 0 < len(events) <= MAX_EXAMPLES:
        raise ValueError(f"{path} has {len(events):,} events; it needs 1 to {MAX_EXAMPLES:,}")
    own = dict(zip(map(str.casefold, [*data.pns_labels, *header]), 2 * header, strict=True))
    asked = {role: name and own.get(name.casefold(), name) for role, name in wanted.items()}
    chosen = choose_columns(header, asked, [list(map(str, events[0]))], spare=0)
    if every_number:
        chosen |= {f"#{i}": i for i in range(len(header)) if i not in chosen.values()}
    complete = np.isfinite(events[:, list(chosen.values())]).all(axis=1)
    if not (complete.all() or (skip_missing and complete.any())):
        raise ValueError(f"{path}: event {complete.argmin() + 1} lacks a value; see --skip-missing")
    for event in events if copy else ():
        copy([list(map(repr, event.tolist()))])  # type: ignore[misc]
    values, labels = {role: events[complete, i] for role, i in chosen.items()}, []
    if LABEL in values:
        kinds, values[LABEL] = np.unique(values[LABEL], return_inverse=True)
        labels = [f"{kind:g}" for kind in kinds]
    # A marker may move between channels, so it names its column, unless the channel was asked for.
    markers = [one if one and data.pns_labels.count(one) == 1 else "" for one in data.pns_labels]
    names = {
        role: header[i]
        if (wanted.get(role) or "").casefold() == header[i].casefold()
        else markers[i] or header[i]
        for role, i in chosen.items()
    }
    return Columns(values, names, header, labels, complete, 1 + np.flatnonzero(complete))
