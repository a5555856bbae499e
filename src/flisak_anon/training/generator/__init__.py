"""Invented mail and office text with labelled entities, the same for the same seed.

`mail.generate` is the way in. A *shape* (shapes.py) lays out a text, and asks a `Writer` for its
lines. The writer draws a template from a *pool* (pools.py), parses it (syntax.py), and fills it
with people (names/) and values. A *profile* is a mix of all these: `0.1.0`, which is also called
the reference profile, `extended`, or `office` (office/).
"""
