"""Expected spans written into the text: "tel. ⟦601 234 567⟧"."""

import re


def plain(marked):
    return re.sub("[⟦⟧]", "", marked)


def hidden(marked):
    return re.findall("⟦(.*?)⟧", marked, re.DOTALL)


def mark(anonymiser, marked):
    """Mask the plain text, check that it restores, and mark what was hidden."""
    text = plain(marked)
    result = anonymiser.mask(text)
    assert result.mapping.restore(result.text) == text
    for span in reversed(result.spans):
        text = f"{text[: span.start]}⟦{text[span.start : span.end]}⟧{text[span.end :]}"
    return text
