"""Our fits against contour methods, on damaged masks whose true corners are known."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import cv2
import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt
from tqdm import tqdm

from planelearn.datasets.pages import DAMAGES, damaged_page, overlap_with_page, rasterised
from planelearn.geometry.types import Booleans, Points
from planelearn.learning.masks import fit_mask
from planelearn.study.config.sections import FlipRate, Limits, Section
from planelearn.study.harness.warming import warm_up
from planelearn.study.measure import Tables
from planelearn.study.rivals.contours import FINDERS, Finder, cleaned, solidity
from planelearn.timing.runner import timed

_TUNING_SEED = 1_000_000
_CLEANING_WIDTH = 5


class Settings(Section):
    size: int = Field(ge=48, le=4096)
    flips: tuple[FlipRate, ...] = Field(min_length=1)
    seeds: PositiveInt


def _ours(mask: Booleans) -> Points:
    return fit_mask(mask, "4-gon", threads=1).vertices


def _best_setting(finders: list[Finder], mask: Booleans) -> Finder:
    return max(finders, key=lambda finder: overlap_with_page(finder(mask), len(mask)))


def _corner_rows(settings: Settings) -> Iterator[tuple[object, ...]]:
    """A rival is tuned for each damage and noise, with the truth, on a mask of its own."""
    for damage, flips in tqdm(list(product(DAMAGES, settings.flips)), "rivals on masks"):
        tuning, *masks = (
            damaged_page(settings.size, damage, flips, np.random.default_rng(seed))
            for seed in (_TUNING_SEED, *range(settings.seeds))
        )
        tuned = {name: _best_setting(finders, tuning) for name, finders in FINDERS.items()}
        for name, finder in {"fit_mask": _ours, **tuned}.items():
            for seed, mask in enumerate(masks):
                corners, seconds, _ = timed(partial(finder, mask))
                overlap = overlap_with_page(corners, settings.size)
                yield name, damage, flips, seed, round(overlap, 5), round(seconds, 5)


def _convexity_rows(size: int) -> Iterator[tuple[object, ...]]:
    rows, columns = (np.indices((size, size)) + 0.5) / size
    disc = np.hypot(rows - 0.5, columns - 0.5) < 0.3
    stray, rng = disc.copy(), np.random.default_rng(0)
    stray[0, 0] = True
    masks = {
        "disc": disc,
        "disc and a stray pixel": stray,
        "disc with a hair": disc
        | ((np.indices(disc.shape)[0] // 4 == size // 8) & (columns > 0.5)),
        "disc, 1% flips": disc ^ (rng.random(disc.shape) < 0.01),
        "disc, 10% flips": disc ^ (rng.random(disc.shape) < 0.1),
        "crescent": disc & (np.hypot(rows - 0.5, columns - 0.65) > 0.27),
    }
    for name, mask in masks.items():
        region = rasterised(fit_mask(mask, "convex").vertices, size)
        overlap = (region & mask).sum() / (region | mask).sum()
        values = solidity(mask), solidity(cleaned(mask, _CLEANING_WIDTH)), overlap
        yield name, *np.round(values, 4)


def measure(settings: Settings, limits: Limits) -> Tables:
    cv2.setNumThreads(1)
    warm_up("quick", "4-gon", limits)
    corners = ["method", "damage", "flips", "seed", "iou", "seconds"]
    convexity = ["mask", "solidity", "cleaned_solidity", "best_convex_iou"]
    return {
        "rivals_masks": pd.DataFrame(_corner_rows(settings), columns=corners),
        "rivals_solidity": pd.DataFrame(_convexity_rows(settings.size), columns=convexity),
    }
