import pytest

from cysweeper import load, load_all


@pytest.fixture
def file_with(tmp_path):
    def write(content, name="board.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load_from(file_with):
    return lambda content, name="board.txt", **keywords: load(file_with(content, name), **keywords)


@pytest.fixture
def all_from(file_with):
    return lambda content, name="board.txt", **keywords: load_all(
        file_with(content, name), **keywords
    )
