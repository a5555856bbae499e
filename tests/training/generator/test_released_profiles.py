"""Stored evaluations hold hashes of generated mail, so the released profiles must never change."""

from importlib.metadata import version

import pytest

from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.corpora.labelled import rows_sha256
from flisak_anon.languages.pl.morphology.dictionary import has_dictionary
from flisak_anon.training.generator.mail import generate

# The start of each hash, as commit 66a7e74 gives it with this version of Faker.
FAKER = "40.83.0"
RELEASED = {
    ("extended", "train"): "96818bccf9f75364",
    ("extended", "test"): "00cb8596009b40fe",
    ("0.1.0", "train"): "51803d419e9dc72c",
    ("0.1.0", "test"): "b2c935bcd7b22467",
}


@pytest.mark.skipif(version("faker") != FAKER, reason="another Faker has other names")
@pytest.mark.parametrize(("profile", "split"), RELEASED)
def test_a_released_profile_gives_the_released_bytes(profile, split):
    if profile == "extended" and not has_dictionary():
        pytest.skip("without morfeusz2, fewer names are declined")
    settings = GeneratedMail(
        split=split, count=120, seed=7, profile=profile, addresses_and_dates=True
    )
    assert rows_sha256(generate(settings)).startswith(RELEASED[profile, split])


def test_settings_without_languages_are_stored_as_they_were():
    assert "languages" not in GeneratedMail(split="test", count=1).model_dump()
