"""Completes a name that the model clipped: the other barrel, initials and particles."""

from flisak_anon.languages.morphology import is_particle
from flisak_anon.languages.vocabulary import phrases
from flisak_anon.masking.names.words import AFTER_INITIAL, APOSTROPHES, Words, is_initial, is_title


def add_neighbours(words: Words, threshold: float) -> None:
    """Grow each name in both directions. A plain neighbour must score over `threshold`."""
    for step in (1, -1):
        for index in words.people()[::step]:
            while words.is_free(beside := index + step) and _belongs(
                words, index, beside, threshold
            ):
                words.add_person(beside)
                words.add_person(max(index, beside), continues=True)
                index = beside


def _belongs(words: Words, index: int, beside: int, threshold: float) -> bool:
    word, gap = words.written[beside], words.gaps[max(index, beside)]
    capitalised = word[0].isupper()
    if len(gap) > 2 or not word.isalpha() or is_title(word) or beside in words.titles:
        return False
    if gap == "-":
        return capitalised and not words.is_something_else(beside)
    if gap in APOSTROPHES:  # O'Dowd and d'Arc, but not the s of Smith's
        return len(word) == 1 if beside < index else capitalised and len(word) > 1
    if beside < index and capitalised and is_initial(word) and gap in AFTER_INITIAL:
        return _starts_a_name(words, beside)
    if gap != " ":
        return False
    if beside > index and _leads_to_surname(words, beside):
        return True
    is_written_alike = capitalised == words[index][0].isupper() or _is_plain_particle(word)
    return is_written_alike and words.person_score(beside) > threshold


def _starts_a_name(words: Words, index: int) -> bool:
    """Tell an initial from "P." for Pan, and from the last letter of "S.A." or "2 B."."""
    ends_something = words.gap(index)[-1:] in ("", ".", "/") or words[index - 1].isdigit()
    return not ends_something and words[index].lower() not in phrases("one_letter_titles")


def _is_plain_particle(word: str) -> bool:
    return word.islower() and is_particle(word) and word not in phrases("not_particles")


def _leads_to_surname(words: Words, index: int) -> bool:
    """Say whether one or two particles, such as "van der", start here and end at a name."""
    for after in (index + 1, index + 2):
        if not _is_plain_particle(words[after - 1]) or words.gap(after) not in (" ", "\n"):
            return False
        if words.is_person(after):
            return True
    return False
