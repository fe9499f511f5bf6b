import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from playwright.sync_api import expect

from annotations import runner, storage
from annotations.models import Project, Task
from crowdtruth.models import Recruitment
from crowdtruth.privacy import deletion
from tests.furnished import all_rows, furnish
from tests.lab import Lab

NOT_IN_PROJECTS = {"Identity", "SignInLink", "Tally", "Token", "User", "User_groups", "User_user_permissions"}


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def delete(lab, name):
    return lab.api().post(lab.api_url("deletion/"), {"name": name})


def stored():
    rows = {table: rows for table, rows in all_rows().items() if table.partition(".")[2] not in NOT_IN_PROJECTS}
    return rows, sorted(storage.names(""))


def test_everything_of_the_project_goes_and_nothing_of_another(lab, monkeypatch):
    monkeypatch.setattr(deletion, "DELETED_AT_ONCE", 2)
    monkeypatch.setattr(deletion, "FOUND_AT_ONCE", 5)
    furnish(lab)
    before = stored()
    assert [table for table, rows in before[0].items() if not rows] == []
    assert {name.partition("/")[0] for name in before[1]} == {"units", "uploads", "exports"}
    doomed = Lab("Doomed")
    made = furnish(doomed)

    assert "give its name" in delete(doomed, "Lab").json()["detail"]
    assert delete(doomed, " Doomed ").status_code == 202
    assert doomed.client().get(doomed.url()).status_code == 404
    assert [made.visitor.get(path).status_code for path in (made.link, "/taking-part/")] == [404, 302]
    lab.run_tasks()
    assert stored() == before
    users = {user["id"] for user in all_rows()["annotations.User"]}
    assert (made.ann.user_id in users, made.participant.worker.user_id in users) == (True, False)


def test_deleting_waits_for_work_in_progress_and_goes_on_after_a_failure(lab, monkeypatch):
    busy = Task.objects.create(project=lab.project, title="Import", state="running", group="import")
    delete(lab, "Lab")
    runner.drain("slow")
    default_storage.save(f"units/{lab.project.pk}/late.jpg", ContentFile(b"late"))
    Task.objects.filter(pk=busy.pk).update(state="done")
    with monkeypatch.context() as broken:
        broken.setattr(storage, "delete_folder", lambda folder: 1 / 0)
        for _ in range(runner.MOST_ATTEMPTS + 1):
            Task.objects.update(due=busy.due)
            runner._run_one(Task.objects.all())
    assert Project.objects.exists()
    lab.run_tasks()
    assert (Project.objects.exists(), storage.names("")) == (False, [])


def test_a_project_with_a_study_on_prolific_stays(lab):
    Recruitment.objects.create(job=lab.job(lab.days(1)), platform="prolific", activity=lab.activity)
    assert "still offered on Prolific" in delete(lab, "Lab").json()["detail"]


def test_the_settings_page_asks_for_the_name(lab, visit):
    page = visit(lab.admin, lab.url("settings/"))
    for name, outcome in (("Wrong", "give its name: Lab"), ("Lab", "Create a project to begin")):
        page.get_by_label("To confirm").fill(name)
        page.get_by_role("button", name="Delete this project").click()
        expect(page.get_by_text(outcome)).to_be_visible(timeout=30_000)
