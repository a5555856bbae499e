"""One person, one placeholder, in whatever case the name stands."""

from collections.abc import Callable

from flisak_anon.masking.names.identity import Identity, Mention, identify


class People:
    """Who each placeholder may be. Every mention narrows that, so no chain links two people."""

    def __init__(self) -> None:
        self._owners: dict[Identity, str] = {}
        self._identities: dict[str, dict[Identity, str]] = {}
        self._written_base: dict[str, str] = {}

    def place(self, mention: Mention, create: Callable[[], str]) -> tuple[str, str]:
        """Return a name's placeholder, from `create` for a new person, and its base form."""
        name = mention.name
        identities, is_nominative = identify(mention)
        owners = {self._owners[one] for one in identities if one in self._owners}
        if len(owners) != 1:
            placeholder = create()
            # A form that fits two people is a third, and must not draw their later mentions.
            self._identities[placeholder] = {} if owners else identities
            self._owners.update(dict.fromkeys(self._identities[placeholder], placeholder))
        else:
            placeholder = owners.pop()
            possible = self._identities[placeholder]
            for ruled_out in possible.keys() - identities.keys():
                del possible[ruled_out], self._owners[ruled_out]
        if is_nominative and not is_well_cased(self._written_base.get(placeholder, "")):
            self._written_base[placeholder] = name
        guessed = next(iter((self._identities[placeholder] or identities).values()), name)
        return placeholder, self._written_base.get(placeholder, guessed)


def is_well_cased(name: str) -> bool:
    """Tell "Jan Nowak" from "jan nowak" and "Jan NOWAK"."""
    return name[:1].isupper() and not any(word.isupper() for word in name.split() if len(word) > 2)
