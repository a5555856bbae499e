"""The parts of `assemble`: one module for each kind of bundle, and what they share."""
