"""Generating labelled texts one at a time, and writing them as JSON Lines."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from random import Random
from typing import NamedTuple

from flisak_anon.atomic import atomic_file
from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.progress import progress, say
from flisak_anon.training.generator import segment_noise, shapes
from flisak_anon.training.generator.layout import wrapped
from flisak_anon.training.generator.names import Kind, NameFiles, NamePool
from flisak_anon.training.generator.office.texts import office_texts
from flisak_anon.training.generator.segments import labelled_text
from flisak_anon.training.generator.structured import FORMATS, write_records
from flisak_anon.training.generator.writer import Writer


class _Variety(NamedTuple):
    """A language, its share of the mails, and the kinds of people named in it, by weight."""

    language: str
    share: float
    kinds: dict[Kind, float]


_VARIETIES = {
    "0.1.0": (
        _Variety("pl", 75, {"polish": 1}),
        _Variety("en", 12.5, {"polish": 1}),
        _Variety("en", 12.5, {"english": 1}),
    ),
    "extended": (
        _Variety("pl", 63, {
            "polish": 70, "rare": 10, "double_barrelled": 5, "foreign": 8, "common_word": 4,
            "english": 3,
        }),
        _Variety("en", 4, {"polish": 70, "english": 15, "foreign": 10, "double_barrelled": 5}),
        _Variety("en", 33, {"english": 76, "foreign": 20, "rare": 4}),
    ),
}  # fmt: skip
_SHAPES = {
    shapes.mail: 48, shapes.thread: 1, shapes.article: 24, shapes.note: 8, shapes.chat: 11,
    shapes.speech: 3, shapes.listing: 5,
}  # fmt: skip
_FORMATS = {"prose": 84, "ocr": 2} | dict.fromkeys(FORMATS, 2)
_RECASED_SHARE = 0.1
_UNACCENTED_SHARE = 0.1


def generate(
    settings: GeneratedMail, name_files: NameFiles | None = None
) -> Iterator[LabelledText]:
    """Yield `settings.count` mails. A shorter run is the start of a longer one with that seed."""
    if settings.profile == "office":
        yield from office_texts(settings, name_files)
        return
    names = NamePool(settings.split, name_files, settings.profile)
    rng = Random(f"{settings.profile} {settings.split} {settings.seed}")
    varieties = _VARIETIES[settings.profile]
    writers = {language: Writer(settings, language, names, rng) for language in ("pl", "en")}
    write = _reference_text if settings.profile == "0.1.0" else _extended_text
    for _ in range(settings.count):
        language, _, kinds = rng.choices(varieties, [variety.share for variety in varieties])[0]
        writers[language].start_message(kinds)
        yield write(writers[language])


def export(settings: GeneratedMail, name_files: NameFiles | None, out: Path | None) -> None:
    """Stream the mails to standard output, or to a file that appears only when it is whole."""
    with (
        atomic_file(out) if out else nullcontext(sys.stdout.buffer) as stream,
        progress("Generating", settings.count) as advance,
    ):
        for text in generate(settings, name_files):
            stream.write(text.json_line().encode())
            advance(1)
    if out:
        say(f"Wrote {settings.count:,} mails to {out}.")


def _reference_text(writer: Writer) -> LabelledText:
    segments = shapes.reference_mail(writer)
    if writer.settings.split == "train" and writer.chance(_RECASED_SHARE):
        segments = segment_noise.recased(segments, writer.rng, lower_share=0.5)
    return labelled_text(segments, writer.language, "prose")


def _extended_text(writer: Writer) -> LabelledText:
    text_format = writer.pick(_FORMATS)
    if text_format in FORMATS:
        segments = write_records(writer, text_format)
    elif text_format == "ocr":
        page = wrapped(shapes.mail(writer), writer.rng.randint(36, 70))
        segments = segment_noise.scanned(page, writer.rng)
    else:
        segments = writer.pick(_SHAPES)(writer)
    if writer.language == "pl" and writer.chance(_UNACCENTED_SHARE):
        segments = segment_noise.unaccented(segments)
    # Recasing a record would break its escapes.
    if text_format not in FORMATS and writer.chance(_RECASED_SHARE):
        segments = segment_noise.recased(segments, writer.rng, lower_share=0.7)
    return labelled_text(segments, writer.language, text_format)
