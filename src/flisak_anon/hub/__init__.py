"""The only code that talks to the Hugging Face Hub, and an imitation of it that runs locally."""
