import pytest

from flisak_anon.bundle.recipe import load_recipe, with_changes
from flisak_anon.bundle.recipe.loading import shipped_recipes
from flisak_anon.errors import BadInputError


def edited(folder, old, new):
    text = shipped_recipes()["flisak-anon"].read_text("utf-8")
    assert old in text
    (folder / "r.toml").write_bytes(text.replace(old, new).encode("utf-8-sig"))
    return folder / "r.toml"


def test_a_bom_and_crlf_give_the_same_recipe(tmp_path):
    assert load_recipe(edited(tmp_path, "\n", "\r\n")) == load_recipe("flisak-anon")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("learning_rate", "lerning_rate", "Did you mean `learning_rate`"),
        ("[base]", "[base]\nauthor = 'x'", "belongs elsewhere"),
        ('"merges.txt"', '"../merges.txt"', "relative path"),
        ('"merges.txt"', '"pytorch_model.bin"', "cannot be inherited"),
        ('"config.json", ', "", "must list config.json"),
        ('"drop-in"', '"onnx"', "inherits no files"),
        ('"drop-in"', '"new-head"', "needs `labels`"),
        ('"drop-in"', '"dropin"', "must be one of drop-in, "),
        ('"windows"', '"window"', "`required_checks` names window"),
        ('source = "kpwr-train"', 'source = "kpwr-test"', "is test data"),
        ('source = "kpwr-train"', 'source = "other"', "not in `data`"),
        ('set = "kpwr-test"', 'set = "kpwr"', "not evaluated"),
        ('name = "kpwr-leak"', 'name = "kpwr-f1"', "twice"),
        ('"0fcce46a', '"main', "base.revision"),
        ("[base]", "[base", "not valid TOML"),
    ],
)
def test_a_wrong_recipe_is_refused_with_its_cause(old, new, cause, tmp_path):
    with pytest.raises(BadInputError, match=cause):
        load_recipe(edited(tmp_path, old, new))


def test_a_misspelt_name_or_version_is_refused():
    with pytest.raises(BadInputError, match="Did you mean `rehearsal`"):
        load_recipe("rehersal")
    with pytest.raises(BadInputError, match="three numbers"):
        with_changes(load_recipe("rehearsal"), version="2")
