"""The review page, driven in Chromium."""

import io
import json
import shutil

import docx
import pypdf
import pytest
from playwright.sync_api import expect, sync_playwright
from reportlab.pdfgen.canvas import Canvas

from flisak_anon import Mapping
from flisak_anon.corpora.reading import read_corpus
from tests.service.support import serving

TEXT = "😀 Joanna Nowicka, czyli Asia. Róża i Róża. Był Grzmot, był Wilk i znów Wilk."
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, address):
    """An open page, which may neither raise nor ask anything of another machine."""
    opened, faults = browser.new_page(locale="en-GB"), []
    opened.on("pageerror", lambda error: faults.append(error))
    opened.on("request", lambda one: "//127.0.0.1:" in one.url or faults.append(one.url))
    opened.goto(address)
    yield opened
    opened.context.close()
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def paste(page, text=TEXT):
    page.get_by_label("Paste a text").fill(text)
    button(page, "Hide the data").click()


def choose_file(page, name, content):
    page.locator("#file").set_input_files({"name": name, "mimeType": "", "buffer": content})


def downloads(page, *names):
    button(page, "Download…").click()
    paths = []
    for name in names:
        with page.expect_download() as download:
            button(page, name).click()
        paths.append(download.value.path())
    button(page, "Close").click()
    return paths


def test_every_correction_reaches_the_three_downloads(page):
    paste(page)
    button(page, "Hide: Grzmot").click()
    page.locator("mark", has_text="Róża").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("The model recognised it (99% sure).")
    page.get_by_label("Every occurrence (2)").check()
    button(page, "Show again").click()
    expect(page.locator("#status")).to_have_text("Shown again: Róża")
    page.locator("mark", has_text="Asia").click()
    button(page, "Join").click()
    expect(page.locator("#status")).to_have_text("Joined: Asia and Joanna Nowicka")
    page.locator(".passage").evaluate(
        "({ lastChild: text }) => getSelection().setBaseAndExtent(text, 5, text, 10)"
    )
    page.locator("#hide-selection").click()
    page.get_by_label("Every occurrence, in any form").uncheck()
    button(page, "Hide").click()

    text, mapping, labels = downloads(page, "The masked file", "The mapping", "Labelled examples")
    masked = text.read_text("utf-8")
    assert masked == (
        "😀 <PERSON_1>, czyli <PERSON_1>. Róża i Róża. Był <PERSON_3>, był <PERSON_4> i znów Wilk."
    )
    assert Mapping.load(mapping).restore(masked) == TEXT
    (row,) = read_corpus(labels).texts
    names = [row.text[span.start : span.end] for span in row.spans]
    assert names == ["Joanna Nowicka", "Asia", "Grzmot", "Wilk"]


def test_the_keyboard_alone_shows_hides_and_undoes(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "Tab")
    page.keyboard.insert_text(TEXT)
    press("Tab", "Tab", "Enter")
    expect(page.get_by_role("heading", name="Check these first (1)")).to_be_focused()
    press("Tab", "Tab", "Tab", "Enter")
    expect(page.get_by_role("heading", name="No doubtful words")).to_be_focused()
    press("Tab")
    page.keyboard.insert_text("Wilk")
    press("Enter", "Enter")
    expect(page.locator("#status")).to_have_text("Hidden: Wilk")
    expect(page.locator("mark", has_text="Wilk")).to_have_count(2)
    press("Tab", "Tab", "Tab", "Enter", "ArrowRight")
    asia = button(page, "Asia, hidden as PERSON_2")
    expect(asia).to_be_focused()
    press("Enter", "Enter")
    expect(page.locator("#status")).to_have_text("Shown again: Asia")
    expect(page.locator("mark", has_text="Róża").first).to_be_focused()
    press("Control+z")
    expect(asia).to_be_visible()


def test_a_pdf_is_corrected(page):
    content = io.BytesIO()
    canvas = Canvas(content, pagesize=(300, 100))
    canvas.drawString(20, 50, "Pisze Anna Nowak, a potem Grzmot.")
    canvas.save()
    choose_file(page, "a.pdf", content.getvalue())
    button(page, "Hide: Grzmot").click()
    (masked,) = downloads(page, "The masked file")
    text = " ".join(pypdf.PdfReader(masked).pages[0].extract_text().split())
    assert text == "Pisze <PERSON_1>, a potem <PERSON_2>."


def test_a_word_file_opens_at_its_text_and_a_near_miss_is_quoted_as_it_will_be_shared(page):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph("Pisze Anna Nowak i Grzmot.")
    document.sections[0].header.paragraphs[0].text = "Biuro"
    document.save(content)
    choose_file(page, "a.docx", content.getvalue())
    expect(button(page, "Pisze <PERSON_1> i Grzmot.")).to_be_visible()
    expect(page.locator(".passage").first).to_have_text("Pisze Anna Nowak i Grzmot.")
    expect(page.locator("h3")).to_have_text(["Text", "Header", "File's properties"])
    expect(page.get_by_text("Office Theme")).to_be_hidden()
    page.get_by_label("Was something missed?").fill("Office Theme")
    page.keyboard.press("Enter")
    button(page, "Hide").click()
    expect(page.locator("mark", has_text="Office Theme")).to_be_visible()


def test_markup_stays_text_and_a_narrow_page_in_polish_does_not_overflow(page):
    markup = "<img src=x onerror=alert(1)>" + "W" * 80
    page.set_viewport_size({"width": 340, "height": 700})
    button(page, "Polski").click()
    choose_file(page, f"{markup}.json", json.dumps({markup: f"Grzmot =< {markup[1:]}"}).encode())
    expect(page.get_by_role("heading", name="Najpierw sprawdź (1)")).to_be_visible()
    expect(page.locator("#name")).to_have_text(f"{markup}.json")
    assert page.locator("main img").count() == 0
    assert page.locator("html").evaluate("html => [html.lang, html.scrollWidth]") == ["pl", 340]


def test_a_correction_that_fails_is_taken_back_and_a_bad_file_is_explained(page):
    choose_file(page, "a.xyz", b"\0\1")
    expect(page.get_by_role("alert")).to_contain_text("This cannot be masked.")
    expect(page.get_by_role("alert")).not_to_contain_text("--format")
    paste(page)
    expect(button(page, "Hide: Grzmot")).to_be_visible()
    page.route("**/v1/documents", lambda route: route.fulfill(status=503))
    button(page, "Hide: Grzmot").click()
    expect(page.get_by_role("alert")).to_contain_text("The service is busy.")
    expect(button(page, "Grzmot, still readable, to be checked")).to_be_visible()


def test_the_page_asks_for_the_token(page):
    with serving(token="0123456789abcdef") as address:
        page.goto(address)
        paste(page)
        page.get_by_label("The token from your administrator").fill("0123456789abcdef")
        page.keyboard.press("Enter")
        expect(button(page, "Hide: Grzmot")).to_be_visible()
