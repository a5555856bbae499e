"""The file formats of a bundle: its recipe, manifest, records and weights, and the model kinds."""
