import pytest


@pytest.fixture
def template_folder(tmp_path):
    def write(source, lang="en"):
        (tmp_path / lang).mkdir(exist_ok=True)
        (tmp_path / lang / "own.txt").write_bytes(source if isinstance(source, bytes) else source.encode())
        return tmp_path

    return write
