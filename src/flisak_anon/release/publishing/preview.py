"""Showing what publishing will change, and asking."""

import difflib
import sys

from flisak_anon.bundle.layout import CARD
from flisak_anon.errors import BadInputError, FlisakError
from flisak_anon.release.publishing.plan import Plan
from flisak_anon.release.terminal import printable
from flisak_anon.stored import LARGEST_FILE_BYTES


def describe_plan(plan: Plan) -> str:
    """Return the changes as text: the card as a diff, then each file."""
    release = f"{plan.manifest.recipe.name} {plan.manifest.recipe.version}"
    if plan.is_tagged:
        return f"{plan.repository} has {release} already. Nothing will change."
    if plan.commit:
        return f"{plan.repository} has {release} as {plan.commit}. It will be tagged {plan.tag}."
    present = plan.head.files if plan.head else {}
    lines = _card_diff(plan) if CARD in plan.uploads else []
    created = "" if plan.head else ", which will be created as a public repository"
    lines.append(f"Publishing {release} to {plan.repository}{created}:")
    for name in sorted({*plan.files, *present}):
        if name in plan.uploads:
            action = "replace" if name in present else "add"
            lines.append(f"  {action:<7}  {name} ({plan.files[name].size:,} bytes)")
        else:
            lines.append(f"  {'remove' if name in plan.deletions else 'keep':<7}  {name}")
    lines.append(f"  {'tag':<7}  {plan.tag}")
    return "\n".join(map(printable, lines))


def confirm() -> None:
    """Ask at the terminal; anything but a yes stops."""
    if not has_terminal():
        raise BadInputError(
            "Nothing was published: there is no terminal to ask at.",
            "Add --yes (YES=1) to publish without being asked.",
        )
    print("Publish? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise FlisakError("Nothing was published.", "Run the command again when you are ready.")


def has_terminal() -> bool:
    """Tell whether somebody can be asked."""
    return sys.stdin is not None and sys.stdin.isatty()


def _card_diff(plan: Plan) -> list[str]:
    old = b""
    if plan.head and CARD in plan.head.files:
        old = plan.repository.read(plan.head, CARD, LARGEST_FILE_BYTES)
    before, after = (
        content.decode(errors="replace").splitlines()
        for content in (old, (plan.bundle / CARD).read_bytes())
    )
    diff = difflib.unified_diff(before, after, f"main/{CARD}", f"{plan.tag}/{CARD}", lineterm="")
    return [*diff, ""]
