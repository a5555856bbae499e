"""Writing an OLE object that holds one file, as Windows's Packager does.

The container is a compound file, which [MS-CFB] describes. olefile reads those, but cannot make
one. This one has a single stream, so its sectors lie in order: the stream, the directory, the
allocation table (FAT), and the list of the table's own sectors (DIFAT).
"""

import struct
import uuid

import olefile

NATIVE_STREAM = "\x01Ole10Native"

_PACKAGER = uuid.UUID("0003000C-0000-0000-C000-000000000046")
_SECTOR = 512
_IDS_PER_SECTOR = _SECTOR // 4
_IDS_IN_HEADER = 109
# A shorter stream would have to go into the mini stream, which has sectors of its own.
_SHORTEST_STREAM = 4096
_FREE, _END_OF_CHAIN, _TABLE_SECTOR, _LIST_SECTOR = -1, -2, -3, -4
_STREAM, _ROOT = 2, 5


def wrapped(name: str, content: bytes) -> bytes:
    """Return an OLE object that opens `content` as a file of that name."""
    narrow = name.encode("ascii", "replace").replace(b"?", b"_") + b"\0"
    wide = name.encode("utf-16-le", "replace")
    native = b"".join(
        (
            struct.pack("<H", 2),
            narrow,  # The label, and then the original's path.
            narrow,
            struct.pack("<HHI", 0, 3, len(narrow)),  # 3: the file is embedded, not linked.
            narrow,
            struct.pack("<I", len(content)),
            content,
            (struct.pack("<I", len(wide) // 2) + wide) * 3,
        )
    )
    return _compound_file((struct.pack("<I", len(native)) + native).ljust(_SHORTEST_STREAM, b"\0"))


def _compound_file(stream: bytes) -> bytes:
    directory = -(-len(stream) // _SECTOR)
    tables = lists = 0
    while tables * _IDS_PER_SECTOR < directory + 1 + tables + lists:
        tables += 1
        lists = -(-max(tables - _IDS_IN_HEADER, 0) // (_IDS_PER_SECTOR - 1))
    first_list = directory + 1 + tables
    table = [*range(1, directory), _END_OF_CHAIN, _END_OF_CHAIN]
    table += [_TABLE_SECTOR] * tables + [_LIST_SECTOR] * lists
    table_ids = range(directory + 1, first_list)
    header = struct.pack(
        "<8s16x5H6x9i",
        *(olefile.MAGIC, 0x3E, 3, 0xFFFE, 9, 6),  # Version 3, little-endian, 2**9-byte sectors.
        *(0, tables, directory, 0, _SHORTEST_STREAM, _END_OF_CHAIN, 0),
        *(first_list if lists else _END_OF_CHAIN, lists),
    )
    sectors = [
        header + _ids(table_ids[:_IDS_IN_HEADER], _IDS_IN_HEADER),
        stream.ljust(directory * _SECTOR, b"\0"),
        _entry("Root Entry", _ROOT, child=1, class_id=_PACKAGER.bytes_le, start=_END_OF_CHAIN),
        _entry(NATIVE_STREAM, _STREAM, size=len(stream)),
        _entry("", 0) * 2,
        _ids(table, tables * _IDS_PER_SECTOR),
    ]
    for index in range(lists):
        listed = table_ids[_IDS_IN_HEADER + index * (_IDS_PER_SECTOR - 1) :][: _IDS_PER_SECTOR - 1]
        following = first_list + index + 1 if index + 1 < lists else _END_OF_CHAIN
        sectors.append(_ids(listed, _IDS_PER_SECTOR - 1) + struct.pack("<i", following))
    return b"".join(sectors)


def _ids(ids: list[int] | range, count: int) -> bytes:
    return struct.pack(f"<{count}i", *ids, *[_FREE] * (count - len(ids)))


def _entry(
    name: str, type_: int, child: int = _FREE, class_id: bytes = b"", start: int = 0, size: int = 0
) -> bytes:
    encoded = f"{name}\0".encode("utf-16-le") if name else b""
    is_black = bool(name)  # The directory is a red-black tree.
    return struct.pack(
        "<64sHBB3i16s20xiQ",
        *(encoded, len(encoded), type_, is_black, _FREE, _FREE, child, class_id, start, size),
    )
