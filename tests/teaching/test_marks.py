import csv
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simulator.cli import main
from simulator.teaching.homework import homework
from simulator.teaching.homework.answer_sheet import QUESTIONS
from simulator.teaching.homework.class_list import WHY_REWRITTEN

NAMES = list(homework(1).answers)
TEXTS = [question.text for question in homework(1).questions]
CLASS = "Name,SID,Email\nAda Lovelace,007,ada@example.org\nAlan Turing,008,alan@example.org\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class.csv").write_text(CLASS)


def answers(seed, course=None, **changes):
    return list((homework(seed, course).answers | changes).values())


def write(rows):
    with open("answers.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def marks_for(rows, *options):
    write(rows)
    assert main(["marks", "answers.csv", "--overwrite", *options]) == 0
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def spread(cells, each):
    return [piece for number, cell in enumerate(cells, start=1) for piece in each(number, cell)]


def numbered(number, _):
    return [f"Question {number}", f"Response {number}"]


def beside_questions(cells):
    return [piece for pair in zip(TEXTS, cells) for piece in pair]


RIGHT, ONE_WRONG = answers("007"), answers("007", result=99)
TWO_WRONG = answers("007", result=99, true_count=99)
ASKED = ["Your seed", *TEXTS]
# In each, the later submission comes first, and has only one wrong answer.
EXPORTS = {
    "Google Forms": [
        ["Timestamp", "Email Address", "What is your student ID?", *TEXTS],
        ["1/13/2027 9:05:00", "ada@example.org", "007", *ONE_WRONG],
        ["1/9/2027 10:00:00", "ada@example.org", " 007", *TWO_WRONG],
    ],
    "a Google quiz": [
        ["Timestamp", "Total score", *spread(ASKED, lambda _, q: [q, f"{q} [Score]", f"{q} [Feedback]"])],
        ["2027/01/09 1:05:00 PM GMT+1", "0", *spread(["007", *ONE_WRONG], lambda _, a: [a, "-- / 1", ""])],
        ["2027/01/09 11:00:00 AM GMT+1", "0", *spread(["007", *TWO_WRONG], lambda _, a: [a, "-- / 1", ""])],
    ],
    "Microsoft Forms": [
        [
            "ID",
            "Start time",
            "Completion time",
            "Email",
            "Name",
            *spread(ASKED, lambda _, q: [q, f"Points - {q}", f"Feedback - {q}"]),
        ],
        [2, "", "13.01.27 09:00", "anonymous", "", *spread(["007", *ONE_WRONG], lambda _, a: [a, "", ""])],
        [1, "", "09.01.27 10:00", "anonymous", "", *spread(["007", *TWO_WRONG], lambda _, a: [a, "", ""])],
    ],
    "Canvas": [
        ["name", "id", "sis_id", "attempt", *spread(TEXTS, lambda n, q: [f"90{n}: {q}", "1.0"]), "score"],
        ["Ada Lovelace", 11, "007", 10, *spread(ONE_WRONG, lambda _, a: [a, "0.0"]), "0.0"],
        ["Ada Lovelace", 11, "007", 9, *spread(TWO_WRONG, lambda _, a: [a, "0.0"]), "0.0"],
    ],
    "Moodle": [
        ["Last name", "First name", "ID number", "Started on", *spread(TEXTS, numbered)],
        ["Lovelace", "Ada", "007", "3 February 2027  9:00 AM", *beside_questions(ONE_WRONG)],
        ["Lovelace", "Ada", "007", "28 January 2027  9:00 AM", *beside_questions(TWO_WRONG)],
        ["Lovelace", "Ada", "007", "4 February 2027  9:00 AM", *beside_questions("-" * 8)],
    ],
    "Blackboard, in another order": [
        ["Username", *spread(TEXTS, lambda n, _: [f"Question ID {n}", f"Question {n}", f"Answer {n}"])],
        ["007", *spread([*zip(TEXTS, ONE_WRONG)][::-1], lambda n, qa: [n, qa[0], f"<p>{qa[1]}</p>"])],
    ],
    "typed by hand": [
        ["Homework 1"],
        ["Course:", "CS101"],
        ["Term:", "Spring"],
        [],
        ["Student", *NAMES],
        ["007", *ONE_WRONG],
    ],
    "the sheet's own lines": [
        ["id", *(f"{n}. {text} [{name}]" for n, (name, text) in enumerate(zip(NAMES, TEXTS), start=1))],
        ["007", *ONE_WRONG],
    ],
}


@pytest.mark.parametrize("options", [[], ["--class-list", "class.csv"]])
@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_is_marked_on_its_latest_submission(export, options):
    row = marks_for(EXPORTS[export], *options)["007"]
    assert (row["mark"], row["out_of"]) == ("7", "8")
    assert "".join(row[name] for name in NAMES) == "11111101"


def test_nobody_is_silently_given_zero(capsys):
    rows = [["id", *NAMES], ["007", *answers("007", spills="lots")], ["7", *RIGHT], ["", *RIGHT]]
    marks = marks_for(rows, "--class-list", "class.csv")
    assert {student: (row["mark"], row["right"], row["notes"]) for student, row in marks.items()} == {
        "007": ("", "7", "Unreadable answer to spills: 'lots'."),
        "008": ("", "", "No answers."),
        "7": ("", "", f"Row 3 is not marked. {WHY_REWRITTEN}"),
        "": ("", "", "Row 4 is not marked. The student is unknown."),
    }
    said = capsys.readouterr().out
    assert all(row["notes"] in said for row in marks.values())


@pytest.mark.parametrize("seed", ["your name", "2.03E+11", "71.0"])
def test_the_placeholder_or_an_id_that_became_a_float_is_nobody(seed):
    assert marks_for([["name", *NAMES], [seed, *answers(seed)]])[seed]["mark"] == ""
    assert seed == "your name" or "A spreadsheet" in Path("marks.csv").read_text("utf-8")


def test_a_blank_answer_earns_nothing_and_few_right_answers_get_a_note():
    wrong = ["9, 9", "cat 9", "none", 99, 99, 99, 99, 99]
    marks = marks_for([["id", *NAMES], ["007", *answers("007", result="")], ["008", *wrong]])
    assert [(row["mark"], row["notes"][:13]) for row in marks.values()] == [("7", ""), ("0", "Few are right")]


@pytest.mark.parametrize("who", ["ADA@example.org", "Ada  Lovelace"])
def test_a_student_is_found_by_anything_that_the_class_list_has(who):
    assert marks_for([["name", *NAMES], [who, *RIGHT]], "--class-list", "class.csv")["007"]["mark"] == "8"


def refusal(rows, capsys, *options):
    write(rows)
    assert main(["marks", "answers.csv", *options]) == 2
    assert not Path("marks.csv").exists()
    return capsys.readouterr().err


def test_the_wrong_column_of_seeds_writes_no_marks(capsys):
    rows = [["Email Address", "Name", *NAMES], ["ada@example.org", "Ada", *answers("ada")]]
    assert "--column" in refusal(rows, capsys)
    assert marks_for(rows, "--column", "Name")["Ada"]["mark"] == "8"


def test_a_forgotten_course_writes_no_marks(capsys):
    rows = [["id", *NAMES], *([seed, *answers(seed, "s27")] for seed in range(1000, 1010))]
    assert "--course" in refusal(rows, capsys)
    assert {row["mark"] for row in marks_for(rows, "--course", "s27").values()} == {"8"}


def test_a_weak_class_is_marked_when_the_instructor_says_so(capsys):
    weak = dict.fromkeys(NAMES[3:], 99)
    rows = [["Timestamp", "id", *NAMES], *(["2027-01-20", n, *answers(n, **weak)] for n in range(1000, 1010))]
    assert "10 of 10 students" in refusal(rows, capsys)
    assert {(row["mark"], row["notes"]) for row in marks_for(rows, "--low-marks").values()} == {("3", "")}


@pytest.mark.parametrize("later", [ONE_WRONG, [*[""] * 7, RIGHT[7]], answers("008")])
def test_a_later_submission_that_earns_less_gives_no_mark(later):
    rows = [["Timestamp", "id", *NAMES], ["2027-01-21", "007", *later], ["2027-01-20", "007", *RIGHT]]
    row = marks_for(rows)["007"]
    assert row["mark"] == "" and "the earlier row 3 earns 8" in row["notes"]


@given(st.integers())
def test_every_problems_questions_begin_with_the_words_that_are_looked_for(seed):
    assert all(one.text.lower().startswith(QUESTIONS[one.name]) for one in homework(seed).questions)


@pytest.mark.parametrize(
    "other", ["Explain your result", "Why is Combine input records so high?", "Comments on the spills"]
)
def test_a_column_that_only_mentions_a_question_is_not_marked(other):
    row = marks_for([["id", other, *NAMES[1:6]], ["007", "", *RIGHT[1:6]]])["007"]
    assert (row["mark"], row["out_of"]) == ("5", "5")


@pytest.mark.parametrize(
    ("late", "early", "mark"),
    [
        ("2027-01-20T14:00:00.5Z", "2027-01-20T11:00:00.25Z", "7"),
        ("2027-01-20 14:00:00 -0800", "2027-01-20 11:00:00 -0800", "7"),
        ("2027-01-20", "2027-01-19", "7"),
        ("1/2/2027 1:00 pm", "1/2/2027 12:30 pm", "7"),
        ("46407.5", "46407.25", "7"),
        ("2/1/2027", "1/2/2027", ""),
        ("1/20/2027 2:00:00 p.m.", "1/20/2027 11:00:00 a.m.", ""),
        ("20.01.2027 1:00 nachm.", "20.01.2027 12:30 nachm.", ""),
        ("2027/01/20 2:00:00 午後", "2027/01/20 11:00:00 午前", ""),
        ("2027-01-20 10:00 GMT-5", "2027-01-20 11:00 GMT+1", ""),
        ("2027-01-20 10:00", "2027-01-20 10:00", ""),
        ("2027-01-20 10:00", "", ""),
    ],
)
def test_a_time_that_leaves_the_order_in_doubt_gives_no_mark(late, early, mark):
    rows = [[late, "007", *ONE_WRONG], [early, "007", *TWO_WRONG]]
    for order in rows, rows[::-1]:
        row = marks_for([["Timestamp", "id", *NAMES], *order])["007"]
        assert row["mark"] == mark
        assert mark or "does not show which is the latest" in row["notes"]


def test_submissions_that_earn_the_same_need_no_order():
    rows = [["id", *NAMES], ["007", *ONE_WRONG], ["007", *answers("007", true_count=99)]]
    assert marks_for(rows)["007"]["mark"] == "7"


@pytest.mark.parametrize(
    ("options", "note"), [([], "earlier row"), (["--class-list", "class.csv"], "also names")]
)
def test_another_students_id_does_not_replace_their_work(options, note):
    rows = [["Timestamp", "Email", "Student ID", *NAMES], ["2027-01-20", "ada@example.org", "007", *RIGHT]]
    marks = marks_for([*rows, ["2027-01-21", "alan@example.org", "007", *ONE_WRONG]], *options)
    assert all(row["mark"] == "" and note in row["notes"] for row in marks.values())


def test_gradescope_cuts_short_the_row_of_a_student_who_sent_nothing():
    rows = [["Name", "SID", "Status", "Submission Time", *(f"Question {n} Response" for n in range(1, 9))]]
    rows += [["Turing, Alan", "008", "Missing"], ["Ada", "007", "Graded", "", *RIGHT]]
    named = [f"--question={name}=Question {n} Response" for n, name in enumerate(NAMES, start=1)]
    for options in [], ["--class-list", "answers.csv"]:
        marks = marks_for(rows, *named, *options)
        assert (marks["007"]["mark"], marks["008"]["notes"]) == ("8", "No answers.")


def test_each_file_has_its_own_encoding(capsys):
    Path("class.csv").write_text("Zoë\n", "cp1252")
    write(rows := [["name", *NAMES], ["Zoë", *answers("Zoë")]])
    assert main(["marks", "answers.csv", "--class-list", "class.csv"]) == 2
    assert '--class-encoding "cp1252"' in capsys.readouterr().err
    assert marks_for(rows, "--class-list", "class.csv", "--class-encoding", "cp1252")["Zoë"]["mark"] == "8"


def test_a_row_with_no_date_leaves_the_others_in_order():
    assert marks_for([*EXPORTS["Google Forms"], ["Total", *[""] * 10]])["007"]["mark"] == "7"


def test_some_questions_and_columns_that_are_pointed_out(capsys):
    rows = [["Wer?", "Frage A", "result"], ["007", RIGHT[0], RIGHT[6]]]
    row = marks_for(rows, "--column", "wer", "--question", "spills=Frage A")["007"]
    assert (row["mark"], row["out_of"]) == ("2", "2")
    assert "contents has NO COLUMN" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], [], "holds no table"),
        ([["id", *NAMES]], [], "holds no table of answers"),
        ([["id", "colour"], ["007", "red"]], [], "--question spills="),
        ([["id", *(f"Response {n}" for n in range(1, 9))], ["007", *RIGHT]], [], "--question"),
        ([["id", "result"], ["007", 3]], ["--question", "sum=result"], "NAME is one of spills"),
        ([["who", "result"], ["007", 3]], [], "--column"),
        ([["id", "result", "result"], ["007", 3, 4]], [], "more than one column 'result'"),
        ([["id", "result", TEXTS[6]], ["007", 3, 4]], [], "is the question result"),
        ([["id", "result"], ["007", 3]], ["./answers.csv", "--overwrite"], "different files"),
        ([["id", "result"], ["007", 3]], ["class.csv", "--class-list", "class.csv"], "different files"),
        ([["id", "result"], ["007", 3]], ["class.csv"], "--overwrite"),
    ],
)
def test_what_is_refused(rows, options, message, capsys):
    write(rows)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["marks", "answers.csv", "--low-marks", *options]) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text('=@+a1:/, "\n', max_size=6), min_size=3, max_size=3))
def test_whatever_is_typed_gives_a_row_and_no_formula(cells):
    marks = marks_for([["Timestamp", "id", "result"], ["1/1/2027", "007", 3], cells], "--low-marks")
    assert "007" in marks
    assert not any(cell.startswith(("=", "@", "+")) for row in marks.values() for cell in row.values())


def test_an_unfinished_attempt_does_not_replace_a_finished_one():
    begun = [RIGHT[0], *["-"] * 7]
    rows = [
        ["SID", "State", "Attempt", *NAMES],
        ["007", "Finished", 1, *RIGHT],
        ["007", "In progress", 2, *begun],
    ]
    row = marks_for(rows)["007"]
    assert row["mark"] == "" and "earlier row" in row["notes"]
