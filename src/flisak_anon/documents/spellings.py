"""How masked values are spelt where a placeholder's angle brackets cannot stand."""

import hashlib
import re

from flisak_anon.masking.placeholders.syntax import LABEL, PLACEHOLDER, label_of

# The .invalid domain is reserved (RFC 2606), so no reply to a masked mail reaches anyone.
MASKED_DOMAIN = "masked.invalid"

# email_1@masked.invalid
ADDRESS_SPELLING = rf"(?i:\b(?P<address>email_\d+)@{re.escape(MASKED_DOMAIN)})"
# [PERSON_1]
FILE_NAME_SPELLING = rf"\[(?P<file_name>{LABEL})\]"


def in_address(text: str) -> str:
    """Spell `<EMAIL_1>` as `email_1@masked.invalid`, and another placeholder as `person_1`."""
    if not PLACEHOLDER.fullmatch(text):
        return text
    name = label_of(text).lower()
    return f"{name}@{MASKED_DOMAIN}" if name.startswith("email_") else name


def in_file_name(text: str) -> str:
    """Spell `<PERSON_1>` as `[PERSON_1]`, and keep a restored value from naming another folder."""
    return re.sub(r"[/\\]", "_", PLACEHOLDER.sub(lambda found: f"[{label_of(found[0])}]", text))


def placeholder_of(match: re.Match[str]) -> str:
    """Return the placeholder that a match of either spelling stands for."""
    return f"<{match[str(match.lastgroup)].upper()}>"


def pseudonymous_id(identifier: str) -> str:
    """Return what replaces a Message-ID or Content-ID.

    It depends on nothing else, so replies thread even if they are masked on another day.
    """
    digest = hashlib.sha256(identifier.strip().encode(errors="replace")).hexdigest()
    return f"{digest[:32]}@{MASKED_DOMAIN}"
