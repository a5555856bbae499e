"""Files inside an Office file. One in an OLE wrapper is taken out, masked and wrapped anew."""

import io
import struct
from collections.abc import Callable
from dataclasses import dataclass

import olefile

from flisak_anon.documents.draft import Draft
from flisak_anon.documents.embedded import read_embedded
from flisak_anon.documents.formats.joined_words import read_file_name
from flisak_anon.documents.office.ole_writer import NATIVE_STREAM, wrapped
from flisak_anon.documents.registry import output_name

_WRAPPER_TYPE = "application/vnd.openxmlformats-officedocument.oleObject"
# Where Office keeps one of its own files, and where Acrobat keeps a PDF.
_CONTENT_STREAMS = ("Package", "CONTENTS")


@dataclass(frozen=True)
class EmbeddedObject:
    """An embedded file that stays in the output: masked, or kept by --keep-attachments."""

    render: Callable[[], bytes]
    extension: str
    content_type: str
    is_wrapped: bool = False


def read_object(
    draft: Draft, content: bytes, extension: str, content_type: str
) -> EmbeddedObject | None:
    """Read an embedded file. Return None if it is removed, and count it."""
    if not content.startswith(olefile.MAGIC):
        # Word saves a web page as .mht, which is a MIME message.
        name = "part.eml" if extension.lower() in (".mht", ".mhtml") else f"part{extension}"
        file = read_embedded(draft, content, name=name, media_type=content_type.lower())
        return EmbeddedObject(file.render, extension, content_type) if file else None
    name, inner = _unwrap(draft, content) or ("", content)
    file = read_embedded(draft, inner, name=name)
    if file is None:
        return None
    if file.format is None:
        return EmbeddedObject(lambda: content, extension, content_type)
    masked_name = read_file_name(draft, name or f"document{file.format.extensions[0]}")
    render = file.render
    return EmbeddedObject(
        lambda: wrapped(output_name(masked_name()), render()), ".bin", _WRAPPER_TYPE, True
    )


def _unwrap(draft: Draft, content: bytes) -> tuple[str, bytes] | None:
    """Return the name and content of the file in an OLE object, or None if there is none."""
    try:
        with olefile.OleFileIO(io.BytesIO(content)) as ole:
            for stream in (NATIVE_STREAM, *_CONTENT_STREAMS):
                if ole.exists(stream) and ole.get_size(stream) <= len(content):
                    draft.unpack(ole.get_size(stream))
                    inner = ole.openstream(stream).read()
                    return _packaged_file(inner) if stream == NATIVE_STREAM else ("", inner)
    except (OSError, ValueError, IndexError, TypeError, struct.error, RecursionError):
        pass  # The object is then one that cannot be read.
    return None


def _packaged_file(native: bytes) -> tuple[str, bytes]:
    """Read what Windows's Packager writes: a label, two paths, and then the file."""
    label, path, rest = native[6:].split(b"\0", 2)
    (temporary_path_length,) = struct.unpack_from("<I", rest, 4)
    (size,) = struct.unpack_from("<I", rest, 8 + temporary_path_length)
    start = 12 + temporary_path_length
    name = _unicode_label(rest[start + size :]) or (path or label).decode("cp1250", "replace")
    return name.rpartition("\\")[2], rest[start : start + size]


def _unicode_label(tail: bytes) -> str:
    """Return the first of the paths that newer versions repeat in UTF-16 after the file."""
    length = int.from_bytes(tail[:4], "little")
    return tail[4 : 4 + 2 * length].decode("utf-16-le", "replace") if length < 1024 else ""
