import os
import subprocess
import sys
from random import Random

import pytest

from flisak_anon.bundle.recipe.data import ReaderSettings
from flisak_anon.corpora.labelled import LabelledSpan, LabelledText
from flisak_anon.corpora.reading import read_documents
from flisak_anon.languages.pl.morphology.dictionary import has_dictionary
from flisak_anon.training.generator.names import NamePool, Person, Sex
from flisak_anon.training.generator.swaps import swap_names

needs_dictionary = pytest.mark.skipif(not has_dictionary(), reason="needs morfeusz2")


class FewPeople:
    """A pool small enough for a test to know every form that may come out."""

    profile = "extended"

    def __init__(self, *names):
        self.people = [Person(Sex(sex), "polish", *rest) for sex, *rest in map(str.split, names)]

    def person(self, rng, *, sex=None, kind="polish"):
        return rng.choice([person for person in self.people if sex in (None, person.sex)])


PAIR = FewPeople("male Paweł Wróbel", "female Olga Lipska")


def sentence(before, name, after=" w Łodzi."):
    text = before + name + after
    spans = [LabelledSpan(len(before), len(before + name), "nam_liv_person")]
    if "Łodzi" in after:
        spans.append(LabelledSpan(text.index("Łodzi"), len(text) - 1, "nam_loc_gpe_city"))
    return LabelledText(text, tuple(spans), "pl")


def span_texts(text):
    return [text.text[span.start : span.end] for span in text.spans]


def outcomes(before, name, pool):
    swapped = [swap_names(sentence(before, name), pool, Random(seed)) for seed in range(30)]
    return {text and span_texts(text)[0] for text in swapped}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Jan Kowalski", "Paweł Wróbel"),
        ("Jana Kowalskiego", "Pawła Wróbla"),
        ("Janowi Nowakowi", "Pawłowi Wróblowi"),
        ("Anną Nowak", "Olgą Lipską"),
        ("Annie Kowalskiej", "Oldze Lipskiej"),
        ("Kowalski Jan", "Wróbel Paweł"),
        ("Jan KOWALSKI", "Paweł WRÓBEL"),
        ("kowalskiego", "wróbla"),
        ("Anno", "Olgo"),
        ("Janem von Brxmannem", "Pawłem von Wróblem"),
        ("Anna Kowalska-Nowak", "Olga Lipska-Lipska"),
    ],
)
def test_case_sex_and_shape_are_kept_and_other_spans_move(old, new):
    swapped = swap_names(sentence("Oto ", old), PAIR, Random(0))
    assert swapped == sentence("Oto ", new)


def test_an_initial_stays_an_initial():
    assert outcomes("", "J. Kowalskiego", PAIR) == {"P. Wróbla", "O. Wróbla"}


def test_a_form_of_several_cases_takes_only_such_a_form():
    pool = FewPeople("female Anna Lis", "female Julia Lis")
    assert outcomes("o ", "Marii", pool) == {"Julii"}


def test_a_surname_that_may_be_a_womans_takes_one_that_may_too():
    pool = FewPeople("male Jan Lipski", "male Jan Sroka", "male Jan Wróbel")
    assert outcomes("", "Brxmann", pool) == {"Wróbel"}


def test_the_preposition_still_fits():
    pool = FewPeople("male Stefan Lis", "male Piotr Lis")
    assert outcomes("z ", "Markiem", pool) == {"Piotrem"}
    assert outcomes("ze ", "Zbigniewem", pool) == {"Stefanem"}


@needs_dictionary
def test_a_mans_first_name_after_pani_is_a_surname():
    assert outcomes("pani ", "Marek", FewPeople("female Ewa Lis")) == {"Lis"}


@pytest.mark.parametrize("name", ["Brxmanna", "Konrad mazowiecki", "Jana Kossaków", "ala123", "K."])
def test_a_name_of_uncertain_form_is_left(name):
    assert outcomes("", name, PAIR) == {None}


def test_a_text_without_persons_is_not_copied():
    text = LabelledText("Jan", (LabelledSpan(0, 3, "nam_org_company"),))
    assert swap_names(text, PAIR, Random(0)) is None


def test_a_repeated_name_stays_one_person():
    spans = (LabelledSpan(0, 9, "nam_liv_person"), LabelledSpan(13, 22, "nam_liv_person"))
    swapped = swap_names(
        LabelledText("Jan Nowak to Jan Nowak", spans), NamePool("train"), Random(0)
    )
    one, other = span_texts(swapped)
    assert one == other != "Jan Nowak"


def test_the_result_does_not_depend_on_the_hash_seed():
    script = """
from random import Random
from flisak_anon.corpora.labelled import LabelledSpan, LabelledText
from flisak_anon.training.generator.names import NamePool
from flisak_anon.training.generator.swaps import swap_names
pool, rng = NamePool("train"), Random(0)
for name in ["Marii Nowak", "Nowak", "Marka", "Jan Kowalski"] * 50:
    print(ascii(swap_names(LabelledText(name, (LabelledSpan(0, len(name), "nam_liv_person"),)), pool, rng)))
"""  # noqa: E501
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert one == other
    assert len(set(one.splitlines())) > 150


@needs_dictionary
def test_most_real_sentences_are_swapped_and_only_their_names_change(data_folder):
    def without_persons(text):
        kept = text.text
        for span in reversed(text.spans):
            inner = "" if span.label == "nam_liv_person" else kept[span.start : span.end]
            kept = f"{kept[: span.start]}[{inner}]{kept[span.end :]}"
        return kept

    path = next((data_folder / "kpwr").glob("*train-tune*"))
    sentences = (text for each in read_documents(path, ReaderSettings()) for text in each.sentences)
    named = [text for text in sentences if "[]" in without_persons(text)][::4]
    pool, rng = NamePool("train"), Random(0)
    pairs = [(text, new) for text in named if (new := swap_names(text, pool, rng))]
    assert len(pairs) > 0.8 * len(named)
    assert all(without_persons(old) == without_persons(new) for old, new in pairs)
