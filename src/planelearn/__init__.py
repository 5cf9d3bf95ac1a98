"""Fit the triangle, k-gon or convex set that makes the fewest mistakes on noisy labelled points."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from planelearn.analysis.bootstrap import bootstrap
    from planelearn.analysis.parts import fit_parts
    from planelearn.analysis.selection import select
    from planelearn.datasets.planted import planted
    from planelearn.io.images import read_mask
    from planelearn.io.saved_fits import load
    from planelearn.learning.distance import estimate_distance, tolerant_test
    from planelearn.learning.fitting import fit
    from planelearn.learning.learner import learn
    from planelearn.learning.masks import fit_mask, fit_objects
    from planelearn.learning.result import Fit
    from planelearn.limits import TooLargeError
    from planelearn.timing.programs import measure_scaling
    from planelearn.timing.scaling import fit_exponent

__all__ = [
    "Fit",
    "TooLargeError",
    "bootstrap",
    "estimate_distance",
    "fit",
    "fit_exponent",
    "fit_mask",
    "fit_objects",
    "fit_parts",
    "learn",
    "load",
    "measure_scaling",
    "planted",
    "read_mask",
    "select",
    "tolerant_test",
]

# Loaded on first use, so that importing the package does not start numba.
_HOMES = {
    "Fit": "learning.result",
    "TooLargeError": "limits",
    "fit": "learning.fitting",
    "learn": "learning.learner",
    "estimate_distance": "learning.distance",
    "tolerant_test": "learning.distance",
    "fit_mask": "learning.masks",
    "fit_objects": "learning.masks",
    "fit_parts": "analysis.parts",
    "select": "analysis.selection",
    "bootstrap": "analysis.bootstrap",
    "load": "io.saved_fits",
    "read_mask": "io.images",
    "planted": "datasets.planted",
    "fit_exponent": "timing.scaling",
    "measure_scaling": "timing.programs",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'planelearn' has no attribute {name!r}")
    return getattr(import_module(f"planelearn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
