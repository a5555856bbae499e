"""Tokens back into running text, for corpora that do not keep their spaces.

Spacing follows from the tokens, so that a model cannot learn to find names by it. The tags are read
only to keep a verb ending from being joined to an entity.
"""

import re
from collections.abc import Sequence

_CLOSING = frozenset(".,;:!?)]}”»…%°®″")
_OPENING = frozenset("([{„“«‘#$")
_APOSTROPHES = frozenset("'’")
# A Polish case ending after an acronym and a hyphen, as in "PAN-u" or "SMS-ami".
_HYPHENATED_ENDING = re.compile(r"[aeiuy]|ie|em|om|ów|owi|ami|ach|go|tych|tego")
# "'s", "'ll" or "n't".
_ENGLISH_CLITIC = re.compile(r"['’](s|m|d|re|ve|ll)|n['’]t", re.IGNORECASE)
# A French or Italian word that has lost its vowel to the next one: "l'", "qu'", "dell'".
_ELISION = re.compile(r"([cdjlmnst]|un|[a-z]*(qu|ll))['’]", re.IGNORECASE)
# KPWr splits the person and mood endings off a verb: "mogli by śmy".
_POLISH_CLITIC = re.compile(r"by|e?m|e?ś|śmy|ście")
# The verb before such an ending: "był", "mogli", "mogliby", "powinna".
_TAKES_CLITIC = re.compile(r".*(ł[aoy]?|li|by)|[Pp]owin(ien|na|ni|ny)")


def token_starts(tokens: Sequence[str], in_entity: Sequence[bool]) -> tuple[str, list[int]]:
    """Return a sentence with ordinary spacing, and where each token starts in it."""
    pieces: list[str] = []
    starts: list[int] = []
    length = 0
    quote_is_open = False
    joins_next = True
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index else ""
        after = tokens[index + 1] if index + 1 < len(tokens) else ""
        if token == '"':
            # A quotation may have opened in an earlier sentence.
            left = bool(before) and (quote_is_open or not after or after in _CLOSING)
            right = quote_is_open = not left
        elif _binds_both_sides(before, token, after):
            left = right = True
        else:
            # An ending is never joined to an entity, whose span would then stop inside a word.
            is_free = bool(index) and not in_entity[index - 1] and not in_entity[index]
            left = _closes(token) or (is_free and _is_verb_ending(before, token))
            right = token in _OPENING or bool(_ELISION.fullmatch(token))
        if not (left or joins_next):
            pieces.append(" ")
            length += 1
        starts.append(length)
        pieces.append(token)
        length += len(token)
        joins_next = right
    return "".join(pieces), starts


def find_tokens(tokens: Sequence[str], sentence: str) -> list[int] | None:
    """Return where each token starts in the sentence as written, or None if they differ."""
    starts = []
    position = 0
    for token in tokens:
        while sentence[position : position + 1].isspace():
            position += 1
        if not sentence.startswith(token, position):
            return None
        starts.append(position)
        position += len(token)
    return starts


def sentence_gap(sentence: str) -> str:
    """Return what follows a sentence: one with no full stop, such as a heading, ends its line."""
    return "\n" if sentence[-1:].isalnum() else " "


def _closes(token: str) -> bool:
    return set(token) <= _CLOSING or token == "’" or bool(_ENGLISH_CLITIC.fullmatch(token))


def _is_verb_ending(before: str, token: str) -> bool:
    return bool(_POLISH_CLITIC.fullmatch(token) and _TAKES_CLITIC.fullmatch(before))


def _binds_both_sides(before: str, token: str, after: str) -> bool:
    if not (before[-1:].isalnum() and after[:1].isalnum()):
        return False
    in_number = before.isdigit() and after.isdigit()
    if token == "-":
        # It is a hyphen in "10-12", "e-mail", "Bielsko-Biała", "PAN-u" and "polsko-czeski".
        # Anywhere else it is more often a dash.
        return (
            in_number
            or len(before) == 1
            or (before[0].isupper() and after[0].isupper())
            or (not before.islower() and bool(_HYPHENATED_ENDING.fullmatch(after)))
            or (before.endswith(("owo", "no", "sko", "cko", "nio")) and after.islower())
        )
    if token in _APOSTROPHES:
        return len(before) == 1 or (after.islower() and len(after) <= 3)
    return token in ("/", "@", "_") or (token in (".", ":") and in_number)
