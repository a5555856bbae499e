"""Who may call the service.

Without a token, only programs on this machine may. A browser on this machine also runs other
people's pages, so two more checks keep those out: one of the Origin header, and one of the Host
header, which gives away a site that has pointed its own name at 127.0.0.1 (DNS rebinding).
"""

import hashlib
import hmac
import os
import re
from ipaddress import ip_address
from pathlib import Path

from starlette.datastructures import Headers

from flisak_anon.errors import BadInputError
from flisak_anon.service.responses import RefusalError
from flisak_anon.stored import read_text

TOKEN_VARIABLE = "FLISAK_SERVICE_TOKEN"
_TOKEN = re.compile("[!-~]{16,1024}")  # printable ASCII without spaces, as a header can carry
_MAKE_A_TOKEN = "python -c 'import secrets; print(secrets.token_urlsafe())' makes one."
# The name in "localhost:8080" and in "[::1]:8080".
_HOST = re.compile(r"(?:\[(?P<ipv6>[^]]+)\]|(?P<name>[^:]+))(?::[0-9]*)?")


def read_token(file: Path | None) -> str | None:
    """Return the token in a file, or else the one in the environment, if there is one."""
    token = (read_text(file) if file else os.environ.get(TOKEN_VARIABLE, "")).strip()
    if not file and not token:
        return None
    if not _TOKEN.fullmatch(token):
        raise BadInputError(
            f"The token in {file or TOKEN_VARIABLE} must be 16 to 1,024 ASCII characters, "
            "with no spaces.",
            _MAKE_A_TOKEN,
        )
    return token


def is_loopback(host: str) -> bool:
    """Say whether a name or an address is surely this machine's. No name is looked up."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_address(host: str, token: str | None) -> None:
    """Refuse to serve other machines without a token."""
    if token is None and not is_loopback(host):
        raise BadInputError(
            f"Other machines could reach {host!r}, so the service needs a token to listen there.",
            f"Put one in {TOKEN_VARIABLE}, or in a file for --token-file. {_MAKE_A_TOKEN}",
        )


def check_request(method: str, path: str, headers: Headers, token: str | None) -> None:
    """Refuse a request that comes from another site's page, or lacks the token."""
    host = headers.get("host", "")
    # With a token any name will do, as a load balancer needs: a rebound page has no token.
    if token is None and not _names_this_machine(host):
        raise RefusalError(
            403,
            "The Host header does not name this machine.",
            "Call the service as localhost or 127.0.0.1, or start it with a token.",
        )
    is_reading = method in ("GET", "HEAD")
    # A link on another site may lead to the review page. Following one sends no Origin.
    if (not is_reading or "origin" in headers) and _is_from_another_site(headers, host):
        raise RefusalError(
            403,
            "A page of another site may not call the service.",
            "Call it from that site's server.",
        )
    # The page, the schema and health hold nobody's data, and a browser cannot add a token to them.
    is_public = is_reading and not path.startswith("/v1/")
    if token is not None and not is_public and not _carries(headers, token):
        raise RefusalError(
            401,
            "The token is missing or wrong.",
            "Send the header Authorization: Bearer TOKEN.",
            {"WWW-Authenticate": "Bearer"},
        )


def _names_this_machine(host: str) -> bool:
    match = _HOST.fullmatch(host)
    return match is not None and is_loopback(match["ipv6"] or match["name"])


def _is_from_another_site(headers: Headers, host: str) -> bool:
    # The browser's own verdict also holds behind a proxy that rewrites the Host header.
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.lower().partition("://")[2] != host.lower()


def _carries(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    # Hashes are equally long, so the comparison's time does not give away the token's length.
    digests = [hashlib.sha256(one.encode()).digest() for one in (given.strip(), token)]
    return hmac.compare_digest(digests[0], digests[1]) and scheme.lower() == "bearer"
