import pytest

from flisak_anon.evaluation.error_page import find_mistakes, render_error_page
from tests.evaluation.marked import corpus, found, gold, predictions


@pytest.mark.parametrize(
    ("prediction", "faults"),
    [
        ("Pan [Jan Lis] z Makity", []),
        ("Pan Jan Lis z Makity", [("Missed", "PERSON")]),
        ("Pan [Jan] Lis z Makity", [("Partly leaked", "PERSON")]),
        ("Pan [Jan] [Lis] z Makity", [("Fragmented", "PERSON")]),
        ("[Pan Jan Lis] z Makity", [("Wrong boundary", "PERSON")]),
        ("[Pan] [Jan Lis] z [Makity]", [("False alarm", "no entity"), ("False alarm", "brand")]),
    ],
)
def test_each_fault_is_told_apart(prediction, faults):
    mistakes = find_mistakes(gold("Pan [Jan Lis] z [Makity|brand]"), found(prediction), 1)
    assert [(mistake.fault, mistake.label) for mistake in mistakes] == faults


def test_a_mistake_is_shown_in_its_context():
    [mistake] = find_mistakes(
        gold("x" * 200 + " [Krygier] pisze"), found("x" * 200 + " [Kry]gier"), 7
    )
    assert mistake.pieces == [
        ("", "x" * 69 + " "),
        ("hidden", "Kry"),
        ("leaked", "gier"),
        ("", " pisze"),
    ]


def test_markup_in_a_corpus_stays_text():
    data = corpus(["<script>alert(1)</script> [<b>Jan|PER|<i>]"], name="<u>")
    page = render_error_page([data], predictions((data, [""])))
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script", "<b>Jan", "<i>", "<u>"))
