"""The sets that a user gives on the command line, as FILE or NAME=FILE."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.data import DataSet
from flisak_anon.corpora.labelled import Corpus
from flisak_anon.corpora.reading import read_corpus
from flisak_anon.errors import BadInputError


def read_given_sets(
    given: Sequence[str],
    *,
    documents: Sequence[str] = (),
    languages: Sequence[str] = (),
    recipe: Recipe | None = None,
) -> list[Corpus]:
    """Read each set. A filter or a language is VALUE for all sets, or NAME=VALUE for one.

    A file that the recipe knows by its hash is read as the recipe says, so that its gates find it.
    """
    filters, language_of = _by_set(documents), _by_set(languages)
    corpora = []
    for argument in given:
        name, _, file = argument.partition("=")
        if not file or Path(argument).exists():
            name, file = "", argument
        path = Path(file).expanduser()
        own_filter = filters.get(name or path.stem, filters.get(""))
        declared = _declared(recipe, path, own_filter) if recipe and not name else None
        known = recipe.data[declared.source] if recipe and declared and declared.source else None
        name = name or (declared.name if declared else path.stem)
        corpora.append(
            read_corpus(
                path,
                name=name,
                documents=declared.documents if declared else own_filter,
                language=language_of.get(
                    name, language_of.get("", known.language if known else None)
                ),
            )
        )
    names = {corpus.name for corpus in corpora}
    if unknown := sorted((filters.keys() | language_of.keys()) - names - {""}):
        raise BadInputError(
            f"No set is called {unknown[0]}.", f"The sets are: {', '.join(sorted(names))}."
        )
    return corpora


def _by_set(values: Sequence[str]) -> Mapping[str, str]:
    return {name: value for name, _, value in (given.rpartition("=") for given in values)}


def _declared(recipe: Recipe, path: Path, documents: str | None) -> DataSet | None:
    digest = file_sha256(path) if path.is_file() else ""
    for data_set in recipe.evaluation.sets:
        source = recipe.data.get(data_set.source or "")
        is_that_file = source and any(edition.sha256 == digest for edition in source.editions)
        if is_that_file and documents in (None, data_set.documents):
            return data_set
    return None
