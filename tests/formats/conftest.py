import pytest


@pytest.fixture
def write(tmp_path):
    """Puts text or bytes in a file, and gives its path."""

    def write(content, name="model.bif"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
