import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes as a file."""

    def save(content, name="f.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
