import pandas as pd
import pytest

from annotations.models import Benchmark
from tests.browsing import scrolls_sideways, serious_findings

pytestmark = pytest.mark.usefixtures("background_tasks")


def test_she_exports_her_labels_and_brings_them_back_as_gold(lab, visit, tmp_path):
    day, _ = days = lab.days(2)
    lab.answer(lab.job(days), lab.admin, day, [[600, 660]])
    page = visit(lab.admin, lab.url())
    page.get_by_role("link", name="Export").click()
    page.locator("input[value=intervals]").check()
    assert serious_findings(page) == []
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download", exact=True).click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert pd.read_csv(path)["label"].tolist() == ["idle", "active", "idle", "unanswered"]
    assert "Workers left out" in page.inner_text("main")

    path.write_text(path.read_text().replace("Kettle", "Wasserkocher"))
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("link", name="Data", exact=True).click()
    page.get_by_role("link", name="Import labels").click()
    page.get_by_label("Choose files").set_input_files(path)
    page.get_by_role("combobox", name="Wasserkocher").select_option(label="Kettle")
    assert (serious_findings(page), scrolls_sideways(page)) == ([], False)
    page.get_by_label("Import as").select_option("gold")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="See the benchmarks").wait_for()
    assert Benchmark.objects.get(current=True).pinned == {"active": [[600, 660]]}
