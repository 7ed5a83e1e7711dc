"""The demo's report in a browser, beside its digest, its workbook and the published tables."""

import csv
import io
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from python_calamine import CalamineWorkbook

from helpers import INJECTION_TEXT

VIEWS = ["overview", "actions", "ads", "new-ads", "creatives", "budget", "accuracy", "data"]
CREATIVE_TABS = [f"creatives?tab={tab}" for tab in ("Briefs", "Findings", "Funnel", "Compare")]
# A missing value, a wrong plural, an empty range, and two amounts without a space
GARBLED_TEXT = r"NaN|undefined|null|\[object|(?<![\d,.])1 purchases|\b0 to 0\b|\d₹"
FIREFOX_PREFERENCES = """
user_pref("browser.dom.window.dump.enabled", true);
user_pref("security.fileuri.strict_origin_policy", false);
"""
FIREFOX_FRAME = """<meta charset="utf-8"><iframe src="report.html" width="1200"></iframe><script>
setInterval(() => {
  const report = frames[0].document;
  if (!report.querySelector("body[data-address]")) return;
  const chartCount = report.querySelectorAll(".chart svg").length;
  dump(`result ${chartCount} ${report.querySelector(".figure strong").textContent}\\n`);
}, 200);
</script>"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def report_url(demo, tmp_path):
    # The copy has no sibling files, like an email attachment.
    return Path(shutil.copy(demo.published / "report.html", tmp_path)).as_uri()


@pytest.fixture
def page(browser, report_url):
    with browser.new_page() as page:
        requested_urls, problems = [], []
        page.on("request", lambda request: requested_urls.append(request.url))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.goto(report_url)
        page.wait_for_selector("body[data-address]")
        yield page
    assert problems == []
    assert requested_urls == [report_url]


def open_view(page, address):
    """Go to `address`, wait until its charts are drawn, and return the view's text."""
    page.evaluate("(address) => { location.hash = address }", f"#/{address}")
    page.wait_for_selector(f'body[data-address="#/{address}"]')
    return page.inner_text("#view")


def read_figure(page, label):
    return page.get_by_role("group", name=label, exact=True).locator("strong").inner_text()


def parse_number(text):
    return float(re.sub(r"[^\d.]", "", text))


def read_worksheets(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the workbook").click()
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(download.value.path().read_bytes()))
    worksheets = {}
    for name in workbook.sheet_names:
        header, *rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
        rows = [dict(zip(header, row, strict=True)) for row in rows]
        worksheets[name.removesuffix(" (simulated)")] = rows
    return worksheets


def test_last_week_is_equal_in_overview_digest_and_workbook(demo, page):
    [week] = read_worksheets(page)["Last week"]
    headers = {"Spend": "Spend", "Purchases": "Conversions", "CPA": "CPA", "Revenue": "Revenue"}
    figures = {label: read_figure(page, label) for label in headers}
    for label, header in headers.items():
        assert parse_number(figures[label]) == round(week[header])
    sentence = "{Spend} bought {Purchases} purchases at {CPA} each, worth {Revenue}"
    assert sentence.format(**figures) in (demo.published / "digest.txt").read_text("utf-8")


def test_pacing_and_cpa_change_are_equal_in_views_and_digest(demo, page):
    digest = (demo.published / "digest.txt").read_text("utf-8")
    assert re.search(r"went from \S+ to ₹[\d,]+", page.inner_text("#view"))[0] in digest
    overview_figure = read_figure(page, "Purchases by the end")
    assert f"should reach {overview_figure} purchases" in digest
    open_view(page, "budget?plan=Monthly+budget")
    assert read_figure(page, "Purchases by the end") == overview_figure


def test_next_week_is_equal_in_overview_and_budget_curve(page):
    figures = re.search(r"about (\S+) purchases \((\S+ to \S+)\)", page.inner_text("#view"))
    open_view(page, "budget")
    page.get_by_text("Show the figures").press("Enter")
    assert "\t".join(figures.groups()) in page.inner_text("figure table")


def test_instructions_are_equal_in_actions_workbook_digest_and_print(demo, page):
    actions = read_worksheets(page)["Actions"]
    expected = [
        row["Instruction"] for row in actions if row["Action"] not in ("check", "make creatives")
    ]
    assert f"Showing 5 of {len(expected)}" in page.inner_text("#view")
    digest = (demo.published / "digest.txt").read_text("utf-8")
    assert re.findall(r"^- (.*?):", digest, re.M) == expected[:6]
    assert f"and {len(expected) - 6} more" in digest

    page.locator(".actions .link").first.click()
    page.emulate_media(media="print")
    printed = page.locator(".print-only .instruction:visible").all_inner_texts()
    assert sorted(printed) == sorted(expected)
    expect(page.locator("#details")).to_be_hidden()

    page.emulate_media(media="screen")
    open_view(page, "actions")
    assert page.locator(".instruction").all_inner_texts() == printed


def test_candidate_forecast_is_equal_in_row_dialog_and_workbook(page):
    best = read_worksheets(page)["Scorecard"][0]
    open_view(page, "new-ads")
    cell = page.locator("td[data-label=Forecast]").first.inner_text()
    amounts = re.findall(r"₹[\d,]+", cell)
    expected = [round(best[header]) for header in ("Expected CPA", "Low", "High")]
    assert list(map(parse_number, amounts)) == expected
    page.get_by_role("button", name=best["Candidate"], exact=True).click()
    assert re.findall(r"₹[\d,]+", page.inner_text("#details"))[:3] == amounts


