"""What a name's ending suggests, for names that the dictionary lacks."""

from collections.abc import Iterator

from flisak_anon.languages.grammar import SEX_LETTERS, Reading, cases_of

_ALL_CASES = "nom gen dat acc inst loc voc"
_VOWELS = "aąeęioóuy"
_SOFT = {"ni": "ń", "ci": "ć", "si": "ś", "zi": "ź"}

# (ending, what replaces it in the nominative, sexes, cases)
_ADJECTIVAL = (
    ("iego", "i", "m", "gen acc"),
    ("iemu", "i", "m", "dat"),
    ("im", "i", "m", "inst loc"),
    ("ego", "y", "m", "gen acc"),
    ("emu", "y", "m", "dat"),
    ("ym", "y", "m", "inst loc"),
    ("iej", "a", "f", "gen dat loc"),
    ("ej", "a", "f", "gen dat loc"),
    ("ą", "a", "f", "acc inst"),
)
# (ending, what replaces it in the nominative, cases)
_IN_A = (
    ("ii", "ia", "gen dat loc"),
    ("y", "a", "gen dat loc"),
    ("i", "a", "gen dat loc"),
    ("i", "ia", "gen dat loc"),
    ("ce", "ka", "dat loc"),
    ("dze", "ga", "dat loc"),
    ("rze", "ra", "dat loc"),
    ("sze", "cha", "dat loc"),
    ("dzie", "da", "dat loc"),
    ("cie", "ta", "dat loc"),
    ("le", "ła", "dat loc"),
    ("ie", "a", "dat loc"),
    ("ę", "a", "acc"),
    ("ą", "a", "inst"),
    ("o", "a", "voc"),
    ("iu", "ia", "voc"),
)
_IN_A_CONSONANT = (
    ("a", "", "gen acc"),
    ("owi", "", "dat"),
    ("kiem", "k", "inst"),
    ("giem", "g", "inst"),
    ("em", "", "inst"),
    ("u", "", "loc voc"),
    ("rze", "r", "loc voc"),
    ("dzie", "d", "loc voc"),
    ("cie", "t", "loc voc"),
    ("le", "ł", "loc voc"),
    ("ie", "", "loc voc"),
)


def guess(word: str, *, may_be_nominative: bool) -> tuple[Reading, ...]:
    """Return the readings that a lower-case word's ending allows, the likeliest first."""
    nominatives = _as_nominative(word) if may_be_nominative else ()
    return tuple(
        Reading(lemma, SEX_LETTERS[letter], cases_of(cases))
        for lemma, sexes, cases in (*nominatives, *_as_oblique(word))
        for letter in sexes
    )


def _as_oblique(word: str) -> Iterator[tuple[str, str, str]]:
    for ending, nominative, sexes, cases in _ADJECTIVAL:
        if word.endswith(ending) and len(word) > len(ending) + 2:
            yield word.removesuffix(ending) + nominative, sexes, cases
    if not (word[:-1].endswith(("sk", "ck", "dzk")) and word[-1] in "aią"):
        yield from _as_noun(word)


def _as_nominative(word: str) -> Iterator[tuple[str, str, str]]:
    if not word.endswith(("ska", "cka", "dzka")):
        # Foreign men's names in a vowel often stay as they are.
        stays = word.endswith(("e", "o", "u", "é")) and not word.endswith("ie")
        yield word, "m", _ALL_CASES if stays else "nom voc"
    if not word.endswith(("ski", "cki", "dzki")):
        yield word, "f", "nom voc" if word.endswith("a") else _ALL_CASES


def _as_noun(word: str) -> Iterator[tuple[str, str, str]]:
    for ending, nominative, cases in _IN_A_CONSONANT:
        if word.endswith(ending) and len(word) > len(ending) + 1:
            for stem in _stems(word.removesuffix(ending) + nominative):
                yield stem, "m", cases
    for ending, nominative, cases in _IN_A:
        if word.endswith(ending) and len(word) > len(ending) + 1:
            stem = word.removesuffix(ending) + nominative
            yield stem, "mf", cases
            yield stem[:-1] + "o", "m", cases  # Kościuszki


def _stems(stem: str) -> list[str]:
    """Undo the softening and the loss of a mobile e: Stępnia is Stępień, Dudka is Dudek."""
    if stem[-2:] in _SOFT:
        stem = stem[:-2] + _SOFT[stem[-2:]]
    if stem[-1] in _VOWELS or len(stem) < 3:
        return []
    body, last = stem[:-1], stem[-1]
    if body[-1] == "o":
        return [stem, f"{body[:-1]}ó{last}"]
    if body[-1] in _VOWELS or last not in "kclłńćr":
        return [stem]
    body = body[:-1] + {"ń": "ni", "ś": "si", "ć": "ci"}.get(body[-1], body[-1])
    with_e = [f"{body}e{last}", f"{body}ie{last}"]
    return [*with_e, stem] if last in "kc" and body[-1] not in "rc" else [stem, *with_e]
