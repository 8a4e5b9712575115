"""One thin module a command. Each defines ``command``, which Typer wraps and which returns the exit code."""
