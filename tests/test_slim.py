"""The slim distribution: its project file, and its wheel with the other libraries out of reach."""

import re
import tomllib
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, packages_distributions, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from flisak_anon.bundle.layout import list_files
from tests.wheels import run, unpack_wheel

ROOT = Path(__file__).parents[1]
MAIN, SLIM = (
    tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    for folder in (ROOT, ROOT / "slim")
)
# A new dependency of the main project goes either into slim/pyproject.toml or here.
LEFT_OUT = {"accelerate", "faker", "jinja2", "onnx", "safetensors", "torch", "transformers"}
NOT_IN_PHONENUMBERSLITE = ("carrier", "carrierdata", "geocoder", "geodata", "timezone", "tzdata")


def test_it_has_the_main_dependencies_less_those_for_training_and_releasing():
    kept = [line for line in MAIN["dependencies"] if Requirement(line).name not in LEFT_OUT]
    assert [
        line.replace("phonenumberslite", "phonenumbers") for line in SLIM["dependencies"]
    ] == kept
    assert SLIM["optional-dependencies"]["cluster"] == MAIN["optional-dependencies"]["cluster"]
    for key in ("requires-python", "license", "license-files", "scripts"):
        assert SLIM[key] == MAIN[key]


def installed_with(lines, names):
    """Add to `names` every distribution that these requirements bring, and return it."""
    for requirement in map(Requirement, lines):
        name, marker = canonicalize_name(requirement.name), requirement.marker
        if name not in names and (not marker or marker.evaluate({"extra": ""})):
            names.add(name)
            with suppress(PackageNotFoundError):
                installed_with(requires(name) or [], names)
    return names


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The unpacked wheel, in which nothing can be imported that a slim install would lack."""
    site = unpack_wheel(ROOT / "slim", tmp_path_factory.mktemp("slim"))
    present = installed_with(SLIM["dependencies"], {"flisak-anon", "phonenumbers"})
    absent = [
        module
        for module, owners in packages_distributions().items()
        if present.isdisjoint(map(canonicalize_name, owners)) and re.match("[A-Za-z]", module)
    ]
    assert "torch" in absent
    absent += [f"phonenumbers.{name}" for name in NOT_IN_PHONENUMBERSLITE]
    blocker = f"import sys; sys.modules.update(dict.fromkeys({absent}))"
    (site / "sitecustomize.py").write_text(blocker)
    return site


def test_it_holds_the_whole_source_and_no_recipes(site):
    own = {name for name in list_files(ROOT / "src/flisak_anon") if "__pycache__" not in name}
    assert {name for name in list_files(site / "flisak_anon") if "__pycache__" not in name} == own


def test_it_masks_in_an_empty_folder_and_has_all_that_documents_and_the_service_import(
    site, tmp_path
):
    program = """
import pkgutil, flisak_anon.cli, flisak_anon.documents as documents, flisak_anon.service.app
for module in pkgutil.walk_packages(documents.__path__, "flisak_anon.documents."):
    __import__(module.name)
flisak_anon.cli.main(["mask", "--quiet"])
"""
    outcome = run(site, tmp_path, "-c", program, text="List od Jana Kowalskiego, +48 601 234 567.")
    assert (outcome.stdout, outcome.stderr) == ("List od <PERSON_1>, <PHONE_1>.", "")


@pytest.mark.parametrize("arguments", [["release", "open"], ["mask", "--model", "."]])
def test_what_needs_torch_says_what_to_install(site, tmp_path, arguments):
    (tmp_path / "config.json").write_text("{}")
    outcome = run(site, tmp_path, "-m", "flisak_anon", *arguments, text="Jan")
    assert (outcome.returncode, "full install" in outcome.stderr) == (2, True)
