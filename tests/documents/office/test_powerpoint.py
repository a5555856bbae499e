import io

import pptx
import pytest
from pptx.chart.data import CategoryChartData

from tests.documents.office.packages import (
    PNG,
    assert_hidden,
    found,
    mask,
    masked_and_restored,
    saved,
    unzipped,
)

PLACE = (100, 200, 3_000_000, 2_000_000)


@pytest.fixture(scope="module")
def deck():
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[5])
    for text in ("Pisze Jan Ko", "walski"):
        slide.shapes.title.text_frame.paragraphs[0].add_run().text = text
    slide.notes_slide.notes_text_frame.text = "Zadzwoń: 601 234 567"
    table = slide.shapes.add_table(2, 1, *PLACE).table
    table.cell(0, 0).text, table.cell(1, 0).text = "Nazwisko", "qwx"
    data = CategoryChartData()
    data.categories = ["Anna Nowak", "Reszta"]
    data.add_series("Józef Górecki", [1, 2])
    slide.shapes.add_chart(pptx.enum.chart.XL_CHART_TYPE.PIE, *PLACE, data)
    slide.shapes.add_picture(io.BytesIO(PNG), *PLACE).name = "Grażyna Kołodziejska"
    slide.shapes.add_ole_object(io.BytesIO(b"\0unreadable"), "Other.Program", *PLACE)
    slide.shapes.add_movie(io.BytesIO(b"\0film"), *PLACE, mime_type="video/mp4")
    return saved(presentation)


def shapes(content):
    return list(pptx.Presentation(io.BytesIO(content)).slides[0].shapes)


def test_slides_notes_tables_and_charts_are_masked_and_restore(deck):
    masked, restored = masked_and_restored(deck)
    assert_hidden(masked, "walski", "601 234", "qwx", "Nowak", "Górecki", "Grażyna")
    assert any(name.endswith(".xlsx") for name in unzipped(masked)), "the chart keeps its data"
    title, table, chart, *_ = shapes(restored)
    assert title.text == "Pisze Jan Kowalski"
    assert table.table.cell(1, 0).text == "qwx"
    assert list(chart.chart.plots[0].categories) == ["Anna Nowak", "Reszta"]


def test_a_picture_an_object_and_a_film_each_leave_a_frame_in_their_place(deck):
    masked = mask(deck).content
    for before, after in zip(shapes(deck)[3:], shapes(masked)[3:], strict=True):
        assert after.element.tag.endswith("}sp")
        assert (after.shape_id, after.left, after.width) == (before.shape_id, *PLACE[::2])
    assert not [name for name in unzipped(masked) if "media" in name or "thumbnail" in name]
    assert not found(masked, "ppt/slides/slide1.xml", "//p:timing")


def test_layouts_and_themes_are_left_as_they_were(deck):
    masked = mask(deck).content
    for part in ("ppt/theme/theme1.xml", "ppt/slideLayouts/slideLayout2.xml"):
        assert found(masked, part, "//@* | //a:t/text()") == found(
            deck, part, "//@* | //a:t/text()"
        )
