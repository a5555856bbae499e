"""Objections to words that were taken for names: titles, roles, patrons, and things."""

import re
from bisect import bisect_left
from functools import cache
from typing import Literal

from flisak_anon.languages.grammar import Case
from flisak_anon.languages.morphology import guesses, has_signs_of, is_english, look_up
from flisak_anon.languages.packs import has_surname_ending, patterns, phrases, phrases_by_word
from flisak_anon.masking.field_labels import is_bare_label, is_key
from flisak_anon.masking.kinds import PERSON
from flisak_anon.masking.names.words import (
    APOSTROPHES,
    AROUND_A_NAME,
    Words,
    is_only_everyday,
)

JOB_TITLE = "job title"
_LONGEST_PATRON = 4  # words, with the titles before it: "ks. Jana Pawła II"
_AFTER_PATRON_CUE = (" ", ".", ". ", ".\n")
_AFTER_LABEL = (":", " <")  # a colon, or the placeholder of an identifier
_BEFORE_IDENTIFIER = re.compile(r": <(?<=\w: <)")  # the ": <" of "PESEL: <PESEL_1>"
_LONGEST_THING = 12  # words
_SURE_OF_A_NAME = 0.95
_SENTENCE_END = re.compile(r"[.!?:]\s|\n\n")  # ". ", ": " or an empty line
_SURROUNDINGS = 300  # The characters on each side of a word that show its language.

# What announces a patron: "rue" leaves the name as it is, while "ul." and "św." decline it.
_PatronCue = Literal["nominative", "genitive", "saint"]


def veto_titles(words: Words) -> None:
    """Object to titles, greetings, roles, labels, conjunctions and a signature's job title."""
    _veto_titles_like_initials(words)
    _veto_two_word_labels(words)
    listed = _listed_words()
    length = 0  # of the name so far, in words
    is_below_name = False
    for index in words.people():
        gap = words.gaps[index]
        if gap != " " or not (words.is_person(index - 1) or is_below_name):
            is_below_name = length > 1 and gap == "\n" and words.is_person(index - 1)
            length = 0
        # Most words are on no list and beside no label, and need no closer look.
        why = ""
        if (
            words.written[index].lower() in listed
            or gap == ": "
            or (gap == " " and words.written[index - 1].lower() in listed)
            or words.text.startswith(_AFTER_LABEL, words.ends[index])
        ):
            why = _why_not_a_name(words, index, length)
        if why or (is_below_name and _is_job_title(words, index)):
            words.veto(index, why or JOB_TITLE)
            length = 0
        else:
            is_below_name = False
            length += 1


@cache
def _titles_like_initials() -> re.Pattern[str]:
    """Match "Sz. P." or "M.", in a group named after its language. "J.-M." is two initials."""
    by_language = patterns("titles_like_initials").items()
    titles = "|".join(f"(?P<{language}>{pattern})" for language, pattern in by_language)
    return re.compile(rf"(?<![\w.-])(?:{titles})")


def _veto_titles_like_initials(words: Words) -> None:
    # Such a title stands before a name, which spares searching the rest of the text.
    for index in words.people():
        if index in words.vetoed or words.is_person(index - 1):
            continue
        start = words.starts[max(index - 2, 0)]
        for match in _titles_like_initials().finditer(words.text, start, words.ends[index] + 6):
            first, last = (bisect_left(words.starts, at) for at in match.span())
            if first <= index and _is_title_here(words, match, first, last):
                words.titles.update(range(first, last))
                for at in filter(words.is_person, range(first, last)):
                    words.veto(at, "title")


def _is_title_here(words: Words, match: re.Match[str], first: int, last: int) -> bool:
    """Tell the French "M. Dupont" from the Polish "M. Florczak", and from "Jean M."."""
    if last - first > 1:
        return True
    nearby = words.text[max(0, match.start() - _SURROUNDINGS) : match.end() + _SURROUNDINGS]
    follows_name = words.is_person(first - 1) and words.gap(first) in (" ", ". ")
    return words.is_person(last) and not follows_name and has_signs_of(str(match.lastgroup), nearby)


