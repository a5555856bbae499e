"""Rendering the templates in the shipped `model_card/` folder, the card's snippet among them."""

import json
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.evaluation.report import EXAMPLE_MAIL
from flisak_anon.model_card import markdown
from flisak_anon.resources import shipped


def render(template: str, **values: Any) -> str:
    """Render a template. Values are escaped for its language, which its name gives."""
    language = template.removesuffix(".j2").rpartition(".")[2]
    return environment(language).get_template(template).render(values)


def render_snippet(recipe: Recipe, model: str, *, revision: str | None = None) -> str:
    """Return the card's program, which prints the example mail masked, for a folder or a Hub id."""
    return render(
        f"snippets/{recipe.model_kind.runtime.snippet}.py.j2",
        model=_python_literal(str(model)),
        revision=_python_literal(revision) if revision else "None",
        example_mail=EXAMPLE_MAIL,
    )


@cache
def environment(language: str) -> Environment:
    """Return the environment for `md` or `svg` templates; any other language is not escaped."""
    return make_environment(language, Environment)


def make_environment(language: str, environment_class: type[Environment]) -> Environment:
    """Return a new environment over the shipped templates."""
    made = environment_class(
        loader=FileSystemLoader(shipped("model_card")),
        undefined=StrictUndefined,
        # In Markdown, `finalize` does the escaping. Autoescape is on only so that what a macro
        # returns is not escaped twice.
        autoescape=language in ("md", "svg"),
        finalize=markdown.text if language == "md" else None,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.filters.update(
        code=markdown.code,
        fenced=markdown.fenced,
        link=markdown.link,
        one_line=markdown.one_line,
        number="{:,.0f}".format,
        share=lambda share: f"{share * 100:g}%",
        versions=lambda versions: ", ".join(" ".join(pair) for pair in versions.items()),
    )
    return made


def _python_literal(value: str) -> str:
    # A printable string is the same in JSON and in Python, and JSON has the customary quotes.
    return json.dumps(value, ensure_ascii=False) if value.isprintable() else ascii(value)
