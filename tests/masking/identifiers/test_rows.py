"""The rows as data: each is sound, labels are read from them, and a new pack needs no code."""

import subprocess
import sys

import pytest

from flisak_anon.masking.identifiers import find_identifiers, fits, kinds_named_by
from flisak_anon.masking.identifiers.rows import all_rows
from flisak_anon.masking.kinds import PATTERN_KINDS, STRICT_ONLY_KINDS

EXAMPLES = [(row, example) for row in all_rows() for example in row.examples]


def test_the_rows_have_examples_of_every_kind_and_of_no_other():
    assert {row.kind for row, _ in EXAMPLES} == {*PATTERN_KINDS, *STRICT_ONLY_KINDS}
    assert {row.kind for row in all_rows()} == {*PATTERN_KINDS, *STRICT_ONLY_KINDS}


@pytest.mark.parametrize(("row", "example"), EXAMPLES, ids=[example for _, example in EXAMPLES])
def test_an_example_fits_its_kind_and_is_found_alone_if_its_row_says_so(row, example):
    assert fits(row.kind, example)
    if row.alone:
        text = f"Regards\nAda\n{example}"
        [found] = find_identifiers(text)
        assert (text[found.start : found.end], found.kind) == (example, row.kind)


@pytest.mark.parametrize(
    ("label", "kinds"),
    [
        ("nrpesel", ("PESEL",)),
        ("NUMER DOWODU", ("ID_CARD",)),
        ("billingPhone", ("PHONE",)),
        ("data_urodzenia", ("DATE_TIME",)),
        ("HASŁO", ("SECRET",)),
        ("Adres e-mail", ("EMAIL",)),
        ("adres IP", ("IP",)),
        ("Karta pobytu", ("RESIDENCE_CARD",)),
        ("رقم الهاتف", ("PHONE",)),
        ("hotel", ()),
        ("Dowód wpłaty", ()),
        ("adres www", ()),
        ("nie", ()),
    ],
)
def test_a_label_names_its_kind(label, kinds):
    assert kinds_named_by(label) == kinds


def test_a_cell_may_be_damaged_by_a_spreadsheet_but_must_be_one_value():
    assert all(fits("PESEL", cell) for cell in ("2070803628", "4,40514E+10", "790412 / 06358"))
    assert not any(fits("PESEL", cell) for cell in ("", "brak", "120", "87031429587 albo inny"))


def test_a_new_folder_brings_its_cue_words_and_rows(tmp_path):
    (tmp_path / "nl").mkdir()
    (tmp_path / "nl" / "identifiers.toml").write_text(
        """
        [cues]
        PASSPORT = 'paspoort*'

        [[row]]
        kind = "NATIONAL_ID"
        cues = 'bsn, burgerservicenummer'
        shape = '\\d{9}'
        check = "stdnum.nl.bsn"
        """,
        encoding="utf-8",
    )
    # The packs are read once, so this takes a process of its own.
    program = f"""
import pathlib
from flisak_anon.languages import packs
packs.ROOT = pathlib.Path({str(tmp_path)!r})
from flisak_anon.masking.identifiers import find_identifiers
print(*(found.kind for found in find_identifiers("BSN 1ll2.22.333, paspoort NW1234567")))
"""
    ran = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert ran.stdout.split() == ["NATIONAL_ID", "PASSPORT"]
