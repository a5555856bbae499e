"""The limits on a document's size and depth, and the errors for passing them."""

from flisak_anon.errors import BadInputError

MIB = 2**20

MESSAGE_BYTES = 150 * MIB  # The most that Exchange can be set to accept.
MIME_NESTING = 50
MESSAGE_PARTS = 1_000
MESSAGE_LINES = 5_000_000  # The mail parser makes a string of each line.
HEADERS = 5_000
HEADER_CHARACTERS = 256 * 1024
# The standard library splits the parameters of a Content-* header in quadratic time.
CONTENT_HEADER_CHARACTERS = 8 * 1024

# A text, HTML, XML or JSON file, or one record of CSV or JSON Lines: whatever is held whole.
DOCUMENT_BYTES = 32 * MIB
# Levels of nesting in JSON and in XML.
NESTING = 200
COLUMNS = 100_000
# A Word, Excel, PowerPoint or PDF file as it is stored.
BINARY_BYTES = 150 * MIB
ZIP_ENTRIES = 20_000
# What a document and all the documents inside it may unpack to, together.
UNPACKED_BYTES = 512 * MIB
# Levels of one format in another: HTML in a JSON string in a CSV cell, for example.
EMBEDDING = 12

# These four bound the memory of whatever is read as a whole, with all that is inside it.
# A piece is a cell, a string, a tag, an attribute, a header, a line of a vCard or an escape.
PIECES = 1_000_000
CHARACTERS = 40_000_000
HIDDEN_VALUES = 500_000
NEAR_MISSES = 500_000

PDF_PAGES = 2_000
PDF_CHARACTERS = 6_000_000
PDF_PAGE_CHARACTERS = 200_000
PDF_PAGE_OBJECTS = 200_000
# What the process that renders PDFs may use: processor time for one page, and memory.
PDF_PAGE_SECONDS = 30
PDF_MEMORY_BYTES = 1024 * MIB


class PastLimitError(BadInputError):
    """The input is past a limit."""


def too_large(what: str, limit: int) -> PastLimitError:
    """Return the refusal of something larger than `limit` bytes."""
    return PastLimitError(
        f"{what} is larger than the limit of {limit // MIB} MiB.",
        "Split it. Only mailboxes, CSV and JSON Lines may be of any size.",
    )


def past_limit(what: str, limit: int, unit: str) -> PastLimitError:
    """Return the refusal of something that has more than `limit` of `unit`."""
    return PastLimitError(
        f"{what} has more than {limit:,} {unit}, which is the limit.",
        "Check that it is not damaged, or split it and mask the parts with one --mapping.",
    )
