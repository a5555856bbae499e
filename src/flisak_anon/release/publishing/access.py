"""Finding out, before any long work, whether the token may write."""

from typing import Any

from flisak_anon.errors import RemoteError
from flisak_anon.hub.calls import hub_call
from flisak_anon.release.hubs import require_token
from flisak_anon.release.repository import Repository


def require_write_access(repository: Repository) -> None:
    """Ask the hub, changing nothing. `create_repo(exist_ok=True)` would pass any reader."""
    if repository.hub.is_local:
        return
    require_token(repository.hub)
    if repository.find("main") is not None:
        with hub_call(f"get write access to {repository.name}"):
            repository.api.auth_check(repository.name, write=True)
        return
    with hub_call("check the token"):
        account = repository.api.whoami()
    if obstacle := _obstacle_to_creating(account, owner=repository.name.partition("/")[0]):
        raise RemoteError(
            f"{repository} does not exist, and cannot be created: {obstacle}.",
            "Log in with a write token of its owner (`hf auth login --force`), or choose another "
            "repository with `release --repo` (REPO=).",
        )


def _obstacle_to_creating(account: dict[str, Any], owner: str) -> str | None:
    if account.get("auth", {}).get("accessToken", {}).get("role") == "read":
        return "the token may only read"
    writable = [org["name"] for org in account.get("orgs", []) if org.get("roleInOrg") != "read"]
    if owner.lower() not in (name.lower() for name in (account["name"], *writable)):
        return f"the token is {account['name']}'s, who may not write under {owner}"
    return None
