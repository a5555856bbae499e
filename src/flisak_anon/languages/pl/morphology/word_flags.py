"""What the Polish dictionary knows about a word, as flags for the word tagger.

A trained tagger depends on the meaning and the order of these flags, so neither may change.
"""

from functools import cache

from flisak_anon.languages.pl.morphology.dictionary import analyse

_CASES = ("nom", "gen", "dat", "acc", "inst", "loc", "voc")
_NAME_CLASSES = {"imię": "first name", "nazwisko": "surname", "nazwa_geograficzna": "place"}
_OTHER_PERSONAL_CLASSES = ("pseudonim", "przydomek", "patronimicum", "człon_nazwiska", "nazwisko_")
_PARTS_OF_SPEECH = {
    **dict.fromkeys(("subst", "depr"), "noun"),
    **dict.fromkeys(("adj", "adja", "adjp", "adjc"), "adjective"),
    **dict.fromkeys(("pact", "ppas"), "participle"),
    **dict.fromkeys(("fin", "praet", "inf", "imps", "pcon", "pant", "bedzie", "winien"), "verb"),
    "impt": "imperative",
    "ger": "gerund",
    "adv": "adverb",
    "prep": "preposition",
    "brev": "abbreviation",
}
_OUT_OF_USE = ("daw.", "przest.", "arch.", "rzad.", "gwar.", "reg.")

FLAGS = (
    "known", "first name", "surname", "place", "other personal name", "other name",
    "man's name", "woman's name", "plural name", *(f"name in {case}" for case in _CASES),
    *dict.fromkeys(_PARTS_OF_SPEECH.values()), "function word", "out of use",
    "noun for a man", "feminine", "plural", *_CASES,
)  # fmt: skip
_BITS = {flag: 1 << index for index, flag in enumerate(FLAGS)}


def word_flags(capitalised: str) -> tuple[int, str]:
    """Return a bit for each of `FLAGS`, and the word's base form if it is a person's name."""
    flags, base_form = 0, ""
    for lemma, tag, classes, qualifiers in analyse(capitalised):
        flags |= _reading_flags(tag, classes, qualifiers)
        if not base_form and ("imię" in classes or "nazwisko" in classes):
            base_form = lemma.partition(":")[0]
    return flags, base_form


@cache
def _reading_flags(tag: str, classes: tuple[str, ...], qualifiers: tuple[str, ...]) -> int:
    part_of_speech, *features = tag.replace(".", ":").split(":")
    cases = [case for case in _CASES if case in features]
    names = [_name_flag(name) for name in classes if "pospolita" not in name]
    flags = ["known", *names]
    if {"first name", "surname"}.intersection(names) and "sg" in features:
        flags += ["woman's name" if "f" in features else "man's name"]
        flags += [f"name in {case}" for case in cases]
    elif {"first name", "surname"}.intersection(names):
        flags += ["plural name"]
    if len(names) < len(classes) or not classes:
        if any(mark in qualifier for qualifier in qualifiers for mark in _OUT_OF_USE):
            flags += ["out of use"]
        else:
            flags += [_PARTS_OF_SPEECH.get(part_of_speech, "function word"), *cases]
            flags += ["noun for a man"] * (part_of_speech == "subst" and "m1" in features)
            flags += ["feminine"] * ("f" in features) + ["plural"] * ("pl" in features)
    return sum(_BITS[flag] for flag in set(flags))


def _name_flag(name_class: str) -> str:
    is_personal = name_class.startswith(_OTHER_PERSONAL_CLASSES)
    return _NAME_CLASSES.get(name_class, "other personal name" if is_personal else "other name")
