"""Publishing a verified bundle: one commit, one tag, a receipt."""
