"""Read columns from CSV, TSV and whitespace tables, naming any cell that cannot be used."""

import csv
import gzip
import io
import math
import re
import sys
import zlib
from array import array
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import chain, dropwhile, islice
from statistics import mode
from typing import NamedTuple

import numpy as np

from planelearn.compiled.progress import counter
from planelearn.geometry.types import Booleans
from planelearn.io.cells import NONE, CellReader, is_missing, is_number, shown
from planelearn.limits import MAX_EXAMPLES

LABEL = "label"
_MAX_LINE = 1_000_000
_MAX_CHARACTERS = 16 * 2**30
HEAD_LINES = 300
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_USUAL_NAMES = {
    "x": ("x", "lon", "long", "lng", "longitude"),
    "y": ("y", "lat", "latitude"),
    LABEL: ("label", "labels", "class", "target"),
    "size": ("size", "n", "epsilon", "eps", "ε"),
    "time": ("time", "seconds", "runtime"),
}

Row = tuple[int, list[str]]  # its line number, from 1, and its cells


class Columns(NamedTuple):
    """By role. A column of text holds indices into `labels`."""

    values: dict[str, np.ndarray]
    names: dict[str, str]
    header: list[str]  # empty if there is none
    labels: list[str]
    complete: Booleans  # for each row of data, whether it is in `values`
    lines: np.ndarray  # of those that are


def read_columns(
    source: str,
    wanted: Mapping[str, str | None],
    *,
    decimal: str | None = None,
    skip_missing: bool = False,
    fallback: Sequence[str] = (),
    spare: int = 0,
    positive: Sequence[str] = (),
    every_number: bool = False,
    copy: Callable[[list[str]], object] | None = None,
) -> Columns:
    """Read a file, or standard input for "-". `wanted` gives each role's column, if it is known.

    `fallback` names the roles' columns in order, or numbers them. `spare` further columns
    may follow those that are taken by position. The `positive` labels are never missing. `copy` is
    given each row of data. `every_number` adds the other columns that hold mostly numbers.
    """
    with reading(source) as lines:
        expected = {name.casefold() for name in (*wanted.values(), *fallback, *wanted) if name}
        header, rows = header_and_rows(lines, expected)
        first = list(islice(rows, HEAD_LINES))
        are_places = all(name.isdecimal() and int(name) <= len(first[0][1]) for name in fallback)
        if fallback and (header or are_places):
            pairs = zip(wanted.items(), fallback, strict=True)
            wanted = {role: name or other for (role, name), other in pairs}
        chosen = choose_columns(header, wanted, first, spare)
        if every_number:
            columns = enumerate(zip(*(cells for _, cells in first), strict=True))
            chosen |= {
                f"#{i}": i for i, own in columns if _holds_numbers(own) and i not in chosen.values()
            }
        reader = CellReader(decimal, positive)
        return _read(chain(first, rows), header, chosen, reader, skip_missing, copy)


@contextmanager
def reading(source: str) -> Iterator[Iterator[str]]:
    """Its lines. A ValueError in the block is given the name of the source."""
    try:
        with closing(_lines(source)) as lines:
            yield lines
        return
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text; save it as CSV in UTF-8"
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        cause = f"the gzip data is damaged: {error}"
    except ValueError as error:
        cause = str(error)
    raise ValueError(f"{'standard input' if source == '-' else source}: {cause}")


def _lines(source: str) -> Generator[str, None, None]:
    with open(sys.stdin.fileno() if source == "-" else source, "rb", closefd=source != "-") as file:
        stream = gzip.open(file) if file.peek(2)[:2] == b"\x1f\x8b" else file  # noqa: SIM115
        text, total = io.TextIOWrapper(stream, encoding="utf-8-sig"), 0
        while line := text.readline(_MAX_LINE):
            total += len(line) + 50  # so that blank lines cannot go on for ever
            if len(line) == _MAX_LINE or total > _MAX_CHARACTERS:
                raise ValueError(f"the limits are {_MAX_LINE:,} characters a line, 16 GiB in all")
            yield line


def _split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """A space stands for any whitespace."""
    if separator == " ":
        for line, text in enumerate(lines, 1):
            yield line, [a or b for a, b in _WORD.findall(text)] if '"' in text else text.split()
        return
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > line:  # a quoted cell may span lines, but not rows of data
                spanned = (text for cell in cells for text in cell.splitlines()[1:])
                if any(_is_numeric(text.split(separator)) for text in spanned):
                    raise csv.Error("a quote is not closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: {error}") from None


