import struct
import zlib

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

import planelearn
from planelearn.io.images import read_labels

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BOX = np.zeros((60, 80), bool)
BOX[20:40, 10:40] = True
TOP = np.indices(BOX.shape)[0] < 3


def stacked(*bands, dtype=np.uint8):
    return np.dstack([np.broadcast_to(band, BOX.shape) for band in bands]).astype(dtype)


def with_first(values, first):
    values = values.copy()
    values[0, 0] = first
    return values


def paletted(indices, *colours):
    image = Image.fromarray(np.uint8(indices))
    image.putpalette(np.ravel(colours).tolist())
    return image


PIXELS = {
    "1-bit": BOX,
    "zero and one": BOX.astype(np.uint8),
    "grey": np.where(BOX, 220, 30).astype(np.uint8),
    "16-bit": (BOX * 40_000).astype(np.uint16),
    "rgb": stacked(255 * BOX, 0, 0),
    "faint blue": stacked(0, 0, BOX),
    "16-bit colour": stacked(BOX, BOX, 3 * BOX, dtype=np.uint16),
    "alpha": stacked(90, 90, 90, 255 * BOX),
    "one translucent pixel": with_first(stacked(*[255 * BOX] * 3, 255), (0, 0, 0, 254)),
    "one clear pixel": with_first(stacked(*[255 * BOX] * 3, 255), 0),
    "barely translucent rows": stacked(*[255 * BOX] * 3, 255 - TOP),
}
WRITERS = {
    "png": lambda path, a: path.write_bytes(imagecodecs.png_encode(a + np.uint8(0))),
    "tif": tifffile.imwrite,
    "lzw.tif": lambda path, a: tifffile.imwrite(path, a + np.uint8(0), compression="lzw"),
    "npy": np.save,
}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("kind", PIXELS)
def test_every_kind_of_image_gives_the_same_mask(tmp_path, kind, suffix):
    WRITERS[suffix](path := tmp_path / f"mask.{suffix}", PIXELS[kind])
    assert np.array_equal(planelearn.read_mask(path), BOX)
    assert np.array_equal(planelearn.read_mask(path, invert=True), ~BOX)
    if kind != "grey":  # which has no background of 0
        assert np.array_equal(read_labels(path) != 0, BOX)


@pytest.mark.parametrize("dtype", [np.int64, np.uint32, np.float64, np.float16, ">i2"])
def test_tiffs_of_every_type_are_read(tmp_path, dtype):
    tifffile.imwrite(path := tmp_path / "mask.tif", BOX.astype(dtype), tile=(16, 16))
    assert np.array_equal(planelearn.read_mask(path), BOX)


@pytest.mark.parametrize(("mode", "compression"), [("1", "group4"), ("CMYK", None), ("P", None)])
def test_pillows_tiffs_are_read(tmp_path, mode, compression):
    Image.fromarray(BOX).convert(mode).save(path := tmp_path / "m.tif", compression=compression)
    assert np.array_equal(planelearn.read_mask(path), BOX)


