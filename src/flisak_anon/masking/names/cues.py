"""Names that the words around them and the dictionary give away, whatever the model says.

Models are weakest where a name has no sentence around it: in a path, a link or a firm's name.
"""

import re
from bisect import bisect_left
from functools import cache, lru_cache

import regex

from flisak_anon.languages.grammar import Case, Cases
from flisak_anon.languages.morphology import guesses, is_english, look_up
from flisak_anon.languages.packs import has_surname_ending, phrases
from flisak_anon.masking.field_labels import is_role_name
from flisak_anon.masking.names.words import (
    AROUND_A_NAME,
    DASHES,
    Words,
    is_mostly_a_first_name,
    is_title,
)

_JOINERS = (".", "_", "-")  # between the words of a file's name or a login
_INSIDE_A_NAME = (" ", ", ", *_JOINERS)
_TWO_HUMPS = regex.compile(r"(\p{Lu}\p{Ll}{2,})(\p{Lu}\p{Ll}{2,})")  # JanKowalski
_AFTER_GREETING = re.compile(r"[,!]? ?\n{0,2}")  # the ",\n" of "Pozdrawiam,\nAnia"
# After a title, a word that the dictionary lacks is a name if the model scores it over this.
_SUSPICION = 0.05


def add_cued_names(words: Words) -> None:
    """Tag names after titles and greetings, full names, and the owners of accounts."""
    has_no_capitals = "".join(words.written).islower() and not is_english(words.text[:1000])
    for index, (word, after) in enumerate(zip(words.written, words.gaps[1:], strict=False)):
        if word.islower():
            if has_no_capitals or after in _JOINERS:
                _add_full_name(words, index)
        elif len(word) > 1 and word.isalpha():
            _read_capitalised(words, index)
    _add_account_owners(words)
    for index in words.people():
        is_inside = words.is_person(index - 1) and words.is_person(index + 1)
        if words.written[index][0].isupper() and not is_inside:
            _add_other_half(words, index)


def _read_capitalised(words: Words, index: int) -> None:
    if words.is_free(index):
        is_introduced = (
            words.phrase_at(index - 1, *AROUND_A_NAME)
            and not words.phrase_at(index, *AROUND_A_NAME)
            and (_is_name_after_title(words, index) or _is_greeted(words, index))
        )
        if is_introduced or _is_signature(words, index) or _is_name_in_file_name(words, index):
            words.add_person(index)
    if words.gaps[index + 1] in _INSIDE_A_NAME and words.written[index + 1][0].isupper():
        _add_full_name(words, index)


def _is_name_after_title(words: Words, index: int) -> bool:
    word = words[index]
    # In capitals, "MS" and "PAN" are more often abbreviations of something else.
    if not words.follows_title(index) or words[index - 1].isupper():
        return False
    if words.is_something_else(index):
        return False
    entry = look_up(word)
    if entry.everyday and not entry.first_name and not has_surname_ending(word):
        # Before a first name, it is a position that no list has: "Pan Wójt Jan Lis".
        after = words[index + 1] if words.gap(index + 1) == " " else ""
        if after.istitle() and look_up(after).first_name and words[index + 2].istitle():
            return False
    is_suspected = not entry.everyday and words.person_score(index) > _SUSPICION
    return bool(entry.readings) or has_surname_ending(word) or is_suspected


def _is_signature(words: Words, index: int) -> bool:
    """Find a first name that is a paragraph by itself, as it is under a letter."""
    is_paragraph = words.gaps[index].endswith("\n\n") and words.gaps[index + 1].startswith("\n\n")
    return is_paragraph and index > 0 and is_mostly_a_first_name(words[index])


def _is_greeted(words: Words, index: int) -> bool:
    """Find the first name in "Cześć Aniu," and in "Pozdrawiam, Ania"."""
    gap = words.gap(index)
    if not words.phrase_at(index - 1, "greetings", "closings") or words.gap(index + 1) == " ":
        return False
    return bool(_AFTER_GREETING.fullmatch(gap)) and look_up(words[index]).first_name


def _is_name_in_file_name(words: Words, index: int) -> bool:
    """Find "KowalskiJan", and the surname in "skan_dowodu_Zielinski.jpg"."""
    word = words[index]
    if not word.istitle():
        humps = _TWO_HUMPS.fullmatch(word)
        return bool(humps and (_cases_as_name(*humps.groups()) or _cases_as_name(*humps[2:0:-1])))
    is_joined = "_" in words.gaps[index : index + 2]
    return is_joined and _is_plainly_a_surname(word) and not words.is_something_else(index)


