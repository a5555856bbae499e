"""Finding an evaluation's texts again. No URL or path in the audited recipe is ever opened."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from flisak_anon.bundle.recipe import Recipe, load_recipe
from flisak_anon.bundle.recipe.data import DataSource
from flisak_anon.bundle.recipe.loading import shipped_recipes
from flisak_anon.corpora.labelled import Corpus, rows_sha256
from flisak_anon.corpora.reading import read_corpus
from flisak_anon.errors import BadInputError, RemoteError
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.training.datasets import load_set

_MOST_GENERATED_MAILS = 50_000


def find_sets(
    evaluation: Evaluation, recipe: Recipe, files: Sequence[Path]
) -> tuple[list[Corpus], dict[str, str]]:
    """Return the sets that can be had, and for each other one, why not."""
    given = {rows_sha256(corpus.texts): corpus for corpus in map(read_corpus, files)}
    found, absent = [], {}
    for name, recorded in evaluation.sets.items():
        if recorded.rows_sha256 in given:
            found.append(replace(given[str(recorded.rows_sha256)], name=name))
            continue
        try:
            corpus = _from_recipe(name, recipe, is_reported=evaluation.source == "reported")
        except (BadInputError, RemoteError) as error:
            absent[name] = " ".join(str(error).split())
            continue
        if recorded.rows_sha256 in (None, rows_sha256(corpus.texts)):
            found.append(corpus)
        else:
            absent[name] = (
                "The recipe now gives other texts than were recorded, as another version of the "
                "generator or edition of the data would. Give the original file with --data."
            )
    return found, absent


def _from_recipe(name: str, recipe: Recipe, *, is_reported: bool) -> Corpus:
    data_set = next((each for each in recipe.evaluation.sets if each.name == name), None)
    if is_reported and (data_set is None or data_set.generated):
        raise BadInputError("Its figures are reported, and its texts were never published.")
    if data_set is None or data_set.path:
        raise BadInputError("Its texts are not public.", "Give its file with --data.")
    if data_set.generated and data_set.generated.count > _MOST_GENERATED_MAILS:
        raise BadInputError(f"It has over {_MOST_GENERATED_MAILS:,} mails.", "Give it with --data.")
    ours = _known_sources()
    mail = data_set.generated
    needed = [source for _, source in mail.names or ()] if mail else [str(data_set.source)]
    if unknown := [source for source in needed if source not in ours]:
        raise BadInputError(
            f"It needs {unknown[0]}, and an audit opens no URL or path of the audited recipe.",
            "Give the set's file with --data.",
        )
    return load_set(recipe.model_copy(update={"data": ours}), data_set)


def _known_sources() -> dict[str, DataSource]:
    recipes = map(load_recipe, shipped_recipes())
    return {name: source for recipe in recipes for name, source in recipe.data.items()}
