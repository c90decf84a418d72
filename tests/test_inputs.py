import gzip

import pytest

from simulator import Config, Job, SimulatorError, simulate
from tests.recorded import jobs

COUNT = Job(jobs.words, jobs.total, jobs.total)
TEXT = "café 東京\ncafé\n"
ANSWER = [("café", 2), ("東京", 1)]


@pytest.mark.parametrize(
    ("name", "data", "encoding"),
    [
        ("plain.txt", TEXT.encode(), "utf-8"),
        ("bom.txt", TEXT.encode("utf-8-sig"), "utf-8"),
        ("windows.txt", TEXT.replace("\n", "\r\n\r\n").encode(), "utf-8"),
        ("mac.txt", TEXT.replace("\n", "\r").encode(), "utf-8"),
        ("unended", TEXT.strip().encode(), "utf-8"),
        ("packed.TXT.GZ", gzip.compress(TEXT.encode("utf-8-sig"), mtime=0), "utf-8"),
        ("notepad.txt", TEXT.encode("utf-16"), "utf-16"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, data, encoding):
    (tmp_path / name).write_bytes(data)
    assert simulate(COUNT, tmp_path / name, encoding=encoding).output == ANSWER


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("latin.txt", "café".encode("cp1252"), "latin.txt is not UTF-8 .* encoding="),
        ("wide.txt", "cafe".encode("utf-16-le"), "wide.txt is not UTF-8"),
        ("cut.gz", gzip.compress(b"a b c", mtime=0)[:-4], "not a whole gzip"),
        ("plain.gz", b"a b c", "take the .gz off"),
    ],
)
def test_unreadable_files(tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(SimulatorError, match=words):
        simulate(COUNT, tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-9", "hex"])
def test_an_unknown_encoding(tmp_path, encoding):
    (tmp_path / "a.txt").write_text("aa")
    with pytest.raises(SimulatorError, match="no text encoding"):
        simulate(COUNT, tmp_path, encoding=encoding)


def test_a_folder_is_read_by_name_without_its_hidden_files(tmp_path):
    for name in "b.txt", "a.txt", "_SUCCESS", ".DS_Store":
        (tmp_path / name).write_text(name)
    assert simulate(COUNT, tmp_path, Config(reducers=0)).output == [("a.txt", 1), ("b.txt", 1)]
    (tmp_path / "more").mkdir()
    with pytest.raises(SimulatorError, match="subfolders"):
        simulate(COUNT, tmp_path)


def test_gzip_is_never_split(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(TEXT.encode() * 9))
    assert len(simulate(COUNT, tmp_path, Config(split_bytes=10)).spills) == 1


def test_counters_do_not_depend_on_where_a_file_lies(tmp_path):
    (tmp_path / "input-0.txt").write_bytes(TEXT.encode())
    assert simulate(COUNT, tmp_path).counters == simulate(COUNT, TEXT).counters


@pytest.mark.parametrize(
    "name", ["missing.txt", "data/Sales.CSV", "my notes", "my book.txt ", r"C:\a b\c", "data/"]
)
def test_a_files_name_is_not_taken_for_text(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my notes").write_text("a")
    with pytest.raises(SimulatorError, match=r"pass Path\("):
        simulate(COUNT, name)
    assert simulate(COUNT, name + "\n").output


def test_missing_files_and_other_things(tmp_path):
    with pytest.raises(SimulatorError, match=r"Cannot read .*gone\.txt"):
        simulate(COUNT, tmp_path / "gone.txt")
    with pytest.raises(SimulatorError, match="type bytes"):
        simulate(COUNT, b"a b")
