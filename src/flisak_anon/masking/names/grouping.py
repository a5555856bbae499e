"""From tagged words to whole entities.

A name that the model clipped gets its initials, its particles and the other half of a
double-barrelled surname. Then the words of one name are joined, and listed people are kept apart.
"""

import re
from collections.abc import Iterator

from flisak_anon.languages.grammar import Case, Sex
from flisak_anon.languages.morphology import (
    guesses,
    is_first_name,
    is_particle,
    listed_readings,
    look_up,
)
from flisak_anon.languages.packs import phrases
from flisak_anon.masking.findings import Evidence, Finding, Veto
from flisak_anon.masking.identifiers import kinds_named_by
from flisak_anon.masking.kinds import ADDRESS, DATE_TIME, PERSON
from flisak_anon.masking.names.words import (
    AFTER_INITIAL,
    APOSTROPHES,
    DASHES,
    Words,
    is_initial,
    is_title,
)

_INSIDE_A_WORD = ("", "-", "_", *APOSTROPHES)
# What may stand between two words of an address or a firm's name: ", ", " & ", "/".
_INNER_GAP = re.compile(r"[ .,/&\"'’„”()–:-]{0,3}\n?")
# The words next to a date, as far as another number or the sentence's end, read away from it.
_BACK_TO_SENTENCE_START = re.compile(r"\n?(?:(?! \.\w{4})[^0-9\n]){0,60}")
_REMARK_AFTER = re.compile(r"[^0-9\n(–-]{0,4}[(–-][^0-9\n.,)]{0,30}")  # " r. (data urodzenia"


def add_neighbours(words: Words, threshold: float) -> None:
    """Grow each name in both directions. A plain neighbour must score over `threshold`."""
    for step in (1, -1):
        for index in words.people()[::step]:
            while words.is_free(beside := index + step) and _belongs_to_name(
                words, index, beside, threshold
            ):
                words.add_person(beside)
                words.add_person(max(index, beside), continues=True)
                index = beside


def _belongs_to_name(words: Words, index: int, beside: int, threshold: float) -> bool:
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


def group(words: Words) -> list[range]:
    """Return the words of each entity."""
    runs: list[range] = []
    first = last = -1
    for index in sorted(words.tags):
        kind = words.tags[index].kind
        goes_on = index == last + 1 > 0 and kind == words.tags[last].kind
        if goes_on and kind != PERSON:
            goes_on = _same_thing(words, index)
        elif goes_on and words.gaps[index] not in _INSIDE_A_WORD:
            goes_on = _same_person(words, range(first, index), index)
        if not goes_on:
            if last >= 0:
                runs.append(range(first, last + 1))
            first = index
        last = index
    return [*runs, range(first, last + 1)] if words.tags else []


def as_evidence(words: Words) -> Evidence:
    """Return the entities, the objections and the doubts. Only a date of birth counts."""
    evidence = Evidence()
    for run in group(words):
        start, end = words.starts[run[0]], words.ends[run[-1]]
        kind, score, reason = max(words.tags[index] for index in run)
        if kind == PERSON and _ends_in_initial(words, run[-1]):
            end += 1
        if kind != DATE_TIME or _is_birth_date(words.text, start, end):
            evidence.findings.append(Finding(start, end, kind, score, reason))
    for run, why in _runs(words, {index: why for index, (*_, why) in words.vetoed.items()}):
        start, end = words.starts[run[0]], words.ends[run[-1]]
        tag, reason, _ = max(words.vetoed[index] for index in run)
        evidence.findings.append(Finding(start, end, *tag))
        evidence.vetoes.append(Veto(start, end, (PERSON,), reason, why))
    doubts = {index: why for index, why in words.doubts.items() if not words.is_person(index)}
    for run, why in _runs(words, {at: why for at, why in doubts.items() if at not in words.vetoed}):
        score = max(map(words.person_score, run))
        reason = "model" if why == "threshold" else "cue"
        doubt = Finding(words.starts[run[0]], words.ends[run[-1]], PERSON, score, reason)
        evidence.doubts.append((doubt, why))
    return evidence


