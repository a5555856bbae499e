"""The files and folders of a batch, in a fixed order."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_MAILDIR_FOLDERS = ("cur", "new", "tmp")
# Indexes, settings and locks that programs keep beside the mail and can make again, such as
# .DS_Store, Inbox.msf and dovecot.index.
_CLUTTER = re.compile(
    r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|.*\.msf|table_of_contents|\..*\.lock"
    r"|dovecot[.-].*|courier(?:imap|pop).*|maildirfolder|maildirsize|subscriptions"
)


@dataclass(frozen=True)
class InputPath:
    """A file or folder to mask. `key` is its path within the batch, split into its names."""

    source: Path
    key: tuple[str, ...]
    is_folder: bool = False
    in_maildir: bool = False
    """Whether it is cur, new or tmp, or a message in one of them."""


def list_items(paths: Sequence[Path], ignored: Collection[Path]) -> list[InputPath]:
    """List `paths` with all that is in them, each folder before its content.

    A folder that is given alone is not itself listed: the output folder takes its place.
    """
    roots = list(dict.fromkeys(path.resolve() for path in paths))
    if len(roots) == 1 and roots[0].is_dir():
        return list(_inside(roots[0], (), ignored))
    items: list[InputPath] = []
    seen = Counter[str]()
    for root in roots:
        # Inputs a/x.txt and b/x.txt get the keys x.txt and /x.txt. No real name holds a slash.
        key = ("/" * seen[root.name] + root.name,)
        seen[root.name] += 1
        items += _with_content(root, key, ignored)
    return items


def is_in_maildir(path: Path) -> bool:
    """Say whether `path` is one of a Maildir's three folders, or a file in one."""
    folder = path if path.is_dir() else path.parent
    return folder.name in _MAILDIR_FOLDERS and all(
        (folder.parent / name).is_dir() for name in _MAILDIR_FOLDERS[:2]
    )


def size_and_time(path: Path) -> tuple[int, int] | None:
    """Return what changes when a file does, or None if it cannot be reached."""
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None


def _with_content(
    path: Path, key: tuple[str, ...], ignored: Collection[Path]
) -> Iterator[InputPath]:
    # A link to a folder could loop. It is listed as a file, and so is an unreadable folder:
    # both are then reported like any file that cannot be read.
    try:
        is_folder = path.is_dir() and not path.is_symlink()
        item = InputPath(path, key, is_folder, is_in_maildir(path))
        is_scratch = item.in_maildir and path.name == "tmp"
        content = list(_inside(path, key, ignored)) if is_folder and not is_scratch else []
    except PermissionError:
        item, content = InputPath(path, key), []
    yield item
    yield from content


def _inside(folder: Path, key: tuple[str, ...], ignored: Collection[Path]) -> Iterator[InputPath]:
    for path in sorted(folder.iterdir()):
        if path not in ignored and not _CLUTTER.fullmatch(path.name):
            yield from _with_content(path, (*key, path.name), ignored)
