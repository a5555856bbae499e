"""A recipe's training sources, read and checked once, from which each epoch is drawn afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.data import DataSet, DataSource, GeneratedMail
from flisak_anon.bundle.recipe.loading import data_catalogue
from flisak_anon.bundle.recipe.training import TrainingSource
from flisak_anon.bundle.run_record import DataUsed
from flisak_anon.corpora.catalogue import FoundSource, find_own_file, find_source
from flisak_anon.corpora.labelled import CorpusDocument, LabelledText
from flisak_anon.corpora.parts import read_part
from flisak_anon.corpora.reading import read_documents
from flisak_anon.errors import BadInputError
from flisak_anon.masking.kinds import MODEL_KINDS, kind_of
from flisak_anon.training import sampling
from flisak_anon.training.datasets import generate_mail, load_set, name_list_paths
from flisak_anon.training.generator.names import NameFiles, NamePool


@dataclass(frozen=True)
class Epoch:
    """One epoch's texts: generated mail, real text, and real text with its names swapped."""

    mails: tuple[LabelledText, ...]
    as_written: tuple[LabelledText, ...]
    with_other_names: tuple[LabelledText, ...]

    @property
    def texts(self) -> tuple[LabelledText, ...]:
        """All of them."""
        return *self.mails, *self.as_written, *self.with_other_names


class Mixture:
    """The weighted sources of a run. The same recipe and files always give the same epochs."""

    def __init__(
        self,
        recipe: Recipe,
        sources: Sequence[TrainingSource],
        mail: GeneratedMail | None,
        validation: Sequence[DataSet],
        seed: int,
    ) -> None:
        """Find and check every file, so that nothing fails after the long work has begun."""
        self._recipe, self._mail, self._seed = recipe, mail, seed
        found = [_find(recipe, source) for source in sources]
        lists = [find_source(recipe, name) for _, name in (mail and mail.names) or ()]
        self.data: tuple[DataUsed, ...] = tuple(dict.fromkeys(f.used for f in (*found, *lists)))
        _refuse_test_data(recipe, [*found, *lists])
        self.sources = tuple(sources)
        files = {source.name: (source, file) for source, file in zip(sources, found, strict=True)}
        self._documents = {name: _read(recipe, *pair) for name, pair in files.items()}
        # These sources stay out of every epoch until `add_labels` is called for them.
        self.unlabelled = {
            source.name: self._documents.pop(source.name)
            for source, _ in files.values()
            if not (recipe.data[source.source] if source.source else source).is_labelled
        }
        self.validation = {each.name: load_set(recipe, each).texts for each in validation}
        for source, documents in self._labelled():
            if held_out := sampling.hold_out(documents, source, Random(seed))[1]:
                self.validation[source.name] = tuple(held_out)

    def epoch(self, number: int = 0) -> Epoch:
        """Draw an epoch. Each number gives other mail, other names and other noise."""
        mail = self._mail and self._mail.model_copy(update={"seed": self._mail.seed + number})
        as_written: list[LabelledText] = []
        renamed: list[LabelledText] = []
        for source, documents in self._labelled():
            # Each source has its own Random, so adding one never changes what another holds out.
            rng = Random(self._seed)
            kept, _ = sampling.hold_out(documents, source, rng)
            if number:
                rng.seed(f"{self._seed}/{source.name}/{number}")
            unlabelled = _unlabelled_kinds(source, documents)
            as_written += _without_kinds(sampling.as_written(kept, source, rng), unlabelled)
            if source.swapped_copies:
                swapped = sampling.with_other_names(kept, source, self._names, rng)
                renamed += _without_kinds(swapped, unlabelled)
        mails = generate_mail(self._recipe, mail) if mail else ()
        return Epoch(mails, tuple(as_written), tuple(renamed))

    def add_labels(self, name: str, documents: list[CorpusDocument]) -> None:
        """Train on these documents from now on, in place of an unlabelled source."""
        self._documents[name] = documents

    def training_documents(self) -> Iterator[CorpusDocument]:
        """Yield every document that is not held out, once, whether it has labels or not."""
        kept = {
            source.name: sampling.hold_out(documents, source, Random(self._seed))[0]
            for source, documents in self._labelled()
        }
        for documents in (kept | self.unlabelled).values():
            yield from documents

    def _labelled(self) -> Iterator[tuple[TrainingSource, list[CorpusDocument]]]:
        for source in self.sources:
            if source.name in self._documents:
                yield source, self._documents[source.name]

    @cached_property
    def _names(self) -> NamePool:
        if self._mail is None:
            return NamePool("train", None, "extended")
        lists = name_list_paths(self._recipe, self._mail)
        return NamePool("train", NameFiles(**lists) if lists else None, self._mail.profile)


def _find(recipe: Recipe, source: TrainingSource) -> FoundSource:
    return find_own_file(recipe, source.path) if source.path else find_source(recipe, source.name)


def _read(recipe: Recipe, source: TrainingSource, found: FoundSource) -> list[CorpusDocument]:
    if source.path:
        return read_documents(found.path, source)
    return read_part(recipe.data[source.name], found, "training")


def _unlabelled_kinds(
    source: TrainingSource, documents: Sequence[CorpusDocument]
) -> frozenset[str]:
    if source.kinds is None:
        labels = {
            span.label for each in documents for text in each.sentences for span in text.spans
        }
        return frozenset(MODEL_KINDS) - set(map(kind_of, labels))
    if unknown := sorted(set(source.kinds) - set(MODEL_KINDS)):
        raise BadInputError(
            f"The `kinds` of {source.name} has {unknown[0]}.",
            f"Choose from {', '.join(MODEL_KINDS)}.",
        )
    return frozenset(MODEL_KINDS) - set(source.kinds)


def _without_kinds(
    texts: Iterator[LabelledText], unlabelled: frozenset[str]
) -> Iterator[LabelledText]:
    for text in texts:
        spans = tuple(span for span in text.spans if kind_of(span.label) not in unlabelled)
        yield replace(text, spans=spans, unlabelled_kinds=unlabelled)


def _refuse_test_data(recipe: Recipe, sources: Sequence[FoundSource]) -> None:
    # Files are compared by hash, so that a test split is recognised under any name.
    test_splits: dict[str | None, DataSource] = {
        sha256: source
        for source in (*recipe.data.values(), *data_catalogue().values())
        if source.use != "training"
        for _, sha256 in source.hashes
    }
    for found in sources:
        if source := test_splits.get(found.used.sha256):
            raise BadInputError(
                f"{found.path} is a {source.use} split: {source.title}.",
                "Train on other data; test splits are for final figures only.",
            )
