import json

import numpy as np
import pytest
import shapely
from command import planelearn as command
from PIL import Image
from pycocotools.coco import COCO

import planelearn
from planelearn.io.annotations import Annotated, as_coco

ROW, COLUMN = np.indices((70, 110))
LABELS = np.zeros(ROW.shape, np.uint8)
LABELS[np.hypot(ROW - 30, COLUMN - 30) < 15] = 1
LABELS[(ROW > 55) & (COLUMN > 80)] = 2  # in a corner of the frame
LABELS[np.hypot(ROW, (COLUMN - 80) / 2) < 9] = 3  # cut by it
LABELS[60, 10], LABELS[64, 20:30] = 4, 5


@pytest.fixture
def masks(tmp_path):
    (tmp_path / "masks").mkdir()
    for name, values in (("a.png", LABELS), ("c.TIF", LABELS.T)):
        Image.fromarray(values).save(tmp_path / "masks" / name)
    (tmp_path / "masks/notes.txt").write_text("not an image")
    return tmp_path


def test_pycocotools_draws_the_objects_back_and_a_bad_file_loses_no_other(masks):
    (masks / "masks/b.png").write_text("not an image")
    done = command("annotate", "masks", "--shape", "convex", "-o", "c.json", status=1, cwd=masks)
    assert "b.png is not an image" in done.stderr
    coco = COCO(masks / "c.json")
    assert [image["file_name"] for image in coco.imgs.values()] == ["a.png", "c.TIF"]
    assert len(coco.anns) == 10
    for one in coco.anns.values():
        truth = one["label"] == (LABELS if one["image_id"] == 1 else LABELS.T)
        drawn = coco.annToMask(one) > 0
        assert (drawn & truth).sum() >= 0.98 * (drawn | truth).sum(), one
        x, y, width, height = one["bbox"]
        assert min(x, y) >= 0 and x + width <= truth.shape[1] and y + height <= truth.shape[0]


def test_yolo_and_geojson_have_the_same_polygons_within_the_frame(masks):
    for form in ("yolo", "geojson"):
        command("annotate", "masks", "--format", form, "-o", "out", cwd=masks)
    features = json.loads((masks / "out/a.geojson").read_text())["features"]
    lines = (masks / "out/a.txt").read_text().splitlines()
    assert len(lines) == 5
    for line, feature in zip(lines, features, strict=True):
        shares = np.array(line.split()[1:], float).reshape(-1, 2)
        assert line.startswith("0 ") and shares.min() >= 0 and shares.max() <= 1
        polygon = shapely.geometry.shape(feature["geometry"])
        assert polygon.exterior.is_ccw
        assert polygon.hausdorff_distance(shapely.Polygon(shares * (110, 70))) < 1e-3
        wrong = shapely.intersects_xy(polygon, COLUMN + 0.5, ROW + 0.5)
        wrong ^= feature["properties"]["label"] == LABELS
        assert wrong.sum() == feature["properties"]["errors"] <= 20


def test_a_binary_mask_is_split_on_request_and_with_a_hint():
    with pytest.warns(UserWarning, match="5 pieces; --components"):
        assert list(planelearn.fit_objects(LABELS > 0, "convex")) == [1]
    fits = planelearn.fit_objects(LABELS > 0, "convex", components=True)
    assert [fit.errors for fit in fits.values()] == [0] * 5


@pytest.mark.parametrize("others", [0, 4])
def test_an_object_on_the_border_grows_no_spike(others):
    labels = np.zeros((40, 60), int)
    labels[:9, 20:31], labels[9:11, 22:29] = 1, 1
    labels[30, 3 : 3 + others] = 2 + np.arange(others)
    for shape in ("triangle", "4-gon"):
        fit = planelearn.fit_objects(labels, shape)[1]
        assert shapely.Polygon(fit.vertices).area < 1.7 * (labels == 1).sum()
        pixels = np.argwhere(labels >= 0)[:, ::-1]
        assert fit.errors == (fit.predict(pixels) != (labels == 1).ravel()).sum()


def test_a_rectangle_lies_on_the_edges_of_its_pixels():
    image = Annotated("a", *LABELS.shape, planelearn.fit_objects(LABELS, "rectangle"))
    assert as_coco([image])["annotations"][1]["bbox"] == [81, 56, 29, 14]
