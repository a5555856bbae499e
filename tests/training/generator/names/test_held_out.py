import pytest

from flisak_anon.training.generator.names import Sex, is_held_out
from flisak_anon.training.generator.names.held_out import belongs_to
from flisak_anon.training.generator.names.sources import polish_names

SURNAMES = sorted(polish_names("surname", Sex.male))
HELD = [name for name in SURNAMES if is_held_out(name)]
SEEN = [name for name in SURNAMES if not is_held_out(name)]


def test_about_a_tenth_is_held_out():
    assert 0.08 < len(HELD) / len(SURNAMES) < 0.12


def test_the_sides_never_move():
    assert [is_held_out(name) for name in ("Nowak", "Kowalski", "Zając", "Żak")] == [
        False, True, True, True,
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("his", "hers"), [("ski", "ska"), ("y", "a"), ("ov", "ova"), ("ek", "ková"), ("", "ová")]
)
def test_a_family_is_on_one_side(his, hers):
    stems = [name for name in SURNAMES if name.endswith(("z", "l", "r"))]
    sides = [is_held_out(stem + his) for stem in stems]
    assert any(sides)
    assert sides == [is_held_out(stem + hers) for stem in stems]


def test_letter_case_and_polish_letters_do_not_matter():
    plain = str.maketrans("ĄĆĘŁŃÓŚŹŻ", "ACELNOSZZ")
    assert [name for name in SURNAMES if is_held_out(name.upper().translate(plain))] == HELD


def test_a_double_barrelled_name_needs_both_parts_on_its_side():
    mixed = f"{SEEN[0]}-{HELD[0]}"
    assert is_held_out(mixed)
    assert not belongs_to(mixed, "train")
    assert not belongs_to(mixed, "test")
    assert belongs_to(f"{HELD[0]}-{HELD[1]}", "validation")
    assert belongs_to(f"{SEEN[0]}-{SEEN[1]}", "train")
