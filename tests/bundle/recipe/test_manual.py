"""docs/recipes.md is enough to write a recipe from."""

import re
from pathlib import Path

from flisak_anon.bundle.recipe import Recipe, load_recipe

PAGE = (Path(__file__).parents[3] / "docs" / "recipes.md").read_text("utf-8")


def test_every_key_is_explained_and_the_required_ones_are_bold():
    schema = Recipe.model_json_schema()
    tables = [schema, *schema["$defs"].values()]
    keys = {key for table in tables for key in table.get("properties", ())}
    required = {key for table in tables for key in table.get("required", ())}
    assert [key for key in sorted(keys) if f"`{key}`" not in PAGE] == []
    assert required == set(re.findall(r"\*\*`(\w+)`\*\*", PAGE))


def test_the_example_loads_and_a_typo_gives_the_message_shown(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = re.search("```toml\n(.*?)```", PAGE, re.DOTALL)[1]
    Path("recipe.toml").write_text(example, "utf-8")
    assert load_recipe("recipe.toml").training.sources[0].path == "train.jsonl"
    Path("recipe.toml").write_text(example.replace("private", "privat"), "utf-8")
    outcome = cli("train", "recipe.toml")
    assert f"$ flisak-anon train recipe.toml\n{outcome.err}```" in PAGE
