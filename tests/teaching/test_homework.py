import re
import subprocess
import sys
from hashlib import sha256

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Job, SimulatorError, simulate
from simulator.teaching.homework import homework
from simulator.teaching.homework.problems import BUGS
from simulator.teaching.homework.questions import questions
from simulator.views.keys import RunKeys
from simulator.views.player.playback import Playback

seeds = st.integers() | st.text(st.characters(categories=["L", "N"]), min_size=1).filter(str.isalnum)


def by_hand(problem):
    """A student's working, from the printed sheet alone."""
    sheet = " ".join(str(problem).split())
    size = int(re.search(r"after every (\d) words", sheet)[1])
    spill, task = map(int, re.search(r"spill (\d) of map task (\d)", sheet).groups())
    word = re.search(r'give for "(\w+)"', sheet)[1]
    tasks = [text.split() for text in re.findall(r"reads: +(.*)", str(problem))]
    formula = re.search(r"# the combiner yield word, (.*?) def", sheet)[1]

    def combined(records):
        keys = {key for key, _ in records}
        return [(key, eval(formula, {"values": [n for k, n in records if k == key]})) for key in keys]

    spills = [
        [combined([(word, 1) for word in words[at : at + size]]) for at in range(0, len(words), size)]
        for words in tasks
    ]
    combine_input, combine_output, spilled, result = sum(map(len, tasks)), 0, 0, 0
    for files in spills:
        merged = on_disk = [record for file in files for record in file]
        if len(files) >= 3:
            merged = combined(on_disk)
            combine_input, combine_output = combine_input + len(on_disk), combine_output + len(merged)
        result += sum(number for key, number in merged if key == word)
        combine_output += len(on_disk)
        spilled += len(on_disk) + len(merged) * (len(files) > 1) + len(merged)
    return {
        "spills": [len(files) for files in spills],
        "contents": dict(spills[task][spill]),
        "merge_combines": [number for number, files in enumerate(spills) if len(files) >= 3],
        "combine_input": combine_input,
        "combine_output": combine_output,
        "spilled_records": spilled,
        "result": result,
        "true_count": sum(words.count(word) for words in tasks),
    }


@settings(max_examples=20)
@given(seeds, st.none() | seeds)
def test_the_sheet_has_all_that_a_student_needs_and_the_bug_shows(seed, course):
    problem = homework(seed, course)
    answers = by_hand(problem)
    assert problem.check(**answers).ok
    assert problem.check(**problem.answers).ok
    assert answers["result"] != answers["true_count"]


def test_problems_never_change():
    assert homework("ada").inputs == (
        "yak emu yak ant emu yak emu emu\n",
        "emu emu yak emu eel eel emu yak emu\n",
    )
    drawn = [
        (p.inputs, p.config, p.word, p.spill, p.answers) for p in map(homework, [*range(50), "Zoë", "李"])
    ]
    assert sha256(repr(drawn).encode()).hexdigest()[:16] == "43fce6ff5d8178e3"


@pytest.mark.slow
def test_each_student_gets_another_problem():
    problems = [homework(f"s{number:04}") for number in range(300)]
    assert len({problem.inputs for problem in problems}) == 300
    assert len({tuple(problem.answers.values()) for problem in problems}) > 295


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada Lovelace", "  ADA \u00a0lovelace\n"),
        (42, " 42"),
        ("Zoë", "zoe\u0308"),
        ("O'Neil", "\ufeffo’neil\u200b"),
    ],
)
def test_the_way_a_seed_is_typed_does_not_matter(one, other):
    assert homework(one) == homework(other)


def test_leading_zeros_are_part_of_an_id():
    assert homework("007").inputs != homework(7).inputs


@pytest.mark.parametrize("seed", ["", " ", None, ..., 1.5, True])
def test_a_bad_seed(seed):
    with pytest.raises(SimulatorError, match="Pass your name or id"):
        homework(seed)


def test_a_course_has_its_own_problems_and_every_bug():
    spring, autumn, plain = (
        [homework(n, course) for n in range(30)] for course in ("Spring", "Autumn", None)
    )
    assert len({problem.inputs for problem in spring + autumn + plain}) == 90
    assert {problem.bug for problem in spring} == set(BUGS)
    assert {problem.bug for problem in plain} == {BUGS[0]}
    assert (homework(1, " SPRING "), homework(1, "")) == (spring[1], plain[1])
    drawn = [(p.inputs, p.config, p.word, p.spill, p.bug.code, p.answers) for p in spring]
    assert sha256(repr(drawn).encode()).hexdigest()[:16] == "f6d9ac636091369f"


