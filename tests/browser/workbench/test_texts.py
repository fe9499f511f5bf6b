from playwright.sync_api import expect

from crowdtruth.library import adopt
from tests.browser.workbench.annotator import newest
from tests.browsing import scrolls_sideways, serious_findings
from tests.specimens import place, sentence

MIXED = "👩‍⚕️ Zoe\u0308's chronic kidney disease 🌷 needs <b>low</b> dose aspirin, 每日服用。"
HEBREW = "אתמול נפתח גשר חדש בנמל חיפה"


def word(ann, text):
    box = ann.page.locator(".word").get_by_text(text, exact=True).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_terms_are_completed_by_pointer_and_by_keyboard_at_the_right_code_points(bench, lab):
    units = [sentence(lab, MIXED, term1="kidney disease", term2="aspirin") for _ in range(3)]
    ann = bench(lab.job(units, adopt(lab.activity, "FactSpan")))
    ann.sees(".passage", MIXED)
    ann.sees(".question >> nth=0", "Is “kidney disease” a complete term?")
    expect(ann.page.locator(".marking:visible")).to_have_count(0)
    ann.keys("2", "Enter")
    ann.sees("#status", "“kidney disease” is part of")
    ann.page.mouse.click(*word(ann, "chronic"))
    ann.page.get_by_label("no").nth(1).check()
    ann.drag_between(word(ann, "dose"), word(ann, "low"))
    for sign in ("<", "b", ">"):
        ann.page.locator(".word.picked").get_by_text(sign, exact=True).click()
    ann.page.locator(".word.picked").get_by_text("/").click()
    ann.page.reload()
    ann.sees("#status", "restored")
    assert serious_findings(ann.page) == []
    ann.submit()
    assert newest().answers == {
        "term1_complete": ["no"],
        "term1": [place(MIXED, "chronic kidney disease")],
        "term2_complete": ["no"],
        "term2": [place(MIXED, "low"), place(MIXED, "dose aspirin")],
    }

    ann.keys("1", "2", "ArrowRight", "ArrowRight", "ArrowRight", "Shift+ArrowRight")
    ann.submit()
    assert newest().answers["term2"] == [place(MIXED, "aspirin"), place(MIXED, "每日服用")]

    ann.keys("2", "ArrowLeft", "ArrowLeft", "Space")
    ann.sees(".chip", "chronic kidney disease")
    ann.page.get_by_label("yes").first.check()
    ann.page.get_by_label("yes").last.check()
    ann.submit()
    assert newest().answers == {"term1_complete": ["yes"], "term2_complete": ["yes"]}
    loaded = ann.page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    scripts = "".join(ann.page.request.get(url).text() for url in loaded if url.endswith(".js"))
    assert "passage" in scripts
    assert not [trace for trace in ("uplot", "playsInline", "Show the whole picture") if trace in scripts]


def test_right_to_left_words_and_a_long_list_on_a_phone(bench, lab):
    units = [sentence(lab, HEBREW, event="נפתח") for _ in range(2)]
    ann = bench(lab.job(units, adopt(lab.activity, "LocEx")), viewport={"width": 390, "height": 800}, has_touch=True)
    ann.page.get_by_label("yes").tap()
    assert word(ann, "אתמול")[0] > word(ann, "חיפה")[0]
    for each in ("בנמל", "חיפה"):
        ann.page.touchscreen.tap(*word(ann, each))
    ann.page.get_by_label("city").tap()
    assert not scrolls_sideways(ann.page)
    ann.submit()
    assert newest().answers["location"] == [place(HEBREW, "בנמל חיפה")]
    assert newest().answers["location_type"] == ["geographical: city"]

    ann.keys("1", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Space", "Tab", *"buil mil", "Enter", "3")
    ann.submit()
    assert newest().answers["location"] == [place(HEBREW, "גשר")]
    assert newest().answers["location_type"] == ["geographical: region", "building: military"]


def test_options_show_the_terms_and_store_the_constant_label(bench, lab):
    unit = sentence(lab, "Fever is caused by <i>flu</i>.", term1="Fever", term2="<i>flu</i>")
    ann = bench(lab.job([unit], adopt(lab.activity, "RelExDir")))
    ann.keys("1", "t", "4", "q")
    ann.page.get_by_label("<i>flu</i> causes Fever").check()
    ann.keys("Enter")
    ann.sees("#status", "“is a”")
    ann.keys("3")
    ann.submit()
    assert newest().answers == {
        "relations": ["causes", "is a"],
        "causes_direction": ["{term2} causes {term1}"],
        "is_a_direction": ["both ways"],
    }


def test_practice_shows_the_experts_words_also_where_the_worker_saw_none(bench, lab):
    text = "The bridge opened before dawn."
    unit, template = sentence(lab, text, event="opened"), adopt(lab.activity, "TimeEx")
    gold = {"has_time": "yes", "time": [place(text, "before dawn")], "time_type": ["before"]}
    lab.benchmark([unit], gold, template, practice=True)
    lab.run_tasks()
    ann = bench(lab.job([unit], template, purpose="practice"))
    ann.keys("2")
    ann.submit()
    ann.sees(".marking .expected", "“before dawn”")
    expect(ann.page.locator(".word.expert")).to_have_text(["before", "dawn"])
    ann.page.mouse.click(*word(ann, "bridge"))
    expect(ann.page.locator(".picked")).to_have_count(0)
