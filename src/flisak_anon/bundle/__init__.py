"""Recipes, manifests, weight files and pinned downloads."""
