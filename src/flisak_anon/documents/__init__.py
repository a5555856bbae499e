"""Masking of mail, HTML, JSON and CSV, singly or in batches."""
