"""The steps of `release`, from weights to a pinned revision, and their order."""
