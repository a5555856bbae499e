"""The shapes of office text.

Each is written both with names and without, so that a model cannot tell from the shape alone.
"""

from collections.abc import Callable

from flisak_anon.training.generator.layout import quoted
from flisak_anon.training.generator.office.writer import OfficeWriter
from flisak_anon.training.generator.segments import Segment, Segments, joined, rewritten
from flisak_anon.training.generator.shapes import paragraph
from flisak_anon.training.generator.writer import UnwritableError

# The pools that sentences come from, by weight. A language need not have them all.
_ABOUT_PEOPLE = {"person": 70, "story": 10, "common_word": 2, "chat": 6, "name_clause": 8}
_ABOUT_THINGS = {"filler": 45, "things": 25, "negative": 5, "clause": 12, "identifier": 5}
_PRIVATE_SHARE = 0.06
_BULLETS = ("- ", "* ", "• ", "{}. ", "{}) ", "", "", "{}\t", "– ", "[ ] ")
_ATTEMPTS = 50


def _is_about_people(writer: OfficeWriter, share: float) -> bool:
    return writer.names_people and writer.chance(share)


def _sentence(writer: OfficeWriter, people_share: float = 0.45) -> Segments:
    if writer.settings.addresses_and_dates and writer.chance(_PRIVATE_SHARE):
        return writer.line_from({"private": 1, "bare_private": 0.01})
    about_people = _is_about_people(writer, people_share)
    return writer.line_from(_ABOUT_PEOPLE if about_people else _ABOUT_THINGS)


def _sentences(writer: OfficeWriter, fewest: int, most: int) -> Segments:
    count = writer.rng.randint(fewest, most)
    return paragraph([_sentence(writer) for _ in range(count)], writer.pick({" ": 5, "\n": 1}))


def _columns(writer: OfficeWriter, count: int) -> list[tuple[str, str]]:
    """Draw the templates of labels and of their values, with at least `count` of them."""
    pools = {"form": 6.0, "any_form": 1.5}
    if writer.settings.addresses_and_dates and writer.has("private_form"):
        pools["private_form"] = 1
    if writer.names_people:
        pools["name_form"] = 1
    chosen = [writer.pick(pools) for _ in range(count)]
    if writer.names_people:
        # A label often says nothing about its value, so some names stand under any label.
        chosen[writer.rng.randrange(count)] = writer.pick({"name_form": 5, "any_name_form": 1})
    # An entry is one field or several: "label = value ;; label = value".
    fields = (field for pool in chosen for field in writer.draw(pool).split(" ;; "))
    return [(label, value) for label, _, value in (field.partition(" = ") for field in fields)]


def _filled(writer: OfficeWriter, template: str) -> Segments:
    for _ in range(_ATTEMPTS):
        try:
            return writer.fill(template)
        except UnwritableError:
            writer.forget_other_people()
    return [Segment("-")]


def cell(writer: OfficeWriter) -> Segments:
    """Write a value with no context: a table cell, a heading or a file name."""
    return writer.line("name_cell" if writer.names_people else "cell")


def subject(writer: OfficeWriter) -> Segments:
    """Write the subject of a mail, with or without its label."""
    text = writer.line_from({"name_subject": 3, "name_cell": 1}) if writer.names_people else []
    text = text or writer.line_from({"plain_subject": 2, "cell": 1})
    return writer.line("subject_prefix") + text if writer.chance(0.65) else text


def field(writer: OfficeWriter) -> Segments:
    """Write "label: value", which is how masking shows a model a cell or a JSON member."""
    label, value = writer.rng.choice(_columns(writer, 1))
    return [*_filled(writer, label), Segment(": "), *_filled(writer, value)]


def form(writer: OfficeWriter) -> Segments:
    """Write a filled-in form under a heading."""
    separator = writer.pick(
        {": ": 12, ":\t": 2, "\t": 2, ":\n": 1, " - ": 1, " ": 1, " ....... ": 1}
    )
    lines = [writer.line("title_line")] if writer.chance(0.5) else []
    writer.forget_other_people()
    for label, value in _columns(writer, writer.rng.randint(2, 7)):
        lines.append([*_filled(writer, label), Segment(separator), *_filled(writer, value)])
    return joined(writer.pick({"\n": 8, ", ": 1, "; ": 1}) if separator == ": " else "\n", lines)


def table(writer: OfficeWriter) -> Segments:
    """Write rows of a table as plain text, with or without the header."""
    columns = _columns(writer, writer.rng.randint(2, 5))
    gap = writer.pick({"\t": 5, " | ": 3, ";": 2, ",": 1, "   ": 2, " ": 1})
    rows = [[_filled(writer, label) for label, _ in columns]] if writer.chance(0.6) else []
    for _ in range(writer.rng.randint(1, 4)):
        writer.forget_other_people()
        rows.append([_filled(writer, value) for _, value in columns])
    one_line = ([rewritten(v, lambda text: text.replace("\n", " ")) for v in row] for row in rows)
    return joined("\n", (joined(gap, row) for row in one_line))


