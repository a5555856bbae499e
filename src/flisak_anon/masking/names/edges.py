"""Where a person's name begins and ends: what the model clipped, and what it took in wrongly."""

import re

from flisak_anon.languages.morphology import look_up
from flisak_anon.masking.names.vocabulary import (
    CONJUNCTIONS,
    EVERYDAY_ENGLISH,
    PARTICLES,
    introduces_name,
    is_title,
)
from flisak_anon.masking.names.words import Words

APOSTROPHES = ("'", "’")
DASHES = (" – ", " - ", " — ", "–", "- ", " -")
_PLAIN_PARTICLES = PARTICLES - {"do", "ten", "da"}  # those are Polish words too
_SURNAME_ENDING = re.compile(r"..(?:(?:sk|ck|dzk)(?:i|a|ą|iego|iemu|im|iej)|wicz(?:a|owi|em|u)?)\Z")


def add_neighbours(words: Words, threshold: float) -> None:
    """Complete names with the other barrel, initials, particles, and words the model half saw."""
    for step in (1, -1):
        for index in words.people()[::step]:
            while (
                0 <= (beside := index + step) < len(words)
                and beside not in words.tags
                and _belongs(words, index, beside, threshold)
            ):
                words.add_person(beside)
                words.add_person(max(index, beside), continues=True)
                index = beside


def _belongs(words: Words, index: int, beside: int, threshold: float) -> bool:
    word, gap = words[beside], words.gap(max(index, beside))
    capitalised = word[0].isupper()
    if not word.isalpha() or is_title(word):
        return False
    if gap == "-":
        return capitalised and not words.is_something_else(beside)
    if gap in APOSTROPHES:  # O'Dowd and d'Arc, but not the s of Smith's
        return len(word) == 1 if beside < index else capitalised and len(word) > 1
    if beside < index and capitalised and len(word) == 1 and gap in (".", ". "):
        # An initial, unless it is "P." for Pan, or closes "S.A." or "2 B."
        before = words.gap(beside)
        return word != "P" and before[-1:] not in ("", ".", "/") and not words[beside - 1].isdigit()
    if gap != " ":
        return False
    if beside > index and _bridges_two_parts(words, beside):
        return True
    alike = capitalised == words[index][0].isupper() or word in _PLAIN_PARTICLES
    return alike and words.person_score(beside) > threshold


def _bridges_two_parts(words: Words, index: int) -> bool:
    for after in (index + 1, index + 2):
        if words[after - 1] not in _PLAIN_PARTICLES or words.gap(after) not in (" ", "\n"):
            return False
        if words.is_person(after):
            return True
    return False


def add_from_dictionary(words: Words) -> None:
    """Tag known names after a title ("pana Kozła"), and the missing half of a full name."""
    for index, word in enumerate(words.written):
        follows_title = word[0].isupper() and introduces_name(words[index - 1])
        if follows_title and index not in words.tags and _can_follow_title(words, index):
            words.add_person(index)
    for index in words.people():
        if not words[index][0].isupper():
            continue
        gap = words.gap(index + 1)
        if _is_free_name(words, index + 1) and (
            (gap in (" ", "\n") and _lacks_surname(words, index, gap))
            or (gap in DASHES and _is_second_barrel(words, index + 1))
        ):
            words.add_person(index + 1, continues=True)
        if (
            words.gap(index) == " "
            and _is_free_name(words, index - 1)
            and look_up(words[index - 1]).first_name
            and not look_up(words[index]).first_name
        ):
            words.add_person(index - 1)
            words.add_person(index, continues=True)


def _can_follow_title(words: Words, index: int) -> bool:
    word, title = words[index], words[index - 1]
    if words.gap(index) not in ((" ", ". ") if title[:3].lower() != "pan" else (" ",)):
        return False
    if is_title(word) or words.is_something_else(index) or title.isupper() or title == "ms":
        return False
    return bool(look_up(word).readings or _SURNAME_ENDING.search(word.lower()))


def _is_free_name(words: Words, index: int) -> bool:
    """Say whether an untagged word can hardly be anything but a name."""
    word = words[index]
    if index in words.tags or not word[:1].isupper() or len(word) < 3 or is_title(word):
        return False
    entry = look_up(word)
    is_name = (entry.readings and not entry.everyday) or _SURNAME_ENDING.search(word.lower())
    return bool(is_name) and not words.is_something_else(index)


def _lacks_surname(words: Words, index: int, gap: str) -> bool:
    alone = not (words.is_person(index - 1) and words.gap(index) == " ")
    after = look_up(words[index + 1])
    # A signature's next line is a firm or a town more often than a surname.
    wrapped = gap == " " or (words.gap(index) == " " and not after.place)
    return alone and wrapped and look_up(words[index]).first_name and not after.first_name


def _is_second_barrel(words: Words, index: int) -> bool:
    entry = look_up(words[index])
    goes_on = words.gap(index + 1) == " " and words[index + 1][0].isupper()
    return words.is_person(index - 2) and not (entry.place or entry.first_name or goes_on)


def drop_titles(words: Words) -> None:
    """Untag titles, greetings, conjunctions, and the job title on the line below a name."""
    length = 0  # of the name so far, in words
    below_name = False
    for index in words.people():
        word, gap = words[index], words.gap(index)
        if gap != " " or not (words.is_person(index - 1) or below_name):
            below_name = gap == "\n" and words.is_person(index - 1) and length > 1
            length = 0
        # After one given name or "Mr", even Pan or Doktor is a surname.
        is_surname = word[0].isupper() and (
            (length == 1 and not words.is_person(index + 1))
            or words[index - 1].lower() in ("mr", "ms", "mrs")
        )
        if (
            (is_title(word) and not is_surname)
            or (word in CONJUNCTIONS and gap == " " == words.gap(index + 1))
            or (word == "s" and gap in APOSTROPHES)
            or (below_name and _is_no_name(word))
        ):
            del words.tags[index]
            length = 0
        else:
            below_name = False
            length += 1


def _is_no_name(word: str) -> bool:
    """Say whether the dictionary knows a word only as an everyday Polish one."""
    entry = look_up(word)
    is_polish = len(word) > 3 and word.lower() not in EVERYDAY_ENGLISH
    return entry.everyday and not entry.readings and is_polish