def _veto_two_word_labels(words: Words) -> None:
    """Object to the label in "Karta Pobytu: <RESIDENCE_CARD_1>"."""
    for colon in _BEFORE_IDENTIFIER.finditer(words.text):
        last = bisect_left(words.ends, colon.start())
        tagged = list(filter(words.is_person, (last - 1, last)))
        if tagged and words.gap(last) == " " and is_bare_label(f"{words[last - 1]} {words[last]}"):
            for index in tagged:
                words.veto(index, "label")


@cache
def _listed_words() -> frozenset[str]:
    beside = phrases_by_word(
        *AROUND_A_NAME, "roles", "conjunctions", "possessives", "units", "saints"
    )
    return phrases(PERSON, file="labels").union(beside)


def _why_not_a_name(words: Words, index: int, length: int) -> str:
    word, gap = words[index], words.gap(index)
    if word in phrases("conjunctions") and gap == " " == words.gap(index + 1):
        return "title"
    if word.lower() in phrases("saints") and words.gap(index + 1) == ". " and not word.isupper():
        return "title"
    if gap in APOSTROPHES and word in phrases("possessives"):
        return "title"
    is_possessed = words.gap(index - 1) in APOSTROPHES and words.phrase_at(index - 1, "possessives")
    if is_possessed and word.islower() and words[index - 2].istitle():
        return "role"  # "Oliver's grandad"
    if not (listed := words.phrase_at(index, *AROUND_A_NAME, "roles")):
        if words.follows_title(index):
            return ""
        return "label" if _is_label(words, index) or _is_named_thing(words, index) else ""
    # After one given name, or after "Mr", even Pan or Doktor is a surname.
    ends_a_name = length == 1 and not words.is_person(index + 1)
    after_final_title = words.phrase_at(index - 1, "final_titles")
    if len(listed) == 1 and not word[0].islower() and (ends_a_name or after_final_title):
        return ""
    if words.phrase_at(index, *AROUND_A_NAME):
        return "title"
    # Some roles are names too: "Rada Petrova", "pan Bank".
    may_be_name = look_up(word).readings and words.is_person(index + 1)
    may_be_name = may_be_name and not look_up(words[index + 1]).everyday
    return "" if may_be_name or words.follows_title(index) else "role"


def _is_job_title(words: Words, first: int) -> bool:
    """Say whether the tagged words from here to the line's end are all ordinary ones."""
    for index in range(first, first + _LONGEST_THING):
        if index > first and not (words.is_person(index) and words.gap(index) == " "):
            break
        if not (is_only_everyday(words[index]) or words.phrase_at(index, *AROUND_A_NAME, "roles")):
            return False
    return True


def _is_label(words: Words, index: int) -> bool:
    """Find "Nazwisko", the "Rachunek" of "Rachunek: …" and the "Handy" of "Handy <PHONE_1>"."""
    if words[index].lower() in phrases(PERSON, file="labels"):
        return True
    has_value = words.text.startswith(_AFTER_LABEL, words.ends[index])
    stands_alone = not (words.is_person(index - 1) and words.gap(index) == " ")
    return stands_alone and has_value and is_bare_label(words[index])


def _is_named_thing(words: Words, index: int) -> bool:
    """Find the everyday word in "Stanowisko: Spawacz" and in "Dział Kadr"."""
    before, gap = words[index - 1], words.gap(index)
    is_unit = gap == " " and before[:1].isupper() and words.phrase_at(index - 1, "units")
    if not is_unit and not (gap == ": " and is_key(before, "things")):
        return False
    entry = look_up(words[index])
    return entry.everyday and not entry.first_name and not has_surname_ending(words[index])


def veto_things(words: Words, *, may_be_person: bool) -> None:
    """Object to a value in everyday words whose label says it is a thing, or only says "name"."""
    if len(words) > _LONGEST_THING:
        return
    entries = [look_up(word) for word in words.written if word.isalpha()]
    if any(entry.first_name for entry in entries):
        return
    # Under "name", a lone "Wilk" may be anybody, so some word must show that this is a thing.
    if may_be_person and not any(map(is_only_everyday, words.written)):
        return
    for index in words.people():
        word = words[index]
        is_surname = has_surname_ending(word) and words.person_score(index) > _SURE_OF_A_NAME
        if look_up(word).everyday and not is_surname and not words.follows_title(index):
            words.veto(index, "label", "label")


