"""The texts that tokenizers are tried on: the shipped probes, and the evaluation sets on disk."""

from collections.abc import Callable
from functools import cache
from typing import Literal

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.data import DataSet
from flisak_anon.corpora.labelled import Corpus
from flisak_anon.errors import FlisakError
from flisak_anon.resources import shipped
from flisak_anon.stored import Strict

_LONG_TEXT_REPEATS = 12
# Generating a whole set would take as long as all the checks, so a sample is used. It is written
# with Faker's names, so that no name list has to be read.
_SAMPLED_MAILS = 100
_MOST_SETS = 8

# Reads or generates a set without downloading anything. It is passed in, because the generator is
# in `training`, which this package may not import.
SetLoader = Callable[[Recipe, DataSet], Corpus]


class Probes(Strict):
    """`verify/probes.json`. Each text is named after what it tests."""

    format_version: Literal[1]
    texts: dict[str, str]
    scripts: dict[str, str]

    @property
    def long_text(self) -> str:
        """A text of many windows. Its lines are numbered, so that no window is like another."""
        lines = list(self.texts.values()) * _LONG_TEXT_REPEATS
        return "\n".join(f"{number}. {line}" for number, line in enumerate(lines)) + " Koniec"

    @property
    def all(self) -> dict[str, str]:
        """Every probe."""
        return self.texts | self.scripts | {"a long text": self.long_text}


@cache
def read_probes() -> Probes:
    """Return the shipped probes."""
    return Probes.read(shipped("verify") / "probes.json")


def evaluation_texts(recipe: Recipe, load_set: SetLoader) -> dict[str, list[str] | None]:
    """Return the texts of each evaluation set; None for one that is not available."""
    texts = {}
    for data_set in recipe.evaluation.sets[:_MOST_SETS]:
        name = f"the kind of {data_set.name}" if data_set.generated else data_set.name
        texts[name] = _available_texts(recipe, data_set, load_set)
    return texts


def _available_texts(recipe: Recipe, data_set: DataSet, load_set: SetLoader) -> list[str] | None:
    if data_set.path:
        return None  # The recipe may be a stranger's, so a path in it is never opened.
    if mail := data_set.generated:
        bounded = mail.model_copy(update={"count": min(mail.count, _SAMPLED_MAILS), "names": None})
        data_set = data_set.model_copy(update={"generated": bounded})
    try:
        return [text.text for text in load_set(recipe, data_set).texts]
    except FlisakError:
        return None
