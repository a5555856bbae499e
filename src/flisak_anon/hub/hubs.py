"""The two hubs that a command can talk to, and the token that each is given."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from flisak_anon.errors import BadInputError
from flisak_anon.hub.calls import hub_call, loopback_without_proxy
from flisak_anon.hub.errors import HubError
from flisak_anon.resources import build_folder

LOCAL_OWNER = "local/"
# Told to send no token, the client still sends the user's saved one with its LFS requests. Giving
# it this dummy token is the only way to prevent that.
LOCAL_TOKEN = "local-hub-needs-no-token"
# Trusted publishing: the client trades a CI job's identity for a token to this one repository.
OIDC_VARIABLE = "HF_OIDC_RESOURCE"


@dataclass(frozen=True, slots=True)
class Hub:
    """The Hugging Face Hub, whatever `HF_ENDPOINT` names instead, or the local hub."""

    endpoint: str = field(repr=False)
    is_local: bool = False
    sends_token: bool = True
    # Sent instead of the user's saved token.
    given_token: str | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        """`local`, or the endpoint without any password in it."""
        scheme, _, rest = self.endpoint.partition("://")
        return "local" if self.is_local else f"{scheme}://{rest.rpartition('@')[2]}"

    def __str__(self) -> str:
        return "the local hub" if self.is_local else self.name

    def call(self, action: str) -> AbstractContextManager[None]:
        """Run calls of the client to this hub; see `hub_call`."""
        return hub_call(action, local=self.is_local)

    def token_for(self, repository: str) -> str | Literal[False]:
        """Return the token to send, or False for none.

        It is looked up for each request, because a trusted publisher's lasts only an hour.
        """
        from huggingface_hub import get_token

        if self.is_local:
            return LOCAL_TOKEN
        if self.given_token:
            return self.given_token
        trusted_for = os.environ.get(OIDC_VARIABLE, "")
        is_for_another = "/" in trusted_for and trusted_for.lower() != repository.lower()
        if is_for_another or not self.sends_token:
            return False
        try:
            with self.call(f"get a token for {trusted_for or repository}"):
                token = get_token()
        except HubError as error:
            if error.status != 400:
                raise
            raise HubError(
                error.cause,
                f"In the settings of {trusted_for} on the Hub, add this workflow as a trusted "
                f"publisher; or unset {OIDC_VARIABLE} and set HF_TOKEN.",
            ) from error
        if token and not (token.isascii() and token.isprintable()):
            raise BadInputError(
                "The Hugging Face token holds characters that no token has.",
                "Copy it again into HF_TOKEN, or run `hf auth login`.",
            )
        return token or False


def real_hub(*, only_downloading: bool = False) -> Hub:
    """Return the Hub, or what `HF_ENDPOINT` names.

    A download follows the user's HF_HUB_DISABLE_IMPLICIT_TOKEN, as the client's own would.
    """
    from huggingface_hub import constants

    anonymous = only_downloading and constants.HF_HUB_DISABLE_IMPLICIT_TOKEN
    return Hub(constants.ENDPOINT, sends_token=not anonymous)


def local_hub_folder() -> Path:
    """Return the folder that the local hub is stored in, under the working folder."""
    return build_folder() / "hub"


@contextmanager
def open_hub(*, local: bool) -> Iterator[Hub]:
    """Yield the real Hub, or the local one, which is served for as long as the block lasts."""
    if not local:
        yield real_hub()
        return
    from flisak_anon.hub.local.app import make_app
    from flisak_anon.hub.local.server import serving

    with serving(make_app(local_hub_folder())) as address, loopback_without_proxy():
        yield Hub(address, is_local=True)


def require_allowed_hub(repository: str, *, local: bool) -> None:
    """Keep a repository under `local/` off the real Hub, where someone else owns that name."""
    if not local and repository.lower().startswith(LOCAL_OWNER):
        raise BadInputError(f"{repository} belongs on the local hub only.", "Add --hub local.")
