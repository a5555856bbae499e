"""The default mode's way from a model's probabilities to names."""
