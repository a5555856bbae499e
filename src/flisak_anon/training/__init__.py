"""The text generator, fine-tuning, compression, and the word tagger's training."""
