"""Finding personal data in text and replacing it with placeholders."""
