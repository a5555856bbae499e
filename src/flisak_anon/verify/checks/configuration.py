"""The configuration, which is reported among the files: it can be checked without loading."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.model_files import label_fault, read_labels
from flisak_anon.errors import CheckFailedError
from flisak_anon.verify.consumer import hazards
from flisak_anon.verify.context import Context
from flisak_anon.verify.verdicts import fail_on


def check_safe_to_load(context: Context) -> str:
    """Loading needs no code from the model, and reads nothing outside its folder."""
    fail_on(hazards(context), "It was not loaded. Remove that setting or file.")
    return "The configuration names no code and no other files."


def check_labels(context: Context) -> str:
    """The labels have real names, and are the recipe's if it gives any."""
    context.path(layout.CONFIG)
    labels = read_labels(context.folder)
    fault = label_fault(labels, context.recipe.labels if context.recipe else ())
    numbers = {label: number for number, label in enumerate(labels)}
    inverse = context.json(layout.CONFIG).get("label2id") or numbers
    if fault is None and inverse != numbers:
        fault = "label2id is not the inverse of id2label"
    if fault is not None:
        raise CheckFailedError(
            f"In {layout.CONFIG}, {fault}.", "Set id2label and label2id before saving the model."
        )
    return f"{len(labels)} named labels."


CHECKS = {"safe to load": check_safe_to_load, "labels": check_labels}
