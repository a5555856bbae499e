"""`flisak-anon generate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Split(StrEnum):
    train = "train"
    validation = "validation"
    test = "test"


class Profile(StrEnum):
    extended = "extended"
    office = "office"
    reference = "0.1.0"


def generate(
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The JSON Lines file; standard output without it."),
    ] = None,
    split: Annotated[
        Split, typer.Option(case_sensitive=False, help="Validation and test use unseen surnames.")
    ] = Split.train,
    count: Annotated[int, typer.Option(min=1, help="How many mails.")] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same bytes.")] = 0,
    profile: Annotated[
        Profile,
        typer.Option(
            case_sensitive=False,
            help="office adds cells, forms and more languages; 0.1.0 keeps to that release.",
        ),
    ] = Profile.extended,
    pesel: Annotated[
        Path | None,
        typer.Option(help="A folder with the four PESEL name lists; Faker's names without it."),
    ] = None,
    addresses_and_dates: Annotated[
        bool,
        typer.Option("--addresses-and-dates", help="Add labelled home addresses and birth dates."),
    ] = False,
    languages: Annotated[
        str | None,
        typer.Option(help="For the office profile: codes such as pl,en,de. All without it."),
    ] = None,
) -> None:
    """Write synthetic mail with labelled spans, as JSON Lines."""
    from flisak_anon.bundle.recipe.data import GeneratedMail
    from flisak_anon.errors import BadInputError
    from flisak_anon.training.generator.mail import export
    from flisak_anon.training.generator.names.pesel import name_files_in

    codes = tuple((languages or "").replace(",", " ").lower().split())
    if codes and profile is not Profile.office:
        raise BadInputError(
            f"The profile {profile.value} has a fixed mix of languages.",
            "Add --profile office, or leave out --languages.",
        )
    settings = GeneratedMail(
        split=split.value,
        count=count,
        seed=seed,
        profile=profile.value,
        addresses_and_dates=addresses_and_dates,
        languages=codes,
    )
    export(settings, name_files_in(pesel) if pesel else None, out)
