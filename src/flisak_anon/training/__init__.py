"""The mail generator, fine-tuning and compression."""
