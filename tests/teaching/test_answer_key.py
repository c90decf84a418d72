import csv
import os
import re
from pathlib import Path

import pytest

from simulator import SimulatorError
from simulator.teaching.homework import homework
from simulator.teaching.homework.answer_key import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def key_for(text, *options, encoding="utf-8"):
    Path("class.csv").write_bytes(text.encode(encoding))
    main(["class.csv", *options])
    with open("answer-key.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("Ada Lovelace\nZoë\n", ["Ada Lovelace", "Zoë"]),
        ("\ufeff Ada \r\n\r\nZoë\r\nADA\r\n", ["Ada", "Zoë"]),
        ("Lovelace, Ada\nHopper, Grace", ["Lovelace, Ada", "Hopper, Grace"]),
        ('Name\n"Lovelace,Ada"\n"Al ""Bo"" Cy"\n', ["Lovelace,Ada", 'Al "Bo" Cy']),
        ("Class of spring\n\nStudent ID\n007\n7\nNA\n", ["007", "7", "NA"]),
        ("name;;\nAda;;\n;;\nZoë;;\n", ["Ada", "Zoë"]),
        ("ada\nalan\nstudent\ngrace\n", ["ada", "alan", "student", "grace"]),
        ("CS101\nSpring 2027\nName\nGrace H\n", ["Grace H"]),
        ("Course:,CS101\nName:,Big data\n,\nStudent ID,Name\n1001,A\n", ["1001"]),
        ("Lovelace, Ada\nStudent, Test\nTuring, Al\n", ["Lovelace, Ada", "Student, Test", "Turing, Al"]),
        ("Name,Group\nSid,A\n", ["Sid"]),
        ("Class of spring\nStudent ID\n007\n", ["007"]),
        ("Sid\nlogin\nAda\n", ["Sid", "login", "Ada"]),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#007,#ada,#\n", ["007"]),
        ("Name,ID\nAda,007\nZoë,1e5\n", ["007", "1e5"]),
        ("Spring;;\n;;\nGroup;NAME;Mark\nA;Ada;1,5\n;;\nB;Zoë;\nA;Ada;1,5\n", ["Ada", "Zoë"]),
        ("First name\tLast name\tEmail address\nAda\tLovelace\tada@example.org\n", ["ada@example.org"]),
    ],
)
def test_class_lists_as_people_save_them(text, students):
    rows = key_for(text)
    assert [row["student"] for row in rows] == students
    for student, row in zip(students, rows):
        assert homework(student).answers.items() <= row.items()
        assert eval(row["problem"]) == homework(student)


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (501),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lovelace, Ada",11,007,al1,A,9.00,90
"Turing, Alan",12,008,at2,A,,
"Student, Test",13,,9f3c,A,,
"""
MOODLE = """\
"First name","Last name","ID number",Institution,Department,"Email address","Course total (Real)"
Ada,Lovelace,,,,ada@example.org,-
Alan,Turing,,,,alan@example.org,-
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability"
"Lovelace","Ada","al1","007","2027-01-05 10:00:00","Yes"
"Turing","Alan","at2","008","","Yes"
"""


@pytest.mark.parametrize(
    ("text", "said", "students"),
    [
        (CANVAS, "'SIS User ID'", ["007", "008"]),
        (
            'Student,ID,Section\n    Points Possible\n"Lovelace, Ada",11,A\n"Student, Test",13,A\n',
            "'ID'",
            ["11"],
        ),
        (
            MOODLE,
            "'Email address' of class.csv, because row 2 has no 'ID number'",
            ["ada@example.org", "alan@example.org"],
        ),
        (BLACKBOARD, "'Student ID'", ["007", "008"]),
        (BLACKBOARD.replace("008", ""), "'Username'", ["al1", "at2"]),
        (
            "Name,SID,Email,Role\nAda L,007,a@example.org,Student\nAl T,008,b@example.org,Student\n",
            "'SID'",
            ["007", "008"],
        ),
        ("Name,NetID\nAda L,al1\nAl T,at2\n", "'NetID'", ["al1", "at2"]),
        (
            "Last name,First name\nLovelace,Ada\nByron,Ada\n",
            "'First name' and 'Last name'",
            ["Ada Lovelace", "Ada Byron"],
        ),
    ],
)
def test_a_platforms_export_is_read_and_its_column_named(text, said, students, capsys):
    assert [row["student"] for row in key_for(text)] == students
    assert f"The seeds are the column {said}" in capsys.readouterr().out


def test_each_row_that_is_left_out_is_named(capsys):
    key_for(CANVAS)
    assert re.findall(r"Row (\d) .* left out", capsys.readouterr().out) == ["2", "3", "6"]


def test_blackboards_xls_is_text(capsys):
    Path("gc.xls").write_text(BLACKBOARD.replace(",", "\t"), "utf-16")
    main(["gc.xls"])
    assert "for 2 students" in capsys.readouterr().out


def test_a_course():
    [row] = key_for("Ada\n", "--course", "Spring")
    assert eval(row["problem"]) == homework("ada", course="spring")
    assert homework("ada", course="spring").answers.items() <= row.items()


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("options", [["link"], ["--sheets", "link"]])
def test_the_class_list_is_not_written_over_through_a_link(link, options):
    Path("class.csv").touch()
    link("class.csv", "link")
    with pytest.raises(SimulatorError, match=r"different files|is an input"):
        key_for("Ada\n", *options, "--overwrite")
    assert Path("link").read_text() == "Ada\n"


def test_a_private_key_stays_private():
    Path("answer-key.csv").touch(0o600)
    key_for("Ada\n", "--overwrite")
    assert Path("answer-key.csv").stat().st_mode & 0o777 == 0o600


def test_names_stand_beside_ids():
    rows = key_for("Last name;First name;Nr\nLovelace;Ada;007\n", "--column", "nr")
    assert (rows[0]["student"], rows[0]["name"]) == ("007", "Ada Lovelace")


def test_a_repeat_is_reported(capsys):
    key_for("Ada\nada\n")
    assert "'ada' is listed again" in capsys.readouterr().out


def test_another_encoding():
    with pytest.raises(SimulatorError, match='--encoding "cp1252"'):
        key_for("Zoë\n", encoding="cp1252")
    assert key_for("Zoë\n", "--encoding", "cp1252", encoding="cp1252")[0]["student"] == "Zoë"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "names no students"),
        ("name\n", [], "names no students"),
        ("Ada,007\nZoë,008\n", [], "several columns"),
        ("Nom;Prénom\nLovelace;Ada\n", [], "--column"),
        ("ada,student\nalan,student\n", [], "Row 2 .* repeats the header"),
        ('name,id\nAda,1\n",2\n",3\n', [], "ditto mark"),
        ("id,name\n2.02401E+11,Ada\n2.02401E+11,Zoë\n", [], "A spreadsheet took the id"),
        ("id;name\n2,02401E+11;Ada\n", [], "A spreadsheet took the id"),
        ("20240001.0\n", [], "A spreadsheet took the id"),
        ("name,id\nAda,\n", [], "row 2 has no 'id' for 'Ada'"),
        ("name,id\nAda,1\nZoë,1\n", [], "same problem"),
        ("name,id\nAda,1\n", ["--column", "login"], "no column 'login'"),
        ("id,id\n1,2\n", [], "more than one column 'id'"),
        ("David\nAda\n", ["--column", "id"], "no column 'id'"),
        ("Ada\n", ["--column", "login"], "no column 'login'"),
        ("Ada\n", ["class.csv", "--overwrite"], "different files"),
        ("Ada\n", ["missing/key.csv"], "Cannot write"),
    ],
)
def test_what_is_refused(text, options, message):
    with pytest.raises(SimulatorError, match=message):
        key_for(text, *options)
    assert [path.name for path in Path().iterdir()] == ["class.csv"]
    assert Path("class.csv").read_bytes() == text.encode()


def test_a_key_with_marks_in_it_is_not_overwritten():
    assert key_for("Ada\n") == key_for("Ada\n")
    Path("answer-key.csv").write_text("my marks")
    with pytest.raises(SimulatorError, match="--overwrite"):
        key_for("Ada\n")
    assert Path("answer-key.csv").read_text() == "my marks"
    assert len(key_for("Ada\n", "--overwrite")) == 1


def test_no_cell_is_a_formula():
    rows = key_for("id,name\n=1+1,@SUM(A1)\n+49,-Ada\n")
    assert [(row["student"], row["name"]) for row in rows] == [("'=1+1", "'@SUM(A1)"), ("'+49", "'-Ada")]
    assert homework("=1+1").answers.items() <= rows[0].items()


def test_the_sheets_have_each_problem_and_keep_names_as_text():
    key_for("<b>Ada\nZoë\n", "--sheets", "sheets.html")
    html = Path("sheets.html").read_text("utf-8")
    assert "Homework for &lt;b&gt;Ada" in html
    assert all(text.strip() in html for seed in ("<b>Ada", "Zoë") for text in homework(seed).inputs)
