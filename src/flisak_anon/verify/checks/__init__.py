"""Each file holds the checks of one subject, one function a check, and lists them in `CHECKS`."""
