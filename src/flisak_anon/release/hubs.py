"""The two hubs that a command can talk to, and the token that each is given."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from flisak_anon.errors import BadInputError, RemoteError
from flisak_anon.release.places import local_hub_folder

LOCAL_OWNER = "local/"
# Told to send no token, the client still sends the saved one with its LFS requests. Only an
# explicit token keeps that one at home.
LOCAL_TOKEN = "local-hub-needs-no-token"


@dataclass(frozen=True, slots=True)
class Hub:
    """An endpoint, and its token; False is none."""

    endpoint: str = field(repr=False)
    token: str | Literal[False] = field(repr=False)
    is_local: bool = False

    @property
    def name(self) -> str:
        """`local`, or the endpoint without any password in it."""
        scheme, _, rest = self.endpoint.partition("://")
        return "local" if self.is_local else f"{scheme}://{rest.rpartition('@')[2]}"

    def __str__(self) -> str:
        return "the local hub" if self.is_local else self.name


def real_hub() -> Hub:
    """Return the Hub, or what `HF_ENDPOINT` names, with the user's token if there is one."""
    from huggingface_hub import constants, get_token

    token = get_token()
    if token and not (token.isascii() and token.isprintable()):
        raise BadInputError(
            "The Hugging Face token holds characters that no token has.",
            "Copy it again into HF_TOKEN, or run `hf auth login`.",
        )
    return Hub(constants.ENDPOINT, token or False)


@contextmanager
def open_hub(*, local: bool) -> Iterator[Hub]:
    """Yield the real Hub, or the local one, which is served for as long as the block lasts."""
    if not local:
        yield real_hub()
        return
    from flisak_anon.hub.local.app import make_app
    from flisak_anon.hub.local.server import serving

    with serving(make_app(local_hub_folder())) as address, _loopback_without_proxy():
        yield Hub(address, LOCAL_TOKEN, is_local=True)


def require_fitting_hub(repository: str, *, local: bool) -> None:
    """Keep a repository under `local/` off the real Hub, where that name is a stranger's."""
    if not local and repository.lower().startswith(LOCAL_OWNER):
        raise BadInputError(f"{repository} belongs on the local hub only.", "Add --hub local.")


def require_token(hub: Hub) -> None:
    """Stop, without any request, if there is no token to publish with."""
    if not hub.token:
        raise RemoteError(
            f"Publishing to {hub} needs a token with write access, and none was found.",
            "Log in with `hf auth login` (in a checkout: `.venv/bin/hf auth login`), or set "
            "HF_TOKEN.\nWithout one, `make rehearse` runs every step against a local hub, and "
            "--dry-run (DRY_RUN=1) stops before the upload.",
        )


@contextmanager
def uploading_to(hub: Hub) -> Iterator[None]:
    """Turn Xet off while uploading to the local hub: the client would not fall back to LFS."""
    from huggingface_hub import constants

    # The variable of this name was read when the client was imported; the constant is read late.
    before = constants.HF_HUB_DISABLE_XET
    constants.HF_HUB_DISABLE_XET = before or hub.is_local
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = before


@contextmanager
def _loopback_without_proxy() -> Iterator[None]:
    from huggingface_hub import close_session

    from flisak_anon.hub.local.server import LOOPBACK

    before = os.environ.get("no_proxy")
    exempt = before or os.environ.get("NO_PROXY", "")
    if not any(name.lower() in ("http_proxy", "all_proxy") for name in os.environ) or exempt == "*":
        yield
        return
    os.environ["no_proxy"] = f"{exempt},{LOOPBACK}".lstrip(",")
    close_session()  # The client reads the proxy settings when it opens a session.
    try:
        yield
    finally:
        del os.environ["no_proxy"]
        if before is not None:
            os.environ["no_proxy"] = before
