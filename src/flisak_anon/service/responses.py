"""Writing JSON responses, and turning an error into one without letting any text into it."""

import json
import traceback

from starlette.exceptions import HTTPException
from starlette.responses import Response

from flisak_anon.documents.limits import PastLimitError
from flisak_anon.errors import BadInputError
from flisak_anon.progress import say

_REMEDIES = {404: "/openapi.json lists the routes.", 405: "The Allow header names its methods."}


class RefusalError(BadInputError):
    """A refusal that has an HTTP status of its own."""

    def __init__(
        self, status: int, cause: str, remedy: str, headers: dict[str, str] | None = None
    ) -> None:
        super().__init__(cause, remedy)
        self.status = status
        self.headers = headers


def json_response(
    content: object, status: int = 200, headers: dict[str, str] | None = None
) -> Response:
    """Return compact JSON in UTF-8."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    # UTF-8 cannot hold a lone surrogate. It becomes \ud83d, which is its escape in JSON too.
    return Response(text.encode(errors="backslashreplace"), status, headers, "application/json")


def response_for(error: Exception) -> Response:
    """Return the response to a request that raised. A bug is also reported on standard error."""
    if isinstance(error, RefusalError):
        return _problem(error.status, error.cause, error.remedy, error.headers)
    if isinstance(error, BadInputError):
        return _problem(
            413 if isinstance(error, PastLimitError) else 422, error.cause, error.remedy
        )
    if isinstance(error, HTTPException):
        remedy = _REMEDIES.get(error.status_code, "")
        return _problem(error.status_code, f"{error.detail}.", remedy, dict(error.headers or {}))
    # The frames show only our source. The message is left out, since it may quote the text.
    frames = "".join(traceback.format_tb(error.__traceback__))
    say(f"A request failed with {type(error).__name__}, whose message is withheld:\n{frames}")
    return _problem(500, "The service failed.", "This is a bug. The service's log says where.")


def _problem(
    status: int, cause: str, remedy: str, headers: dict[str, str] | None = None
) -> Response:
    return json_response({"error": cause, "remedy": remedy}, status, headers)
