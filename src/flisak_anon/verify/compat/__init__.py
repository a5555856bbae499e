"""Trying the card's snippet and both weight files under the versions that consumers have."""
