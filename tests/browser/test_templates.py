import json
import re

import pytest
from playwright.sync_api import expect

from annotations.models import Benchmark, Template
from crowdtruth.library import LIBRARY
from scoring.models import Settlement
from tests.browsing import scrolls_sideways, serious_findings
from tests.crowdtruth.test_library_jobs import CASES, TEXT, crowd, flowers
from tests.specimens import place


def sound(page):
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert not scrolls_sideways(page)
    page.set_viewport_size({"width": 1440, "height": 900})


def test_a_template_is_copied_edited_beside_its_preview_exported_and_imported(visit, lab, tmp_path):
    page = visit(lab.admin, lab.url("templates/"))
    sound(page)
    page.get_by_role("link", name="Try and copy EventEx").click()
    preview, first, second = (page.get_by_label(name, exact=True) for name in ("Preview", "Question 1", "Question 2"))
    expect(preview).to_contain_text("Does “opened” name an event?")
    first.get_by_label("Prompt").fill("Is {verb} <b>news</b>?")
    expect(preview).to_contain_text("must need a highlight or field named verb")
    first.get_by_label("Prompt").fill("Is {event} <b>news</b>?")
    first.get_by_label("Name in results").fill("news")
    first.get_by_label("Options").fill("yes\n maybe | Hard to say\n\nno")
    second.get_by_role("group", name="When its answer").get_by_label("maybe").check()
    page.get_by_label("Instructions").fill("**Read**\n<script>alert(1)</script>")
    page.get_by_role("button", name="Add a question").click()
    page.keyboard.type("Who?")
    page.get_by_label("Question 3", exact=True).get_by_label("Kind").select_option("spans")
    page.get_by_role("button", name="Up: question 3").click()
    expect(preview.locator("legend").nth(1)).to_have_text("Who?")
    expect(preview).to_contain_text("<script>alert(1)</script>")
    preview.get_by_label("maybe").check()
    preview.get_by_text("mayor").click()
    expect(preview.get_by_label("attack")).to_be_visible()
    expect(preview.locator("pre")).to_have_text('news: ["maybe"] question_3: [[4,9]]')
    sound(page)
    page.get_by_role("button", name="Save").click()

    with page.expect_download() as download:
        page.get_by_role("link", name="Export JSON").click()
    asked, types = LIBRARY["EventEx"]["questions"]
    expected = {"name": "EventEx", "medium": "text", "needs": ["event"]}
    expected["instructions"] = "**Read**\n<script>alert(1)</script>"
    expected["questions"] = [
        asked
        | {"name": "news", "prompt": "Is {event} <b>news</b>?"}
        | {"options": ["yes", "maybe", "no"], "hints": {"maybe": "Hard to say"}},
        {"name": "question_3", "kind": "spans", "prompt": "Who?"},
        types | {"when": {"question": "news", "is": ["yes", "maybe"]}},
    ]
    assert json.loads(download.value.path().read_text()) == expected

    page.goto(lab.url("templates/"))
    file = tmp_path / "mine.json"
    for text in ("{", json.dumps(expected | {"name": "Mine"})):
        file.write_text(text)
        page.get_by_label("Import JSON").set_input_files(file)
        expect(page.locator("main")).to_contain_text("not valid JSON" if text == "{" else "Export JSON")
    assert Template.objects.get(name="Mine").questions == expected["questions"]


def test_every_medium_has_a_sample_to_preview_on(visit, lab):
    page = visit(lab.admin, lab.url(f"templates/{lab.template.pk}/preview/"))
    page.get_by_role("button", name="Try to submit").click()
    expect(page.locator("#preview")).to_contain_text("Mark the active minutes")
    for name, part in (("FlowerEx", ".sheet img"), ("VidEventEx", ".lane")):
        page.goto(lab.url(f"templates/new/?library={name}"))
        expect(page.locator(part)).to_be_visible()


@pytest.mark.parametrize("name", CASES)
def test_an_expert_rules_on_the_unit_itself(visit, lab, name):
    make, question, answers = CASES[name]
    unit = make(lab)
    job = crowd(lab, name, [unit], answers)
    page = visit(lab.admin, lab.url(f"units/{unit.pk}/"))
    figure = page.locator(".card", has=page.locator(".marking")).first
    figure.get_by_role("button", name="Use this: annotator 0").hover()
    expect(figure.locator(".pointed").first).to_have_text(re.compile("Low|annotator 0"))
    figure.get_by_role("button", name="Use this: annotator 0").click()
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    sound(page)
    page.get_by_role("button", name="Pin as gold").click()
    expect(page.get_by_text("Pinned", exact=True)).to_be_visible()
    assert Benchmark.objects.get().pinned == answers[0]

    Benchmark.objects.all().delete()
    page = visit(lab.member("expert", "expert"), lab.url(f"jobs/{job.pk}/review/{unit.pk}/"))
    figure = page.locator(".card", has=page.locator(".marking")).first
    figure.get_by_role("button", name="Use this: annotator 0").click()
    figure.locator(".remove").first.click()
    if name == "FactSpan":
        figure.locator(".word", has_text="dose").click()
    elif name == "VidEventEx":
        figure.get_by_role("button", name="Nothing to mark").click()
    page.get_by_role("button", name="Settle").click()
    page.wait_for_url("**/review/")
    left = {"FactSpan": [place(TEXT, "dose aspirin")], "FlowerEx": flowers(0.7)["flowers"], "VidEventEx": []}
    assert Settlement.objects.get().answers[question] == left[name]
