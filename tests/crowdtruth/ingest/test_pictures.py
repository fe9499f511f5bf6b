import io
import zipfile

import numpy as np
import pytest
from PIL import Image
from skimage import data

from annotations.dispatch import next_turn
from annotations.models import Unit
from cafed.demo.drawings import picture as drawing
from crowdtruth.ingest import web


def saved(picture, format="PNG", **options):
    picture.save(out := io.BytesIO(), format, **options)
    return out.getvalue()


def plain(colour, size=(40, 30)):
    return saved(Image.new("RGB", size, colour))


def test_a_rotated_photo_is_stored_upright_without_its_metadata(lab, step):
    photo, exif = Image.new("RGB", (80, 40), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 20, 40))
    exif[0x0112], exif[0x013B] = 6, "The photographer"  # To be turned clockwise, which brings the left edge to the top.
    step("files", {"photo.jpg": saved(photo, "JPEG", exif=exif)})
    unit = lab.api().get(lab.api_url(f"units/{Unit.objects.get().pk}/")).json()
    served = Image.open(io.BytesIO(lab.api().get(unit["media"]).getvalue()))
    assert served.size == (unit["content"]["width"], unit["content"]["height"]) == (40, 80)
    assert served.getpixel((20, 5)) == pytest.approx((255, 0, 0), abs=8)
    assert not served.getexif()
    assert unit["features"]["colours"][0]["share"] == pytest.approx(0.75, abs=0.04)
    assert unit["features"]["histogram"]["blue"][-1] == pytest.approx(0.75, abs=0.04)


def test_annotators_do_not_see_a_files_name(lab, step):
    step("files", {"tulips/tulip-1.png": plain("red")})
    job = lab.job(Unit.objects.all(), lab.ask({"name": "words", "kind": "tags", "prompt": "What?"}, medium="image"))
    reply = lab.api(lab.member("ann")).post(lab.api_url(f"jobs/{job.pk}/next/"))
    assert reply.json()["assignment"]["unit"]["medium"] == "image"
    assert "tulip" not in reply.text


def test_faces_are_counted(lab, step):
    portrait = data.astronaut()[:256, 100:356]
    step(
        "files", {"two.png": saved(Image.fromarray(np.hstack([portrait] * 2))), "none.png": plain("white", (300, 300))}
    )
    assert {unit.name: unit.features["faces"] for unit in Unit.objects.all()} == {"two": 2, "none": 0}
    assert lab.api().get(lab.api_url("units/?max_faces=0")).json()["count"] == 1


def test_a_zip_goes_on_past_oversized_broken_and_repeated_pictures(step):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a-huge.png", saved(Image.new("1", (11_000, 11_000))))
        archive.writestr("b-cut.png", saved(drawing(1, flowers=2))[:900])
        for name in ("c-good.png", "d-again.png"):
            archive.writestr(name, plain("green"))
    result = step("files", {"pictures.zip": packed.getvalue()})
    assert (result["added"], result["known"]) == ({"picture": 1}, 1)
    assert ["million pixels" in result["problems"][0], "damaged" in result["problems"][1]] == [True, True]


def test_a_picture_is_served_only_to_those_who_may_see_it(lab, step):
    step("files", {"a.png": plain("red"), "b.png": plain("blue")})
    first, second = Unit.objects.order_by("pk")
    worker, outsider = lab.member("worker"), type(lab)("Other").admin
    next_turn(lab.job([first, second], lab.project.templates.get(name="FlowerEx")), worker)
    urls = [lab.api_url(f"media/{unit.hash}/") for unit in (first, second)]
    assert [lab.client(worker).get(url, headers={"Accept": "image/*"}).status_code for url in urls] == [200, 404]
    assert lab.client(outsider).get(urls[0]).status_code == 404
    assert type(lab.client())().get(urls[0]).status_code == 401


