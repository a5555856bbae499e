"""Showing what publishing will change, and asking."""

import difflib
import sys
from collections.abc import Iterator

from flisak_anon.bundle.layout import CARD, EVALUATION
from flisak_anon.errors import BadInputError, FlisakError
from flisak_anon.evaluation.report import Evaluation, ModelResults
from flisak_anon.model_card.gates import changes_since
from flisak_anon.progress import printable
from flisak_anon.release.publishing.plan import PublishPlan
from flisak_anon.stored import LARGEST_FILE_BYTES


def describe_plan(plan: PublishPlan) -> str:
    """Return the card as a diff, what happens to each file, and last the figures and warnings."""
    recipe, history = plan.manifest.recipe, plan.history
    release = f"{recipe.name} {recipe.version}"
    if plan.is_tagged:
        lines = [f"{plan.repository} has {release} already. Nothing will change."]
        if history.version != recipe.version:
            lines.append(
                f"`main` still serves {history.served}, and so does `from_pretrained` without a "
                "revision. `flisak-anon withdraw` takes a later version back."
            )
    elif plan.commit:
        lines = [f"{plan.repository} has {release} as {plan.commit}. It will be tagged {plan.tag}."]
    elif plan.pull_request:
        lines = [
            f"Pull request {plan.pull_request} of {plan.repository} proposes {release} already."
        ]
    else:
        lines = [
            *_card_diff(plan),
            *_file_changes(plan, release),
            *_figures(plan),
            *_warnings(plan),
        ]
    return "\n".join(map(printable, [*lines, _audience(plan)]))


def confirm(question: str, nothing_done: str) -> None:
    """Ask at the terminal; anything but a yes stops, with `nothing_done` as the message."""
    if not has_terminal():
        raise BadInputError(
            f"{nothing_done}: there is no terminal to ask at.",
            "Add --yes (YES=1) to go on without being asked.",
        )
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise FlisakError(f"{nothing_done}.", "Run the command again when you are ready.")


def has_terminal() -> bool:
    """Tell whether somebody can be asked."""
    return sys.stdin is not None and sys.stdin.isatty()


def _card_diff(plan: PublishPlan) -> list[str]:
    if CARD not in plan.uploads:
        return []
    before, after = (
        content.decode(errors="replace").splitlines()
        for content in (_on_main(plan, CARD), (plan.bundle / CARD).read_bytes())
    )
    diff = difflib.unified_diff(before, after, f"main/{CARD}", f"{plan.tag}/{CARD}", lineterm="")
    return [*diff, ""]


def _file_changes(plan: PublishPlan, release: str) -> Iterator[str]:
    head = plan.history.head
    present = head.files if head else {}
    verb = "Proposing" if plan.proposing else "Publishing"
    yield f"{verb} {release} to {plan.repository}{'' if head else ', which will be created'}:"
    for name in sorted({*plan.files, *present}):
        if name in plan.uploads:
            action = "replace" if name in present else "add"
            yield f"  {action:<7}  {name} ({plan.files[name].size:,} bytes)"
        else:
            yield f"  {'remove' if name in plan.deletions else 'keep':<7}  {name}"
    yield f"  {'tag':<7}  {plan.tag}{', by a rerun after the merge' if plan.proposing else ''}"


def _figures(plan: PublishPlan) -> Iterator[str]:
    """Compare with the previous release as measured beside this one, or else as published."""
    if EVALUATION not in plan.files:
        return
    evaluation = Evaluation.read(plan.bundle / EVALUATION)
    changes = changes_since(evaluation.previous or _published_results(plan), evaluation.model)
    since = (
        "the previous release" if evaluation.previous else f"what {plan.history.served} published"
    )
    for change in changes:
        opening = "WARNING, a large regression since" if change.is_large_regression else "Since"
        yield f"{opening} {since}: {change}."
    if not evaluation.previous and any(change.is_large_regression for change in changes):
        yield "The card does not warn of it: evaluate with --previous, and add the card again."
    if not changes and plan.history.version not in (None, plan.manifest.recipe.version):
        yield f"No figure can be compared with {plan.history.served}, which `main` serves."


def _published_results(plan: PublishPlan) -> ModelResults | None:
    try:
        return Evaluation.model_validate_json(_on_main(plan, EVALUATION)).model
    except ValueError:  # There is none, or it is not ours. The preview then says so.
        return None


def _warnings(plan: PublishPlan) -> Iterator[str]:
    manifest = plan.manifest
    for name in manifest.accepted_misses:
        yield f"WARNING: the gate {name} was missed, and the miss accepted."
    for name in manifest.kept_without_format:
        yield f'WARNING: {name} keeps its published bytes, though its header lacks "format": "pt".'
    listed = {one.version for one in manifest.withdrawn}
    if unlisted := [one.version for one in plan.history.withdrawn if one.version not in listed]:
        yield (
            f"WARNING: the card does not list the withdrawn {', '.join(unlisted)}. "
            "It will if `release --checkpoint BUNDLE` makes it."
        )


def _audience(plan: PublishPlan) -> str:
    info, owner = plan.history.info, plan.repository.name.partition("/")[0]
    tense = "is" if info else "will be"
    if info.private if info else plan.private:
        return f"The repository {tense} private: only {owner}, and those given access, can see it."
    if info is None and not plan.repository.token:
        tense = "will be, unless it exists as a private one that takes a token to see,"
    return f"The repository {tense} public: anyone can see it, and copy it for good."


def _on_main(plan: PublishPlan, name: str) -> bytes:
    head = plan.history.head
    if head is None or name not in head.files:
        return b""
    return plan.repository.read(head, name, LARGEST_FILE_BYTES)
