"""The Jinja environment over the shipped `model_card/` folder."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from flisak_anon.model_card import markdown
from flisak_anon.resources import shipped


def render(template: str, **values: Any) -> str:
    """Render a template. Values are escaped for its language, which its name gives."""
    return (
        environment(template.removesuffix(".j2").rpartition(".")[2])
        .get_template(template)
        .render(values)
    )


@cache
def environment(language: str) -> Environment:
    """Return the environment for `md` or `svg` templates; any other language is not escaped."""
    made = Environment(
        loader=FileSystemLoader(shipped("model_card")),
        undefined=StrictUndefined,
        # In Markdown, `finalize` escapes; autoescape only marks what macros return as done.
        autoescape=language in ("md", "svg"),
        finalize=markdown.text if language == "md" else None,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.filters.update(
        code=markdown.code, fenced=markdown.fenced, link=markdown.link, one_line=markdown.one_line
    )
    made.filters.update(
        number="{:,.0f}".format,
        share=lambda share: f"{share * 100:g}%",
        versions=lambda versions: ", ".join(" ".join(pair) for pair in versions.items()),
    )
    return made
