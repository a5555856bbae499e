from collections import Counter
from random import Random
from typing import get_args

import pytest

from flisak_anon.errors import BadInputError
from flisak_anon.languages.pl.morphology.declension import decline
from flisak_anon.languages.pl.morphology.dictionary import table
from flisak_anon.languages.pl.morphology.grammar import is_spelt_in_polish
from flisak_anon.training.generator.names import Case, Kind, NameFiles, NamePool, Sex, is_held_out
from flisak_anon.training.generator.names.sources import FOREIGN_NATIONS, national_names


def people(pool, count=200, **options):
    rng = Random(0)
    return [pool.person(rng, **options) for _ in range(count)]


@pytest.fixture
def files(tmp_path):
    lists = [
        "Imię,Liczba\nJAN,900\nPIOTR,100\nIDZI,4\n",
        "Imię,Liczba\nANNA,10\n",
        "Nazwisko,Liczba\nNOWAK,990\nSIKORA,10\nZAJĄC,500\n",
        "Nazwisko,Liczba\nNOWAK,10\n",
    ]
    paths = [tmp_path / f"{number}.csv" for number in range(4)]
    for path, content in zip(paths, lists, strict=True):
        path.write_text(content, encoding="utf-8")
    return NameFiles(*paths)


@pytest.mark.parametrize("kind", get_args(Kind))
@pytest.mark.parametrize("split", ["train", "validation", "test"])
def test_every_part_of_a_surname_is_on_its_splits_side(split, kind):
    drawn = people(NamePool(split), kind=kind)
    parts = {part for person in drawn for part in person.surname().split("-")}
    assert len(parts) > 20
    assert {is_held_out(part) for part in parts} == {split != "train"}


@pytest.mark.parametrize("kind", ["polish", "double_barrelled", "rare", "common_word"])
def test_polish_kinds_have_every_case(kind):
    drawn = people(NamePool("train"), kind=kind)
    assert all(person.full(case) for person in drawn for case in Case)
    assert {"-" in person.surname() for person in drawn} == {kind == "double_barrelled"}


def test_a_surname_agrees_with_its_bearer():
    pool = NamePool("train")
    for sex, own, other in [(Sex.male, "ski", "wska"), (Sex.female, "ska", "ski")]:
        surnames = [person.surname() for person in people(pool, sex=sex)]
        assert any(surname.endswith(own) for surname in surnames)
        assert not any(surname.endswith(other) for surname in surnames)


def test_lists_are_drawn_by_count_and_rare_names_flat(files):
    pool = NamePool("train", files)
    men = people(pool, sex=Sex.male)
    assert {person.first() for person in men} == {"Jan", "Piotr"}
    assert Counter(person.surname() for person in men)["Nowak"] > 190
    rare = Counter(person.surname() for person in people(pool, sex=Sex.male, kind="rare"))
    assert 70 < rare["Sikora"] < 130


def test_a_list_with_nothing_for_the_split_is_refused(files):
    with pytest.raises(BadInputError, match=r"3\.csv has too few names"):
        NamePool("test", files).person(Random(0), sex=Sex.female)


def test_foreign_names_bring_foreign_letters():
    names = "".join(person.full() for person in people(NamePool("train"), 500, kind="foreign"))
    assert set("áéüv") <= set(names)


@pytest.mark.parametrize("nation", FOREIGN_NATIONS)
def test_every_nation_has_names_of_both_sexes(nation):
    sizes = [len(national_names(nation, role, sex)) for role in ("first", "surname") for sex in Sex]
    assert min(sizes) >= 10


@pytest.mark.parametrize("sex", Sex)
def test_every_diminutive_has_every_case(sex):
    names = {name for names in table("diminutives", sex).values() for name in names}
    assert [name for name in names if len(decline(name, sex, "diminutive")) < len(Case)] == []


def test_the_reference_profile_has_only_the_names_of_0_1_0():
    pool = NamePool("train", profile="0.1.0")
    assert all(is_spelt_in_polish(person.surname()) for person in people(pool))
    with pytest.raises(ValueError, match="foreign"):
        pool.person(Random(0), kind="foreign")
