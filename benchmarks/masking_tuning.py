"""What each setting and rule of the default mode is worth, on a recipe's validation data.

    FLISAK_DATA=... python benchmarks/masking_tuning.py [--model M] [--recipe R] [--windows]

Each row changes one thing from the model's own defaults. No test split is read.
"""

import argparse

from flisak_anon import Anonymiser
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.evaluation.metrics import score
from flisak_anon.evaluation.predictor import CachingClassifier
from flisak_anon.masking.options import STEPS, Options
from flisak_anon.training.mixture import Mixture

CHANGES = [
    {},
    *({"threshold": value} for value in (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)),
    *({"pooling": value} for value in ("max", "mean", "first")),
    *({"skip": [step]} for step in STEPS),
    {"skip": list(STEPS)},
]
# These make the model read everything again.
WINDOWS = [{"window": size, "overlap": shared} for size, shared in [(126, 8), (254, 16), (510, 64)]]


def validation_sets(recipe):
    table = recipe.tagger or recipe.training
    sources = table.sources if recipe.tagger else table.all_sources
    held_out = [source for source in sources if source.held_out]
    return Mixture(recipe, held_out, None, table.validation, table.seed).validation


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", help="default: the embedded model")
    parser.add_argument("--recipe", default="embedded", help="the recipe that held the data out")
    parser.add_argument("--windows", action="store_true", help="also vary the window")
    arguments = parser.parse_args()
    sets = validation_sets(load_recipe(arguments.recipe))
    classifier = CachingClassifier(Anonymiser.load(arguments.model).classifier)
    classifier.reads_cache = True  # Each window is read once, whichever row asks for it.

    print("| Change |", *(f"F1, {name} | Leak, {name} |" for name in sets))
    print("|---|" + "--:|--:|" * len(sets))
    for change in CHANGES + WINDOWS * arguments.windows:
        anonymiser = Anonymiser(classifier, Options(tuning=change))
        cells = [", ".join(f"{key} {value}" for key, value in change.items()) or "none"]
        for texts in sets.values():
            results = anonymiser.mask_many(text.text for text in texts)
            counts = score(texts, [result.spans for result in results])
            cells += [f"{counts.f1:.3f}", f"{counts.leak_rate:.2%}"]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