@pytest.mark.parametrize("suffix", ["png", "tif", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_an_image_is_read_as_a_viewer_shows_it(tmp_path, orientation, suffix):
    image = Image.fromarray(np.uint8(255 * BOX))
    image.getexif()[274] = orientation
    image.save(path := tmp_path / f"mask.{suffix}", exif=image.getexif(), lossless=True)
    assert np.array_equal(planelearn.read_mask(path), np.array(ImageOps.exif_transpose(image)) > 0)


@pytest.mark.parametrize(
    ("levels", "speck", "where"),
    [
        ((10, 100), 255, np.s_[0, 0]),
        ((10, 100), 60_000, np.s_[:4, :4]),
        ((10, 100), 255, np.s_[::4, ::4]),
        ((150, 200), 0, np.s_[25, 25]),
        ((0, 1), 255, np.s_[0, 0]),
    ],
)
@pytest.mark.parametrize("noise", [0, 1])
def test_a_speck_sets_no_threshold(tmp_path, levels, speck, where, noise):
    values = np.take(levels, BOX) + noise * np.random.default_rng(0).random(BOX.shape) / 5
    expected = BOX.copy()
    values[where], expected[where] = speck, speck > 0
    np.save(path := tmp_path / "mask.npy", values)
    with pytest.warns(UserWarning, match="--threshold sets another"):
        assert np.array_equal(planelearn.read_mask(path), expected)


def test_a_void_value_is_hinted_at_and_can_be_ignored(tmp_path):
    voc = paletted(np.where(TOP, 255, BOX), *[(0, 0, 0)] + [(128, 0, 0)] * 254, (224, 224, 192))
    for image in (voc, Image.fromarray(np.array(voc))):
        image.save(path := tmp_path / "mask.png")
        for read in (planelearn.read_mask, read_labels):
            with pytest.warns(UserWarning, match="--ignore 255"):
                assert np.array_equal(read(path) > 0, BOX | TOP)
            mask = read(path, ignore=255)
            assert np.array_equal(mask.filled(), BOX) and np.array_equal(mask.mask, TOP)


@pytest.mark.parametrize("void", [-9999, np.nan, np.finfo(np.float32).min])
def test_no_data_is_in_neither_class(tmp_path, void):
    tags = [
        (42113, "s", 0, f"{void:.9g}"),
        (33550, "d", 3, (1, 1, 0)),
        (34735, "H", 4, (1, 1, 0, 0)),
    ]
    tifffile.imwrite(
        path := tmp_path / "m.tif", np.float32(np.where(TOP, void, BOX)), extratags=tags
    )
    with pytest.warns(UserWarning, match="fitted in pixels"):
        mask = planelearn.read_mask(path, invert=True)
    assert np.array_equal(mask.filled(), ~BOX & ~TOP) and np.array_equal(mask.mask, TOP)


def test_a_background_that_is_tagged_as_no_data_is_still_the_background(tmp_path):
    tifffile.imwrite(path := tmp_path / "m.tif", np.uint8(BOX), extratags=[(42113, "s", 0, "0")])
    with pytest.warns(UserWarning, match="read as the background"):
        assert planelearn.read_mask(path).tolist() == BOX.tolist()


@pytest.mark.parametrize("suffix", ["png", "tif", "gif"])
def test_black_is_the_background_whatever_its_index(tmp_path, suffix):
    paletted(~BOX, (255, 0, 0), (0, 0, 0)).save(path := tmp_path / f"mask.{suffix}")
    assert np.array_equal(read_labels(path), 0xFF0000 * BOX)
    assert np.array_equal(planelearn.read_mask(path), BOX)


def test_instance_labels_are_all_positive(tmp_path):
    labels = BOX * (1 + np.arange(80) // 3) ** 2
    np.save(path := tmp_path / "mask.npy", labels)
    assert np.array_equal(planelearn.read_mask(path), BOX)
    assert np.array_equal(planelearn.read_mask(path, threshold=100), labels > 100)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_that_is_cut_short_is_named(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"mask.{suffix}", PIXELS["rgb"])
    whole = path.read_bytes()
    for length in (6, 60, len(whole) * 2 // 3):
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match=r"mask\..* is (damaged|not an image)"):
            planelearn.read_mask(path)


def test_what_is_not_one_mask_is_refused(tmp_path):
    def refusal(name, write):
        write(tmp_path / name)
        with pytest.raises(ValueError) as caught:
            planelearn.read_mask(tmp_path / name)
        return str(caught.value)

    assert "5 pages" in refusal("a.tif", lambda p: tifffile.imwrite(p, np.zeros((5, 9, 9))))
    assert "a table" in refusal("b.npy", lambda p: np.save(p, np.zeros((100, 3))))
    assert "no data" in refusal("c.npy", lambda p: np.save(p, BOX * np.nan))
    assert "too many" in refusal("d.png", Image.new("1", (7000, 7000)).save)
    assert "too many" in refusal("e.tif", Image.new("1", (7000, 7000)).save)


def grey_png(values, bits, clear=None):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    digits = (values[..., None] >> np.arange(bits)[::-1] & 1).reshape(len(values), -1)
    rows = np.c_[np.zeros(len(values), np.uint8), np.packbits(digits, axis=1)]
    parts = [chunk(b"IHDR", struct.pack(">IIBBBBB", *values.shape[::-1], bits, 0, 0, 0, 0))]
    parts += [] if clear is None else [chunk(b"tRNS", struct.pack(">H", clear))]
    parts += [chunk(b"IDAT", zlib.compress(rows.tobytes())), chunk(b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


@pytest.mark.parametrize("bits", [1, 2, 4, 8, 16])
def test_a_transparent_grey_is_the_background(tmp_path, bits):
    (path := tmp_path / "mask.png").write_bytes(grey_png(~BOX * (2**bits - 1), bits, 2**bits - 1))
    assert np.array_equal(planelearn.read_mask(path), BOX)
    assert np.array_equal(read_labels(path) != 0, BOX)


def test_a_transparent_colour_is_the_background(tmp_path):
    white = Image.fromarray(stacked(*[255 * ~BOX] * 3))
    white.save(path := tmp_path / "mask.png", transparency=(255, 255, 255))
    assert np.array_equal(planelearn.read_mask(path), BOX)


LABELS = 2 * BOX + 3 * TOP


@pytest.mark.parametrize(
    "content",
    [
        grey_png(LABELS, 2),
        grey_png(LABELS, 4),
        b"P5 80 60 7\n" + np.uint8(LABELS).tobytes(),
        b"P5 80 60 1000\n" + LABELS.astype(">u2").tobytes(),
        b"P2 80 60 3\n" + " ".join(map(str, LABELS.flat)).encode(),
    ],
    ids=["2 bits", "4 bits", "pgm", "wide pgm", "plain pgm"],
)
def test_labels_of_few_bits_keep_their_stored_values(tmp_path, content):
    (path := tmp_path / "mask").write_bytes(content)
    assert np.array_equal(read_labels(path), LABELS)


@pytest.mark.parametrize("layout", ["thumbnail first", "thumbnail last", "under it", "with a mask"])
def test_only_a_tiffs_full_image_is_read(tmp_path, layout):
    full, small = (np.uint8(BOX), {}), (np.uint8(BOX[::4, ::4]), {"subfiletype": 1})
    pages = {
        "thumbnail first": [small, full],
        "thumbnail last": [full, small],
        "under it": [(small[0], small[1] | {"subifds": 1}), full],
        "with a mask": [full, (np.ones_like(BOX), {"subfiletype": 4, "photometric": 4})],
    }
    with tifffile.TiffWriter(path := tmp_path / "mask.tif") as file:
        for values, options in pages[layout]:
            file.write(values, metadata=None, **options)
    assert np.array_equal(planelearn.read_mask(path), BOX)
