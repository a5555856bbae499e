"""IPv4 and IPv6 addresses."""

import ipaddress
import re
from collections.abc import Iterator

from flisak_anon.languages.pl.reference import context

# Matches 192.0.2.1, or defanged as 192[.]0[.]2[.]1.
_V4 = re.compile(r"(?<![0-9])(?<![0-9]\.)[0-9]{1,3}(?:(?:\.|\[\.\])[0-9]{1,3}){3}(?![0-9]|\.[0-9])")
_DOTTED = re.compile(r"\.\]?[0-9]{1,3}\[?\.\]?[0-9]{1,3}\[?\.")  # far quicker to look for
# Matches 2001:db8::1 or ::ffff:192.0.2.1.
_V6 = re.compile(
    r"(?<![^\W_])(?=[0-9A-Fa-f]{0,4}:[0-9A-Fa-f]{0,4}:)(?:[0-9A-Fa-f]{1,4}|:(?=:))"
    r"(?::{1,2}[0-9A-Fa-f]{1,4}){1,7}(?:(?:\.[0-9]{1,3}){3}|::)?(?![^\W_])"
)
# Face::add, rows[1::2], and the bytes of a key's fingerprint.
_CODE = re.compile(r"[^0-9]+|[0-9]{1,2}::[0-9]{1,2}|(?:\w\w?:){7}\w\w?")
# Matches "wersja ", "v" or "§ " before four dotted numbers.
_NOT_AN_ADDRESS = re.compile(
    r"(?:\b(?:wersj\w+|version|ver|v|build|release|firmware|pkt|punk\w+|rozdzia\w+|section|clause)"
    r"|§)[ .:=]{0,3}\Z",
    re.IGNORECASE,
)


def find_addresses(text: str) -> Iterator[context.Span]:
    """Yield IP addresses, without a port or a prefix length; not versions, times or sums."""

    def is_v4(match: re.Match[str]) -> bool:
        return (
            all(int(part) <= 255 for part in re.findall("[0-9]+", match.group()))
            and not context.ends_at(_NOT_AN_ADDRESS, text, match.start(), 16)
            and not context.has_unit(text, match.end())
        )

    found = list(context.scan(_V4, text, is_v4)) if _DOTTED.search(text) else []
    if "::" in text or text.count(":") >= 6:
        found += context.scan(_V6, text, _is_v6)
    # The two overlap in ::ffff:192.0.2.1, which is one address.
    merged: list[context.Span] = []
    for start, end in sorted(found):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return iter(merged)


def _is_v6(match: re.Match[str]) -> bool:
    try:
        ipaddress.IPv6Address(match.group())
    except ValueError:
        return False
    return not _CODE.fullmatch(match.group())
