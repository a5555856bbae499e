"""Masking over HTTP, and the page on which a person reviews and corrects it."""
