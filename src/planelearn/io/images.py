"""Decide which pixels of an image are positive, or which object each belongs to."""

import numbers
import os
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from planelearn.geometry.types import Booleans
from planelearn.io.rasters import read_raster

File = str | os.PathLike[str]
Ignored = float | Sequence[float] | None

_LUMINANCE = 299, 587, 114  # in thousandths, so that a grey keeps its value
_SPECK_SHARE, _LARGEST_SPECK = 1 / 200, 50
_FEW_LEVELS = 6
_USUAL_VOIDS = 255, 65535


class Mask(NamedTuple):
    pixels: Booleans  # a masked array, if some pixels are in neither class
    threshold: float


class _Picture(NamedTuple):
    """Each array is (rows, columns)."""

    codes: np.ndarray  # grey values, palette indices, or colours packed as 0xRRGGBB
    brightness: np.ndarray
    alpha: np.ndarray | None
    void: Booleans
    has_colours: bool  # whether that is what the codes are


def _note(path: File, text: str) -> None:
    warnings.warn(f"{path}: {text}", stacklevel=4)


def _packed(bands: np.ndarray) -> np.ndarray:
    red, green, blue = (bands[..., place * (bands.shape[2] > 2)] for place in range(3))
    base = np.int64(256 if bands.max() < 256 else 65536)
    return (red * base + green) * base + blue


