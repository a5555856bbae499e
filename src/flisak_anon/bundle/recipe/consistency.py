"""The rules that tie a recipe's keys to each other."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.bundle.kinds import KINDS

_NEVER_INHERITED = {
    *layout.OUTSIDE_MANIFEST, *layout.LICENCE_FILES, *layout.ONNX_FILES, layout.CARD,
    layout.EVALUATION, *layout.RECORDS, layout.PARITY,
    layout.SAFETENSORS, layout.PICKLED,
}  # fmt: skip

Table = dict[str, Any]


def contradictions(recipe: Table) -> list[str]:
    """Return what is inconsistent, data aside, in a recipe whose keys are each valid."""
    return [*_of_kind(recipe), *_of_names(recipe)]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return a question that offers the closest known word, after a space; or nothing."""
    closest = get_close_matches(word[:100].lower(), sorted(known), n=1, cutoff=0.7)
    return f" Did you mean `{closest[0]}`?" if closest else ""


def _of_kind(recipe: Table) -> Iterator[str]:
    kind, inherited = KINDS[recipe["kind"]], recipe["inherited"]
    rules_by_use_of_base = {
        "replaced": {
            f"must list {layout.CONFIG} in `inherited`": layout.CONFIG in inherited,
            "has its base's labels, so it takes no `labels`": not recipe["labels"],
            "needs a [base]": recipe["base"],
        },
        "extended": {
            "needs `labels`": recipe["labels"],
            f"has its own {layout.CONFIG}, so cannot inherit it": layout.CONFIG not in inherited,
            "needs a [base]": recipe["base"],
        },
        "credited": {"inherits no files": not inherited},
    }
    for rule, holds in rules_by_use_of_base[kind.base].items():
        if not holds:
            yield f"the kind {kind.name} {rule}"
    for table in sorted({other.recipe_table for other in KINDS.values()} - {kind.recipe_table}):
        # Any recipe may have `training`, which also describes the data of a model made otherwise.
        if recipe.get(table) and table != "training":
            yield f"the kind {kind.name} takes no `{table}`"
    for name in sorted(_NEVER_INHERITED.intersection(inherited)):
        yield f"{name} is a release's own, and cannot be inherited"
    for subject in recipe["required_checks"]:
        if subject not in kind.checks:
            yield f"`required_checks` names {subject}, not one of {', '.join(kind.checks)}"


def _of_names(recipe: Table) -> Iterator[str]:
    if recipe["base"] and recipe["repository"].lower() == recipe["base"]["repository"].lower():
        yield "`repository` is the base's own"
    lists = {
        "inherited": recipe["inherited"],
        "labels": recipe["labels"],
        "gates": [gate["name"] for gate in recipe["gates"]],
    }
    for key, names in lists.items():
        yield from (f"`{key}` names {name} twice" for name, n in Counter(names).items() if n > 1)
    for label in recipe["labels"]:
        if label == "O" or label.startswith(("B-", "I-")):
            yield f"`labels` takes entity names such as PERSON, not the tag {label}"
    sets = {data_set["name"] for data_set in recipe["evaluation"]["sets"]}
    for gate in recipe["gates"]:
        if gate["set"] not in sets:
            yield f"the gate {gate['name']} names the set {gate['set']}, which is not evaluated"