def _runs(words: Words, marks: dict[int, str]) -> Iterator[tuple[range, str]]:
    """Yield the words that have the same mark and only a space or a hyphen between them."""
    first = None
    for index, mark in sorted(marks.items()):
        first = index if first is None else first
        if marks.get(index + 1) != mark or words.gap(index + 1) not in (" ", "-"):
            yield range(first, index + 1), mark
            first = None


def _same_person(words: Words, run: range, index: int) -> bool:
    """Say whether a word carries on the name in `run`, or starts the next person's."""
    before, word, gap = words[index - 1], words[index], words.gap(index)
    if gap in AFTER_INITIAL:
        return is_initial(before) or (gap == "." and not words.opens(index))
    if gap in DASHES:
        return not words.opens(index) and not look_up(word).first_name
    if gap == ", ":
        return _is_surname_first(words, run, index)
    # A name that is said twice, as in "Robert Robert", is two mentions.
    if gap not in (" ", "\n") or (word == before and len(run) == 1):
        return False
    if words.starts[index] in words.column_starts:
        gap = "\n"  # The next column carries a name on no more often than the next line does.
    is_plain_pair = len(run) == 1 and gap == " " and not words.opens(index)
    if is_plain_pair or is_particle(before) or (word.islower() and is_particle(word)):
        return True
    # The model's own boundary counts only where the first names do not settle the matter.
    after_given, is_given = is_first_name(before), is_first_name(word)
    goes_on = words.is_person(index + 1) and words.gap(index + 1) == " "
    if after_given and not is_given:
        return len(run) == 1 or not words.opens(index)
    if gap == "\n":
        return len(run) == 1 and not goes_on and not words.opens(index)
    if len(run) > 1 and is_given and not after_given and goes_on:
        return False
    return not words.opens(index) or (len(run) == 1 and is_given != after_given and not goes_on)


def _is_surname_first(words: Words, run: range, index: int) -> bool:
    """Tell "Nowicka, Joanna" from "Ewa Nowicka, Joanna" and from "Nowicki, Joanna i Piotr"."""
    surname, given = words[index - 1], words[index]
    is_one_surname = len(run) <= 3 and all(
        words.gap(at) == "-" or is_particle(words[at - 1]) for at in run[1:]
    )
    if not is_one_surname or is_first_name(surname):
        return False
    before = run[0] - 1
    if words.gap(run[0]) == ", " and words.is_person(before) and not words.is_person(before - 1):
        return False  # a list of single names: "Daniel, Stewart, Davis"
    if words.is_person(index + 1) and words.gap(index + 1) == " ":
        after = words[index + 1]
        if len(after) > 1 and not is_first_name(after):
            return False
    if not is_first_name(given):
        # No list has every first name, so the model's boundary decides "Väisänen, Tuomas".
        # The comma is an ordinary one if a list or a sentence goes on after the second word.
        goes_on = words.gap(index + 1) == (", " if words.is_person(index + 1) else " ")
        is_continued = words.tags[index].reason == "model" and not words.opens(index)
        return is_continued and not goes_on and not look_up(given).readings
    readings = look_up(surname).readings or guesses(surname.lower())
    sexes = {one.sex for one in readings if Case.nom in one.cases} if readings else set(Sex)
    return any(
        one.first_name and one.sex in sexes and Case.nom in one.cases
        for one in listed_readings(given.lower())
    )


def _same_thing(words: Words, index: int) -> bool:
    gap, kind = words.gap(index), words.tags[index].kind
    if not _INNER_GAP.fullmatch(gap):
        return False
    if kind in (ADDRESS, DATE_TIME):
        return len(gap) <= 1 or not words.opens(index)
    return gap in ("", "-") or ("," not in gap and not words.opens(index))


def _ends_in_initial(words: Words, index: int) -> bool:
    """Say whether the name ends as "Jan K." does, and not as "Karol V." at a sentence's end."""
    word = words[index]
    could_be = is_initial(word) and word[0].isupper() and word not in "IVX"
    return could_be and words.text.startswith(".", words.ends[index])


def _is_birth_date(text: str, start: int, end: int) -> bool:
    before = _BACK_TO_SENTENCE_START.match(text[max(0, start - 64) : start][::-1])
    after = _REMARK_AFTER.match(text, end)
    nearby = (before[0][::-1] if before else "", after[0] if after else "")
    return any(DATE_TIME in kinds_named_by(words) for words in nearby)
