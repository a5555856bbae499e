"""The names of a batch's outputs: masked, unique, and legal on Windows."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

from flisak_anon.documents.batch.listing import InputPath
from flisak_anon.documents.draft import Draft
from flisak_anon.documents.editors import Editor
from flisak_anon.documents.formats.joined_words import read_file_name
from flisak_anon.documents.registry import output_name
from flisak_anon.documents.settings import Settings

Key = tuple[str, ...]

_NAMES_AT_ONCE = 2_000
# What Windows forbids in a name: these characters, and a dot or a space at the end.
_ILLEGAL = re.compile('[<>:"/\\\\|?*\x00-\x1f\x7f\ud800-\udfff]|[. ]$')
# The names of devices, which Windows reserves with any extension: "con.txt", "LPT1".
_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *\.|$)")
# Room is left under the usual 255 for a number that makes the name unique.
_LONGEST_STEM_BYTES = 200
# 1554098100.M1P2.laptop-kowalski:2,RS has a time, a unique part with the host's name, and flags.
_MAILDIR_NAME = re.compile(r"(?P<unique>(?P<time>\d{10}\.)?.*?)(?P<flags>[:!;]2,[DFPRSTa-z]{0,8})?")


def name_outputs(
    items: Sequence[InputPath],
    editor: Editor,
    given: Mapping[Key, PurePosixPath],
    reserved: Iterable[PurePosixPath] = (),
) -> dict[Key, PurePosixPath]:
    """Return each item's path under the output folder. Those already `given` stay."""
    outputs = dict(given)
    taken = {_folded(path) for path in (*given.values(), *reserved)}
    clashes = Counter[str]()
    new = [item for item in items if item.key not in given]
    for item, name in zip(new, _edited_names(new, editor), strict=True):
        folder = outputs.get(item.key[:-1], PurePosixPath())
        path = wanted = folder / name
        while _folded(path) in taken:
            clashes[_folded(wanted)] += 1
            suffix = "" if item.is_folder else wanted.suffix
            path = folder / f"{name.removesuffix(suffix)} ({clashes[_folded(wanted)] + 1}){suffix}"
        taken.add(_folded(path))
        outputs[item.key] = path
    return outputs


def edited_name(name: str, editor: Editor) -> str:
    """Return one file's name as a message may show it."""
    draft = Draft(Settings(), restoring=editor.restoring)
    render = read_file_name(draft, name)
    editor.edit(draft)
    return _legal(render())


def _edited_names(items: Sequence[InputPath], editor: Editor) -> Iterable[str]:
    editor.begin_document()
    for start in range(0, len(items), _NAMES_AT_ONCE):
        draft = Draft(Settings(), restoring=editor.restoring)
        chunk = items[start : start + _NAMES_AT_ONCE]
        renders = [None if i.in_maildir else read_file_name(draft, i.source.name) for i in chunk]
        editor.edit(draft)
        for item, render in zip(chunk, renders, strict=True):
            if render:
                is_masked_file = not item.is_folder and not editor.restoring
                yield _legal(output_name(render()) if is_masked_file else render())
            elif item.is_folder or editor.restoring:
                yield item.source.name
            else:
                yield _maildir_name(item.source.name)


def _maildir_name(name: str) -> str:
    """Drop the host name, which is often its owner's; keep the time and the flags."""
    match = _MAILDIR_NAME.fullmatch(name.replace("\n", " "))
    assert match is not None  # Every group is optional.
    digest = hashlib.sha256(match["unique"].encode(errors="replace")).hexdigest()[:20]
    return f"{match['time'] or ''}{digest}.masked{match['flags'] or ''}"


def _legal(name: str) -> str:
    name = _ILLEGAL.sub("_", name)
    if len(name.encode()) > _LONGEST_STEM_BYTES:
        suffix = PurePosixPath(name).suffix[:10]
        name = name.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").rstrip(". ") + suffix
    return f"_{name}" if _DEVICE.match(name) else name


def _folded(path: PurePosixPath) -> str:
    # Windows and macOS ignore letter case in a name, and macOS its Unicode normal form too.
    return unicodedata.normalize("NFC", str(path)).casefold()
