"""How many of the people in the PESEL lists have a name that is known in all seven cases.

    python benchmarks/declension_coverage.py "$FLISAK_DATA/pesel"

Names borne by fewer than five people are left out, as they are in the generator.
"""

import argparse
import sys
from pathlib import Path

from flisak_anon.errors import FlisakError
from flisak_anon.languages.pl.morphology.declension import is_covered
from flisak_anon.languages.pl.morphology.dictionary import has_dictionary
from flisak_anon.languages.pl.morphology.grammar import Case, Role, Sex
from flisak_anon.languages.pl.morphology.rules import decline_by_rule
from flisak_anon.training.generator.names.pesel import read_counts

# Each list, with the coverage that the owner reports for 0.1.0 and the least that we accept.
LISTS: list[tuple[str, Role, Sex, float, float]] = [
    ("first_names_male", "first", Sex.male, 0.955, 0.99),
    ("first_names_female", "first", Sex.female, 0.958, 0.99),
    ("surnames_male", "surname", Sex.male, 0.909, 0.98),
    ("surnames_female", "surname", Sex.female, 0.996, 0.98),
]


def coverage(counts: dict[str, int], sex: Sex, role: Role) -> list[float]:
    """Return the shares for the profile 0.1.0, for the rules alone, and for the default."""
    covered = [0, 0, 0]
    for name, count in counts.items():
        by_rule = all(
            len(decline_by_rule(part, sex, role, "polish")) == len(Case) for part in name.split("-")
        )
        verdicts = (is_covered(name, sex, role, "0.1.0"), by_rule, is_covered(name, sex, role))
        covered = [total + count * known for total, known in zip(covered, verdicts, strict=True)]
    return [total / sum(counts.values()) for total in covered]


def main() -> int:
    """Print a Markdown table, and fail if a list is under its target."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the folder with the four CSV files")
    folder = parser.parse_args().folder
    if not has_dictionary():
        print("morfeusz2 is not installed, so the default is the rules alone.", file=sys.stderr)
    print("| List | Names | 0.1.0, reported | Profile 0.1.0 | Rules alone | Default | Target |")
    print("|---|---|---|---|---|---|---|")
    missed = False
    for title, role, sex, reported, target in LISTS:
        counts = read_counts(folder / f"{title}.csv", role, sex)
        shares = coverage(counts, sex, role)
        measured = " | ".join(f"{share:.2%}" for share in shares)
        print(f"| {title} | {len(counts):,} | {reported:.1%} | {measured} | {target:.0%} |")
        missed |= shares[-1] < target
    return int(missed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except FlisakError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
