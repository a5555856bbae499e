"""Showing a stranger's text as text."""


def printable(line: str) -> str:
    """Escape whatever could drive the terminal, or start a line of its own."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