def _add_full_name(words: Words, index: int) -> None:
    """Tag a first name and a surname that agree, in either order, from this word on."""
    one, other, gap = words[index], words[index + 1], words.gaps[index + 1]
    if gap not in _INSIDE_A_NAME or len(other) < 3 or len(one) < 3:
        return
    if index in words.vetoed or index + 1 in words.vetoed:
        return
    if words.is_person(index) and words.is_person(index + 1):
        return
    if gap != ", " and (cases := _cases_as_name(one, other)):
        # Without capitals, or all in capitals, "Jan Wilk" looks like any two words.
        is_sure = (one.istitle() and other.istitle()) or _is_plainly_a_surname(other)
    elif cases := _cases_as_name(other, one):
        # The first name must not begin a full name of its own, as in "Obecni Jan Lis".
        begins_another = words.gap(index + 2) == " " and words[index + 2][:1].isupper()
        is_sure = Case.nom in cases and _is_plainly_a_surname(one) and not begins_another
        is_sure = is_sure and (has_surname_ending(one) or _is_suspected(words, index))
    else:
        return
    # A sole trader's firm bears a name in the nominative, and a patron's is in the genitive.
    is_disputed = words.is_something_else(index) or words.is_something_else(index + 1)
    if is_sure and (not is_disputed or (Case.nom in cases and gap != ", ")):
        words.add_person(index)
        words.add_person(index + 1, continues=True)


def _is_suspected(words: Words, index: int) -> bool:
    """Say whether two words are written as registers write a name, or the model suspects one."""
    if words.gap(index + 1) != " " or words[index].isupper():
        return True
    return max(words.person_score(index), words.person_score(index + 1)) > _SUSPICION


@lru_cache(maxsize=4096)
def _cases_as_name(first: str, last: str) -> Cases:
    """Return the cases in which these are a first name and a surname of the same sex."""
    if is_title(last) or is_title(first) or not is_mostly_a_first_name(first):
        return frozenset()
    surnames = [one for one in look_up(last).readings if not one.first_name]
    if not surnames and has_surname_ending(last) and not look_up(last).everyday:
        surnames = list(guesses(last.lower()))
    return frozenset(
        case
        for given in look_up(first).readings
        for surname in surnames
        if given.first_name and given.sex == surname.sex
        for case in given.cases & surname.cases
    )


def _is_plainly_a_surname(word: str) -> bool:
    entry = look_up(word)
    if has_surname_ending(word):
        return not entry.place and (bool(entry.readings) or not entry.everyday)
    is_only_a_name = entry.readings and not (entry.everyday or entry.place or entry.first_name)
    return bool(is_only_a_name) and len(word) > 3


@cache
def _account_pattern() -> re.Pattern[str]:
    """Match the owner in /home/jnowak, linkedin.com/in/j-nowak and /cn=Recipients/cn=jnowak."""
    homes = "|".join(sorted(phrases("home_folders")))
    name = r"[^\W\d_]++(?:[._-][^\W\d_]++){0,3}"
    return re.compile(
        # A home folder is at the root of a disk, unlike the /users/ of a web address.
        rf"[\\/](?:(?<![^\s:\"'(=][\\/])[\\/]?(?:{homes})[\\/]{{1,2}}({name}(?: {name}(?=[\\/]))?)"
        rf"|(?<=linkedin\.com/)in/({name})(?!\d)"
        rf"|cn=recipients/cn=(?:[0-9a-f]{{8,32}}-)?({name}(?: {name}(?=[\"'>\]\n]|\Z))?))",
        re.IGNORECASE,
    )


def _add_account_owners(words: Words) -> None:
    has_path = "/" in words.text or "\\" in words.text
    for match in _account_pattern().finditer(words.text) if has_path else ():
        start, end = match.span(match.lastindex or 0)
        if is_role_name(words.text[start:end]) or end - start < 3:
            continue
        first = bisect_left(words.starts, start)
        for index in range(first, bisect_left(words.starts, end)):
            if index not in words.vetoed:
                words.add_person(index, continues=index > first)


def _add_other_half(words: Words, index: int) -> None:
    """Tag the surname after a first name that was found alone, and the other way round."""
    gap = words.gaps[index + 1]
    if (
        gap in (" ", "\n") and _is_free_name(words, index + 1) and _lacks_surname(words, index)
    ) or (
        gap in DASHES and _is_free_name(words, index + 1) and _is_second_barrel(words, index + 1)
    ):
        words.add_person(index + 1, continues=True)
    if (
        words.gap(index) == " "
        and _is_free_name(words, index - 1)
        and look_up(words[index - 1]).first_name
        and (words.is_person(index + 1) or not look_up(words[index]).first_name)
    ):
        words.add_person(index - 1)
        words.add_person(index, continues=True)


def _is_free_name(words: Words, index: int) -> bool:
    """Say whether an untagged word can hardly be anything but a name."""
    word = words[index]
    if len(word) < 3 or not word[0].isupper() or not words.is_free(index) or is_title(word):
        return False
    entry = look_up(word)
    is_name = (entry.readings and not entry.everyday) or has_surname_ending(word)
    return bool(is_name) and not words.is_something_else(index)


def _lacks_surname(words: Words, index: int) -> bool:
    stands_alone = not (words.is_person(index - 1) and words.gap(index) == " ")
    after = look_up(words[index + 1])
    # The next line of a signature is a firm or a town more often than a surname.
    runs_on = words.gap(index + 1) == " " or (words.gap(index) == " " and not after.place)
    return stands_alone and runs_on and look_up(words[index]).first_name and not after.first_name


def _is_second_barrel(words: Words, index: int) -> bool:
    """Tell "Iwona Kęsik – Moryc" from "Iwona Kęsik – Warszawa"."""
    entry = look_up(words[index])
    goes_on = words.gap(index + 1) == " " and words[index + 1][0].isupper()
    return words.is_person(index - 2) and not (entry.place or entry.first_name or goes_on)
