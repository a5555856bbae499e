"""Turning whatever the Hub client raises into an error with a cause and a remedy."""

import json
import re

from flisak_anon.errors import BadInputError, FlisakError, RemoteError

TIMEOUT_VARIABLE = "FLISAK_HUB_TIMEOUT"

# The client's HTTP library changes between its versions, so it is known by name and not imported.
_CLIENT_PACKAGES = ("huggingface_hub", "hf_xet", "httpx", "httpcore")
# Xet reports a status only in its message: "HTTP status client error (403 Forbidden), domain: …".
_XET_STATUS = re.compile(r"HTTP status \w+ error \((\d{3}) ")
# A token (hf_AbC…, hf_jwt_eyJ….…), or the query that signs an address (?X-Amz-Signature=…).
_SECRET = re.compile(r"hf_[\w.-]{16,}|(?<=Bearer )\S+|(?<=\?)\S+=\S+")
_LONGEST_QUOTE = 500

_TRY_LATER = "Try again later; what is finished is kept."
_LOG_IN = "Check the name, and log in with `hf auth login` or set HF_TOKEN to a token with access."
_CONNECT = "Check the connection, HF_ENDPOINT and any proxy, then run the command again."
_WAIT_LONGER = f"{_CONNECT} {TIMEOUT_VARIABLE} sets the seconds to wait."
_PERMANENT = ("the Hub refused the request", "The same request will fail again: correct its cause.")
_BY_STATUS = {
    401: ("the token is missing or wrong, or the repository does not exist", _LOG_IN),
    403: (
        "access is forbidden",
        "Check that the token has access to it, and that the account is within its storage quota.",
    ),
    404: ("there is no such repository, revision or file", _LOG_IN),
    408: ("the request took too long", _TRY_LATER),
    409: ("it conflicts with what is there", "Look at the repository before trying again."),
    412: ("somebody else has committed meanwhile", "Look at their commit, then run it again."),
    429: ("there were too many requests", _TRY_LATER),
    507: ("the hub cannot store it", "Make the hub's folder writable, or free some space there."),
}


class HubError(RemoteError):
    """A Hub call failed. Without an HTTP `status`, it may still have taken effect."""

    def __init__(self, cause: str, remedy: str = "", status: int | None = None) -> None:
        super().__init__(cause, remedy)
        self.status = status


def translate(action: str, error: Exception) -> FlisakError | None:
    """Return an error that reads "Could not `action`: …", or None if the Hub is not at fault."""
    # The client's own messages are not passed on: they can quote signed addresses and headers.
    chain = _causes(error)
    types = {each.__name__ for link in chain for each in type(link).__mro__}
    if "HFValidationError" in types:
        return BadInputError(
            f"Could not {action}: the Hub allows no such name.",
            "Write it as owner/name, in letters, digits and ._- with no -- or .. inside. Neither "
            "part may end in - or . and the name may not end in .git.",
        )
    if refusal := _refusal(action, chain):
        return refusal

    if "OfflineModeIsEnabled" in types:
        reason = "offline mode is on"
        remedy = "Unset HF_HUB_OFFLINE, or give a folder or the id of a commit that is cached."
    elif "OIDCError" in types:
        reason = "this job has no identity to show the Hub"
        remedy = "Give the workflow `permissions: id-token: write`, or unset HF_OIDC_RESOURCE."
    elif "TimeoutException" in types:
        reason, remedy = "the Hub did not answer in time", _WAIT_LONGER
    elif any(isinstance(link, json.JSONDecodeError) for link in chain):
        reason, remedy = "the Hub's reply could not be read", _TRY_LATER
    elif "ConnectError" in types:
        reason, remedy = "the Hub cannot be reached", _CONNECT
    elif type(error) in (ConnectionError, TimeoutError) and _lacks_errno(error):
        reason = "the transfer failed or did not answer in time (Xet storage)"
        remedy = f"{_WAIT_LONGER} Where Xet is blocked, HF_HUB_DISABLE_XET=1 does without it."
    elif _is_transfer_failure(chain):
        reason, remedy = f"the transfer failed ({type(chain[-1]).__name__})", _CONNECT
    else:
        return None
    return HubError(f"Could not {action}: {reason}.", remedy)


def quoted(reason: str) -> str:
    """Return a server's words as one bounded line, with no token or signed address in it."""
    line = _SECRET.sub("…", " ".join(reason[: 20 * _LONGEST_QUOTE].split()))
    return f'"{line[:_LONGEST_QUOTE]}"'


def _refusal(action: str, chain: list[BaseException]) -> HubError | None:
    for link in chain:
        status = getattr(getattr(link, "response", None), "status_code", None)
        if status is None and (in_message := _XET_STATUS.search(str(link))):
            status = int(in_message[1])
        if isinstance(status, int) and status >= 400:
            fallback = ("the Hub is failing", _TRY_LATER) if status >= 500 else _PERMANENT
            reason, remedy = _BY_STATUS.get(status, fallback)
            said = next(filter(None, (getattr(e, "server_message", None) for e in chain)), None)
            quote = f" The Hub says: {quoted(said)}" if said else ""
            return HubError(f"Could not {action}: {reason} (HTTP {status}).{quote}", remedy, status)
    return None


def _is_transfer_failure(chain: list[BaseException]) -> bool:
    # A failed LFS upload is a bare RuntimeError, and a short download an OSError.
    return (
        any(type(link).__module__.startswith(_CLIENT_PACKAGES) for link in chain)
        or type(chain[0]) is RuntimeError
        or _lacks_errno(chain[0])
    )


def _lacks_errno(error: BaseException) -> bool:
    # An OSError with an errno, such as a full disk, is a local failure and not the Hub's.
    return isinstance(error, OSError) and error.errno is None


def _causes(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (cause := chain[-1].__cause__) is not None and cause not in chain:
        chain.append(cause)
    return chain
