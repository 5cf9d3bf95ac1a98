"""The usual ways to get four corners, or a measure of convexity, from a mask."""

import warnings
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from skimage import measure

from planelearn.geometry.types import Booleans, Points

Finder = Callable[[Booleans], Points]

_MEDIAN_WIDTHS = (1, 5, 11, 21, 41)
_RANSAC_TOLERANCES = (1, 2, 4)  # pixels
_RANSAC_TRIALS = 150


def cleaned(mask: Booleans, width: int) -> Booleans:
    """The largest component after a median filter."""
    filtered = cv2.medianBlur(mask.astype(np.uint8), width)
    _, components, stats, _ = cv2.connectedComponentsWithStats(filtered)
    return components == 1 + np.argmax(np.r_[stats[1:, cv2.CC_STAT_AREA], 0])


def solidity(mask: Booleans) -> float:
    return float(measure.regionprops(mask.astype(np.uint8))[0].solidity)


def _outline(mask: Booleans, width: int) -> np.ndarray:
    filtered = cv2.medianBlur(mask.astype(np.uint8), width)
    contours, _ = cv2.findContours(filtered, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return max(contours, key=cv2.contourArea)


def _douglas_peucker(mask: Booleans, width: int) -> Points:
    """Simplify the contour with the least tolerance that leaves at most four corners."""
    contour, low, high = _outline(mask, width), 0.0, float(sum(mask.shape))
    while high - low > 0.25:
        middle = (low + high) / 2
        few = len(cv2.approxPolyDP(contour, middle, True)) <= 4
        low, high = (low, middle) if few else (middle, high)
    return cv2.approxPolyDP(contour, high, True).reshape(-1, 2).astype(float)


def _contracted_hull(mask: Booleans, width: int) -> Points:
    hull = cv2.convexHull(_outline(mask, width)).astype(np.float32)
    return (cv2.approxPolyN(hull, 4) if len(hull) > 4 else hull).reshape(-1, 2).astype(float)


def _hull(mask: Booleans, width: int) -> Points:
    """The hull that solidity divides by."""
    return cv2.convexHull(_outline(mask, width)).reshape(-1, 2).astype(float)


def _ransac(mask: Booleans, width: int, tolerance: float) -> Points:
    points = _outline(mask, width).reshape(-1, 2).astype(float)
    centre, normals, offsets = points.mean(axis=0), [], []
    for _ in range(4):
        if len(points) < 3:
            return np.empty((0, 2))
        with warnings.catch_warnings(action="ignore"):  # a trial may draw one pixel twice
            line, inliers = measure.ransac(
                points, measure.LineModelND, 2, tolerance, max_trials=_RANSAC_TRIALS, rng=0
            )
        normal = np.array([line.direction[1], -line.direction[0]])
        normals.append(normal if normal @ (line.origin - centre) > 0 else -normal)
        offsets.append(normals[-1] @ line.origin + 0.5)  # contour pixels lie just inside the edge
        points = points[~inliers & (np.abs(line.residuals(points)) > 2 * tolerance)]
    order = np.argsort(np.arctan2(*np.transpose(normals)))
    pairs = np.column_stack([order, np.roll(order, 1)])
    return (np.linalg.pinv(np.array(normals)[pairs]) @ np.array(offsets)[pairs, None])[..., 0]


def _with_each_filter(finder: Callable[..., Points], **options: float) -> list[Finder]:
    return [partial(finder, width=width, **options) for width in _MEDIAN_WIDTHS]


# Each rival's settings, of which the experiment picks the best.
FINDERS: dict[str, list[Finder]] = {
    "approxPolyDP": _with_each_filter(_douglas_peucker),
    "approxPolyN": _with_each_filter(_contracted_hull),
    "RANSAC": [
        finder
        for tolerance in _RANSAC_TOLERANCES
        for finder in _with_each_filter(_ransac, tolerance=tolerance)
    ],
    "convex hull": _with_each_filter(_hull),
}
