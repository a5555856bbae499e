"""The cases that are not plain text, and the sample messages, with each model that is at hand."""

import csv
import html
import io
import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest

from flisak_anon import Anonymiser
from tests.documents.support import decoded_mail, json_texts, masked, parsed
from tests.masking.known_names import knowing

LINES = (Path(__file__).parents[1] / "fixtures" / "masking_cases.jsonl").read_text("utf-8")
CASES = [case for case in map(json.loads, LINES.rstrip().split("\n")) if case["format"] != "text"]
DECODERS = {
    "json": lambda text: "\n".join(json_texts(json.loads(text))),
    "csv": lambda text: "\n".join(map(";".join, csv.reader(io.StringIO(text), delimiter=";"))),
    "html": lambda text: unquote(html.unescape(text)).replace("\xa0", " "),
    "eml": decoded_mail,
}


@pytest.fixture(scope="module", params=["known names", "embedded"])
def anonymiser(request):
    if request.param == "known names":
        return knowing(
            "Renata Sikorska", "Józef Górecki", "Błażej Stachura", "Grażyna Kołodziejska"
        )
    return Anonymiser.load()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case, anonymiser):
    decode = DECODERS[case["format"]]
    before, after = decode(case["text"]), decode(masked(case["text"], case["format"], anonymiser))
    for secret in case["hide"]:
        assert all(word in before for word in secret.split())
        assert not [word for word in secret.split() if word in after]
    for harmless in case["keep"]:
        assert harmless in after


@pytest.mark.parametrize(
    "name", ["mixed-iso-8859-2-qp", "plain-iso-8859-2-qp", "related-utf-8-base64"]
)
def test_sample_message(name, anonymiser, data_folder):
    output = masked((data_folder / "eml" / f"{name}.eml").read_bytes(), "eml", anonymiser)
    text = decoded_mail(output)
    people = r"alicj|nadaj[ąa]c|odbieraj|\bbob\b|karolin|daniel|\bewa\b|franek|gra[żz]yn|example\."
    assert not re.search(people, text, re.IGNORECASE)
    assert "tę chmurność w głąb flaszy!" in text
    assert len(parsed(output)["To"].addresses) == 2
