"""Recipes: their keys, and how they are read."""

from flisak_anon.bundle.recipe.loading import load_recipe, with_changes
from flisak_anon.bundle.recipe.schema import Recipe

__all__ = ["Recipe", "load_recipe", "with_changes"]
