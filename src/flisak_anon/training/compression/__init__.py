"""A faster variant of a model: pruned, trimmed, distilled, exported and quantised."""
