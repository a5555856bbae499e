"""A model's LICENSE and ATTRIBUTION.md, from its recipe's credits."""

import re
from dataclasses import dataclass

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.model_card.templates import render


@dataclass(frozen=True)
class Licence:
    """`id` is the Hub's name for the licence, or "other" when it is not one that we know."""

    id: str
    title: str
    url: str | None = None


_KNOWN = (
    Licence("cc-by-4.0", "CC BY 4.0", "https://creativecommons.org/licenses/by/4.0/"),
    Licence("cc-by-3.0", "CC BY 3.0", "https://creativecommons.org/licenses/by/3.0/"),
    Licence("cc-by-sa-4.0", "CC BY-SA 4.0", "https://creativecommons.org/licenses/by-sa/4.0/"),
    Licence("cc0-1.0", "CC0 1.0", "https://creativecommons.org/publicdomain/zero/1.0/"),
    Licence("mit", "MIT", "https://opensource.org/license/mit"),
    Licence("apache-2.0", "Apache 2.0", "https://www.apache.org/licenses/LICENSE-2.0"),
)


def licence_named(name: str) -> Licence:
    """Return a licence however it is spelt: "CC BY 4.0" and "cc-by-4.0" are one."""
    key = "-".join(re.findall(r"[a-z0-9.]+", name.lower().replace("license", "")))
    return next((known for known in _KNOWN if known.id == key), Licence("other", name))


def render_licence_files(recipe: Recipe) -> dict[str, bytes]:
    """Return LICENSE and ATTRIBUTION.md. They do not depend on the version."""
    values = {"recipe": recipe, "licence_named": licence_named}
    return {
        "LICENSE": render("LICENSE.txt.j2", **values).encode(),
        "ATTRIBUTION.md": render("ATTRIBUTION.md.j2", **values).encode(),
    }
