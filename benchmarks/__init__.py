"""Speed, measured beside each peer in one run. See docs/speed.md."""
