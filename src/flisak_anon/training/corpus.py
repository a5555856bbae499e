"""Everything that a run reads: one epoch's texts, and the two validation sets."""

from dataclasses import dataclass
from random import Random

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.loading import load_recipe, shipped_recipes
from flisak_anon.bundle.recipe.training import TrainingSettings
from flisak_anon.bundle.run_record import CorpusSummary, DataUsed
from flisak_anon.corpora.catalogue import FoundSource, find_source
from flisak_anon.corpora.labelled import LabelledText, rows_sha256
from flisak_anon.errors import BadInputError
from flisak_anon.training import replay
from flisak_anon.training.datasets import generate_mail, name_list_paths
from flisak_anon.training.generator.names import NameFiles, NamePool


@dataclass(frozen=True)
class TrainingCorpus:
    """The same recipe and files always give the same texts, which `summary` pins."""

    texts: tuple[LabelledText, ...]
    synthetic_validation: tuple[LabelledText, ...]
    real_validation: tuple[LabelledText, ...]
    data: tuple[DataUsed, ...]
    summary: CorpusSummary


def training_settings(recipe: Recipe) -> TrainingSettings:
    """Return a recipe's `training` table, which it must have."""
    if recipe.training is None:
        remedy = "Use `flisak-anon compress`." if recipe.compression else "Add one."
        raise BadInputError(f"The recipe {recipe.name} has no `training` table.", remedy)
    return recipe.training


def build_corpus(recipe: Recipe) -> TrainingCorpus:
    """Find and check every file first, then generate the mail and prepare the real text."""
    settings = training_settings(recipe)
    sources = _find_sources(recipe, settings)
    mails = generate_mail(recipe, settings.mail)
    replayed: list[LabelledText] = []
    swapped: list[LabelledText] = []
    held_out: list[LabelledText] = []
    if real := settings.replay:
        rng = Random(settings.seed)
        path, language = sources[real.source].path, recipe.data[real.source].language
        kept, held_out = replay.hold_out(replay.read_documents(path, language), real.held_out, rng)
        replayed += replay.replayed(kept, real, rng)
        if real.swapped_copies:
            lists = name_list_paths(recipe, settings.mail)
            pool = NamePool("train", NameFiles(**lists) if lists else None, settings.mail.profile)
            swapped += replay.swapped(kept, real, pool, rng)
    texts = (*mails, *replayed, *swapped)
    summary = CorpusSummary(
        sha256=rows_sha256(texts),
        texts=len(texts),
        mails=len(mails),
        replayed=len(replayed),
        swapped=len(swapped),
        names=sum(map(replay.count_names, texts)),
    )
    synthetic = generate_mail(recipe, settings.validation_mail)
    data = tuple(source.used for source in sources.values())
    return TrainingCorpus(texts, synthetic, tuple(held_out), data, summary)


def _find_sources(recipe: Recipe, settings: TrainingSettings) -> dict[str, FoundSource]:
    names = [settings.replay.source] if settings.replay else []
    for mail in (settings.mail, settings.validation_mail):
        names += [source for _, source in mail.names or ()]
    sources = {name: find_source(recipe, name) for name in dict.fromkeys(names)}
    # By hash, so that a test split is known under any name that a recipe gives it.
    test_splits = {
        edition.sha256: source.title
        for known in (recipe, *map(load_recipe, shipped_recipes()))
        for source in known.data.values()
        if source.use == "test"
        for edition in source.editions
    }
    for source in sources.values():
        if title := test_splits.get(source.used.sha256):
            raise BadInputError(
                f"{source.path} is a test split: {title}.",
                "Train and validate on other data; test splits are for final figures only.",
            )
    return sources
