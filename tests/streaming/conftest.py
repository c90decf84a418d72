import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from simulator.cli import main
from tests.recorded import FABLE


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A student's folder, with the scripts and an input."""
    shutil.copytree(Path(__file__).with_name("scripts"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "fable.txt").write_text(FABLE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def streaming(folder, capsys):
    def run(arguments):
        status = main(["streaming", *(shlex.split(arguments) if isinstance(arguments, str) else arguments)])
        out, err = capsys.readouterr()
        parts = [part.read_bytes().decode() for part in sorted(folder.glob("out/part-?????"))]
        assert (folder / "out" / "_SUCCESS").exists() == (folder / "out").exists()
        assert not list(folder.glob(".*.part"))
        return SimpleNamespace(status=status, out=out, err=err, parts=parts)

    return run
