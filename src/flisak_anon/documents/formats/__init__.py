"""The readers of the text formats. Each edits its source in place, and leaves the rest as it is."""
