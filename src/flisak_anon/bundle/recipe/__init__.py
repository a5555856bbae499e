"""Recipes: their keys, and how they are read."""

from flisak_anon.bundle.recipe.loading import load_recipe
from flisak_anon.bundle.recipe.model import Recipe

__all__ = ["Recipe", "load_recipe"]
