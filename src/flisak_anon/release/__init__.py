"""Assembling, publishing, withdrawing and auditing. `pipeline` runs a whole release."""
