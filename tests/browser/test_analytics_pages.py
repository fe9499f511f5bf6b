import re
from pathlib import Path

from playwright.sync_api import expect

from tests import browsing

SAID = {
    "ada": ["glad", "glad", "sad", "calm", "sad", "glad|calm"],
    "bob": ["glad", "glad", "sad", "calm", "sad", "calm"],
    "cat": ["glad", "calm", "sad", "calm", "sad", "sad"],
    "odd": ["cross"] * 6,
}
ROWS = [f"u{n},{name},{answer},Sentence {n}" for name, said in SAID.items() for n, answer in enumerate(said)]
expect.set_options(timeout=60_000)


def chart(page, title):
    figure = page.locator("figure.chart", has=page.get_by_text(title, exact=True).and_(page.locator("strong")))
    figure.locator("svg").wait_for()
    figure.scroll_into_view_if_needed()
    return figure


def rows(page):
    return page.locator("main table tbody tr")


def test_from_a_file_of_results_to_single_judgments(lab, visit, background_tasks, tmp_path):
    (tmp_path / "moods.csv").write_text("\n".join(["clip,worker,mood,text", *ROWS]))
    page = visit(lab.admin, lab.url("results/"))
    page.locator("input[type=file]").first.set_input_files(tmp_path / "moods.csv")
    expect(page.get_by_role("alert")).to_contain_text("no unit column")
    page.get_by_label("Unit column").select_option("clip")
    page.get_by_role("button", name="Preview again").click()
    expect(page.get_by_label("Separator between labels")).to_contain_text("As the file shows (Bars: A|B)")
    assert browsing.serious_findings(page) == []
    page.get_by_role("button", name="Import as a job").click()
    page.get_by_role("link", name="See the analytics").click()
    expect(rows(page).first).to_contain_text(re.compile(r"u5\s*Sentence 5\s*calm 2"))

    # A click on a bar filters the table, and a drag filters further.
    labels = chart(page, "Labels picked")
    name = labels.locator("svg").get_by_text("calm").bounding_box()
    page.mouse.click(name["x"] + name["width"] + 30, name["y"] + name["height"] / 2)
    expect(rows(page)).to_have_count(3)
    plot = chart(page, "Unit quality").locator("svg").bounding_box()
    page.mouse.move(plot["x"] + 70, plot["y"] + 100)
    page.mouse.down()
    page.mouse.move(plot["x"] + 0.8 * plot["width"], plot["y"] + 100, steps=4)
    page.mouse.up()
    expect(rows(page)).to_have_count(2)

    for kind, content in {"SVG": "<svg", "CSV": '"u1"'}.items():
        with page.expect_download() as download:
            chart(page, "Quality against clarity").get_by_role("button", name=kind).click()
        assert content in Path(download.value.path()).read_text(encoding="utf-8")

    page.get_by_role("link", name="u5").click()
    expect(rows(page)).to_have_count(2)
    page.get_by_role("link", name="Undo: Picked calm").click()
    expect(rows(page)).to_have_count(4)
    assert browsing.serious_findings(page) == []

    page.goto(lab.url("analytics/workers/"))
    expect(rows(page).first).to_contain_text(re.compile(r"odd\s*Likely spam\s*Disagrees"))
    rows(page).first.get_by_role("checkbox").check()
    page.get_by_role("button", name="Measure without the ticked workers").click()
    expect(rows(page)).to_have_count(3)

    page.get_by_role("navigation", name="Sections").get_by_role("link", name="Labels").click()
    for label in ("glad", "calm"):
        page.locator(f"input[value={label}]").check()
    page.get_by_label("Name of the merged label").fill("fine")
    page.get_by_role("button", name="Merge the ticked labels").click()
    expect(rows(page).first).to_contain_text("fine")
    expect(page.get_by_role("link", name="Undo: Without odd")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 800})
    assert not browsing.scrolls_sideways(page)
