import pytest

from cysweeper import _cli


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in a scratch folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board.txt").write_text("EEE\nEEM\n")
    return lambda line: (_cli.main(line.split()), *capsys.readouterr())
