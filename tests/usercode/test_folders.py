"""Each task of a script has its own folder and its own hash seed."""

import pytest

from simulator import Command, Job, SimulatorError, simulate
from simulator.usercode import folders
from simulator.usercode.commands import remembering_starts


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    monkeypatch.chdir(tmp_path / "mine")
    return tmp_path / "mine"


def shell(code):
    return Command(f"sh -c '{code}'")


@pytest.mark.parametrize("name", ["new.txt", "old.txt", "inner/old.txt"])
def test_what_a_task_writes_reaches_no_other_task_and_not_the_user(folder, name):
    (folder / "inner").mkdir()
    for old in "old.txt", "inner/old.txt":
        (folder / old).write_text("")
    job = Job(shell(f"cat >> {name}; cat {name}"), shell(f"cat; touch {name}; cat {name}"))
    assert simulate(job, ["a\n", "b\n"]).output == [("a", ""), ("b", "")]
    assert [file.read_text() for file in folder.rglob("*.txt")] == ["", ""]


def test_a_combiner_shares_its_tasks_folder_though_starts_are_remembered():
    job = Job(shell("echo mine > side; cat"), None, shell("cat side"))
    with remembering_starts():
        assert [simulate(job, "a\n").output for _ in range(2)] == [[("mine", "")]] * 2


def test_a_failure_names_the_file_that_another_task_wrote():
    with pytest.raises(SimulatorError, match=r"did not see what others did to side\.txt"):
        simulate(Job(shell("touch side.txt; cat"), shell("cat side.txt")), "a\n")


def test_what_is_too_large_to_copy_can_still_be_read(folder, monkeypatch):
    monkeypatch.setattr(folders, "MOST_BYTES", 3)
    (folder / "table.txt").write_text("larger\n")
    assert simulate(Job(shell("cat table.txt"), None), "a\n").output == [("larger", "")]


def test_a_script_outside_the_folder_is_found(folder):
    (folder.parent / "m.py").write_text("print(input())")
    assert simulate(Job(Command("python3 ../m.py"), None), "a\n").output == [("a", "")]


def test_each_task_has_a_hash_seed_that_repeats():
    job = Job(shell("echo $PYTHONHASHSEED"), None)
    first, second = (simulate(job, ["a\n", "a\n"]).output for _ in range(2))
    assert first == second and len(set(first)) == 2


def test_a_first_line_must_name_a_program_that_is_there(folder):
    (folder / "m.py").write_text("#!/my-laptop/bin/python3\nprint(input())")
    with pytest.raises(SimulatorError, match=r"#! line of m\.py names the program /my-laptop/bin/python3"):
        simulate(Job(Command("m.py"), None), "a\n")


def test_cat_needs_no_program(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert simulate(Job(Command("cat"), Command("cat")), "b\t1\r\na\r\n").output == [("a", ""), ("b", "1")]
