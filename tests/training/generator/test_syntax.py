import pytest

from flisak_anon.training.generator.syntax import Choice, Slot, parse


def test_parses_slots_choices_and_escapes():
    assert parse(r"{a.full.gen} | {x|{n}}\n") == (
        Slot("a", ("full", "gen")),
        " ",
        "|",
        " ",
        Choice((("x",), (Slot("n", ()),))),
        "\n",
    )


@pytest.mark.parametrize("source", ["{a", "a}", "{}", "{a?one}", "{a{n}}"])
def test_refuses_a_malformed_template(source):
    with pytest.raises(ValueError, match=r"brace|slot|agreement"):
        parse(source)
