"""Checking what a hub serves, with no trust in its owner or in the hub's metadata."""