def _is_comment(cells: list[str]) -> bool:
    return cells[0].lstrip().startswith("#")


def _is_numeric(cells: list[str]) -> bool:
    return sum(map(is_number, cells)) >= 2


def _holds_numbers(column: Sequence[str]) -> bool:
    return 2 * sum(map(is_number, column)) > len(column) - sum(map(is_missing, column))


def _numeric_rows(rows: Iterable[Row]) -> list[list[str]]:
    return [cells for _, cells in rows if _is_numeric(cells) and not _is_comment(cells)]


def _find_separator(head: list[str]) -> str:
    """The one that parts off the most numbers. Whitespace comes last, as it also parts names."""
    rows = {mark: _numeric_rows(next(_split([text], mark)) for text in head) for mark in "\t;,| "}
    best = max("\t;,|", key=lambda mark: sum(map(is_number, chain(*rows[mark]))))
    words = (cell.split() for cell in chain(*rows[best]))
    numbers_share_a_cell = any(len(cell) > 1 and all(map(is_number, cell)) for cell in words)
    only_spaces_align = len(set(map(len, rows[best]))) > len(set(map(len, rows[" "]))) == 1
    tabs_pad_spaces = best == "\t" and (numbers_share_a_cell or only_spaces_align)
    return " " if tabs_pad_spaces or 2 * len(rows[best]) < len(rows[" "]) else best


def header_and_rows(lines: Iterator[str], expected: set[str]) -> tuple[list[str], Iterator[Row]]:
    """The header is empty if there is none."""
    head = list(islice(lines, HEAD_LINES))
    separator = _find_separator(head)
    top = [(line, cells) for line, cells in _split(head, separator) if "".join(cells).strip()]
    if not (numeric := _numeric_rows(top)):
        raise ValueError("no row near the top holds two numbers" if top else "it is empty")
    width = mode(map(len, reversed(numeric)))
    first = next(line for line, cells in top if len(cells) == width and cells in numeric)
    above = [(line, cells) for line, cells in top if line < first]
    header_line, names = _likeliest_header(above, width, expected)
    if len(names) == width - 1 and any(cells[-1].strip() for cells in numeric):
        names = ["", *names]  # R leaves the column of row names out of the header
    if len(names) >= width - 1:
        header, start = [*names, ""][:width], header_line + 1
    else:
        header, start = [], next((n for n, cells in above if _could_be_data(cells, width)), first)
    rows = dropwhile(lambda row: row[0] < start, _split(chain(head, lines), separator))
    return header, _data_rows(rows, header, width, separator)


def _likeliest_header(rows: list[Row], width: int, expected: set[str]) -> Row:
    """`expected` names, in lower case, tell a header from a title."""
    candidates = {}
    for line, cells in rows:
        names = [cell.strip() for cell in cells]
        if _is_comment(names):  # as numpy.savetxt writes a header
            names[:1] = filter(None, [names[0].lstrip("# ")])
        filled = list(filter(None, names))
        known = sum(name.casefold() in expected and not is_number(name) for name in filled)
        textual = not any(is_number(name) or is_missing(name) for name in filled)
        if (known or textual) and 2 <= len(filled) <= width:
            candidates[known >= 2, len(filled), known, not _is_comment(cells), -line] = line, names
    return candidates[max(candidates)] if candidates else (0, [])


def _could_be_data(cells: list[str], width: int) -> bool:
    """A damaged first row must be reported, not passed over as a title."""
    values = [is_number(cell) or is_missing(cell) for cell in cells]
    title = not values[0] and not "".join(cells[1:]).strip()
    fits = len(cells) == width and any(values) and not title and not _is_comment(cells)
    return fits or sum(map(is_number, cells)) == len(cells) > 1


def _data_rows(rows: Iterable[Row], header: list[str], width: int, separator: str) -> Iterator[Row]:
    """Leaves out comments and empty rows, and gives every other row `width` cells."""
    for line, cells in rows:
        if not (text := "".join(cells).strip()):
            continue
        if text[0] == "#":  # a comment, unless it is a full row led by such as #N/A or #12
            hash_stands_alone = cells[0].split()[:1] == ["#"]
            if hash_stands_alone or len(cells) != width or not any(map(is_number, cells)):
                continue
        if len(cells) != width:
            counts = f"({len(cells)} where other rows have {width})"
            if len(cells) < width and separator == " ":
                name = header[len(cells)] if header else len(cells) + 1
                raise ValueError(f"line {line}: column {name} or one before it is missing {counts}")
            if "".join(cells[width:]).strip():
                raise ValueError(f"line {line}: too many values {counts}")
            cells = (cells + [""] * width)[:width]
        yield line, cells


