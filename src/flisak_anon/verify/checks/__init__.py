"""One subject a file, one check a function. Each file lists its own in `CHECKS`."""
