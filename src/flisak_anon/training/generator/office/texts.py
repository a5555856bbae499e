"""The stream of office texts: a language, a shape, people or none, and noise."""

from collections.abc import Iterator
from random import Random

from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.corpora.labelled import LabelledText
from flisak_anon.errors import BadInputError
from flisak_anon.training.generator.names import NameFiles, NamePool
from flisak_anon.training.generator.noise import add_noise_by_chance
from flisak_anon.training.generator.office.language import office_languages
from flisak_anon.training.generator.office.people import PeoplePool
from flisak_anon.training.generator.office.shapes import SHAPES
from flisak_anon.training.generator.office.writer import OfficeWriter
from flisak_anon.training.generator.segments import labelled_text
from flisak_anon.training.generator.structured import FORMATS, write_records

_WITH_PEOPLE = {shape: weight for shape, (_, weight, _) in SHAPES.items()}
_WITHOUT_PEOPLE = {shape: weight for shape, (_, _, weight) in SHAPES.items()}
# A few texts that may name people happen to name nobody, which brings the share to a half.
_PEOPLE_SHARE = 0.52
_RECORDS_SHARE = 0.04


def office_texts(settings: GeneratedMail, name_files: NameFiles | None) -> Iterator[LabelledText]:
    """Yield `settings.count` texts in the chosen languages, or in all of them."""
    languages = office_languages()
    if unknown := sorted(set(settings.languages) - set(languages)):
        raise BadInputError(
            f"The generator has no templates for {', '.join(unknown)}.",
            f"Choose among {', '.join(languages)}.",
        )
    rng = Random(f"office {settings.split} {settings.seed}")
    names = NamePool(settings.split, name_files)
    people = PeoplePool(names, languages)
    chosen = [languages[code] for code in sorted(set(settings.languages or languages))]
    writers = [OfficeWriter(settings, language, names, people, rng) for language in chosen]
    shares = [language.share for language in chosen]
    for _ in range(settings.count):
        yield _office_text(rng.choices(writers, shares)[0])


def _office_text(writer: OfficeWriter) -> LabelledText:
    writer.start_text(names_people=writer.chance(_PEOPLE_SHARE))
    if writer.names_people and writer.chance(_RECORDS_SHARE):
        # Records get no noise, which would break their syntax.
        text_format = writer.rng.choice(list(FORMATS))
        return labelled_text(write_records(writer, text_format), writer.language, text_format)
    shape = writer.pick(_WITH_PEOPLE if writer.names_people else _WITHOUT_PEOPLE)
    text = labelled_text(shape(writer), writer.language, SHAPES[shape][0])
    return add_noise_by_chance(text, writer.rng)
