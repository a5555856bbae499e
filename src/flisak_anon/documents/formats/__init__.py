"""One reader a format: each finds the passages of a source, and can write it back edited."""
