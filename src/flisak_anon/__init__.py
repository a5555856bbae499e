"""Find and mask personal data in Polish mail, and release the models that do it."""

__version__ = "0.1.0"
