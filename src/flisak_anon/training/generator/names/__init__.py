"""People to write about: pools of names, and their forms in the seven Polish cases."""

from flisak_anon.languages.pl.morphology.grammar import Case, Kind, Sex
from flisak_anon.training.generator.names.held_out import is_held_out
from flisak_anon.training.generator.names.person import Named, Person
from flisak_anon.training.generator.names.pesel import NameFiles
from flisak_anon.training.generator.names.pool import NamePool

__all__ = ["Case", "Kind", "NameFiles", "NamePool", "Named", "Person", "Sex", "is_held_out"]
