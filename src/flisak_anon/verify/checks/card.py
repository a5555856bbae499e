"""The card: it is what the evaluation renders, and its snippet prints what it says."""

import io
from contextlib import redirect_stdout

from flisak_anon.bundle import layout
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.model_files import some_of
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.model_card.gates import judge_gates
from flisak_anon.model_card.inputs import CardInputs, is_card_file, read_card_inputs
from flisak_anon.model_card.prose import shipped_template
from flisak_anon.model_card.render import render_card_files
from flisak_anon.model_card.templates import render_snippet
from flisak_anon.stored import read_text
from flisak_anon.verify.card_figures import compare_figures
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import CannotCheckError, fail_on, fail_on_library_error
from flisak_anon.verify.safe_loading import free_models, require_safe_to_load, with_transformers

_RENDER_AGAIN = "Run `flisak-anon card` again. A card is never edited by hand."
_LARGEST_CARD_BYTES = 2**20


def check_evaluation(context: Context) -> str:
    """The evaluation and the records are of these weights."""
    evaluation = _inputs(context).evaluation
    if evaluation.weights.by == "bin_sha256":
        # So far the hash was only compared with the manifest, which may be wrong about the file.
        found = context.file_entry(layout.PICKLED).sha256
        fail_on(
            [] if found == evaluation.weights.sha256 else ["The evaluation is of other weights"]
        )
    return f"The {evaluation.source} results are of {evaluation.weights}."


def check_gates(context: Context) -> str:
    """Every gate is met, or its miss was accepted by name."""
    inputs, manifest = _inputs(context), context.need_manifest()
    results = judge_gates(manifest.recipe, inputs.evaluation, inputs.compression)
    missed = [result for result in results if result.stops_release]
    fail_on(
        [
            f"the gate {result.name} is {result.status} ({result.detail}), and was not accepted"
            for result in missed
            if result.name not in manifest.accepted_misses
        ],
        "Improve the model, or accept the miss with `flisak-anon card --accept GATE`.",
    )
    met = sum(result.status == "met" for result in results)
    accepted = f" Missed and accepted: {', '.join(r.name for r in missed)}." if missed else ""
    return f"{met} of {len(results)} gates are met.{accepted}"


def check_rendering(context: Context) -> str:
    """The card is what its evaluation renders: in bytes, or in figures if templates may differ."""
    inputs, manifest = _inputs(context), context.need_manifest()
    if version := context.other_tool_version:
        return _compare_figures(context, manifest, inputs, version)
    rendered = render_card_files(
        manifest, inputs.evaluation, inputs.record, inputs.compression, inputs.tagger
    )
    strays = sorted({*filter(is_card_file, context.all_files)} - {*rendered, layout.EVALUATION})
    faults = [f"{name} is not rendered from {layout.EVALUATION}" for name in strays]
    for name, content in rendered.items():
        if not context.has_content(name, content):
            where = _first_difference(context, content) if name == layout.CARD else ""
            faults.append(f"{name} is not what {layout.EVALUATION} renders{where}")
    fail_on(faults, _RENDER_AGAIN)
    return f"{some_of([*rendered])}: byte for byte what {layout.EVALUATION} renders."


def check_snippet(context: Context) -> str:
    """The snippet prints what the card says. It comes from our template, never from the bundle."""
    expected = _inputs(context).evaluation.masked_example
    recipe = context.need_manifest().recipe
    require_safe_to_load(context)
    if context.loading_failed:
        raise CannotCheckError("The model does not load.")
    action = "Running the card's snippet"
    uses_transformers = context.kind.uses_transformers
    with (
        with_transformers(context, action) if uses_transformers else fail_on_library_error(action),
        redirect_stdout(io.StringIO()) as output,
    ):
        # In this process, since importing transformers again would take longer than all the rest.
        exec(render_snippet(recipe, str(context.folder)), {"__name__": "__main__"})
    free_models()
    if (printed := output.getvalue().removesuffix("\n")) != expected:
        raise CheckFailedError(
            f"The snippet prints {printed!r}, where the card says {expected!r}.",
            "Evaluate this bundle again, and render its card from that evaluation.",
        )
    return "It prints the example mail masked as the card shows it."


def _inputs(context: Context) -> CardInputs:
    manifest = context.need_manifest()
    if not any(map(is_card_file, context.all_files | manifest.files.keys())):
        raise CannotCheckError("The bundle has no card yet; `flisak-anon card` adds it.")
    for name in (layout.CARD, layout.EVALUATION, *(manifest.files.keys() & set(layout.RECORDS))):
        context.path(name)  # Raises if the file is missing.
    # The context remembers the result, so the card's checks read these files only once.
    return context.in_background(_read_inputs, context).result()


def _read_inputs(context: Context) -> CardInputs:
    return read_card_inputs(context.folder, context.need_manifest())


def _compare_figures(context: Context, manifest: Manifest, inputs: CardInputs, version: str) -> str:
    try:
        shipped_template(manifest.recipe)
    except BadInputError:  # A template that was shipped then may be gone now.
        general = manifest.recipe.model_copy(update={"card": None})
        manifest = manifest.model_copy(update={"recipe": general})
    rendered = render_card_files(
        manifest, inputs.evaluation, inputs.record, inputs.compression, inputs.tagger
    )
    card = read_text(context.path(layout.CARD), _LARGEST_CARD_BYTES)
    comparison = compare_figures(card, rendered[layout.CARD].decode(), inputs.evaluation)
    if comparison.faults:
        raise CheckFailedError(f"In {layout.CARD}, {some_of(comparison.faults)}.", _RENDER_AGAIN)
    return (
        f"Made by flisak-anon {version}, so figures were compared, not bytes: the headline ones "
        f"and {comparison.compared} lines agree; {comparison.reworded} lines are worded otherwise."
    )


def _first_difference(context: Context, rendered: bytes) -> str:
    found, expected = (
        read_text(context.path(layout.CARD)).split("\n"),
        rendered.decode().split("\n"),
    )
    for number, (line, wanted) in enumerate(zip(found, expected, strict=False), 1):
        if line != wanted:
            return f": line {number} reads {line[:160]!r}, not {wanted[:160]!r}"
    return ""


CHECKS = {
    "evaluation": check_evaluation,
    "gates": check_gates,
    "rendering": check_rendering,
    "snippet": check_snippet,
}
