"""The same people and sentences as records: JSON, XML, SQL, CSV, key=value, logs and Markdown."""

import json
from collections.abc import Callable
from xml.sax.saxutils import escape

from flisak_anon.training.generator.segments import Segment, Segments, joined, plain, rewritten
from flisak_anon.training.generator.writer import UnwritableError, Writer

Record = dict[str, Segments]


def write_records(writer: Writer, text_format: str) -> Segments:
    """Write a few records with the same fields, in one of `FORMATS`."""
    pools = ["name_field", *writer.rng.choices(("name_field", "field", "field", "text_field"), k=2)]
    if writer.settings.addresses_and_dates and writer.chance(0.4):
        pools.append("private_field")
    writer.rng.shuffle(pools)
    # An entry is one field or several, "key = value ;; key = value".
    fields = [field.split(" = ") for pool in pools for field in writer.draw(pool).split(" ;; ")]
    columns = {plain(writer.fill(key)): value for key, value in fields}
    rows = writer.rng.randint(2, 3) if text_format in ("csv", "markdown", "log", "sql") else 1
    records: list[Record] = []
    while len(records) < rows:
        writer.forget_other_people()
        try:
            records.append({key: writer.fill(value) for key, value in columns.items()})
        except UnwritableError:
            continue
    return FORMATS[text_format](writer, records)


def _between(before: str, segments: Segments, after: str) -> Segments:
    return [Segment(before), *segments, Segment(after)]


def _json_string(value: Segments) -> Segments:
    return _between('"', rewritten(value, lambda t: json.dumps(t, ensure_ascii=False)[1:-1]), '"')


def _doubling(quote: str, value: Segments) -> Segments:
    return _between(quote, rewritten(value, lambda text: text.replace(quote, quote * 2)), quote)


def _json(writer: Writer, records: list[Record]) -> Segments:
    opening, comma, colon, closing = writer.rng.choice(
        (("{", ", ", ": ", "}"), ("{", ",", ":", "}"), ("{\n  ", ",\n  ", ": ", "\n}"))
    )
    members = ([Segment(f'"{key}"{colon}'), *_json_string(v)] for key, v in records[0].items())
    return _between(opening, joined(comma, members), closing)


def _xml(writer: Writer, records: list[Record]) -> Segments:
    root = writer.draw("table")
    values = {
        key: rewritten(value, lambda text: escape(text, {'"': "&quot;"}))
        for key, value in records[0].items()
    }
    if writer.chance(0.3):
        attributes = (_between(f'{key}="', value, '"') for key, value in values.items())
        return _between(f"<{root} ", joined(" ", attributes), "/>")
    indent = writer.rng.choice(("", "\n  "))
    elements = (_between(f"<{key}>", value, f"</{key}>") for key, value in values.items())
    return _between(f"<{root}>{indent}", joined(indent, elements), f"{indent[:1]}</{root}>")


def _sql(writer: Writer, records: list[Record]) -> Segments:
    table = writer.draw("table")
    if writer.chance(0.4):
        terms = ([Segment(f"{key} = "), *_doubling("'", v)] for key, v in records[0].items())
        if writer.chance(0.5):
            return _between(f"SELECT * FROM {table} WHERE ", joined(" AND ", terms), ";")
        row = writer.rng.randint(1, 9999)
        return _between(f"UPDATE {table} SET ", joined(", ", terms), f" WHERE id = {row};")
    rows = (
        _between("(", joined(", ", (_doubling("'", value) for value in record.values())), ")")
        for record in records
    )
    opening = f"INSERT INTO {table} ({', '.join(records[0])}) VALUES "
    return _between(opening, joined(",\n", rows), ";")


def _csv(writer: Writer, records: list[Record]) -> Segments:
    delimiter = writer.rng.choice(",,;;\t")

    def cell(value: Segments) -> Segments:
        return _doubling('"', value) if set(plain(value)) & {delimiter, '"', "\n"} else value

    rows = (joined(delimiter, map(cell, record.values())) for record in records)
    return joined("\n", [[Segment(delimiter.join(records[0]))], *rows])


def _key_value(writer: Writer, records: list[Record]) -> Segments:
    separator, gap = writer.rng.choice((("=", "\n"), (": ", "\n"), (" = ", "\n"), ("=", "; ")))
    return joined(gap, ([Segment(key + separator), *value] for key, value in records[0].items()))


def _log(writer: Writer, records: list[Record]) -> Segments:
    lines = []
    for record in records:
        if writer.chance(0.5):
            event = writer.line("log_event")
        else:
            event = joined(" ", ([Segment(f"{k}="), *_json_string(v)] for k, v in record.items()))
        stamp = writer.fill("{iso_date} {time} {INFO|WARN|ERROR|[info]|DEBUG} ")
        lines.append(stamp + event)
    return joined("\n", lines)


def _markdown(writer: Writer, records: list[Record]) -> Segments:
    rule = writer.rng.choice(("---", ":--"))
    heading = [Segment(f"| {' | '.join(records[0])} |\n{f'|{rule}' * len(records[0])}|")]
    rows = (_between("| ", joined(" | ", record.values()), " |") for record in records)
    return joined("\n", [heading, *rows])


FORMATS: dict[str, Callable[[Writer, list[Record]], Segments]] = {
    "json": _json,
    "xml": _xml,
    "sql": _sql,
    "csv": _csv,
    "key-value": _key_value,
    "log": _log,
    "markdown": _markdown,
}
