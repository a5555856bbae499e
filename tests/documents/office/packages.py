"""Small Office files built part by part, and readers of them that are not the product's."""

import base64
import email
import email.policy
import html
import io
import posixpath
import re
import zipfile
from urllib.parse import unquote

import olefile
from lxml import etree

from flisak_anon import Mapping
from flisak_anon.documents import Settings, mask_bytes, restore_bytes
from tests.documents.support import ANONYMISER

STANDARD = "http://schemas.openxmlformats.org/"
RELATIONSHIP = STANDARD + "officeDocument/2006/relationships"
TYPE = "application/vnd.openxmlformats-officedocument."
NAMESPACES = {
    "w": STANDARD + "wordprocessingml/2006/main",
    "x": STANDARD + "spreadsheetml/2006/main",
    "p": STANDARD + "presentationml/2006/main",
    "a": STANDARD + "drawingml/2006/main",
    "c": STANDARD + "drawingml/2006/chart",
    "mc": STANDARD + "markup-compatibility/2006",
    "r": RELATIONSHIP,
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
XMLNS = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


def zipped(parts, compression=zipfile.ZIP_DEFLATED):
    target = io.BytesIO()
    with zipfile.ZipFile(target, "w", compression) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return target.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def saved(document):
    """Return the bytes of a python-docx, openpyxl or python-pptx document."""
    target = io.BytesIO()
    document.save(target)
    return target.getvalue()


def relationships(*links):
    """Each link is a kind and a target. They get the ids rId1, rId2 and so on."""
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONSHIP}/{kind}" Target="{html.escape(to)}"'
        + (' TargetMode="External"/>' if ":" in to else "/>")
        for number, (kind, to) in enumerate(links, 1)
    )
    return f'<Relationships xmlns="{STANDARD}package/2006/relationships">{entries}</Relationships>'


def word_file(body, links=(), parts=None, main_type=TYPE + "wordprocessingml.document.main+xml"):
    """Return a DOCX with this body, and with relationships to `parts` in the folder word/."""
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{STANDARD}package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/>'
            '<Default Extension="png" ContentType="image/png"/>'
            f'<Override PartName="/word/document.xml" ContentType="{main_type}"/></Types>',
            "_rels/.rels": relationships(("officeDocument", "word/document.xml")),
            "word/document.xml": f"<w:document {XMLNS}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": relationships(*links),
            **{f"word/{name}": content for name, content in (parts or {}).items()},
        }
    )


def run(text, tag="t"):
    return f'<w:r><w:{tag} xml:space="preserve">{html.escape(text)}</w:{tag}></w:r>'


def paragraph(*texts):
    return f"<w:p>{''.join(map(run, texts))}</w:p>"


def mask(content, anonymiser=ANONYMISER, mapping=None, **settings):
    """Mask a file, check that Office could follow all its references, and return the result."""
    result = mask_bytes(content, anonymiser, Settings(**settings), mapping=mapping)
    assert_valid_package(result.content)
    return result


def masked_and_restored(content, anonymiser=ANONYMISER):
    mapping = Mapping()
    masked = mask(content, anonymiser, mapping).content
    restored = restore_bytes(masked, mapping, Settings()).content
    assert_valid_package(restored)
    return masked, restored


def found(content, part, xpath):
    return etree.fromstring(unzipped(content)[part]).xpath(xpath, namespaces=NAMESPACES)


def word_text(content, part="word/document.xml"):
    paragraphs = found(content, part, "//w:p")
    own = (
        one.xpath("w:r/w:t | */w:r/w:t | */*/w:r/w:t", namespaces=NAMESPACES) for one in paragraphs
    )
    return ["".join(text.text or "" for text in texts) for texts in own]


def assert_valid_package(content):
    parts = unzipped(content)
    types = etree.fromstring(parts["[Content_Types].xml"])
    typed = {entry.get("PartName")[1:] for entry in types if entry.get("PartName")}
    assert typed == {name for name in parts if not name.endswith((".rels", "].xml"))}
    for name in ["", *typed]:
        folder, file = posixpath.split(name)
        listed = parts.get(posixpath.join(folder, "_rels", f"{file}.rels"), b"<none/>")
        links = {link.get("Id"): link for link in etree.fromstring(listed)}
        for link in links.values():
            target = link.get("Target")
            if link.get("TargetMode") == "External":
                assert not re.search('[<>"]', target)
            elif not target.startswith("#"):
                assert posixpath.normpath(posixpath.join(folder, target)) in parts
        if name.endswith((".xml", ".vml")):
            used = etree.fromstring(parts[name]).xpath("//@r:* | //@o:relid", namespaces=NAMESPACES)
            assert set(used) - {""} <= set(links), name


def everything_in(content):
    """Return all that a file holds as text: names, parts, joined runs, and the files inside it."""
    texts = [content.decode("utf-8", "replace")]
    if content.startswith(b"PK"):
        return "\n".join(
            f"{name}\n{everything_in(part)}" for name, part in unzipped(content).items()
        )
    if content.startswith(olefile.MAGIC):
        with olefile.OleFileIO(content) as ole:
            if ole.exists("\x01Ole10Native"):
                texts.append(everything_in(packaged_file(content)[1]))
        texts += [content[start:].decode("utf-16-le", "replace") for start in (0, 1)]
    elif re.match(rb"[\w-]+: ", content):
        for part in email.message_from_bytes(content, policy=email.policy.default).walk():
            texts += map(str, part.values())
            texts.append((part.get_payload(decode=True) or b"").decode("utf-8", "replace"))
    elif content.lstrip(b"\xef\xbb\xbf").startswith(b"<"):
        texts.append(re.sub("<[^>]*>", "", re.sub(r"</(\w+:)?(p|si)>", "\n", texts[0])))
    return unquote(html.unescape("\n".join(texts)))


def packaged_file(content):
    """Return the name and the content of the file in an OLE object."""
    with olefile.OleFileIO(content, raise_defects=olefile.DEFECT_UNSURE) as ole:
        stream = ole.openstream("\x01Ole10Native").read()
    name, _, rest = stream[6:].split(b"\0", 2)
    rest = rest[8 + int.from_bytes(rest[4:8], "little") :]
    return name.decode("latin-1"), rest[4 : 4 + int.from_bytes(rest[:4], "little")]


def assert_hidden(content, *values):
    text = everything_in(content).lower()
    assert [value for value in values if value.lower() in text] == []