def test_platform_choice_applies_to_every_view_and_back_undoes_it(demo, page):
    [expected] = demo.query_published(
        """select sum(spend) as spend from ad_performance
        where platform = 'google' and date > (select last_date from account) - 7"""
    )
    total_spend = read_figure(page, "Spend")
    page.get_by_label("Platform", exact=True).select_option("google")
    expect(page.locator("h1")).to_have_text("Overview: Google")
    assert parse_number(read_figure(page, "Spend")) == round(expected["spend"])
    for name in ("Actions", "Ads", "Budget"):
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("h1")).to_have_text(f"{name}: Google")
        assert "Meta" not in page.inner_text("#view")
    page.evaluate("history.go(-4)")
    expect(page.locator("h1")).to_contain_text("Launch")
    assert read_figure(page, "Spend") == total_spend


def test_ads_are_filtered_sorted_and_opened_by_keyboard(demo, page):
    ads = demo.query_published("from running_ads where verdict = 'stop' order by spend desc")
    open_view(page, "ads")
    page.get_by_role("button", name="Show more").press("Enter")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('tr').sectionRowIndex") == 20

    page.get_by_label("ads: verdict").select_option("pause")
    page.get_by_role("button", name="Spend", exact=True).press("Enter")
    assert page.locator("tbody .link").all_inner_texts() == [ad["ad_name"] for ad in ads]
    page.get_by_label("ads: campaign").select_option(ads[0]["campaign"])
    ad_sets = {ad["ad_set"] for ad in ads if ad["campaign"] == ads[0]["campaign"]}
    options = page.get_by_label("ads: ad set").locator("option").all_inner_texts()
    assert set(options[1:]) == ad_sets

    page.get_by_label("Search ads").fill(ads[0]["ad_name"].upper().replace("E", "É"))
    page.locator("tbody .link").press("Enter")
    dialog = page.get_by_role("dialog", name=ads[0]["ad_name"])
    expect(dialog.locator(".chart svg")).to_be_visible()
    dialog.get_by_role("button", name="Enlarge the picture").first.press("Enter")
    assert page.locator("#picture img").bounding_box()["width"] > 400
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()


def test_user_text_stays_text_in_page_charts_and_workbook(page):
    assert INJECTION_TEXT in [row["Candidate ID"] for row in read_worksheets(page)["Scorecard"]]
    assert "<b>unusual.csv" in open_view(page, "data")
    open_view(page, "new-ads")
    for mark in page.locator(".chart .mark-symbol path").all():
        mark.hover()
        expect(page.locator("#vg-tooltip-element")).to_contain_text("80% range")
        assert page.locator("img[src=x]").count() == 0
    page.get_by_label("Search new ads").fill("diwali-absent")
    expect(page.get_by_role("status")).to_have_text("Showing 0 of 0")
    page.get_by_label("Search new ads").fill("drop table")
    page.locator("tbody .link").first.click()
    assert INJECTION_TEXT in page.inner_text("#details")


def test_change_file_download_equals_published_file(demo, page):
    open_view(page, "actions")
    with page.expect_download() as download:
        page.locator("#view a[download]").first.click()
    published_file = demo.published / "changes" / download.value.suggested_filename
    assert download.value.path().read_bytes() == published_file.read_bytes()


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1200, "light")])
def test_every_view_fits_viewport_reads_well_and_passes_axe(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    for address in VIEWS + CREATIVE_TABS:
        assert re.findall(GARBLED_TEXT, open_view(page, address)) == [], address
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
        violations = Axe().run(page).response["violations"]
        serious = [item["id"] for item in violations if item["impact"] in ("serious", "critical")]
        assert serious == [], address


@pytest.mark.desktop
def test_firefox_draws_overview(page, tmp_path):
    # Playwright cannot drive a stock Firefox, so a frame around the report prints what it shows.
    (tmp_path / "frame.html").write_text(FIREFOX_FRAME)
    (tmp_path / "user.js").write_text(FIREFOX_PREFERENCES)
    command = ["timeout", "60", "firefox", "--headless", "--profile", tmp_path, "frame.html"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as firefox:
        result = next(line for line in firefox.stdout if line.startswith("result"))
        firefox.terminate()
    assert result.split() == ["result", "2", read_figure(page, "Spend")]


@pytest.mark.desktop
def test_libreoffice_shows_percentages_and_runs_no_formula(demo, tmp_path):
    # The options are: comma, double quote, UTF-8, cells as shown, and every worksheet.
    export_filter = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"
    workbook_path = demo.published / "preflight.xlsx"
    subprocess.run(
        ["soffice", "--headless", "--convert-to", export_filter, workbook_path],
        cwd=tmp_path,
        check=True,
    )
    actions, scorecard = (
        list(csv.DictReader(next(tmp_path.glob(f"*{name}*.csv")).open(encoding="utf-8")))
        for name in ("Actions", "Scorecard")
    )
    assert "-20.00%" in [row["Change"] for row in actions]
    assert INJECTION_TEXT in [row["Candidate ID"] for row in scorecard]
