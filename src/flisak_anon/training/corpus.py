"""Everything that a run reads: one epoch's texts, and the two validation sets."""

from dataclasses import dataclass

from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.training import TrainingSettings
from flisak_anon.bundle.run_record import CorpusSummary, DataUsed
from flisak_anon.corpora.labelled import LabelledText, rows_sha256
from flisak_anon.errors import BadInputError
from flisak_anon.training.datasets import generate_mail
from flisak_anon.training.mixture import Mixture
from flisak_anon.training.sampling import count_names


@dataclass(frozen=True)
class TrainingCorpus:
    """The texts of a run. The same recipe and files always give the hash that is in `summary`."""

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
    mixture = Mixture(
        recipe, settings.all_sources, settings.mail, settings.validation, settings.seed
    )
    if mixture.unlabelled:
        raise BadInputError(
            f"{min(mixture.unlabelled)} has no labels, and this recipe has no teacher to give any.",
            "Leave it out, or use it in a word tagger's recipe.",
        )
    epoch = mixture.epoch()
    summary = CorpusSummary(
        sha256=rows_sha256(epoch.texts),
        texts=len(epoch.texts),
        mails=len(epoch.mails),
        replayed=len(epoch.as_written),
        swapped=len(epoch.with_other_names),
        names=sum(map(count_names, epoch.texts)),
    )
    synthetic = generate_mail(recipe, settings.validation_mail) if settings.validation_mail else ()
    real = tuple(text for texts in mixture.validation.values() for text in texts)
    return TrainingCorpus(epoch.texts, synthetic, real, mixture.data, summary)
