import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from prov.model import ProvDocument, ProvElement, ProvRelation

from annotations.models import Unit

PAGE = "<html><body><script>alert(1)</script><article><p>The ship sank. Nobody was hurt.</p></article></body></html>"


@pytest.fixture
def judgment(lab, step):
    """A corrected answer on a sentence of an uploaded page."""
    step("files", {"news.html": PAGE})
    sentence, worker = Unit.objects.get(name="Nobody was hurt."), lab.member("ada")
    job = lab.job([sentence], lab.ask({"name": "words", "kind": "tags", "prompt": "Words?"}))
    lab.answer(job, worker, sentence, {"words": ["first"]})
    corrected = lab.answer(job, worker, sentence, {"words": ["second"]})
    lab.run_tasks()
    return corrected


def test_a_result_leads_through_its_judgments_back_to_the_uploaded_file(lab, judgment):
    client = lab.client()
    result = client.get(lab.url(f"jobs/{judgment.job_id}/units/{judgment.unit_id}/provenance/")).context["steps"][0]
    steps = client.get(result.used[0]["url"]).context["steps"]
    assert [(each.sort, each.verb) for each in steps][:2] == [("judgment", "correct"), ("judgment", "answer")]
    assert [each.sort for each in steps][2:] == ["sentence", "paragraph", "article"]
    file = client.get(steps[-1].used[0]["url"])
    assert (file.getvalue().decode(), file["Content-Type"]) == (PAGE, "application/octet-stream")
    assert file["Content-Disposition"].startswith("attachment")
    assert lab.client(judgment.worker).get(steps[-1].used[0]["url"]).status_code == 403
    assert len(lab.api().get(lab.api_url(f"provenance/lineage/?judgment={judgment.pk}")).json()["steps"]) == len(steps)
    assert (
        client.get(lab.url(f"jobs/{judgment.job_id}/provenance/")).context["steps"][-1].used[0]["name"] == "news.html"
    )


def test_the_prov_package_reads_the_export_and_finds_a_path_from_the_result_to_the_upload(lab, judgment):
    text = lab.api().get(lab.api_url("provenance/")).getvalue().decode()
    document = ProvDocument.deserialize(content=text, format="json")
    elements = {each.identifier.localpart for each in document.get_records(ProvElement)}
    edges = [
        [value.localpart for _, value in each.formal_attributes[:2]] for each in document.get_records(ProvRelation)
    ]
    assert {end for edge in edges for end in edge} <= elements

    reached = {f"run-{judgment.job.runs.filter(topic='consensus').latest('pk').pk}"}
    while more := {to for source, to in edges if source in reached} - reached:
        reached |= more
    upload = judgment.unit.activity.inputs["upload"]
    assert {f"upload-{upload}", f"judgment-{judgment.supersedes_id}", judgment.worker.pseudonym} <= reached
    assert '"ada"' not in text


@pytest.mark.parametrize("folder", ["", "notes/"])
def test_a_sentence_leads_to_its_own_file_among_many(lab, step, folder):
    step("files", {f"{folder}{number}.txt": f"First of {number}. Last of {number}." for number in range(30)})
    sentence = Unit.objects.get(name="Last of 27.")
    [file] = lab.client().get(lab.url(f"units/{sentence.pk}/provenance/")).context["steps"][0].used
    assert lab.client().get(file["url"]).getvalue() == b"First of 27. Last of 27."


def test_imported_results_name_their_file_without_offering_it(lab):
    file = SimpleUploadedFile("said.csv", b"unit,worker,answer\n1,a,yes\n1,b,no\n")
    lab.api().post(lab.api_url("result-uploads/"), {"files": [file], "confirm": True}, format="multipart")
    lab.run_tasks()
    steps = lab.client().get(lab.url(f"units/{Unit.objects.get().pk}/provenance/")).context["steps"]
    assert steps[0].used == [{"name": "said.csv (not kept)", "url": ""}]
