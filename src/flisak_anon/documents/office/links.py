"""Authors, links and local paths."""

import re
from collections.abc import Callable

from flisak_anon.documents.draft import Draft, Render, rewritten
from flisak_anon.documents.escapes import in_file_name, in_uri
from flisak_anon.documents.formats.joined_words import JOINED_WORDS, may_hold_name, read_link
from flisak_anon.documents.formats.prose import PROSE
from flisak_anon.documents.office.escapes import IDENTIFIER, in_identifier
from flisak_anon.masking import kinds
from flisak_anon.masking.placeholders.syntax import PLACEHOLDER

_THREAD_ID = re.compile(r"tc=\{[\dA-Fa-f-]{36}\}")  # The "author" of a threaded comment's copy.
# C:\Users\jkowalski, /home/jan, and SharePoint's /personal/jan_kowalski_example_com
_USER_FOLDER = re.compile(
    r"(?:[\\/](?:Users|Documents(?: |%20)and(?: |%20)Settings|DOCUME~1|home)"
    r"|(?P<sharepoint>\.sharepoint\.com/personal))[\\/]{1,2}"
    r"(?!(?:Public|Shared|Default)[\\/])(?P<user>[^\\/;\"'!]+)",
    re.IGNORECASE,
)
_HOST = re.compile(r"[A-Za-z][A-Za-z\d+.-]{1,20}://([^/\\?#]*)")  # https://(example.com:8080)
# Names that Office and SharePoint give: "Author", "_AuthorEmailDisplayName", "ns1:creator[1]".
_AUTHOR_LABEL = re.compile(
    r"(?:auth?ors?|creator|owner|manager|editor|username|(?:saved|modified|created|checked)[ _]?by)"
    r"(?:\w{0,20}name)?(?:\[\d\])?\Z",
    re.IGNORECASE,
)
_LONGEST_AUTHOR = 100


def is_author_label(label: str, value: str = "") -> bool:
    """Say whether a property, field or content control of that name holds an author."""
    return len(value) <= _LONGEST_AUTHOR and bool(_AUTHOR_LABEL.search(label.strip()))


def read_author(draft: Draft, name: str) -> Render:
    """Read an author's name, which is hidden whatever the model thinks of it."""
    if _THREAD_ID.fullmatch(name):
        return lambda: name
    return draft.text(name, kind=kinds.PERSON)


def read_path(draft: Draft, path: str) -> Render:
    """Read a local path, or a query or command that may hold one."""
    return _read_around_users(
        draft,
        path,
        lambda piece: draft.text(piece, JOINED_WORDS, in_file_name, read=may_hold_name),
        in_file_name,
    )


def read_target(draft: Draft, uri: str) -> Render:
    """Read a URI, absolute or relative, so that it stays one."""
    host = _HOST.match(uri)
    if host is None and re.match(r"(?!file:)[A-Za-z]{2,}:", uri):
        return read_link(draft, uri)
    start, end = host.span(1) if host else (0, 0)
    parts = [(start, end, draft.text(uri[start:end], IDENTIFIER, _in_host, read=may_hold_name))]
    rest = _read_around_users(
        draft,
        uri,
        lambda piece: draft.text(piece, JOINED_WORDS, in_uri, read=may_hold_name),
        in_uri,
        start=end,
        is_web=uri.lower().startswith("http"),
    )
    return rewritten(uri, [*parts, (end, len(uri), rest)])


def _read_around_users(
    draft: Draft,
    path: str,
    read: Callable[[str], Render],
    write: Callable[[str], str],
    *,
    start: int = 0,
    is_web: bool = False,
) -> Render:
    renders = []
    for folder in _USER_FOLDER.finditer(path):
        if folder.start("user") >= start and (folder["sharepoint"] or not is_web):
            renders.append(read(path[start : folder.start("user")]))
            if folder["sharepoint"]:  # Its folder is an e-mail address, with underscores.
                renders.append(draft.text(folder["user"], PROSE, write, kind=kinds.EMAIL))
            else:
                renders.append(draft.text(folder["user"], JOINED_WORDS, write, kind=kinds.PERSON))
            start = folder.end()
    renders.append(read(path[start:]))
    return lambda: "".join(render() for render in renders)


def _in_host(text: str) -> str:
    """Percent escapes are not allowed in a host's name."""
    if PLACEHOLDER.fullmatch(text):
        return in_identifier(text)
    return re.sub(r"[^\w.@:-]", "-", text)
