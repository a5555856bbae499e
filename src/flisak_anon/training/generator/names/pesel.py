"""The lists of first names and surnames, with counts, from PESEL, Poland's population register."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, fields
from pathlib import Path

from flisak_anon.errors import BadInputError
from flisak_anon.languages.pl.morphology.grammar import Role, Sex

# Below this, a list is mostly typing errors, and a name may point at one family.
LOWEST_COUNT = 5
# "Nowak" or "Nowak-Lis", but no initial, digit or space.
_NAME = re.compile(r"[^\W\d_]{2,}(-[^\W\d_]{2,})?")
# One edition's header is misspelt.
_NAME_HEADERS = {"first": ("imi",), "surname": ("nazwisk", "nawisk")}
# The first letters of "mężczyzna" and "kobieta".
_SEX_MARKS = {Sex.male: "m", Sex.female: "k"}
_REMEDY = "Give the CSV file that dane.gov.pl publishes (data sets 1667 and 1681), saved as UTF-8."


@dataclass(frozen=True, slots=True)
class NameFiles:
    """Where the four lists are."""

    first_names_male: Path
    first_names_female: Path
    surnames_male: Path
    surnames_female: Path

    def path(self, role: Role, sex: Sex) -> Path:
        """Return the file of one list."""
        if role == "surname":
            return self.surnames_male if sex is Sex.male else self.surnames_female
        return self.first_names_male if sex is Sex.male else self.first_names_female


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


def read_counts(path: Path, role: Role, sex: Sex) -> dict[str, int]:
    """Return the names of a list that at least `LOWEST_COUNT` people bear, in title case."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        counts = _count_rows(path, lines, role, sex)
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}.", _REMEDY) from None
    except (UnicodeDecodeError, csv.Error):
        raise BadInputError(f"{path} is not a CSV file in UTF-8.", _REMEDY) from None
    names = {
        name.title(): count
        for name, count in counts.items()
        if count >= LOWEST_COUNT and _NAME.fullmatch(name.title())
    }
    if not names:
        raise BadInputError(f"{path} has no name with a count of {LOWEST_COUNT} or more.", _REMEDY)
    return names


def _count_rows(path: Path, lines: list[str], role: Role, sex: Sex) -> Counter[str]:
    start, delimiter, (name_at, count_at, sex_at) = _find_header(path, lines, role)
    counts: Counter[str] = Counter()
    for number, row in enumerate(csv.reader(lines[start:], delimiter=delimiter), start + 1):
        try:
            # A spreadsheet may group the digits with spaces.
            counts[row[name_at].strip().upper()] += int("".join(row[count_at].split()))
            mark = "" if sex_at is None else row[sex_at].strip()[:1].lower()
        except (IndexError, ValueError):
            if "".join(row).strip():
                raise BadInputError(
                    f"Line {number} of {path} is not a name with a whole count.", _REMEDY
                ) from None
            continue
        if mark not in ("", _SEX_MARKS[sex]):
            raise BadInputError(
                f"Line {number} of {path} is not a {sex} name, though the list is given as {sex}.",
                "Check that the men's and the women's lists have not changed places.",
            )
    return counts


def _find_header(
    path: Path, lines: list[str], role: Role
) -> tuple[int, str, tuple[int, int, int | None]]:
    """Return the first line of data, the delimiter, and the columns of name, count and sex."""
    # The search goes upwards, since a title above the header may use the same words.
    for number, line in reversed(list(enumerate(lines[:20], 1))):
        for delimiter in ",;\t":
            cells = [cell.strip(' "').lower() for cell in line.split(delimiter)]
            name_at, count_at = _column(cells, *_NAME_HEADERS[role]), _column(cells, "liczba")
            if name_at is not None and count_at is not None:
                return number, delimiter, (name_at, count_at, _column(cells, "płeć", "plec"))
    wanted = "Nazwisko" if role == "surname" else "Imię"
    raise BadInputError(f"{path} has no header with the columns {wanted} and Liczba.", _REMEDY)


def _column(cells: list[str], *starts: str) -> int | None:
    return next((index for index, cell in enumerate(cells) if cell.startswith(starts)), None)
