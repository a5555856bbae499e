"""Labelled and unlabelled text: its type, its readers and the catalogue of public data."""
