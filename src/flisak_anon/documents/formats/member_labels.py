"""The label of a named value: a member of a JSON object, or an XML element or attribute."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from flisak_anon.masking.field_labels import announces_kind, is_bare_label, is_key, kind_under

# The keys of a column as pandas writes it: "0", "2024-05-01", "r17".
_ROW_KEY = re.compile(r"[^\W\d_]{0,3}[\W_]?\d[\w\W]*")


class Parent(NamedTuple):
    """What an object or an element says about the labels of its members."""

    label: str = ""
    """The parent's own key or name."""
    named: str = ""
    """What one member calls the others: "telefon" in {"name": "telefon", "value": 601234567}."""

    def label_of(self, key: str, value: str = "") -> str:
        """Return the label under which to read the member `key`."""
        if not key or is_key(key, "value_keys"):
            return self.named or self.label or key
        if is_key(key, "name") and is_key(self.label, "people"):
            return "full name"
        if announces_kind(key) or not announces_kind(self.label):
            return key
        # {"telefony": {"domowy": …}}: a number of the right shape is what the outer key says.
        is_fitting_number = value[-1:].isdigit() and kind_under(self.label, value)
        is_row = is_bare_label(self.label) and _ROW_KEY.fullmatch(key)
        return self.label if is_fitting_number or is_row else key


def name_among(members: Iterable[tuple[str, object]]) -> str:
    """Return the label that one of the members gives to the others, if any does."""
    for key, value in members:
        if isinstance(value, str) and is_key(key, "naming_keys") and announces_kind(value):
            return value
    return ""
