"""The rules that tie a recipe's keys to each other."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.bundle.kinds import KINDS

_NEVER_INHERITED = {
    *layout.OUTSIDE_MANIFEST, *layout.LICENCE_FILES, *layout.ONNX_FILES, layout.CARD,
    layout.EVALUATION, layout.RUN_RECORD, layout.COMPRESSION_RECORD, layout.PARITY,
    layout.SAFETENSORS, layout.PICKLED,
}  # fmt: skip

Table = dict[str, Any]


def contradictions(recipe: Table) -> list[str]:
    """Return all that is inconsistent in a recipe whose keys are each valid."""
    return [*_of_kind(recipe), *_of_names(recipe), *_of_sources(recipe), *_of_test_data(recipe)]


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
        if recipe[table] and table != "training":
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


def _of_sources(recipe: Table) -> Iterator[str]:
    named = _training_sources(recipe)
    for data_set in recipe["evaluation"]["sets"]:
        named += [data_set["source"]] if data_set["source"] else _name_lists(data_set["generated"])
    for name in dict.fromkeys(named):
        if name not in recipe["data"]:
            yield f"the data source {name} is used, but is not in `data`"
    for name, source in recipe["data"].items():
        if not all(layout.is_safe_path(edition["path"]) for edition in source["editions"]):
            yield f"the data source {name} has a path that leaves the data folder"


def _of_test_data(recipe: Table) -> Iterator[str]:
    data = recipe["data"]
    # By path and by hash too, since giving a test file another name does not make it safe.
    test_files = set().union(
        *(_marks(source) for source in data.values() if source["use"] == "test")
    )
    for name in _training_sources(recipe):
        if name in data and _marks(data[name]) & test_files:
            yield f"{name} is test data, and can never be trained or validated on"
    for data_set in recipe["evaluation"]["sets"]:
        if data_set["generated"] and data_set["generated"]["split"] == "train":
            yield f"the set {data_set['name']} would evaluate on the train split"


def _marks(source: Table) -> set[str]:
    return {edition[key] for edition in source["editions"] for key in ("path", "sha256")} - {None}


def _training_sources(recipe: Table) -> list[str]:
    training = recipe["training"]
    if training is None:
        return []
    replayed = [training["replay"]["source"]] if training["replay"] else []
    return replayed + _name_lists(training["mail"]) + _name_lists(training["validation_mail"])


def _name_lists(mail: Table) -> list[str]:
    return list((mail["names"] or {}).values())
