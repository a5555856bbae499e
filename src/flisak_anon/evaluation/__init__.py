"""Metrics, confidence intervals and gates."""
