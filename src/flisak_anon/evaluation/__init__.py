"""Corpora, metrics, intervals and gates."""
