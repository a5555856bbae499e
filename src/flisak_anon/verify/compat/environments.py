"""The table of consumers' environments, and building one."""

import subprocess
import sysconfig
import tomllib
import venv
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from flisak_anon.errors import BadInputError, RemoteError
from flisak_anon.resources import shipped
from flisak_anon.stored import Strict, read_text

# A name with optional versions, and so never one of pip's options: transformers>=4,<5.
Requirement = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][\w.-]*([<>=!~][\w.<>=!~,*]+)?$")]


class ConsumerEnvironment(Strict):
    """What to install, and what the snippet must then do."""

    name: str
    install: tuple[Requirement, ...] = Field(min_length=1)
    expected: Literal["works", "stopped"]


class ConsumerTable(Strict):
    """`verify/consumers.toml`."""

    format_version: Literal[1]
    environments: tuple[ConsumerEnvironment, ...] = Field(min_length=1)


def read_environments() -> tuple[ConsumerEnvironment, ...]:
    """Return the rows of the shipped table."""
    path = shipped("verify") / "consumers.toml"
    try:
        return ConsumerTable.parse(tomllib.loads(read_text(path)), str(path)).environments
    except tomllib.TOMLDecodeError as error:
        raise BadInputError(f"{path} is not valid TOML: {error}.", "Correct it.") from None


def build_environment(environment: ConsumerEnvironment, folder: Path) -> Path:
    """Make a virtual environment, and return its Python."""
    venv.create(folder, symlinks=True, with_pip=find_spec("pip") is None)
    # It falls back on this environment's packages, so that torch is not downloaded for each row.
    packages = Path(sysconfig.get_path("purelib", "venv", vars={"base": str(folder)}))
    (packages / "shared.pth").write_text(sysconfig.get_path("purelib") + "\n", "utf-8")
    python = folder / "bin" / "python"
    command = [str(python), "-m", "pip", "install", "--upgrade", "--no-compile", "--quiet"]
    installed = subprocess.run([*command, *environment.install], capture_output=True, text=True)
    if installed.returncode:
        reason = (installed.stderr.strip().splitlines() or ["pip gave no reason"])[-1]
        raise RemoteError(
            f"Could not install {' '.join(environment.install)}: {reason}",
            "Check the connection to the package index, and the row in verify/consumers.toml.",
        )
    return python
