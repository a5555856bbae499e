"""The YAML at the top of a card, which the Hub reads."""

import re
from typing import Any

import yaml

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.evaluation.counts import Metric
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.model_card.licences import licence_named

_INDEXED: dict[Metric, str] = {
    "precision": "Person precision",
    "recall": "Person recall",
    "f1": "Person F1",
    "leak_rate": "Leak rate",
}


def render_metadata(recipe: Recipe, evaluation: Evaluation | None = None) -> str:
    """Return the card's metadata without its dashes. Before evaluating, it has no results."""
    licence = licence_named(recipe.licence)
    sources = recipe.data.values()
    metadata: dict[str, Any] = {
        "license": licence.id,
        "license_name": _slug(licence.title).lower() if licence.id == "other" else None,
        "license_link": "LICENSE" if licence.id == "other" else None,
        "language": list(recipe.languages),
        "library_name": recipe.model_kind.runtime.library,
        "pipeline_tag": "token-classification",
        "base_model": recipe.base and recipe.base.repository,
        "base_model_relation": recipe.base and "finetune",
        "tags": list(recipe.tags),
        "datasets": sorted({source.hub.dataset for source in sources if source.hub}),
        "metrics": ["precision", "recall", "f1"],
    }
    if evaluation is not None:
        results = [_result(recipe, evaluation, name) for name in evaluation.sets]
        metadata["model-index"] = [
            {"name": recipe.repository.partition("/")[2], "results": results}
        ]
    # Every value stays on one line, so that none can hold the `---` that ends the metadata.
    return yaml.dump(
        {key: value for key, value in metadata.items() if value},
        Dumper=_OneLineDumper,
        sort_keys=False,
        allow_unicode=True,
        width=2**30,
    ).rstrip("\n")


class _OneLineDumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, style if value.isprintable() else '"')


def _result(recipe: Recipe, evaluation: Evaluation, name: str) -> dict[str, Any]:
    declared = next((s for s in recipe.evaluation.sets if s.name == name), None)
    source = recipe.data.get(declared.source or "") if declared else None
    dataset = {"name": name, "type": _slug(name), "split": "test"}
    if source and source.hub:
        dataset |= {"type": source.hub.dataset, "revision": source.hub.revision}
    figures = evaluation.model.sets[name].figures
    suffix = " (reported)" if evaluation.source == "reported" else ""
    return {
        "task": {"type": "token-classification", "name": "Named entity recognition"},
        "dataset": dataset,
        "metrics": [
            {"type": metric, "name": title + suffix, "value": round(value, 6)}
            for metric, title in _INDEXED.items()
            if (value := figures.rate(metric)) is not None
        ],
    }


def _slug(name: str) -> str:
    # "My own terms" becomes "My-own-terms".
    return "-".join(re.findall(r"[A-Za-z0-9.]+", name)) or "unnamed"
