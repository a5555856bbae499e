"""The profile `office`: cells, forms, mail and documents in every language with templates."""
