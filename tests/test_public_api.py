"""The names, arguments, flags and routes that docs/api.md promises to keep."""

import json
from pathlib import Path

import pytest

import flisak_anon
from flisak_anon import Anonymiser, Field, Mapping, documents
from tests.public_api import describe

RECORDS = Path(__file__).parent / "fixtures" / "api"
# An older record is never edited. Besides the two public modules, 0.1.0 had `__all__` in five more.
VERSIONS = sorted(path.stem for path in RECORDS.glob("*.json"))


def recorded(version):
    return json.loads((RECORDS / f"{version}.json").read_bytes())


def broken_promises(old, new):
    """Name each entry of `old` whose callers would fail, or get another default, under `new`."""
    return [
        name
        for section, entries in old.items()
        for name, before in entries.items()
        if name not in new[section]
        or not (takes_same_calls if section == "python" else takes_same_flags)(
            before or [], new[section][name] or []
        )
    ]


def takes_same_calls(old, new):
    positional = old[: old.index("*")] if "*" in old else old
    # A parameter may gain a default, but not lose or change one.
    now = [each.partition("=")[0] if each.partition("=")[0] in old else each for each in new]
    added = {*now} - {*old, "*"}
    return (
        now[: len(positional)] == positional
        and {*old} - {"*"} <= {*now}
        and all("=" in each for each in added)
    )


def takes_same_flags(old, new):
    before, now = ({flag.removesuffix("!") for flag in flags} for flags in (old, new))
    # A new field that is itself optional may have required fields of its own.
    newly_required = [
        flag
        for flag in {*new} - {*old}
        if flag.endswith("!") and (flag.count(".") < 2 or flag.rpartition(".")[0] in before)
    ]
    return before <= now and not newly_required


@pytest.mark.parametrize("version", VERSIONS)
def test_all_that_a_version_offered_is_still_there(version):
    old = recorded(version)
    # A module's name is in lower case, and ends before the exported name.
    modules = {name.rpartition(".")[0] for name in old["python"]}
    assert not broken_promises(old, describe(sorted(filter(str.islower, modules))))


def test_all_that_is_public_today_is_recorded_and_documented():
    assert describe() == recorded(flisak_anon.__version__), "tests/public_api.py writes it anew"
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    names = (*flisak_anon.__all__, *documents.__all__)
    assert not [name for name in names if f"`{name}`" not in page and f"`{name}(" not in page]


@pytest.mark.parametrize(
    ("section", "old", "new", "is_broken"),
    [
        ("python", ["a", "*", "b=1"], ["a=0", "c=2", "*", "d=3", "b=1"], False),
        ("python", ["a", "b"], ["b", "a"], True),
        ("python", ["a"], ["*", "a"], True),
        ("python", ["a"], ["a", "b"], True),
        ("python", ["*", "a=1"], ["*", "a=2"], True),
        ("python", ["*", "a=1"], [], True),
        ("commands", ["--a!"], ["--a", "--b"], False),
        ("commands", ["--a"], ["--b"], True),
        ("commands", ["--a"], ["--a!"], True),
        ("routes", ["in.a"], ["in.a", "in.b", "in.b.c!"], False),
        ("routes", ["in.a"], ["in.a", "in.a.c!"], True),
    ],
)
def test_which_changes_break_a_caller(section, old, new, is_broken):
    assert bool(broken_promises({section: {"x": old}}, {section: {"x": new}})) == is_broken
    assert broken_promises({section: {"x": old}}, {section: {}}) == ["x"]


def test_the_attributes_that_the_manual_of_0_1_0_showed(tmp_path):
    """These are set on instances, so no record can list them."""
    anonymiser, thread = Anonymiser.load(kinds=["phone"], tuning={"window": 100}), Mapping()
    assert (anonymiser.tuning.window, anonymiser.tuning.skip) == (100, ())
    (result,) = anonymiser.mask_together([Field("601 234 567", "telefon")], mapping=thread)
    thread.save(tmp_path / "thread.json")
    restored = Mapping.load(tmp_path / "thread.json").restore(f"{result.text} <PHONE_2>")
    assert (restored, list(restored.unknown)) == ("601 234 567 <PHONE_2>", ["<PHONE_2>"])
