"""The checks that a bundle must pass."""
