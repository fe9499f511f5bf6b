"""The pretrained detector, for real. `make test-vision` runs this file; `make test` does not, as PyTorch is large."""

import io

from PIL import Image
from skimage import data

from annotations.models import Unit
from tests.crowdtruth.conftest import step  # noqa: F401


def test_the_detector_finds_a_cat_and_units_can_be_filtered_by_it(lab, step):  # noqa: F811
    files = {}
    for name in ("chelsea", "coffee"):
        Image.fromarray(getattr(data, name)()).save(out := io.BytesIO(), "PNG")
        files[f"{name}.png"] = out.getvalue()
    step("files", files)
    assert "cup" in step("objects")["notes"][0]
    assert [row["name"] for row in lab.api().get(lab.api_url("units/?finding=cat")).json()["results"]] == ["chelsea"]
    left, top, right, bottom = Unit.objects.get(name="chelsea").findings.get(name="cat").detail[0]["box"]
    assert left < 0.5 < right
    assert top < 0.5 < bottom
