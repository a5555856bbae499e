"""Rendering of the card, the licence files and the charts."""
