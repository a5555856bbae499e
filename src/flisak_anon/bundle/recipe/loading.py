"""Reading a recipe, with its card's files and what it takes from the shared catalogues."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from flisak_anon.bundle.layout import is_safe_path
from flisak_anon.bundle.recipe.consistency import did_you_mean
from flisak_anon.bundle.recipe.data import DataSource
from flisak_anon.bundle.recipe.schema import Recipe
from flisak_anon.errors import BadInputError
from flisak_anon.resources import shipped
from flisak_anon.stored import read_text

# A template that names another: {% include "limits.md.j2" %}, {%- extends 'house.md.j2' %}.
_INCLUDE = re.compile(r"""\{%[-+]?\s*(?:include|extends|import|from)\s+["']([^"']+)["']""")
_LARGEST_CARD_BYTES = 2**20


def shipped_recipes() -> dict[str, Path]:
    """Return the file of each shipped recipe, by name."""
    return {path.stem: path for path in sorted((shipped("release") / "recipes").glob("*.toml"))}


def load_recipe(name_or_path: str | Path) -> Recipe:
    """Return a shipped recipe by name, or the one in a TOML file."""
    known = shipped_recipes()
    path = known.get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        raise BadInputError(
            f"There is no recipe {name_or_path}.{did_you_mean(str(name_or_path), known)}",
            f"Give the path of a TOML file, or one of: {', '.join(known)}.",
        )
    content = _read_toml(path)
    if isinstance(content.get("data"), list):
        content["data"] = {str(name): _look_up("data", name) for name in content["data"]}
    if isinstance(content.get("credits"), list):
        content["credits"] = [
            _look_up("credits", credit) if isinstance(credit, str) else credit
            for credit in content["credits"]
        ]
    if isinstance(card := content.get("card"), str) and (
        own := _read_card_files(path.parent, card)
    ):
        content["card_files"] = own
    try:
        return Recipe.parse(content, str(path)).in_folder(path.absolute().parent)
    except BadInputError as error:
        hints = "".join(f"{hint}\n" for hint in _spelling_hints(content))
        raise BadInputError(error.cause, hints + error.remedy) from None


def with_changes(
    recipe: Recipe, *, version: str | None = None, repository: str | None = None
) -> Recipe:
    """Return the recipe for another version or repository, where one is given."""
    content = recipe.model_dump() | {
        "version": version.removeprefix("v") if version else recipe.version,
        "repository": repository or recipe.repository,
    }
    try:
        return Recipe.model_validate(content).in_folder(recipe.folder)
    except ValidationError as error:
        problem = error.errors()[0]
        if not problem["loc"]:
            raise BadInputError(f"{problem['msg']}.", "Choose another repository.") from None
        key = str(problem["loc"][0])
        example = {"version": "three numbers, such as 0.2.0", "repository": "owner/name"}[key]
        raise BadInputError(f"{content[key]} is not a {key}.", f"Give {example}.") from None


def _spelling_hints(content: dict[str, Any]) -> Iterator[str]:
    try:
        Recipe.model_validate(content)
    except ValidationError as error:
        schema = Recipe.model_json_schema()
        tables = [schema, *schema["$defs"].values()]
        keys = {key for table in tables for key in table.get("properties", ())}
        for problem in error.errors():
            if problem["type"] != "extra_forbidden":
                continue
            key = str(problem["loc"][-1])
            if key in keys:
                yield f"`{key}` belongs elsewhere; a key is part of the last [table] above it."
            elif hint := did_you_mean(key, keys):
                yield f"`{key}`:{hint}"


def data_catalogue() -> dict[str, DataSource]:
    """Return every data source of release/data.toml, by name."""
    path = shipped("release") / "data.toml"
    return {name: DataSource.parse(table, str(path)) for name, table in _read_toml(path).items()}


def _look_up(catalogue: str, name: object) -> Any:
    entries = _read_toml(shipped("release") / f"{catalogue}.toml")
    if str(name) not in entries:
        raise BadInputError(
            f"The recipe's `{catalogue}` names {name}, which release/{catalogue}.toml lacks."
            + did_you_mean(str(name), entries),
            f"Write it out as a table, or use one of: {', '.join(entries)}.",
        )
    return entries[str(name)]


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(f"{path} is not valid TOML: {error}.", "Correct it.") from None


def _read_card_files(folder: Path, card: str) -> dict[str, str]:
    """Return the file that a recipe's `card` names, first, and then those that it refers to.

    The result is empty if `folder` has no such file, as when `card` names a shipped template.
    """
    candidates = (card, f"{card}.md.j2", f"{card}.md")
    pending = [name for name in candidates if _is_beside(folder, name)][:1]
    files: dict[str, str] = {}
    for name in pending:  # The list grows as references are found.
        files[name] = read_text(folder / name, _LARGEST_CARD_BYTES)
        referred = dict.fromkeys(_INCLUDE.findall(files[name]) if name.endswith(".j2") else ())
        pending += [
            other for other in referred if other not in pending and _is_beside(folder, other)
        ]
    return files


def _is_beside(folder: Path, name: str) -> bool:
    return is_safe_path(name) and name.endswith((".md", ".j2")) and (folder / name).is_file()
