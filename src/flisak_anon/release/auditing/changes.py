"""What changed between two revisions: files, tensors and figures, and by how much."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from flisak_anon.bundle import layout
from flisak_anon.bundle.loaded_files import weights_to_load
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.hub.downloads import ModelReference
from flisak_anon.progress import printable
from flisak_anon.release.auditing.served import ServedRevision, open_revision
from flisak_anon.release.auditing.tensor_changes import tensor_changes
from flisak_anon.stored import LARGEST_FILE_BYTES
from flisak_anon.verify.report import Check, Report

_RATES = ("precision", "recall", "f1", "leak_rate")


@dataclass(frozen=True, slots=True)
class Change:
    """One file, tensor or figure that is not as it was."""

    subject: str
    name: str
    detail: str


@dataclass(frozen=True, slots=True)
class RevisionDiff:
    """The checks of what was served for both revisions, and the changes between them."""

    report: Report
    changes: list[Change]

    def as_json(self) -> str:
        """Return the report's JSON, with `changes` beside `checks`."""
        changes = [asdict(change) for change in self.changes]
        return json.dumps(json.loads(self.report.as_json()) | {"changes": changes}, indent=2)

    def as_table(self) -> str:
        """Return the report, then a line for each change."""
        lines = [printable(f"{c.subject:<9}{c.name}: {c.detail}") for c in self.changes]
        return "\n".join([self.report.as_table(), "", *(lines or ["Nothing has changed."])])


def compare(model: str, earlier: str, *, local: bool, metadata_only: bool) -> RevisionDiff:
    """Compare a revision with an earlier one, which may be given as a bare revision."""
    new = ModelReference.parse(model)
    old = ModelReference.parse(earlier if "/" in earlier else f"{new.repository}@{earlier}")
    if new.folder or old.folder:
        raise BadInputError("Only revisions on a hub are compared.", "Give owner/name@revision.")
    with open_revision(old, local=local) as before, open_revision(new, local=local) as after:
        changes, notes = list(_files(before, after)), []
        weights = [weights_to_load(side.revision.files) for side in (before, after)]
        if metadata_only or not all(weights):
            reason = (
                "Metadata only: no weights"
                if metadata_only
                else "A revision has no weights, so none"
            )
            notes.append(Check("tensors", "changes", "skipped", f"{reason} were downloaded."))
        elif any(change.name in weights[0] + weights[1] for change in changes):
            before.fetch(weights[0])
            after.fetch(weights[1])
            if not (before.changed or after.changed):
                changes += [
                    Change("tensor", *c) for c in tensor_changes(before.folder, after.folder)
                ]
        was, now = _figures(before), _figures(after)
        if was is None or now is None:
            detail = f"A revision has no readable {layout.EVALUATION}."
            notes.append(Check("figures", "changes", "skipped", detail))
        else:
            changes += _figure_changes(was, now)
        return RevisionDiff(Report(before.checks() + after.checks() + notes), changes)


def _files(before: ServedRevision, after: ServedRevision) -> Iterator[Change]:
    old, new = before.revision.files, after.revision.files
    for name in sorted({*old, *new}):
        if name not in old:
            yield Change("file", name, f"added, {new[name].size:,} bytes")
        elif name not in new:
            yield Change("file", name, f"removed, {old[name].size:,} bytes")
        elif old[name] != new[name]:
            yield Change("file", name, f"changed, {old[name].size:,} to {new[name].size:,} bytes")


def _figures(side: ServedRevision) -> tuple[Evaluation, dict[tuple[str, str], float]] | None:
    listed = side.revision.files.get(layout.EVALUATION)
    if listed is None or listed.size > LARGEST_FILE_BYTES:
        return None
    side.fetch([layout.EVALUATION])
    try:
        evaluation = Evaluation.read(side.folder / layout.EVALUATION)
    except BadInputError:
        return None
    figures: dict[tuple[str, str], float] = {}
    for name, result in evaluation.model.sets.items():
        own = result.figures.model_dump() | {rate: getattr(result.figures, rate) for rate in _RATES}
        own |= {f"recall of {form}": each.recall for form, each in result.by_form.items()}
        figures |= {(name, key): value for key, value in own.items() if value is not None}
    return evaluation, figures


def _figure_changes(
    before: tuple[Evaluation, dict[tuple[str, str], float]],
    after: tuple[Evaluation, dict[tuple[str, str], float]],
) -> Iterator[Change]:
    (old, was), (new, now) = before, after
    for name in sorted({*old.sets, *new.sets}):
        if name not in old.sets or name not in new.sets:
            yield Change("figure", name, "set added" if name in new.sets else "set removed")
        elif old.sets[name] != new.sets[name]:
            yield Change("figure", name, "the texts are not known to be the same")
    for key, value in now.items():
        if key in was and value != was[key]:
            detail = f"{was[key]:.6g} to {value:.6g} ({value - was[key]:+.4g})"
            yield Change("figure", ", ".join(key), detail)
