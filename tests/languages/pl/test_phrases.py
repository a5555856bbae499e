import pytest

from flisak_anon.languages.pl.morphology.dictionary import has_dictionary
from flisak_anon.languages.pl.phrases import all_forms, inflect

pytestmark = pytest.mark.skipif(not has_dictionary(), reason="needs morfeusz2")


@pytest.mark.parametrize(
    ("phrase", "case", "plural", "expected"),
    [
        ("stalowa rura do wody", "gen", False, "stalowej rury do wody"),
        ("wózek widłowy", "inst", True, "wózkami widłowymi"),
        ("wymiana opon", "acc", False, "wymianę opon"),
        ("kalkulator", "acc", False, "kalkulator"),
        ("drzwi", "loc", False, "drzwiach"),
        ("Zielona Góra", "loc", False, "Zielonej Górze"),
        ("qwxz", "gen", False, None),
    ],
)
def test_the_first_noun_and_its_adjectives_are_declined(phrase, case, plural, expected):
    assert inflect(phrase, case, plural=plural) == expected


def test_the_forms_of_a_word_leave_out_first_names():
    forms = all_forms("marka")
    assert "markę" in forms
    assert "marek" not in forms
