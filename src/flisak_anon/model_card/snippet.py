"""The self-contained program on a card, which prints the example mail masked."""

import json

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.evaluation.report import EXAMPLE_MAIL
from flisak_anon.model_card.templates import render


def render_snippet(recipe: Recipe, model: str, *, revision: str | None = None) -> str:
    """Return the snippet for a model folder, or for a Hub id at `revision`."""
    return render(
        f"snippets/{recipe.model_kind.runtime.snippet}.py.j2",
        model=_literal(str(model)),
        revision=_literal(revision) if revision else "None",
        example_mail=EXAMPLE_MAIL,
    )


def _literal(value: str) -> str:
    # A printable string is the same in JSON and in Python, and JSON has the customary quotes.
    return json.dumps(value, ensure_ascii=False) if value.isprintable() else ascii(value)
