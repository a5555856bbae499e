"""The forms of Polish names, shared by masking, restoring and the generator."""
