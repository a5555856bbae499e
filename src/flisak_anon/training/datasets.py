"""The labelled sets that a recipe names."""

from pathlib import Path

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.data import DataSet, GeneratedMail
from flisak_anon.corpora.catalogue import find_source
from flisak_anon.corpora.labelled import Corpus, LabelledText, rows_sha256
from flisak_anon.corpora.parts import read_set


def load_set(recipe: Recipe, data_set: DataSet, *, download: bool = True) -> Corpus:
    """Read or generate one of a recipe's sets."""
    if data_set.generated:
        texts = generate_mail(recipe, data_set.generated, download=download)
        return Corpus(data_set.name, texts, rows_sha256(texts))
    return read_set(recipe, data_set, download=download)


def name_list_paths(
    recipe: Recipe, mail: GeneratedMail, *, download: bool = True
) -> dict[str, Path]:
    """Return the paths of the name lists that `mail` asks for, by their field in `NameFiles`."""
    return {
        field: find_source(recipe, source, download=download).path
        for field, source in mail.names or ()
    }


def generate_mail(
    recipe: Recipe, mail: GeneratedMail, *, download: bool = True
) -> tuple[LabelledText, ...]:
    """Run the generator as a recipe says."""
    from flisak_anon.training.generator.mail import generate
    from flisak_anon.training.generator.names import NameFiles

    paths = name_list_paths(recipe, mail, download=download)
    return tuple(generate(mail, NameFiles(**paths) if paths else None))
