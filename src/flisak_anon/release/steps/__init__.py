"""The steps that `release.pipeline` runs to get from weights to a verified bundle."""
