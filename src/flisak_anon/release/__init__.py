"""Assembling, publishing and auditing, and the order of those steps."""
