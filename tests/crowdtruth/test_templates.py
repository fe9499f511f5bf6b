import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.dispatch import next_turn
from annotations.models import Assignment, Judgment, Template
from crowdtruth.library import LIBRARY, adopt
from tests.lab import Lab
from tests.specimens import sentence

TAGS = [{"name": "words", "kind": "tags", "prompt": "Wörter?"}]
PLAIN = {"name": "Plain", "medium": "text", "needs": [], "instructions": "Say “it”.\nBriefly.", "questions": TAGS}


def edit(lab, template, **changes):
    return lab.api().patch(lab.api_url(f"templates/{template.pk}/"), changes)


def upload(lab, data, name="saved.json"):
    return lab.api().post(lab.api_url("templates/import/"), {"file": SimpleUploadedFile(name, data)}, "multipart")


def test_a_library_template_is_copied_through_the_api_under_a_name_of_its_own(lab):
    [listed] = [each for each in lab.api().get(lab.api_url("templates/library/")).json() if each["name"] == "RelEx"]
    made = lab.api().post(lab.api_url("templates/"), listed | {"library": "RelEx"})
    copy = Template.objects.get(pk=made.json()["id"])
    assert (copy.questions, copy.activity.inputs) == (LIBRARY["RelEx"]["questions"], {"library": "RelEx"})
    again = lab.api().post(lab.api_url("templates/"), listed)
    assert (again.status_code, "another name" in again.json()["detail"]) == (409, True)


def test_an_edit_changes_a_template_until_it_is_handed_out_and_then_makes_a_version(lab):
    template = lab.ask(*TAGS)
    job = lab.job(lab.texts(1), template)
    assert edit(lab, template, instructions="First").json()["id"] == template.pk
    next_turn(job, lab.member("worker"))
    assert edit(lab, template, instructions="First").json()["id"] == template.pk

    second = edit(lab, template, instructions="Second").json()
    third = edit(lab, template, instructions="Third").json()
    assert (second["version"], third["version"], third["questions"]) == (2, 3, TAGS)
    assert edit(lab, Template.objects.get(pk=second["id"]), instructions="Fourth").json()["version"] == 4
    assert Template.objects.get(jobs=job).instructions == "First"


def test_gold_freezes_a_template_and_a_job_keeps_one_that_fits_its_units(lab):
    pinned, used = lab.ask(*TAGS), lab.ask(*TAGS)
    lab.benchmark(lab.texts(1), {"words": ["cat"]}, pinned)
    lab.job(lab.texts(1), used)
    assert edit(lab, pinned, instructions="New").json()["version"] == 2
    assert edit(lab, used, needs=["event"]).json()["version"] == 2
    for each in (pinned, used):
        assert lab.api().delete(lab.api_url(f"templates/{each.pk}/")).status_code == 409
    assert lab.api().delete(lab.api_url(f"templates/{lab.ask(*TAGS).pk}/")).status_code == 204


def test_a_faulty_edit_changes_nothing(lab):
    template = lab.ask(*TAGS)
    assert "needs the medium image" in edit(lab, template, questions=[TAGS[0] | {"kind": "boxes"}]).json()["detail"]
    assert edit(lab, template, name="Power curve").status_code == 409
    assert Template.objects.get(pk=template.pk).questions == TAGS


def test_an_export_imports_into_another_project_and_never_replaces_a_template(lab):
    exported = lab.api().get(lab.api_url(f"templates/{adopt(lab.activity, 'LocEx').pk}/export/"))
    assert exported["Content-Disposition"] == 'attachment; filename="locex.json"'
    other = Lab("Other")
    first = upload(other, exported.content).json()
    assert first == {"id": first["id"], "name": "LocEx", "version": 1, **LIBRARY["LocEx"]}
    assert upload(other, json.dumps(first).encode()).json() == first
    changed = json.dumps(first | {"instructions": ""}).encode()
    assert [upload(other, changed).json()["name"] for _ in range(2)] == ["LocEx (copy)", "LocEx (copy 2)"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(lab, encoding):
    saved = json.dumps(PLAIN, ensure_ascii=False, indent=2).replace("\n", "\r\n").encode(encoding)
    assert upload(lab, saved).json().items() >= PLAIN.items()


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b'{"medium": "text",\n}', "line"),
        (b"[]", "must hold one template"),
        (b" " * 2_000_001, "at most 2,000,000 bytes"),
        (b'{"questions": ' + b"[" * 1000 + b"]" * 1000 + b"}", "cannot be stored"),
        (json.dumps(PLAIN | {"css": "p {}"}).encode(), "no setting 'css'"),
    ],
    ids=["comma", "list", "large", "deep", "css"],
)
def test_a_bad_file_is_refused_with_its_cause(lab, data, says):
    reply = upload(lab, data)
    assert reply.status_code == 400
    assert says in reply.json()["detail"]


def test_a_preview_takes_a_unit_that_fits_and_stores_nothing(lab):
    fitting, bare = sentence(lab, "It fell.", event="fell"), sentence(lab, "Nothing.")
    template, client = adopt(lab.activity, "EventEx"), lab.client()
    url = lab.url(f"templates/{template.pk}/preview/")
    for query in ({}, {"unit": fitting.pk}):
        assert client.get(url, query).context["preview"]["unit"]["content"] == fitting.content
    assert b"needs event" in client.get(url, {"unit": bare.pk}).content
    assert client.get(url, {"unit": Lab("Other").texts(1)[0].pk}).status_code == 404
    draft = lab.api().post(lab.api_url("templates/preview/"), LIBRARY["RelEx"] | {"instructions": "<script>"}).json()
    assert (draft["unit"], draft["instructions_html"]) == (None, "<p>&lt;script&gt;</p>\n")
    assert (Assignment.objects.count(), Judgment.objects.count(), lab.project.templates.count()) == (0, 0, 2)


def test_only_researchers_of_the_project_reach_templates(lab):
    expert, outsider, pk = lab.member("expert", "expert"), Lab("Other").admin, lab.template.pk
    for worker, status in ((expert, 403), (outsider, 404)):
        for path in ("", "new/", f"{pk}/", f"{pk}/preview/"):
            assert lab.client(worker).get(lab.url(f"templates/{path}")).status_code == status
        assert lab.api(worker).get(lab.api_url(f"templates/{pk}/export/")).status_code == status
        assert lab.api(worker).post(lab.api_url("templates/"), PLAIN).status_code == status
