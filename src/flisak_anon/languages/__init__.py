"""One folder a language, holding all that the package knows about it."""
