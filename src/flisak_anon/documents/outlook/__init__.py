"""Outlook's .msg files, which are turned into ordinary mail and masked as such."""
