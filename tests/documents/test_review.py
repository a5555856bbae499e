import re
from urllib.parse import unquote

import pytest

from flisak_anon.documents import mask_paths
from tests.masking.known_names import knowing

MARKUP = '</p><script>document.title="ran"</script><img src=x onerror=alert(1)> $passages & "'


@pytest.fixture
def page(tmp_path):
    anonymiser = knowing("Jan Kowalski", entities={"Grzmot": ("PER", 0.7), "Wicher": ("PER", 0.5)})
    (tmp_path / "in").mkdir()
    mail = f"Subject: {MARKUP}\n\nPisze Jan Kowalski, a potem Grzmot, {MARKUP}, a potem Wicher."
    (tmp_path / "in" / "a.eml").write_text(mail)
    (tmp_path / "in" / "b.json").write_text('{"<i>k</i>": "\\ud800"}')
    (tmp_path / "in" / "c.pdf").write_text("")
    for _ in range(2):  # A rerun must not leave an empty page.
        mask_paths(
            tmp_path / "in", tmp_path / "out", anonymiser, review_file=tmp_path / "page.html"
        )
    return tmp_path / "page.html"


def test_the_page_is_private_and_puts_the_most_doubtful_first(page):
    text = page.read_text()
    assert page.stat().st_mode & 0o077 == 0
    assert re.findall(r"<mark[^>]*>([^<]*)", text) == [
        "Wicher", "Grzmot", "Jan Kowalski", "Grzmot", "Wicher",
    ]  # fmt: skip
    assert re.findall(r'href="#(\w+)"', text) == re.findall(r'id="(d\d)"', text)[::-1]
    assert "Not written: c.pdf" in text


def test_near_misses_come_first_with_the_likeliest_on_top(tmp_path):
    anonymiser = knowing("Jan", entities={"Grzmot": ("PER", 0.25), "Wicher": ("PER", 0.35)})
    (tmp_path / "a.txt").write_text("Był Grzmot <i>, był Jan, a potem był Wicher.")
    mask_paths(tmp_path / "a.txt", tmp_path / "b.txt", anonymiser, review_file=tmp_path / "p.html")
    text = (tmp_path / "p.html").read_text()
    assert re.findall(r"<(?:u|mark)\b[^>]*>([^<]*)", text) == [
        "Wicher", "Grzmot", "Grzmot", "Jan", "Wicher",
    ]  # fmt: skip
    assert re.findall(r'href="#(\w+)"', text) == re.findall(r'id="(n\d)"', text)[::-1]
    assert "0.35, threshold" in text
    assert "<i>" not in text


def test_in_chromium_placeholders_show_and_markup_stays_text(page, chromium):
    # The page allows no script, so the probe needs a copy that does. That also lets through
    # whatever script the mail could smuggle in.
    probe = "<script>document.title += encodeURI(document.body.innerText)</script>"
    copy = page.with_name("copy.html")
    copy.write_text(page.read_text().replace("default-src 'none'; ", "") + probe)
    dom = chromium(copy)
    seen = unquote(re.search("<title>(.*)</title>", dom)[1].replace("&amp;", "&"))
    assert seen.startswith("Masking review")
    assert "Pisze Jan Kowalski<PERSON_1>" in seen
    assert seen.count(MARKUP) == 2
    assert not re.search("<img|<i>", dom)