@pytest.mark.parametrize(
    "seed", ["your name", " Your Name ", "<your id>", "YOUR_NAME_HERE", "your name or id"]
)
def test_the_placeholder_gets_a_prompt_and_no_marks(seed):
    problem = homework(seed)
    feedback = problem.check(**problem.answers)
    assert not any(feedback.right.values())
    for shown in repr(problem), problem._repr_html_(), repr(feedback), feedback._repr_html_():
        assert "Put your own name or id" in shown
        assert "map task" not in shown


@pytest.mark.parametrize("seed", range(8))
def test_the_code_on_the_sheet_is_the_job_that_runs(seed):
    problem, shown = homework(seed, "spring"), {}
    exec(problem.code, shown)
    run = simulate(Job(shown["words"], shown["total"], shown["count"]), problem.inputs, problem.config)
    assert (run.output, run.counters) == (problem.run.output, problem.run.counters)


def test_answers_may_be_typed_in_many_ways():
    problem = homework("ada")
    answers = by_hand(problem)
    pairs = list(answers["contents"].items())
    for contents in pairs[::-1], "; ".join(f"{word.upper()}={number}" for word, number in pairs):
        assert problem.check(contents=contents).right["contents"]
    for result in float(answers["result"]), f" {answers['result']} ":
        assert problem.check(result=result).right["result"]
    assert problem.check(result=-answers["result"]).right["result"] is False


MEANINGS = [
    (
        "spills",
        "3, 2",
        [
            "task 0: 3, task 1: 2",
            "Task 1 = 2; Task 0 = 3",
            {1: 2, 0: 3},
            "{0: 3, 1: 2}",
            {"task 0": 3, "task 1": 2},
            np.array([3, 2]),
            [np.int64(3), np.int64(2)],
            "[np.int64(3), np.int64(2)]",
            [(1, 2), (0, 3)],
            "3 2",
            "3,2",
            "three and two",
            "3/2",
            "task 0 -3, task 1 -2",
            "map task 0 writes 3 spill files and map task 1 writes 2.",
            "map0: 3\nmap1: 2",
            "3 for the first task, 2 for the second",
            "2 in task 1 and 3 in task 0",
            "３，２",
            "3 and 2 respectively",
        ],
    ),
    ("spills", "3, 3", ["3 each", "both 3", "3 spills per task"]),
    (
        "contents",
        "cat 2, dog 1",
        [
            {"dog": np.int64(1), "cat": 2},
            [("cat", 2), ("dog", 1)],
            "<cat, 2> <dog, 1>",
            "2 cats and 1 dog",
            "cat x2, dog x1",
            "cat-2 dog-1",
            "cat -> 2\ndog -> 1",
            "“cat 2, dog 1”",
            "cat\t2\ndog\t1",
            "cat2 dog1",
        ],
    ),
    (
        "merge_combines",
        "task 0",
        [
            0,
            "0",
            [0],
            np.int64(0),
            0.0,
            "only task 0, not task 1",
            "task 0 but not task 1",
            "Not in task 1, only in task 0",
            "task 0: yes, task 1: no",
            [True, False],
            {0: True, 1: False},
            "the first one",
            "task 0 does, task 1 doesn't",
            "task 0 (3 spills)",
            "Task 0, because task 1 has only 2",
            "0, not 1",
        ],
    ),
    (
        "merge_combines",
        "task 1",
        ["task 0 does not, task 1 does", "no, yes", "the second map task", "task one"],
    ),
    (
        "merge_combines",
        "both",
        ["all", "All tasks", "both tasks 0 and 1", {1, 0}, np.array([0, 1]), "0 & 1", "in each"],
    ),
    (
        "merge_combines",
        "neither",
        ["none", [], "no task does", "no task", "neither task 0 nor task 1", "None of them"],
    ),
    (
        "combine_input",
        "17",
        [
            17,
            17.0,
            np.int32(17),
            np.array([17]),
            "17 records",
            "Combine input records=17",
            "8 + 9 = 17",
            "17 (8+9)",
            "seventeen",
            "17.",
            "The answer is 17",
        ],
    ),
    ("result", "3", [("emu", 3), {"emu": 3}, "emu: 3"]),
]
ASKED = {question.name: question for question in questions("emu", 0, 1)}


@pytest.mark.parametrize(
    ("name", "plain", "typed"), [(*row[:2], typed) for row in MEANINGS for typed in row[2]]
)
def test_an_answer_means_the_same_in_any_reasonable_form(name, plain, typed):
    assert ASKED[name].meaning(typed) == ASKED[name].meaning(plain) is not None


def test_different_answers_mean_different_things():
    meanings = [repr(ASKED[name].meaning(plain)) for name, plain, _ in MEANINGS]
    assert len(set(meanings)) == len(meanings)