def test_a_classifier_from_a_few_examples_picks_the_pictures_worth_annotating(lab, step):
    step("files", {f"{n % 2}-{n}.png": saved(drawing(n, flowers=3 * (n % 2)).reduce(4)) for n in range(24)})
    yes, no = (list(Unit.objects.filter(name__startswith=f"{sort}-").values_list("pk", flat=True)) for sort in (1, 0))
    assert (
        "at least 4 examples"
        in lab.api().post(lab.api_url("ingests/classifier/"), {"name": "x", "yes": yes[:3], "no": no}).json()["detail"]
    )
    assert "F1 is 1.00, by 4-fold" in step("classifier", name="flowers", yes=yes[:6], no=no[:6])["notes"][0]
    assert {row["id"] for row in lab.api().get(lab.api_url("units/?finding=flowers")).json()["results"]} == set(yes)


def test_iiif_collections_manifests_and_images_of_both_versions(step, service):
    at = service.url
    canvas3 = {
        "label": {"none": ["p. 1"]},
        "items": [
            {
                "items": [
                    {"body": {"id": f"{at}/small.jpg", "service": [{"id": f"{at}/three", "type": "ImageService3"}]}}
                ]
            }
        ],
    }
    canvas2 = {"label": "f. 2", "images": [{"resource": {"@id": f"{at}/small.jpg", "service": {"@id": f"{at}/two"}}}]}
    service.routes |= {
        "/all": {"type": "Collection", "items": [{"id": f"{at}/{name}"} for name in ("all", "gone", "m3", "m2")]},
        "/m3": {"type": "Manifest", "label": {"nl": ["Kruidboek"], "en": ["Herbal"]}, "items": [canvas3]},
        "/m2": {"@type": "sc:Manifest", "label": "Atlas", "sequences": [{"canvases": [canvas2]}]},
        "/one/info.json": {"protocol": "http://iiif.io/api/image", "id": f"{at}/one", "type": "ImageService3"},
        "/three/full/max/0/default.jpg": plain("red"),
        "/two/full/full/0/default.jpg": plain("green"),
        "/one/full/max/0/default.jpg": plain("blue"),
    }
    assert step("iiif", url=f"{at}/all")["problems"] == [f"{at}/gone answered 404."]
    step("iiif", url=f"{at}/one/info.json")
    assert list(Unit.objects.order_by("pk").values_list("name", flat=True)) == ["Herbal, p. 1", "Atlas, f. 2", "one"]


def test_the_rijksmuseum_search_is_paged_and_followed_to_each_picture(step, service, monkeypatch):
    at = service.url
    monkeypatch.setattr(web, "RIJKSMUSEUM", f"{at}/search")
    first = {"orderedItems": [{"id": f"{at}/1"}, {"id": f"{at}/bare"}], "next": {"id": f"{at}/search?pageToken=x"}}
    service.routes["/search"] = lambda request: (
        {"orderedItems": [{"id": f"{at}/2"}, {"id": f"{at}/3"}]} if "pageToken" in request.query else first
    )
    service.routes["/bare"] = {}
    for number, colour in enumerate(["red", "green", "blue"], 1):
        names = [{"type": "Identifier", "content": "SK-1"}, {"type": "Name", "content": f"Tulips {number}"}]
        service.routes |= {
            f"/{number}": {"identified_by": names, "shows": [{"id": f"{at}/v{number}"}]},
            f"/v{number}": {"digitally_shown_by": [{"id": f"{at}/d{number}"}]},
            f"/d{number}": {"access_point": [{"id": f"{at}/{number}.jpg"}]},
            f"/{number}.jpg": plain(colour),
        }
    assert "no picture" in step("rijksmuseum", description="tulip & rose", most=3)["problems"][0]
    assert service.requests[0].query == {"description": "tulip & rose", "imageAvailable": "true"}
    assert list(Unit.objects.order_by("pk").values_list("name", flat=True)) == ["Tulips 1", "Tulips 2"]


def test_a_sliver_and_a_twelve_bit_scan_are_taken(step):
    scan = Image.fromarray(np.repeat([[0, 2000, 4000]], 20, axis=0).repeat(20, axis=1).astype(np.uint16))
    assert step("files", {"line.png": plain("red", (6000, 1)), "scan.tif": saved(scan, "TIFF")})["problems"] == []
    line, scan = (Image.open(unit.file) for unit in Unit.objects.order_by("name"))
    assert line.size == (2400, 1)
    assert [scan.getpixel((x, 10))[0] for x in (10, 30, 50)] == pytest.approx([0, 128, 255], abs=3)