def _find_column(header: list[str], width: int, wanted: str) -> int:
    for same in (str, str.casefold):
        found = [i for i, name in enumerate(header) if same(name) == same(wanted.strip())]
        if len(found) > 1:
            raise ValueError(f"{len(found)} columns are called {shown(wanted)}; give its number")
        if found:
            return found[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= width:
        return int(wanted) - 1
    there = shown(*header) or f"no header, so give a number up to {width}"
    raise ValueError(f"there is no column {shown(wanted)}; the table has {there}")


def choose_columns(
    header: list[str], wanted: Mapping[str, str | None], first: list[Row], spare: int
) -> dict[str, int]:
    """Those asked for, then those with usual names, then the rest in order if no more are left."""
    columns = list(zip(*(cells for _, cells in first), strict=True))
    width, names = len(columns), [name.casefold() for name in header]
    asked = {role: name for role, name in wanted.items() if name is not None}
    chosen = {role: _find_column(header, width, name) for role, name in asked.items()}
    if len(set(chosen.values())) < len(chosen):
        raise ValueError("the same column is asked for twice")
    for role in wanted:
        usual = [name for name in _USUAL_NAMES.get(role, (role,)) if name in names]
        if role not in chosen and usual and names.index(usual[0]) not in chosen.values():
            chosen[role] = _find_column(header, width, usual[0])
    if "y" not in asked and "x" not in chosen and LABEL not in chosen:
        chosen.pop("y", None)  # as in x1, x2, y
    roles = [role for role in wanted if role not in chosen]
    contents = header or ["".join(column).strip() for column in columns]
    left = [i for i in range(width) if contents[i] and i not in chosen.values()]
    if roles and not len(roles) <= len(left) <= len(roles) + spare:
        there = shown(*header) or f"{width} and no header"
        options = " ".join(f"--{role}" for role in roles)
        raise ValueError(f"say which columns to use with {options}; the table has {there}")
    if LABEL in roles:  # it is the last, unless another is the only one with text
        left.sort(key=lambda i: not any(map(is_number, columns[i])))
    return chosen | dict(zip(roles, left, strict=False))


def numbered(rows: Iterator[Row]) -> Iterator[tuple[int, Row]]:
    """From 1, with progress, up to the limit."""
    with counter("reading", None) as advance:
        for count, row in enumerate(rows, 1):
            if count > MAX_EXAMPLES:
                raise ValueError(f"it has too many rows; the limit is {MAX_EXAMPLES:,}")
            if count % 50_000 == 0:
                advance()
            yield count, row


def _read(
    rows: Iterator[Row],
    header: list[str],
    chosen: dict[str, int],
    reader: CellReader,
    skip_missing: bool,
    copy: Callable[[list[str]], object] | None,
) -> Columns:
    names = {role: header[i] if header and header[i] else str(i + 1) for role, i in chosen.items()}
    values, lines = array("d"), array("q")
    columns = [
        (reader.label if role == LABEL else reader.number, i, names[role])
        for role, i in chosen.items()
    ]

    def missing(row: int, name: str) -> ValueError:
        cause = "the value is missing; fill it in or give --skip-missing"
        return ValueError(f"line {lines[row]} (data row {row + 1}), column {name}: {cause}")

    for count, (line, cells) in numbered(rows):
        lines.append(line)
        for parse, i, name in columns:
            values.append(value := parse(cells[i], line, name))
            if math.isnan(value) and not skip_missing:
                raise missing(count - 1, name)
        if copy:
            copy(cells)
    reader.check_commas()
    table, labels = np.reshape(values, (-1, len(chosen))), list(reader.codes)
    if reader.none_is_missing():
        codes, none = table[:, list(chosen).index(LABEL)], labels.index(NONE)
        if not skip_missing:
            raise missing(int(np.argmax(codes == none)), names[LABEL])
        codes[codes == none] = np.nan
        codes -= codes > none
        del labels[none]
    complete = ~np.isnan(table).any(axis=1)
    if not complete.any():
        raise ValueError("no row is complete")
    by_role = {role: table[complete, i] for i, role in enumerate(chosen)}
    return Columns(by_role, names, header, labels, complete, np.array(lines)[complete])
