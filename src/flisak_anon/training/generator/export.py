"""Generated mail as a JSON Lines file."""

import sys
from contextlib import nullcontext
from dataclasses import fields
from pathlib import Path

from flisak_anon.atomic import atomic_file
from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.errors import BadInputError
from flisak_anon.progress import progress, say
from flisak_anon.training.generator.mail import generate
from flisak_anon.training.generator.names import NameFiles


def name_files_in(folder: Path) -> NameFiles:
    """Return the four PESEL lists in a folder, or say which are missing."""
    paths = {field.name: folder / f"{field.name}.csv" for field in fields(NameFiles)}
    if missing := [path.name for path in paths.values() if not path.is_file()]:
        raise BadInputError(
            f"{folder} lacks {', '.join(missing)}.",
            "Save the lists of dane.gov.pl data sets 1667 and 1681 under those names, "
            "or leave out --pesel to use Faker's names.",
        )
    return NameFiles(**paths)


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
