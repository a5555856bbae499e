"""Seeded, labelled mail."""
