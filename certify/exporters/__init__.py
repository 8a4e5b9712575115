"""Certificates and results, written for other tools. Nothing here verifies what it is given."""
