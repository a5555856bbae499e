"""Numbering what was found, and putting it back."""
