"""The card and its charts: a pure function of the files in a bundle."""

import shlex

from markupsafe import Markup

from flisak_anon.bundle import layout
from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation import formatting, tables
from flisak_anon.evaluation.report import EXAMPLE_MAIL, Evaluation, ModelResults
from flisak_anon.model_card import charts
from flisak_anon.model_card.bars import judge_bars
from flisak_anon.model_card.inputs import (
    FORMS_CHART,
    LEARNING_CURVE,
    is_card_file,
    require_same_weights,
)
from flisak_anon.model_card.licences import licence_named
from flisak_anon.model_card.metadata import render_metadata
from flisak_anon.model_card.snippet import render_snippet
from flisak_anon.model_card.templates import render
from flisak_anon.resources import shipped


def render_card_files(
    manifest: Manifest,
    evaluation: Evaluation,
    record: RunRecord | None = None,
    compression: CompressionRecord | None = None,
) -> dict[str, bytes]:
    """Return README.md and its charts, the same whether or not the manifest lists them yet."""
    require_same_weights(manifest, evaluation, record, compression)
    recipe = manifest.recipe
    columns = _columns(manifest, evaluation)
    drawn = {
        FORMS_CHART: charts.forms_chart(columns, reported=evaluation.source == "reported"),
        LEARNING_CURVE: charts.learning_curve(record) if record else None,
    }
    files = {name: chart for name, chart in drawn.items() if chart}
    files[layout.CARD] = render(
        card_template(recipe),
        manifest=manifest,
        recipe=recipe,
        kind=recipe.model_kind,
        evaluation=evaluation,
        record=record,
        compression=compression,
        metadata=Markup(render_metadata(recipe, evaluation)),
        bars=judge_bars(recipe, evaluation, compression),
        columns=columns,
        forms_chart=FORMS_CHART if FORMS_CHART in files else None,
        learning_curve=LEARNING_CURVE if LEARNING_CURVE in files else None,
        install_line=_install_line(recipe, evaluation),
        snippet=render_snippet(recipe, recipe.repository, revision=f"v{recipe.version}"),
        example_mail=EXAMPLE_MAIL,
        model_files={
            name: entry
            for name, entry in sorted(manifest.files.items())
            if not is_card_file(name) and name not in layout.LICENCE_FILES
        },
        pinned_version=_pinned_version(manifest),
        licence_named=licence_named,
        show=formatting,
        tables=tables,
    )
    return {name: content.encode() for name, content in files.items()}


def card_template(recipe: Recipe) -> str:
    """Return the name of the recipe's own template, or of the general one."""
    if recipe.card is None:
        return "card.md.j2"
    known = sorted(
        p.name.removesuffix(".md.j2") for p in (shipped("model_card") / "models").iterdir()
    )
    if recipe.card not in known:
        raise BadInputError(
            f"The recipe's `card` is {recipe.card}, and model_card/models/ has no such template.",
            f"Leave `card` out for a general card, or use one of: {', '.join(known)}.",
        )
    return f"models/{recipe.card}.md.j2"


def _columns(manifest: Manifest, evaluation: Evaluation) -> dict[str, ModelResults]:
    recipe = manifest.recipe
    columns = {f"{recipe.name} {recipe.version}": evaluation.model}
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
    """Return the version if these are the very files that the recipe pins for it."""
    pins = manifest.recipe.pins.get(manifest.recipe.version, {})
    holds_them = all(
        name in manifest.files and manifest.files[name].sha256 == pin.sha256
        for name, pin in pins.items()
    )
    return manifest.recipe.version if pins and holds_them else None
