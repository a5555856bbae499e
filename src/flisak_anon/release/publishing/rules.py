"""Whether a recipe's version may go to a repository. None of this needs the bundle."""

from flisak_anon.bundle import layout
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.errors import BadInputError, CheckFailedError
from flisak_anon.hub.access import require_token, require_write_access
from flisak_anon.hub.hubs import local_hub_folder
from flisak_anon.hub.repository import Repository, RepositoryInfo
from flisak_anon.release.history import ReleaseHistory, version_order


class VersionTakenError(CheckFailedError):
    """The version cannot be used, and `free_version` can.

    `same_weights` tells whether `main` already serves the weights that were to be released.
    """

    def __init__(
        self, cause: str, history: ReleaseHistory, recipe: Recipe, *, same_weights: bool
    ) -> None:
        self.history, self.same_weights = history, same_weights
        self.free_version = history.next_version(recipe)
        weights = "--same-weights" if same_weights else "--checkpoint MODEL"
        command = f"flisak-anon release RECIPE --version {self.free_version} {weights}"
        super().__init__(cause, self.advice(command))

    def advice(self, command: str) -> str:
        """Return the remedy, around a command that releases the new version."""
        advice = f"A published version never changes. Release a new one:\n  {command}"
        if self.history.repository.hub.is_local:
            return f"{advice}\nTo start the local hub afresh instead, delete {local_hub_folder()}."
        return advice


def check_access(repository: Repository, *, dry_run: bool, proposing: bool = False) -> None:
    """Refuse a name that is invalid or outdated and, unless it is a dry run, a useless token."""
    if not dry_run:
        require_token(repository)
    info = repository.find()
    if info is not None and info.name.lower() != repository.name.lower():
        raise BadInputError(
            f"{repository} has been renamed to {info.name}. A card or a manifest with the old name "
            "would send readers to whoever takes that name next.",
            f"Put the new name in the recipe, or give --repo {info.name} (REPO=).",
        )
    if not dry_run:
        require_write_access(repository, exists=info is not None, proposing=proposing)


def require_visibility(info: RepositoryInfo | None, *, private: bool) -> None:
    """Keep a private release out of a public repository, whose visibility is never changed here."""
    if private and info is not None and not info.private:
        raise CheckFailedError(
            f"The release is to be private, and {info.name} is a public repository.",
            "Make it private in its settings on the Hub, or choose another with --repo (REPO=).",
        )


def require_own_repository(history: ReleaseHistory, recipe: Recipe) -> None:
    """Refuse a repository that holds another recipe's release."""
    if history.recipe_name not in (None, recipe.name):
        raise CheckFailedError(
            f"{history.repository} holds a release of the recipe {history.recipe_name}, "
            f"not {recipe.name}.",
            "Give each recipe a repository of its own, with --repo (REPO=).",
        )


def require_usable_version(history: ReleaseHistory, recipe: Recipe) -> None:
    """Refuse a version that is withdrawn, tagged by somebody else, or older than the newest."""
    require_own_repository(history, recipe)
    repository, version = history.repository, recipe.version
    same_weights = history.version == version and history.manifest is None
    if withdrawal := history.withdrawal_of(version):
        fault = f'{version} was withdrawn from {repository}: "{withdrawal.reason}"'
    elif version in history.tagged:
        tagged = repository.revision(f"v{version}")
        if layout.MANIFEST in tagged.files:
            return  # It is only looked at again, and `main` is left as it is.
        same_weights |= tagged == history.head
        fault = (
            f"{repository} has a tag v{version} that no release made: {tagged.commit} has no "
            f"{layout.MANIFEST}. A tag is never moved, since people may have pinned it"
        )
    elif history.versions and version_order(history.versions[-1]) > version_order(version):
        fault = f"{repository} already holds {history.versions[-1]}, which is newer than {version}"
    else:
        return
    cause = f"{fault}. `main` serves {history.served}."
    raise VersionTakenError(cause, history, recipe, same_weights=same_weights)
