import json
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from kg2text.visual.report import html_report

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-sync --disable-component-update --disable-dev-shm-usage --window-size=1200,800"""


class Page:
    def __init__(self, driver, path):
        self.driver, self.path = driver, path

    def show(self, *arguments, **options):
        self.path.write_text(html_report(*arguments, **options), encoding="utf-8")
        self.driver.get(self.path.as_uri())

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((found) => found.textContent)"
        return self.driver.execute_script(script, selector)

    def choose(self, selector, text):
        Select(self.one(selector)).select_by_visible_text(text)


@pytest.fixture(scope="module")
def driver():
    browser = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not browser or not (program := shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split() + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(program)) as started:
        yield started


@pytest.fixture
def page(driver, tmp_path):
    yield Page(driver, tmp_path / "report.html")
    assert driver.get_log("browser") == []


def test_findings_are_marked_and_hovering_links_a_span_to_its_node(page):
    example = {
        "triples": [
            ["aspirin", "treats", "gout"],
            ["aspirin", "dose", "50 mg"],
            ["gout", "worsens", "aspirin"],
        ],
        "keywords": ["Gout"],
        "text": ["A reference.", "Another."],
    }
    text = "💊 Aspirin treats gout gout like heparin, at 500 mg or [?] mg."
    page.show([text], [example], known=["heparin"])
    assert page.texts(".text") == [text]
    marks = ("unsupported_numbers", "unsupported_names", "blanks", "repetition")
    assert [page.texts(f".text .{mark}") for mark in marks] == [["500 mg"], ["heparin"], ["[?]"], ["gout"]]
    assert page.texts(".graph .missing") == ["50 mg"]
    assert sorted(page.texts(".relation")) == ["dose", "treats", "worsens"]
    assert page.texts(".references p") == example["text"]

    webdriver.ActionChains(page.driver).move_to_element(page.one(".text .hue-1")).perform()
    assert page.texts(".graph .lit") == ["gout", "Gout"]
    colours = {
        page.one(f"{part} .lit").value_of_css_property("background-color") for part in (".graph", ".text")
    }
    assert len(colours) == 1
    webdriver.ActionChains(page.driver).move_to_element(page.one(".relation")).perform()
    assert page.texts(".text .lit") == ["treats"]


def test_users_text_stays_text(page):
    markup = '</script><!--<script><b id="injected">$data & \u2028"'
    example = {"id": markup, "group": markup, "triples": [[markup] * 3], "keywords": [markup], "text": markup}
    page.show([markup], [example])
    assert page.texts("#injected") == []
    for selector in (".text", ".entity", ".keyword", ".relation", ".references p", "tbody tr:last-child th"):
        assert set(page.texts(selector)) == {markup}


def test_two_thousand_examples_are_filtered_and_built_as_the_reader_scrolls(page):
    inputs = [{"triples": [["aspirin", "dose", f"{n} mg"]], "group": "ab"[n % 2]} for n in range(1, 2001)]
    page.show([f"Aspirin: {n + (n % 1000 == 0)} mg." for n in range(1, 2001)], inputs)
    assert page.texts("article h3")[:3] == ["1000 · a", "2000 · a", "1 · b"]
    assert len(page.texts("article")) == 40
    page.driver.execute_script("scrollTo(0, document.body.scrollHeight)")
    WebDriverWait(page.driver, 30).until(lambda _: len(page.texts("article")) > 40)

    page.choose("#order", "in input order")
    page.choose("#group", "a (1000)")
    assert page.texts("article h3")[:2] == ["2 · a", "4 · a"]
    page.choose("#finding", "unsupported numbers (2)")
    assert page.texts("#count") == ["2 of 2000"]
    page.one("#search").send_keys("2001 MG")
    assert page.texts("article h3") == ["2000 · a"]


def test_a_run_alone_shows_its_curves(page, tmp_path):
    log = [{"event": "train", "step": step, "loss": 5 - step, "choice": 1.0} for step in (0, 2, 4)]
    (tmp_path / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in log))
    page.show(run=tmp_path)
    assert page.texts("figcaption span") == ["total loss", "choice"]
    assert page.one("polyline").get_attribute("points") == "42,8 164,61 286,114"
    assert not page.one("#texts").is_displayed()
