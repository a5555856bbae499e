"""Finding out, before any long work and without changing anything, whether the token may write."""

import os
from typing import Any

from flisak_anon.errors import BadInputError, RemoteError
from flisak_anon.hub.errors import HubError
from flisak_anon.hub.hubs import OIDC_VARIABLE
from flisak_anon.hub.repository import Repository

_LOG_IN = "Log in with a token that may write there (`hf auth login --force`)"
_ROLES_THAT_CANNOT_WRITE = ("read", "no_access")


def require_token(repository: Repository) -> None:
    """Stop if there is no token to publish with."""
    if repository.token:
        return
    if trusted_for := os.environ.get(OIDC_VARIABLE):
        raise BadInputError(
            f"{OIDC_VARIABLE} asks for a token to {trusted_for}, not to {repository.name}.",
            f"Set it to {repository.name}.",
        )
    raise RemoteError(
        f"Publishing to {repository.hub} needs a token with write access, and none was found.",
        "Log in with `hf auth login` (in a checkout: `.venv/bin/hf auth login`), or set "
        "HF_TOKEN.\nWithout one, `make rehearse` runs every step against a local hub, and "
        "--dry-run (DRY_RUN=1) stops before the upload.",
    )


def require_write_access(repository: Repository, *, exists: bool, proposing: bool = False) -> None:
    """Stop unless the token may commit to the repository, create it, or open a pull request."""
    if not exists:
        # `create_repo(exist_ok=True)` would prove nothing, since it succeeds for any reader.
        account, owner = _account(repository), repository.name.partition("/")[0]
        obstacle = _obstacle_to_writing(account, owner) or _obstacle_to_creating(account, owner)
        if obstacle and not repository.hub.is_local:
            raise RemoteError(
                f"{repository} does not exist or is hidden, and cannot be created: {obstacle}.",
                f"{_LOG_IN}, or choose another repository with `release --repo` (REPO=).",
            )
        return
    try:
        with repository.hub.call(f"get write access to {repository.name}"):
            repository.api.auth_check(repository.name, write=True)
    except HubError as error:
        # Anybody may propose a commit, with a token that may write somewhere.
        if not (proposing and error.status == 403):
            raise
        if obstacle := _obstacle_to_writing(_account(repository), None):
            raise RemoteError(
                f"No pull request can be opened: {obstacle}.", f"{_LOG_IN}."
            ) from None


def _account(repository: Repository) -> dict[str, Any]:
    with repository.hub.call("check the token"):
        return repository.api.whoami()


def _obstacle_to_writing(account: dict[str, Any], owner: str | None) -> str | None:
    token = account.get("auth", {}).get("accessToken", {})
    if token.get("role") == "read":
        return "the token may only read"
    if token.get("role") != "fineGrained":
        return None
    scopes = token.get("fineGrained", {})
    permissions = [] if owner else list(scopes.get("global", []))
    for scope in scopes.get("scoped", []):
        if owner is None or scope.get("entity", {}).get("name", "").lower() == owner.lower():
            permissions += scope.get("permissions", [])
    # Such as repo.write and repo.contribute.write; discussion.write covers pull requests.
    useful = ("repo.",) if owner else ("repo.", "discussion.")
    if any(name.startswith(useful) and name.endswith(".write") for name in permissions):
        return None
    where = f"to the repositories of {owner}" if owner else "anywhere"
    return f"the fine-grained token has no scope that lets it write {where}"


def _obstacle_to_creating(account: dict[str, Any], owner: str) -> str | None:
    if account["name"].lower() == owner.lower():
        return None
    roles = {org["name"].lower(): org.get("roleInOrg") for org in account.get("orgs", [])}
    if owner.lower() in roles and roles[owner.lower()] not in _ROLES_THAT_CANNOT_WRITE:
        return None
    role = f" with the role {roles[owner.lower()]}" if owner.lower() in roles else ""
    return f"the token is {account['name']}'s, who may not write under {owner}{role}"
