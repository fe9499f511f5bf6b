import csv
import json
import mimetypes
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from django.contrib.staticfiles import finders
from django.template import Context, Template
from playwright.sync_api import expect

from frontend.charts import Axis, Chart, Series, histogram
from tests.frontend.gallery import CHARTS, NASTY

SITE = "http://127.0.0.1"


def render(text, **context):
    return Template("{% load charts %}" + text).render(Context(context))


def test_what_is_undefined_is_sent_as_null():
    times = pd.Series(pd.to_datetime(["2026-03-01", None]))
    series = Series("", times, np.array([[1, 2], [np.nan, 3]])[:, 0], low=pd.array([1, None]), high=range(2))
    (sent,) = json.loads(Chart("line", "", Axis(""), Axis(""), [series]).as_json())["series"]
    assert [sent[key] for key in ("x", "y", "low")] == [["2026-03-01T00:00:00", None], [1, None], [1, None]]


@pytest.mark.parametrize("values", [[3], [0, 1, 1, 2, np.nan], list(range(101))])
@pytest.mark.parametrize("whole", [False, True])
def test_a_histogram_counts_every_value_once(values, whole):
    (series,) = histogram("", values, Axis("", whole=whole), Axis("")).series
    assert series.y.sum() == np.isfinite(values).sum()


def test_an_empty_chart_says_so_and_loads_no_script():
    html = render("{% chart it %}", it=CHARTS["empty"])
    assert "Add a benchmark first." in html
    assert "<script" not in html


def test_a_sparkline_ends_on_the_last_value():
    svg = ElementTree.fromstring(render("{% sparkline it label='Trust' %}", it=[0, np.nan, *[0.5] * 500, 1]))
    assert (svg.get("aria-label"), svg.find("circle").get("cy")) == ("Trust: from 0.00 to 1.00", "2.0")
    assert render("{% sparkline it %}", it=[None]) == ""


@pytest.fixture
def show(new_page):
    """Opens charts of the gallery under a strict content security policy. The browser's requests go no further."""

    def show(*names, query="", **options):
        head = '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/static/cafed/site.css">'
        html = head + "".join(render("{% chart it %}", it=CHARTS[name]) for name in names)

        def answer(route):
            path = urlsplit(route.request.url).path
            if path.startswith("/static/"):
                file = finders.find(path.removeprefix("/static/"))
                route.fulfill(path=file, content_type=mimetypes.guess_type(file)[0])
            else:
                route.fulfill(
                    body=html, content_type="text/html", headers={"Content-Security-Policy": "default-src 'self'"}
                )

        page = new_page(SITE, **options)
        page.route("**/*", answer)
        page.goto(f"/?{query}")
        expect(page.locator(".chart-plot svg:has(text)")).to_have_count(len(names), timeout=30_000)
        return page

    return show


def at(page, across, down):
    box = page.locator(".chart-plot").first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def download(page, form):
    with page.expect_download() as file:
        page.get_by_role("button", name=f"as {form}").first.click()
    return file.value.path().read_text("utf-8-sig")


def test_every_kind_draws_and_users_text_stays_text_on_screen_and_in_files(show):
    page = show(*[name for name in CHARTS if name != "empty"], color_scheme="dark")
    page.mouse.move(*at(page, 0.5, 0.5))
    expect(page.locator(".chart-tip")).to_contain_text(NASTY)
    assert page.locator("img").count() == 0
    assert "#56b4e9" in page.locator(".chart-plot").first.inner_html()

    svg = download(page, "SVG")
    assert {"Benchmark", "Trust", "Flag", "Worker 1"} <= set(ElementTree.fromstring(svg).itertext())
    assert "#0072b2" in svg
    assert "#56b4e9" not in svg
    rows = list(csv.reader(download(page, "CSV").splitlines()))
    assert rows[0] == ["Series", "Benchmark", "Trust", "Low", "High"]
    assert (rows[7], rows[21][:3]) == (["Worker 1", "7", "", "", ""], [f"'{NASTY}", "1", "0.435"])


def test_a_drag_goes_into_the_url_and_can_be_cleared(show):
    page = show("histogram", query="sort=name&page=3")
    with page.expect_navigation():
        page.mouse.move(*at(page, 0.5, 0.5))
        page.mouse.down()
        page.mouse.move(*at(page, 0.8, 0.5), steps=3)
        page.mouse.up()
    query = parse_qs(urlsplit(page.url).query)
    assert query.keys() == {"sort", "c_min", "c_max"}
    assert [float(query[key][0]) for key in ("c_min", "c_max")] == pytest.approx([0.5, 0.8], abs=0.03)
    page.get_by_role("button", name="Clear selection").click()
    page.wait_for_url(f"{SITE}/?sort=name")


@pytest.mark.parametrize(
    ("name", "mark", "address"),
    [("bar", 1, "/?worker=8"), ("lying", 0, "/workers/7"), ("histogram", 15, "/?c_min=0.75&c_max=0.8")],
)
def test_a_click_selects_a_bar_or_follows_its_link(show, name, mark, address):
    page = show(name)
    page.locator('.chart-plot path[fill="#0072b2"]').nth(mark).click(force=True)
    page.wait_for_url(SITE + address)


def test_one_of_thousands_of_points_can_be_clicked(show):
    page = show("scatter")
    page.mouse.click(*at(page, 0.47, 0.2))
    page.wait_for_url(f"{SITE}/answers")
