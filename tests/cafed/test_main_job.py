"""The main job as a new user does it, in a browser, on a site that was started the way users start it."""

from contextlib import ExitStack

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests import services
from tests.browser.workbench.annotator import Annotator
from tests.lab import PASSWORD
from tests.meter_files import meter_csv

expect.set_options(timeout=60_000)


@pytest.fixture
def site(request, tmp_path, settings):
    """The setup that the rest of the tests run on."""
    with ExitStack() as stack:
        if settings.REDIS_URL:
            servers = map(request.getfixturevalue, ["postgres_url", "redis_url"])
            yield stack.enter_context(services.full_setup(tmp_path, *servers))
        else:
            yield stack.enter_context(services.embedded_setup(tmp_path))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first.click()


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def label(page, *answers):
    """Press "Start labelling", and paint one stretch on each day; None is idle all day."""
    press(page, "Start labelling")
    press(page, "Got it")
    annotator = Annotator(page)
    for done, stretch in enumerate(answers, 1):
        annotator.settle()
        annotator.drag(*stretch) if stretch else press(page, "Idle all day")
        press(page, "Submit")
        annotator.sees("#done", f"{done} done")


def until(page, path, found):
    """Results come from background tasks, so ask the API until they are there."""
    return services.wait_for(lambda: found(page.request.get(f"/api/v1/projects/1/{path}").json()), what=path)


def download_minutes(page):
    """The labelled minutes of the export that the page offers first."""
    page.goto("/projects/1/exports/")
    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download(timeout=60_000) as download:
        page.get_by_role("link", name="Download", exact=True).click(timeout=60_000)
    minutes = pd.read_csv(download.value.path())
    assert not minutes.duplicated(["channel", "time"]).any()
    return minutes[minutes["label"] != "unanswered"]


def test_from_a_meter_file_to_trusted_labels(site, new_page):
    admin = new_page(site.address)
    sign_up(admin, site.printed(r"one-time link: (\S+)"), "founder")
    admin.get_by_label("Name").fill("Kettles")
    press(admin, "Create project")

    file = {"name": "house.csv", "mimeType": "text/csv", "buffer": meter_csv().encode()}
    admin.get_by_label("Choose files").set_input_files(file)
    expect(admin.get_by_role("img", name="Kettle")).to_be_visible()
    press(admin, "Import")
    label(admin, (600.5, 659.5))
    judgment = until(admin, "judgments/", lambda reply: reply["results"])[0]
    assert judgment["answers"] == {"active": [[600, 660]]}
    assert judgment["panel_moves"] > 0

    alone = download_minutes(admin)
    assert alone["label"].tolist() == ["idle"] * 600 + ["active"] * 60 + ["idle"] * 780
    assert alone["share"].tolist() == [0] * 600 + [1] * 60 + [0] * 780
    assert alone["watts"].iloc[600] == 2000

    admin.goto("/projects/1/units/?q=Kettle")
    admin.locator(f"input[name=units][value='{judgment['unit']}']").check()
    admin.get_by_label("Difficulty").select_option("easy")
    press(admin, "Mark as benchmarks")
    expect(admin.get_by_role("cell", name="Easy")).to_be_visible()

    for name, role, answers in [("sage", "expert", [(600.5, 659.5)] * 2), ("idler", "annotator", [None, None])]:
        admin.goto("/projects/1/invitations/")
        admin.get_by_label("Role").select_option(role)
        press(admin, "Make a link")
        expect(admin.get_by_label("Invitation link")).to_be_visible()
        page = new_page(site.address)
        sign_up(page, admin.get_by_label("Invitation link").input_value(), name)
        label(page, *answers)
        until(admin, "gold/", lambda reply: reply["results"][0]["gold"] and not reply["updating"])

    scores = until(admin, "scores/", lambda reply: not reply["updating"] and reply["results"])
    assert {row["name"]: row["f1"] for row in scores} == {"founder": 1, "sage": 1, "idler": 0}
    admin.goto(f"/projects/1/units/{judgment['unit']}/")
    expect(admin.locator("[data-stack]").first).to_contain_text("idler")

    admin.goto("/projects/1/workers/")
    admin.get_by_role("row", name="idler").get_by_role("checkbox").check()
    press(admin, "Ban")
    expect(admin.get_by_role("row", name="idler")).to_contain_text("Banned")
    units = until(admin, "jobs/1/consensus/", lambda reply: not reply["updating"] and reply["results"])
    assert sorted((row["judgments"], row["label"]) for row in units) == [(1, [[600, 660]]), (2, [[600, 660]])]
    trusted = download_minutes(admin).groupby("label")["share"].agg(["size", "mean"])
    assert trusted.to_numpy().tolist() == [[2 * 60, 1], [2 * 1380, 0]]
    assert "Traceback" not in site.log.read_text()
