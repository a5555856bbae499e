"""How many everyday Polish words are hidden when each stands alone, as a subject or a cell does.

    FLISAK_DATA=... python benchmarks/everyday_words.py [--model M] [--part validation]

The words are a seeded sample of those that a part of NKJP writes in lower case, and that morfeusz2
knows, but not as any kind of name. No model trains on either part; choose settings on the
validation one. The exit status is 1 if the bar is missed.
"""

import argparse
import re
import sys
from random import Random

from flisak_anon import Anonymiser
from flisak_anon.bundle.recipe import load_recipe
from flisak_anon.corpora.catalogue import find_source
from flisak_anon.corpora.parts import read_part
from flisak_anon.languages.pl.morphology.dictionary import analyse

WORDS = 1_000
LARGEST_SHARE = 0.01


def is_everyday(word):
    readings = analyse(word.capitalize())
    classes = {name for reading in readings for name in reading[2]}
    return bool(readings) and all("pospolita" in name for name in classes)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", help="default: the embedded model")
    parser.add_argument("--part", choices=["validation", "test"], default="test")
    arguments = parser.parse_args()
    recipe = load_recipe("open")
    documents = read_part(recipe.data["nkjp"], find_source(recipe, "nkjp"), arguments.part)
    text = " ".join(sentence.text for document in documents for sentence in document.sentences)
    candidates = sorted(filter(str.islower, set(re.findall(r"[^\W\d_]{3,}", text))))
    words = Random(0).sample(list(filter(is_everyday, candidates)), WORDS)

    anonymiser, met = Anonymiser.load(arguments.model), True
    for name, respell in (("Capitalised", str.capitalize), ("IN CAPITALS", str.upper)):
        spelt = list(map(respell, words))
        results = anonymiser.mask_many(spelt)
        hidden = [word for word, result in zip(spelt, results, strict=True) if result.spans]
        met &= len(hidden) <= LARGEST_SHARE * WORDS
        print(f"{name}: {len(hidden)} of {WORDS:,} hidden", *hidden[:30])
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
