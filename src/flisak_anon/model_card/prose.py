"""A model's own words on its card: a shipped template, or a file that lay beside its recipe.

A recipe's own template runs once, when its maintainer adds the card. The text that it gives for
each block goes into the manifest, so `verify` and `audit` render the same card from that text, and
never run a stranger's template.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, Environment, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.errors import BadInputError
from flisak_anon.model_card.templates import environment, make_environment, render
from flisak_anon.resources import shipped

GENERAL_CARD = "card.md.j2"
# All that a card's template is given.
VARIABLES = (
    "manifest", "recipe", "kind", "evaluation", "record", "compression", "tagger", "metadata",
    "bars", "regressions", "columns", "forms_chart", "learning_curve", "install_line", "snippet",
    "example_mail", "model_files", "pinned_version", "licence_named", "show", "tables",
)  # fmt: skip

# In plain Markdown, the block that each heading fills. Any other starts a section of its own.
_BLOCK_OF_HEADING = {
    "summary": "summary",
    "use": "snippet_notes",
    "purpose": "purpose",
    "limits": "limits",
    "findings": "findings",
    "training": "unrecorded_training",
    "model": "model",
}
# A first- or second-level heading: "## Limits".
_HEADING = re.compile(r"(#{1,2}) +(.*)")
# The recipe's own template may also be called card.md.j2. This prefix keeps the two apart.
_OWN = "own:"


def require_usable_card(recipe: Recipe) -> None:
    """Refuse, before any long work, a `card` that is missing or could not be rendered."""
    if not recipe.card_files:
        shipped_template(recipe)
        return
    own, blocks = _own_environment(recipe), environment("md").get_template(GENERAL_CARD).blocks
    for name, source in recipe.card_files.items():
        if not name.endswith(".j2"):
            continue
        with _reporting_errors_in(name):
            tree = own.parse(source)
            own.compile(source)
            for other in filter(None, meta.find_referenced_templates(tree)):
                own.get_template(other)
            used = meta.find_undeclared_variables(tree) - {"super"}
        if unknown := [b.name for b in tree.find_all(nodes.Block) if b.name not in blocks]:
            raise BadInputError(
                f"{name} fills the block {unknown[0]}, which the card does not have.",
                f"The blocks are: {', '.join(blocks)}.",
            )
        # An included file also sees what the one that includes it has set.
        if name == _entry(recipe) and (undefined := sorted(used - {*VARIABLES})):
            raise BadInputError(
                f"{name} uses `{undefined[0]}`, which a card's template is not given.",
                f"It is given: {', '.join(VARIABLES)}.",
            )


def shipped_template(recipe: Recipe) -> str:
    """Return the shipped template that the recipe names, or the general one."""
    if recipe.card is None:
        return GENERAL_CARD
    known = sorted(
        path.name.removesuffix(".md.j2") for path in (shipped("model_card") / "models").iterdir()
    )
    if recipe.card not in known:
        raise BadInputError(
            f"The recipe's `card` is {recipe.card}: there is no such template or file beside it.",
            "Name a .md or .md.j2 file in the recipe's folder, leave `card` out for a general "
            f"card, or use one of: {', '.join(known)}.",
        )
    return f"models/{recipe.card}.md.j2"


def write_own_prose(recipe: Recipe, values: Mapping[str, Any]) -> dict[str, str]:
    """Return the Markdown of each block that the recipe's own files fill. This runs a template."""
    if not recipe.card_files:
        return {}
    require_usable_card(recipe)
    name = _entry(recipe)
    if not name.endswith(".j2"):
        return _split_by_headings(recipe.card_files[name])
    with _reporting_errors_in(name):
        template = _own_environment(recipe).get_template(_OWN + name)
        context = template.new_context(dict(values))
        whole = "".join(template.root_render_func(context))
        if "summary" not in context.blocks or len(context.blocks) == len(template.blocks):
            return _split_by_headings(whole)  # It extends nothing, so it is plain Markdown.
        # Each block has a list of its definitions, which ends with the general card's.
        filled = {block: found[0] for block, found in context.blocks.items() if len(found) > 1}
        return {block: "".join(define(context)) for block, define in sorted(filled.items())}


def render_card(recipe: Recipe, prose: Mapping[str, str], values: Mapping[str, Any]) -> str:
    """Return the card. If the recipe has files of its own, `prose` is what they gave."""
    if not recipe.card_files:
        return render(shipped_template(recipe), **values)
    general = environment("md").get_template(GENERAL_CARD)
    source = f'{{% extends "{GENERAL_CARD}" %}}' + "".join(
        f"{{% block {block} %}}{{{{ prose.{block} }}}}{{% endblock %}}"
        for block in general.blocks
        if block in prose
    )
    as_written = {block: Markup(text) for block, text in prose.items()}
    return environment("md").from_string(source).render(values, prose=as_written)


def _entry(recipe: Recipe) -> str:
    return next(iter(recipe.card_files))


def _own_environment(recipe: Recipe) -> Environment:
    made = make_environment("md", ImmutableSandboxedEnvironment)
    assert made.loader is not None
    entry = {_OWN + _entry(recipe): recipe.card_files[_entry(recipe)]}
    others = {name: text for name, text in recipe.card_files.items() if name != GENERAL_CARD}
    made.loader = ChoiceLoader([made.loader, DictLoader(entry | others)])
    return made


@contextmanager
def _reporting_errors_in(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A template can raise anything that an expression can.
        where = f", line {error.lineno}" if isinstance(error, TemplateSyntaxError) else ""
        raise BadInputError(
            f"The card's template {name}{where} fails: {type(error).__name__}: {error}",
            "Correct it; docs/releasing.md shows what it can hold.",
        ) from error


def _split_by_headings(markdown: str) -> dict[str, str]:
    lines: dict[str, list[str]] = {}
    block, in_code = "summary", False
    for line in markdown.splitlines():
        in_code ^= line.startswith("```")
        if not in_code and (heading := _HEADING.fullmatch(line)):
            if heading[1] == "#":
                continue  # The card has its title already.
            block = _BLOCK_OF_HEADING.get(heading[2].strip().lower(), "other_sections")
            if block != "other_sections":
                continue
        lines.setdefault(block, []).append(line)
    texts = {block: "\n".join(each).strip("\n") for block, each in lines.items()}
    # `limits` continues a list. Every other block is set off from its neighbours by empty lines.
    return {
        block: f"{text}\n" if block == "limits" else f"\n{text}\n\n"
        for block, text in texts.items()
        if text.strip()
    }
