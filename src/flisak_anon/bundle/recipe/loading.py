"""Reading a recipe, and filling in what it takes from the shared catalogues."""

import tomllib
from pathlib import Path
from typing import Any

from flisak_anon.bundle.recipe.model import Recipe
from flisak_anon.errors import BadInputError
from flisak_anon.resources import shipped
from flisak_anon.stored import read_text


def shipped_recipes() -> dict[str, Path]:
    """Return the file of each shipped recipe, by name."""
    return {path.stem: path for path in sorted((shipped("release") / "recipes").glob("*.toml"))}


def load_recipe(name_or_path: str | Path) -> Recipe:
    """Return a shipped recipe by name, or the one in a TOML file."""
    known = shipped_recipes()
    path = known.get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        raise BadInputError(
            f"There is no recipe {name_or_path}.",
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
    return Recipe.parse(content, str(path))


def _look_up(catalogue: str, name: object) -> Any:
    entries = _read_toml(shipped("release") / f"{catalogue}.toml")
    if str(name) not in entries:
        raise BadInputError(
            f"The recipe's `{catalogue}` names {name}, which release/{catalogue}.toml lacks.",
            f"Write it out as a table, or use one of: {', '.join(entries)}.",
        )
    return entries[str(name)]


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(f"{path} is not valid TOML: {error}.", "Correct it.") from None
