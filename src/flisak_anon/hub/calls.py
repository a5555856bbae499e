"""The one place where the Hub client gets its timeouts, and its failures get a remedy."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from flisak_anon.errors import BadInputError, FlisakError, RemoteError

_TIMEOUT_VARIABLE = "FLISAK_HUB_TIMEOUT"
_DEFAULT_TIMEOUT_SECONDS = 120.0
# The client's HTTP library changes between its versions, so it is known by name and not imported.
_CLIENT_PACKAGES = ("huggingface_hub", "hf_xet", "httpx", "httpcore")
_TRY_LATER = "Run the command again later; what is finished is kept."
_LOG_IN = "Check the name, and log in with `hf auth login` or set HF_TOKEN to a token with access."
_BY_STATUS = {
    401: ("the token is missing or wrong, or the repository does not exist", _LOG_IN),
    403: ("access is forbidden", _LOG_IN),
    404: ("there is no such repository, revision or file", _LOG_IN),
    409: ("it conflicts with what is there", "Look at the repository before trying again."),
    412: ("somebody else has committed meanwhile", "Look at their commit, then run it again."),
    429: ("there were too many requests", _TRY_LATER),
}


class HubError(RemoteError):
    """A Hub call failed. Without an HTTP `status`, it may still have taken effect."""

    def __init__(self, cause: str, remedy: str = "", status: int | None = None) -> None:
        super().__init__(cause, remedy)
        self.status = status


@contextmanager
def hub_call(action: str) -> Iterator[None]:
    """Run Hub client calls with timeouts. A failure reads "Could not `action`: …"."""
    _timeout_limit()
    _install_timeouts()
    try:
        yield
    except FlisakError:
        raise
    except Exception as error:
        translated = _translate(action, error)
        if translated is None:
            raise
        raise translated from error


def _translate(action: str, error: Exception) -> FlisakError | None:
    # The client's own messages are not passed on: they can quote signed URLs and request headers.
    chain = _causes(error)
    kinds = {kind.__name__ for link in chain for kind in type(link).__mro__}
    if "HFValidationError" in kinds:
        return BadInputError(f"Could not {action}: the name is not valid.", "Write it owner/name.")
    for link in chain:
        status = getattr(getattr(link, "response", None), "status_code", None)
        if isinstance(status, int) and status >= 400:
            fallback = "the Hub is failing" if status >= 500 else "the Hub refused the request"
            reason, remedy = _BY_STATUS.get(status, (fallback, _TRY_LATER))
            return HubError(f"Could not {action}: {reason} (HTTP {status}).", remedy, status)

    connect = "Check the connection, HF_ENDPOINT and any proxy, then run the command again."
    longer = f"{_TIMEOUT_VARIABLE} sets the seconds to wait."
    if "OfflineModeIsEnabled" in kinds:
        reason, remedy = "offline mode is on", "Unset HF_HUB_OFFLINE, or give a local folder."
    elif "TimeoutException" in kinds:
        reason, remedy = "the Hub did not answer in time", f"{connect} {longer}"
    elif any(isinstance(link, json.JSONDecodeError) for link in chain):
        reason, remedy = "the Hub's reply could not be read", _TRY_LATER
    elif "ConnectError" in kinds:
        reason, remedy = "the Hub cannot be reached", connect
    elif _is_transfer_failure(chain):
        reason, remedy = f"the transfer failed ({type(chain[-1]).__name__})", connect
    else:
        return None
    return HubError(f"Could not {action}: {reason}.", remedy)


def _is_transfer_failure(chain: list[BaseException]) -> bool:
    # A failed upload is a bare RuntimeError, and a short download an OSError with no number.
    # An OSError that has one, such as a full disk, is this machine's trouble.
    return (
        any(type(link).__module__.startswith(_CLIENT_PACKAGES) for link in chain)
        or type(chain[0]) is RuntimeError
        or (type(chain[0]) is OSError and chain[0].errno is None)
    )


def _causes(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (cause := chain[-1].__cause__) is not None and cause not in chain:
        chain.append(cause)
    return chain


def _timeout_limit() -> float | None:
    setting = os.environ.get(_TIMEOUT_VARIABLE)
    if not setting:
        return None
    try:
        if 0 < float(setting) < 1e6:
            return float(setting)
    except ValueError:
        pass
    raise BadInputError(f"{_TIMEOUT_VARIABLE} is not a number of seconds.", "Correct or unset it.")


def _limit_waiting(request: Any) -> None:
    # Set on each request, since many of the client's calls pass `timeout=None` explicitly.
    limit, asked = _timeout_limit(), request.extensions.get("timeout", {})
    request.extensions["timeout"] = {
        phase: limit or asked.get(phase) or _DEFAULT_TIMEOUT_SECONDS
        for phase in ("connect", "read", "write", "pool")
    }


@cache
def _install_timeouts() -> None:
    from huggingface_hub import set_client_factory
    from huggingface_hub.utils._http import default_client_factory

    def client_with_timeouts() -> Any:
        client = default_client_factory()
        client.event_hooks["request"].append(_limit_waiting)
        return client

    # A factory, because the client throws its connection pool away after some failures.
    set_client_factory(client_with_timeouts)
