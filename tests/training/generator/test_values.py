from random import Random

import pytest
from stdnum import iban, luhn
from stdnum.pl import nip, pesel, regon

from flisak_anon.masking.identifiers import find_identifiers
from flisak_anon.training.generator.values import VALUES, email_address


def samples(name):
    rng = Random(0)
    return [VALUES[name](rng) for _ in range(40)]


@pytest.mark.parametrize(
    ("name", "module"),
    [("pesel", pesel), ("iban", iban), ("nip", nip), ("regon", regon), ("card", luhn)],
)
def test_checksums_are_valid(name, module):
    assert all(module.is_valid(value.replace(" ", "")) for value in samples(name))


@pytest.mark.parametrize("name", ["phone", "pesel", "iban", "account", "id_card", "ip"])
def test_the_reference_pattern_stage_finds_each_identifier_whole(name):
    for value in samples(name):
        found = find_identifiers(f"to {value} i tyle", reference=True)
        assert [(finding.start, finding.end) for finding in found] == [(3, 3 + len(value))], value


def test_an_email_address_is_ascii_and_nobodys():
    user, domain = email_address(Random(0), "Łucja", "Żak-O'Neil").split("@")
    assert user.endswith("zakoneil")
    assert "example." in domain
