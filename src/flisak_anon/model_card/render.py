"""The card and its charts: a pure function of the files in a bundle."""

import shlex
from collections.abc import Collection
from typing import Any

from markupsafe import Markup

from flisak_anon.bundle import layout
from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.bundle.tagger_record import TaggerRecord
from flisak_anon.evaluation import formatting, tables
from flisak_anon.evaluation.report import EXAMPLE_MAIL, Evaluation, ModelResults
from flisak_anon.model_card import charts
from flisak_anon.model_card.gates import changes_since, judge_gates
from flisak_anon.model_card.inputs import (
    FORMS_CHART,
    LEARNING_CURVE,
    CardInputs,
    is_card_file,
    require_same_weights,
)
from flisak_anon.model_card.licences import licence_named
from flisak_anon.model_card.metadata import render_metadata
from flisak_anon.model_card.prose import render_card, write_own_prose
from flisak_anon.model_card.templates import render_snippet


def render_card_files(
    manifest: Manifest,
    evaluation: Evaluation,
    record: RunRecord | None = None,
    compression: CompressionRecord | None = None,
    tagger: TaggerRecord | None = None,
) -> dict[str, bytes]:
    """Return README.md and its charts, the same whether or not the manifest lists them yet."""
    inputs = CardInputs(evaluation, record, compression, tagger)
    files = _draw_charts(manifest, inputs)
    values = _template_values(manifest, inputs, files)
    files[layout.CARD] = render_card(manifest.recipe, manifest.card_prose, values)
    return {name: content.encode() for name, content in files.items()}


def with_own_prose(manifest: Manifest, inputs: CardInputs) -> Manifest:
    """Return the manifest with what the recipe's own card files give. This runs their template."""
    values = _template_values(manifest, inputs, _draw_charts(manifest, inputs))
    return manifest.model_copy(update={"card_prose": write_own_prose(manifest.recipe, values)})


def _draw_charts(manifest: Manifest, inputs: CardInputs) -> dict[str, str]:
    evaluation, record = inputs.evaluation, inputs.record
    require_same_weights(manifest, inputs)
    columns = _columns(manifest, evaluation)
    drawn = {
        FORMS_CHART: charts.forms_chart(columns, reported=evaluation.source == "reported"),
        LEARNING_CURVE: charts.learning_curve(record) if record else None,
    }
    return {name: chart for name, chart in drawn.items() if chart}


def _template_values(
    manifest: Manifest, inputs: CardInputs, drawn: Collection[str]
) -> dict[str, Any]:
    recipe, evaluation = manifest.recipe, inputs.evaluation
    changes = changes_since(evaluation.previous, evaluation.model)
    return {
        "manifest": manifest,
        "recipe": recipe,
        "kind": recipe.model_kind,
        "evaluation": evaluation,
        "record": inputs.record,
        "compression": inputs.compression,
        "tagger": inputs.tagger,
        "metadata": Markup(render_metadata(recipe, evaluation)),
        "bars": judge_gates(recipe, evaluation, inputs.compression),
        "regressions": [change for change in changes if change.is_large_regression],
        "columns": _columns(manifest, evaluation),
        "forms_chart": FORMS_CHART if FORMS_CHART in drawn else None,
        "learning_curve": LEARNING_CURVE if LEARNING_CURVE in drawn else None,
        "install_line": _install_line(recipe, evaluation),
        "snippet": render_snippet(recipe, recipe.repository, revision=f"v{recipe.version}"),
        "example_mail": EXAMPLE_MAIL,
        "model_files": {
            name: entry
            for name, entry in sorted(manifest.files.items())
            if not is_card_file(name) and name not in layout.LICENCE_FILES
        },
        "pinned_version": _pinned_version(manifest),
        "licence_named": licence_named,
        "show": formatting,
        "tables": tables,
    }


def _columns(manifest: Manifest, evaluation: Evaluation) -> dict[str, ModelResults]:
    recipe = manifest.recipe
    columns = {f"{recipe.repository.partition('/')[2]} {recipe.version}": evaluation.model}
    if base := evaluation.baseline:
        repository = base.reference or manifest.base.repository or "/baseline"
        name = repository.partition("@")[0].partition("/")[2]
        stood_in = base.reference is None and manifest.base.source == "folder"
        columns["base (local folder)" if stood_in else f"{name} (base)"] = base
    # The chart is drawn against the second column.
    if "teacher" in evaluation.variants:
        columns["teacher"] = evaluation.variants["teacher"]
    if evaluation.previous:
        columns["previous release"] = evaluation.previous
    return columns | evaluation.variants


def _install_line(recipe: Recipe, evaluation: Evaluation) -> str:
    """Pin the libraries that read the text to the versions that were evaluated."""
    runtime, versions = recipe.model_kind.runtime, evaluation.model.environment.versions
    pinned = [
        f"{name}=={versions[name]}" if name in versions else name
        for name in runtime.pinned_libraries
    ]
    return shlex.join(["pip", "install", *pinned, *runtime.other_libraries])


def _pinned_version(manifest: Manifest) -> str | None:
    """Return the version whose pinned files these are, whatever version they are released as."""
    hashes = {name: entry.sha256 for name, entry in manifest.files.items()}
    for version, pins in manifest.recipe.pins.items():
        if pins and all(hashes.get(name) == pin.sha256 for name, pin in pins.items()):
            return version
    return None
