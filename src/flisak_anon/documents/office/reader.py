"""Reading a Word, Excel or PowerPoint file so that nothing unread reaches the output.

`package` leaves out the parts that cannot be read, and `pruning` the markup. Text in runs, cells
and fields has readers of its own. `roles` then reads every text and attribute that is left.
"""

from typing import BinaryIO

from flisak_anon.documents.draft import Draft, Write
from flisak_anon.documents.office.context import OfficeContext
from flisak_anon.documents.office.drawings import read_drawings
from flisak_anon.documents.office.package import Package
from flisak_anon.documents.office.properties import define_styles, read_named_values
from flisak_anon.documents.office.pruning import prune
from flisak_anon.documents.office.roles import read_links, read_remaining
from flisak_anon.documents.office.vocabulary import name_of
from flisak_anon.documents.office.word import WordReader
from flisak_anon.documents.office.workbook import read_workbook


def read_office(draft: Draft, source: BinaryIO) -> Write:
    """Read a DOCX, XLSX or PPTX file, or its template or macro-enabled variant."""
    outer_place = draft.place
    within = f"{outer_place}, " if outer_place else ""
    package, context = Package(draft, source), OfficeContext(draft)
    parts = [part for part in package.parts if part.root is not None]
    # People are numbered as they are met, so the text goes before the file's properties.
    parts.sort(key=lambda part: part.name.startswith("docProps/"))
    for part in parts:
        prune(draft, part)
        if name_of(part.root) in ("w:styles", "x:styleSheet"):
            define_styles(context, part)
    if name_of(package.main.root) == "x:workbook":
        draft.place = within
        read_workbook(context, package)
    for part in parts:
        draft.place = within + part.name
        if name_of(part.root).startswith("w:"):
            WordReader(context).read(part.root)
        read_drawings(context, part)
        read_named_values(context, part)
        read_remaining(context, part)
    for part in (package.top, *package.parts):
        draft.place = f"{within}links of {part.name}"
        read_links(context, part)
    draft.place = outer_place
    context.already_read.clear()

    def write(target: BinaryIO) -> None:
        context.apply()
        package.write(target)

    return write
