"""Assembling, publishing, withdrawing and auditing. `pipeline` is the order of a whole release."""
