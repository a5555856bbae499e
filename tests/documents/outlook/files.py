"""Small .msg files built stream by stream, as [MS-OXMSG] and [MS-CFB] describe them."""

import struct

NONE, END = -1, -2


def folder(header, strings=None, numbers=None, children=None):
    """`strings` maps a tag to text, or a tag with its type, such as 0x1000001E, to bytes."""
    table = b"".join(struct.pack("<HHIQ", 3, tag, 0, n) for tag, n in (numbers or {}).items())
    streams = {"__properties_version1.0": bytes(header) + table}
    for tag, value in (strings or {}).items():
        if isinstance(value, str):
            tag, value = tag << 16 | 0x1F, value.encode("utf-16-le")
        streams[f"__substg1.0_{tag:08X}"] = value
    return streams | (children or {})


def message(strings, numbers=None, recipients=(), attachments=(), header=32):
    children = {f"__recip_version1.0_#{at:08X}": one for at, one in enumerate(recipients)}
    children |= {f"__attach_version1.0_#{at:08X}": one for at, one in enumerate(attachments)}
    return folder(header, strings, numbers, children)


def recipient(name, address, type_=1):
    return folder(8, {0x3001: name, 0x3003: address}, {0x0C15: type_})


def attachment(name, content):
    return folder(8, {0x3707: name} | ({} if content is None else {0x37010102: content}))


def attached_message(strings, **parts):
    inner = message(strings, header=24, **parts)
    return folder(8, {0x3001: "Dalej"}, children={"__substg1.0_3701000D": inner})


def msg(*arguments, **parts):
    return compound_file(message(*arguments, **parts))


def compound_file(root):
    large, small = _Sectors(512), _Sectors(64)
    entries = []

    def add(name, content, sibling):
        index = len(entries)
        entries.append(None)
        child, start, size = NONE, END, 0
        if isinstance(content, dict):
            for item in content.items():
                child = add(*item, child)
        else:
            size = len(content)
            start = (large if size >= 4096 else small).add(content)
        if index == 0:
            start, size = large.add(small.data), len(small.data)
        type_ = 5 if index == 0 else 1 if isinstance(content, dict) else 2
        spelt = f"{name}\0".encode("utf-16-le")
        fields = spelt, len(spelt), type_, 1, NONE, sibling, child, start, size
        entries[index] = struct.pack("<64sHBB3i36xiQ", *fields)
        return index

    add("Root Entry", root, NONE)
    directory, small_table = large.add(b"".join(entries)), large.add(small.table())
    count = len(large.chain) // 127 + 1
    own = range(len(large.chain), len(large.chain) + count)
    large.chain += [-3] * count
    header = struct.pack(
        "<8s16x5H6x9i109i",
        *(bytes.fromhex("D0CF11E0A1B11AE1"), 0x3E, 3, 0xFFFE, 9, 6, 0, count, directory, 0, 4096),
        *(small_table, len(small.table()) // 512, END, 0, *own, *[NONE] * (109 - count)),
    )
    return header + large.data + large.table().ljust(512 * count, b"\xff")


class _Sectors:
    def __init__(self, size):
        self.size, self.data, self.chain = size, b"", []

    def add(self, content):
        start, count = len(self.chain), -(-len(content) // self.size)
        if not count:
            return END
        self.chain += [*range(start + 1, start + count), END]
        self.data += content.ljust(count * self.size, b"\0")
        return start

    def table(self):
        chain = self.chain + [NONE] * (-len(self.chain) % 128)
        return struct.pack(f"<{len(chain)}i", *chain)
