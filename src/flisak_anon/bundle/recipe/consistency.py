"""The rules that tie a recipe's keys to each other."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from flisak_anon.bundle import layout

# What `verify` checks for each kind, in the order that it reports.
SUBJECTS = {
    "drop-in": ("files", "inherited", "tensors", "tokenizer", "windows", "loading", "card"),
    "new-head": ("files", "inherited", "tensors", "tokenizer", "windows", "loading", "card"),
    "onnx": ("files", "tokenizer", "windows", "onnx", "card"),
}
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
    kind, inherited = recipe["kind"], recipe["inherited"]
    if kind == "drop-in" and layout.CONFIG not in inherited:
        yield f"a drop-in must list {layout.CONFIG} in `inherited`"
    if kind == "drop-in" and recipe["labels"]:
        yield "a drop-in has its base's labels, so it takes no `labels`"
    if kind == "new-head" and not recipe["labels"]:
        yield "a new head needs `labels`"
    if kind == "new-head" and layout.CONFIG in inherited:
        yield f"a new head has its own {layout.CONFIG}, which cannot be inherited"
    if kind == "onnx" and inherited:
        yield "an onnx model inherits no files"
    if kind != "onnx" and recipe["compression"]:
        yield "`compression` is for the kind onnx"
    for name in sorted(_NEVER_INHERITED.intersection(inherited)):
        yield f"{name} is a release's own, and cannot be inherited"
    for subject in recipe["required_checks"]:
        if subject not in SUBJECTS[kind]:
            yield f"`required_checks` names {subject}, not one of {', '.join(SUBJECTS[kind])}"


def _of_names(recipe: Table) -> Iterator[str]:
    if recipe["repository"].lower() == recipe["base"]["repository"].lower():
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
