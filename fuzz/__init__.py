"""Coverage-guided fuzzing of certify's own parsers."""
