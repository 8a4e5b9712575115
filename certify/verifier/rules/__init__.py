"""The rules of membership. Each module lists its own in ``RULES``."""
