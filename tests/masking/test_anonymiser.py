import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flisak_anon import Anonymiser, Field, Mapping
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.masking.anonymiser import LONGEST_TEXT
from flisak_anon.masking.models.classifier import Tokens
from flisak_anon.masking.options import Options
from flisak_anon.masking.placeholders.syntax import comparable
from flisak_anon.masking.view import normalise
from tests.masking.known_names import KnownNames, knowing

both_modes = pytest.mark.parametrize("mode", ["default", "reference"])
PIECES = [
    *("Jan Kowalski", "Jana Kowalskiego", "Z\u0307aneta", "Żaneta", "pan ", "ul. ", "Alfa"),
    *("601 234 567", "+48", "a@example.com", "87031429587", "PESEL ", "<PERSON_1>", "<", "_2>"),
    *(
        " ",
        "  ",
        "\n",
        "\r\n> ",
        "-",
        "-\n",
        "\t",
        "\u00ad",
        "\u200b",
        "\ufeff",
        "ﬁ",
        "\udc80",
        "…",
    ),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)


def letters(value):
    return "".join(filter(str.isalnum, normalise(value).text.lower()))


@both_modes
@given(text=texts)
def test_only_spans_change_and_the_round_trip_is_exact(mode, text):
    anonymiser = knowing(
        "Jan Kowalski", "Żaneta", mode=mode, always_hide=["Alfa"], never_hide=["Jan"]
    )
    result = anonymiser.mask(text)
    rebuilt, copied = "", 0
    for span in result.spans:
        assert copied <= span.start < span.end <= len(text)
        assert span.placeholder not in text
        rebuilt += text[copied : span.start] + span.placeholder
        copied = span.end
    assert result.text == rebuilt + text[copied:]
    stored = Mapping.from_json(result.mapping.to_json())
    assert stored.restore(result.text) == text
    # A reply is not a text that the mapping remembers, so each placeholder must be looked up.
    for found in result.findings:
        for span in (span for span in result.spans if span.start == found.start):
            restored = stored.restore(f"Re: {span.placeholder}")
            assert restored.unknown == ()
            value, original = restored.removeprefix("Re: "), text[found.start : found.end]
            if found.kind == "PERSON":  # A name comes back whole, and in the nominative.
                assert letters(original)[:3] in letters(value)
            else:
                assert comparable(found.kind, letters(value)) == comparable(
                    found.kind, letters(original)
                )


@both_modes
@given(several=st.lists(texts, max_size=4))
def test_a_batch_gives_what_single_calls_give(mode, several):
    anonymiser = knowing("Jan Kowalski", "Żaneta", mode=mode)
    assert anonymiser.mask_many(several) == [anonymiser.mask(text) for text in several]


@both_modes
@pytest.mark.parametrize("text", ["", " \n", "\ud800", "\0", "\u200b"], ids=ascii)
def test_text_without_words_comes_back_as_it_was(mode, text):
    result = knowing("Jan", mode=mode).mask(text)
    assert (result.text, result.spans) == (text, [])


@pytest.mark.parametrize(
    ("unit", "size"),
    [("x", 1_000_000)]
    + [(unit, 20_000) for unit in ("x.", "1", "1 ", "a@", "1:", "> ", "\u0301", "<A_1", "PESEL ")],
)
def test_hostile_text_is_ordinary_input(unit, size):
    junk = unit * (size // len(unit))
    result = knowing("Xavi").mask(f"{junk} ; Xavi, r@example.com")
    assert result.text == f"{junk} ; <PERSON_1>, <EMAIL_1>"


def test_a_text_over_the_limit_is_refused():
    with pytest.raises(BadInputError, match="limit is 5,000,000"):
        knowing().mask("x" * (LONGEST_TEXT + 1))


def test_what_is_not_a_text_or_a_list_is_refused():
    with pytest.raises(BadInputError, match="not bytes"):
        knowing().mask(b"Jan")
    with pytest.raises(BadInputError, match="one text"):
        knowing().mask_many("Jan")


def fail(*_):
    raise RuntimeError("Kowalski")


BREAKDOWNS = {
    "model failed": ("logits", lambda working: fail),
    "tokenizer failed": ("tokenise", lambda working: fail),
    "skipped text": ("tokenise", lambda working: lambda t: Tokens(*(a[:-1] for a in working(t)))),
    "every token": ("logits", lambda working: lambda w: [rows[:-1] for rows in working(w)]),
    "not numbers": ("logits", lambda working: lambda w: [rows * np.nan for rows in working(w)]),
}


@both_modes
@pytest.mark.parametrize("cause", BREAKDOWNS)
def test_masking_fails_closed(mode, cause):
    classifier, mapping = KnownNames("Kowalski"), Mapping()
    method, spoil = BREAKDOWNS[cause]
    setattr(classifier, method, spoil(getattr(classifier, method)))
    with pytest.raises(CheckFailedError, match=cause) as failure:
        Anonymiser(classifier, Options(mode)).mask("a@example.com to Kowalski", mapping=mapping)
    assert "Kowalski" not in str(failure.value)
    assert failure.value.__cause__ is None
    assert mapping.placeholders == []


def together(anonymiser, *fields):
    return [result.text for result in anonymiser.mask_together(fields)]


def test_fields_share_numbers_and_names():
    fields = [Field("/x/Qorz", read=False), Field("Xavi Qorz"), Field("Ola", read=False)]
    assert together(knowing("Xavi Qorz", "Ola"), *fields) == ["/x/<PERSON_1>", "<PERSON_1>", "Ola"]


@pytest.mark.parametrize(
    ("label", "value", "masked"),
    [
        ("Nazwisko", "Szczepaniak", "<PERSON_1>"),
        ("imię i nazwisko", " dr Otylia Mróz ", " dr <PERSON_1> "),
        ("first_name", "otylia", "<PERSON_1>"),
        ("customerLastName", "Lis", "<PERSON_1>"),
        ("nazwisko", "brak", "brak"),
        ("name", "Wiertarka", "Wiertarka"),
        ("telefon2", "226214567", "<PHONE_1>"),
        ("phone_number", "713-853-1234", "<PHONE_1>"),
        ("nr_pesel", "69110537210", "<PESEL_1>"),
        ("NIP", "5260250274", "<NIP_1>"),
        ("kwota", "512480300", "512480300"),
        ("order_id", "601234567", "601234567"),
    ],
)
def test_a_label_is_context_for_a_bare_value(label, value, masked):
    assert together(knowing(), Field(value, label)) == [masked]


@pytest.mark.parametrize(
    ("kind", "value", "masked"),
    [
        ("PERSON", "Kowalski, Jan", "<PERSON_1>"),
        ("PERSON", "Jan Lis, Ewa Lis; Ola", "<PERSON_1>, <PERSON_2>; <PERSON_3>"),
        ("PERSON", "Jan Lis <j@example.com>", "<PERSON_1> <<EMAIL_1>>"),
        ("PERSON", "<PERSON_7>", "<PERSON_7>"),
        ("EMAIL", "bounce-jan=example.com@list.example", "<EMAIL_1>"),
        ("PHONE", "12-34", "<PHONE_1>"),
        ("PHONE", "601 234 567 (po południu)", "<PHONE_1> (po południu)"),
        ("PHONE", "-", "-"),
        ("ADDRESS", "Długa 5", "Długa 5"),
    ],
)
def test_a_field_of_a_known_kind_is_hidden_whole_if_that_kind_is_chosen(kind, value, masked):
    assert together(knowing(), Field(value, kind=kind)) == [masked]
