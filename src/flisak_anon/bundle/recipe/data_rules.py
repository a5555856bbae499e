"""The rules that a recipe's use of data must keep: above all, that test data stays test data."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from flisak_anon.bundle import layout
from flisak_anon.bundle.recipe.data import DataSet, DataSource, GeneratedMail

if TYPE_CHECKING:
    from flisak_anon.bundle.recipe.schema import Recipe


def data_contradictions(recipe: "Recipe") -> list[str]:
    """Return what is wrong with the way that a recipe uses its data."""
    return [*_unknown_sources(recipe), *_misused_test_data(recipe)]


def _unknown_sources(recipe: "Recipe") -> Iterator[str]:
    named = _trained_on(recipe)
    for data_set in (*_validation_sets(recipe), *recipe.evaluation.sets):
        named += [data_set.source] if data_set.source else _name_lists(data_set.generated)
        if data_set.source in recipe.data and not recipe.data[data_set.source].is_labelled:
            yield f"the set {data_set.name} has no labels to evaluate against"
    for name in dict.fromkeys(named):
        if name not in recipe.data:
            yield f"the data source {name} is used, but is not in `data`"
    for name, source in recipe.data.items():
        if not all(layout.is_safe_path(path) for path, _ in source.hashes):
            yield f"the data source {name} has a path that leaves the data folder"


def _misused_test_data(recipe: "Recipe") -> Iterator[str]:
    data = recipe.data
    # By path and by hash too, since giving a test file another name does not make it safe.
    not_for_training = {
        value
        for source in data.values()
        if source.use != "training"
        for value in _paths_and_hashes(source)
    }
    for name in _trained_on(recipe):
        if name in data and _paths_and_hashes(data[name]) & not_for_training:
            yield f"{name} is test data, and can never be trained or validated on"
    for data_set in _validation_sets(recipe):
        if _is_test_set(data_set, data.get(data_set.source or "")):
            yield (
                f"the validation set {data_set.name} is test data; "
                'name a source with a validation cut, and give `part = "validation"`'
            )
    for data_set in recipe.evaluation.sets:
        if data_set.generated and data_set.generated.split == "train":
            yield f"the set {data_set.name} would evaluate on the train split"


def _is_test_set(data_set: DataSet, source: DataSource | None) -> bool:
    if data_set.generated:
        return data_set.generated.split != "validation"
    if source is None:
        return False
    return data_set.part == "test" if source.cuts else source.use == "test"


def _paths_and_hashes(source: DataSource) -> set[str]:
    return {value for path_and_hash in source.hashes for value in path_and_hash if value}


def _validation_sets(recipe: "Recipe") -> tuple[DataSet, ...]:
    tables = (recipe.training, recipe.tagger)
    return tuple(data_set for table in tables if table for data_set in table.validation)


def _trained_on(recipe: "Recipe") -> list[str]:
    named = []
    if training := recipe.training:
        named += [each.source for each in training.all_sources if each.source]
        named += _name_lists(training.mail) + _name_lists(training.validation_mail)
    if tagger := recipe.tagger:
        named += [each.source for each in tagger.sources if each.source] + _name_lists(tagger.mail)
    return named


def _name_lists(mail: GeneratedMail | None) -> list[str]:
    return [source for _, source in mail.names] if mail and mail.names else []