def veto_patrons(words: Words) -> None:
    """Object to the people whom streets and schools are named after."""
    for first in words.people():
        gap = words.gaps[first]
        if words.gaps[first + 1] == "-" and words.is_person(first):
            _veto_joined_patron(words, first)
        if gap not in _AFTER_PATRON_CUE or (gap == " " and words.is_person(first - 1)):
            continue
        for index in patron_at(words, first):
            if words.is_person(index):
                words.veto(index, "patron")


def _veto_joined_patron(words: Words, first: int) -> None:
    """Object to the name in "Friedrich-Ebert-Straße"."""
    for last in range(first + 1, first + _LONGEST_PATRON):
        if words.gap(last) != "-":
            return
        # After one word, Ring and Platz may as well be the second half of a surname.
        if last > first + 1 and words.phrase_at(last, "after_patrons"):
            for index in filter(words.is_person, range(first, last + 1)):
                words.veto(index, "patron")


def patron_at(words: Words, first: int) -> range:
    """Return the words of a patron's name that starts here. Whoever follows it is a person."""
    cue = _patron_cue_before(words, first)
    last = first - 1
    while cue and last + 1 < min(len(words), first + _LONGEST_PATRON):
        word, gap = words[last + 1], words.gap(last + 1)
        if cue == "saint":
            is_declined = word.istitle() and _is_genitive(word, given=last < first)
            goes_on = is_declined and (last < first or gap == " ")
        elif last < first:
            goes_on = cue == "nominative" or len(word) == 1 or _is_genitive(word)
        elif len(words[last]) == 1:
            goes_on = gap in (".", ". ")
        elif cue == "genitive":  # The first word that is no first name is the surname, and the end.
            goes_on = gap == "-" or (gap in (" ", "\n") and _is_genitive(words[last], given=True))
        else:
            goes_on = gap == "-" or (gap == " " and last == first)
        if not goes_on:
            break
        last += 1
    return range(first, last + 1)


def _patron_cue_before(words: Words, first: int) -> _PatronCue | None:
    cue = first - 1
    if words.phrase_at(cue, "saints") and words.phrase_at(cue - 1, "institutions"):
        return "saint"
    lists = ("streets", "streets_with_genitive", "named_after")
    if not words.phrase_at(cue, *lists):
        if not (len(words[cue]) <= 4 and words.gap(first) in (".", ". ")):
            return None
        cue -= 1  # over a rank or an initial: "ul. gen. Andersa"
        if not words.phrase_at(cue, *lists):
            return None
    word, gap = words[cue], words.gap(cue + 1)
    if words.gap(cue) in ("", ".", "/", "-", "_", "@"):
        return None  # the end of "firma.pl."
    if words.phrase_at(cue, "streets"):
        is_itself_a_name = words.is_person(cue - 1) and words.gap(cue) == " "
        return "nominative" if gap in (" ", ". ") and not is_itself_a_name else None
    if gap not in (".", ". ", ".\n") and not (gap == " " and len(word) > 4):
        return None
    if words.phrase_at(cue, "named_after"):
        return "genitive" if _follows_institution(words, cue) else None
    # In English, "Al." is somebody's name or the end of "et al.".
    start = words.starts[cue]
    return None if is_english(words.text[max(0, start - 80) : start + 80]) else "genitive"


def _follows_institution(words: Words, cue: int) -> bool:
    """Tell "szkoła im." from "dziękuję im.", where the same letters mean "them"."""
    before = cue - 1
    if before < 0 or _SENTENCE_END.search(words.gap(cue)):
        return False
    if words.phrase_at(before, "institutions"):
        return True
    # The end of a proper name: a number, or a capital that does not merely open the sentence.
    is_proper = not words[before][0].islower() and not _SENTENCE_END.search(words.gap(before))
    if is_proper and not words.is_person(before):
        return True
    return bool(words.phrase_at(before - 1, "institutions"))  # "szkoła podstawowa im."


def _is_genitive(word: str, *, given: bool = False) -> bool:
    """Say whether a word is a name declined into the genitive; with `given`, a first name."""
    word = word.lower()
    listed = look_up(word).readings
    return any(
        Case.gen in one.cases and one.lemma != word and (one.first_name or not given or not listed)
        for one in listed or guesses(word)
    )