UNREADABLE = {
    "spills": [
        3,
        "3.2",
        "task 1: 3",
        "task 1: 3, task 2: 3",
        "3 or 3",
        "3, 3, 3",
        {2, 3},
        "not 3, 3",
        "03-Mar",
    ],
    "contents": [3, "cat", "cat 2, dog", "cat 2 not dog 1", "cat 1 1", "no idea"],
    "merge_combines": [
        "not both",
        "one of them",
        "1 of them",
        "only 1 task",
        "Task 0. Task 1 has only 2 spills",
        "not task 1",
        "0 or 1",
        "2",
        "?",
        "maybe",
        "yes",
        "both except 1",
        "0 and 1 do not",
    ],
    "combine_input": ["not 17", "17 or 18", "<17", "at least 17", "8+9", "1,7", True, "idk", "17%", "!= 17"],
    "result": [("yak", 3), float("nan"), object()],
}


@pytest.mark.parametrize(
    ("name", "typed"), [(name, typed) for name in UNREADABLE for typed in UNREADABLE[name]]
)
def test_an_unreadable_answer_is_neither_marked_nor_blamed(name, typed):
    feedback = homework("ada").check(**{name: typed})
    assert (feedback.right[name], feedback.unreadable) == (None, [name])
    assert re.fullmatch(r"I could not read .*, so it is not marked\. Give .*", feedback.remarks[name])


@given(
    st.sampled_from(list(ASKED)),
    st.lists(
        st.sampled_from(
            ["task", "0", "1", "3", "not", "both", "no", ":", ",", "cat", "-", ".", "(", "²", "٣"]
        )
    ),
)
def test_any_words_get_feedback(name, words):
    assert homework("ada").check(**{name: " ".join(words)}).remarks[name]


def test_blank_answers_are_not_wrong_and_unknown_names_are_refused():
    feedback = homework(1).check(spills=None, result=..., contents="")
    assert set(feedback.right.values()) == {None}
    assert not feedback
    with pytest.raises(SimulatorError, match=r"no question spilt\. Use some of: spills,"):
        homework(1).check(spilt=3)


@settings(max_examples=10)
@given(seeds)
def test_feedback_gives_no_answer_away(seed):
    problem = homework(seed)
    others = {"spills": "99, 99", "contents": "cat 99", "merge_combines": "none"}
    feedback = problem.check(**dict.fromkeys(problem.answers, 999) | others)
    assert set(feedback.right.values()) == {False}
    assert [name for name, remark in feedback.remarks.items() if "That would" in remark] == ["merge_combines"]
    assert not re.search(r"\d", " ".join(feedback.remarks.values()))


def test_feedback_names_the_misconception():
    problem = next(p for p in map(homework, range(99)) if p.answers["spills"] == "3 and 2")
    counters = problem.run.counters
    remarks = problem.check(
        merge_combines="both",
        combine_input=counters["Map output records"],
        spilled_records=counters.map_side["Spilled Records"],
    ).remarks
    assert "two spills were enough" in remarks["merge_combines"]
    assert "no merge ran the combiner" in remarks["combine_input"]
    assert "what the reducer reads" in remarks["spilled_records"]


def test_the_player_and_the_gif_follow_the_word_that_is_asked_about():
    problem = next(p for p in map(homework, range(99)) if RunKeys(p.run).most_telling(1) != [p.word])
    assert RunKeys(problem.run).to_follow(None) == [problem.word]


@pytest.mark.slow
def test_the_run_follows_the_word_that_is_asked_about(monkeypatch, tmp_path):
    followed, keys_to_follow = [], Playback.keys_to_follow

    def spy(*arguments):
        followed.append(keys := keys_to_follow(*arguments))
        return keys

    problems = map(homework, range(99))
    problem = next(p for p in problems if Playback(p.run).run_keys.most_telling(1) != [p.word])
    monkeypatch.setattr(Playback, "keys_to_follow", spy)
    problem.run._repr_mimebundle_()
    problem.run.to_html(tmp_path / "run.html")
    assert followed == [[problem.word]] * 2


def test_a_seed_stays_text_in_the_notebook():
    html = homework("<img src=x> $a$")._repr_html_()
    assert "&lt;img src=x&gt; $a$" in html
    assert "mathjax_ignore" in html


@pytest.mark.slow
def test_the_command_has_help():
    command = [sys.executable, "-S", "-m", "simulator.teaching.homework", "--help"]
    assert "--course" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_the_command(tmp_path):
    (tmp_path / "class.txt").write_text("Ada\nGrace\n")
    command = [
        sys.executable,
        "-m",
        "simulator.teaching.homework",
        tmp_path / "class.txt",
        tmp_path / "key.csv",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "for 2 students" in done.stdout
    assert done.stderr == ""
    assert homework("grace").answers["contents"] in (tmp_path / "key.csv").read_text("utf-8")
