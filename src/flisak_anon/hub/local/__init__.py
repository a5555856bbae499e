"""A Hub on loopback, for rehearsals and tests."""
