"""Functions from the user's own files, named as path.py:function. Only workers load them."""

import importlib.util
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from symtable import symtable
from types import ModuleType
from typing import Any, NamedTuple

_LOADED: list[str] = []


class BuiltIn(NamedTuple):
    """A learner of study/improper. It comes with the package, but enters as a user's does."""

    module: str
    function: str
    group: str = "outside"
    exponent: float | None = None  # of 1 / epsilon, in its bounds on both time and examples


BUILT_IN = {
    "corridors": BuiltIn("corridors", "corridors", "ours", 2),
    "quadtree": BuiltIn("quadtree", "quadtree", "related", 2),
    "decision-tree": BuiltIn("classifiers", "decision_tree"),
    "nearest-neighbours": BuiltIn("classifiers", "nearest_neighbours"),
}


def is_reference(name: str) -> bool:
    return ":" in name or name in BUILT_IN


def group_of(reference: str) -> str:
    return BUILT_IN[reference].group if reference in BUILT_IN else "outside"


def file_of(reference: str) -> Path:
    if reference in BUILT_IN:
        return Path(__file__).parent.parent / f"improper/{BUILT_IN[reference].module}.py"
    return Path(reference.rpartition(":")[0]).resolve()


def checked_name(text: str, usual_function: str) -> str:
    """One of our names in lower case, or a reference to a function that is there."""
    path, colon, function = text.strip().rpartition(":")
    if not colon:
        if function.lower().endswith(".py"):
            raise ValueError(f"name the function too, as in {function}:{usual_function}")
        return function.lower()
    if not Path(path).is_file():
        raise ValueError(f"there is no file {path}")
    with suppress(SyntaxError):  # the run reports it, with its line
        source = importlib.util.decode_source(Path(path).read_bytes())
        if function not in symtable(source, path, "exec").get_identifiers():
            raise ValueError(f"{path} has no function {function!r}")
    path = str(Path(path))
    # A spreadsheet would take a name that starts with = or + for a formula.
    return f"{path}:{function}" if path[0].isalnum() or path[0] in "./" else f"./{path}:{function}"


@cache
def _module(path: Path) -> ModuleType:
    os.dup2(2, 1)  # what the file prints must not mix with the results
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = True  # cached bytecode would miss an edit made within its second
    _LOADED.append(str(path))
    loader = SourceFileLoader(f"users_file_{len(_LOADED)}", str(path))
    spec = importlib.util.spec_from_file_location(loader.name, path, loader=loader)
    assert spec is not None
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def load_function(reference: str) -> Callable[..., Any]:
    if own := BUILT_IN.get(reference):
        module = importlib.import_module(f"planelearn.study.improper.{own.module}")
        return getattr(module, own.function)
    return getattr(_module(file_of(reference)), reference.rpartition(":")[2])


@contextmanager
def placing_errors() -> Iterator[None]:
    """Note the last line of the user's code that an error passed through."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        for frame in [frame for frame in frames if frame.filename in _LOADED][-1:]:
            error.add_note(f"({Path(frame.filename).name}, line {frame.lineno})")
        raise