def _codes_and_brightness(bands: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    first, *others = np.moveaxis(bands[..., : 3 if bands.shape[2] > 2 else 1], 2, 0)
    if all(np.array_equal(first, other, equal_nan=True) for other in others):
        return first, first
    brightness = sum(float(w) * band for w, band in zip(_LUMINANCE, (first, *others), strict=True))
    return _packed(bands), np.divide(brightness, 1000)


def _picture(path: File, ignore: Ignored, in_colour: bool = False) -> _Picture:
    ignored = np.ravel(np.array([] if ignore is None else ignore, object)).tolist()
    if not all(isinstance(value, numbers.Real) for value in ignored):
        raise ValueError(f"ignore must be a number or a list of numbers, not {ignore!r}")
    bands, palette, no_data = read_raster(path)
    colours = bands if palette is None else palette.take(bands[..., 0], axis=0, mode="clip")
    codes, brightness = _codes_and_brightness(colours)
    has_colours = codes is not brightness
    # An index is a label only where index 0 can be the background, as in Pascal VOC.
    if palette is not None and (not palette[0, :3].any() or not palette[0, 3] or codes.all()):
        codes, has_colours = bands[..., 0], False
        brightness = codes if np.ptp(brightness) == 0 else brightness
    void = np.isnan(brightness)
    for value in ignored:
        void |= codes == value
    if in_colour and not has_colours:
        codes, has_colours = _packed(colours), True
        void |= np.isin(codes, ignored)
    if no_data is not None:
        is_rounded = abs(no_data) > 1e30  # the least float is often written with six digits
        tagged = (np.isclose(bands, np.float64(no_data)) if is_rounded else bands == no_data).all(
            axis=2
        )
        rest = codes[~(tagged | void)]
        if no_data == 0 and rest.size and rest.min() == rest.max():
            _note(path, "its no-data value, 0, is read as the background, as it has no other")
        else:
            void |= tagged
    if void.all():
        raise ValueError(f"{path}: every pixel is ignored or has no data")
    if (infinite := np.isinf(brightness) & ~void).any():
        row, column = np.argwhere(infinite)[0]
        raise ValueError(f"{path}: the pixel at x = {column}, y = {row} is {codes[row, column]}")
    alpha = colours[..., -1] if colours.shape[2] in (2, 4) else None
    return _Picture(codes, brightness, alpha, void, has_colours)


def _blocks(image: np.ndarray) -> list[np.ndarray]:
    """The four pixels of every 2 by 2 block."""
    return [image[:-1, :-1], image[1:, :-1], image[:-1, 1:], image[1:, 1:]]


def _range_without_specks(levels: np.ndarray, void: Booleans) -> tuple[float, float]:
    """A speck fills no 2 by 2 block, or is one of the few darkest or brightest pixels."""
    values = levels[~void]
    few = min(int(_SPECK_SHARE * len(values)), _LARGEST_SPECK)
    low, high = np.partition(values, [few, -1 - few])[[few, -1 - few]].tolist()
    if (whole := ~np.any(_blocks(void), axis=0)).any():
        low = max(low, np.max(_blocks(levels), axis=0)[whole].min())
        high = min(high, np.min(_blocks(levels), axis=0)[whole].max())
    return float(low), float(high)


def _alpha_is_the_mask(path: File, picture: _Picture) -> bool:
    _, brightness, alpha, void, _ = picture
    if alpha is None or np.ptp(alpha[~void]) == 0:
        return False
    if np.ptp(brightness[~void]) == 0:
        return True
    low, high = _range_without_specks(alpha, void)
    if 2 * low < high and np.ptp(brightness[~void & (alpha > high / 2)]) > 0:
        _note(path, "its transparency is read as the mask, and its colours are not used")
    return 2 * low < high


def _holds_instance_labels(levels: np.ndarray, high: float) -> bool:
    """Labels fill whole areas, while the greys of a blurred edge change from pixel to pixel."""
    here, below, beside, _ = _blocks(levels)
    between = (here > 0) & (here < high)
    return bool(2 * (between & (here == below) & (here == beside)).sum() > between.sum())


def _default_threshold(path: File, levels: np.ndarray, picture: _Picture) -> float:
    void, values = picture.void, levels[~picture.void]
    least, most = float(values.min()), float(values.max())
    if ((values == least) | (values == most)).all():
        return 0.0 if least == most else (least + most) / 2
    low, high = _range_without_specks(levels, void)
    low, high = (low, high) if low < high else (least, most)
    is_labels = low == 0 and _holds_instance_labels(np.where(void, 0, levels), high)
    threshold = 0.0 if is_labels else (low + high) / 2
    advice = f"the threshold is {threshold:g}, and --threshold sets another"
    advice += " (--invert takes the dark pixels)" * bool((values > threshold).mean() > 0.5)
    if 2 < len(codes := np.unique(picture.codes[~void])) <= _FEW_LEVELS:
        listed = ", ".join(f"{code:.10g}" for code in codes)
        example = codes[0] if codes[0] < 0 else codes[-1]
        hint = f"If one of them marks void pixels, leave it out, as by --ignore {example:.10g}"
        _note(path, f"it has the values {listed}; {advice}. {hint}")
    elif not is_labels and most - least > 1.5 * (high - low):
        _note(path, f"a few values far outside {low:g} to {high:g} are taken for specks; {advice}")
    return threshold


def _without(void: Booleans, image: np.ndarray) -> np.ndarray:
    if not void.any():
        return image
    return np.ma.array(np.where(void, image.dtype.type(0), image), mask=void, fill_value=0)


def threshold_image(
    path: File, threshold: float | None, invert: bool, ignore: Ignored = None
) -> Mask:
    if threshold is not None and not np.isfinite(threshold):
        raise ValueError(f"the threshold must be a finite number, not {threshold}")
    picture = _picture(path, ignore)
    levels = picture.alpha if _alpha_is_the_mask(path, picture) else picture.brightness
    assert levels is not None
    if threshold is None:
        threshold = _default_threshold(path, levels, picture)
    return Mask(_without(picture.void, (levels > threshold) != invert), threshold)


def read_mask(
    path: str | os.PathLike[str],
    *,
    threshold: float | None = None,
    invert: bool = False,
    ignore: float | Sequence[float] | None = None,
) -> Booleans:
    """Which pixels of a PNG, TIFF or .npy file are above the threshold, or with `invert`, are not.

    A pixel's value is its stored brightness, or its alpha if the image is transparent in part. The
    default threshold is 0 for instance labels, and otherwise midway between the least value and the
    greatest. Specks have no say in either choice, and a doubtful choice gives a warning.

    ignore: grey values, palette indices or 0xRRGGBB colours that belong to neither class, like NaN
        and a TIFF's no-data value. If there are such pixels, the result is a masked array, and
        `fit_mask` and `estimate_distance` leave them out.

    >>> from PIL import Image
    >>> Image.fromarray(np.uint8([[0, 1, 255]])).save("mask.png")
    >>> planelearn.read_mask("mask.png", ignore=255).tolist()
    [[False, True, None]]
    """
    return threshold_image(path, threshold, invert, ignore).pixels


def read_labels(path: File, ignore: Ignored = None, in_colour: bool = False) -> np.ndarray:
    """Grey values, palette indices, or colours as 0xRRGGBB. Black and transparent pixels are 0.

    `in_colour` gives colours for greys and indices too, so that they match those of other files.
    """
    return _labels(path, _picture(path, ignore, in_colour))


def label_names(path: File, ignore: Ignored = None, in_colour: bool = False) -> dict[int, str]:
    """For each non-zero value of `read_labels`: that number, or a colour such as #fa0000."""
    picture = _picture(path, ignore, in_colour)
    values = np.unique(np.ma.filled(_labels(path, picture), 0)).astype(np.int64).tolist()
    return {one: f"#{one:06x}" if picture.has_colours else str(one) for one in values if one}


def _labels(path: File, picture: _Picture) -> np.ndarray:
    codes, brightness, alpha, void, _ = picture
    if alpha is not None and alpha.any():
        is_cut_out = not alpha.all() and not codes[alpha > 0].any()  # a black object
        codes = (alpha > 0) * (1 if is_cut_out else codes)
    if not (is_zero := codes == 0)[~void].any():
        void = void & ~is_zero  # objects need a background, even one that is marked as no data
    values = np.unique(codes[~void]).tolist()
    if 0 not in values:
        _note(path, "no pixel is 0 or black, so the background is read as an object too")
    elif brightness[is_zero].any() and (alpha is None or alpha[is_zero].all()):
        _note(path, "no pixel is black, so palette index 0 is read as the background")
    if len(values) > _FEW_LEVELS and not _holds_instance_labels(codes, values[-1]):
        _note(path, "its values look like shades, not labels; --components thresholds it first")
    is_apart = len(values) > 2 and values[-1] in _USUAL_VOIDS and 4 * values[-2] < values[-1]
    if is_apart or values[0] < 0:
        value = f"{values[-1] if is_apart else values[0]:.9g}"
        _note(path, f"{value} is read as an object; if it marks void pixels, give --ignore {value}")
    return _without(void, codes)
