"""Declines a Polish noun phrase with morfeusz2, so that the generator's word lists need no endings.

The first noun changes, with the adjectives that agree with it: "stalowa rura do wody" becomes
"stalowej rury do wody". Whatever the dictionary does not know gives None.
"""

from functools import lru_cache

from flisak_anon.languages.pl.morphology.dictionary import analyse, generate

_NOUNS = ("subst", "ger")
_ADJECTIVES = ("adj", "ppas", "pact")
# A reading is a lemma and the fields of its tag: ("rura", [["subst"], ["sg"], ["nom"], ["f"]]).
_Reading = tuple[str, list[list[str]]]


@lru_cache(maxsize=1 << 16)
def inflect(phrase: str, case: str, *, plural: bool = False) -> str | None:
    """Return a phrase, given in the nominative, in a case such as "gen"."""
    if "{" in phrase:
        return None
    words = phrase.split(" ")
    # "Nowy" is a noun too, but not in "Nowy Sącz".
    head = int(len(words) > 1 and bool(_readings(words[0], _ADJECTIVES)))
    if head and not _readings(words[1], _NOUNS):
        head = 0
    nouns = _readings(words[head], _NOUNS)
    if not nouns:
        return None
    _, (_, (given_number, *_), _, (gender, *_), *_) = nouns[0]
    number = "pl" if plural else given_number
    for place, word in enumerate(words):
        readings = nouns if place == head else _readings(word, _ADJECTIVES)
        agreeing = [r for r in readings if given_number in r[1][1] and gender in r[1][3]]
        if not agreeing and place > head:
            break
        form = _form(agreeing[0], number, case, gender) if agreeing else None
        if form is None:
            return None
        words[place] = form[0].upper() + form[1:] if word[0].isupper() else form
    return " ".join(words)


def _fields(tag: str) -> list[list[str]]:
    return [field.split(".") for field in tag.split(":")]


def _readings(word: str, parts_of_speech: tuple[str, ...]) -> list[_Reading]:
    """Return the word's readings in the nominative, the likeliest first."""
    found = []
    for lemma, tag, classes, _ in analyse(word):
        fields = _fields(tag)
        is_personal = "nazwisko" in classes or "imię" in classes
        if fields[0][0] in parts_of_speech and not is_personal and "nom" in fields[2]:
            is_unlike = lemma[0].isupper() != word[0].isupper()
            # The gender m3 is that of things: "kalkulator" is a device before it is a clerk.
            is_animate = fields[3][0] in ("m1", "m2")
            rank = is_unlike, fields[0] == ["ger"], "sg" not in fields[1], is_animate
            found.append((rank, lemma, fields))
    return [(lemma, fields) for _, lemma, fields in sorted(found)]


def _form(reading: _Reading, number: str, case: str, gender: str) -> str | None:
    lemma, given = reading
    for form, (_, tag, _, labels) in generate(lemma):
        fields = _fields(tag)
        # The fields after the gender tell "nowy" from "nowszy", and "płatny" from "niepłatny".
        if fields[0] != given[0] or fields[4:] != given[4:] or any("arch" in x for x in labels):
            continue
        if number in fields[1] and case in fields[2] and gender in fields[3]:
            return form
    return None


@lru_cache(maxsize=1 << 14)
def all_forms(word: str) -> tuple[str, ...]:
    """Return a word and its inflected forms, but for those that are also first names."""
    forms = {
        form for form, (_, tag, _, labels) in generate(word) if not labels and ":neg" not in tag
    }
    return (word, *sorted(form for form in forms - {word} if not _is_a_first_name(form)))


def _is_a_first_name(word: str) -> bool:
    return any("imię" in reading.classes for reading in analyse(word.capitalize()))
