"""The one seam to the Hub, and a Hub that runs on this machine."""