def listing(writer: OfficeWriter) -> Segments:
    """Write a list of things, of people or of both, down the page or along one line."""
    people_share = writer.rng.choice((1, 1, 0.5))
    # One template for every item gives a list of one kind, such as surnames alone.
    same = writer.draw("name_item" if writer.names_people else "plain_item")
    is_uniform = writer.chance(0.6)
    items = []
    for _ in range(writer.rng.randint(2, 7)):
        writer.forget_other_people()
        pool = "name_item" if _is_about_people(writer, people_share) else "plain_item"
        items.append(_filled(writer, same) if is_uniform else writer.line(pool))
    heading = writer.line("list_heading") if writer.chance(0.6) else []
    if writer.chance(0.35):
        return joined(" ", [heading, joined(writer.pick({", ": 6, "; ": 2, " / ": 1}), items)])
    bullet = writer.rng.choice(_BULLETS)
    lines = ([Segment(bullet.format(number)), *item] for number, item in enumerate(items, 1))
    return joined("\n", [heading, *lines])


def sentence(writer: OfficeWriter) -> Segments:
    """Write a sentence or two, as a comment or a text message has."""
    text = _sentence(writer, people_share=1)
    return paragraph([text, _sentence(writer)]) if writer.chance(0.3) else text


def _message(writer: OfficeWriter) -> Segments:
    greeting = writer.line("greeting") if writer.chance(0.75) else []
    body = _sentences(writer, 1, 5)
    if writer.chance(0.15):
        body = joined("\n", [body, writer.rng.choice((listing, form, table))(writer)])
    closing = writer.line("closing") if writer.chance(0.7) else []
    signed = {"sign_off": 4, "signature": 2, "footer": 4} if writer.names_people else {}
    signature = writer.line_from(signed | {"team_footer": 1}) if writer.chance(0.85) else []
    ending = joined(writer.pick({"\n": 6, "\n\n": 1, " ": 1}), [closing, signature])
    return joined(writer.pick({"\n\n": 5, "\n": 4}), [greeting, body, ending])


def mail(writer: OfficeWriter) -> Segments:
    """Write a mail, which may quote an earlier one."""
    parts = [subject(writer) if writer.chance(0.25) else [], _message(writer)]
    if _is_about_people(writer, 0.25):
        writer.swap_correspondents()
        clients = dict.fromkeys(("reply_header", "gmail", "thunderbird", "outlook", "forward"), 1)
        header, earlier = writer.line_from(clients), _message(writer)
        parts.append(joined("\n", [header, quoted(earlier) if writer.chance(0.5) else earlier]))
    return joined("\n\n", parts)


def document(writer: OfficeWriter) -> Segments:
    """Write a page of a contract, an invoice, a decision or minutes."""
    parts = [writer.line("letterhead") if writer.chance(0.5) else [], writer.line("title_line")]
    for number in range(1, writer.rng.randint(2, 4)):
        if writer.chance(0.35):
            parts.append(writer.rng.choice((form, table, listing))(writer))
            continue
        pools = {"name_clause": 3, "person": 1}, {"clause": 3, "things": 1}
        clauses = [
            writer.line_from(pools[0] if _is_about_people(writer, 0.45) else pools[1])
            for _ in range(writer.rng.randint(1, 3))
        ]
        mark = writer.rng.choice(("", "", f"{number}. ", f"§ {number}\n"))
        parts.append([Segment(mark), *paragraph(clauses)])
    if _is_about_people(writer, 0.6):
        parts.append(writer.line("signed_by"))
    return joined(writer.pick({"\n\n": 1, "\n": 1}), parts)


def chat(writer: OfficeWriter) -> Segments:
    """Write short messages, with or without their authors' names."""
    speaker = writer.draw("speaker") if _is_about_people(writer, 0.6) else ""
    lines = []
    for _ in range(writer.rng.randint(1, 6)):
        writer.swap_correspondents()
        pools = {"chat": 3, "person": 1} if _is_about_people(writer, 0.5) else {}
        said = writer.line_from(pools or {"plain_chat": 3, "filler": 1})
        lines.append(_filled(writer, speaker) + said)
    return joined("\n", lines)


def prose(writer: OfficeWriter) -> Segments:
    """Write a paragraph with no greeting or signature to hint at a name."""
    return _sentences(writer, 3, 7)


Shape = Callable[[OfficeWriter], Segments]
# Each shape with its format, and its weight among texts that name people and among the others.
SHAPES: dict[Shape, tuple[str, float, float]] = {
    cell: ("cell", 13, 27),
    subject: ("subject", 9, 14),
    field: ("field", 13, 20),
    form: ("form", 6, 5),
    table: ("table", 6, 5),
    listing: ("list", 7, 6),
    sentence: ("prose", 13, 10),
    mail: ("prose", 17, 5),
    document: ("document", 6, 3),
    chat: ("chat", 5, 3),
    prose: ("prose", 5, 2),
}
