"""Making a call through the Hub client, whose settings are shared by the whole process.

Only the command line changes those settings. A program that uses this package as a library keeps
its HTTP client, its timeouts and its offline mode as it set them.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from flisak_anon.errors import BadInputError, FlisakError
from flisak_anon.hub.errors import TIMEOUT_VARIABLE, translate

LOOPBACK = "127.0.0.1"
_DEFAULT_TIMEOUT_SECONDS = 120.0
_LONGEST_PAUSE_SECONDS = 8.0

_is_command_line = False


@contextmanager
def command_line_mode() -> Iterator[None]:
    """Allow Hub calls in this block to change the client's timeouts, proxy and offline mode."""
    global _is_command_line
    before, _is_command_line = _is_command_line, True
    try:
        yield
    finally:
        _is_command_line = before


@contextmanager
def hub_call(action: str, *, local: bool = False) -> Iterator[None]:
    """Run calls of the client, to the local hub if `local`. Failures read "Could not `action`"."""
    with ExitStack() as settings:
        if _is_command_line:
            settings.enter_context(_environment(_xet_timeouts()))
            _install_timeouts()
            if local:
                settings.enter_context(_settings_for_the_local_hub())
        try:
            yield
        except FlisakError:
            raise
        except Exception as error:
            if (translated := translate(action, error)) is None:
                raise
            raise translated from error


@contextmanager
def loopback_without_proxy() -> Iterator[None]:
    """Keep a command's requests to this machine away from the user's proxy."""
    from huggingface_hub import close_session

    exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    has_proxy = any(name.lower() in ("http_proxy", "all_proxy") for name in os.environ)
    if not (_is_command_line and has_proxy) or exempt == "*":
        yield
        return
    with _environment({"no_proxy": f"{exempt},{LOOPBACK}".lstrip(",")}):
        close_session()  # The client reads the proxy settings when it opens a session.
        yield


def _chosen_timeout() -> float | None:
    setting = os.environ.get(TIMEOUT_VARIABLE)
    if not setting:
        return None
    try:
        if 0 < float(setting) < 1e6:
            return float(setting)
    except ValueError:
        pass
    raise BadInputError(f"{TIMEOUT_VARIABLE} is not a number of seconds.", "Correct or unset it.")


def _set_timeouts(request: Any) -> None:
    # Set on each request, since many of the client's calls pass `timeout=None` explicitly.
    limit, asked = _chosen_timeout(), request.extensions.get("timeout", {})
    request.extensions["timeout"] = {
        phase: limit or asked.get(phase) or _DEFAULT_TIMEOUT_SECONDS
        for phase in ("connect", "read", "write", "pool")
    }


def _install_timeouts() -> None:
    from huggingface_hub import get_session, set_client_factory

    session = get_session()
    hooks = session.event_hooks
    if _set_timeouts not in hooks["request"]:
        ours = {**hooks, "request": [_set_timeouts, *hooks["request"]]}
        # A factory, because the client throws its session away after a failure to connect.
        set_client_factory(
            lambda: type(session)(event_hooks=ours, follow_redirects=True, timeout=None)
        )


def _xet_timeouts() -> dict[str, str]:
    """Return the settings of Xet, which has an HTTP client of its own. The user's own win."""
    chosen = _chosen_timeout()
    seconds = {"RETRY_MAX_DURATION": _LONGEST_PAUSE_SECONDS}
    retries = {}
    if chosen is not None:
        pause = min(chosen / 4, _LONGEST_PAUSE_SECONDS)
        seconds = {"CONNECT_TIMEOUT": chosen, "READ_TIMEOUT": chosen, "RETRY_MAX_DURATION": pause}
        # An upload takes several requests, and each retry of each would wait the whole time again.
        retries = {"RETRY_MAX_ATTEMPTS": "1"}
    # Xet ignores a duration that has no unit.
    values = {key: f"{max(1, round(value * 1000))}ms" for key, value in seconds.items()} | retries
    settings = {f"HF_XET_CLIENT_{key}": value for key, value in values.items()}
    return {name: value for name, value in settings.items() if name not in os.environ}


@contextmanager
def _settings_for_the_local_hub() -> Iterator[None]:
    from huggingface_hub import constants

    # The local hub is on this machine, so offline mode does not forbid it; telemetry would leave
    # the machine. It has no Xet storage, and the client would not fall back to LFS by itself.
    # The client read the variables of these names on import, and reads the constants on each call.
    wanted = {"HF_HUB_OFFLINE": False, "HF_HUB_DISABLE_TELEMETRY": True, "HF_HUB_DISABLE_XET": True}
    before = {name: getattr(constants, name) for name in wanted}
    vars(constants).update(wanted)
    try:
        yield
    finally:
        vars(constants).update(before)


@contextmanager
def _environment(settings: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            os.environ.pop(name, None)
        os.environ.update(before)
