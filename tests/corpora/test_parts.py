import json
from itertools import product

import pytest

from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.bundle.recipe.data import DataSet, DataSource
from flisak_anon.bundle.recipe.loading import data_catalogue
from flisak_anon.corpora.catalogue import find_source
from flisak_anon.corpora.parts import read_part, read_set
from flisak_anon.errors import BadInputError

WORDS = ["".join(letters) for letters in product("abcdef", repeat=3)]


@pytest.fixture
def recipe_with(tmp_path, monkeypatch):
    """Return a recipe whose source `mine` has a document for each word, in two files."""
    monkeypatch.setenv("FLISAK_DATA", str(tmp_path))

    def make(words=WORDS, **keys):
        for name, half in (("a.iob", words[::2]), ("b.iob", words[1::2])):
            rows = (f"-DOCSTART FILE {word[0]}/\n{word}\tO\n\n" for word in half)
            (tmp_path / name).write_text("".join(rows))
        files = {name: file_sha256(tmp_path / name) for name in ("a.iob", "b.iob")}
        source = DataSource(title="Mine", use="training", files=files, **keys)
        return load_recipe("rehearsal").model_copy(update={"data": {"mine": source}})

    return make


def words_of(recipe, part):
    documents = read_part(recipe.data["mine"], find_source(recipe, "mine"), part)
    return {document.sentences[0].text for document in documents}


def test_the_parts_share_no_document_and_do_not_depend_on_the_order(recipe_with):
    cuts = [{"documents": "a/", "validation": 0.3, "test": 0.3}]
    recipe = recipe_with(cuts=cuts)
    training, validation, test = (words_of(recipe, p) for p in ("training", "validation", "test"))
    assert sorted([*training, *validation, *test]) == WORDS
    assert {word[0] for word in validation} == {word[0] for word in test} == {"a"}
    assert words_of(recipe_with(WORDS[::-1], cuts=cuts), "test") == test


def test_a_sample_is_fixed_and_has_a_hash_of_its_own(recipe_with):
    recipe = recipe_with()
    small, again, large = (
        read_set(recipe, DataSet(name="s", source="mine", characters=size)) for size in (30, 30, 60)
    )
    assert (len(small.texts), len(large.texts)) == (10, 20)
    assert small == again
    assert set(small.texts) < set(large.texts)
    assert small.sha256 != large.sha256


def test_a_part_that_was_never_cut_is_refused(recipe_with):
    recipe = recipe_with(cuts=[{"test": 0.5}])
    with pytest.raises(BadInputError, match="has no validation part"):
        read_set(recipe, DataSet(name="s", source="mine", part="validation"))


def test_each_file_of_a_source_is_checked(recipe_with, tmp_path):
    recipe = recipe_with()
    (tmp_path / "b.iob").write_text("Inne\tO\n")
    with pytest.raises(BadInputError, match=r"b\.iob has sha256"):
        find_source(recipe, "mine")


def test_a_set_may_be_a_file_beside_the_recipe(tmp_path):
    recipe = load_recipe("rehearsal").in_folder(tmp_path)
    with pytest.raises(BadInputError, match="there is no file"):
        read_set(recipe, DataSet(name="s", path="mine.jsonl"))
    (tmp_path / "mine.jsonl").write_text(json.dumps({"text": "Ola", "spans": []}))
    assert read_set(recipe, DataSet(name="s", path="mine.jsonl")).texts[0].text == "Ola"


def test_the_catalogue_pins_the_public_files(data_folder, monkeypatch):
    monkeypatch.setenv("FLISAK_DATA", str(data_folder))
    recipe = load_recipe("rehearsal").model_copy(update={"data": data_catalogue()})
    for name in recipe.data:
        assert all(path.is_file() for path in find_source(recipe, name, download=False).paths)
