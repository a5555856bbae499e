"""Passwords, keys and logins: values of no fixed shape, which only their label gives away."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from flisak_anon.masking.identifiers.context import is_filler
from flisak_anon.masking.identifiers.cues import Cue, Meaning, is_listed
from flisak_anon.masking.identifiers.rows import Row
from flisak_anon.masking.identifiers.values import Fit, PassageCache, Value
from flisak_anon.masking.kinds import LOGIN

# What leads from the cue to the value: ' for the VPN: ', '": ', ' is ', '=' or a space.
_ASSIGNMENT = re.compile(
    r"(?P<words>(?:[ _/-]\(?[^\W_]{1,20}+\)?){0,4}?)[\"'*]{0,2}"
    r"(?:[ \t]?(?::=?|=>?)| [–—-] )[ \t*]{0,3}(?P<next_line>\n{1,2})?"
)
# " for" or " wi-fi", with more after it.
_WORD_BETWEEN = re.compile(r"[ \t]([^\W\d_]{1,20}+(?:-[^\W\d_]{1,8}+)?)(?=[ \t])")
_QUOTED = re.compile(r"[\"'„“«`]([^\n\"'”“»`\0]{1,256})[\"'”“»`]")  # "k9 x", „k9!x” or `k9!x`
_TOKEN = re.compile(r"[^\s\0]++")
_LINK_PARAMETER = re.compile(r"[^\s\0&;\"'<>]++")  # the k9x of ?password=k9x&next=1
# "expired", "Expired!", "e-mail" or "EXPIRED", but not "k9x" or "aBc".
_PLAIN_WORD = re.compile(r"[^\W\d_][^\W\d_A-Z]*(?:-[^\W\d_]+)?[!?:]*|[^\W\d_a-z]+[!?:]*")
# "****", "<PERSON_1>", "${TOKEN}" and a link stand where a value would, but are none.
_NO_VALUE = re.compile(r"[\W_xX]*|[<\[{].*[>\]}]?|\$[{(].*|\$[A-Z_]+|%\w+%|\w+://.*|\w+[(\[].*")
_LOGIN = re.compile(r"(?:[\w.-]{1,40}\\{1,2})?[^\W_][\w.-]{1,63}\$?")  # jnowak, OFFICE\j.nowak
# 120, 12.03.2026, 9:15 or 8-digit.
_SMALL_NUMBER_OR_DATE = re.compile(
    r"[0-9]{1,3}|[0-9]{1,4}(?:[.:/-][0-9]{1,4}){1,2}|[0-9]+-[^\W\d]+"
)
_ENDS_CLAUSE = re.compile(r"[.,;)]?[ \t]*(?:\n|\Z)|[,;.] | [/|(]")  # ".\n", ", " or " ("
_MOST_WORDS_BETWEEN = 4


def find_credentials(text: str, cues: Sequence[Cue]) -> Iterator[Value]:
    """Yield, in order, the value after each label of a password, a key or a login."""
    passages = PassageCache(text)
    labels = [(cue, row) for cue in cues if (row := _credential_row(cue.meaning))]
    taken = 0
    for index, (cue, row) in enumerate(labels):
        if cue.start < taken or text[cue.end - 1] == "\0":
            continue
        later = labels[index + 1 : index + 4]
        if value := passages.value_in(cue.start, cue.end, _value_after, text, cue, row, later):
            yield value
            taken = value.end


@cache
def _credential_row(meaning: Meaning) -> Row | None:
    return next((row for row in meaning.rows if row.credential), None)


def _value_after(text: str, cue: Cue, row: Row, later: list[tuple[Cue, Row]]) -> Value | None:
    # A later label takes the value for itself: "login and password: ..."
    rival = next((other for other, _ in later if _is_rival(other, text, cue.end)), None)
    span = _assigned(text, cue, row) or _in_sentence(text, cue, row, rival)
    return Value(Fit.SHAPE, *span, row) if span and not (rival and rival.end <= span[0]) else None


def _is_rival(cue: Cue, text: str, after: int) -> bool:
    # In "hasło użytkownika" and "password for user", the second cue only says whose it is.
    between = text[after : min(cue.start, after + 80)].split()
    return not all(map(is_filler, between))


def _assigned(text: str, cue: Cue, row: Row) -> tuple[int, int] | None:
    """Return the value after a colon, an equals sign or a dash."""
    lead = _ASSIGNMENT.match(text, cue.end)
    if not lead:
        return None
    is_parameter = lead[0].endswith("=")
    span = _token_at(text, lead.end(), _LINK_PARAMETER if is_parameter else _TOKEN, cue)
    if not span or not may_be_credential(text[span[0] : span[1]], row):
        return None
    if not _PLAIN_WORD.fullmatch(text, *span):
        return span
    # A plain word is the value only if it stands alone: not in "Password: sent by text message".
    is_quoted = span[0] > lead.end()
    is_alone = is_parameter or is_quoted or _ENDS_CLAUSE.match(text, span[1]) or _labels(text, span)
    is_label = text[span[1] - 1] == ":" or (lead["next_line"] and not text[span[0]].islower())
    is_dash = lead[0].rstrip()[-1] in "–—-" and not text[span[0] : span[1]].isascii()
    return span if is_alone and not is_label and not is_dash else None


def _labels(text: str, span: tuple[int, int]) -> bool:
    """Say whether another "label:" follows on the line, as in "login: ola password: ..."."""
    return bool(re.match(r"[ \t](?:[^\W\d_]+ )?[^\W\d_]+[:=]", text[span[1] : span[1] + 32]))


def _in_sentence(text: str, cue: Cue, row: Row, rival: Cue | None) -> tuple[int, int] | None:
    """Return the value in "the password for the VPN is k9!x" or "login j.nowak"."""
    position, words = cue.end, list[str]()
    while text[position : position + 1] in (" ", "\t") and len(words) <= _MOST_WORDS_BETWEEN:
        is_tied = all(map(is_filler, words)) or is_listed(words[-1], "copulas")
        span = _token_at(text, position + 1, _TOKEN, cue)
        if span and may_be_credential(written := text[span[0] : span[1]], row):
            is_plain = _PLAIN_WORD.fullmatch(written) or " " in written
            if not is_plain and (is_tied or _is_unmistakable(written, row)):
                return span
            # "login jnowak, password ..." and "the password is swordfish."
            is_pair = rival and not words and 0 < rival.start - span[1] <= 3
            is_stated = words and is_listed(words[-1], "copulas") and span[0] > position + 1
            if (
                is_pair or is_stated or _is_bare_statement(text, words, span)
            ) and written.isascii():
                return span
        word = _WORD_BETWEEN.match(text, position)
        if not word:
            return None
        words.append(word[1])
        position = word.end()
    return None


def _is_bare_statement(text: str, words: list[str], span: tuple[int, int]) -> bool:
    return bool(words and is_listed(words[-1], "equals") and _ENDS_CLAUSE.match(text, span[1]))


def _is_unmistakable(written: str, row: Row) -> bool:
    """Say whether a token mixes letters and digits as only a password does."""
    has_both = re.search(r"[a-z]", written) and re.search("[0-9]", written)
    return row.kind != LOGIN and len(written) >= 8 and bool(has_both)


def _token_at(text: str, start: int, token: re.Pattern[str], cue: Cue) -> tuple[int, int] | None:
    if quoted := _QUOTED.match(text, start):
        is_slogan = " " in quoted[1] and text[start] in "„“«"
        return None if is_slogan else quoted.span(1)
    if text[start : start + 1] in "„“«":
        return None
    match = token.match(text, start, start + 4096)
    if not match:
        return None
    written = match[0].rstrip(".,;")
    if "(" not in written and "(" in text[max(0, cue.start - 40) : start]:
        written = written.removesuffix(")")
    return (start, start + len(written)) if written else None


def may_be_credential(written: str, row: Row) -> bool:
    """Say whether this could be a value of the row, and not a word such as "expired"."""
    if len(written) < 3 or _NO_VALUE.fullmatch(written) or is_filler(written.rstrip("!?")):
        return False
    if _SMALL_NUMBER_OR_DATE.fullmatch(written):
        return False
    if written.rstrip("!?").isalpha() and is_listed(written.rstrip("!?"), "not_values"):
        return False
    return row.kind != LOGIN or _LOGIN.fullmatch(written) is not None
