"""Mail, read by its MIME structure."""
