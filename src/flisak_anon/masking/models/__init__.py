"""Token-classification models behind one small interface."""
